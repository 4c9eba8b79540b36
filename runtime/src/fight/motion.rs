//! How one body moves between two instants of its character: by walking, by an ability, and by knockback.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::actor::clock::LocalClock;
use crate::actor::in_fight::Stance;
use crate::assets::Direction;
use crate::geometry::Vec2;
use crate::{Library, Time};

/// What moves a body, and how far that has been followed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Motion {
    /// A unit vector.
    pub facing: Vec2,
    pub stance: Stance,
    walk_speed: f64,
    clock: LocalClock,
    knockbacks: SmallVec<[Knockback; 1]>,
    /// The world time up to which it has been moved.
    followed_to: Time,
    /// The world time after which nothing moves it.
    rests_at: Time,
}

/// A push that is fastest at its start. Its times are world time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Knockback {
    pub step: Vec2,
    pub starts: Time,
    pub ends: Time,
}

impl Knockback {
    fn share_done(&self, time: Time) -> f64 {
        let left =
            ((self.ends - time).flicks() as f64 / (self.ends - self.starts).flicks().max(1) as f64).clamp(0.0, 1.0);
        1.0 - left * left
    }
}

impl Motion {
    pub fn at_rest(facing: Vec2, walk_speed: f64) -> Self {
        Self {
            facing,
            stance: Stance::Free(Direction::Neutral),
            walk_speed,
            clock: LocalClock::starting_at(Time::ZERO),
            knockbacks: SmallVec::new(),
            followed_to: Time::ZERO,
            rests_at: Time::ZERO,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.followed_to < self.rests_at
    }

    /// Whether it has moved since it was last followed.
    pub fn lags_behind(&self, now: Time) -> bool {
        self.is_moving() && self.followed_to < now
    }

    pub fn is_knocked_back(&self) -> bool {
        !self.knockbacks.is_empty()
    }

    /// Takes up a stance. The body has been followed to `now`.
    pub fn set_stance(&mut self, library: &Library, stance: Stance, clock: LocalClock, now: Time) {
        self.stance = stance;
        self.clock = clock;
        self.followed_to = now;
        let own_motion_ends = match stance {
            Stance::Free(Direction::Neutral) | Stance::Stunned | Stance::Dead => now,
            Stance::Free(_) => Time::NEVER,
            Stance::Playing { ability, started, rate } => {
                let ends = started + library.abilities[ability].movement.ends.at_rate(rate);
                if clock.local_time_at(now) < ends { clock.world_time_of(ends) } else { now }
            }
        };
        self.rests_at = self.knockbacks.iter().map(|knockback| knockback.ends).fold(own_motion_ends, Time::max);
    }

    /// Adds a knockback. The stance must be set again before the body is next followed.
    pub fn knock_back(&mut self, knockback: Knockback) {
        self.knockbacks.push(knockback);
    }

    /// Whether it is turning to its opponent.
    pub fn needs_opponent(&self, library: &Library) -> bool {
        match self.stance {
            Stance::Free(_) => true,
            Stance::Playing { ability, .. } => library.abilities[ability].movement.tracking.is_some(),
            Stance::Stunned | Stance::Dead => false,
        }
    }

    /// Follows it to a time, and returns the step that it would take with nothing in its way.
    pub fn follow(&mut self, library: &Library, now: Time, to_opponent: Option<Vec2>) -> Vec2 {
        let before = std::mem::replace(&mut self.followed_to, now);
        let local_before = self.clock.local_time_at(before);
        let local_now = self.clock.local_time_at(now);
        let own_step = match self.stance {
            Stance::Free(direction) => {
                self.facing = to_opponent.unwrap_or(self.facing);
                Vec2::of_direction(direction) * (self.walk_speed * (local_now - local_before).seconds())
            }
            Stance::Playing { ability, started, rate } => {
                let [from, to] = [local_before, local_now].map(|time| (time - started).scaled(rate));
                if let Some((tracking, wanted)) = library.abilities[ability].movement.tracking.zip(to_opponent) {
                    let turning = (to.min(tracking.until) - from).at_rate(rate).seconds();
                    if turning > 0.0 {
                        self.turn_towards(wanted, tracking.radians_a_second.map(|rate| rate * turning));
                    }
                }
                library.offset_at(ability, to, rate) - library.offset_at(ability, from, rate)
            }
            Stance::Stunned | Stance::Dead => Vec2::ZERO,
        };
        let mut step = own_step.turned_to(self.facing);
        if self.is_knocked_back() {
            for knockback in &self.knockbacks {
                step += knockback.step * (knockback.share_done(now) - knockback.share_done(before));
            }
            self.knockbacks.retain(|knockback| now < knockback.ends);
        }
        step
    }

    fn turn_towards(&mut self, wanted: Vec2, most_radians: Option<f64>) {
        let relative = wanted.seen_from(self.facing);
        self.facing = match most_radians {
            Some(most) if most < libm::atan2(relative.y.abs(), relative.x) => {
                Vec2::at_angle(most.copysign(relative.y)).turned_to(self.facing)
            }
            _ => wanted,
        };
    }
}
