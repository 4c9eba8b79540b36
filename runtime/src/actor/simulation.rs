//! The order of things within one instant. The numbered stages are those of the manual's combat rules.

use std::cell::Cell;

use super::ability_set::AbilityFilter;
use super::controls::MatchPass;
use super::in_fight::Part;
use super::net::Role;
use super::pending::PendingInputs;
use super::state::{Life, State};
use super::view::{ActorView, Asker};
use crate::group::Peers;
use crate::{Context, Event, EventKind, Host, Library, ResetReason, TargetId, Time};

/// This many transitions in one instant are a runaway.
const MAX_FIRINGS: u32 = 64;

/// What the parts of one instant share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    /// The combo time one flick before the instant.
    pub previous_combo_time: Time,
    progress: Progress,
    /// Whether an event may have concerned an attacker, since a group last asked.
    pub owes_reply: bool,
}

/// How far an instant has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
enum Progress {
    #[default]
    NotBegun,
    /// The clocks are set. Stage 1 has not been run, or something has happened since.
    Open,
    BeforeHits,
    AfterHits,
}

/// A character's state, together with all that is needed to run one instant on it.
pub(super) struct Simulation<'a> {
    pub library: &'a Library,
    pub state: &'a mut State,
    pub host: &'a mut dyn Host,
    events: &'a mut Vec<Event>,
    pub role: Role<'a>,
    peers: Option<&'a Peers<'a>>,
    /// The time that the host is asked about: the instant's, or a poll's.
    pub host_time: Time,
    /// How many things stage 4 has done for which a client makes no request.
    pub unrequested_actions: u32,
    firing_count: u32,
    /// Whether an ability has repeated for a held input in this instant.
    pub has_repeated: bool,
    /// How many broadcasts are in progress, one inside another.
    pub broadcast_depth: u32,
    /// How many broadcasts the outermost one has caused.
    pub broadcast_count: u32,
}

impl<'a> Simulation<'a> {
    #[inline]
    pub fn new(
        library: &'a Library,
        state: &'a mut State,
        host: &'a mut dyn Host,
        events: &'a mut Vec<Event>,
        role: Role<'a>,
    ) -> Self {
        let peers = if let Role::Member(membership) = role { Some(&membership.peers) } else { None };
        Self {
            peers,
            host_time: state.now,
            library,
            state,
            host,
            events,
            role,
            unrequested_actions: 0,
            firing_count: 0,
            has_repeated: false,
            broadcast_depth: 0,
            broadcast_count: 0,
        }
    }

    /// Runs one part of the instant `now`.
    #[inline(always)]
    pub fn run_part(&mut self, part: Part<'_>, now: Time, pending: &mut PendingInputs) {
        if self.state.turn.progress == Progress::NotBegun {
            self.open_instant(now);
        }
        self.state.turn.progress = match part {
            Part::Timers => {
                self.run_timers_before_hits();
                Progress::BeforeHits
            }
            Part::Hits => {
                self.run_due_hits();
                if self.state.turn.progress >= Progress::BeforeHits { Progress::AfterHits } else { Progress::Open }
            }
            Part::EndFlight(projectile, target) => {
                self.state.stir();
                self.end_flight(projectile, target);
                Progress::Open
            }
            Part::Receive(incoming) => {
                self.state.stir();
                self.receive(incoming);
                Progress::Open
            }
            Part::Rest => {
                self.close_instant(pending);
                Progress::NotBegun
            }
        };
    }

    /// Brings the clocks to an instant.
    #[inline(always)]
    fn open_instant(&mut self, now: Time) {
        self.set_clocks(now);
        if !self.state.controls.buffer.is_empty() {
            self.drop_expired_releases();
        }
        if self.state.is_quiet() {
            return;
        }
        if self.state.life == Life::NotSpawned {
            self.spawn();
        }
        if !self.state.swap_changes.is_empty() {
            self.apply_swap_changes();
        }
    }

    /// Runs stages 1 to 4, and starts again whenever one of them fires or activates something. Then runs stage 5.
    #[inline(always)]
    fn close_instant(&mut self, pending: &mut PendingInputs) {
        let mut progress = self.state.turn.progress;
        let mut inputs_applied = false;
        loop {
            // Stage 1.
            if progress < Progress::BeforeHits {
                self.run_timers_before_hits();
            }
            let has_run_hits = std::mem::replace(&mut progress, Progress::Open) == Progress::AfterHits;
            let mut step_waits = false;
            if !self.state.is_quiet() {
                if !has_run_hits {
                    self.run_hits();
                }
                self.end_finished_abilities();
                self.apply_cancellations();
                // Stage 2. A step that is over lasts for one more round of matching if a press has reserved a transition.
                step_waits = !inputs_applied && self.due_reservation().is_some() && self.state.is_step_over();
                if !step_waits && self.fire_due_transition() {
                    continue;
                }
            }
            // Stage 3.
            if !std::mem::replace(&mut inputs_applied, true) && self.run_stage_three(pending) {
                continue;
            }
            // Stage 4.
            if self.match_or_serve() {
                self.state.stir();
            } else if !step_waits {
                break;
            }
        }
        if !self.state.controls.buffer.is_empty() {
            self.reserve_transition();
            self.update_expiry_reasons();
            // Stage 5.
            self.expire_buffer();
        }
    }

    #[inline(always)]
    fn set_clocks(&mut self, now: Time) {
        let state = &mut *self.state;
        state.now = now;
        state.local_time = state.clock.local_time_at(now);
        state.turn.previous_combo_time = state.combo_time_at(self.library, now - Time::FLICK).max(state.combo_time);
        state.combo_time = state.combo_time_at(self.library, now);
        self.host_time = now;
    }

    /// Runs stage 3, and says whether an input has activated something.
    #[inline(always)]
    fn run_stage_three(&mut self, pending: &mut PendingInputs) -> bool {
        self.catch_up_with_host();
        if pending.next_stamp() <= self.state.now {
            let activations_before = self.state.activation_count;
            self.apply_inputs(pending);
            if self.state.activation_count != activations_before {
                return true;
            }
        }
        if !self.state.is_quiet() {
            self.update_all_hit_windows();
            self.apply_cancellations();
        }
        false
    }

    #[inline]
    fn run_timers_before_hits(&mut self) {
        if self.state.is_quiet() { self.run_effects() } else { self.run_all_timers() }
    }

    #[inline(never)]
    fn run_all_timers(&mut self) {
        self.respawn_if_due();
        self.refill_poise_if_due();
        self.expire_augments();
        self.run_effects();
        self.report_charge_level();
        self.run_notifies();
        self.update_phase();
        self.run_step_events();
    }

    /// Makes one match of the input, and says whether there was one.
    #[inline(always)]
    pub fn match_input(&mut self) -> bool {
        let state = &*self.state;
        let needs_no_input = || state.wind_up.is_some() || state.candidates.iter().any(|it| state.is_ready_auto(it));
        let could_match = state.has_usable_input(self.library) || (!state.is_quiet() && needs_no_input());
        could_match && !state.is_dead() && self.match_in_passes()
    }

    #[inline(never)]
    fn match_in_passes(&mut self) -> bool {
        let State { now, ref controls, .. } = *self.state;
        // The first button of a chord is held back for the grace; the finished chord then goes before either alone.
        let is_chord_pending =
            controls.buffer.iter().any(|press| press.at < press.waits_until && now <= press.waits_until);
        (is_chord_pending && self.match_chords()) || self.resolve_reservation() || self.match_pass(MatchPass::All)
    }

    #[inline(never)]
    fn match_chords(&mut self) -> bool {
        self.match_pass(MatchPass::Chords)
    }

    #[inline(always)]
    fn match_pass(&mut self, pass: MatchPass) -> bool {
        self.match_ability(AbilityFilter::Interrupting, pass)
            || self.release_wind_up()
            || self.wind_up_during_grace(pass)
            || self.match_transition(pass)
            || self.match_ability(AbilityFilter::Any, pass)
    }

    /// Counts a transition that has fired, and stops a cycle that would never end.
    pub fn count_firing(&mut self) {
        self.firing_count += 1;
        if self.firing_count >= MAX_FIRINGS {
            self.abandon_combo(ResetReason::Runaway);
        }
    }

    #[inline]
    pub fn emit(&mut self, kind: EventKind) {
        self.events.push(Event { t: self.state.now, kind, actor: self.peers.map(Peers::own_id) });
    }

    #[inline]
    pub fn context(&self) -> Context<'_> {
        Context { now: self.host_time, library: self.library, asker: Asker(self.state), peers: self.peers }
    }

    /// The host and a context, for a question that may change the host.
    #[inline]
    pub fn ask_host(&mut self) -> (&mut dyn Host, Context<'_>) {
        (self.host, Context { now: self.host_time, library: self.library, asker: Asker(self.state), peers: self.peers })
    }

    /// An empty list for the host to fill with targets. Whoever takes it puts it back.
    #[inline]
    pub fn target_buffer(&mut self) -> &Cell<Vec<TargetId>> {
        match self.role {
            Role::Member(membership) => membership.target_buffer,
            _ => Cell::from_mut(&mut self.state.target_buffer),
        }
    }

    pub fn opponent(&self) -> Option<TargetId> {
        self.host.opponent_at(self.context())
    }

    /// The character as it is at this point of the instant.
    #[inline]
    pub fn view(&self) -> ActorView<'_> {
        ActorView::during_instant(self.library, self.state, self.state.now)
    }
}
