//! Time as a whole number of flicks.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A moment or a duration, counted in flicks (1/705,600,000 s).
///
/// Milliseconds and frames at 24, 30, 60, 120 and 144 Hz are all exact. Arithmetic saturates. In JSON a time is a
/// number of seconds, of at most 24 hours, and in a binary format its count of flicks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    const PER_SECOND: i64 = 705_600_000;

    /// No time at all, and the start of a recording.
    pub const ZERO: Self = Self(0);
    /// The smallest step of time.
    pub const FLICK: Self = Self(1);
    /// The longest time that a file may hold: 24 hours.
    pub const LIMIT: Self = Self(24 * 3600 * Self::PER_SECOND);
    /// Later than every moment.
    pub const NEVER: Self = Self(i64::MAX);
    /// Earlier than every moment, so whatever is due then is due at once.
    pub(crate) const AT_ONCE: Self = Self(i64::MIN);

    /// That many flicks.
    #[inline]
    pub const fn from_flicks(flicks: i64) -> Self {
        Self(flicks)
    }

    /// That many milliseconds, exactly.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis.saturating_mul(Self::PER_SECOND / 1000))
    }

    /// The nearest flick to that many seconds.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * Self::PER_SECOND as f64).round() as i64)
    }

    /// The count of flicks.
    #[inline]
    pub const fn flicks(self) -> i64 {
        self.0
    }

    /// The time in seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::PER_SECOND as f64
    }

    /// How long this much of a montage takes at a play rate, rounded once.
    #[inline]
    pub fn at_rate(self, rate: f64) -> Self {
        if rate == 1.0 || self == Self::NEVER { self } else { self.divided(rate) }
    }

    #[inline(never)]
    fn divided(self, rate: f64) -> Self {
        Self((self.0 as f64 / rate).round() as i64)
    }

    /// This time multiplied by a factor, rounded once.
    pub fn scaled(self, factor: f64) -> Self {
        if factor == 1.0 { self } else { Self((self.0 as f64 * factor).round() as i64) }
    }

    /// The number of seconds with the fewest decimals that reads back as the same flick.
    pub(crate) fn shortest_seconds(self) -> f64 {
        let exact = self.seconds();
        if self == Self::ZERO {
            return exact;
        }
        (0..=10)
            .map(|decimals| 10_i64.pow(decimals) as f64)
            .map(|scale| (exact * scale).round() / scale)
            .find(|&seconds| Self::from_seconds(seconds) == self)
            .unwrap_or(exact)
    }

    pub(crate) fn read<E: de::Error>(seconds: f64) -> Result<Self, E> {
        if seconds.abs() <= Self::LIMIT.seconds() {
            Ok(Self::from_seconds(seconds))
        } else {
            Err(E::custom(format_args!("{seconds:?} seconds is beyond the limit of 24 hours")))
        }
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        // A branch that is hardly ever taken costs less than `saturating_add` alone.
        Self(self.0.checked_add(other.0).unwrap_or_else(|| {
            std::hint::cold_path();
            self.0.saturating_add(other.0)
        }))
    }
}

impl AddAssign for Time {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.checked_sub(other.0).unwrap_or_else(|| {
            std::hint::cold_path();
            self.0.saturating_sub(other.0)
        }))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_f64(self.shortest_seconds())
        } else {
            serializer.serialize_i64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Self::read(f64::deserialize(deserializer)?)
        } else {
            i64::deserialize(deserializer).map(Self)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_frame_rates_are_exact() {
        for rate in [24, 30, 60, 120, 144, 1000] {
            assert_eq!(Time::from_seconds(1.0 / rate as f64).flicks() * rate, Time::PER_SECOND);
        }
    }

    #[test]
    fn json_holds_the_fewest_digits_that_give_the_same_flick() {
        let json = |seconds| serde_json::to_string(&Time::from_seconds(seconds)).unwrap();
        assert_eq!(json(0.1 + 0.2), "0.3");
        assert_eq!(json(19.0 / 60.0), "0.316666667");
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let time = Time(random.i64(0..=Time::LIMIT.0));
            assert_eq!(serde_json::from_str::<Time>(&serde_json::to_string(&time).unwrap()).unwrap(), time);
        }
    }

    #[test]
    fn more_than_a_day_is_refused() {
        assert_eq!(serde_json::from_str::<Time>("86400").unwrap(), Time::LIMIT);
        assert!(serde_json::from_str::<Time>("86400.1").unwrap_err().to_string().contains("24 hours"));
    }
}
