//! Points and sectors on the ground plane, in metres.
//!
//! Arithmetic and square roots are exact to the last bit everywhere. The platform's trigonometry is not, so that comes
//! from `libm`.

use std::ops::{Add, AddAssign, Mul, Sub};

use serde::{Deserialize, Serialize};

use crate::MissReason;
use crate::assets::Direction;
use crate::number::finite;

/// No distance or speed counts as more than this, so that their squares stay finite.
const FARTHEST: f64 = 1e6;
/// Shapes that are this close touch. It covers the rounding of sums such as 0.1 + 0.2.
pub(crate) const TOUCHING: f64 = 1e-9;

/// An authored distance or speed, within the limit.
pub(crate) fn metres(authored: f64) -> f64 {
    finite(authored).clamp(-FARTHEST, FARTHEST)
}

/// A point or a step. Seen from above, y is to the left of x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vec2 {
    pub x: f64,
    pub y: f64,
}

impl Vec2 {
    pub const ZERO: Self = Self { x: 0.0, y: 0.0 };
    pub const X: Self = Self { x: 1.0, y: 0.0 };

    /// The unit vector that lies this many radians to the left of x.
    pub fn at_angle(radians: f64) -> Self {
        Self { x: libm::cos(radians), y: libm::sin(radians) }
    }

    /// A direction as a unit vector, for someone who faces along x. Neutral is no vector at all.
    pub fn of_direction(direction: Direction) -> Self {
        const DIAGONAL: f64 = std::f64::consts::FRAC_1_SQRT_2;
        let (x, y) = match direction {
            Direction::Neutral => (0.0, 0.0),
            Direction::Forward => (1.0, 0.0),
            Direction::Back => (-1.0, 0.0),
            Direction::Left => (0.0, 1.0),
            Direction::Right => (0.0, -1.0),
            Direction::ForwardLeft => (DIAGONAL, DIAGONAL),
            Direction::ForwardRight => (DIAGONAL, -DIAGONAL),
            Direction::BackLeft => (-DIAGONAL, DIAGONAL),
            Direction::BackRight => (-DIAGONAL, -DIAGONAL),
        };
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The same direction with a length of 1, unless it is too short to have one.
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > TOUCHING).then(|| Self { x: self.x / length, y: self.y / length })
    }

    /// Turns a vector that is relative to a facing into one on the ground.
    pub fn turned_to(self, facing: Self) -> Self {
        Self { x: self.x * facing.x - self.y * facing.y, y: self.x * facing.y + self.y * facing.x }
    }

    /// Turns a vector on the ground into one that is relative to a facing: x ahead, and y to the left.
    pub fn seen_from(self, facing: Self) -> Self {
        Self { x: self.dot(facing), y: self.y * facing.x - self.x * facing.y }
    }

    /// The share of a step after which something that starts at `self` is first within `radius` of the origin. There is
    /// none if it moves away, or passes by.
    pub fn first_contact(self, step: Self, radius: f64) -> Option<f64> {
        let approach = -self.dot(step);
        if approach <= 0.0 {
            return None;
        }
        let clearance = self.length_squared() - radius * radius;
        if clearance <= 0.0 {
            return Some(0.0);
        }
        let discriminant = approach * approach - step.length_squared() * clearance;
        if discriminant < 0.0 {
            return None;
        }
        Some(clearance / (approach + discriminant.sqrt())).filter(|&share| share <= 1.0)
    }
}

impl From<Vec2> for [f64; 2] {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        [x, y]
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// An angle about a facing, as the direction of its left edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wedge {
    edge: Vec2,
}

impl Wedge {
    pub fn of_degrees(degrees: f64) -> Self {
        Self { edge: Vec2::at_angle((finite(degrees).clamp(0.0, 360.0) / 2.0).to_radians()) }
    }

    /// Whether it holds a direction, given the cosine of that direction's angle to the facing.
    pub fn holds(self, cosine: f64) -> bool {
        cosine + TOUCHING >= self.edge.x
    }
}

/// What a hit covers: a slice of a circle about the attacker's centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    pub reach: f64,
    pub wedge: Wedge,
}

impl Sector {
    /// Why it does not touch a body, and how wide the gap is. `centre` is relative to the attacker and its facing.
    pub fn gap_to(self, centre: Vec2, radius: f64) -> Option<(MissReason, f64)> {
        let distance = centre.length();
        let beyond_reach = distance - radius - self.reach;
        if beyond_reach > TOUCHING {
            return Some((MissReason::OutOfReach, beyond_reach));
        }
        if distance <= radius || self.wedge.holds(centre.x / distance) {
            return None;
        }
        let mirrored = Vec2 { x: centre.x, y: centre.y.abs() };
        let nearest_on_edge = self.wedge.edge * mirrored.dot(self.wedge.edge).clamp(0.0, self.reach);
        let gap = (mirrored - nearest_on_edge).length() - radius;
        (gap > TOUCHING).then_some((MissReason::OutsideArc, gap))
    }

    /// The narrowest arc, in degrees, with which it would touch a body that is within its reach.
    pub fn arc_to_touch(self, centre: Vec2, radius: f64) -> f64 {
        let distance = centre.length();
        let reach = self.reach;
        let edge_reaches_tangent = distance * distance - radius * radius <= reach * reach;
        let to_spare = if edge_reaches_tangent {
            libm::asin((radius / distance).min(1.0))
        } else {
            libm::acos(((distance * distance + reach * reach - radius * radius) / (2.0 * distance * reach)).min(1.0))
        };
        finite(2.0 * (libm::atan2(centre.y.abs(), centre.x) - to_spare).to_degrees())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sector(reach: f64, degrees: f64) -> Sector {
        Sector { reach, wedge: Wedge::of_degrees(degrees) }
    }

    #[test]
    fn the_arc_that_a_miss_asks_for_just_touches() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut checked = 0;
        for _ in 0..2000 {
            let centre = Vec2::at_angle(random.f64() * 7.0) * (0.5 + random.f64() * 2.0);
            let narrow = sector(0.5 + random.f64() * 2.0, 10.0);
            if !matches!(narrow.gap_to(centre, 0.4), Some((MissReason::OutsideArc, _))) {
                continue;
            }
            let needed = narrow.arc_to_touch(centre, 0.4);

            assert_eq!(sector(narrow.reach, needed + 0.01).gap_to(centre, 0.4), None);
            assert!(sector(narrow.reach, needed - 0.01).gap_to(centre, 0.4).is_some());
            checked += 1;
        }
        assert!(checked > 500, "{checked}");
    }
}
