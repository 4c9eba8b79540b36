//! Taking a blow: defences, stun, knockback and poise.

use serde::{Deserialize, Serialize};

use super::simulation::Simulation;
use super::state::State;
use super::tags::TagScope;
use super::view::ActorView;
use crate::assets::DefenceKind;
use crate::builtin::{attribute, tag};
use crate::geometry::metres;
use crate::library::resolve::stun_length;
use crate::library::settings::DefenceDef;
use crate::number::finite;
use crate::{AbilityId, AttributeId, EventKind, IncomingHit, Library, Reason, TagId, TagName, TargetId, Time};

/// A knockback is over after this long, or with the stun if that is shorter.
const LONGEST_KNOCKBACK: Time = Time::from_millis(250);
/// Sums of poise damage carry rounding error, which must not leave a character standing.
const POISE_TOLERANCE: f64 = 1e-9;

/// A blow as it reaches the character, before its defence.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blow {
    pub damage: f64,
    pub poise: f64,
    pub knockback: f64,
    pub hitstop: Time,
    /// With none, it gives no `State.Hitstun`.
    pub hitstun: Option<Time>,
    pub blockstun: Time,
    pub attacker: Option<TargetId>,
    /// The attacker's ability.
    pub ability: Option<AbilityId>,
    /// The place in the project's list of the defence that meets it.
    pub defence: Option<usize>,
}

/// The two states in which the runtime itself keeps a character from acting. Each also has a timed tag.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Reeling {
    pub staggered_until: Option<Time>,
    pub blockstun_until: Option<Time>,
}

impl State {
    /// The tag of the stagger or the blockstun that it is in.
    pub fn reeling_tag(&self) -> Option<TagId> {
        let lasts = |until: Option<Time>| until.is_some_and(|until| self.now < until);
        if lasts(self.reeling.staggered_until) {
            Some(tag::STAGGERED)
        } else {
            lasts(self.reeling.blockstun_until).then_some(tag::BLOCKSTUN)
        }
    }

    /// Whether it is in hitstun or staggered, from whatever cause.
    pub fn is_stunned(&self, library: &Library) -> bool {
        let stuns = |tag| library.tag_and_parents(tag).any(|tag| tag == tag::HITSTUN || tag == tag::STAGGERED);
        self.find_tag(library, TagScope::External, stuns).is_some()
    }

    /// The first defence that meets a blow, given the cosine of the blow's angle to the character's facing.
    pub fn defence_against(&self, library: &Library, cosine: f64) -> Option<usize> {
        library.settings.defences.iter().position(|defence| {
            defence.wedge.holds(cosine)
                && self.has_tag(library, TagScope::All, defence.tag)
                && !(defence.kind == DefenceKind::Block && self.is_stunned(library))
        })
    }
}

impl Library {
    /// Whether an ability gives the tag of a defence that is a block.
    pub(crate) fn is_guard(&self, ability: AbilityId) -> bool {
        let def = &self.abilities[ability];
        let mut blocks = self.settings.defences.iter().filter(|defence| defence.kind == DefenceKind::Block);
        blocks.any(|block| def.owned.iter().chain(&def.window_tags).any(|&tag| self.tag_is(tag, block.tag)))
    }
}

impl ActorView<'_> {
    /// The defence that would meet a blow from this many degrees off its facing, as its place in the project's list.
    pub fn defence_against(&self, bearing: f64) -> Option<usize> {
        self.state.defence_against(self.library, libm::cos(bearing.to_radians()))
    }
}

impl Simulation<'_> {
    /// Takes a hit that the game has pushed.
    pub fn take_hit(&mut self, hit: &IncomingHit) {
        let blow = Blow {
            damage: hit.damage,
            poise: hit.poise,
            knockback: metres(hit.knockback),
            hitstop: hit.hitstop.max(Time::ZERO),
            hitstun: Some(hit.hitstun),
            blockstun: hit.blockstun,
            attacker: hit.attacker,
            ability: None,
            defence: self.state.defence_against(self.library, libm::cos(hit.bearing.to_radians())),
        };
        self.take_blow(blow, &hit.tags);
    }

    /// Takes a blow, with more tags to have during its hitstun. Its defence decides what gets through.
    pub fn take_blow(&mut self, blow: Blow, tags: &[TagName]) {
        if self.state.is_dead() {
            return;
        }
        let defence = blow.defence.and_then(|index| self.library.settings.defences.get(index));
        let damage = blow.damage_through(self.library);
        let poise = defence.map_or(blow.poise, |defence| finite(blow.poise * defence.poise));
        let knockback = defence.map_or(blow.knockback, |defence| metres(blow.knockback * defence.knockback));
        let attacker = blow.attacker;
        self.emit(EventKind::HitTaken {
            damage,
            flinched: defence.is_none_or(|defence| defence.flinch),
            defence: defence.map(|defence| defence.tag),
            attacker,
            poise: (poise != 0.0).then_some(poise),
            knockback: (knockback != 0.0).then_some(knockback),
        });
        if self.state.attributes.get(attribute::HEALTH).is_some() {
            self.add_to_attribute(attribute::HEALTH, -damage);
        }
        if defence.is_none_or(|defence| defence.kind != DefenceKind::Invulnerability) {
            self.start_hitstop(blow.hitstop);
        }
        let stun = self.start_stun(blow, defence, tags);
        if knockback != 0.0 {
            let after = if stun > Time::ZERO { blow.hitstop } else { Time::ZERO };
            let duration = stun.clamp(Time::ZERO, LONGEST_KNOCKBACK);
            self.emit(EventKind::KnockedBack { distance: knockback, after, duration, attacker });
        }
        if let Some(defence) = defence {
            self.apply_to_self(&defence.applies, None);
            if let Some(attacker) = attacker.or_else(|| self.opponent()) {
                self.apply_to_target(&defence.applies, attacker, None);
            }
        }
        self.lose_poise(poise, attacker, blow.ability);
    }

    /// Starts a blow's blockstun or hitstun, and returns how long that lasts after the hitstop.
    fn start_stun(&mut self, blow: Blow, defence: Option<&DefenceDef>, tags: &[TagName]) -> Time {
        if let Some(block) = defence.filter(|defence| defence.kind == DefenceKind::Block) {
            if let Some(length) = stun_length(blow.hitstop, blow.blockstun) {
                let reeling = &mut self.state.reeling;
                reeling.blockstun_until = reeling.blockstun_until.max(Some(self.state.now + length));
                self.add_timed_tag(tag::BLOCKSTUN, length);
                // The guard stays up for as long as the character cannot act.
                self.add_timed_tag(block.tag, length);
            }
            return blow.blockstun;
        }
        let Some(hitstun) = blow.hitstun else { return Time::ZERO };
        if defence.is_none_or(|defence| defence.flinch) {
            let library = self.library;
            self.add_timed_tag(tag::HITSTUN, blow.hitstop + hitstun);
            for tag in tags.iter().filter_map(|tag| library.nearest_tag(tag)) {
                self.add_timed_tag(tag, blow.hitstop + hitstun);
            }
        }
        hitstun
    }

    /// Lets someone else in a fight change an attribute. As with a blow, a character with no Health loses none.
    pub fn suffer_change(
        &mut self,
        attribute: AttributeId,
        amount: f64,
        attacker: TargetId,
        ability: Option<AbilityId>,
    ) {
        match attribute {
            attribute::POISE => self.lose_poise(-amount, Some(attacker), ability),
            attribute::HEALTH if self.state.attributes.get(attribute).is_none() => {}
            _ => self.add_to_attribute(attribute, amount),
        }
    }

    /// Lowers Poise, if the character has it and is not staggered already.
    fn lose_poise(&mut self, amount: f64, attacker: Option<TargetId>, ability: Option<AbilityId>) {
        let Some(poise) = self.state.attributes.get(attribute::POISE) else { return };
        if amount == 0.0 || self.state.reeling.staggered_until.is_some() {
            return;
        }
        let is_broken = amount > 0.0 && poise - amount <= POISE_TOLERANCE;
        self.set_attribute(attribute::POISE, if is_broken { 0.0 } else { poise - amount });
        if is_broken && !self.state.is_out_of_health() {
            self.stagger(attacker, ability);
        }
    }

    fn stagger(&mut self, attacker: Option<TargetId>, ability: Option<AbilityId>) {
        let duration = self.library.characters[self.state.character].stagger.max(Time::ZERO);
        self.state.reeling.staggered_until = Some(self.state.now + duration.max(Time::FLICK));
        self.state.turn.owes_reply = true;
        self.emit(EventKind::PoiseBroken { duration, attacker, ability });
        self.add_timed_tag(tag::STAGGERED, duration);
        self.cancel_weapon_wind_up();
        self.cancel_playing();
        for listening in self.abilities_that_listen() {
            self.broadcast(listening, tag::ON_STAGGERED, 1.0, attacker);
        }
    }

    /// Ends a stagger whose time is up. Poise goes to its maximum, or with none to its starting value.
    #[inline]
    pub fn refill_poise_if_due(&mut self) {
        let now = self.state.now;
        if self.state.reeling.staggered_until.take_if(|until| *until <= now).is_some() {
            self.refill_poise();
        }
    }

    #[inline(never)]
    fn refill_poise(&mut self) {
        let maximum = self.library.names.limits(attribute::POISE).maximum.and_then(|it| self.state.attributes.get(it));
        let starting = &self.library.characters[self.state.character].attributes;
        let starting = starting.iter().find(|&&(id, _)| id == attribute::POISE).map(|&(_, value)| value);
        self.set_attribute(attribute::POISE, maximum.or(starting).unwrap_or(0.0));
    }
}

impl ActorView<'_> {
    /// Checks that no stagger or blockstun keeps an ability from starting. One that requires that very tag may start,
    /// and in blockstun so may a guard.
    #[inline]
    pub(super) fn check_not_reeling(&self, ability: AbilityId) -> Result<(), Reason> {
        let Some(tag) = self.state.reeling_tag() else { return Ok(()) };
        let def = &self.library.abilities[ability];
        let may_start = def.runs_in_background()
            || def.required.contains(&tag)
            || (tag == tag::BLOCKSTUN && self.library.is_guard(ability));
        if may_start { Ok(()) } else { Err(Reason::BlockedTag { tag }) }
    }
}
