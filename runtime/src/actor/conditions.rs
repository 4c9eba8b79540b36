//! Conditions on transitions and grants, and the observation of the last ability that they ask about.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::IdRemap;
use super::event_counts::EventCounts;
use super::simulation::Simulation;
use crate::library::query::ConditionDef;
use crate::{
    AbilityId, AttributeId, ConditionState, Context, CustomCondition, LabelId, Library, TagId, TargetId, Time,
};

/// What the last ability to activate has done.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Observation {
    pub ability: Option<AbilityId>,
    /// Attributes are watched only while the ability plays.
    is_playing: bool,
    pub hits: u32,
    pub damage: f64,
    pub attribute_changes: SmallVec<[(AttributeId, f64); 2]>,
    pub event_counts: EventCounts,
    /// The state of each of the game's own conditions that a candidate asks.
    custom_states: ThinVec<(LabelId, ConditionState)>,
}

impl Observation {
    /// Starts afresh. The lists keep their allocations.
    fn begin(&mut self, new_ability: AbilityId) {
        let Self { ability, is_playing, hits, damage, attribute_changes, event_counts, custom_states } = self;
        *ability = Some(new_ability);
        *is_playing = true;
        *hits = 0;
        *damage = 0.0;
        attribute_changes.clear();
        event_counts.clear();
        custom_states.clear();
    }

    pub fn stop(&mut self) {
        self.is_playing = false;
    }

    /// The same observation in another library.
    pub fn remapped(&self, remap: IdRemap<'_>) -> Self {
        let Self { ability, is_playing, hits, damage, ref attribute_changes, ref event_counts, ref custom_states } =
            *self;
        Self {
            ability: ability.and_then(|ability| remap.id(ability)),
            is_playing,
            hits,
            damage,
            attribute_changes: attribute_changes.iter().filter_map(|&(id, sum)| Some((remap.id(id)?, sum))).collect(),
            event_counts: event_counts.iter().filter_map(|(id, count)| Some((remap.id(id)?, count))).collect(),
            custom_states: custom_states.iter().filter_map(|&(id, state)| Some((remap.id(id)?, state))).collect(),
        }
    }

    fn add_attribute_change(&mut self, attribute: AttributeId, change: f64) {
        match self.attribute_changes.iter_mut().find(|(other, _)| *other == attribute) {
            Some((_, sum)) => *sum += change,
            None => self.attribute_changes.push((attribute, change)),
        }
    }

    fn attribute_change(&self, attribute: AttributeId) -> f64 {
        self.attribute_changes.iter().find(|&&(other, _)| other == attribute).map_or(0.0, |&(_, sum)| sum)
    }

    /// How often an event, or a child of it, was broadcast.
    fn event_count(&self, library: &Library, wanted: TagId) -> u32 {
        let matching = self.event_counts.iter().filter(|&(event, _)| library.tag_is(event, wanted));
        matching.map(|(_, count)| count).fold(0, u32::saturating_add)
    }

    fn custom_state(&self, name: LabelId) -> ConditionState {
        self.custom_states.iter().find(|&&(other, _)| other == name).map(|&(_, state)| state).unwrap_or_default()
    }
}

impl Simulation<'_> {
    pub fn begin_observing(&mut self, ability: AbilityId) {
        let observation = &mut self.state.observation;
        observation.begin(ability);
        for candidate in self.state.candidates.iter().filter(|candidate| candidate.traits.asks_host) {
            for &name in &candidate.def(self.library).custom_conditions {
                if observation.custom_states.iter().all(|&(other, _)| other != name) {
                    observation.custom_states.push((name, ConditionState::default()));
                }
            }
        }
        self.notify_custom_conditions(move |condition, context, state| condition.on_begin(context, state, ability));
    }

    pub fn observe_hit(&mut self, ability: AbilityId) {
        let observation = &mut self.state.observation;
        if observation.ability == Some(ability) {
            observation.hits = observation.hits.saturating_add(1);
        }
    }

    pub fn observe_effect(&mut self, ability: AbilityId, target: TargetId, damage: f64) {
        if self.state.observation.ability == Some(ability) {
            self.state.observation.damage += damage;
            self.notify_custom_conditions(move |condition, context, state| {
                condition.on_effect_applied(context, state, target, damage);
            });
        }
    }

    #[inline]
    pub fn observe_attribute(&mut self, attribute: AttributeId, from: f64, to: f64) {
        if self.state.observation.is_playing {
            self.state.observation.add_attribute_change(attribute, to - from);
            self.notify_custom_conditions(move |condition, context, state| {
                condition.on_attribute_changed(context, state, attribute, from, to);
            });
        }
    }

    #[inline(always)]
    pub fn observe_event(&mut self, ability: AbilityId, event: TagId, magnitude: f64) {
        if self.state.observation.ability == Some(ability) {
            self.state.observation.event_counts.add(event, 1);
            self.notify_custom_conditions(move |condition, context, state| {
                condition.on_augment_event(context, state, event, magnitude);
            });
        }
    }

    pub fn observe_end(&mut self, cancelled: bool) {
        self.state.observation.stop();
        self.notify_custom_conditions(move |condition, context, state| condition.on_end(context, state, cancelled));
    }

    #[inline]
    fn notify_custom_conditions(&mut self, notify: impl Fn(&dyn CustomCondition, Context<'_>, &mut ConditionState)) {
        if !self.state.observation.custom_states.is_empty() {
            self.notify_each_condition(notify);
        }
    }

    #[cold]
    fn notify_each_condition(&mut self, notify: impl Fn(&dyn CustomCondition, Context<'_>, &mut ConditionState)) {
        for index in 0..self.state.observation.custom_states.len() {
            let (name, mut state) = self.state.observation.custom_states[index];
            if let Some(condition) = self.host.condition(self.library.name(name)) {
                notify(condition, self.context(), &mut state);
                self.state.observation.custom_states[index] = (name, state);
            }
        }
    }

    /// Whether a condition holds. `timing` is how long after its window opened the transition's input came.
    pub fn condition_holds(&self, condition: &ConditionDef, timing: Time) -> bool {
        let observed = &self.state.observation;
        match condition {
            ConditionDef::Hits(at_least) => observed.hits >= *at_least,
            ConditionDef::Damage(at_least) => observed.damage >= *at_least,
            ConditionDef::AttributeChange(attribute, range) => range.contains(&observed.attribute_change(*attribute)),
            ConditionDef::Events(event, at_least) => observed.event_count(self.library, *event) >= *at_least,
            ConditionDef::Timing(range) => range.contains(&timing),
            ConditionDef::All(parts) => parts.iter().all(|part| self.condition_holds(part, timing)),
            ConditionDef::Any(parts) => parts.iter().any(|part| self.condition_holds(part, timing)),
            ConditionDef::Not(part) => !self.condition_holds(part, timing),
            ConditionDef::Custom(name) => {
                let custom = self.host.condition(self.library.name(*name));
                custom.is_some_and(|custom| custom.holds(self.context(), &observed.custom_state(*name)))
            }
        }
    }
}
