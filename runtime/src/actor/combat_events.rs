//! Telling augments what damage has done: `OnHit`, `OnCritical` and `OnKill`. And reporting the damage of effects.

use super::simulation::Simulation;
use crate::builtin::tag;
use crate::number::finite;
use crate::{AbilityId, EffectId, EffectSource, EffectTick, EventKind, Strike, TargetId};

/// What a blow did to its target.
#[derive(Clone, Copy)]
pub(super) struct BlowResult {
    pub damage: f64,
    /// It is worked out only with combat events on.
    pub killed: bool,
}

impl Simulation<'_> {
    /// Hands a blow to the host.
    pub fn deal_blow(&mut self, strike: &Strike) -> BlowResult {
        let could_die = self.could_die(strike.target);
        let (host, context) = self.ask_host();
        let damage = host.strike(context, strike);
        BlowResult { damage, killed: could_die && self.host.is_dead(self.context(), strike.target) }
    }

    /// Whether a target is alive, and its death would be broadcast.
    pub fn could_die(&self, target: TargetId) -> bool {
        self.library.settings.combat_events && !self.host.is_dead(self.context(), target)
    }

    /// Tells an ability's augments of one of its own hits. Their damage is no hit, or `OnHit` would feed itself.
    pub fn broadcast_hit(&mut self, strike: &Strike, result: BlowResult) {
        if !self.library.settings.combat_events {
            return;
        }
        self.broadcast(strike.ability, tag::ON_HIT, result.damage, Some(strike.target));
        if strike.critical {
            self.broadcast(strike.ability, tag::ON_CRITICAL, result.damage, Some(strike.target));
        }
        self.broadcast_kill(strike.ability, strike.target, result);
    }

    pub fn broadcast_kill(&mut self, ability: AbilityId, target: TargetId, result: BlowResult) {
        if result.killed && self.library.settings.combat_events {
            self.broadcast(ability, tag::ON_KILL, result.damage, Some(target));
        }
    }

    /// Has the host make its changes, and reports what the character's effects have done to its targets.
    #[inline(always)]
    pub fn catch_up_with_host(&mut self) {
        let mut ticks = Vec::new();
        let (host, context) = self.ask_host();
        host.catch_up_and_take_ticks(context, &mut ticks);
        if !ticks.is_empty() {
            self.report_ticks(&ticks);
        }
    }

    /// Reports those ticks alone.
    pub fn take_ticks(&mut self) {
        let mut ticks = Vec::new();
        let (host, context) = self.ask_host();
        host.take_ticks(context, &mut ticks);
        self.report_ticks(&ticks);
    }

    #[inline(never)]
    fn report_ticks(&mut self, ticks: &[EffectTick]) {
        self.state.stir();
        for &EffectTick { target, effect, source, damage, killed } in ticks {
            self.report_effect_damage(target, Some(effect), source, BlowResult { damage: finite(damage), killed });
        }
    }

    /// Reports Health that a target has lost to something other than a blow.
    #[inline(never)]
    pub fn report_effect_damage(
        &mut self,
        target: TargetId,
        effect: Option<EffectId>,
        EffectSource { ability, augment, .. }: EffectSource,
        result: BlowResult,
    ) {
        if self.library.settings.combat_events || self.state.explains {
            self.emit(EventKind::EffectDamage { ability, augment, effect, damage: result.damage, target });
        }
        if let Some(ability) = ability {
            self.broadcast_kill(ability, target, result);
        }
    }
}
