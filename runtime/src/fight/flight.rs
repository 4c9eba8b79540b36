//! Projectiles in the air.

use serde::{Deserialize, Serialize};

use super::arena::{Arena, PLAYER, id_of};
use crate::geometry::{TOUCHING, Vec2};
use crate::{Miss, MissReason, Projectile, Time};

/// The most projectiles in the air. One more than this lands at once, as any other blow does.
const MAX_SHOTS: usize = 4096;

/// A projectile on its straight line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Shot {
    pub projectile: Projectile,
    pub owner: usize,
    origin: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    launched: Time,
    /// How far it had come at the last tick.
    flown: f64,
    /// The nearest that it has come to a foe.
    pub miss: Option<Miss>,
}

impl Shot {
    pub fn position(&self) -> Vec2 {
        self.origin + self.direction * self.flown
    }
}

/// A flight that is over, and whom it struck.
pub(super) struct Landing {
    pub shot: Shot,
    pub target: Option<usize>,
}

impl Arena {
    /// Puts a projectile in the air, and says whether there was room.
    pub fn launch(&mut self, owner: usize, projectile: Projectile, now: Time) -> bool {
        if self.shots.len() >= MAX_SHOTS {
            return false;
        }
        let aim = projectile.aimed_at.and_then(|target| self.direction(owner, self.index_of(target)?));
        let direction = aim.unwrap_or(self.fighters[owner].motion.facing);
        let origin = self.centre(owner);
        self.shots.push(Shot { projectile, owner, origin, direction, launched: now, flown: 0.0, miss: None });
        true
    }

    /// Flies every projectile on to a time, and adds those whose flight is over to `landings`.
    pub fn fly(&mut self, now: Time, landings: &mut Vec<Landing>) {
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain_mut(|shot| {
            let Projectile { speed, range, .. } = shot.projectile;
            let to = (speed * (now - shot.launched).seconds()).min(range);
            let target = self.first_touched(shot, to);
            shot.flown = to;
            let is_over = target.is_some() || to >= range;
            if is_over {
                landings.push(Landing { shot: *shot, target });
            }
            !is_over
        });
        self.shots = shots;
    }

    /// The first body that a projectile touches as it flies on to a distance. It remembers its nearest miss.
    fn first_touched(&self, shot: &mut Shot, to: f64) -> Option<usize> {
        let mut first: Option<(f64, usize)> = None;
        for (other, disc) in self.ground.discs.iter().enumerate() {
            if !self.can_strike(shot.owner, other) {
                continue;
            }
            let radius = disc.radius + shot.projectile.radius;
            let Vec2 { x: ahead, y: aside } = (disc.centre - shot.origin).seen_from(shot.direction);
            let gap = Vec2 { x: ahead - ahead.max(shot.flown).min(to), y: aside }.length() - radius;
            // How far the projectile's line is into the body when it passes the centre.
            let half_chord = (radius * radius - aside * aside).max(0.0).sqrt();
            if gap <= TOUCHING {
                if first.is_none_or(|(nearest, _)| ahead - half_chord < nearest) {
                    first = Some((ahead - half_chord, other));
                }
            } else if (shot.owner == PLAYER || other == PLAYER) && shot.miss.is_none_or(|miss| gap < miss.short_by) {
                let is_straight_ahead = aside.abs() <= radius && ahead > to;
                shot.miss = Some(if is_straight_ahead {
                    Miss::new(id_of(other), MissReason::OutOfReach, ahead - half_chord - to)
                } else {
                    Miss::new(id_of(other), MissReason::OutsideArc, gap)
                });
            }
        }
        first.map(|(_, other)| other)
    }
}
