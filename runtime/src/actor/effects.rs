//! Changing attributes, and putting timed tags and effects on the character or on a target.

use super::simulation::Simulation;
use crate::assets::Recipient;
use crate::attributes::AttributeChange;
use crate::builtin::tag;
use crate::effects::EffectTimer;
use crate::library::effect::ApplicationDef;
use crate::{AbilityId, AttributeId, EffectId, EffectSource, EventKind, TagId, TargetChange, TargetId, Time};

impl Simulation<'_> {
    pub fn set_attribute(&mut self, attribute: AttributeId, value: f64) {
        self.update_attribute(attribute, |_| value);
    }

    /// Works out an attribute's new value from its old one, which is 0 if it has none.
    #[inline(always)]
    pub fn update_attribute(&mut self, attribute: AttributeId, new_value: impl FnOnce(f64) -> f64) {
        let limits = self.library.names.limits(attribute);
        if limits.limited.is_some() {
            self.set_maximum(attribute, new_value(self.state.attributes.get(attribute).unwrap_or(0.0)));
        } else if let Some(change) = self.state.attributes.update_one(attribute, limits.maximum, new_value) {
            self.report_change(change);
        }
    }

    #[inline(never)]
    fn set_maximum(&mut self, attribute: AttributeId, value: f64) {
        for change in self.state.attributes.set(self.library, attribute, value) {
            self.report_change(change);
        }
    }

    #[inline(always)]
    fn report_change(&mut self, AttributeChange { attribute, from, to }: AttributeChange) {
        self.emit(EventKind::AttributeChanged { attribute, from, to });
        self.observe_attribute(attribute, from, to);
    }

    #[inline(always)]
    pub fn add_to_attribute(&mut self, attribute: AttributeId, amount: f64) {
        self.update_attribute(attribute, |value| value + amount);
    }

    pub fn add_timed_tag(&mut self, tag: TagId, duration: Time) {
        if !self.library.tag_is(tag, tag::PHASE) {
            self.state.effects.add_tag(tag, self.state.now, duration);
            self.emit(EventKind::TagApplied { tag, duration, target: None });
        }
    }

    /// Puts an effect on the character. One with no duration changes its attributes once, and is gone.
    pub fn apply_effect(
        &mut self,
        effect: EffectId,
        duration: Option<Time>,
        magnitude: f64,
        caller: Option<AbilityId>,
    ) {
        self.apply_effect_from(effect, duration, magnitude, EffectSource::new(caller, None));
    }

    /// The same, from a source that may be someone else in a fight.
    pub fn apply_effect_from(
        &mut self,
        effect: EffectId,
        duration: Option<Time>,
        magnitude: f64,
        source: EffectSource,
    ) {
        if !self.library.effects.contains(effect) {
            return;
        }
        self.emit(EventKind::EffectApplied { effect, target: None });
        let duration = duration.unwrap_or(self.library.effects[effect].duration);
        if duration > Time::ZERO {
            self.state.effects.add(self.library, effect, self.state.now, duration, magnitude, source);
        } else {
            self.tick_effect(effect, magnitude, source);
        }
    }

    pub fn remove_effect(&mut self, effect: EffectId) {
        if self.state.effects.remove(effect) {
            self.emit(EventKind::EffectEnded { effect });
        }
    }

    #[inline]
    pub fn run_effects(&mut self) {
        if self.state.effects.next_change() <= self.state.now {
            self.run_due_effects();
        }
    }

    #[inline(never)]
    fn run_due_effects(&mut self) {
        while let Some(timer) = self.state.effects.pop_due(self.library, self.state.now) {
            match timer {
                EffectTimer::Tick { effect, magnitude, source } => self.tick_effect(effect, magnitude, source),
                EffectTimer::Ended(effect) => self.emit(EventKind::EffectEnded { effect }),
            }
        }
    }

    #[inline]
    fn tick_effect(&mut self, effect: EffectId, magnitude: f64, source: EffectSource) {
        if let Some(attacker) = source.applier {
            return self.suffer_tick(effect, magnitude, source, attacker);
        }
        for &(attribute, amount) in &self.library.effects[effect].ticks {
            self.add_to_attribute(attribute, amount.at_magnitude(magnitude));
        }
    }

    #[inline(never)]
    fn suffer_tick(&mut self, effect: EffectId, magnitude: f64, source: EffectSource, attacker: TargetId) {
        let def = &self.library.effects[effect];
        let had_health = !self.state.is_out_of_health();
        for &(attribute, amount) in &def.ticks {
            self.suffer_change(attribute, amount.at_magnitude(magnitude), attacker, source.ability);
        }
        let damage = def.tick_damage(magnitude);
        if damage > 0.0 {
            let killed = had_health && self.state.is_out_of_health();
            let EffectSource { ability, augment, .. } = source;
            self.state.turn.owes_reply = true;
            self.emit(EventKind::TickTaken { effect, damage, killed, ability, augment, attacker });
        }
    }

    /// Makes those of the applications that are on the character.
    #[inline]
    pub fn apply_to_self(&mut self, applications: &[ApplicationDef], caller: Option<AbilityId>) {
        if !applications.is_empty() {
            self.apply_each_to_self(applications, caller);
        }
    }

    #[inline(never)]
    fn apply_each_to_self(&mut self, applications: &[ApplicationDef], caller: Option<AbilityId>) {
        for application in applications.iter().filter(|application| application.on == Recipient::Character) {
            for &tag in &application.tags {
                self.add_timed_tag(tag, application.duration.unwrap_or_default());
            }
            if let Some(effect) = application.effect {
                self.apply_effect(effect, application.duration, application.magnitude, caller);
            }
        }
    }

    /// Makes those of the applications that are on a target.
    #[inline]
    pub fn apply_to_target(&mut self, applications: &[ApplicationDef], target: TargetId, caller: Option<AbilityId>) {
        for application in applications.iter().filter(|application| application.on == Recipient::Target) {
            for &tag in &application.tags {
                let duration = application.duration.unwrap_or_default();
                let (host, context) = self.ask_host();
                host.affect(context, target, TargetChange::Tag { tag, duration });
                self.emit(EventKind::TagApplied { tag, duration, target: Some(target) });
            }
            self.apply_effect_of(application, target, caller);
        }
    }

    /// The same without their tags, for a target that does not flinch.
    pub fn apply_effects_to_target(&mut self, applications: &[ApplicationDef], target: TargetId, caller: AbilityId) {
        for application in applications.iter().filter(|application| application.on == Recipient::Target) {
            self.apply_effect_of(application, target, Some(caller));
        }
    }

    fn apply_effect_of(&mut self, application: &ApplicationDef, target: TargetId, caller: Option<AbilityId>) {
        if let Some(effect) = application.effect {
            let source = EffectSource::new(caller, None);
            self.apply_effect_to_target(target, effect, application.duration, application.magnitude, source);
        }
    }

    pub fn apply_effect_to_target(
        &mut self,
        target: TargetId,
        effect: EffectId,
        duration: Option<Time>,
        magnitude: f64,
        source: EffectSource,
    ) {
        if self.library.effects.contains(effect) {
            let duration = duration.unwrap_or(self.library.effects[effect].duration);
            let (host, context) = self.ask_host();
            host.affect(context, target, TargetChange::Effect { effect, duration, magnitude, source });
            self.emit(EventKind::EffectApplied { effect, target: Some(target) });
            // An effect with no duration has ticked already.
            self.take_ticks();
        }
    }
}
