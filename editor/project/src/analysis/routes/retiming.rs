//! Making a move that a path's own timing does not allow, by playing its earlier moves differently.
//!
//! A cooldown is waited out by making earlier moves later. Anything else is a search among seeded timings. That is
//! costly, so a timing that worked is tried first on later paths, and the search has a budget.

use std::collections::HashMap;
use std::rc::Rc;

use combowright_runtime::Time;
use combowright_runtime::assets::InputKind;
use fastrand::Rng;

use super::candidates::Candidate;
use super::explorer::{Explorer, MovePair};
use super::gesture::Gesture;
use super::path::Path;
use super::simulation::Move;

/// How many random timings are tried for a pair of moves, by the number of paths on which none has worked for it.
const ATTEMPTS: [usize; 4] = [150, 50, 20, 10];
/// How many random gestures are tried for each move of an attempt.
const GESTURES_PER_MOVE: usize = 12;
/// How many timings are remembered for a pair of moves.
const MOST_TIMINGS: usize = 4;
/// The instants that random timings may cost: this many at the start, and more for each route that is listed.
const STARTING_BUDGET: u64 = 100_000;
const BUDGET_PER_ROUTE: u64 = 10;
/// The instants that a pair of moves may always cost, until it has had a fruitless path.
const FIRST_TRY_BUDGET: u64 = 8000;

/// Finds other timings, and remembers them.
pub(super) struct Retimer {
    random: Rng,
    history: HashMap<MovePair, History>,
    instants_spent: u64,
}

/// How retiming has fared for one pair of moves.
#[derive(Default)]
struct History {
    /// The timings that worked, the newest first. Each has the last few moves of a path, and then the new one.
    timings: Vec<Vec<TimedMove>>,
    fruitless_paths: usize,
}

/// How one move was made.
struct TimedMove {
    what: Move,
    /// The gesture, unless the move came by itself.
    gesture: Option<Gesture>,
    /// How long after the move before it the gesture was complete.
    delay: Time,
}

impl TimedMove {
    /// The last move of a path.
    fn last_of(path: &Path) -> Option<Self> {
        let delay = path.gesture_done - path.parent.as_ref()?.arrived();
        Some(Self { what: *path.moves.last()?, gesture: path.gesture.clone(), delay })
    }

    fn make_after(&self, path: &Rc<Path>) -> Option<Rc<Path>> {
        match &self.gesture {
            Some(gesture) => make_at(path, self.what, gesture, path.arrived() + self.delay),
            None => path.followed_by(self.what),
        }
    }
}

impl Retimer {
    pub fn new() -> Self {
        Self { random: Rng::with_seed(0), history: HashMap::new(), instants_spent: 0 }
    }

    /// The path with one more move, and its earlier moves timed so that this works.
    pub fn retime(
        &mut self,
        explorer: &mut Explorer<'_>,
        path: &Rc<Path>,
        candidate: &Candidate,
        routes_listed: usize,
    ) -> Option<Rc<Path>> {
        if explorer.needs_absent_tag(path, candidate) {
            return None;
        }
        if let Some(shortfall) = explorer.cooldown_shortfall(path, candidate) {
            let delayable = since_activation(path, candidate);
            let mut total_slack = Time::ZERO;
            // The fewer moves are delayed, the more of the path is kept as it was measured.
            for first in (0..delayable.len()).rev() {
                total_slack += slack(explorer, &delayable[first]);
                if total_slack >= shortfall
                    && let Some(found) = wait_out_cooldown(explorer, &delayable[first..], candidate, shortfall)
                {
                    return Some(found);
                }
            }
            if total_slack < shortfall {
                return None;
            }
        }
        let pair = MovePair::new(path, candidate);
        let timings = &self.history.entry(pair).or_default().timings;
        if let Some(found) = timings.iter().find_map(|timing| repeat(path, timing)) {
            return Some(found);
        }
        let budget = (STARTING_BUDGET + BUDGET_PER_ROUTE * routes_listed as u64).saturating_sub(self.instants_spent);
        let instants_before = explorer.instants_run();
        let found = self.try_random_timings(explorer, path, candidate, budget);
        self.instants_spent += explorer.instants_run() - instants_before;
        found
    }

    fn try_random_timings(
        &mut self,
        explorer: &mut Explorer<'_>,
        path: &Rc<Path>,
        candidate: &Candidate,
        budget: u64,
    ) -> Option<Rc<Path>> {
        let history = self.history.entry(MovePair::new(path, candidate)).or_default();
        let attempts = ATTEMPTS[history.fruitless_paths.min(ATTEMPTS.len() - 1)];
        // No one move may use the budget up.
        let least = if history.fruitless_paths == 0 { FIRST_TRY_BUDGET } else { 0 };
        let allowed = least.max(budget / 4);
        let stop_at = explorer.instants_run() + allowed;
        let lineage: Vec<_> = path.lineage().collect();
        for attempt in 0..attempts {
            if explorer.instants_run() >= stop_at {
                break;
            }
            // The attempts take turns to go back by no move, by one, and so on to the start.
            let moves_back = attempt % lineage.len();
            let moves = [&path.moves[path.moves.len() - moves_back..], &[candidate.next]].concat();
            if let Some(found) = make_at_random(explorer, lineage[moves_back], &moves, &mut self.random) {
                let mut timing: Vec<_> =
                    found.lineage().take(moves.len()).filter_map(|path| TimedMove::last_of(path)).collect();
                timing.reverse();
                history.timings.insert(0, timing);
                history.timings.truncate(MOST_TIMINGS);
                history.fruitless_paths = 0;
                return Some(found);
            }
        }
        history.fruitless_paths += 1;
        None
    }
}

/// Plays the end of a path, and the move after it, with a timing that worked before.
fn repeat(path: &Rc<Path>, timing: &[TimedMove]) -> Option<Rc<Path>> {
    let moves_back = timing.len().checked_sub(1)?;
    let start = path.lineage().nth(moves_back)?;
    let is_same_ending = path.moves[start.moves.len()..].iter().zip(timing).all(|(own, timed)| *own == timed.what);
    if !is_same_ending {
        return None;
    }
    timing.iter().try_fold(start.clone(), |path, timed| timed.make_after(&path))
}

fn make_at(path: &Rc<Path>, next: Move, gesture: &Gesture, at: Time) -> Option<Rc<Path>> {
    if at <= path.gesture_done {
        return None;
    }
    path.probe(gesture, at, next).ok()?;
    path.with_gesture(next, gesture, at)
}

/// The paths that end in each move since the candidate's ability last activated, the shortest first.
fn since_activation(path: &Rc<Path>, candidate: &Candidate) -> Vec<Rc<Path>> {
    let made = &path.last().moves[..path.moves.len()];
    let moves_since = made.iter().rev().take_while(|made| made.ability != candidate.ability).count();
    let mut paths: Vec<_> = path.lineage().take(moves_since).cloned().collect();
    paths.reverse();
    paths
}

/// The most by which a path's last move could be made later.
fn slack(explorer: &mut Explorer<'_>, path: &Path) -> Time {
    let Some((parent, &last)) = path.parent.as_ref().zip(path.moves.last()) else { return Time::ZERO };
    if explorer.candidate(parent, last).is_some_and(|candidate| candidate.is_automatic()) {
        return Time::ZERO;
    }
    match parent.window_close(last.choice) {
        Some(close) if close < Time::NEVER && !explorer.can_be_move_cancelled(parent) => {
            (close - Time::FLICK - path.arrived()).max(Time::ZERO)
        }
        // A held wind-up or a movement cancel can go on for longer than any window says.
        _ => Time::LIMIT,
    }
}

/// Makes each of the `delayable` moves later until the cooldown has the time that it lacked, and then the candidate.
fn wait_out_cooldown(
    explorer: &mut Explorer<'_>,
    delayable: &[Rc<Path>],
    candidate: &Candidate,
    shortfall: Time,
) -> Option<Rc<Path>> {
    let mut path = delayable.first()?.parent.clone()?;
    for original in delayable {
        let timed = TimedMove::last_of(original)?;
        let gained = path.arrived() - original.parent.as_ref()?.arrived();
        let wanted = (shortfall - gained).max(Time::ZERO);
        path = match make_later(&path, &timed, wanted) {
            Some(later) => later,
            None => {
                let candidate = explorer.candidate(&path, timed.what)?;
                explorer.extend(&path, &candidate).ok()?
            }
        };
    }
    explorer.extend(&path, candidate).ok()
}

/// Makes a move up to `wanted` later than it was made before.
fn make_later(path: &Rc<Path>, timed: &TimedMove, wanted: Time) -> Option<Rc<Path>> {
    let gesture = timed.gesture.as_ref()?;
    let as_before = path.arrived() + timed.delay;
    let latest = (as_before + wanted).min(path.window_close(timed.what.choice)? - Time::FLICK);
    let before_each_change = path.moments(&[]).into_iter().rev().map(|moment| moment - Time::FLICK);
    let fallbacks = before_each_change.filter(|&at| as_before < at && at < latest);
    [latest].into_iter().chain(fallbacks).find_map(|at| make_at(path, timed.what, gesture, at))
}

fn make_at_random(explorer: &mut Explorer<'_>, start: &Rc<Path>, moves: &[Move], random: &mut Rng) -> Option<Rc<Path>> {
    let mut path = start.clone();
    for &next in moves {
        let candidate = explorer.candidate(&path, next)?;
        path = make_one_at_random(&path, &candidate, random)?;
    }
    Some(path)
}

fn make_one_at_random(path: &Rc<Path>, candidate: &Candidate, random: &mut Rng) -> Option<Rc<Path>> {
    /// An opener comes late, which leaves room for any hold before it.
    const OPENER_AT: Time = Time::from_millis(1500);
    const AFTER_LAST_MOMENT: Time = Time::from_millis(1000);

    let is_auto = candidate.transition.kind == InputKind::Auto;
    if path.unprompted_move() == Some(candidate.next) && (is_auto || random.bool()) {
        return path.followed_by(candidate.next);
    } else if candidate.is_automatic() {
        return None;
    }
    let moments = if path.moves.is_empty() { vec![OPENER_AT] } else { path.moments(&candidate.moments(path)) };
    (0..GESTURES_PER_MOVE).find_map(|_| {
        let gesture = match &candidate.gesture {
            Gesture::Buttons(buttons) if candidate.next.charge_level.is_none() && random.u8(..4) > 0 => {
                Gesture::Buttons(buttons.random(&candidate.transition, random))
            }
            plainest => plainest.clone(),
        };
        let index = random.usize(..moments.len());
        let from = moments[index];
        let to = moments.get(index + 1).copied().unwrap_or(from + AFTER_LAST_MOMENT);
        let between = from + (to - from).scaled(random.f64());
        let at = random.choice([from, to - Time::FLICK, between])?;
        make_at(path, candidate.next, &gesture, at)
    })
}
