//! A character's own time, which hitstop freezes and dilation stretches.

use crate::Time;
use serde::{Deserialize, Serialize};

const UNIT: i64 = 1_000_000;

/// A line from world time to the character's time. Before `world` the character stands still at `own`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct OwnClock {
    world: Time,
    own: Time,
    /// In millionths, so that the line is exact.
    rate: i64,
}

impl OwnClock {
    pub fn starting_at(now: Time) -> Self {
        Self { world: now, own: now, rate: UNIT }
    }

    pub fn read(&self, world: Time) -> Time {
        let elapsed = (world - self.world).max(Time::ZERO);
        self.own
            + if self.rate == UNIT {
                elapsed
            } else {
                flicks(i128::from(elapsed.flicks()) * i128::from(self.rate) / i128::from(UNIT))
            }
    }

    /// The first world time at which this clock shows a time that is still to come.
    pub fn reaches(&self, own: Time) -> Time {
        let left = (own - self.own).max(Time::ZERO);
        match self.rate {
            _ if own == Time::NEVER => Time::NEVER,
            0 => Time::NEVER,
            UNIT => self.world + left,
            rate => {
                self.world
                    + flicks((i128::from(left.flicks()) * i128::from(UNIT) + i128::from(rate - 1)) / i128::from(rate))
            }
        }
    }

    /// Freezes do not add up: the later end counts.
    pub fn freeze(&mut self, now: Time, duration: Time) {
        self.own = self.read(now);
        self.world = self.world.max(now + duration.max(Time::ZERO));
    }

    pub fn is_valid(&self) -> bool {
        (0..=100 * UNIT).contains(&self.rate)
    }

    pub fn rate(&self) -> i64 {
        self.rate
    }

    pub fn dilate(&mut self, now: Time, rate: f64) {
        self.freeze(now, Time::ZERO);
        self.rate = (rate.clamp(0.0, 100.0) * UNIT as f64).round() as i64;
    }
}

fn flicks(count: i128) -> Time {
    i64::try_from(count).map_or(Time::NEVER, Time::from_flicks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_reached_at_the_first_flick_that_shows_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let mut clock = OwnClock::starting_at(Time::ZERO);
            clock.dilate(Time::from_millis(random.i64(0..50)), 0.01 + random.f64() * 4.0);
            clock.freeze(Time::from_millis(60), Time::from_millis(random.i64(0..90)));
            let own = Time::from_flicks(random.i64(400_000_000..900_000_000));
            let world = clock.reaches(own);
            assert!(clock.read(world) >= own && clock.read(world - Time::FLICK) < own);
        }
    }
}
