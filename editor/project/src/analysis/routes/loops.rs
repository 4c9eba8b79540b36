//! Loops: each once, with whether costs and cooldowns can sustain it.

use std::rc::Rc;

use combowright_runtime::{AbilityId, Library, Reason};

use super::Search;
use super::path::Path;
use super::trial::Way;
use crate::wording::{counted, number};

/// How many turns are played of a loop that costs anything.
const TURNS: usize = 16;

pub struct Loop {
    pub abilities: Vec<AbilityId>,
    pub is_sustained: bool,
    /// How it goes, as a sentence.
    pub verdict: String,
    /// The first route that goes round it, by its place.
    pub route: usize,
}

impl Loop {
    pub fn title(&self, library: &Library) -> String {
        self.abilities.iter().map(|&ability| library.name(ability)).collect::<Vec<_>>().join(" > ")
    }
}

impl Search<'_> {
    /// Takes note if the path's last move has come back to a step, by a way not seen before.
    pub(super) fn note_loop(&mut self, path: &Rc<Path>) {
        let node = |way: Way| if let Way::Take { combo, to, .. } = way { Some((combo, to)) } else { None };
        let Some((last, earlier)) = path.moves.split_last() else { return };
        let Some(start) = earlier.iter().rposition(|made| node(made.way).is_some() && node(made.way) == node(last.way))
        else {
            return;
        };
        let cycle = &path.moves[start + 1..];
        let mut ways: Vec<_> = cycle.iter().map(|made| made.way).collect();
        // One that holds a shorter loop is no loop of its own, and any of its steps can be called its first.
        let is_compound = (1..ways.len()).any(|index| ways[..index].iter().any(|&way| node(way) == node(ways[index])));
        let is_known = (0..ways.len()).any(|_| {
            ways.rotate_left(1);
            self.cycles.contains(&ways)
        });
        if is_compound || is_known {
            return;
        }
        self.cycles.insert(ways);

        let library = self.explorer.library;
        let mut abilities: Vec<_> =
            path.last().moves[start + 1..path.moves.len()].iter().filter_map(|&(.., ability)| ability).collect();
        abilities.rotate_right(1.min(cycle.len()));
        let is_free = library.bundle().augments.is_empty()
            && abilities
                .iter()
                .map(|&ability| &library.bundle().abilities[library.name(ability)])
                .all(|ability| ability.cost.is_empty() && ability.cooldown == Default::default());
        let (mut turns, mut stop) = (vec![path.clone()], None);
        while turns.len() < if is_free { 2 } else { TURNS } && stop.is_none() {
            let turn = cycle.iter().try_fold(turns[turns.len() - 1].clone(), |path, &next| {
                let opening =
                    self.explorer.openings(&path).iter().find(|opening| opening.next == next).ok_or(None)?.clone();
                self.explorer.extend(&path, &opening)
            });
            match turn {
                Ok(turn) => turns.push(turn),
                Err(reason) => stop = Some(reason),
            }
        }
        let at_start = |turn: &Path| {
            turn.trials
                .iter()
                .find(|trial| trial.moves.len() >= turn.moves.len())
                .map(|trial| trial.actor.attributes().collect::<Vec<_>>())
                .unwrap_or_default()
        };
        let (half, drained) = (turns.len() / 2, counted(turns.len(), "turn"));
        // The lowest of each half, since regeneration ticks to a rhythm of its own.
        let lowest = |turns: &[Rc<Path>], wanted| {
            turns
                .iter()
                .flat_map(|turn| at_start(turn))
                .filter(|&(attribute, _)| attribute == wanted)
                .map(|(_, value)| value)
                .fold(f64::MAX, f64::min)
        };
        let falling = path
            .last()
            .account
            .cost
            .iter()
            .map(|&(attribute, _)| (attribute, lowest(&turns[..half], attribute), lowest(&turns[half..], attribute)))
            .find(|&(_, first, second)| !is_free && second < first - 1e-6);
        let verdict = match (stop, falling) {
            (Some(Some(Reason::Cost { attribute, .. })), _) => {
                format!("{} runs out after {drained}.", library.name(attribute))
            }
            (Some(Some(Reason::Cooldown { .. })), _) => format!("A cooldown stops it after {drained}."),
            (Some(_), _) => format!("It cannot go on after {drained}."),
            (None, Some((attribute, first, second))) => {
                let drain = (first - second) / half as f64;
                format!(
                    "{} falls by {} a turn, and runs out after about {}.",
                    library.name(attribute),
                    number(drain),
                    counted(turns.len() + (second / drain) as usize, "turn")
                )
            }
            (None, None) => "It can be kept up.".into(),
        };
        self.found.loops.push(Loop {
            abilities,
            is_sustained: stop.is_none() && falling.is_none(),
            verdict,
            route: self.found.routes.len(),
        });
    }
}
