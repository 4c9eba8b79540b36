//! The order of things within one instant.

use super::agenda::Pending;
use super::controls::Pass;
use super::net::Role;
use super::plain::Scope;
use super::state::{Life, Link, State};
use crate::{Context, Event, EventKind, Host, Library, ResetReason, Time};

/// More firings than this in one instant are a runaway.
const FIRINGS: u32 = 64;

/// A character, with all that it needs to run one instant.
pub(super) struct Run<'a> {
    pub library: &'a Library,
    pub state: &'a mut State,
    pub host: &'a mut dyn Host,
    events: &'a mut Vec<Event>,
    pub role: Role<'a>,
    /// The time that the host is asked about: the instant's, or a poll's.
    pub host_time: Time,
    /// How many things have been done at point 4 that need no request.
    pub unrequested: u32,
    /// The beat time one flick before this instant.
    pub last_beat: Time,
    firings: u32,
    /// Whether an ability has repeated for a held input in this instant.
    pub repeated: bool,
    /// How many broadcasts are in progress, and how many the outermost has caused.
    pub broadcast_depth: u32,
    pub broadcasts: u32,
}

impl<'a> Run<'a> {
    pub fn new(
        library: &'a Library,
        state: &'a mut State,
        host: &'a mut dyn Host,
        events: &'a mut Vec<Event>,
        role: Role<'a>,
    ) -> Self {
        Self {
            last_beat: state.beat,
            host_time: state.now,
            library,
            state,
            host,
            events,
            role,
            unrequested: 0,
            firings: 0,
            repeated: false,
            broadcast_depth: 0,
            broadcasts: 0,
        }
    }

    pub fn instant(mut self, now: Time, pending: &mut Pending) {
        let (library, state) = (self.library, &mut *self.state);
        self.last_beat = state.beat_at(library, now - Time::FLICK).max(state.beat);
        (state.now, state.own, state.beat) = (now, state.clock.read(now), state.beat_at(library, now));
        self.host_time = now;
        if self.state.life == Life::Unborn {
            self.spawn();
        }
        if !self.state.swap_changes.is_empty() {
            self.apply_swap_changes();
        }
        self.settle(pending);
        self.reserve_transitions();
        self.judge_presses();
        self.expire_buffer();
    }

    fn settle(&mut self, pending: &mut Pending) {
        let mut inputs_applied = false;
        loop {
            self.timed_changes();
            // A step that is over lasts for one more round of matching if a press has reserved a transition.
            let step_waits =
                !inputs_applied && self.due_reservation().is_some() && self.state.step_over() <= self.state.beat;
            if !step_waits && self.resolve_due() {
                continue;
            }
            if !std::mem::replace(&mut inputs_applied, true) {
                self.host.catch_up(self.context());
                let activations = self.state.activations;
                self.apply_inputs(pending);
                if self.state.activations != activations {
                    continue;
                }
                self.land_open_hits();
                self.enforce();
            }
            if !self.choose() && !step_waits {
                return;
            }
        }
    }

    fn timed_changes(&mut self) {
        self.respawn_if_due();
        self.expire_augments();
        self.run_effects();
        self.report_charge();
        self.run_marks();
        self.run_phases();
        self.run_step_events();
        self.run_hits();
        self.end_finished();
        self.enforce();
    }

    pub fn match_once(&mut self) -> bool {
        let State { controls, wind_up, links, beat, .. } = &*self.state;
        let is_untouched = controls.buffer.is_empty() && controls.down.is_empty() && wind_up.is_none();
        let is_automatic = |link: &Link| link.fire <= *beat && link.edge(self.library).input.is_none();
        if self.state.is_dead() || (is_untouched && !links.iter().any(is_automatic)) {
            return false;
        }
        // The first button of a chord is held back for the grace; the finished chord then goes before either alone.
        let now = self.state.now;
        let chord_pending =
            self.state.controls.buffer.iter().any(|entry| entry.at < entry.waits_until && now <= entry.waits_until);
        (chord_pending && self.match_pass(Pass::Chords)) || self.resolve_reservation() || self.match_pass(Pass::All)
    }

    fn match_pass(&mut self, pass: Pass) -> bool {
        self.match_plain(Scope::Interrupts, pass)
            || self.release_wind_up()
            || self.wind_up_in_grace(pass)
            || self.match_transition(pass)
            || self.match_plain(Scope::Any, pass)
    }

    /// Counts a transition that has fired, and stops a cycle that would never end.
    pub fn count_firing(&mut self) {
        self.firings += 1;
        if self.firings >= FIRINGS {
            self.reset_combo(ResetReason::Runaway);
            self.state.forget_links();
        }
    }

    pub fn emit(&mut self, kind: EventKind) {
        self.events.push(Event { t: self.state.now, kind });
    }

    pub fn context(&self) -> Context<'a> {
        Context { now: self.host_time, library: self.library }
    }
}
