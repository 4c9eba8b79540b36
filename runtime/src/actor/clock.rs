//! A character's local time, which hitstop freezes and dilation stretches.

use serde::{Deserialize, Serialize};

use crate::Time;

/// The rate of a clock that is not dilated. Rates count millionths, so that the arithmetic is exact.
const NORMAL_RATE: i64 = 1_000_000;
const MAX_DILATION: i64 = 100;

/// A line from world time to local time. Before `world_start` the character stands still at `local_start`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LocalClock {
    world_start: Time,
    local_start: Time,
    rate: i64,
}

impl LocalClock {
    pub fn starting_at(now: Time) -> Self {
        Self { world_start: now, local_start: now, rate: NORMAL_RATE }
    }

    #[inline(always)]
    pub fn local_time_at(&self, world_time: Time) -> Time {
        let elapsed = (world_time - self.world_start).max(Time::ZERO);
        if self.rate == NORMAL_RATE {
            return self.local_start + elapsed;
        }
        self.local_start + self.dilated(elapsed)
    }

    /// The local time that passes in a stretch of world time.
    #[inline(never)]
    fn dilated(&self, elapsed: Time) -> Time {
        saturating_time(i128::from(elapsed.flicks()) * i128::from(self.rate) / i128::from(NORMAL_RATE))
    }

    /// The first world time at which this clock shows a local time that is still to come.
    #[inline]
    pub fn world_time_of(&self, local_time: Time) -> Time {
        if local_time == Time::NEVER || self.rate == 0 {
            return Time::NEVER;
        }
        let left = (local_time - self.local_start).max(Time::ZERO);
        if self.rate == NORMAL_RATE {
            return self.world_start + left;
        }
        self.world_start + self.undilated(left)
    }

    /// The world time that a stretch of local time takes, rounded up.
    #[inline(never)]
    fn undilated(&self, left: Time) -> Time {
        let rate = i128::from(self.rate);
        saturating_time((i128::from(left.flicks()) * i128::from(NORMAL_RATE) + rate - 1) / rate)
    }

    /// Stops the clock for a time. Freezes do not add up: the later end counts.
    pub fn freeze(&mut self, now: Time, duration: Time) {
        self.local_start = self.local_time_at(now);
        self.world_start = self.world_start.max(now + duration.max(Time::ZERO));
    }

    pub fn dilate(&mut self, now: Time, rate: f64) {
        self.freeze(now, Time::ZERO);
        self.rate = (rate.clamp(0.0, MAX_DILATION as f64) * NORMAL_RATE as f64).round() as i64;
    }

    /// A clock that shows 0 at the world time 0. `runs_from` is as [`LocalClock::runs_from`] gives it.
    pub fn showing_zero_at_zero(dilation: f64, runs_from: Option<Time>) -> Self {
        let world_start = runs_from.unwrap_or(Time::ZERO - Time::FLICK);
        let mut clock = Self::starting_at(world_start);
        clock.dilate(world_start, dilation);
        clock.local_start = clock.local_start - clock.local_time_at(Time::ZERO);
        clock
    }

    /// From when it runs at its rate, counted from `now`, unless that makes no difference to any later time.
    pub fn runs_from(&self, now: Time) -> Option<Time> {
        let ago = (now - self.world_start).flicks();
        match ago {
            ..=0 => Some(self.world_start - now),
            _ if self.rate == NORMAL_RATE => None,
            // A dilated clock rounds in the same way again after this many flicks.
            _ => Some(Time::from_flicks(-((ago - 1) % NORMAL_RATE + 1))),
        }
    }

    pub fn dilation(&self) -> f64 {
        self.rate as f64 / NORMAL_RATE as f64
    }

    pub fn is_valid(&self) -> bool {
        (0..=MAX_DILATION * NORMAL_RATE).contains(&self.rate)
    }

    pub fn rate(&self) -> i64 {
        self.rate
    }
}

fn saturating_time(flicks: i128) -> Time {
    i64::try_from(flicks).map_or(Time::NEVER, Time::from_flicks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_reached_at_the_first_flick_that_shows_it() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let mut clock = LocalClock::starting_at(Time::ZERO);
            clock.dilate(Time::from_millis(random.i64(0..50)), 0.01 + random.f64() * 4.0);
            clock.freeze(Time::from_millis(60), Time::from_millis(random.i64(0..90)));
            let local_time = Time::from_flicks(random.i64(400_000_000..900_000_000));

            let world_time = clock.world_time_of(local_time);

            assert!(clock.local_time_at(world_time) >= local_time);
            assert!(clock.local_time_at(world_time - Time::FLICK) < local_time);
        }
    }
}
