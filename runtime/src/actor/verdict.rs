//! Why a press has done nothing so far.
//!
//! A press may be tried against several things over several instants. It keeps the reason from the attempt that came
//! nearest to working, since that is the one that a designer would change.

use super::controls::Entry;
use super::instant::Run;
use super::state::Link;
use super::tags::Seen;
use crate::assets::{Activation, InputKind};
use crate::library::character::SetEntryDef;
use crate::library::query::Trigger;
use crate::{AbilityId, Reason, Time, TransitionRef};
use serde::{Deserialize, Serialize};

/// How near an attempt came, farthest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Nearness {
    Nothing,
    /// Wrong in more than one way.
    Faint,
    Busy,
    Late,
    Form,
    Early,
    Refused,
    Outranked,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Verdict {
    nearness: Nearness,
    pub reason: Reason,
    pub transition: Option<TransitionRef>,
    pub ability: Option<AbilityId>,
}

impl Default for Verdict {
    fn default() -> Self {
        Self { nearness: Nearness::Nothing, reason: Reason::Unused {}, transition: None, ability: None }
    }
}

impl Verdict {
    /// Takes the nearer of the two. Of equals the later stands, unless both are misses and it missed by more.
    fn consider(&mut self, other: Self) {
        let missed_by_more = match (self.reason, other.reason) {
            (Reason::Early { by: before }, Reason::Early { by })
            | (Reason::Late { by: before }, Reason::Late { by }) => by >= before,
            _ => false,
        };
        if other.nearness >= self.nearness && !missed_by_more {
            *self = other;
        }
    }
}

impl Run<'_> {
    /// Judges every press that this instant has left in the buffer.
    pub fn judge_presses(&mut self) {
        for index in 0..self.state.controls.buffer.len() {
            let entry = &self.state.controls.buffer[index];
            if !entry.is_press() {
                continue;
            }
            let (library, mut verdict) = (self.library, entry.verdict);
            let tag = library.rules.tag_of(entry.input);
            // Backwards, so that of equals the first candidate stands.
            let set: smallvec::SmallVec<[_; 4]> =
                self.state.set(library).filter(|set_entry| set_entry.input == tag).collect();
            for set_entry in set.into_iter().rev() {
                if let Some((nearness, reason)) = self.judge_set_entry(entry, set_entry) {
                    verdict.consider(Verdict { nearness, reason, transition: None, ability: Some(set_entry.ability) });
                }
            }
            for link in self.state.links.iter().rev() {
                if let Some((nearness, reason)) =
                    self.judge_link(index, link, self.state.queued.map(|queued| queued.link))
                {
                    verdict.consider(self.about(link, nearness, reason));
                }
            }
            if self.state.is_dead() {
                verdict = Verdict { reason: Reason::Dead {}, ..Verdict::default() };
            } else if verdict.nearness == Nearness::Nothing
                && self.state.charge(library).is_some_and(|charge| charge.input == entry.input)
            {
                let barred = entry.barred.map(|tag| Reason::ChargeBlocked { tag });
                verdict.reason = barred.or(self.is_free_for(None).err()).unwrap_or(verdict.reason);
            }
            self.state.controls.buffer[index].verdict = verdict;
        }
    }

    /// Tells the presses that would have made another transition that this one won.
    pub fn judge_outranked(&mut self, winner: &Link) {
        for index in 0..self.state.controls.buffer.len() {
            for link in
                self.state.links.iter().rev().filter(|link| (link.combo, link.edge) != (winner.combo, winner.edge))
            {
                if let Some((nearness @ Nearness::Outranked, reason)) = self.judge_link(index, link, Some(*winner)) {
                    let verdict = self.about(link, nearness, reason);
                    self.state.controls.buffer[index].verdict.consider(verdict);
                }
            }
        }
    }

    /// Tells a press why the transition that it had reserved cannot be taken.
    pub fn judge_refused(&mut self, press: usize, link: &Link, reason: Reason) {
        let verdict = self.about(link, Nearness::Refused, reason);
        self.state.controls.buffer[press].verdict.consider(verdict);
    }

    fn about(&self, link: &Link, nearness: Nearness, reason: Reason) -> Verdict {
        Verdict {
            nearness,
            reason,
            transition: Some(link.edge(self.library).reference),
            ability: link.target(self.library),
        }
    }

    fn judge_form(&self, entry: &Entry, trigger: &Trigger) -> Result<(), Reason> {
        if trigger.kind != InputKind::Press {
            return Err(Reason::AwaitsHold {});
        }
        self.state.controls.form(trigger, Some(entry), self.state.now, self.library.rules.chord_grace)
    }

    fn judge_link(&self, index: usize, link: &Link, winner: Option<Link>) -> Option<(Nearness, Reason)> {
        let (entry, edge) = (&self.state.controls.buffer[index], link.edge(self.library));
        let close = self.state.close_of(link);
        if edge.input != Some(entry.input) || close <= link.open {
            return None;
        }
        if self.state.is_winding_weapon() {
            return Some((Nearness::Busy, Reason::WindingUp {}));
        }
        let form = self.judge_form(entry, &edge.trigger);
        let (is_late, is_early) = (close <= entry.beat, self.state.beat < link.open);
        Some(match form {
            Err(reason) if is_late || is_early => (Nearness::Faint, reason),
            Ok(()) if is_late => (Nearness::Late, Reason::Late { by: entry.beat - close }),
            Ok(()) if is_early && entry.expires() < link.open => {
                (Nearness::Early, Reason::Early { by: link.open - entry.expires() })
            }
            // It would last until the window opens, so this stands only if the window never does.
            Ok(()) if is_early => (Nearness::Faint, Reason::Interrupted {}),
            _ if close <= self.state.beat => return None,
            Err(reason) => (Nearness::Form, reason),
            Ok(()) => match self.admit(&self.candidate(link, Some(index))) {
                Err(reason) => (Nearness::Refused, reason),
                Ok(()) => (Nearness::Outranked, Reason::Outranked { winner: winner?.edge(self.library).reference }),
            },
        })
    }

    fn judge_set_entry(&self, entry: &Entry, set_entry: &SetEntryDef) -> Option<(Nearness, Reason)> {
        let def = &self.library.abilities[set_entry.ability];
        if def.runs_beside() {
            return None;
        }
        let is_let_go = def.activation == Activation::WhileHeld && self.state.controls.held(entry.input).is_none();
        let form = if is_let_go { Err(Reason::AwaitsHold {}) } else { self.judge_form(entry, &set_entry.trigger) };
        if let Some(tag) = entry.barred.filter(|_| set_entry.trigger.is_bare_press()) {
            return Some((Nearness::Busy, Reason::ChargeBlocked { tag }));
        }
        Some(match (self.is_free_for(Some(set_entry.ability)), form) {
            (Err(_), Err(reason)) => (Nearness::Faint, reason),
            (Err(Reason::Busy { playing, .. }), Ok(())) => {
                (Nearness::Busy, Reason::Busy { playing, by: self.outlasts(entry) })
            }
            (Err(reason), Ok(())) => (Nearness::Busy, reason),
            (Ok(()), Err(reason)) => (Nearness::Form, reason),
            (Ok(()), Ok(())) => (Nearness::Refused, self.gates(set_entry.ability, Seen::All, 1.0).err()?),
        })
    }

    /// By how much the playing ability outlasts an entry.
    fn outlasts(&self, entry: &Entry) -> Option<Time> {
        let ends = self.state.clock.reaches(self.state.playing()?.ends);
        let by = ends - self.state.world_of_beat(self.library, entry.expires()).max(self.state.now);
        (ends < Time::NEVER && by > Time::ZERO && !self.state.is_winding_step()).then_some(by)
    }
}
