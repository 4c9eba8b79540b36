//! Augments reacting to events: groups, gates, listeners and actions.

use smallvec::{SmallVec, smallvec};

use super::dice::roll;
use super::instant::Run;
use crate::assets::{ListenerKind, Pool, Recipient};
use crate::augments::Equipped;
use crate::builtin::tag;
use crate::library::augment::{ActionDef, GateDef, Number};
use crate::number::finite;
use crate::{AbilityId, Affliction, AugmentId, EventKind, Strike, TagId, TargetId, Time};

/// Broadcasts nested deeper than this, or more than that many from one event, are a loop.
const DEPTH: u32 = 16;
const BROADCASTS: u32 = 256;
/// Keeps augments' rolls apart from those of hits.
const AUGMENT_ROLL: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Heard {
    event: TagId,
    magnitude: f64,
    target: Option<TargetId>,
}

/// One group or listener as it runs.
struct Reaction {
    ability: AbilityId,
    augment: AugmentId,
    level: u32,
    targets: SmallVec<[TargetId; 4]>,
    /// None for a listener.
    blackboard: Option<SmallVec<[(TagId, f64); 4]>>,
}

impl Reaction {
    fn write(&mut self, key: TagId, value: f64) {
        if let Some(blackboard) = &mut self.blackboard {
            blackboard.retain(|(other, _)| *other != key);
            blackboard.push((key, value));
        }
    }
}

impl Run<'_> {
    /// Tells all of an ability's augments of an event, highest priority first.
    pub fn broadcast(&mut self, ability: AbilityId, event: TagId, magnitude: f64, target: Option<TargetId>) {
        if self.broadcast_depth == 0 {
            self.broadcasts = 0;
        } else if self.broadcasts > BROADCASTS {
            return;
        } else if self.broadcast_depth >= DEPTH || self.broadcasts == BROADCASTS {
            self.broadcasts = BROADCASTS + 1;
            return self.emit(EventKind::BroadcastLoop { ability, tag: event });
        }
        self.broadcasts += 1;
        self.observe_event(ability, event, magnitude);
        let Some(instance) = self.state.instance(ability).filter(|instance| !instance.augments.is_empty()) else {
            return;
        };
        for index in instance.ranked(self.library) {
            self.react(ability, index, Heard { event, magnitude, target });
        }
    }

    /// Tells one augment of an event that concerns it alone.
    pub fn tell(&mut self, ability: AbilityId, augment: AugmentId, pool: Pool, event: TagId) {
        if let Some(index) = self.state.instance(ability).and_then(|instance| instance.find(augment, pool)) {
            self.broadcasts = 0;
            self.react(ability, index, Heard { event, magnitude: 1.0, target: None });
        }
    }

    fn equipped(&mut self, ability: AbilityId, index: usize) -> &mut Equipped {
        &mut self.state.instance_mut(self.library, ability).augments[index]
    }

    fn react(&mut self, ability: AbilityId, index: usize, heard: Heard) {
        let (library, now) = (self.library, self.state.now);
        let equipped = self.equipped(ability, index);
        let (augment, level) = (equipped.augment, equipped.level(library));
        let def = &library.augments[augment];
        let target = heard.target.or_else(|| self.host.opponent());
        let reaction =
            |blackboard| Reaction { ability, augment, level, targets: target.into_iter().collect(), blackboard };

        self.broadcast_depth += 1;
        for (place, group) in def.groups.iter().enumerate().filter(|(_, group)| library.tag_is(heard.event, group.on)) {
            let reaction = reaction(Some(smallvec![(tag::MAGNITUDE, heard.magnitude)]));
            let last_run = self.equipped(ability, index).last_run[place];
            if group.gates.iter().all(|gate| self.passes(gate, &reaction, heard, last_run)) {
                self.equipped(ability, index).last_run[place] = Some(now);
                self.act(reaction, heard, &group.actions);
            }
        }
        for (place, listener) in
            def.listeners.iter().enumerate().filter(|(_, listener)| library.tag_is(heard.event, listener.on))
        {
            let reaction = reaction(None);
            let threshold = self.number(listener.threshold, &reaction);
            let (step, threshold) = match listener.kind {
                ListenerKind::EveryNth => (1.0, threshold.round().max(1.0)),
                ListenerKind::Accumulate => (heard.magnitude, threshold.max(0.0)),
            };
            let tally = &mut self.equipped(ability, index).tallies[place];
            *tally = finite(*tally + step);
            if *tally >= threshold {
                *tally -= threshold;
                self.act(reaction, heard, &listener.actions);
            }
        }
        self.broadcast_depth -= 1;
    }

    /// The blackboard, then the properties, then the literal.
    fn number(&self, number: Number, reaction: &Reaction) -> f64 {
        let value = number.resolve(reaction.level, |key| {
            let written = reaction.blackboard.iter().flatten().find(|&&(other, _)| other == key);
            written.map(|&(_, value)| value).or_else(|| self.state.properties(self.library, reaction.ability).get(key))
        });
        finite(value)
    }

    fn next_roll(&mut self) -> f64 {
        self.state.rolls = self.state.rolls.wrapping_add(1);
        roll([self.state.seed, self.state.activations, AUGMENT_ROLL, self.state.rolls])
    }

    fn passes(&mut self, gate: &GateDef, reaction: &Reaction, heard: Heard, last_run: Option<Time>) -> bool {
        match *gate {
            GateDef::Chance(chance) => self.next_roll() < self.number(chance, reaction),
            GateDef::Tags(of, ref query) => self.query(query, of, reaction.targets.first().copied()).is_ok(),
            GateDef::Threshold { attribute, below, threshold } => {
                let value =
                    attribute.map_or(heard.magnitude, |attribute| self.state.attributes.get(attribute).unwrap_or(0.0));
                (value < self.number(threshold, reaction)) == below
            }
            GateDef::Cooldown(seconds) => {
                last_run.is_none_or(|last| self.state.now - last >= Time::from_seconds(self.number(seconds, reaction)))
            }
        }
    }

    fn act(&mut self, mut reaction: Reaction, heard: Heard, actions: &[ActionDef]) {
        self.emit(EventKind::AugmentTriggered {
            ability: reaction.ability,
            augment: reaction.augment,
            tag: heard.event,
        });
        actions.iter().for_each(|action| self.perform(action, &mut reaction));
    }

    fn perform(&mut self, action: &ActionDef, reaction: &mut Reaction) {
        let (ability, augment) = (reaction.ability, reaction.augment);
        match *action {
            ActionDef::FindTargets { max_targets, radius } => {
                let (mut found, radius) = (Vec::new(), self.number(radius, reaction));
                self.host.near(self.context(), radius, &mut found);
                found.truncate(self.number(max_targets, reaction).round() as usize);
                reaction.write(tag::TARGET_COUNT, found.len() as f64);
                reaction.targets = found.into();
            }
            ActionDef::DealDamage { damage, poise } => {
                let (damage, poise) = (self.number(damage, reaction), self.number(poise, reaction));
                let dealt =
                    reaction.targets.iter().map(|&target| self.deal(ability, augment, target, damage, poise)).sum();
                reaction.write(tag::DAMAGE_DEALT, dealt);
            }
            ActionDef::ChangeAttribute { on, attribute, amount } => match (on, self.number(amount, reaction)) {
                (Recipient::Character, amount) => self.add_to_attribute(attribute, amount),
                (Recipient::Target, amount) => {
                    reaction.targets.iter().for_each(|&target| {
                        self.host.affect(self.context(), target, Affliction::Attribute { attribute, amount })
                    });
                }
            },
            ActionDef::ApplyEffect { on, effect, magnitude, seconds } => {
                let magnitude = self.number(magnitude, reaction);
                let duration =
                    Some(Time::from_seconds(self.number(seconds, reaction))).filter(|&duration| duration > Time::ZERO);
                match on {
                    Recipient::Character => self.apply_effect(effect, duration, magnitude, Some(ability)),
                    Recipient::Target => {
                        for &target in &reaction.targets {
                            self.afflict(target, effect, duration, magnitude);
                            self.observe_effect(ability, target, 0.0);
                        }
                    }
                }
            }
            ActionDef::Write { key, value, times } => {
                reaction.write(key, self.number(value, reaction) * self.number(times, reaction))
            }
            ActionDef::Broadcast { event, magnitude } => {
                self.broadcast(ability, event, self.number(magnitude, reaction), reaction.targets.first().copied())
            }
            ActionDef::Custom { name, magnitude } => {
                let magnitude = self.number(magnitude, reaction);
                let targets =
                    reaction.targets.iter().copied().map(Some).chain(reaction.targets.is_empty().then_some(None));
                targets.for_each(|target| {
                    self.emit(EventKind::AugmentAction { ability, augment, name, magnitude, target })
                });
            }
        }
    }

    fn deal(&mut self, ability: AbilityId, augment: AugmentId, target: TargetId, damage: f64, poise: f64) -> f64 {
        let die = self.next_roll();
        let strike = Strike { augment: Some(augment), ..self.aim(ability, target, damage, poise, die) };
        let damage = self.host.strike(self.context(), &strike);
        self.emit(EventKind::AugmentDamage { ability, augment, damage, poise, critical: strike.critical, target });
        self.observe_effect(ability, target, damage);
        damage
    }
}
