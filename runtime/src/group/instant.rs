//! One instant of a group, which its members share as [`crate::exchange`] says.

use std::cell::Cell;

use super::Group;
use super::host::{MemberHost, Membership, Peers};
use super::translate::translated;
use crate::actor::in_fight::Part;
use crate::exchange::{Mail, SharedInstant, reply_to};
use crate::{Actor, Context, Event, Host, Projectile, TargetId, Time};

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
    /// Whether the game's answers change now. It makes the change for the first member to finish.
    pub is_host_change: bool,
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

    /// Runs the rest of a member's instant, and plans its next.
    #[inline(never)]
    fn finish(&mut self, index: usize) {
        self.run_part(index, Part::Rest);
        self.group.plan(index, self.host);
    }
}

impl SharedInstant for GroupInstant<'_> {
    fn mail(&mut self) -> &mut Mail {
        &mut self.group.mail
    }

    fn is_ahead(&self, index: usize) -> bool {
        self.group.actors[index].is_ahead_of(self.now)
    }

    #[inline(always)]
    fn has_hit_due(&self, index: usize) -> bool {
        self.group.actors[index].has_hit_due(self.now)
    }

    #[inline(always)]
    fn run_part(&mut self, index: usize, part: Part<'_>) {
        let first_new = self.events.len();
        let (actor, membership, mail) = self.group.select(index, self.host);
        let mut host = MemberHost { peers: &membership.peers, mail, game: self.host };
        actor.run_part_as_member(&membership, part, self.now, &mut host, self.events);
        if actor.take_owes_reply() {
            self.group.reply(index, &self.events[first_new..]);
        }
    }

    #[inline(always)]
    fn pass_time(&mut self, index: usize) -> bool {
        if !self.group.actors[index].has_timer_due(self.now) {
            return true;
        }
        self.group.prefetch_meanwhile();
        // An effect's tick is often all that there is. The member is then finished while its memory is at hand.
        if !self.is_host_change && self.group.actors[index].is_harmless_at(self.now) {
            self.finish(index);
            return false;
        }
        self.run_part(index, Part::Timers);
        true
    }

    fn has_landings(&self) -> bool {
        self.landing.is_some()
    }

    fn land_projectiles(&mut self, round: &mut Vec<usize>) {
        if let Some(Landing { owner, projectile, target }) = self.landing
            && !self.is_ahead(owner)
        {
            self.run_part(owner, Part::EndFlight(projectile, target));
            round.push(owner);
        }
    }

    fn finish_round(&mut self, round: &mut Vec<usize>, is_first: bool) {
        let count = round.len();
        let events_before = self.events.len();
        for &index in round.iter() {
            self.group.prefetch_meanwhile();
            self.finish(index);
        }
        // A tag can run out with no event, but only as time passes.
        if is_first || self.events.len() > events_before {
            self.group.add_watchers(round, self.now);
        }
        round.drain(..count);
    }
}

impl Group {
    /// Tells the game who is asking, and returns that member with the parts of the group that it uses.
    #[inline(always)]
    fn select(&mut self, own: usize, game: &mut dyn Host) -> (&mut Actor, Membership<'_>, &mut Mail) {
        let own_id = self.roster.id_at(own);
        game.select(own_id);
        let (before, rest) = self.actors.split_at_mut(own);
        let (actor, after) = rest.split_at_mut(1);
        let peers = Peers { own_id, before, after, roster: &self.roster };
        let membership = Membership { peers, target_buffer: Cell::from_mut(&mut self.target_buffer) };
        (&mut actor[0], membership, &mut self.mail)
    }

    /// Notes when a member needs its next instant, and whom it watches until then.
    #[inline(always)]
    pub(super) fn plan(&mut self, index: usize, game: &mut dyn Host) {
        if !self.watches.is_empty() {
            self.watches.remove(&self.roster.id_at(index));
        }
        let actor = &self.actors[index];
        if !actor.must_poll() {
            self.agenda.set(index, actor.next_own_instant());
        } else if self.agenda.horizon().is_some() && game.announces_changes() && !actor.watches_opponent() {
            self.agenda.set(index, actor.next_own_or_polled_instant());
        } else {
            self.poll(index, game);
        }
    }

    /// The same, for a member whose next instant depends on the game.
    #[inline(never)]
    fn poll(&mut self, index: usize, game: &mut dyn Host) {
        let horizon = self.agenda.horizon();
        let (actor, membership, mail) = self.select(index, game);
        let mut host = MemberHost { peers: &membership.peers, mail, game };
        let found = horizon.and_then(|horizon| actor.poll_until(horizon, &membership, &mut host));
        let context = Context { peers: Some(&membership.peers), ..actor.context() };
        let opponent = if actor.watches_opponent() { host.opponent_at(context) } else { None };
        match found {
            Some(at) => self.agenda.set(index, at),
            None if horizon.is_some() && game.announces_changes() => {
                self.agenda.set(index, self.actors[index].next_own_instant());
            }
            None => self.agenda.ask_at_next_advance(index),
        }
        if let Some(opponent) = opponent.filter(|&opponent| self.roster.index_of(opponent).is_some()) {
            self.watches.insert(self.roster.id_at(index), opponent);
        }
    }

    /// Adds to a sorted round those who wait for a change in the tags of someone in it.
    #[allow(clippy::iter_over_hash_type, reason = "the round is sorted before it is played")]
    fn add_watchers(&self, round: &mut Vec<usize>, now: Time) {
        let count = round.len();
        for (&watcher, &opponent) in &self.watches {
            if self.roster.index_of(opponent).is_some_and(|index| round[..count].binary_search(&index).is_ok()) {
                round.extend(self.roster.index_of(watcher).filter(|&index| !self.actors[index].is_ahead_of(now)));
            }
        }
    }

    /// Tells a member's attackers of those of its events that concern them.
    #[inline(never)]
    fn reply(&mut self, victim: usize, events: &[Event]) {
        for (attacker, reply) in events.iter().filter_map(|event| reply_to(self.roster.id_at(victim), &event.kind)) {
            if let Some(attacker) = self.roster.index_of(attacker)
                && let Some(reply) = translated(reply, self.actors[victim].library(), self.actors[attacker].library())
            {
                self.mail.post(attacker, reply);
            }
        }
    }
}
