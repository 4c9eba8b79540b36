//! Where the bodies stand, and moving one so that it does not pass through another.

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;

/// How far a body may stray, in metres, before its neighbours are found again.
const SLACK: f64 = 0.2;

/// A body, as others run into it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Disc {
    pub centre: Vec2,
    pub radius: f64,
    /// The dead are in nobody's way, and cannot be hit.
    pub is_solid: bool,
}

/// The bodies. A step is tested only against those nearby, so a crowd costs in proportion to its size.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Disc>", into = "Vec<Disc>")]
pub(super) struct Ground {
    pub discs: Vec<Disc>,
    /// Each body is within [`SLACK`] of its anchor.
    anchors: Vec<Vec2>,
    /// For each body, those that it could touch while both stay by their anchors. Their order decides nothing.
    neighbours: Vec<Vec<usize>>,
}

impl From<Vec<Disc>> for Ground {
    fn from(discs: Vec<Disc>) -> Self {
        let anchors = discs.iter().map(|disc| disc.centre).collect();
        let mut ground = Self { neighbours: vec![Vec::new(); discs.len()], anchors, discs };
        for body in 0..ground.discs.len() {
            ground.anchor(body);
        }
        ground
    }
}

impl From<Ground> for Vec<Disc> {
    fn from(ground: Ground) -> Self {
        ground.discs
    }
}

impl Ground {
    /// Moves a body by a step. It slides along the first body in its way, and stops at the second.
    pub fn slide(&mut self, body: usize, step: Vec2) {
        let is_short = step.length_squared() <= SLACK * SLACK;
        if is_short && !self.stays_anchored(body, step) {
            self.anchor(body);
        }
        match self.first_in_way(body, step, None) {
            None => self.discs[body].centre += step,
            Some((share, other)) => {
                self.discs[body].centre += step * share;
                let normal = (self.discs[body].centre - self.discs[other].centre).unit().unwrap_or_default();
                let rest = step * (1.0 - share);
                let along = rest - normal * rest.dot(normal);
                let share = self.first_in_way(body, along, Some(other)).map_or(1.0, |(share, _)| share);
                self.discs[body].centre += along * share;
            }
        }
        if !self.stays_anchored(body, Vec2::ZERO) {
            self.anchor(body);
        }
    }

    fn stays_anchored(&self, body: usize, step: Vec2) -> bool {
        (self.discs[body].centre + step - self.anchors[body]).length_squared() <= SLACK * SLACK
    }

    /// The first body that a step runs into, with the share of the step that comes before it.
    fn first_in_way(&self, body: usize, step: Vec2, ignored: Option<usize>) -> Option<(f64, usize)> {
        let mover = self.discs[body];
        if !mover.is_solid {
            return None;
        }
        let mut first: Option<(f64, usize)> = None;
        let mut test = |other: usize| {
            let disc = self.discs[other];
            if let Some(share) = (mover.centre - disc.centre).first_contact(step, mover.radius + disc.radius)
                && disc.is_solid
                && Some(other) != ignored
                && first.is_none_or(|first| (share, other) < first)
            {
                first = Some((share, other));
            }
        };
        if self.stays_anchored(body, step) && self.stays_anchored(body, Vec2::ZERO) {
            self.neighbours[body].iter().for_each(|&other| test(other));
        } else {
            (0..self.discs.len()).filter(|&other| other != body).for_each(test);
        }
        first
    }

    /// Anchors a body where it stands, and finds its neighbours.
    fn anchor(&mut self, body: usize) {
        let Disc { centre, radius, .. } = self.discs[body];
        self.anchors[body] = centre;
        let mut neighbours = std::mem::take(&mut self.neighbours[body]);
        for other in neighbours.drain(..) {
            self.neighbours[other].retain(|&neighbour| neighbour != body);
        }
        for (other, (disc, &anchor)) in self.discs.iter().zip(&self.anchors).enumerate() {
            // A little more than the two slacks, for rounding.
            let within = radius + disc.radius + 2.01 * SLACK;
            if (anchor - centre).length_squared() <= within * within && other != body {
                neighbours.push(other);
                self.neighbours[other].push(body);
            }
        }
        self.neighbours[body] = neighbours;
    }
}
