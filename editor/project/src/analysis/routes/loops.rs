//! Loops: each once, with whether costs and cooldowns can sustain it.

use std::rc::Rc;

use combowright_runtime::{AbilityId, AttributeId, Library, Time};

use super::explorer::Obstacle;
use super::path::Path;
use super::search::Search;
use super::simulation::{Choice, Move};
use crate::wording::{counted, number};

/// How many turns are played of a loop that costs anything, and of one that costs nothing.
const TURNS: usize = 16;
const FREE_TURNS: usize = 2;
/// A smaller fall of an attribute than this is rounding error.
const LEAST_FALL: f64 = 1e-6;

/// Moves that lead back to a step, so that a player can go round them again.
pub struct Loop {
    pub abilities: Vec<AbilityId>,
    pub is_sustained: bool,
    /// How it goes, as a sentence.
    pub verdict: String,
    /// The place in the list of the first route that goes round it.
    pub route: usize,
}

impl Loop {
    pub fn title(&self, library: &Library) -> String {
        self.abilities.iter().map(|&ability| library.name(ability)).collect::<Vec<_>>().join(" > ")
    }
}

/// The turns that were played of a loop.
struct Turns {
    /// The path after each.
    paths: Vec<Rc<Path>>,
    /// What stopped the next.
    stopped_by: Option<Obstacle>,
}

/// An attribute that falls from turn to turn.
struct Drain {
    attribute: AttributeId,
    per_turn: f64,
    left: f64,
}

impl Search<'_> {
    /// Takes note if the path's last move has come back to a step, by a way not seen before.
    pub(super) fn note_loop(&mut self, path: &Rc<Path>) {
        let Some(cycle) = self.new_cycle(path) else { return };
        let library = self.explorer.library;
        let made = &path.last().moves[path.moves.len() - cycle.len()..path.moves.len()];
        let mut abilities: Vec<_> = made.iter().filter_map(|made| made.ability).collect();
        abilities.rotate_right(1.min(cycle.len()));
        let is_free = library.bundle().augments.is_empty() && abilities.iter().all(|&ability| is_free(path, ability));
        let turns = self.play_turns(path, cycle, if is_free { FREE_TURNS } else { TURNS });
        let drain = if is_free { None } else { turns.drain() };
        self.new_loops.push(Loop {
            abilities,
            is_sustained: turns.stopped_by.is_none() && drain.is_none(),
            verdict: verdict(library, &turns, drain),
            route: self.summary.routes,
        });
    }

    /// The moves since the path was last at its present step, unless that loop is known or holds a shorter one.
    fn new_cycle<'p>(&mut self, path: &'p Path) -> Option<&'p [Move]> {
        let (last, earlier) = path.moves.split_last()?;
        let node = last.choice.node()?;
        let start = earlier.iter().rposition(|made| made.choice.node() == Some(node))?;
        let cycle = &path.moves[start + 1..];
        let mut choices: Vec<Choice> = cycle.iter().map(|made| made.choice).collect();
        let is_revisit = |index: usize| choices[..index].iter().any(|other| other.node() == choices[index].node());
        if (1..choices.len()).any(is_revisit) {
            return None;
        }
        // Any of a loop's steps can be called its first.
        for _ in 0..choices.len() {
            choices.rotate_left(1);
            if self.known_loops.contains(&choices) {
                return None;
            }
        }
        self.known_loops.insert(choices);
        Some(cycle)
    }

    fn play_turns(&mut self, path: &Rc<Path>, cycle: &[Move], most: usize) -> Turns {
        let mut paths = vec![path.clone()];
        while paths.len() < most {
            let turn = cycle.iter().try_fold(paths[paths.len() - 1].clone(), |path, &next| {
                let candidate = self.explorer.candidate(&path, next).ok_or(Obstacle::Other)?;
                self.explorer.extend(&path, &candidate)
            });
            match turn {
                Ok(turn) => paths.push(turn),
                Err(obstacle) => return Turns { paths, stopped_by: Some(obstacle) },
            }
        }
        Turns { paths, stopped_by: None }
    }
}

/// Whether an ability has no cost and no cooldown, as the path's character has it.
fn is_free(path: &Path, ability: AbilityId) -> bool {
    let actor = &path.last().actor;
    let name = actor.library().name(ability);
    actor.library().bundle().abilities[name].cost.is_empty()
        && actor.ability(name).is_ok_and(|view| view.stats().cooldown == Time::ZERO)
}

impl Turns {
    /// Compares the lowest value in each half of the turns, since regeneration ticks to a rhythm of its own.
    fn drain(&self) -> Option<Drain> {
        let (earlier, later) = self.paths.split_at(self.paths.len() / 2);
        self.paths[0].last().totals.cost.iter().find_map(|&(attribute, _)| {
            let left = lowest(later, attribute);
            let fall = lowest(earlier, attribute) - left;
            (fall > LEAST_FALL).then(|| Drain { attribute, per_turn: fall / earlier.len() as f64, left })
        })
    }
}

/// The least that the character has of an attribute as any of these turns is completed.
fn lowest(turns: &[Rc<Path>], wanted: AttributeId) -> f64 {
    let value_after = |turn: &Rc<Path>| {
        let arrival = turn.snapshots.iter().find(|snapshot| snapshot.moves.len() >= turn.moves.len())?;
        arrival.actor.attributes().find(|&(attribute, _)| attribute == wanted).map(|(_, value)| value)
    };
    turns.iter().filter_map(value_after).fold(f64::MAX, f64::min)
}

fn verdict(library: &Library, turns: &Turns, drain: Option<Drain>) -> String {
    let played = counted(turns.paths.len(), "turn");
    match (turns.stopped_by, drain) {
        (Some(Obstacle::Cost(attribute)), _) => format!("{} runs out after {played}.", library.name(attribute)),
        (Some(Obstacle::Cooldown), _) => format!("A cooldown stops it after {played}."),
        (Some(Obstacle::Other), _) => format!("It cannot go on after {played}."),
        (None, Some(Drain { attribute, per_turn, left })) => format!(
            "{} falls by {} a turn, and runs out after about {}.",
            library.name(attribute),
            number(per_turn),
            counted(turns.paths.len().saturating_add((left / per_turn) as usize), "turn")
        ),
        (None, None) => "It can be kept up.".into(),
    }
}
