//! Matching, queueing and firing transitions.

use smallvec::SmallVec;

use super::activation::{Launch, cost_factor};
use super::controls::{Fit, Pass, Stroke};
use super::instant::Run;
use super::net::Action;
use super::state::{Link, Queued};
use super::tags::Seen;
use crate::assets::{InputKind, Pool, Recipient};
use crate::library::character::Rung;
use crate::library::combo::Edge;
use crate::{EventKind, Reason, ResetReason, Time, Use};

impl Run<'_> {
    /// Point 2 of an instant. Says whether anything fired.
    pub fn resolve_due(&mut self) -> bool {
        if let Some(queued) = self.state.queued {
            if self.state.beat < self.due(&queued.link) {
                return false;
            }
            match self.recheck(&queued) {
                Ok(()) => {
                    self.state.queued = None;
                    self.fire(queued);
                    return true;
                }
                Err(reason) => self.drop_queued(reason),
            }
        }
        let is_free = !self.state.is_winding_weapon();
        let closing = self.best(|link| {
            let close = self.state.close_of(link);
            let closes_now = link.open < close && self.last_beat < close && close <= self.state.beat;
            let is_tried = is_free && closes_now && close <= link.fire && link.edge(self.library).is_auto();
            is_tried.then(|| (self.candidate(link, None), None))
        });
        match closing {
            Some((queued, _)) => self.fire(queued),
            None => {
                self.reset_if_over();
                self.enforce();
            }
        }
        closing.is_some()
    }

    pub fn due(&self, link: &Link) -> Time {
        link.fire.min(self.state.close_of(link))
    }

    pub fn recheck(&self, &Queued { link, rung, .. }: &Queued) -> Result<(), Reason> {
        if link.edge(self.library).is_entry() && !self.state.grants.has(self.library, link.from, link.combo) {
            return Err(Reason::Unavailable {});
        }
        let Some(ability) = link.target(self.library) else { return Ok(()) };
        self.unblocked(ability, Seen::Outside)?;
        self.affordable(ability, cost_factor(rung))
    }

    pub fn drop_queued(&mut self, reason: Reason) {
        if let Some(queued) = self.state.queued.take() {
            self.emit(EventKind::TransitionDropped { transition: queued.link.edge(self.library).reference, reason });
        }
    }

    pub fn match_transition(&mut self, pass: Pass) -> bool {
        !self.state.is_winding_weapon() && self.match_transition_with(pass, |_| true)
    }

    /// Whether a transition has a higher priority than the one that is queued, if any is.
    pub fn outranks_queued(&self, edge: &Edge) -> Result<(), Reason> {
        match self.state.queued.map(|queued| queued.link.edge(self.library)) {
            Some(queued) if queued.trigger.priority >= edge.trigger.priority => {
                Err(Reason::Outranked { winner: queued.reference })
            }
            _ => Ok(()),
        }
    }

    /// The transition that would match now, using only the input that `accepts`.
    pub fn find_transition(&self, pass: Pass, accepts: impl Fn(Fit) -> bool) -> Option<(Queued, Option<Fit>)> {
        let (library, state) = (self.library, &*self.state);
        self.best(|link| {
            let edge = link.edge(library);
            if !state.is_open(link) {
                None
            } else if let Some(input) = edge.input {
                let fit = state.controls.fit(&edge.trigger, pass, state.now, library.rules.chord_grace, |fit| {
                    fit.input == input && accepts(fit)
                })?;
                Some((self.candidate(link, fit.entry), Some(fit)))
            } else {
                (pass == Pass::All && link.fire <= state.beat).then(|| (self.candidate(link, None), None))
            }
        })
    }

    /// Matches a transition, if there is one, using only the input that `accepts`.
    pub fn match_transition_with(&mut self, pass: Pass, accepts: impl Fn(Fit) -> bool) -> bool {
        let Some((queued @ Queued { link, timing, .. }, fit)) = self.find_transition(pass, accepts) else {
            return false;
        };
        // A tap is part of the request for its release.
        if let Some(fit) = fit.filter(|fit| {
            !fit.entry.is_some_and(|index| matches!(self.state.controls.buffer[index].stroke, Stroke::Tap))
        }) {
            self.predict(fit.entry, Action::Transition { combo: link.combo, edge: link.edge, from: link.from, timing });
        }
        self.take_match(queued, fit);
        true
    }

    /// Uses a match's input, and fires or queues it.
    pub fn take_match(&mut self, queued: Queued, fit: Option<Fit>) {
        let (link, edge) = (queued.link, queued.link.edge(self.library));
        let transition = edge.reference;
        if let Some(fit) = fit {
            let close = self.state.close_of(&link);
            let window = (close < Time::NEVER).then_some(close - link.open);
            let waited_past_close = link.reserved_by.is_some() && close <= self.state.beat;
            let into_window =
                if waited_past_close { queued.timing.max(Time::ZERO) } else { self.state.beat - link.open };
            self.use_up(fit, &edge.trigger, Use::Transition { transition, into_window, window });
        }
        self.judge_outranked(&link);
        self.drop_queued(Reason::Outranked { winner: transition });
        if self.due(&link) <= self.state.beat {
            self.fire(queued);
        } else {
            self.state.queued = Some(queued);
            self.emit(EventKind::TransitionQueued { transition });
        }
    }

    /// A link as it would be taken by a buffered entry, or else by nothing, now.
    pub fn candidate(&self, link: &Link, entry: Option<usize>) -> Queued {
        let (beat, rung) = self.made_with(link.edge(self.library), entry);
        Queued { link: *link, timing: beat - link.open, rung }
    }

    /// When the input for a transition came, and the charge level that it carries.
    pub fn made_with(&self, edge: &Edge, entry: Option<usize>) -> (Time, Option<Rung>) {
        let entry =
            entry.filter(|_| edge.trigger.kind != InputKind::Hold).map(|index| &self.state.controls.buffer[index]);
        let rung = entry.and_then(|entry| if let Stroke::Charged { rung, .. } = entry.stroke { rung } else { None });
        (entry.map_or(self.state.beat, |entry| entry.beat), rung)
    }

    /// Whether a link that is asked for by name can be taken at this time.
    pub fn is_live(&self, link: &Link) -> Result<(), Reason> {
        match (self.state.beat, self.state.close_of(link)) {
            (beat, _) if beat < link.open => Err(Reason::Early { by: link.open - beat }),
            (beat, close) if close <= beat => Err(Reason::Late { by: beat - close }),
            _ if self.state.is_winding_weapon() => Err(Reason::WindingUp {}),
            _ => Ok(()),
        }
    }

    /// The highest priority, and the earliest on a tie, among the links that `offers` and that are admitted.
    pub fn best(&self, offers: impl Fn(&Link) -> Option<(Queued, Option<Fit>)>) -> Option<(Queued, Option<Fit>)> {
        let priority = |link: &Link| link.edge(self.library).trigger.priority;
        let mut floor = self.state.queued.map(|queued| priority(&queued.link));
        let mut best = None;
        for link in &self.state.links {
            if floor.is_none_or(|floor| priority(link) > floor)
                && let Some(offer) = offers(link).filter(|(queued, _)| self.admit(queued).is_ok())
            {
                (floor, best) = (Some(priority(link)), Some(offer));
            }
        }
        best
    }

    /// Everything that a transition asks, apart from its window and its input.
    pub fn admit(&self, &Queued { link, timing, rung }: &Queued) -> Result<(), Reason> {
        let edge = link.edge(self.library);
        self.query(&edge.tags, Recipient::Character, None)?;
        self.query(&edge.target_tags, Recipient::Target, self.host.opponent())?;
        if edge.requires.as_ref().is_some_and(|condition| !self.holds(condition, timing)) {
            return Err(Reason::Condition {});
        }
        link.target(self.library).map_or(Ok(()), |ability| self.gates(ability, Seen::Lasting, cost_factor(rung)))
    }

    pub fn fire(&mut self, Queued { link, timing, rung }: Queued) {
        let library = self.library;
        let (edge, combo) = (link.edge(library), link.combo);
        let transition = edge.reference;
        self.emit(EventKind::TransitionFired { transition });
        let earned: SmallVec<[bool; 8]> = edge
            .grants
            .iter()
            .map(|grant| grant.condition.as_ref().is_none_or(|condition| self.holds(condition, timing)))
            .collect();
        let left = self.leave_step();
        let Some((step, ability)) = edge.step.zip(link.target(library)) else {
            self.close_combo(combo, None);
            return self.count_firing();
        };
        let carried = left.filter(|_| !edge.is_entry());
        if let (Some(chain), None) = (left, carried) {
            self.close_combo(chain.combo, Some(ResetReason::Branched));
        }
        self.state.forget_links();
        self.end_playing(true);
        match carried {
            Some(chain) => self.carry_augments(chain.step(library).ability, ability),
            None => self.emit(EventKind::ComboStarted { combo }),
        }
        for (index, grant) in edge.grants.iter().enumerate() {
            if earned[index] {
                grant.augments.iter().for_each(|&(augment, term)| self.equip(ability, augment, Pool::Temp, term));
            } else {
                self.emit(EventKind::GrantWithheld { transition, grant: index });
            }
        }
        let root = carried.map_or(Some(link.from), |chain| chain.root);
        self.activate(ability, Launch { rung, step: Some((combo, root, step)), ..Launch::default() });
        self.count_firing();
    }
}
