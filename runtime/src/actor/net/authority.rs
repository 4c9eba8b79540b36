//! A character that is driven by a client's requests instead of matching input.
//!
//! A server has one. So has a client while it replays its own requests on top of a snapshot.

use std::collections::VecDeque;

use super::message::InputPacket;
use super::requests::{PastState, RequestQueue, Role};
use crate::actor::state::State;
use crate::{Actor, Event, EventKind, Host, Time};

#[derive(Clone, Debug)]
pub(super) struct Authority {
    pub actor: Actor,
    pub queue: RequestQueue,
    /// The packets that wait, each with when it arrived. One begins when the one before it is decided, so that no input
    /// overtakes a request.
    pub packets: VecDeque<(Time, InputPacket)>,
    pub packets_begun: u64,
}

impl Authority {
    pub fn new(actor: Actor) -> Self {
        Self { actor, queue: RequestQueue::default(), packets: VecDeque::new(), packets_begun: 0 }
    }

    /// Whether a request has been neither accepted nor rejected yet.
    pub fn is_deciding(&self) -> bool {
        !self.queue.requests.is_empty()
    }

    pub fn next_instant(&self, host: &dyn Host) -> Time {
        self.actor.next_instant(host).min(self.next_packet_instant())
    }

    /// When the present packet must be decided, or else when the next one can begin.
    fn next_packet_instant(&self) -> Time {
        let due = if self.is_deciding() {
            self.queue.deadline
        } else {
            self.packets.front().map_or(Time::NEVER, |&(arrived, _)| arrived)
        };
        due.max(self.actor.schedule.reached())
    }

    /// Runs the next instant if it comes before `to`, and says whether it did.
    pub fn step(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) -> bool {
        let packet_instant = self.next_packet_instant();
        let actor_instant = self.actor.find_instant_before(to.min(packet_instant), host, Role::Server(&mut self.queue));
        let now = actor_instant.unwrap_or(packet_instant);
        if now >= to {
            self.actor.schedule.reach(to);
            return false;
        }
        self.remember_state_until(now);
        if !self.is_deciding() {
            self.begin_packet_if_arrived(now);
        }
        let mut index = events.len();
        self.actor.run_instant(now, host, events, Role::Server(&mut self.queue));
        // What became of a press is the client's to say.
        while let Some(event) = events.get(index) {
            if matches!(event.kind, EventKind::PressExpired { .. }) {
                events.remove(index);
            } else {
                index += 1;
            }
        }
        true
    }

    /// Keeps the state that ends now, for as long as a late request may be checked against it.
    fn remember_state_until(&mut self, now: Time) {
        let leniency = self.queue.leniency;
        self.queue.history.retain(|past| now - past.until <= leniency);
        self.queue.history.push_back(PastState { state: State::clone(&self.actor.state), until: now });
    }

    fn begin_packet_if_arrived(&mut self, now: Time) {
        let Some((_, packet)) = self.packets.pop_front_if(|&mut (arrived, _)| arrived <= now) else { return };
        for forwarded in packet.inputs {
            // An input that the catalog lacks is refused, and so dropped.
            _ = self.actor.push(now, forwarded.to_input(&self.actor.library));
        }
        self.queue.requests = packet.requests.into();
        self.queue.deadline = now + self.queue.leniency;
        self.packets_begun += 1;
    }
}
