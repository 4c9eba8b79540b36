//! The gates that an ability must pass to activate, and tag queries.

use super::simulation::Simulation;
use super::tags::TagScope;
use super::view::ActorView;
use crate::assets::Recipient;
use crate::library::query::TagQueryDef;
use crate::number::finite;
use crate::{AbilityId, Reason, TargetId, Time};

/// Sums of costs carry rounding error, which must not make an affordable cost unaffordable.
const COST_TOLERANCE: f64 = 1e-9;

impl ActorView<'_> {
    /// Checks an ability's tags, cost and cooldown. `blocked_scope` is what its `blocked` test looks at.
    pub(super) fn check_gates(
        &self,
        ability: AbilityId,
        blocked_scope: TagScope,
        cost_factor: f64,
    ) -> Result<(), Reason> {
        let library = self.library;
        let state = self.state;
        if state.is_dead() {
            return Err(Reason::Dead {});
        }
        if let Some(tag) = library.abilities[ability].missing_tag(|tag| state.has_tag(library, TagScope::All, tag)) {
            return Err(Reason::RequiredTag { tag });
        }
        self.check_not_blocked(ability, blocked_scope)?;
        self.check_cost(ability, cost_factor)?;
        match state.instance(ability).map(|instance| instance.cooldown_ends - self.present) {
            Some(left) if left > Time::ZERO => Err(Reason::Cooldown { left }),
            _ => Ok(()),
        }
    }

    /// Checks an ability's `blocked` tags. A tag that would cancel it at once keeps it from starting, too.
    pub(super) fn check_not_blocked(&self, ability: AbilityId, scope: TagScope) -> Result<(), Reason> {
        self.check_not_reeling(ability)?;
        let def = &self.library.abilities[ability];
        // One pass over the character's tags finds that nothing blocks it, which is the usual answer.
        let blocks = |tag| def.blocked.iter().any(|&blocked| self.library.tag_is(tag, blocked));
        let is_blocked = !def.blocked.is_empty() && self.state.find_tag(self.library, scope, blocks).is_some();
        let blocking = def.blocking_tag(|tag| is_blocked && self.state.has_tag(self.library, scope, tag));
        match blocking.or_else(|| self.state.first_tag_of(self.library, TagScope::Persistent, &def.cancelled_by)) {
            Some(tag) => Err(Reason::BlockedTag { tag }),
            None => Ok(()),
        }
    }

    pub(super) fn check_cost(&self, ability: AbilityId, factor: f64) -> Result<(), Reason> {
        for &(attribute, amount) in &self.library.abilities[ability].cost {
            let needs = finite(amount * self.state.properties(self.library, ability).cost_scale * factor);
            let has = self.state.attributes.get(attribute).unwrap_or(0.0);
            if has + COST_TOLERANCE < needs {
                return Err(Reason::Cost { attribute, needs, has });
            }
        }
        Ok(())
    }
}

impl Simulation<'_> {
    pub fn check_gates(&self, ability: AbilityId, blocked_scope: TagScope, cost_factor: f64) -> Result<(), Reason> {
        self.view().check_gates(ability, blocked_scope, cost_factor)
    }

    /// Checks the character's tags, or a target's. With no target, there are no tags.
    #[inline]
    pub fn check_tag_query(&self, query: &TagQueryDef, of: Recipient, target: Option<TargetId>) -> Result<(), Reason> {
        if query.is_empty() { Ok(()) } else { self.test_tags(query, of, target) }
    }

    #[inline(never)]
    fn test_tags(&self, query: &TagQueryDef, of: Recipient, target: Option<TargetId>) -> Result<(), Reason> {
        let result = query.test(&|tag| match of {
            Recipient::Character => self.state.has_tag(self.library, TagScope::All, tag),
            Recipient::Target => target.is_some_and(|target| self.host.has_tag(self.context(), target, tag)),
        });
        if result.passes {
            return Ok(());
        }
        let tag = result.decided_by.map(|deciding| deciding.tag);
        let present = result.decided_by.is_some_and(|deciding| deciding.present);
        Err(Reason::TagQuery { of, tag, present })
    }
}
