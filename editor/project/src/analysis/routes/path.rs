//! A sequence of moves with the cues that make it, and finding when a gesture makes one more.

use std::ops::Range;
use std::rc::Rc;

use combowright_runtime::assets::Cue;
use combowright_runtime::{Reason, Time};

use super::gesture::Gesture;
use super::trial::{Move, Trial};

/// How many instants are followed after one move.
const PATIENCE: usize = 600;

pub(super) struct Path {
    pub parent: Option<Rc<Path>>,
    pub moves: Vec<Move>,
    pub cues: Vec<Cue>,
    /// The gesture for the last move, unless that came by itself.
    pub gesture: Option<Gesture>,
    /// When the latest gesture was complete. The next comes after it.
    pub anchor: Time,
    /// The character after each instant, from before the last gesture until all is over or one more move is made.
    pub trials: Vec<Trial>,
    pub is_over: bool,
}

/// What came of a gesture at one moment: when the move was made, or else why not.
pub(super) type Probe = Result<Time, Option<Reason>>;

impl Path {
    pub fn root(start: Trial) -> Rc<Self> {
        Rc::new(Self {
            parent: None,
            moves: Vec::new(),
            cues: Vec::new(),
            gesture: None,
            anchor: start.now,
            trials: vec![start],
            is_over: true,
        })
    }

    pub fn last(&self) -> &Trial {
        &self.trials[self.trials.len() - 1]
    }

    /// The move that follows with no further input.
    pub fn sequel(&self) -> Option<Move> {
        self.last().moves.get(self.moves.len()).map(|&(made, ..)| made)
    }

    fn before(&self, time: Time) -> &Trial {
        match (self.trials.iter().rfind(|trial| trial.now < time), &self.parent) {
            (Some(trial), _) => trial,
            (None, Some(parent)) => parent.before(time),
            (None, None) => &self.trials[0],
        }
    }

    fn strays(&self, trial: &Trial, next: Move) -> bool {
        trial.moves.iter().zip(self.moves.iter().chain([&next])).any(|((made, ..), wanted)| made != wanted)
    }

    pub fn probe(&self, gesture: &Gesture, at: Time, next: Move) -> Probe {
        let (cues, first) = gesture.added(&self.cues, at).ok_or(None)?;
        let (mut trial, mut events) = (self.before(first).clone(), Vec::new());
        trial.account.refusal = None;
        for _ in 0..PATIENCE {
            if let Some(&(_, made, _)) = trial.moves.get(self.moves.len()) {
                return if self.strays(&trial, next) { Err(None) } else { Ok(made) };
            }
            let actor = &trial.actor;
            let is_spent = gesture.is_press()
                && trial.now >= at
                && actor.buffer().next().is_none()
                && actor.queued().is_none()
                && actor.charging().is_none();
            if is_spent || self.strays(&trial, next) || !trial.step(&cues, &mut events) {
                break;
            }
        }
        Err(trial.account.refusal)
    }

    /// The path with one more move: by a gesture at a moment, or with none as it comes by itself.
    pub fn longer(self: &Rc<Self>, next: Move, how: Option<(&Gesture, Time)>) -> Option<Rc<Self>> {
        let (cues, mut trial) = match how {
            Some((gesture, at)) => {
                gesture.added(&self.cues, at).map(|(cues, first)| (cues, self.before(first).clone()))?
            }
            None => (self.cues.clone(), self.last().clone()),
        };
        let (moves, mut trials, mut events) = ([&self.moves[..], &[next]].concat(), vec![trial.clone()], Vec::new());
        let mut is_over = false;
        while trial.moves.len() <= moves.len() && trials.len() < PATIENCE && !is_over {
            is_over = !trial.step(&cues, &mut events);
            trials.extend((!is_over).then(|| trial.clone()));
        }
        let (gesture, anchor) = (how.map(|(gesture, _)| gesture.clone()), how.map_or(self.anchor, |(_, at)| at));
        (trial.moves.len() >= moves.len() && !self.strays(&trial, next))
            .then(|| Rc::new(Self { parent: Some(self.clone()), moves, cues, gesture, anchor, trials, is_over }))
    }

    /// The character when all is over, or else just before it goes on by itself to another ability, with when it does.
    pub fn played_out(&self) -> (Trial, Option<Time>) {
        let mut trial =
            self.trials.iter().rfind(|trial| trial.moves.len() == self.moves.len()).unwrap_or(self.last()).clone();
        for _ in 0..if self.is_over { 0 } else { PATIENCE } {
            let mut next = trial.clone();
            if !next.step(&self.cues, &mut Vec::new()) {
                return (trial, None);
            } else if next.moves[trial.moves.len()..].iter().any(|(.., ability)| ability.is_some()) {
                return (trial, Some(next.now));
            }
            trial = next;
        }
        let cut = (!self.is_over).then_some(trial.now + Time::FLICK);
        (trial, cut)
    }

    /// When the last move was made.
    pub fn arrived(&self) -> Time {
        self.moves.len().checked_sub(1).map_or(Time::ZERO, |last| self.last().moves[last].1)
    }

    /// The moments from which what a gesture does can change, in order.
    pub fn moments(&self, more: &[Time]) -> Vec<Time> {
        let earliest = self.anchor + Time::FLICK;
        let own = self
            .trials
            .iter()
            .map(|trial| trial.now)
            .chain(more.iter().copied())
            .chain([earliest, self.arrived() - Time::FLICK]);
        let mut moments: Vec<_> = own.filter(|&moment| moment >= earliest).collect();
        moments.sort();
        moments.dedup();
        moments
    }

    /// The moment that makes a move soonest. Of equals it is one at which the input does not have to wait.
    pub fn earliest(&self, gesture: &Gesture, next: Move, more: &[Time]) -> Result<Time, Option<Reason>> {
        let (arrived, mut refusal) = (self.arrived(), None);
        let (before, after): (Vec<_>, Vec<_>) = self.moments(more).into_iter().partition(|&moment| moment < arrived);
        for at in after.into_iter().chain(before) {
            match self.probe(gesture, at, next) {
                Ok(made) => {
                    return Ok(if made > at && self.probe(gesture, made, next) == Ok(made) { made } else { at });
                }
                Err(reason) => {
                    refusal = reason.filter(|r| matches!(r, Reason::Cost { .. } | Reason::Cooldown { .. })).or(refusal)
                }
            }
        }
        Err(refusal)
    }

    /// The stretches of time in which a gesture makes a move. One with no end goes on to [`Time::NEVER`].
    pub fn tolerance(&self, gesture: &Gesture, next: Move, more: &[Time]) -> Vec<Range<Time>> {
        let mut moments = self.moments(more);
        moments.extend(moments.last().map(|&last| last + Time::from_millis(10_000)));
        let probes: Vec<_> = moments.into_iter().map(|at| (at, self.probe(gesture, at, next))).collect();
        let mut edges: Vec<_> =
            probes.first().filter(|(_, probe)| probe.is_ok()).map(|&(at, _)| at).into_iter().collect();
        for &[(mut low, before), (mut high, after)] in
            probes.array_windows().filter(|[before, after]| before.1.is_ok() != after.1.is_ok())
        {
            // The runtime says by how much a press was early, and a window closes on one of the moments.
            let hint = if let Err(Some(Reason::Early { by, .. })) = before { low + by } else { high };
            let mut guesses = [hint, hint - Time::FLICK, low + Time::FLICK].into_iter();
            while high - low > Time::FLICK {
                let middle = guesses
                    .find(|&guess| low < guess && guess < high)
                    .unwrap_or(Time::from_flicks(low.flicks().midpoint(high.flicks())));
                if self.probe(gesture, middle, next).is_ok() == after.is_ok() { high = middle } else { low = middle }
            }
            edges.push(high);
        }
        edges
            .chunks(2)
            .map(|pair| pair[0] - gesture.lead()..pair.get(1).map_or(Time::NEVER, |&end| end - gesture.lead()))
            .collect()
    }
}
