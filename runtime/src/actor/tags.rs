//! Which tags a character has, and the gates that read them.

use super::instant::Run;
use super::state::State;
use crate::assets::Recipient;
use crate::builtin::tag;
use crate::library::query::Query;
use crate::number::finite;
use crate::{AbilityId, Library, Phase, Reason, TagId, TargetId, Time};

/// Sums of costs carry rounding error, which must not make an affordable cost unaffordable.
const COST_TOLERANCE: f64 = 1e-9;

/// Which of a character's tags a test sees.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seen {
    All,
    /// All but the playing ability's `owned` tags, since it is about to end.
    Lasting,
    /// Those that would still be there under another ability: the outside ones, the weapon's, and those of abilities
    /// that run beside.
    Standing,
    /// Those that the game and effects put there.
    Outside,
}

/// The tag that is on a character during a phase.
pub(super) fn phase_tag(phase: Phase) -> TagId {
    match phase {
        Phase::Startup => tag::STARTUP,
        Phase::Active => tag::ACTIVE,
        Phase::Recovery => tag::RECOVERY,
    }
}

impl State {
    /// The first tag that `is_it`. A tag that has several sources is offered for each.
    pub fn find_tag(&self, library: &Library, seen: Seen, mut is_it: impl FnMut(TagId) -> bool) -> Option<TagId> {
        let outside =
            self.game_tags.ids().chain(self.effects.tags(library, self.now)).chain(self.is_dead().then_some(tag::DEAD));
        if let Some(tag) = { outside }.find(|&tag| is_it(tag)) {
            return Some(tag);
        } else if seen == Seen::Outside {
            return None;
        }
        for run in self.runs.iter().filter(|run| run.beside || seen != Seen::Standing) {
            let def = &library.abilities[run.ability];
            let owned = if run.beside || seen == Seen::All { &def.owned[..] } else { &[] };
            let windows = run.open_windows.iter().map(|&window| def.windows[window as usize]);
            if let Some(tag) = owned.iter().copied().chain(windows).find(|&tag| is_it(tag)) {
                return Some(tag);
            }
        }
        let weapon = self.weapon.map(|weapon| &library.weapons[weapon].tags);
        if seen == Seen::Standing {
            return weapon.into_iter().flatten().copied().find(|&tag| is_it(tag));
        }
        let phase = self.phasing.and_then(|phasing| phasing.live).map(phase_tag);
        let step = self.chain.filter(|_| self.kept_until.is_none()).map(|chain| &chain.step(library).tags);
        let wind_up = self.is_winding_weapon().then(|| self.charge(library)).flatten().map(|charge| &charge.tags);
        [step, weapon, wind_up].into_iter().flatten().flatten().copied().chain(phase).find(|&tag| is_it(tag))
    }

    pub fn has_tag(&self, library: &Library, seen: Seen, wanted: TagId) -> bool {
        self.find_tag(library, seen, |tag| library.tag_is(tag, wanted)).is_some()
    }

    /// The first of these tags that the character has.
    pub fn any_of(&self, library: &Library, seen: Seen, tags: &[TagId]) -> Option<TagId> {
        tags.iter().copied().find(|&tag| self.has_tag(library, seen, tag))
    }
}

impl Run<'_> {
    /// An ability's gates. `seen` is what its `blocked` test sees, and `cost` scales its cost.
    pub fn gates(&self, ability: AbilityId, seen: Seen, cost: f64) -> Result<(), Reason> {
        let (library, state) = (self.library, &*self.state);
        let def = &library.abilities[ability];
        if state.is_dead() {
            return Err(Reason::Dead {});
        }
        if let Some(tag) = def.missing_tag(|tag| state.has_tag(library, Seen::All, tag)) {
            return Err(Reason::RequiredTag { tag });
        }
        self.unblocked(ability, seen)?;
        self.affordable(ability, cost)?;
        match state.instance(ability).map(|instance| instance.ready_at - state.now) {
            Some(left) if left > Time::ZERO => Err(Reason::Cooldown { left }),
            _ => Ok(()),
        }
    }

    /// A tag that would cancel the ability at once keeps it from starting, too.
    pub fn unblocked(&self, ability: AbilityId, seen: Seen) -> Result<(), Reason> {
        let def = &self.library.abilities[ability];
        let cancelling = || self.state.any_of(self.library, Seen::Standing, &def.cancelled_by);
        def.blocking_tag(|tag| self.state.has_tag(self.library, seen, tag))
            .or_else(cancelling)
            .map_or(Ok(()), |tag| Err(Reason::BlockedTag { tag }))
    }

    pub fn affordable(&self, ability: AbilityId, factor: f64) -> Result<(), Reason> {
        for &(attribute, amount) in &self.library.abilities[ability].cost {
            let needs = finite(amount * self.state.properties(self.library, ability).scale(tag::COST_SCALE) * factor);
            let has = self.state.attributes.get(attribute).unwrap_or(0.0);
            if has + COST_TOLERANCE < needs {
                return Err(Reason::Cost { attribute, needs, has });
            }
        }
        Ok(())
    }

    /// Asks about the character's tags, or a target's. With no target, there are no tags.
    pub fn query(&self, query: &Query, of: Recipient, target: Option<TargetId>) -> Result<(), Reason> {
        let (passes, culprit) = query.test(&|tag| match of {
            Recipient::Character => self.state.has_tag(self.library, Seen::All, tag),
            Recipient::Target => target.is_some_and(|target| self.host.has_tag(self.context(), target, tag)),
        });
        let (tag, present) = culprit.map_or((None, false), |culprit| (Some(culprit.tag), culprit.present));
        if passes { Ok(()) } else { Err(Reason::TagQuery { of, tag, present }) }
    }
}
