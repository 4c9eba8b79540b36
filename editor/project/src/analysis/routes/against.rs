//! A route played as a fight, against an opponent that stands still.

use std::sync::Arc;

use combowright_runtime::{Cast, EventKind, Library, Time};

use super::Route;
use crate::Timebase;
use crate::analysis::preview::LIMIT;
use crate::analysis::preview::hits::{HitLog, HitOutcome, HitReport};

/// What a route does to the opponent. Each number is a place among the route's moves, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effects {
    pub staggered_by: Option<usize>,
    pub killed_by: Option<usize>,
    /// The first move before whose hit the opponent is free, and for how long it is.
    pub escape: Option<(usize, Time)>,
}

impl Route {
    /// The route as it goes against the opponent of its recording, unless a hit misses, it goes another way, or it goes on after a kill.
    pub(super) fn played_as_fight(mut self, library: &Arc<Library>) -> Option<Self> {
        let mut played = Vec::new();
        let (mut damage, mut poise, mut ended) = (0.0, 0.0, Time::ZERO);
        let mut died_at = None;
        let log = HitLog::of(library, &self.recording, LIMIT, |events| {
            for event in events {
                match event.kind {
                    EventKind::Died { .. } if !event.is_players() => died_at = died_at.or(Some(event.t)),
                    _ if !event.is_players() => {}
                    EventKind::AbilityActivated { ability, in_background: false, .. } => {
                        played.push((event.t, ability))
                    }
                    EventKind::AbilityEnded { .. } => ended = event.t,
                    EventKind::Hit { damage: dealt, poise: poise_dealt, .. }
                    | EventKind::AugmentDamage { damage: dealt, poise: poise_dealt, .. } => {
                        damage += dealt;
                        poise += poise_dealt;
                    }
                    _ => {}
                }
            }
        })?;
        if !played.iter().map(|&(_, ability)| ability).eq(self.moves.iter().map(|made| made.ability)) {
            return None;
        }
        let move_at = |time: Time| played.partition_point(|&(began, _)| began < time).saturating_sub(1);
        let died_at_or_never = died_at.unwrap_or(Time::NEVER);
        let hits: Vec<_> =
            log.reports.iter().filter(|hit| hit.attacker == Cast::PLAYER && hit.t <= died_at_or_never).collect();
        let goes_on_after_kill =
            died_at.is_some_and(|at| self.transitions.iter().any(|it| it.moves_before > move_at(at)));
        if hits.is_empty() || hits.iter().any(|hit| hit.outcome != HitOutcome::Landed) || goes_on_after_kill {
            return None;
        }
        // A hit at the very start of a move comes in the instant in which the move before it ends.
        let move_of = |hit: &HitReport| {
            played.iter().rposition(|&(began, ability)| began <= hit.t && ability == hit.ability).unwrap_or(0)
        };
        let gaps = hits.windows(2).map(|pair| {
            let free_at = pair[1].target_free_at.unwrap_or(pair[0].t).max(pair[0].t);
            (move_of(pair[1]), pair[1].t - free_at, pair[1].t > pair[0].t)
        });
        let escape =
            gaps.filter(|&(_, gap, is_later)| is_later && gap >= Time::ZERO).map(|(at, gap, _)| (at, gap)).next();
        self.is_true_combo = escape.is_none() && hits.iter().any(|hit| move_of(hit) != move_of(hits[0]));
        self.effects = Some(Effects {
            staggered_by: hits.iter().find(|hit| hit.aftermath.staggered).map(|hit| move_of(hit)),
            killed_by: hits.iter().find(|hit| hit.aftermath.killed).map(|hit| move_of(hit)).or(died_at.map(move_at)),
            escape,
        });
        (self.damage, self.poise) = (damage, poise);
        if self.recording.duration.is_none() {
            self.duration = ended - self.recording.inputs.first().map_or(Time::ZERO, |cue| cue.t);
        }
        Some(self)
    }

    /// What it does to the opponent, in phrases: "staggered by chop", "can escape before chop, for 5f".
    pub fn effects_in_words(&self, library: &Library, timebase: Timebase) -> Vec<String> {
        let Some(Effects { staggered_by, killed_by, escape }) = self.effects else { return Vec::new() };
        let name = |place: usize| format!("{} (move {})", library.name(self.moves[place].ability), place + 1);
        let phrases = [
            staggered_by.map(|place| format!("staggered by {}", name(place))),
            killed_by.map(|place| format!("killed by {}", name(place))),
            escape.map(|(place, gap)| format!("can escape before {}, for {}", name(place), timebase.words(gap))),
        ];
        phrases.into_iter().flatten().collect()
    }
}
