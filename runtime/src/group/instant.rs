//! One instant of a group, which its members share as [`crate::exchange`] says.

use super::host::{MemberHost, Peers};
use super::translate::translated;
use super::{Group, Watch};
use crate::actor::in_fight::{Incoming, Part, Turn};
use crate::actor::prefetch::prefetch;
use crate::exchange::{Mail, SharedInstant, reply_to};
use crate::{Actor, Event, Host, Projectile, TargetId, Time};

/// For how many members of later instants memory is asked while one instant is finished. Stage 1 is too short to hide the
/// wait for it.
const LONGEST_LEAD: usize = 64;

/// The end of a projectile's flight.
#[derive(Clone, Copy)]
pub(super) struct Landing<'a> {
    pub owner: usize,
    pub projectile: &'a Projectile,
    pub target: Option<TargetId>,
}

pub(super) struct GroupInstant<'a> {
    pub group: &'a mut Group,
    pub now: Time,
    pub landing: Option<Landing<'a>>,
    pub host: &'a mut dyn Host,
    pub events: &'a mut Vec<Event>,
}

impl GroupInstant<'_> {
    /// Runs the instant for those who are due, and leaves `round` empty.
    pub fn run_and_plan(mut self, round: &mut Vec<usize>) {
        self.run(round);
        for index in round.drain(..) {
            self.group.agenda.set(index, self.group.reached);
        }
    }
}

impl SharedInstant for GroupInstant<'_> {
    fn mail(&mut self) -> &mut Mail {
        &mut self.group.mail
    }

    #[inline]
    fn has_hit_due(&self, index: usize) -> bool {
        self.group.actors[index].has_hit_due(self.now)
    }

    #[inline(always)]
    fn run_part(&mut self, index: usize, part: Part<'_>) {
        if self.group.actors[index].is_ahead_of(self.now) {
            return;
        }
        let first_new = self.events.len();
        let (actor, turn, mut host) = self.group.select(index, self.host);
        let id = host.id;
        actor.run_part(part, self.now, turn, &mut host, self.events);
        for event in &mut self.events[first_new..] {
            event.actor = Some(id);
            if let Some((attacker, reply)) = reply_to(id, &event.kind) {
                self.group.reply(index, attacker, reply);
            }
        }
    }

    fn pass_time(&mut self, index: usize) {
        self.group.prefetch_next(0);
        if self.group.actors[index].has_timer_due(self.now) {
            self.run_part(index, Part::Timers);
        }
    }

    fn has_landings(&self) -> bool {
        self.landing.is_some()
    }

    fn land_projectiles(&mut self, round: &mut Vec<usize>) {
        if let Some(Landing { owner, projectile, target }) = self.landing {
            self.run_part(owner, Part::EndFlight(projectile, target));
            round.push(owner);
        }
    }

    fn finish_round(&mut self, round: &mut Vec<usize>, is_first: bool) {
        let count = round.len();
        let events_before = self.events.len();
        for &index in round.iter() {
            self.group.prefetch_next(LONGEST_LEAD);
            self.run_part(index, Part::Rest);
            self.group.plan(index, self.host);
        }
        // A tag can run out with no event, but only as time passes.
        if is_first || self.events.len() > events_before {
            self.group.add_watchers(round);
        }
        round.drain(..count);
    }
}

impl Group {
    /// Asks for the memory of one more member, unless that is already `lead` members past this instant.
    #[inline]
    fn prefetch_next(&mut self, lead: usize) {
        if !self.agenda.has_looked_past(lead) {
            let upcoming = self.agenda.look_ahead();
            self.prefetch(upcoming);
        }
    }

    /// Takes each of three members one step further, from the latest to run to the soonest.
    #[inline]
    pub(super) fn prefetch(&self, [latest, later, soonest]: [Option<usize>; 3]) {
        if let Some(index) = latest {
            prefetch(&self.actors[index]);
            prefetch(&self.members[index]);
        }
        if let Some(index) = later {
            self.actors[index].prefetch_state();
        }
        if let Some(index) = soonest {
            self.actors[index].prefetch_lists();
        }
    }

    /// A member, with the game as that member sees it.
    #[inline]
    fn select<'a>(&'a mut self, own: usize, game: &'a mut dyn Host) -> (&'a mut Actor, &'a mut Turn, MemberHost<'a>) {
        let member = &mut self.members[own];
        game.select(member.id);
        let (before, rest) = self.actors.split_at_mut(own);
        let (actor, after) = rest.split_at_mut(1);
        let host = MemberHost {
            id: member.id,
            peers: Peers { before, after, indices: &self.indices },
            mail: &mut self.mail,
            game,
        };
        (&mut actor[0], &mut member.turn, host)
    }

    /// Notes when a member needs its next instant, and whom it watches until then.
    #[inline]
    pub(super) fn plan(&mut self, index: usize, game: &mut dyn Host) {
        if std::mem::take(&mut self.members[index].is_watching) {
            self.watches.retain(|watch| watch.watcher != self.members[index].id);
        }
        let actor = &self.actors[index];
        if actor.must_poll() {
            self.poll(index, game);
        } else {
            self.agenda.set(index, actor.next_own_instant());
        }
    }

    /// The same, for a member whose next instant depends on the game.
    #[inline(never)]
    fn poll(&mut self, index: usize, game: &mut dyn Host) {
        let horizon = self.agenda.horizon();
        let (actor, _, mut host) = self.select(index, game);
        let found = horizon.and_then(|horizon| actor.poll_until(horizon, &mut host));
        let opponent = if actor.watches_opponent() { host.opponent_at(actor.context()) } else { None };
        match found {
            Some(at) => self.agenda.set(index, at),
            None if horizon.is_some() && game.announces_changes() => {
                self.agenda.set(index, self.actors[index].next_own_instant());
            }
            None => self.agenda.ask_at_next_advance(index),
        }
        if let Some(opponent) = opponent.filter(|opponent| self.indices.contains_key(opponent)) {
            self.members[index].is_watching = true;
            self.watches.push(Watch { watcher: self.members[index].id, opponent });
        }
    }

    /// Adds to a sorted round those who wait for a change in the tags of someone in it.
    fn add_watchers(&self, round: &mut Vec<usize>) {
        let count = round.len();
        for Watch { watcher, opponent } in &self.watches {
            let has_run = self.indices.get(opponent).is_some_and(|index| round[..count].binary_search(index).is_ok());
            if has_run {
                round.extend(self.indices.get(watcher));
            }
        }
    }

    /// Tells a member's attacker of an event that concerns it.
    #[inline(never)]
    fn reply(&mut self, victim: usize, attacker: TargetId, reply: Incoming) {
        let Some(&attacker) = self.indices.get(&attacker) else { return };
        if let Some(reply) = translated(reply, self.actors[victim].library(), self.actors[attacker].library()) {
            self.mail.post(attacker, reply);
        }
    }
}
