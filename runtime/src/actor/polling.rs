//! Noticing changes in the game between two instants.
//!
//! A target can walk into an open hit window, or gain the tag that a transition waits for, and the game need not say
//! so. While that is possible the character polls its host. A poll is not an instant: it changes nothing unless it
//! finds something, so the trace does not depend on how often the game advances.

use smallvec::SmallVec;

use super::Actor;
use super::controls::MatchPass;
use super::in_progress::PolledTarget;
use super::net::Role;
use super::simulation::Simulation;
use super::state::State;
use crate::{Host, TargetId, Time};

/// The longest gap between two polls: 1/240 s.
const POLL_INTERVAL: Time = Time::from_flicks(2_940_000);
/// The most polls between two instants. Over a stretch of more than 17 s they are spread out.
const MAX_POLLS: i64 = 4096;

/// Something that a poll found, which needs an instant.
enum HostChange {
    /// Targets have come into the reach of an open hit window. The indices are places in the state's lists.
    TargetsInReach { ability: usize, window: usize, targets: SmallVec<[TargetId; 2]> },
    /// A transition that was waiting for the host's answer can be taken.
    TransitionAllowed,
}

impl State {
    /// Whether a change in the game could make something happen before the next instant.
    #[inline]
    pub fn depends_on_host(&self) -> bool {
        !self.is_quiet()
            && (self.active_abilities.iter().any(|active| !active.hit_windows.is_empty())
                || self.has_transition_waiting_for_host())
    }

    /// When the first of the targets that polls have found comes into reach.
    #[inline(always)]
    pub fn next_polled_target(&self) -> Time {
        let mut next = Time::NEVER;
        for active in &self.active_abilities {
            for window in active.hit_windows.iter().filter(|window| !window.polled.is_empty()) {
                next = window.polled.iter().map(|polled| polled.at).fold(next, Time::min);
            }
        }
        next
    }

    #[inline]
    pub fn has_transition_waiting_for_host(&self) -> bool {
        self.candidates.iter().any(|candidate| {
            let traits = candidate.traits;
            traits.asks_host && (self.controls.has_input() || traits.is_auto()) && self.is_open(candidate)
        })
    }
}

impl Actor {
    /// Its next instant, with those that polls have found.
    #[inline]
    pub(super) fn next_polled_instant(&self, host: &dyn Host) -> Time {
        self.next_instant(host).min(self.state.next_polled_target().max(self.schedule.reached()))
    }

    /// Polls the host up to the next planned instant or `to`, and returns the time of the next instant to run.
    #[inline(never)]
    pub(super) fn poll_host(&mut self, to: Time, host: &mut dyn Host, role: Role<'_>) -> Time {
        let start = self.schedule.reached();
        let planned = self.next_polled_instant(host);
        let end = planned.min(to);
        if end <= start || host.announces_changes() {
            return planned;
        }
        let mut no_events = Vec::new();
        // Polls change nothing, so this holds for all of them.
        let asks_transitions = self.state.has_transition_waiting_for_host();
        let mut simulation = Simulation::new(&self.library, &mut self.state, host, &mut no_events, role);
        let found = simulation.target_buffer().take();
        let mut poller = Poller { simulation, found, asks_transitions, change: None };
        let changed_at = poller.first_change(start, end - Time::FLICK);
        let Poller { mut simulation, found, change, .. } = poller;
        simulation.target_buffer().set(found);
        let (Some(time), Some(change)) = (changed_at, change) else { return planned };
        // The host may report a target only once, so the instant is handed those that the poll saw.
        if let HostChange::TargetsInReach { ability, window, targets } = change {
            let polled = &mut self.state.active_abilities[ability].hit_windows[window].polled;
            polled.extend(targets.into_iter().map(|target| PolledTarget { target, at: time }));
        }
        time
    }
}

/// The polls between two instants.
struct Poller<'a> {
    simulation: Simulation<'a>,
    /// An empty list for the host to fill.
    found: Vec<TargetId>,
    asks_transitions: bool,
    /// What the last poll to find anything found.
    change: Option<HostChange>,
}

impl Poller<'_> {
    /// The time of the first change from `first` to `last`, both included.
    #[inline]
    fn first_change(&mut self, first: Time, last: Time) -> Option<Time> {
        let interval = POLL_INTERVAL.max(Time::from_flicks((last - first).flicks() / MAX_POLLS));
        let mut unchanged_at = first - Time::FLICK;
        // A game that moves its world once a frame gives the same answer for all of the frame.
        let mut time = first;
        while !self.poll(time) {
            if time >= last {
                return None;
            }
            unchanged_at = time;
            time = (time + interval).min(last);
        }
        Some(self.bisect(unchanged_at, time))
    }

    /// Finds the very flick of a change that lies between two polls.
    #[inline(never)]
    fn bisect(&mut self, mut unchanged_at: Time, mut changed_at: Time) -> Time {
        while changed_at - unchanged_at > Time::FLICK {
            let middle = Time::from_flicks(unchanged_at.flicks().midpoint(changed_at.flicks()));
            if self.poll(middle) {
                changed_at = middle;
            } else {
                unchanged_at = middle;
            }
        }
        changed_at
    }

    /// Asks the host about a time, and says whether that found a change.
    #[inline(always)]
    fn poll(&mut self, time: Time) -> bool {
        self.simulation.host_time = time;
        self.poll_reach() || (self.asks_transitions && self.poll_transitions())
    }

    #[inline(always)]
    fn poll_reach(&mut self) -> bool {
        let (host, context) = self.simulation.ask_host();
        for (ability, active) in context.asker.0.active_abilities.iter().enumerate() {
            for (window, open) in active.hit_windows.iter().enumerate() {
                let hit = &context.library.abilities[active.ability].hits[open.hit];
                host.in_reach(context, active.ability, Some(hit.index), &mut self.found);
                let is_new = |target: &TargetId| !open.struck.contains(target);
                if self.found.iter().any(is_new) {
                    std::hint::cold_path();
                    let targets = self.found.drain(..).filter(is_new).collect();
                    self.change = Some(HostChange::TargetsInReach { ability, window, targets });
                    return true;
                }
                self.found.clear();
            }
        }
        false
    }

    /// The last instant left no transition that could be taken, so one that can now is the host's doing.
    #[inline(never)]
    fn poll_transitions(&mut self) -> bool {
        let simulation = &self.simulation;
        if simulation.state.is_dead() || simulation.state.is_winding_up_weapon() {
            return false;
        }
        let matches_input = !matches!(simulation.role, Role::Server(_));
        let is_allowed = simulation.find_transition(MatchPass::All, |_| matches_input).is_some();
        if is_allowed {
            self.change = Some(HostChange::TransitionAllowed);
        }
        is_allowed
    }
}
