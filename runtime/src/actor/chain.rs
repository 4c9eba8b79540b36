//! The running combo: its candidate transitions, entering and leaving steps, and keeping its place.

use smallvec::SmallVec;

use super::instant::Run;
use super::state::{Chain, Link, Opener, State};
use crate::assets::{Direction, Fire, InputKind, StepMoment};
use crate::augments::Term;
use crate::library::combo::StepDef;
use crate::{ComboId, EventKind, Library, ResetReason, Time};

impl Link {
    /// One transition of a step or a handshake whose ability began as `from` says, and whose own window is `window`.
    pub(super) fn new(
        library: &Library,
        combo: ComboId,
        edge: usize,
        from: Opener,
        window: (Time, Time),
        ignores_own: bool,
    ) -> Self {
        let def = &library.combos[combo].edges[edge];
        let at = |offset: Time| from.started + offset.at_rate(from.rate);
        let (own_open, own_close) = if ignores_own && !def.is_auto() { (None, None) } else { (def.open, def.close) };
        let close = at(own_close.unwrap_or(window.1));
        let fire = match def.fire {
            Fire::Immediate => from.started,
            Fire::At(offset) if at(offset) < close => at(offset),
            Fire::At(_) | Fire::WindowClose => Time::NEVER,
        };
        let stretches = own_close.is_none() && !def.is_entry();
        Self {
            combo,
            edge,
            from: from.ability,
            open: at(own_open.unwrap_or(window.0)),
            close,
            fire,
            stretches,
            kept: false,
            reserved_by: None,
        }
    }
}

/// Fills `links` with the transitions that leave a step, and returns when the step is over.
pub(super) fn step_links(
    library: &Library,
    combo: ComboId,
    step: &StepDef,
    from: Opener,
    ignores_own: bool,
    links: &mut SmallVec<[Link; 4]>,
) -> Time {
    let at = |offset: Time| from.started + offset.at_rate(from.rate);
    let edges = step.edges.clone().chain(library.combos[combo].any_step.clone());
    links.clear();
    links.extend(edges.map(|edge| Link::new(library, combo, edge, from, step.window, ignores_own)));
    let over = links.iter().map(|link| link.close).fold(at(step.window.1), Time::max);
    for link in links.iter_mut().filter(|link| link.stretches && link.fire == Time::NEVER) {
        let edge = link.edge(library);
        if edge.is_auto() {
            link.close = over;
        }
        // A hold can outlast the authored window, and so reach a fire time beyond it.
        if let (Fire::At(offset), Some(_)) = (edge.fire, &step.charge) {
            link.fire = at(offset).max(link.close);
        }
    }
    over
}

impl State {
    /// Makes a step the current one, and its transitions the first candidates.
    pub fn link_step(&mut self, library: &Library, mut chain: Chain) {
        let step = chain.step(library);
        let from = Opener { ability: step.ability, started: chain.entered, rate: chain.rate };
        chain.over = step_links(library, chain.combo, step, from, self.ignores_overrides, &mut self.links);
        self.chain = Some(chain);
    }

    /// Makes the handshakes of the opener's combos candidates, as they are granted now.
    pub fn link_entries(&mut self, library: &Library) {
        let grants = &self.grants;
        self.links
            .retain(|link| !link.edge(library).is_entry() || (link.kept && grants.has(library, link.from, link.combo)));
        let Some(opener) = self.opener else { return };
        let window = library.abilities[opener.ability].window;
        for combo in grants.of(library, opener.ability) {
            self.links.extend(
                library.combos[combo]
                    .entry
                    .clone()
                    .map(|edge| Link::new(library, combo, edge, opener, window, self.ignores_overrides)),
            );
        }
    }

    pub fn forget_links(&mut self) {
        self.links.clear();
        self.opener = None;
        self.kept_until = None;
    }

    /// When the current step is over.
    pub fn step_over(&self) -> Time {
        self.chain.map_or(Time::NEVER, |chain| self.kept_until.unwrap_or(chain.over.max(chain.held_open)))
    }

    /// Moves the end of a kept place.
    pub fn keep_until(&mut self, until: Time) {
        self.kept_until = Some(until);
        self.links.iter_mut().filter(|link| link.kept).for_each(|link| link.close = until);
    }
}

impl Run<'_> {
    pub fn enter_step(&mut self) {
        let Some(chain) = self.state.chain else { return };
        let step = chain.step(self.library);
        self.emit(EventKind::StepEntered { combo: chain.combo, step: step.node });
        self.announce(StepMoment::Entry);
        self.begin_phases(step.phases, chain.rate, true);
        if let Some(charge) = &step.charge {
            self.wind_up_step(charge);
        }
    }

    /// Leaves the current step. The caller ends the combo, or enters another.
    pub fn leave_step(&mut self) -> Option<Chain> {
        let chain = self.state.chain?;
        self.cancel_step_wind_up();
        if self.state.phasing.is_some_and(|phasing| phasing.of_step) {
            self.end_phases();
        }
        self.announce(StepMoment::Exit);
        self.state.chain = None;
        if let Some(until) = self.state.kept_until {
            self.state.keep_until(until.min(self.state.beat));
            self.state.kept_until = None;
        }
        self.emit(EventKind::StepExited { combo: chain.combo, step: chain.step(self.library).node });
        self.remove_augments_lasting(Term::Step);
        Some(chain)
    }

    /// Ends a combo whose step has been left. With no reason, it is completed.
    pub fn close_combo(&mut self, combo: ComboId, reason: Option<ResetReason>) {
        self.emit(reason.map_or(EventKind::ComboCompleted { combo }, |reason| EventKind::ComboReset { combo, reason }));
        self.remove_augments_lasting(Term::Combo);
        let (library, ran_out) =
            (self.library, matches!(reason, Some(ResetReason::WindowClosed | ResetReason::GraceEnded)));
        self.state.links.retain(|link| link.edge(library).is_entry() || (ran_out && !link.edge(library).is_auto()));
        for link in self.state.links.iter_mut().filter(|link| !link.edge(library).is_entry()) {
            link.reserved_by = None;
        }
    }

    pub fn reset_combo(&mut self, reason: ResetReason) {
        if let Some(chain) = self.leave_step() {
            self.close_combo(chain.combo, Some(reason));
        }
    }

    /// Resets a combo whose step is over, and lets go of a kept place whose time is up.
    pub fn reset_if_over(&mut self) {
        let was_kept = self.state.kept_until.is_some();
        if self.state.step_over() <= self.state.beat {
            self.reset_combo(if was_kept { ResetReason::GraceEnded } else { ResetReason::WindowClosed });
        }
        self.state.kept_until.take_if(|until| *until <= self.state.beat);
    }

    /// Keeps the transitions that a player could still take, live from `open` to `until`. Says whether there were any.
    pub fn keep_chain(&mut self, open: Time, until: Time) -> bool {
        let (library, state) = (self.library, &mut *self.state);
        let charge = state.chain.and_then(|chain| chain.step(library).charge.as_ref());
        let is_worth_keeping = |link: &Link| {
            let edge = link.edge(library);
            let belongs = state.kept_until.is_none() || link.kept;
            // A wind-up that is cancelled swings nothing later.
            let is_swing = edge.trigger.kind == InputKind::Release && edge.input == charge.map(|charge| charge.input);
            belongs && !edge.is_auto() && !is_swing && link.open.max(state.beat) < state.close_of(link)
        };
        let kept = state.links.iter().filter(|link| is_worth_keeping(link));
        let kept: SmallVec<_> = kept
            .map(|&link| Link { open, fire: open, stretches: false, kept: true, reserved_by: None, ..link })
            .collect();
        if kept.is_empty() || until <= open {
            return false;
        }
        state.links = kept;
        state.opener = None;
        state.keep_until(until);
        self.cancel_step_wind_up();
        self.end_phases();
        self.emit(EventKind::ChainKept {});
        true
    }

    /// Cancels the playing ability if the stick is moved late enough in it.
    pub fn cancel_by_movement(&mut self) -> bool {
        let state = &*self.state;
        let Some(run) = state.playing() else { return false };
        let Some(cancel) = &self.library.abilities[run.ability].move_cancel else { return false };
        let is_moving = state.controls.direction != Direction::Neutral;
        // Never in the instant that it began, or an ability that repeats while held would start and stop without end.
        if !is_moving
            || state.own < run.at(cancel.from)
            || state.own == run.started
            || state.queued.is_some()
            || state.wind_up.is_some()
        {
            return false;
        }
        let beat = state.beat;
        if !self.keep_chain(beat, beat + cancel.grace) {
            self.reset_combo(ResetReason::Moved);
            self.state.forget_links();
        }
        self.end_playing(true);
        true
    }
}
