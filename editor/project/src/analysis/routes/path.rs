//! A sequence of moves with the cues that make it, and finding when a gesture makes one more.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::Cue;
use combowright_runtime::{Reason, Time};

use super::RouteTransition;
use super::gesture::Gesture;
use super::simulation::{Choice, Move, Simulation};

/// The most instants that are followed after one move.
const MOST_INSTANTS: usize = 600;

/// A sequence of moves that has been played.
pub(super) struct Path {
    /// The same without its last move.
    pub parent: Option<Rc<Path>>,
    pub moves: Vec<Move>,
    pub cues: Vec<Cue>,
    /// The gesture for the last move, unless that came by itself.
    pub gesture: Option<Gesture>,
    /// When the latest gesture was complete. The next comes after it.
    pub gesture_done: Time,
    /// The character after each instant, from before the last gesture until all is over or one more move is made.
    pub snapshots: Vec<Simulation>,
    /// Whether nothing more happens after the last snapshot.
    pub is_over: bool,
    /// The last move's tolerance, once it has been measured.
    pub last_transition: OnceCell<Option<Arc<RouteTransition>>>,
}

/// What came of a gesture at one moment: when the move was made, or else why it was not, if the runtime said.
pub(super) type Probe = Result<Time, Option<Reason>>;

/// A path that has been played to its end.
pub(super) struct Ending {
    pub simulation: Simulation,
    /// When it was stopped, because it would have gone on by itself to another ability.
    pub cut_at: Option<Time>,
}

impl Path {
    /// The path with no moves.
    pub fn root(start: Simulation) -> Rc<Self> {
        Rc::new(Self {
            parent: None,
            moves: Vec::new(),
            cues: Vec::new(),
            gesture: None,
            gesture_done: start.now,
            snapshots: vec![start],
            is_over: true,
            last_transition: OnceCell::new(),
        })
    }

    /// This path, and then each shorter one that it grew from.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |path| path.parent.as_ref())
    }

    pub fn last(&self) -> &Simulation {
        &self.snapshots[self.snapshots.len() - 1]
    }

    /// The snapshots from the last move until the next.
    pub fn since_last_move(&self) -> impl DoubleEndedIterator<Item = &Simulation> {
        self.snapshots.iter().filter(|snapshot| snapshot.moves.len() == self.moves.len())
    }

    /// The move that follows with no further input.
    pub fn unprompted_move(&self) -> Option<Move> {
        self.last().moves.get(self.moves.len()).map(|made| made.what)
    }

    /// When the last move was made.
    pub fn arrived(&self) -> Time {
        self.moves.len().checked_sub(1).map_or(Time::ZERO, |last| self.last().moves[last].at)
    }

    /// When the window of a transition closes after the last move, if it ever opens.
    pub fn window_close(&self, choice: Choice) -> Option<Time> {
        let windows = self.since_last_move().flat_map(|snapshot| snapshot.actor.windows());
        windows.filter(|window| Choice::from(window.transition) == choice).map(|window| window.closes).max()
    }

    fn snapshot_before(&self, time: Time) -> &Simulation {
        match (self.snapshots.iter().rfind(|snapshot| snapshot.now < time), &self.parent) {
            (Some(snapshot), _) => snapshot,
            (None, Some(parent)) => parent.snapshot_before(time),
            (None, None) => &self.snapshots[0],
        }
    }

    /// Whether a simulation has made a move other than this path's and then `next`.
    fn has_strayed(&self, simulation: &Simulation, next: Move) -> bool {
        let wanted = self.moves.iter().chain([&next]);
        simulation.moves.iter().zip(wanted).any(|(made, wanted)| made.what != *wanted)
    }

    /// Tries a gesture that is complete at one moment, only for as long as it could still make the move.
    pub fn probe(&self, gesture: &Gesture, at: Time, next: Move) -> Probe {
        let added = gesture.added(&self.cues, at).ok_or(None)?;
        let mut simulation = self.snapshot_before(added.differs_from).clone();
        simulation.refusal = None;
        let mut events = Vec::new();
        for _ in 0..MOST_INSTANTS {
            let has_strayed = self.has_strayed(&simulation, next);
            if let Some(made) = simulation.moves.get(self.moves.len()) {
                return if has_strayed { Err(None) } else { Ok(made.at) };
            }
            let actor = &simulation.actor;
            let is_waiting = actor.buffer().next().is_some() || actor.queued().is_some() || actor.charging().is_some();
            let is_spent = gesture.is_press() && simulation.now >= at && !is_waiting;
            if is_spent || has_strayed || !simulation.step(&added.cues, &mut events) {
                break;
            }
        }
        Err(simulation.refusal)
    }

    /// The path with one more move, which comes by itself.
    pub fn followed_by(self: &Rc<Self>, next: Move) -> Option<Rc<Self>> {
        self.play_on(next, self.cues.clone(), self.last().clone()).map(Rc::new)
    }

    /// The path with one more move, made by a gesture that is complete at a moment.
    pub fn with_gesture(self: &Rc<Self>, next: Move, gesture: &Gesture, at: Time) -> Option<Rc<Self>> {
        let added = gesture.added(&self.cues, at)?;
        let start = self.snapshot_before(added.differs_from).clone();
        let longer = self.play_on(next, added.cues, start)?;
        Some(Rc::new(Self { gesture: Some(gesture.clone()), gesture_done: at, ..longer }))
    }

    pub fn play_on(self: &Rc<Self>, next: Move, cues: Vec<Cue>, mut simulation: Simulation) -> Option<Self> {
        let moves = [&self.moves[..], &[next]].concat();
        let mut snapshots = vec![simulation.clone()];
        let mut events = Vec::new();
        let mut is_over = false;
        while simulation.moves.len() <= moves.len() && snapshots.len() < MOST_INSTANTS {
            if !simulation.step(&cues, &mut events) {
                is_over = true;
                break;
            }
            snapshots.push(simulation.clone());
        }
        if simulation.moves.len() < moves.len() || self.has_strayed(&simulation, next) {
            return None;
        }
        Some(Self {
            parent: Some(self.clone()),
            moves,
            cues,
            gesture: None,
            gesture_done: self.gesture_done,
            snapshots,
            is_over,
            last_transition: OnceCell::new(),
        })
    }

    /// Plays on until all is over, or until just before the character goes on by itself to another ability.
    pub fn played_out(&self) -> Ending {
        let mut simulation = self.since_last_move().next_back().unwrap_or(self.last()).clone();
        if self.is_over {
            return Ending { simulation, cut_at: None };
        }
        for _ in 0..MOST_INSTANTS {
            let mut next = simulation.clone();
            if !next.step(&self.cues, &mut Vec::new()) {
                return Ending { simulation, cut_at: None };
            } else if next.moves[simulation.moves.len()..].iter().any(|made| made.ability.is_some()) {
                return Ending { simulation, cut_at: Some(next.now) };
            }
            simulation = next;
        }
        Ending { cut_at: Some(simulation.now + Time::FLICK), simulation }
    }

    /// The moments from which what a gesture does can change, in order. `more` are added to the path's own.
    pub fn moments(&self, more: &[Time]) -> Vec<Time> {
        let earliest = self.gesture_done + Time::FLICK;
        let mut moments: Vec<_> = self.snapshots.iter().map(|snapshot| snapshot.now).collect();
        moments.extend(more);
        moments.extend([earliest, self.arrived() - Time::FLICK]);
        moments.retain(|&moment| moment >= earliest);
        moments.sort();
        moments.dedup();
        moments
    }

    /// The moment at which a gesture makes a move soonest. A failure is blamed on a cost or a cooldown, if one was met.
    pub fn earliest(&self, gesture: &Gesture, next: Move, more: &[Time]) -> Result<Time, Option<Reason>> {
        let arrived = self.arrived();
        let (before, after): (Vec<_>, Vec<_>) = self.moments(more).into_iter().partition(|&moment| moment < arrived);
        let mut refusal = None;
        for at in after.into_iter().chain(before) {
            match self.probe(gesture, at, next) {
                Ok(made) => return Ok(self.without_waiting(gesture, next, at, made)),
                Err(reason @ Some(Reason::Cost { .. } | Reason::Cooldown { .. })) => refusal = reason,
                Err(_) => {}
            }
        }
        Err(refusal)
    }

    /// The best moment for a gesture that was complete `at`, and made its move only later.
    fn without_waiting(&self, gesture: &Gesture, next: Move, at: Time, made: Time) -> Time {
        if made <= at {
            return at;
        } else if self.probe(gesture, made, next) == Ok(made) {
            return made;
        }
        // A press that waits for a chord is late by that wait, unless it is made that much sooner.
        let sooner = (at - (made - at)).max(self.gesture_done + Time::FLICK);
        if self.probe(gesture, sooner, next).is_ok_and(|made_sooner| made_sooner < made) { sooner } else { at }
    }
}
