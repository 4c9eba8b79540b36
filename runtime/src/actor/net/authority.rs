//! A character that takes turns instead of matching input: a server's, or a client's while it catches up.

use std::collections::VecDeque;

use super::message::Turn;
use super::requests::{Desk, Role};
use crate::actor::state::State;
use crate::{Actor, Event, EventKind, Host, Time};

#[derive(Clone, Debug)]
pub(super) struct Authority {
    pub actor: Actor,
    pub desk: Desk,
    /// Each with when it arrived. One begins when the one before it is decided, so no input overtakes a request.
    pub waiting: VecDeque<(Time, Turn)>,
    pub begun: u64,
}

impl Authority {
    pub fn new(actor: Actor) -> Self {
        Self { actor, desk: Desk::default(), waiting: VecDeque::new(), begun: 0 }
    }

    pub fn is_deciding(&self) -> bool {
        !self.desk.requests.is_empty()
    }

    pub fn next_instant(&self, host: &dyn Host) -> Time {
        self.actor.next_instant(host).min(self.next_turn_instant())
    }

    /// When the present turn must be decided, or else when the next one can begin.
    fn next_turn_instant(&self) -> Time {
        let due = if self.is_deciding() {
            self.desk.deadline
        } else {
            self.waiting.front().map_or(Time::NEVER, |&(arrived, _)| arrived)
        };
        due.max(self.actor.agenda.reached)
    }

    /// Runs the next instant, if it comes before `to`.
    pub fn step(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) -> bool {
        let is_free = !self.is_deciding();
        let turn_instant = self.next_turn_instant();
        let actor_instant = self.actor.find_instant_before(to.min(turn_instant), host, Role::Server(&mut self.desk));
        let now = actor_instant.unwrap_or(turn_instant);
        if now >= to {
            self.actor.agenda.reach(to);
            return false;
        }
        self.desk.past.retain(|&(_, until)| now - until <= self.desk.leniency);
        self.desk.past.push_back((State::clone(&self.actor.state), now));
        if let Some((_, turn)) = self.waiting.pop_front_if(|&mut (arrived, _)| is_free && arrived <= now) {
            // An input that the catalog lacks is dropped.
            turn.inputs.into_iter().for_each(|input| _ = self.actor.push(now, input.input(&self.actor.library)));
            (self.desk.requests, self.desk.deadline) = (turn.requests.into(), now + self.desk.leniency);
            self.begun += 1;
        }
        let before = events.len();
        self.actor.run(now, host, events, Role::Server(&mut self.desk));
        // What became of a press is the client's to say.
        events.extract_if(before.., |event| matches!(event.kind, EventKind::PressExpired { .. })).for_each(drop);
        true
    }
}
