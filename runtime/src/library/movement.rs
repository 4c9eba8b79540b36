//! How an ability moves and turns the body, compiled.

use crate::assets::{Ability, RootMotion};
use crate::geometry::{Vec2, metres};
use crate::{AbilityId, Library, Time};

/// Its steps are relative to the body's facing, and its times are into the montage.
#[derive(Debug, Default)]
pub(crate) struct MovementDef {
    /// The travel keys, in time order.
    keys: Vec<(Time, Vec2)>,
    push: Option<PushDef>,
    pub tracking: Option<TrackingDef>,
    /// After this it neither moves nor turns the body.
    pub ends: Time,
}

/// A root motion.
#[derive(Debug)]
struct PushDef {
    at: Time,
    duration: Time,
    /// Its direction times its strength, in the game's units.
    velocity: Vec2,
    curve: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TrackingDef {
    pub until: Time,
    pub radians_a_second: Option<f64>,
}

impl MovementDef {
    pub(super) fn compile(ability: &Ability) -> Self {
        let length = ability.montage.length;
        let mut keys: Vec<_> = (ability.travel.iter())
            .map(|key| (key.t.max(Time::ZERO), Vec2 { x: metres(key.forward), y: -metres(key.right) }))
            .collect();
        keys.sort_by_key(|&(t, _)| t);
        let push = ability.root_motion.as_ref().filter(|motion| motion.duration > Time::ZERO).map(PushDef::compile);
        let tracking = ability.tracking.as_ref().map(|tracking| TrackingDef {
            until: tracking.until.unwrap_or(length),
            radians_a_second: tracking.rate.map(|rate| metres(rate).max(0.0).to_radians()),
        });
        let last_key = keys.last().map(|&(t, _)| t.max(Time::FLICK));
        let push_ends = push.as_ref().map(|push| push.at + push.duration);
        let ends = last_key.max(push_ends).max(tracking.map(|tracking| tracking.until));
        Self { keys, push, tracking, ends: ends.unwrap_or_default().min(length) }
    }

    /// Where the body is at a time, if nothing is in its way. `metres_a_unit` scales the root motion.
    pub fn offset_at(&self, time: Time, metres_a_unit: f64) -> Vec2 {
        let time = time.min(self.ends);
        if time <= Time::ZERO {
            return Vec2::ZERO;
        }
        let pushed = self.push.as_ref().map_or(Vec2::ZERO, |push| push.offset_at(time) * metres_a_unit);
        self.travel_at(time) + pushed
    }

    fn travel_at(&self, time: Time) -> Vec2 {
        let passed = self.keys.partition_point(|&(t, _)| t <= time);
        let (from_time, from) = self.keys[..passed].last().copied().unwrap_or_default();
        let Some(&(to_time, to)) = self.keys.get(passed) else { return from };
        from + (to - from) * ((time - from_time).flicks() as f64 / (to_time - from_time).flicks() as f64)
    }
}

impl PushDef {
    fn compile(motion: &RootMotion) -> Self {
        Self {
            at: motion.at,
            duration: motion.duration,
            velocity: Vec2::of_direction(motion.direction) * metres(motion.strength),
            curve: motion.curve.iter().copied().map(metres).collect(),
        }
    }

    fn offset_at(&self, time: Time) -> Vec2 {
        let share = ((time - self.at).seconds() / self.duration.seconds()).clamp(0.0, 1.0);
        self.velocity * (self.area_under_curve(share) * self.duration.seconds())
    }

    /// The curve's integral from 0 to a share of the duration. The curve is linear between its factors.
    fn area_under_curve(&self, share: f64) -> f64 {
        if self.curve.len() < 2 {
            return share * self.curve.first().copied().unwrap_or(1.0);
        }
        let segments = (self.curve.len() - 1) as f64;
        let mut area = 0.0;
        for (index, pair) in self.curve.windows(2).enumerate() {
            let covered = (share * segments - index as f64).clamp(0.0, 1.0);
            area += covered * (pair[0] + (pair[1] - pair[0]) * covered / 2.0);
        }
        area / segments
    }
}

impl Library {
    /// The same as [`Library::displacement`], as a step relative to the facing.
    pub(crate) fn offset_at(&self, ability: AbilityId, time: Time, play_rate: f64) -> Vec2 {
        // A faster montage pushes just as hard, for less time.
        self.abilities[ability].movement.offset_at(time, self.settings.metres_a_unit / play_rate)
    }

    /// How many metres forward and to the right an ability has moved a body at a time into its montage, by its travel
    /// and its root motion, if nothing is in the way.
    pub fn displacement(&self, ability: AbilityId, time: Time) -> [f64; 2] {
        let offset = self.offset_at(ability, time, self.ability_stats(ability).play_rate);
        [offset.x, 0.0 - offset.y]
    }
}
