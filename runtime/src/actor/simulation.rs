//! The order of things within one instant. The numbered stages are those of the manual's combat rules.

use super::ability_set::AbilityFilter;
use super::candidates::Candidate;
use super::controls::{BufferedInput, MatchPass};
use super::net::Role;
use super::schedule::PendingInputs;
use super::state::{Life, State};
use super::view::{ActorView, Asker};
use crate::assets::InputKind;
use crate::library::character::SetEntryDef;
use crate::library::query::Trigger;
use crate::{Context, Event, EventKind, Host, Library, ResetReason, TargetId, Time};

/// This many transitions in one instant are a runaway.
const MAX_FIRINGS: u32 = 64;

/// A character's state, together with all that is needed to run one instant on it.
pub(super) struct Simulation<'a> {
    pub library: &'a Library,
    pub state: &'a mut State,
    pub host: &'a mut dyn Host,
    events: &'a mut Vec<Event>,
    pub role: Role<'a>,
    /// The time that the host is asked about: the instant's, or a poll's.
    pub host_time: Time,
    /// How many things stage 4 has done for which a client makes no request.
    pub unrequested_actions: u32,
    /// The combo time one flick before this instant.
    pub previous_combo_time: Time,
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
        Self {
            previous_combo_time: state.combo_time,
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

    pub fn run_instant(mut self, now: Time, pending: &mut PendingInputs) {
        self.open_instant(now);
        self.close_instant(pending);
    }

    /// Brings the clocks to an instant. In a fight, blows are exchanged between this and the rest of it.
    #[inline]
    pub fn open_instant(&mut self, now: Time) {
        self.set_clocks(now);
        self.drop_expired_releases();
        if self.state.life == Life::NotSpawned {
            self.spawn();
        }
        if !self.state.swap_changes.is_empty() {
            self.apply_swap_changes();
        }
    }

    #[inline]
    pub fn close_instant(&mut self, pending: &mut PendingInputs) {
        self.run_until_stable(pending);
        self.reserve_transition();
        self.update_expiry_reasons();
        // Stage 5.
        self.expire_buffer();
    }

    #[inline]
    fn set_clocks(&mut self, now: Time) {
        let state = &mut *self.state;
        self.previous_combo_time = state.combo_time_at(self.library, now - Time::FLICK).max(state.combo_time);
        self.host_time = now;
        state.now = now;
        state.local_time = state.clock.local_time_at(now);
        state.combo_time = state.combo_time_at(self.library, now);
    }

    /// Runs stages 1 to 4, and starts again whenever one of them fires or activates something.
    fn run_until_stable(&mut self, pending: &mut PendingInputs) {
        let mut inputs_applied = false;
        loop {
            // Stage 1.
            self.run_timers();
            // Stage 2. A step that is over lasts for one more round of matching if a press has reserved a transition.
            let step_waits = !inputs_applied && self.due_reservation().is_some() && self.state.is_step_over();
            if !step_waits && self.fire_due_transition() {
                continue;
            }
            // Stage 3.
            if !inputs_applied {
                inputs_applied = true;
                let (host, context) = self.ask_host();
                host.catch_up(context);
                self.report_ticks();
                let activations_before = self.state.activation_count;
                self.apply_inputs(pending);
                if self.state.activation_count != activations_before {
                    continue;
                }
                self.update_all_hit_windows();
                self.apply_cancellations();
            }
            // Stage 4.
            if !self.match_or_serve() && !step_waits {
                return;
            }
        }
    }

    #[inline]
    fn run_timers(&mut self) {
        self.run_timers_before_hits();
        self.run_hits();
        self.end_finished_abilities();
        self.apply_cancellations();
    }

    #[inline]
    pub fn run_timers_before_hits(&mut self) {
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
    #[inline]
    pub fn match_input(&mut self) -> bool {
        let State { combo_time, ref controls, ref wind_up, ref candidates, .. } = *self.state;
        let is_ready_auto =
            |candidate: &Candidate| candidate.fire <= combo_time && candidate.def(self.library).input.is_none();
        let could_match = (controls.has_input() && self.has_usable_input())
            || wind_up.is_some()
            || candidates.iter().any(is_ready_auto);
        could_match && !self.state.is_dead() && self.match_in_passes()
    }

    /// Whether there is a press, or else a release or a held button of a kind that something asks for.
    #[inline(never)]
    fn has_usable_input(&self) -> bool {
        let state = &*self.state;
        let controls = &state.controls;
        let is_down = !controls.down.is_empty();
        // With nothing playing, an ability may repeat for a button that is down.
        if !controls.buffer.iter().all(BufferedInput::is_release) || (is_down && state.playing().is_none()) {
            return true;
        }
        let is_offered = |trigger: &Trigger| match trigger.kind {
            InputKind::Release => !controls.buffer.is_empty(),
            InputKind::Hold => is_down,
            InputKind::Press | InputKind::Auto => false,
        };
        let in_list = |entries: &[SetEntryDef]| entries.iter().any(|entry| is_offered(&entry.trigger));
        state.ability_lists(self.library).into_iter().any(in_list)
            || state.candidates.iter().any(|candidate| is_offered(&candidate.def(self.library).trigger))
    }

    #[inline(never)]
    fn match_in_passes(&mut self) -> bool {
        let State { now, ref controls, .. } = *self.state;
        // The first button of a chord is held back for the grace; the finished chord then goes before either alone.
        let is_chord_pending =
            controls.buffer.iter().any(|press| press.at < press.waits_until && now <= press.waits_until);
        (is_chord_pending && self.match_pass(MatchPass::Chords))
            || self.resolve_reservation()
            || self.match_pass(MatchPass::All)
    }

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
        self.events.push(Event::new(self.state.now, kind));
    }

    #[inline]
    pub fn context(&self) -> Context<'_> {
        Context { now: self.host_time, library: self.library, asker: Asker(self.state), peers: None }
    }

    /// The host and a context, for a question that may change the host.
    #[inline]
    pub fn ask_host(&mut self) -> (&mut dyn Host, Context<'_>) {
        (self.host, Context { now: self.host_time, library: self.library, asker: Asker(self.state), peers: None })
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
