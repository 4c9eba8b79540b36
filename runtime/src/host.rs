//! What a character asks of the game around it.

use crate::actor::IdRemap;
use crate::actor::view::Asker;
use crate::group::Peers;
use crate::number::finite;
use crate::{AbilityId, AttributeId, AugmentId, EffectId, Library, MissReason, Projectile, TagId, Time, builtin};
use serde::{Deserialize, Serialize};

/// One of the game's targets, numbered as the game likes. Critical hits are rolled for each target by its number, so a
/// client and its server must number them alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TargetId(pub u64);

/// When the host is being asked, by [whom](Context::actor), and the library whose ids the question uses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The instant being run.
    pub now: Time,
    /// The character's library.
    pub library: &'a Library,
    pub(crate) asker: Asker<'a>,
    pub(crate) peers: Option<&'a Peers<'a>>,
}

/// The game, as a character sees it. The editor's preview uses [`PreviewHost`](crate::PreviewHost).
///
/// The same answers give the same trace. Only [`Host::in_reach`] must be written; the rest have plain defaults.
#[allow(unused_variables, reason = "the defaults show the parameters' names")]
pub trait Host {
    /// Adds the targets that this ability reaches now. `hit` is the hit's place in the ability's list, or none when
    /// the ability puts an effect on its targets as it activates.
    ///
    /// While a hit window is open this is asked several times a frame, about times between the last instant and the
    /// end of the advance, and not always in order. Answer for `context.now` if you can, or else for the frame.
    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>);

    /// Deals a blow, and returns the damage that it did.
    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        strike.damage_against(0.0)
    }

    /// Adds the targets within a radius of the character, nearest first, for an augment's search.
    fn near(&mut self, context: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {}

    /// Whom the character is fighting: the one whose tags transitions ask about. It also stands in for the attacker of
    /// an [`IncomingHit`](crate::IncomingHit) that names none.
    fn opponent(&self) -> Option<TargetId> {
        None
    }

    /// The same, for a host that needs the time or the character to say. This is the one that the character asks.
    fn opponent_at(&self, context: Context<'_>) -> Option<TargetId> {
        self.opponent()
    }

    /// Whether a target has a tag or a child of it.
    fn has_tag(&self, context: Context<'_>, target: TargetId, tag: TagId) -> bool {
        false
    }

    /// Does something other than damage to a target.
    fn affect(&mut self, context: Context<'_>, target: TargetId, change: TargetChange) {}

    /// Whether a target is dead. With combat events on, damage that makes this true broadcasts `OnKill`.
    fn is_dead(&self, context: Context<'_>, target: TargetId) -> bool {
        self.has_tag(context, target, builtin::tag::DEAD)
    }

    /// Adds the damaging ticks of this character's effects on its targets since the last call, oldest first. They
    /// count as its damage. It is asked at every instant, so push [`Command::Recheck`](crate::Command::Recheck) at a
    /// tick's time to have it reported then.
    fn take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {}

    /// An ability is about to play. This is the moment to turn the character to its opponent.
    fn aim(&mut self, context: Context<'_>, ability: AbilityId) {}

    /// The defence with which a target would meet a blow now, as its place in the project's list. See
    /// [`Actor::defence_against`](crate::Actor::defence_against). A hit that is stopped does not count as landing.
    fn defence(&mut self, context: Context<'_>, target: TargetId) -> Option<usize> {
        None
    }

    /// How near a hit came, now that it is over and has touched nobody.
    fn miss(&mut self, context: Context<'_>, ability: AbilityId, hit: usize) -> Option<Miss> {
        None
    }

    /// Puts a projectile in the air, and says whether it did. The game then flies it, and calls
    /// [`Actor::end_flight`](crate::Actor::end_flight). One that is not launched lands at once, as any other blow does.
    fn launch(&mut self, context: Context<'_>, projectile: &Projectile) -> bool {
        false
    }

    /// The game's own condition of this name. One that the game does not know never holds.
    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        None
    }

    /// The next moment at which the host's answers change by themselves, for a host that knows that ahead. The
    /// character then runs an instant and calls [`Host::catch_up`].
    fn next_change(&self) -> Time {
        Time::NEVER
    }

    /// Whether the host announces every change to its answers, through [`Host::next_change`] or by pushing
    /// [`Command::Recheck`](crate::Command::Recheck). Such a host is asked only at instants, and is never polled.
    fn announces_changes(&self) -> bool {
        false
    }

    /// Makes the changes that are due by now, so that [`Host::next_change`] lies ahead again. Called at every
    /// instant, just before its inputs are applied.
    fn catch_up(&mut self, context: Context<'_>) {}

    /// The two calls that every instant makes, for the price of one.
    #[doc(hidden)]
    fn catch_up_and_take_ticks(&mut self, context: Context<'_>, ticks: &mut Vec<EffectTick>) {
        self.catch_up(context);
        self.take_ticks(context, ticks);
    }

    /// While this is set, the questions only serve [`Actor::explain`](crate::Actor::explain), and decide nothing.
    #[doc(hidden)]
    fn set_explaining(&mut self, is_explaining: bool) {}

    /// In a [`Group`](crate::Group), the questions that follow come from this member.
    fn select(&mut self, actor: TargetId) {}

    /// In a [`Group`](crate::Group), how many degrees from another member's facing a blow would come now. A blow from
    /// behind is at 180.
    fn bearing(&mut self, context: Context<'_>, target: TargetId) -> f64 {
        0.0
    }

    /// In a [`Group`](crate::Group), the damage of a blow on another member who has this much Armor. That member's
    /// defence is applied afterwards.
    fn damage(&mut self, context: Context<'_>, strike: &Strike, armor: f64) -> f64 {
        strike.damage_against(armor)
    }
}

/// A blow on its way to a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// Whom it hits.
    pub target: TargetId,
    /// The ability that it comes from.
    pub ability: AbilityId,
    /// The augment that deals it, unless it is one of the ability's own hits.
    pub augment: Option<AugmentId>,
    /// Its damage with everything on the attacker's side applied, a critical hit included.
    pub damage: f64,
    /// Its poise damage.
    pub poise: f64,
    /// Whether the seeded roll made it a critical hit.
    pub critical: bool,
    /// The attacker's ArmorPenetration for this ability.
    pub armor_penetration: f64,
    /// How long the target freezes.
    pub hitstop: Time,
    /// How long the target then cannot act.
    pub hitstun: Time,
    /// How long the target cannot act instead, if it blocks.
    pub blockstun: Time,
    /// How far it pushes the target away from the attacker, in metres.
    pub knockback: f64,
}

/// How near a hit came to a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Miss {
    /// The body that it came nearest to.
    pub target: TargetId,
    /// Why it did not touch.
    pub reason: MissReason,
    /// The gap, in metres.
    pub short_by: f64,
    /// The arc that would have touched, in degrees, if only the arc was at fault.
    pub arc_needed: Option<f64>,
}

impl Miss {
    /// A miss by that many metres.
    pub fn new(target: TargetId, reason: MissReason, short_by: f64) -> Self {
        Self { target, reason, short_by, arc_needed: None }
    }
}

impl Strike {
    /// The preview's formula: the damage that is left after a target's armour.
    pub fn damage_against(&self, armor: f64) -> f64 {
        Self::damage_after(self.damage, armor - self.armor_penetration)
    }

    /// The same formula for bare numbers. `armor` is what is left after penetration.
    pub fn damage_after(damage: f64, armor: f64) -> f64 {
        finite(damage * 100.0 / (100.0 + armor.max(0.0)))
    }
}

/// Something other than damage that is done to a target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's comment explains its fields")]
pub enum TargetChange {
    /// A tag, for a time.
    #[non_exhaustive]
    Tag { tag: TagId, duration: Time },
    /// An effect, for a time that may be [`Time::NEVER`], with the magnitude that it takes from its caller. Keep
    /// its `source`, to give back with its ticks.
    #[non_exhaustive]
    Effect { effect: EffectId, duration: Time, magnitude: f64, source: EffectSource },
    /// An amount added to an attribute.
    #[non_exhaustive]
    Attribute { attribute: AttributeId, amount: f64 },
}

/// What applied an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectSource {
    /// The ability, unless the game or a defence applied it.
    pub ability: Option<AbilityId>,
    /// The augment of that ability, if it was one.
    pub augment: Option<AugmentId>,
    /// Whose ability that is, when the effect is on someone else in a fight.
    pub(crate) applier: Option<TargetId>,
}

impl EffectSource {
    pub(crate) fn new(ability: Option<AbilityId>, augment: Option<AugmentId>) -> Self {
        Self { ability, augment, applier: None }
    }

    /// The same source in another library.
    pub(crate) fn remapped(self, remap: IdRemap<'_>) -> Self {
        let ability = self.ability.and_then(|ability| remap.id(ability));
        let augment = self.augment.and_then(|augment| remap.id(augment));
        Self { ability, augment, ..self }
    }
}

/// One tick of an effect that took Health from a target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectTick {
    /// Whom it hurt.
    pub target: TargetId,
    /// The effect.
    pub effect: EffectId,
    /// What applied it, as [`TargetChange::Effect`] said.
    pub source: EffectSource,
    /// The Health that it took.
    pub damage: f64,
    /// Whether the target died of it.
    pub killed: bool,
}

impl EffectTick {
    /// A tick that did not kill.
    pub fn new(target: TargetId, effect: EffectId, source: EffectSource, damage: f64) -> Self {
        Self { target, effect, source, damage, killed: false }
    }
}

/// What a game's own condition remembers. It is kept in the character, so it is saved and restored with it, and
/// starts as zeros at each activation.
pub type ConditionState = [f64; 8];

/// A condition that the game implements. It observes each ability from which a transition asks it.
#[allow(unused_variables, reason = "the defaults show the parameters' names")]
pub trait CustomCondition {
    /// The observed ability activated.
    fn on_begin(&self, context: Context<'_>, state: &mut ConditionState, ability: AbilityId) {}

    /// It, or one of its augments, dealt this damage to a target. An effect without a blow deals 0.
    fn on_effect_applied(&self, context: Context<'_>, state: &mut ConditionState, target: TargetId, damage: f64) {}

    /// One of the character's attributes changed while it played.
    fn on_attribute_changed(
        &self,
        context: Context<'_>,
        state: &mut ConditionState,
        attribute: AttributeId,
        from: f64,
        to: f64,
    ) {
    }

    /// An augment event was broadcast on it.
    fn on_augment_event(&self, context: Context<'_>, state: &mut ConditionState, event: TagId, magnitude: f64) {}

    /// It ended.
    fn on_end(&self, context: Context<'_>, state: &mut ConditionState, cancelled: bool) {}

    /// Whether the condition holds.
    fn holds(&self, context: Context<'_>, state: &ConditionState) -> bool;
}
