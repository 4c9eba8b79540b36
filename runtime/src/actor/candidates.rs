//! The candidates: the transitions that could be taken from where the character is, with their times worked out.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::in_progress::{AbilityStart, ActiveCombo};
use super::state::State;
use crate::assets::Fire;
use crate::library::combo::{StepDef, TransitionDef, TransitionTraits, WindowDef};
use crate::library::resolve::overridden;
use crate::{AbilityId, ComboId, Library, Time};

pub(super) type Candidates = SmallVec<[Candidate; 4]>;

/// A transition that leaves the current step or the opener. Its times are combo time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub combo: ComboId,
    /// The transition's index in the compiled combo.
    pub index: usize,
    pub traits: TransitionTraits,
    /// The ability from which it leads.
    pub from: AbilityId,
    pub open: Time,
    pub close: Time,
    /// The earliest time at which it fires. That is [`Time::NEVER`] for `window_close`.
    pub fire: Time,
    /// Whether its close is the step's own, which a wind-up holds open.
    pub closes_with_step: bool,
    /// Whether it was kept through a dodge or a movement cancel.
    pub is_kept: bool,
    /// The serial of a press that would have taken it, but is waiting for a chord.
    pub reserved_by: Option<u32>,
}

impl Candidate {
    /// Times one transition of a step or a handshake. `window` is the one that it inherits.
    #[inline(always)]
    pub fn new(
        library: &Library,
        combo: ComboId,
        index: usize,
        from: AbilityStart,
        window: WindowDef,
        ignores_overrides: bool,
    ) -> Self {
        let def = &library.combos[combo].transitions[index];
        let reads_overrides = !ignores_overrides || def.is_auto();
        let open_override = def.open.filter(|_| reads_overrides);
        let close_override = def.close.filter(|_| reads_overrides);
        let window = overridden(&(window.open..window.close), open_override, close_override);
        let close = from.time_of(window.end);
        let fire = match def.fire {
            Fire::Immediate => from.started,
            Fire::At(offset) if from.time_of(offset) < close => from.time_of(offset),
            Fire::At(_) | Fire::WindowClose => Time::NEVER,
        };
        Self {
            combo,
            index,
            traits: def.traits(),
            from: from.ability,
            open: from.time_of(window.start),
            close,
            fire,
            closes_with_step: close_override.is_none() && !def.is_entry(),
            is_kept: false,
            reserved_by: None,
        }
    }

    #[inline]
    pub fn def<'a>(&self, library: &'a Library) -> &'a TransitionDef {
        &library.combos[self.combo].transitions[self.index]
    }

    /// The ability that it activates, unless it leads to an end node.
    pub fn target(&self, library: &Library) -> Option<AbilityId> {
        self.def(library).step.map(|step| library.combos[self.combo].steps[step].ability)
    }

    /// Whether both stand for the same authored transition.
    pub fn is_same_transition(&self, other: &Self) -> bool {
        self.combo == other.combo && self.index == other.index
    }
}

/// Fills `candidates` with the transitions that leave a step, and returns when the step is over.
pub(super) fn step_candidates(
    library: &Library,
    combo: ComboId,
    step: &StepDef,
    from: AbilityStart,
    ignores_overrides: bool,
    candidates: &mut Candidates,
) -> Time {
    let indices = step.transitions.clone().chain(library.combos[combo].any_step.clone());
    candidates.clear();
    let mut step_ends = from.time_of(step.window.close);
    for index in indices {
        let candidate = Candidate::new(library, combo, index, from, step.window, ignores_overrides);
        step_ends = step_ends.max(candidate.close);
        candidates.push(candidate);
    }
    for candidate in candidates {
        let fires_at_close = candidate.closes_with_step && candidate.fire == Time::NEVER;
        if !fires_at_close {
            continue;
        }
        let def = candidate.def(library);
        if def.is_auto() {
            candidate.close = step_ends;
        }
        // A hold can outlast the authored window, and so reach a fire time beyond it.
        if let Fire::At(offset) = def.fire
            && step.charge.is_some()
        {
            candidate.fire = from.time_of(offset).max(candidate.close);
        }
    }
    step_ends
}

impl State {
    /// Makes a step the current one, and its transitions the first candidates.
    pub fn set_current_step(&mut self, library: &Library, mut combo: ActiveCombo) {
        let step = combo.step(library);
        let from = AbilityStart { ability: step.ability, started: combo.step_entered, rate: combo.rate };
        combo.step_ends =
            step_candidates(library, combo.combo, step, from, self.ignores_window_overrides, &mut self.candidates);
        combo.seek_event(step, 0);
        self.active_combo = Some(combo);
    }

    /// Makes candidates of the handshakes of the opener's combos, as they are granted now.
    pub fn refresh_handshakes(&mut self, library: &Library) {
        let grants = &self.grants;
        self.candidates.retain(|candidate| {
            let is_kept_and_granted = || candidate.is_kept && grants.opens(library, candidate.from, candidate.combo);
            !candidate.traits.is_entry || is_kept_and_granted()
        });
        let Some(opener) = self.opener else { return };
        let def = &library.abilities[opener.ability];
        if def.combos.is_empty() && !grants.has_granted() {
            return;
        }
        let window = def.window;
        for combo in grants.combos_of(library, opener.ability) {
            for index in library.combos[combo].entry.clone() {
                self.candidates.push(Candidate::new(
                    library,
                    combo,
                    index,
                    opener,
                    window,
                    self.ignores_window_overrides,
                ));
            }
        }
    }

    pub fn clear_candidates(&mut self) {
        self.candidates.clear();
        self.opener = None;
        self.kept_until = None;
    }

    /// Moves the time until which the combo keeps its place.
    pub fn keep_until(&mut self, until: Time) {
        self.kept_until = Some(until);
        for candidate in self.candidates.iter_mut().filter(|candidate| candidate.is_kept) {
            candidate.close = until;
        }
    }
}
