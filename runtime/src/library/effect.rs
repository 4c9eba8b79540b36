//! Effects and their applications, compiled.

use super::names::Names;
use crate::assets::{Application, Effect, EffectStacking, Operation, Recipient};
use crate::builtin::{self, attribute};
use crate::number::finite;
use crate::{AbilityId, AttributeId, EffectId, TagId, Time};

#[derive(Debug, Default)]
pub(crate) struct EffectDef {
    pub duration: Time,
    pub period: Time,
    pub stacking: EffectStacking,
    pub max_stacks: usize,
    pub tags: Vec<TagId>,
    pub ticks: Vec<(AttributeId, Amount)>,
    /// Whether one of them is of Health, or of a maximum that limits it.
    pub changes_health: bool,
    pub modifiers: Vec<ModifierDef>,
}

#[derive(Debug)]
pub(crate) struct ModifierDef {
    pub ability: Option<AbilityId>,
    pub attribute: AttributeId,
    pub op: Operation,
    pub amount: Amount,
}

/// A number of an effect, which may follow its caller's magnitude.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    value: f64,
    from_caller: bool,
}

impl Amount {
    pub fn at_magnitude(self, magnitude: f64) -> f64 {
        if self.from_caller { self.value * magnitude } else { self.value }
    }
}

impl EffectDef {
    pub(super) fn compile(effect: &Effect, names: &mut Names) -> Self {
        Self {
            duration: effect.duration.unwrap_or(Time::NEVER),
            period: if effect.period > Time::ZERO && !effect.ticks.is_empty() { effect.period } else { Time::NEVER },
            stacking: effect.stacking,
            max_stacks: match effect.stacking {
                EffectStacking::Refresh => 1,
                _ => effect.max_stacks.unwrap_or(u32::MAX).clamp(1, Effect::STACK_LIMIT) as usize,
            },
            tags: names.intern_all(&effect.tags),
            ticks: (effect.ticks.iter())
                .map(|tick| {
                    (names.intern(&tick.attribute), Amount { value: tick.amount, from_caller: tick.from_caller })
                })
                .collect(),
            changes_health: effect.ticks.iter().any(|tick| tick.attribute.trim_start_matches("Max") == builtin::HEALTH),
            modifiers: (effect.modifiers.iter())
                .map(|modifier| ModifierDef {
                    ability: names.intern_some(&modifier.ability),
                    attribute: names.intern(&modifier.attribute),
                    op: modifier.op,
                    amount: Amount { value: modifier.amount, from_caller: modifier.from_caller },
                })
                .collect(),
        }
    }
}

impl EffectDef {
    /// The Health that one tick takes. Healing is negative.
    pub fn tick_damage(&self, magnitude: f64) -> f64 {
        let of_health = self.ticks.iter().filter(|(changed, _)| *changed == attribute::HEALTH);
        finite(of_health.map(|(_, amount)| -amount.at_magnitude(magnitude)).sum())
    }
}

#[derive(Debug)]
pub(crate) struct ApplicationDef {
    pub on: Recipient,
    pub tags: Vec<TagId>,
    pub effect: Option<EffectId>,
    pub duration: Option<Time>,
    pub magnitude: f64,
}

impl ApplicationDef {
    pub(super) fn compile_all(applications: &[Application], names: &mut Names) -> Vec<Self> {
        let compile = |application: &Application| Self {
            on: application.on,
            tags: names.intern_all(&application.tags),
            effect: names.intern_some(&application.effect),
            duration: application.seconds,
            magnitude: application.magnitude,
        };
        applications.iter().map(compile).collect()
    }
}
