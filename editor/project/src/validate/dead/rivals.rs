//! Whether other transitions out of the same ability always go first.

use combowright_runtime::assets::{Fire, InputKind, TagQuery, Transition};
use combowright_runtime::{AbilityView, TagId, Time};

use super::Cause;
use super::source::Source;
use crate::validate::conditions::implies;
use crate::validate::exits::{Exit, HasTag, any_tag_set};

impl<'a> Source<'_, 'a> {
    /// Whether one exit wins over another when both match: by its priority, and on a tie by its place.
    fn outranks(&self, rival: usize, own: usize) -> bool {
        let priority = |index: usize| self.exits[index].transition.priority;
        priority(rival) > priority(own) || (priority(rival) == priority(own) && rival < own)
    }

    /// Finds an `auto` transition that is sure to fire before the exit at `index` is first tried.
    pub fn left_earlier(&self, index: usize) -> Option<Cause> {
        // A weapon's wind-up holds `auto` transitions back, and a tap then goes on with the combo.
        if self.may_be_kept(&self.exits[index]) || self.is_wind_up() || self.facts.has_weapon_charges {
            return None;
        }
        let leaves_first = |&rival: &usize| {
            let exit = &self.exits[rival];
            rival != index && exit.is_auto() && self.is_tried_before(rival, index) && self.always_passes(exit)
        };
        let rival = (0..self.exits.len()).find(leaves_first)?;
        (!self.may_have_queued()).then_some(Cause::LeftEarlier { rival })
    }

    fn is_tried_before(&self, rival: usize, own: usize) -> bool {
        let rival_exit = &self.exits[rival];
        let own_exit = &self.exits[own];
        let rival_times = rival_exit.sure_times();
        let own_start = own_exit.sure_times().start;
        if rival_times.is_empty() || rival_times.start != own_start {
            return !rival_times.is_empty() && rival_times.start < own_start;
        }
        // Within one instant, closing windows come first, then finished chords, and then the rest by rank.
        let is_chord = self.facts.has_chord_grace && !own_exit.transition.chords.is_empty();
        match (rival_exit.is_tried_at_close(), own_exit.is_tried_at_close()) {
            (true, false) => true,
            (false, true) => false,
            _ => self.outranks(rival, own) && !is_chord,
        }
    }

    /// Whether nothing can stop an `auto` transition as it is first tried.
    fn always_passes(&self, exit: &Exit<'_>) -> bool {
        let can_fail = |certain: &Vec<TagId>| {
            any_tag_set(exit.library, certain, exit.character_tags.clone(), |has| !exit.can_pass(has, &[]))
        };
        exit.transition.requires.is_none()
            && exit.transition.target_tags == TagQuery::default()
            && self.is_always_available(exit)
            && !self.certain_tags_at(exit.sure_times().start).iter().any(can_fail)
    }

    /// Whether a transition may be queued here, which holds the `auto` ones back. It may come from another combo.
    fn may_have_queued(&self) -> bool {
        let queues = |exit: &Exit<'_>| !exit.is_auto() && exit.transition.fire != Fire::Immediate;
        let opened = self.ability.combo.defaults.len();
        let has_other_combos = match self.step {
            Some(_) => opened > 0,
            None => opened > 1 || !self.facts.steps_playing(self.ability_name).is_empty(),
        };
        has_other_combos || self.exits.iter().any(queues)
    }

    /// Whether no cost, cooldown or cancelling tag can ever hold the exit's target back, at any level.
    fn is_always_available(&self, exit: &Exit<'_>) -> bool {
        let Some((id, target)) = exit.resolved.target().zip(exit.target) else { return true };
        let cools_down_at = |level| {
            let view = AbilityView::new(exit.library, exit.library.name(id), level);
            view.is_ok_and(|view| view.stats().cooldown > Time::ZERO)
        };
        target.cost.values().all(|&cost| cost <= 0.0)
            && target.tags.cancelled_by.is_empty()
            && (target.slots.is_empty() || !self.facts.has_cooldown_augments)
            // A property is linear in the level, so its extremes are at the ends.
            && ![0, 1, u32::MAX].into_iter().any(cools_down_at)
    }

    /// Finds one transition, or else several together, that win whenever the exit at `index` matches.
    pub fn outranked(&self, index: usize) -> Option<Cause> {
        let own = &self.exits[index];
        let is_rival = |&rival: &usize| self.outranks(rival, index) && self.matches_with(&self.exits[rival], own);
        let rivals: Vec<usize> = (0..self.exits.len()).filter(is_rival).collect();
        let always_win = |rivals: &[usize]| {
            let rivals: Vec<_> = rivals.iter().map(|&rival| &self.exits[rival]).collect();
            self.are_always_there(&rivals, own)
        };
        if let Some(&rival) = rivals.iter().find(|&&rival| always_win(&[rival])) {
            return Some(Cause::Outranked { rivals: vec![rival] });
        }
        (rivals.len() > 1 && always_win(&rivals)).then_some(Cause::Outranked { rivals })
    }

    /// Whether `winner` would leave `loser` nothing if it had the higher priority.
    pub fn would_shut_out(&self, winner: &Exit<'a>, loser: &Exit<'a>) -> bool {
        self.matches_with(winner, loser) && self.are_always_there(&[winner], loser)
    }

    /// Whether all of a rival but its window and its tags passes whenever `own` does.
    fn matches_with(&self, rival: &Exit<'_>, own: &Exit<'_>) -> bool {
        if !self.takes_input_of(rival.transition, own.transition) {
            return false;
        }
        if own.is_auto() && (self.is_wind_up() || rival.is_tried_at_close() != own.is_tried_at_close()) {
            return false;
        }
        // Each takes the oldest input that suits it. A wider one may so take another press, or another charge level.
        let takes_same_input = self.takes_input_of(own.transition, rival.transition);
        let same_timing = takes_same_input && rival.resolved.window().start == own.resolved.window().start;
        let same_gates = rival.resolved.target() == own.resolved.target() && (takes_same_input || !self.is_wind_up());
        implies(own.transition.requires.as_ref(), rival.transition.requires.as_ref(), same_timing)
            && (same_gates || self.is_always_available(rival))
    }

    /// Whether every input that satisfies `narrow` also satisfies `wide`.
    fn takes_input_of(&self, wide: &Transition, narrow: &Transition) -> bool {
        if wide.kind != narrow.kind {
            return false;
        } else if wide.kind == InputKind::Auto {
            return true;
        }
        let longest_hold = |transition: &Transition| transition.max_hold.unwrap_or(Time::NEVER);
        let takes_hold = match wide.kind {
            InputKind::Release => wide.min_hold <= narrow.min_hold && longest_hold(narrow) <= longest_hold(wide),
            InputKind::Hold => wide.min_hold <= narrow.min_hold,
            _ => true,
        };
        // Within the chord grace, a chord goes before a press alone.
        let yields_to_chord = self.facts.has_chord_grace && wide.chords.is_empty() && !narrow.chords.is_empty();
        let takes_chords = !yields_to_chord && wide.chords.iter().all(|chord| narrow.chords.contains(chord));
        let takes_direction = wide.direction.is_none_or(|wide| narrow.direction.is_some_and(|held| wide.accepts(held)));
        let takes_motion = wide.motion.is_none() || wide.motion == narrow.motion;
        wide.input == narrow.input && takes_hold && takes_chords && takes_direction && takes_motion
    }

    /// Whether, at every time and with any tags that let `own` pass, one of the rivals is open and passes too.
    fn are_always_there(&self, rivals: &[&Exit<'a>], own: &Exit<'a>) -> bool {
        let times = own.possible_times();
        let rival_edges = rivals.iter().flat_map(|rival| [rival.sure_times().start, rival.sure_times().end]);
        let mut changes = self.phase_changes(&times);
        changes.extend(rival_edges.filter(|time| times.contains(time)));
        for time in changes {
            let mut open = rivals.to_vec();
            open.retain(|rival| is_open_with(rival, own, time));
            if self.certain_tags_at(time).iter().any(|certain| self.can_pass_alone(own, &open, certain)) {
                return false;
            }
        }
        if !self.may_be_kept(own) {
            return true;
        }
        // A kept place holds every transition whose window had yet to close.
        let last_moment = times.end - Time::FLICK;
        let mut kept = rivals.to_vec();
        kept.retain(|rival| is_open_with(rival, own, last_moment));
        !self.can_pass_alone(own, &kept, &[])
    }

    /// Whether some tags, on the character and on the opponent, let `own` pass and none of the rivals.
    fn can_pass_alone(&self, own: &Exit<'a>, rivals: &[&Exit<'a>], certain: &[TagId]) -> bool {
        let owned = self.owned_tags();
        let passes = |rival: &Exit<'_>, has: HasTag<'_>| {
            let shares_gates = rival.resolved.target() == own.resolved.target();
            if shares_gates { rival.resolved.tags_pass(has) } else { rival.can_pass(has, &[]) }
        };
        let mentioned = rivals.iter().flat_map(|rival| &rival.character_tags).chain(&own.character_tags);
        any_tag_set(own.library, certain, mentioned.copied().collect(), |has| {
            let mut passing = rivals.to_vec();
            passing.retain(|rival| passes(rival, has));
            own.can_pass(has, &owned) && can_pass_target_tags_alone(own, &passing)
        })
    }
}

/// Whether the rival's window is sure to be open at a time when that of `own` is.
fn is_open_with(rival: &Exit<'_>, own: &Exit<'_>, time: Time) -> bool {
    let times = if own.resolved.is_held_open() { rival.possible_times() } else { rival.sure_times() };
    times.contains(&time)
}

fn can_pass_target_tags_alone(own: &Exit<'_>, rivals: &[&Exit<'_>]) -> bool {
    if rivals.iter().any(|rival| rival.transition.target_tags == own.transition.target_tags) {
        return false;
    }
    let mentioned = rivals.iter().flat_map(|rival| &rival.target_tags).chain(&own.target_tags);
    any_tag_set(own.library, &[], mentioned.copied().collect(), |has| {
        own.resolved.target_tags_pass(has) && !rivals.iter().any(|rival| rival.resolved.target_tags_pass(has))
    })
}
