//! One character: the only simulator.

mod activation;
mod agenda;
mod chain;
mod charge;
mod chords;
mod clock;
mod controls;
mod dice;
mod driven;
mod equipment;
mod grants;
mod hits;
mod inputs;
mod inspect;
mod instant;
mod integrity;
mod life;
mod montage;
pub mod net;
mod observe;
mod phases;
mod plain;
mod polling;
mod reactions;
mod resolved;
mod saving;
mod state;
mod swap;
mod tags;
mod transitions;
mod verdict;
mod wake;

use std::sync::Arc;

pub use grants::{GrantHandle, SavedGrants};
pub use inspect::{BufferedPress, Charging, Montage, Window};
pub use resolved::ResolvedTransition;

use self::agenda::Agenda;
use self::instant::Run;
use self::net::Role;
use self::state::State;
pub(crate) use self::swap::Move;
use crate::{Error, Event, Host, Input, Library, Time};

/// One character in play. Clone it to save its whole state, and assign the clone to restore it.
#[derive(Clone, Debug)]
// An idle frame reads only the agenda. With the state out of line, that is one cache line a character, side by side.
#[repr(align(64))]
pub struct Actor {
    library: Arc<Library>,
    agenda: Agenda,
    state: Box<State>,
}

impl Actor {
    /// A character that comes to life at `at`. The seed decides its critical hits and chances.
    pub fn spawn(library: Arc<Library>, character: &str, seed: u64, at: Time) -> Result<Self, Error> {
        let mut state = State::new(&library, library.require(character)?, seed, at);
        state.outfit(&library);
        Ok(Self { library, agenda: Agenda::starting_at(at), state: state.into() })
    }

    /// The library that it plays.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// Hands it an input. Those with the same stamp apply in the order in which they were pushed.
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        let Agenda { reached, pending, .. } = &mut self.agenda;
        if stamp < *reached {
            return Err(Error::InThePast { stamp, reached: *reached });
        }
        input.check(&self.library)?;
        pending.insert(pending.partition_point(|&(other, _)| other <= stamp), (stamp, input));
        Ok(())
    }

    /// Runs every instant before `to`, and adds what happened to `events`. Inputs stamped `to` can still be pushed.
    ///
    /// While a hit window is open, or a transition waits for a target's tags or a condition of the game's, it also asks
    /// the host about the time between instants. So a target that comes into reach is hit before this returns.
    ///
    /// One instant's work is bounded, but their number is not: an effect may tick for ever. To set a budget, advance
    /// to one [`Time::FLICK`] past [`Actor::next_instant`] at a time.
    #[inline]
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        while let Some(now) = self.find_instant_before(to, host, Role::Alone) {
            self.run(now, host, events, Role::Alone);
        }
        self.agenda.reach(to);
    }

    /// The next instant, if there is one before `to`. The caller must run it.
    #[inline]
    fn find_instant_before(&mut self, to: Time, host: &mut dyn Host, role: Role<'_>) -> Option<Time> {
        let mut next = self.agenda.next_due(self.agenda.wake, host);
        if next < to && self.agenda.wake == Agenda::POLLING {
            next = self.poll_host(to, host, role);
        }
        (next < to).then_some(next)
    }

    #[inline(never)]
    fn run(&mut self, now: Time, host: &mut dyn Host, events: &mut Vec<Event>, role: Role<'_>) {
        Run::new(&self.library, &mut self.state, host, events, role).instant(now, &mut self.agenda.pending);
        self.agenda.reached = now + Time::FLICK;
        self.plan_wake();
    }

    /// Works out when the character next needs attention.
    fn plan_wake(&mut self) {
        self.state.planned_wake = self.state.plan_wake(&self.library);
        let must_poll = self.state.depends_on_host(&self.library);
        self.agenda.wake = if must_poll { Agenda::POLLING } else { self.state.planned_wake };
    }

    /// The next moment at which anything can happen without a new input or a change in the game, or [`Time::NEVER`].
    #[inline]
    pub fn next_instant(&self, host: &dyn Host) -> Time {
        let wake = if self.agenda.wake == Agenda::POLLING { self.state.planned_wake } else { self.agenda.wake };
        self.agenda.next_due(wake, host)
    }

    /// Whether nothing is left to happen but cooldowns running out and endless effects ticking.
    pub fn is_idle(&self) -> bool {
        self.state.resting && self.agenda.pending.is_empty()
    }
}
