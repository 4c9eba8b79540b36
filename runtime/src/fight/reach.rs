//! Whom a hit touches, and how near it comes to the rest.

use serde::{Deserialize, Serialize};

use super::arena::{Arena, PLAYER, id_of};
use crate::geometry::{Sector, Vec2};
use crate::{AbilityId, Library, Miss, MissReason, Time};

/// A body that is this many metres beyond a hit's reach cannot have come into it since the last tick.
const FAR: f64 = 1.0;

/// The nearest that one hit has come to a foe.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct NearMiss {
    pub ability: AbilityId,
    /// The hit's place in the authored list.
    pub hit: usize,
    miss: Miss,
    /// Where the body was, relative to the attacker and its facing.
    centre: Vec2,
    radius: f64,
}

impl NearMiss {
    pub fn is_of(&self, ability: AbilityId, hit: usize) -> bool {
        self.ability == ability && self.hit == hit
    }

    pub fn to_miss(self, library: &Library) -> Miss {
        let sector = library.abilities[self.ability].hit(self.hit).and_then(|hit| hit.sector);
        let too_narrow = sector.filter(|_| self.miss.reason == MissReason::OutsideArc);
        Miss { arc_needed: too_narrow.map(|sector| sector.arc_to_touch(self.centre, self.radius)), ..self.miss }
    }
}

impl Arena {
    /// Brings up to date the bodies that a hit could touch, which are otherwise where the last tick left them.
    pub fn follow_those_near(&mut self, library: &Library, attacker: usize, reach: f64, now: Time) {
        for other in 0..self.fighters.len() {
            if self.is_within(attacker, other, reach + FAR) || self.fighters[attacker].opponent == Some(other) {
                self.follow(library, other, now);
            }
        }
    }

    #[inline]
    fn is_within(&self, from: usize, other: usize, distance: f64) -> bool {
        let disc = &self.ground.discs[other];
        let within = distance + disc.radius;
        (disc.centre - self.centre(from)).length_squared() <= within * within
    }

    /// Calls `touch` with each body that a hit touches, and remembers the nearest miss.
    pub fn sweep(&mut self, attacker: usize, hit: (AbilityId, usize), sector: Sector, mut touch: impl FnMut(usize)) {
        let facing = self.fighters[attacker].motion.facing;
        let opponent = self.fighters[attacker].opponent;
        for other in 0..self.fighters.len() {
            let is_worth_testing = opponent == Some(other) || self.is_within(attacker, other, sector.reach + FAR);
            if !is_worth_testing || !self.can_strike(attacker, other) {
                continue;
            }
            let centre = (self.centre(other) - self.centre(attacker)).seen_from(facing);
            let radius = self.ground.discs[other].radius;
            match sector.gap_to(centre, radius) {
                None => touch(other),
                Some((reason, gap)) if attacker == PLAYER || other == PLAYER => {
                    let miss = Miss::new(id_of(other), reason, gap);
                    self.note_miss(attacker, NearMiss { ability: hit.0, hit: hit.1, miss, centre, radius });
                }
                Some(_) => {}
            }
        }
    }

    fn note_miss(&mut self, attacker: usize, new: NearMiss) {
        let misses = &mut self.fighters[attacker].near_misses;
        match misses.iter_mut().find(|known| known.is_of(new.ability, new.hit)) {
            Some(known) if new.miss.short_by < known.miss.short_by => *known = new,
            Some(_) => {}
            None => misses.push(new),
        }
    }
}
