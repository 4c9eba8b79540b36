//! Making one more move after a path, as early as it can be made.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::{InputKind, Recording, TagQuery, TagTest};
use combowright_runtime::{AttributeId, Library, Reason, TagName, Time};

use super::candidates::{Candidate, Moveset};
use super::gesture::{Gesture, MOTION_STEP};
use super::path::Path;
use super::simulation::{Choice, Move, Simulation};
use crate::wording::is_under;

/// After this many paths on which no variation of a gesture did any better, only the plainest is tried.
const MOST_FRUITLESS_PATHS: usize = 4;
/// A late time for an opener, in case it has to wait for something at the start.
const LATE_OPENER: Time = Time::from_millis(1000);

/// Tries moves for one character, and remembers what worked.
pub(super) struct Explorer<'a> {
    pub library: &'a Arc<Library>,
    pub moveset: Moveset<'a>,
    /// What is played before anything that the search adds.
    pub setup: &'a Recording,
    /// The path with no moves.
    pub root: Rc<Path>,
    /// What might follow each move. `None` is the start.
    candidates: HashMap<Option<Move>, Rc<[Candidate]>>,
    variations: HashMap<MovePair, VariationHistory>,
}

/// A move and the one before it. What makes the second fail is mostly the same on every path that ends in the first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MovePair {
    last: Option<Move>,
    next: Move,
}

impl MovePair {
    pub fn new(path: &Path, candidate: &Candidate) -> Self {
        Self { last: path.moves.last().copied(), next: candidate.next }
    }
}

/// How the variations of a gesture have fared for one pair of moves.
#[derive(Clone, Copy, Default)]
struct VariationHistory {
    /// The one that worked last, by its place in the list.
    last_to_work: Option<usize>,
    fruitless_paths: usize,
}

/// What keeps a move from being made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Obstacle {
    Cost(AttributeId),
    Cooldown,
    Other,
}

impl From<Option<Reason>> for Obstacle {
    fn from(reason: Option<Reason>) -> Self {
        match reason {
            Some(Reason::Cost { attribute, .. }) => Self::Cost(attribute),
            Some(Reason::Cooldown { .. }) => Self::Cooldown,
            _ => Self::Other,
        }
    }
}

impl<'a> Explorer<'a> {
    pub fn new(library: &'a Arc<Library>, setup: &'a Recording) -> Option<Self> {
        let character = library.bundle().characters.get(&setup.character)?;
        Some(Self {
            library,
            moveset: Moveset { library, character },
            setup,
            root: Path::root(Simulation::new(library, setup)?),
            candidates: HashMap::new(),
            variations: HashMap::new(),
        })
    }

    pub fn instants_run(&self) -> u64 {
        self.root.last().instants_run()
    }

    /// The moves that might follow a path.
    pub fn candidates(&mut self, path: &Path) -> Rc<[Candidate]> {
        let last = path.moves.last().copied();
        if let Some(known) = self.candidates.get(&last) {
            return known.clone();
        }
        let candidates: Rc<[_]> = match last {
            None => self.moveset.openers(self.root.last()).into(),
            Some(last) => self.moveset.transitions(path, last).into(),
        };
        // After an end node, what is live depends on the step before it.
        let is_after_end = last.is_some_and(|last| last.choice.node().is_some() && self.moveset.step(last).is_none());
        if !is_after_end {
            self.candidates.insert(last, candidates.clone());
        }
        candidates
    }

    pub fn candidate(&mut self, path: &Path, next: Move) -> Option<Candidate> {
        self.candidates(path).iter().find(|candidate| candidate.next == next).cloned()
    }

    /// Makes a move as early as it can be made, in a way that sets off nothing else if there is one.
    pub fn extend(&mut self, path: &Rc<Path>, candidate: &Candidate) -> Result<Rc<Path>, Obstacle> {
        if path.unprompted_move() == Some(candidate.next) {
            return path.followed_by(candidate.next).ok_or(Obstacle::Other);
        } else if self.cooldown_shortfall(path, candidate).is_some() {
            return Err(Obstacle::Cooldown);
        } else if candidate.is_automatic() {
            return Err(Obstacle::Other);
        }
        let plainest = make_earliest(path, candidate, &candidate.gesture);
        let is_worth_varying = match &plainest {
            Ok(longer) => self.sets_off_more(longer),
            Err(Obstacle::Cost(_)) => false,
            Err(_) => !self.needs_absent_tag(path, candidate),
        };
        if is_worth_varying { self.vary(path, candidate, plainest) } else { plainest }
    }

    /// Tries other ways to give a move's input, for when the plainest fails or sets off another move too.
    fn vary(
        &mut self,
        path: &Rc<Path>,
        candidate: &Candidate,
        plainest: Result<Rc<Path>, Obstacle>,
    ) -> Result<Rc<Path>, Obstacle> {
        let is_charged_opener = path.moves.is_empty() && candidate.next.charge_level.is_some();
        let Gesture::Buttons(buttons) = &candidate.gesture else { return plainest };
        if is_charged_opener {
            return plainest;
        }
        let pair = MovePair::new(path, candidate);
        let mut history = self.variations.get(&pair).copied().unwrap_or_default();
        let variations = buttons.variations(&candidate.transition);
        let mut order = Vec::from_iter(history.last_to_work);
        if history.fruitless_paths < MOST_FRUITLESS_PATHS {
            order.extend((0..variations.len()).filter(|&index| Some(index) != history.last_to_work));
        }
        let mut best = plainest;
        for index in order {
            let Ok(longer) = make_earliest(path, candidate, &Gesture::Buttons(variations[index].clone())) else {
                continue;
            };
            if !self.sets_off_more(&longer) {
                self.variations.insert(pair, VariationHistory { last_to_work: Some(index), ..history });
                return Ok(longer);
            } else if best.is_err() {
                history.last_to_work = Some(index);
                best = Ok(longer);
            }
        }
        history.fruitless_paths += 1;
        self.variations.insert(pair, history);
        best
    }

    /// Whether the inputs of a path go on to make a move that is not an `auto` transition.
    fn sets_off_more(&mut self, path: &Path) -> bool {
        let Some(next) = path.unprompted_move() else { return false };
        let is_auto = |candidate: &Candidate| candidate.next == next && candidate.transition.kind == InputKind::Auto;
        !self.candidates(path).iter().any(is_auto)
    }

    /// How much later a transition's window would have to close for its ability's cooldown to run out in it.
    pub fn cooldown_shortfall(&self, path: &Path, candidate: &Candidate) -> Option<Time> {
        let arrival = path.since_last_move().next()?;
        let left = arrival.actor.cooldown(self.library.name(candidate.ability?)).ok()?;
        if left == Time::ZERO || self.can_be_move_cancelled(path) {
            return None;
        }
        let ready_at = arrival.now + Time::FLICK + left;
        let last_chance = path.window_close(candidate.next.choice)? - Time::FLICK;
        (ready_at > last_chance).then(|| ready_at - last_chance)
    }

    /// Whether moving can keep the transitions after a path live past their windows.
    pub fn can_be_move_cancelled(&self, path: &Path) -> bool {
        let playing = path.last().moves[..path.moves.len()].iter().rev().find_map(|made| made.ability);
        playing.is_some_and(|ability| self.library.bundle().abilities[self.library.name(ability)].move_cancel.is_some())
    }

    /// Whether a move needs a tag that was not there at any instant of the path. No other timing will bring it.
    pub fn needs_absent_tag(&self, path: &Rc<Path>, candidate: &Candidate) -> bool {
        if matches!(candidate.next.choice, Choice::Opener(_)) {
            return false;
        }
        let snapshots = || path.lineage().flat_map(|path| &path.snapshots);
        let character_had = |tag: &TagName| snapshots().any(|snapshot| snapshot.actor.has_tag(tag));
        let target_had = |wanted: &TagName| {
            snapshots().any(|Simulation { host, .. }| {
                host.targets().flat_map(|target| host.tags(self.library, target)).any(|tag| is_under(tag, wanted))
            })
        };
        let ability = candidate.ability.map(|ability| &self.library.bundle().abilities[self.library.name(ability)]);
        lacks_needed_tag(&candidate.transition.tags, &character_had)
            || lacks_needed_tag(&candidate.transition.target_tags, &target_had)
            || ability.is_some_and(|ability| !ability.tags.required.iter().all(character_had))
    }
}

/// Whether a query is sure to fail for want of a tag that is never there.
fn lacks_needed_tag(query: &TagQuery, is_ever_there: &dyn Fn(&TagName) -> bool) -> bool {
    let never_holds = |test: &TagTest| match test {
        TagTest::Tag(tag) => !is_ever_there(tag),
        TagTest::Query(inner) => lacks_needed_tag(inner, is_ever_there),
        _ => false,
    };
    query.all.iter().any(never_holds) || (!query.any.is_empty() && query.any.iter().all(never_holds))
}

fn make_earliest(path: &Rc<Path>, candidate: &Candidate, gesture: &Gesture) -> Result<Rc<Path>, Obstacle> {
    let moments = if path.moves.is_empty() {
        // An opener needs time before it for a hold or a motion.
        let directions = candidate.transition.motion.as_ref().map_or(0, |motion| motion.directions.len());
        vec![candidate.transition.min_hold + MOTION_STEP.scaled(directions as f64), LATE_OPENER]
    } else {
        candidate.moments(path)
    };
    let at = path.earliest(gesture, candidate.next, &moments)?;
    path.with_gesture(candidate.next, gesture, at).ok_or(Obstacle::Other)
}
