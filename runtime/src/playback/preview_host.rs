//! The preview's host: stand-ins for a game's targets and conditions.

use std::collections::{BTreeSet, VecDeque};

use crate::assets::{PreviewChange, Target};
use crate::attributes::Attributes;
use crate::builtin::{attribute, tag};
use crate::effects::{EffectTimer, Effects};
use crate::game_tags::GameTags;
use crate::library::resolve::stun_length;
use crate::{
    AbilityId, AttributeId, ConditionState, Context, CustomCondition, EffectId, EffectSource, EffectTick, Host,
    LabelName, Library, Strike, TagId, TargetChange, TargetId, Time,
};

/// A [`Host`] whose targets stand still and never fight back. Hits reach the first target, which is `TargetId(0)`.
#[derive(Clone, Debug)]
pub struct PreviewHost {
    dummies: Vec<TargetDummy>,
    in_reach: bool,
    conditions_that_hold: BTreeSet<LabelName>,
    changes: VecDeque<(Time, PreviewChange)>,
    /// The damaging ticks that the character has not yet been told of.
    ticks: Vec<EffectTick>,
}

#[derive(Clone, Debug)]
struct TargetDummy {
    distance: f64,
    /// Whether it started with Health. One that did not never dies.
    is_mortal: bool,
    attributes: Attributes,
    effects: Effects,
    tags: GameTags,
}

/// The stand-in for a game's own condition that a recording has made pass.
pub(crate) struct AlwaysHolds;

impl CustomCondition for AlwaysHolds {
    fn holds(&self, _: Context<'_>, _: &ConditionState) -> bool {
        true
    }
}

impl TargetDummy {
    fn new(library: &Library, target: &Target) -> Self {
        let values = target.attributes.iter().filter_map(|(name, &value)| Some((library.id(name)?, value)));
        let attributes = Attributes::new(library, values);
        Self {
            distance: target.distance,
            is_mortal: attributes.get(attribute::HEALTH).is_some(),
            attributes,
            effects: Effects::default(),
            tags: GameTags::default(),
        }
    }

    fn is_dead(&self) -> bool {
        self.is_mortal && self.attributes.get(attribute::HEALTH).is_some_and(|health| health <= 0.0)
    }

    fn add(&mut self, library: &Library, attribute: AttributeId, amount: f64) {
        self.attributes.set(library, attribute, self.attributes.get(attribute).unwrap_or(0.0) + amount);
    }

    /// Runs one tick on this dummy, which is `target`. Returns it if it did damage.
    fn tick(
        &mut self,
        library: &Library,
        target: TargetId,
        effect: EffectId,
        magnitude: f64,
        source: EffectSource,
    ) -> Option<EffectTick> {
        let def = &library.effects[effect];
        let was_alive = !self.is_dead();
        for &(attribute, amount) in &def.ticks {
            self.add(library, attribute, amount.at_magnitude(magnitude));
        }
        let damage = def.tick_damage(magnitude);
        (damage > 0.0).then(|| EffectTick { target, effect, source, damage, killed: was_alive && self.is_dead() })
    }
}

impl PreviewHost {
    /// Makes a host with one target, in reach.
    pub fn new(library: &Library, target: &Target) -> Self {
        Self {
            dummies: vec![TargetDummy::new(library, target)],
            in_reach: true,
            conditions_that_hold: BTreeSet::new(),
            changes: VecDeque::new(),
            ticks: Vec::new(),
        }
    }

    /// Plans a change, which is made with the inputs of that instant.
    pub fn schedule(&mut self, at: Time, change: PreviewChange) {
        self.changes.insert(self.changes.partition_point(|&(other, _)| other <= at), (at, change));
    }

    /// The targets, in the order in which they were added.
    pub fn targets(&self) -> impl Iterator<Item = TargetId> + use<> {
        (0..self.dummies.len() as u64).map(TargetId)
    }

    /// A target's attributes.
    pub fn attributes(&self, target: TargetId) -> impl Iterator<Item = (AttributeId, f64)> {
        self.dummy(target).into_iter().flat_map(|dummy| dummy.attributes.iter())
    }

    /// A target's tags at the last instant, in alphabetical order.
    pub fn tags<'a>(&'a self, library: &'a Library, target: TargetId) -> Vec<&'a str> {
        let Some(dummy) = self.dummy(target) else { return Vec::new() };
        let timed = dummy.effects.tags(library, Time::AT_ONCE).map(|tag| library.name(tag));
        dummy.tags.names().chain(timed).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether it has no change still to come, and no effect that is running out on a target.
    pub fn is_idle(&self) -> bool {
        self.changes.is_empty() && !self.dummies.iter().any(|dummy| dummy.effects.is_running_out())
    }

    fn apply(&mut self, library: &Library, change: PreviewChange) {
        match change {
            PreviewChange::InReach(in_reach) => self.in_reach = in_reach,
            PreviewChange::AddTarget(target) => self.dummies.push(TargetDummy::new(library, &target)),
            PreviewChange::AddTargetTag(tag) => self.dummies[0].tags.add(library, &tag),
            PreviewChange::RemoveTargetTag(tag) => self.dummies[0].tags.remove(&tag),
            PreviewChange::AnswerYes(name) => {
                self.conditions_that_hold.insert(name);
            }
            PreviewChange::AnswerNo(name) => {
                self.conditions_that_hold.remove(&name);
            }
        }
    }

    fn dummy(&self, target: TargetId) -> Option<&TargetDummy> {
        self.dummies.get(usize::try_from(target.0).ok()?)
    }

    fn dummy_mut(&mut self, target: TargetId) -> Option<&mut TargetDummy> {
        self.dummies.get_mut(usize::try_from(target.0).ok()?)
    }
}

impl Host for PreviewHost {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        if self.in_reach {
            found.push(TargetId(0));
        }
    }

    fn strike(&mut self, context: Context<'_>, strike: &Strike) -> f64 {
        let Some(dummy) = self.dummy_mut(strike.target) else { return 0.0 };
        let damage = strike.damage_against(dummy.attributes.get(attribute::ARMOR).unwrap_or(0.0));
        if dummy.attributes.get(attribute::HEALTH).is_some() {
            dummy.add(context.library, attribute::HEALTH, -damage);
        }
        if let Some(stun) = stun_length(strike.hitstop, strike.hitstun) {
            dummy.effects.add_tag(tag::HITSTUN, context.now, stun);
        }
        damage
    }

    fn near(&mut self, _: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        let mut near: Vec<_> =
            self.targets().zip(&self.dummies).filter(|(_, dummy)| dummy.distance <= radius).collect();
        near.sort_by(|(_, one), (_, other)| one.distance.total_cmp(&other.distance));
        found.extend(near.into_iter().map(|(target, _)| target));
    }

    fn opponent(&self) -> Option<TargetId> {
        Some(TargetId(0))
    }

    fn has_tag(&self, Context { now, library, .. }: Context<'_>, target: TargetId, wanted: TagId) -> bool {
        self.dummy(target).is_some_and(|dummy| {
            dummy.tags.ids().chain(dummy.effects.tags(library, now)).any(|tag| library.tag_is(tag, wanted))
        })
    }

    fn affect(&mut self, Context { now, library, .. }: Context<'_>, target: TargetId, change: TargetChange) {
        let Some(dummy) = self.dummy_mut(target) else { return };
        match change {
            TargetChange::Tag { tag, duration } => dummy.effects.add_tag(tag, now, duration),
            TargetChange::Effect { effect, duration, magnitude, source } if duration > Time::ZERO => {
                dummy.effects.add(library, effect, now, duration, magnitude, source)
            }
            TargetChange::Effect { effect, magnitude, source, .. } => {
                let tick = dummy.tick(library, target, effect, magnitude, source);
                self.ticks.extend(tick);
            }
            TargetChange::Attribute { attribute, amount } => dummy.add(library, attribute, amount),
        }
    }

    fn is_dead(&self, _: Context<'_>, target: TargetId) -> bool {
        self.dummy(target).is_some_and(TargetDummy::is_dead)
    }

    fn take_ticks(&mut self, _: Context<'_>, ticks: &mut Vec<EffectTick>) {
        ticks.append(&mut self.ticks);
    }

    fn condition(&self, name: &str) -> Option<&dyn CustomCondition> {
        self.conditions_that_hold.contains(name).then_some(&AlwaysHolds)
    }

    fn next_change(&self) -> Time {
        let planned = self.changes.front().map_or(Time::NEVER, |&(at, _)| at);
        self.dummies.iter().map(|dummy| dummy.effects.next_change()).fold(planned, Time::min)
    }

    fn announces_changes(&self) -> bool {
        true
    }

    fn catch_up(&mut self, Context { now, library, .. }: Context<'_>) {
        for (target, dummy) in self.targets().zip(&mut self.dummies) {
            while let Some(timer) = dummy.effects.pop_due(library, now) {
                if let EffectTimer::Tick { effect, magnitude, source } = timer {
                    self.ticks.extend(dummy.tick(library, target, effect, magnitude, source));
                }
            }
        }
        while let Some((_, change)) = self.changes.pop_front_if(|(at, _)| *at <= now) {
            self.apply(library, change);
        }
    }
}
