//! What the last ability to activate has done, for the conditions of the transitions that leave it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Move;
use super::instant::Run;
use crate::library::query::ConditionDef;
use crate::{AbilityId, AttributeId, Context, CustomCondition, LabelId, Memory, TagId, TargetId, Time};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Observation {
    pub ability: Option<AbilityId>,
    /// Attributes are watched only while it plays.
    playing: bool,
    hits: u32,
    damage: f64,
    changes: SmallVec<[(AttributeId, f64); 2]>,
    events: SmallVec<[(TagId, u32); 4]>,
    memories: Vec<(LabelId, Memory)>,
}

impl Observation {
    pub fn stop(&mut self) {
        self.playing = false;
    }

    /// The same observation in another library.
    pub fn moved(&self, moving: Move<'_>) -> Self {
        let Self { ability, playing, hits, damage, ref changes, ref events, ref memories } = *self;
        Self {
            ability: ability.and_then(|ability| moving.id(ability)),
            playing,
            hits,
            damage,
            changes: changes.iter().filter_map(|&(attribute, sum)| Some((moving.id(attribute)?, sum))).collect(),
            events: events.iter().filter_map(|&(event, count)| Some((moving.id(event)?, count))).collect(),
            memories: memories.iter().filter_map(|&(name, memory)| Some((moving.id(name)?, memory))).collect(),
        }
    }
}

fn tally<K: PartialEq, V: std::ops::AddAssign, A: smallvec::Array<Item = (K, V)>>(
    sums: &mut SmallVec<A>,
    key: K,
    amount: V,
) {
    match sums.iter_mut().find(|(other, _)| *other == key) {
        Some((_, sum)) => *sum += amount,
        None => sums.push((key, amount)),
    }
}

impl Run<'_> {
    pub fn begin_observing(&mut self, ability: AbilityId) {
        let mut memories: Vec<(LabelId, Memory)> = Vec::new();
        for &name in self.state.links.iter().flat_map(|link| &link.edge(self.library).custom) {
            if memories.iter().all(|&(other, _)| other != name) {
                memories.push((name, Memory::default()));
            }
        }
        self.state.observation =
            Observation { ability: Some(ability), playing: true, memories, ..Observation::default() };
        self.tell_conditions(|condition, context, memory| condition.on_begin(context, memory, ability));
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
            self.tell_conditions(|condition, context, memory| {
                condition.on_effect_applied(context, memory, target, damage)
            });
        }
    }

    pub fn observe_attribute(&mut self, attribute: AttributeId, from: f64, to: f64) {
        if self.state.observation.playing {
            tally(&mut self.state.observation.changes, attribute, to - from);
            self.tell_conditions(|condition, context, memory| {
                condition.on_attribute_changed(context, memory, attribute, from, to)
            });
        }
    }

    pub fn observe_event(&mut self, ability: AbilityId, event: TagId, magnitude: f64) {
        if self.state.observation.ability == Some(ability) {
            let events = &mut self.state.observation.events;
            match events.iter_mut().find(|(other, _)| *other == event) {
                Some((_, count)) => *count = count.saturating_add(1),
                None => events.push((event, 1)),
            }
            self.tell_conditions(|condition, context, memory| {
                condition.on_augment_event(context, memory, event, magnitude)
            });
        }
    }

    pub fn observe_end(&mut self, cancelled: bool) {
        self.state.observation.stop();
        self.tell_conditions(|condition, context, memory| condition.on_end(context, memory, cancelled));
    }

    fn tell_conditions(&mut self, tell: impl Fn(&dyn CustomCondition, Context<'_>, &mut Memory)) {
        let context = self.context();
        for (name, memory) in &mut self.state.observation.memories {
            if let Some(condition) = self.host.condition(self.library.name(*name)) {
                tell(condition, context, memory);
            }
        }
    }

    /// `timing` is how long after its window opened the transition's input came.
    pub fn holds(&self, condition: &ConditionDef, timing: Time) -> bool {
        let seen = &self.state.observation;
        match condition {
            ConditionDef::Hits(at_least) => seen.hits >= *at_least,
            ConditionDef::Damage(at_least) => seen.damage >= *at_least,
            ConditionDef::AttributeChange(attribute, range) => range.contains(
                &seen.changes.iter().find(|(other, _)| other == attribute).map_or(0.0, |&(_, change)| change),
            ),
            ConditionDef::Events(wanted, at_least) => {
                seen.events
                    .iter()
                    .filter(|&&(event, _)| self.library.tag_is(event, *wanted))
                    .map(|&(_, count)| count)
                    .fold(0, u32::saturating_add)
                    >= *at_least
            }
            ConditionDef::Timing(range) => range.contains(&timing),
            ConditionDef::All(parts) => parts.iter().all(|part| self.holds(part, timing)),
            ConditionDef::Any(parts) => parts.iter().any(|part| self.holds(part, timing)),
            ConditionDef::Not(part) => !self.holds(part, timing),
            ConditionDef::Custom(name) => {
                let memory = seen
                    .memories
                    .iter()
                    .find(|(other, _)| other == name)
                    .map_or_else(Memory::default, |&(_, memory)| memory);
                self.host
                    .condition(self.library.name(*name))
                    .is_some_and(|condition| condition.holds(self.context(), &memory))
            }
        }
    }
}
