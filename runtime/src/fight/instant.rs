//! The order of things within one instant of a fight.
//!
//! On a tick, bodies and projectiles move first. The characters then share the instant as [`crate::exchange`] says, and
//! behaviours act at the end of each round.

use super::Fight;
use super::arena::{PLAYER, id_of};
use super::flight::{Landing, Shot};
use super::host::FightHost;
use crate::actor::in_fight::{Part, Stance};
use crate::assets::Direction;
use crate::exchange::{Mail, SharedInstant, reply_to};
use crate::{Event, EventKind, Time};

/// The time between two ticks, 1/120 s. There are ticks only while something moves, and always on this grid.
const TICK: Time = Time::from_flicks(5_880_000);

/// The characters' part of one instant.
struct FightInstant<'a> {
    fight: &'a mut Fight,
    now: Time,
    landings: &'a [Landing],
    events: &'a mut Vec<Event>,
}

impl SharedInstant for FightInstant<'_> {
    fn mail(&mut self) -> &mut Mail {
        &mut self.fight.arena.mail
    }

    fn has_hit_due(&self, index: usize) -> bool {
        self.fight.actors[index].has_hit_due(self.now)
    }

    fn run_part(&mut self, index: usize, part: Part<'_>) {
        self.fight.run_part(index, part, None, self.now, self.events);
    }

    fn has_landings(&self) -> bool {
        !self.landings.is_empty()
    }

    fn land_projectiles(&mut self, round: &mut Vec<usize>) {
        for Landing { shot, target } in self.landings {
            let part = Part::EndFlight(&shot.projectile, target.map(id_of));
            self.fight.run_part(shot.owner, part, Some(shot), self.now, self.events);
            round.push(shot.owner);
        }
    }

    fn finish_round(&mut self, round: &mut Vec<usize>, is_first: bool) {
        self.fight.finish_round(self.now, round, is_first, self.events);
    }
}

impl Fight {
    /// Runs the instant `now`, which is the next.
    pub(crate) fn run_instant(&mut self, now: Time, events: &mut Vec<Event>) {
        self.reached = now + Time::FLICK;
        self.active.clear();
        let mut landings = Vec::new();
        if self.next_tick <= now {
            self.tick(now, &mut landings);
        }
        if self.earliest_due <= now || !landings.is_empty() {
            self.run_characters(now, &landings, events);
            self.earliest_due = self.due.iter().copied().min().unwrap_or(Time::NEVER);
        }
        if self.next_tick == Time::NEVER && (self.arena.is_stirring || !self.arena.shots.is_empty()) {
            self.next_tick = Time::from_flicks(now.flicks() - now.flicks().rem_euclid(TICK.flicks())) + TICK;
        }
    }

    /// Moves everything, and wakes those for whom that changes something.
    fn tick(&mut self, now: Time, landings: &mut Vec<Landing>) {
        let mut is_stirring = false;
        for index in 0..self.actors.len() {
            self.arena.follow(&self.library, index, now);
            is_stirring |= self.arena.fighters[index].motion.is_moving();
        }
        self.arena.is_stirring = is_stirring;
        self.next_tick = Time::NEVER;
        for index in 0..self.actors.len() {
            let fighter = &self.arena.fighters[index];
            // One who walks in wakes on coming into range, and on finding itself out of range again.
            let crosses_range = fighter.mind.wanted_distance().is_some_and(|wanted| {
                let is_near = self.arena.distance_to_opponent(index).is_some_and(|distance| distance <= wanted);
                is_near == (fighter.motion.stance == Stance::Free(Direction::Forward))
                    && matches!(fighter.motion.stance, Stance::Free(_))
            });
            if crosses_range || (fighter.has_open_window && self.touches_someone_new(index)) {
                self.wake(index, now);
            }
        }
        if !self.arena.shots.is_empty() {
            self.arena.fly(now, landings);
        }
    }

    pub(super) fn wake(&mut self, index: usize, at: Time) {
        self.due[index] = self.due[index].min(at);
        self.earliest_due = self.earliest_due.min(at);
    }

    fn touches_someone_new(&mut self, index: usize) -> bool {
        let mut is_so = false;
        for (ability, hit, struck) in self.actors[index].open_windows() {
            if let Some(sector) = self.library.abilities[ability].hit(hit).and_then(|hit| hit.sector) {
                self.arena.sweep(index, (ability, hit), sector, |other| is_so |= !struck.contains(&id_of(other)));
            }
        }
        is_so
    }

    fn run_characters(&mut self, now: Time, landings: &[Landing], events: &mut Vec<Event>) {
        let mut round = std::mem::take(&mut self.round_buffer);
        round.extend((0..self.due.len()).filter(|&index| self.due[index] <= now));
        FightInstant { fight: self, now, landings, events }.run(&mut round);
        for index in round.drain(..) {
            self.wake(index, now + Time::FLICK);
        }
        self.round_buffer = round;
    }

    /// Runs the rest of the instant and the behaviours, and leaves in `round` those who must run again.
    fn finish_round(&mut self, now: Time, round: &mut Vec<usize>, is_first: bool, events: &mut Vec<Event>) {
        let count = round.len();
        let events_before = events.len();
        for &index in round.iter() {
            self.run_part(index, Part::Rest, None, now, events);
        }
        // A tag can run out with no event, but only as time passes.
        let may_have_changed_tags = is_first || events.len() > events_before;
        for place in 0..count {
            let index = round[place];
            let distance = self.arena.distance_to_opponent(index);
            if self.arena.fighters[index].mind.think(&mut self.actors[index], now, distance) {
                round.push(index);
            }
            let was_solid = self.arena.ground.discs[index].is_solid;
            self.take_stock(index, now, distance);
            let has_died_or_risen = was_solid != self.arena.ground.discs[index].is_solid;
            if may_have_changed_tags || has_died_or_risen {
                self.add_watchers(index, has_died_or_risen, round);
            }
        }
        round.drain(..count);
    }

    /// Adds those who wait for a change in a character: in its tags, or else in whether it lives.
    fn add_watchers(&self, index: usize, has_died_or_risen: bool, round: &mut Vec<usize>) {
        let fighters = &self.arena.fighters;
        let candidates = if index == PLAYER { 1..fighters.len() } else { PLAYER..PLAYER + 1 };
        round.extend(candidates.filter(|&other| {
            fighters[other].opponent == Some(index) && (has_died_or_risen || fighters[other].watches_opponent)
        }));
    }

    /// Notes how an instant has left a character, and when it needs the next.
    fn take_stock(&mut self, index: usize, now: Time, distance: Option<f64>) {
        let actor = &self.actors[index];
        let fighter = &mut self.arena.fighters[index];
        let is_too_far = fighter.mind.wanted_distance().zip(distance).is_some_and(|(wanted, is)| is > wanted);
        let stance = match actor.stance() {
            Stance::Free(_) if is_too_far => Stance::Free(Direction::Forward),
            Stance::Free(_) if fighter.mind.wanted_distance().is_some() => Stance::Free(Direction::Neutral),
            stance => stance,
        };
        fighter.motion.set_stance(&self.library, stance, actor.clock(), now);
        fighter.has_open_window = actor.open_windows().next().is_some();
        if !fighter.near_misses.is_empty() {
            let is_open = |ability, hit| actor.open_windows().any(|open| (open.0, open.1) == (ability, hit));
            fighter.near_misses.retain(|miss| is_open(miss.ability, miss.hit));
        }
        fighter.watches_opponent = actor.watches_opponent();
        fighter.is_idle = fighter.changes.is_empty() && fighter.mind.is_idle(actor);
        let next_change = fighter.changes.front().map_or(Time::NEVER, |&(at, _)| at);
        self.due[index] = actor.next_own_instant().min(next_change).min(fighter.mind.wakes).max(self.reached);

        let is_solid = stance != Stance::Dead;
        let was_solid = std::mem::replace(&mut self.arena.ground.discs[index].is_solid, is_solid);
        self.arena.is_stirring |= fighter.motion.is_moving() || is_solid != was_solid;
    }

    /// Runs a part of one character's instant, and acts on its events.
    fn run_part(&mut self, index: usize, part: Part<'_>, shot: Option<&Shot>, now: Time, events: &mut Vec<Event>) {
        if self.last_run[index] != Some(now) {
            self.last_run[index] = Some(now);
            self.active.push(id_of(index));
            self.arena.settle(&self.library, index, now);
        }
        let (before, rest) = self.actors.split_at_mut(index);
        let Some((actor, after)) = rest.split_first_mut() else { return };
        let first_new = events.len();
        let mut host = FightHost { own: index, before, after, arena: &mut self.arena, shot };
        actor.run_part(part, now, &mut host, events);
        for event in &mut events[first_new..] {
            event.actor = Some(id_of(index));
            self.act_on(index, event);
        }
    }

    fn act_on(&mut self, index: usize, event: &Event) {
        if let Some((attacker, reply)) = reply_to(id_of(index), &event.kind) {
            self.arena.post(attacker, reply);
        }
        match event.kind {
            EventKind::HitTaken { .. } => self.arena.fighters[index].mind.provoke(),
            EventKind::KnockedBack { distance, after, duration, attacker } => {
                self.arena.knock_back(index, attacker, distance, event.t + after, event.t + after + duration);
            }
            _ => {}
        }
    }
}
