//! All of a fight but its characters: bodies, projectiles, and the blows on their way.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::behaviour::Mind;
use super::flight::Shot;
use super::ground::Ground;
use super::motion::{Knockback, Motion};
use super::reach::NearMiss;
use crate::actor::in_fight::{Incoming, Stance};
use crate::assets::PreviewChange;
use crate::exchange::Mail;
use crate::geometry::Vec2;
use crate::{LabelName, Library, TargetId, Time};

/// The index of the recording's own character. An index is a character's [`TargetId`].
pub(super) const PLAYER: usize = 0;

pub(super) fn id_of(index: usize) -> TargetId {
    TargetId(index as u64)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Arena {
    pub ground: Ground,
    pub fighters: Vec<Fighter>,
    pub shots: Vec<Shot>,
    pub friendly_fire: bool,
    pub mail: Mail,
    /// Whether a body has moved since the last tick, or will.
    pub is_stirring: bool,
}

/// What the fight knows of one character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fighter {
    pub motion: Motion,
    /// Whom it last turned to. That does not change during a move.
    pub opponent: Option<usize>,
    pub mind: Mind,
    /// How near each open hit has come so far.
    pub near_misses: SmallVec<[NearMiss; 1]>,
    /// Whether its hits that have no `reach` land.
    pub is_in_reach: bool,
    pub conditions_that_hold: BTreeSet<LabelName>,
    /// The cues that will change those two.
    pub changes: VecDeque<(Time, PreviewChange)>,
    /// These three describe its character after the last instant that it ran.
    pub has_open_window: bool,
    pub watches_opponent: bool,
    pub is_idle: bool,
}

impl Fighter {
    pub fn new(motion: Motion, mind: Mind) -> Self {
        Self {
            motion,
            opponent: None,
            mind,
            near_misses: SmallVec::new(),
            is_in_reach: true,
            conditions_that_hold: BTreeSet::new(),
            changes: VecDeque::new(),
            has_open_window: false,
            watches_opponent: false,
            is_idle: false,
        }
    }
}

impl Arena {
    pub fn index_of(&self, target: TargetId) -> Option<usize> {
        usize::try_from(target.0).ok().filter(|&index| index < self.fighters.len())
    }

    pub fn centre(&self, index: usize) -> Vec2 {
        self.ground.discs[index].centre
    }

    /// The unit vector from one body to another, unless they stand on one spot.
    pub fn direction(&self, from: usize, to: usize) -> Option<Vec2> {
        (self.centre(to) - self.centre(from)).unit()
    }

    /// Whether one character's blows can land on another.
    pub fn can_strike(&self, attacker: usize, target: usize) -> bool {
        let are_foes = self.friendly_fire || attacker == PLAYER || target == PLAYER;
        attacker != target && are_foes && self.ground.discs[target].is_solid
    }

    /// Whom a character would turn to now: the player, or for the player the nearest of the living.
    pub fn best_opponent(&self, index: usize) -> Option<usize> {
        if index != PLAYER {
            return Some(PLAYER);
        }
        let centre = self.centre(PLAYER);
        let living = self.ground.discs.iter().enumerate().skip(1).filter(|(_, disc)| disc.is_solid);
        let distances = living.map(|(other, disc)| (other, (disc.centre - centre).length_squared()));
        let nearest = distances.min_by(|one, other| one.1.total_cmp(&other.1));
        nearest.map(|(other, _)| other).or(self.fighters[PLAYER].opponent)
    }

    /// How far a character's centre is from the body of its opponent, if that is alive.
    pub fn distance_to_opponent(&self, index: usize) -> Option<f64> {
        let disc = self.ground.discs[self.fighters[index].opponent?];
        disc.is_solid.then(|| (disc.centre - self.centre(index)).length() - disc.radius)
    }

    /// Turns a character to its opponent at once. At time 0 it still faces as it was placed.
    pub fn turn(&mut self, index: usize, now: Time) {
        let opponent = self.best_opponent(index);
        let facing = opponent.filter(|_| now > Time::ZERO).and_then(|opponent| self.direction(index, opponent));
        let fighter = &mut self.fighters[index];
        fighter.opponent = opponent;
        fighter.motion.facing = facing.unwrap_or(fighter.motion.facing);
    }

    /// Brings a body to where it is now, facing as it does now.
    pub fn settle(&mut self, library: &Library, index: usize, now: Time) {
        self.follow(library, index, now);
        if matches!(self.fighters[index].motion.stance, Stance::Free(_)) {
            self.turn(index, now);
        }
    }

    /// Moves a body to where it is now.
    #[inline]
    pub fn follow(&mut self, library: &Library, index: usize, now: Time) {
        if self.fighters[index].motion.lags_behind(now) {
            self.step(library, index, now);
        }
    }

    fn step(&mut self, library: &Library, index: usize, now: Time) {
        let fighter = &self.fighters[index];
        let opponent = match fighter.motion.stance {
            Stance::Free(_) => self.best_opponent(index),
            _ => fighter.opponent.filter(|_| fighter.motion.needs_opponent(library)),
        };
        let to_opponent = opponent.and_then(|opponent| self.direction(index, opponent));
        let step = self.fighters[index].motion.follow(library, now, to_opponent);
        if step != Vec2::ZERO {
            self.ground.slide(index, step);
        }
    }

    /// Pushes a body away from an attacker, over a time that may be empty.
    pub fn knock_back(&mut self, index: usize, attacker: Option<TargetId>, distance: f64, starts: Time, ends: Time) {
        let attacker = attacker.and_then(|attacker| self.index_of(attacker)).or(self.fighters[index].opponent);
        let away = attacker.and_then(|attacker| self.direction(attacker, index));
        let step = away.unwrap_or(self.fighters[index].motion.facing * -1.0) * distance;
        self.is_stirring = true;
        if starts < ends {
            self.fighters[index].motion.knock_back(Knockback { step, starts, ends });
        } else {
            self.ground.slide(index, step);
        }
    }

    /// Leaves something for a character to receive in this instant.
    pub fn post(&mut self, to: TargetId, incoming: Incoming) {
        if let Some(index) = self.index_of(to) {
            self.mail.post(index, incoming);
        }
    }

    /// Whether every index in it names a character, as one that was read from bytes need not.
    pub fn is_consistent(&self) -> bool {
        let count = self.fighters.len();
        let opponents = self.fighters.iter().filter_map(|fighter| fighter.opponent);
        let owners = self.shots.iter().map(|shot| shot.owner);
        let mut indices = opponents.chain(owners);
        self.ground.discs.len() == count && self.mail.is_for(count) && indices.all(|index| index < count)
    }
}
