//! One character in play. This is the only simulator: the editor's preview and a game both run it.
//!
//! `state.rs` has what a character remembers, and `simulation.rs` the order of things within one instant. Most other
//! modules add the methods for one part of the rules to those two types. `plan.rs` says when a stage can be skipped.

mod ability_set;
mod activation;
mod augment_actions;
mod augment_events;
mod blows;
mod buffer;
mod cancels;
mod candidates;
mod capture;
mod charge;
mod chords;
pub(crate) mod clock;
mod combat_events;
mod combo;
mod conditions;
mod controls;
mod driven;
mod effects;
mod equipment;
mod event_counts;
mod expiry;
mod gates;
mod grants;
mod hits;
pub(crate) mod in_fight;
mod in_progress;
mod inputs;
mod inspect;
mod integrity;
mod lifecycle;
mod montage;
pub mod net;
mod pending;
mod phases;
mod plan;
mod polling;
pub(crate) mod prefetch;
mod projectiles;
pub(crate) mod random;
mod resolved;
pub(crate) mod saving;
mod schedule;
mod shared_augments;
mod simulation;
mod state;
mod swap;
mod tags;
mod transitions;
pub(crate) mod view;
mod wake;

use std::sync::Arc;

pub use cancels::CancelTimes;
pub use grants::{GrantHandle, SavedGrants};
pub use inspect::{BufferedPress, Charging, Montage, Window};
pub use projectiles::Projectile;
pub use resolved::ResolvedTransition;
pub use view::ActorView;

pub(crate) use self::capture::CapturePlayer;
use self::in_fight::Part;
use self::net::Role;
use self::schedule::Schedule;
use self::simulation::Simulation;
use self::state::State;
pub(crate) use self::swap::IdRemap;
use crate::{Error, Event, Host, Input, Library, Time};

/// One character in play. Clone it to save its whole state, and assign the clone to restore it.
#[derive(Clone, Debug)]
// An idle frame reads only the schedule. With the state out of line, that is one cache line a character, side by side.
#[repr(align(64))]
pub struct Actor {
    library: Arc<Library>,
    schedule: Schedule,
    state: Box<State>,
}

impl Actor {
    /// Makes a character that comes to life at `at`. The seed decides its critical hits and chances.
    pub fn spawn(library: Arc<Library>, character: &str, seed: u64, at: Time) -> Result<Self, Error> {
        let mut state = State::new(&library, library.require(character)?, seed, at);
        state.equip_loadouts(&library);
        state.take_authored_rules(&library);
        state.equip_shared_augments(&library);
        Ok(Self { library, schedule: Schedule::starting_at(at), state: state.into() })
    }

    /// The library that it plays.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// From now on, also reports why each augment did or did not act, and the damage of effects. It changes no outcome,
    /// and is not saved.
    pub fn explain(&mut self) {
        self.state.explains = true;
    }

    /// Hands it an input. Those with the same stamp apply in the order in which they were pushed.
    #[inline]
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        if self.push_in_place(stamp, &input) { Ok(()) } else { self.push_to_list(stamp, input) }
    }

    /// Takes the usual input without moving it, which would cost more than all the rest. Says whether it did.
    #[inline]
    pub(crate) fn push_in_place(&mut self, stamp: Time, input: &Input) -> bool {
        self.schedule.reached() <= stamp && self.schedule.pending.push_in_place(stamp, input, &self.library)
    }

    /// Takes any other input, or refuses it.
    pub(crate) fn push_to_list(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        let reached = self.schedule.reached();
        if stamp < reached {
            return Err(Error::InThePast { stamp, reached });
        }
        self.schedule.pending.push_to_list(stamp, input, &self.library)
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
        while let Some(now) = self.find_instant_before(to, host, Role::Standalone) {
            self.run_instant(now, host, events, Role::Standalone);
        }
        self.schedule.reach(to);
    }

    /// Finds the next instant, if there is one before `to`. The caller must run it.
    #[inline]
    fn find_instant_before(&mut self, to: Time, host: &mut dyn Host, role: Role<'_>) -> Option<Time> {
        let mut next = self.schedule.next_due(self.schedule.wake, host);
        if next < to && self.schedule.wake == Schedule::POLLING {
            next = self.poll_host(to, host, role);
        }
        (next < to).then_some(next)
    }

    #[inline(never)]
    fn run_instant(&mut self, now: Time, host: &mut dyn Host, events: &mut Vec<Event>, role: Role<'_>) {
        self.run_part_as(role, Part::Rest, now, host, events);
    }

    #[inline(always)]
    fn run_part_as(&mut self, role: Role<'_>, part: Part<'_>, now: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        if self.state.recorder.is_some() {
            std::hint::cold_path();
            self.run_captured(role, part, now, host, events);
        } else {
            self.simulate(role, part, now, host, events);
        }
    }

    #[inline(always)]
    fn simulate(&mut self, role: Role<'_>, part: Part<'_>, now: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        if matches!(part, Part::Rest) {
            return self.simulate_rest(role, now, host, events);
        }
        let mut simulation = Simulation::new(&self.library, &mut self.state, host, events, role);
        simulation.run_part(part, now, &mut self.schedule.pending);
    }

    #[inline(never)]
    fn simulate_rest(&mut self, role: Role<'_>, now: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        let mut simulation = Simulation::new(&self.library, &mut self.state, host, events, role);
        simulation.run_part(Part::Rest, now, &mut self.schedule.pending);
        self.schedule.reach(now + Time::FLICK);
        self.plan_wake();
    }

    /// Works out when the character next needs attention.
    #[inline(always)]
    fn plan_wake(&mut self) {
        self.state.plan_wake(&self.library);
        self.schedule.wake = if self.state.depends_on_host() { Schedule::POLLING } else { self.state.plan.wake };
    }

    /// Asks for an instant straight away, after the state has been changed from outside one.
    fn wake_at_once(&mut self) {
        self.state.stir();
        self.schedule.wake = self.schedule.reached();
    }

    /// The next moment at which anything can happen without a new input or a change in the game, or [`Time::NEVER`].
    #[inline]
    pub fn next_instant(&self, host: &dyn Host) -> Time {
        let wake = if self.schedule.wake == Schedule::POLLING { self.state.plan.wake } else { self.schedule.wake };
        self.schedule.next_due(wake, host)
    }

    /// Whether nothing is left to happen but cooldowns running out and endless effects ticking.
    pub fn is_idle(&self) -> bool {
        self.state.is_idle && self.schedule.pending.is_empty()
    }
}

const _: () = assert!(size_of::<Actor>() == 64, "an idle actor must fit one cache line");
