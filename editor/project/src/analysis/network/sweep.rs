//! How often each transition of a recording holds, as the network or the player gets worse.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{InputKind, Recording};
use combowright_runtime::{Library, Time, TransitionRef};
use fastrand::Rng;

use super::attempt::{Attempt, Fired};
use super::{Connection, OnlineReplay};
use crate::analysis::preview::{LIMIT, strokes};
use crate::editing::graph::TransitionKey;

/// How often the recording is played at each amount of each stress.
const ATTEMPTS: u64 = 60;
/// A disturbed recording starts this late, which leaves room for its first press to come early.
const LEAD_IN: Time = Time::from_millis(1000);

/// Something that makes a transition harder to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stress {
    Ping,
    Jitter,
    /// The standard deviation of each press's time.
    TimingError,
    /// Input is read once a frame.
    FrameRate,
}

impl Stress {
    pub const ALL: [Self; 4] = [Self::Ping, Self::Jitter, Self::TimingError, Self::FrameRate];

    pub fn title(self) -> &'static str {
        match self {
            Self::Ping => "Ping, ms",
            Self::Jitter => "Jitter, ms",
            Self::TimingError => "Timing error, ms",
            Self::FrameRate => "Frames a second",
        }
    }

    /// The amounts that are tried, in the unit of its title.
    fn amounts(self) -> &'static [u16] {
        match self {
            Self::Ping => &[0, 20, 40, 60, 80, 120, 160, 220, 300],
            Self::Jitter | Self::TimingError => &[0, 10, 20, 40, 60, 80, 100, 150],
            Self::FrameRate => &[10, 15, 20, 30, 60, 120],
        }
    }
}

/// How one transition fares under one stress. Each point is an amount, and the share of attempts in which the
/// transition held, of those that reached it.
pub type Curve = Vec<(f64, f64)>;

/// A recording, played many times under each stress.
pub struct Sweep {
    /// Each transition that a press makes, with when it fires offline.
    pub transitions: Vec<(Time, TransitionRef)>,
    /// The curves, by stress and then by transition.
    pub curves: [Vec<Curve>; 4],
}

impl Sweep {
    /// The ping is swept at the connection's jitter and loss, and the jitter at its ping. The player is tried offline.
    /// `proceed` is told the share done, and cancels by saying no.
    pub fn new(
        library: &Arc<Library>,
        recording: &Recording,
        connection: Connection,
        proceed: &dyn Fn(f32) -> bool,
    ) -> Option<Self> {
        let intended = Attempt::offline(library, recording)?.fired;
        let trial = Trial { library, recording, connection, intended: &intended };
        let pressed: Vec<_> = (0..intended.len()).filter(|&index| needs_input(library, &intended[index])).collect();
        let point_count: usize = Stress::ALL.iter().map(|stress| stress.amounts().len()).sum();
        let mut points_done = 0;
        let mut curves = Stress::ALL.map(|_| vec![Curve::new(); pressed.len()]);
        for (stress, curves) in Stress::ALL.into_iter().zip(&mut curves) {
            for &amount in stress.amounts() {
                let mut held_counts = Vec::new();
                for attempt in 0..ATTEMPTS {
                    held_counts.push(trial.held(stress, amount, attempt).unwrap_or(0));
                    if !proceed(points_done as f32 / point_count as f32) {
                        return None;
                    }
                }
                add_points(curves, &pressed, amount, &held_counts);
                points_done += 1;
            }
        }
        let transitions = pressed.into_iter().map(|index| (intended[index].at, intended[index].transition)).collect();
        Some(Self { transitions, curves })
    }

    /// The transition that holds least often over all the stresses, unless every one always holds.
    pub fn weakest(&self) -> Option<usize> {
        let misses = |index: usize| -> f64 {
            self.curves.iter().flat_map(|curves| &curves[index]).map(|(_, held)| 1.0 - held).sum()
        };
        let missed = (0..self.transitions.len()).rev().filter(|&index| misses(index) > 0.0);
        missed.max_by(|&one, &other| misses(one).total_cmp(&misses(other)))
    }
}

fn needs_input(library: &Library, fired: &Fired) -> bool {
    let (combo, transition_key) = TransitionKey::of_event(fired.transition, library);
    let transition = library.bundle().combos.get(&*combo.id).and_then(|combo| transition_key.transition(combo));
    transition.is_some_and(|transition| transition.kind != InputKind::Auto)
}

/// Adds a point to the curve of each `pressed` transition that an attempt reached. `held_counts` says how many of the
/// intended transitions held in each attempt.
fn add_points(curves: &mut [Curve], pressed: &[usize], amount: u16, held_counts: &[usize]) {
    let attempts_holding = |least: usize| held_counts.iter().filter(|&&count| count >= least).count() as f64;
    let mut reached = attempts_holding(0);
    for (curve, &index) in curves.iter_mut().zip(pressed) {
        let held = attempts_holding(index + 1);
        if reached > 0.0 {
            curve.push((f64::from(amount), held / reached));
        }
        reached = held;
    }
}

/// A recording, and the transitions that it makes when nothing disturbs it.
struct Trial<'a> {
    library: &'a Arc<Library>,
    recording: &'a Recording,
    connection: Connection,
    intended: &'a [Fired],
}

impl Trial<'_> {
    /// How many of the intended transitions hold in one attempt.
    fn held(&self, stress: Stress, amount: u16, attempt: u64) -> Option<usize> {
        let millis = Time::from_millis(amount.into());
        match stress {
            Stress::Ping => self.held_online(Connection { ping: millis, ..self.connection }, attempt),
            Stress::Jitter => self.held_online(Connection { jitter: millis, ..self.connection }, attempt),
            Stress::TimingError | Stress::FrameRate => self.held_offline(stress, amount.into(), attempt),
        }
    }

    fn held_online(&self, connection: Connection, attempt: u64) -> Option<usize> {
        let run = OnlineReplay::new(self.library, self.recording, connection, attempt, LIMIT).ok()?;
        Some(Attempt::online(&run).held(self.intended, |at| at))
    }

    fn held_offline(&self, stress: Stress, amount: f64, attempt: u64) -> Option<usize> {
        let random = &mut Rng::with_seed(attempt);
        let frame_offset = random.f64();
        let errors = timing_errors(self.recording, amount, random);
        let moved = |at: Time| match stress {
            Stress::FrameRate => {
                let next_frame = (at.seconds() * amount - frame_offset).ceil() + frame_offset;
                LEAD_IN + Time::from_seconds(next_frame / amount)
            }
            _ => LEAD_IN + at + errors.get(&at).copied().unwrap_or_default(),
        };
        let mut disturbed = self.recording.clone();
        disturbed.duration = disturbed.duration.map(|duration| duration + LEAD_IN);
        for cue in &mut disturbed.inputs {
            cue.t = if strokes::is_players(cue) { moved(cue.t) } else { LEAD_IN + cue.t };
        }
        disturbed.inputs.sort_by_key(|cue| cue.t);
        Some(Attempt::offline(self.library, &disturbed)?.held(self.intended, moved))
    }
}

/// How far off the player is at the time of each press. Its release, and a direction entered with it, are off alike.
fn timing_errors(recording: &Recording, deviation_millis: f64, random: &mut Rng) -> BTreeMap<Time, Time> {
    let cues = &recording.inputs;
    let mut errors = BTreeMap::new();
    for stroke in strokes::strokes(cues).into_iter().filter(|stroke| strokes::pressed(&cues[stroke.cue]).is_some()) {
        // Twelve uniform numbers add up to nearly a normal one.
        let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let error = *errors.entry(cues[stroke.cue].t).or_insert(Time::from_seconds(normal * deviation_millis / 1000.0));
        if let Some(release) = stroke.release {
            errors.insert(cues[release].t, error);
        }
    }
    errors
}
