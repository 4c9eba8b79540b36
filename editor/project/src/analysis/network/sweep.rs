//! How often each link of a recording holds, as the network or the player gets worse.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_runtime::assets::{InputKind, Recording};
use combowright_runtime::{Library, Time, TransitionRef};

use super::attempt::Attempt;
use super::{Link, NetRun};
use crate::analysis::preview::{LIMIT, strokes};
use crate::editing::graph::Wire;

const TRIALS: u64 = 60;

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
        ["Ping, ms", "Jitter, ms", "Timing error, ms", "Frames a second"][self as usize]
    }

    fn amounts(self) -> &'static [u16] {
        match self {
            Self::Ping => &[0, 20, 40, 60, 80, 120, 160, 220, 300],
            Self::Jitter | Self::TimingError => &[0, 10, 20, 40, 60, 80, 100, 150],
            Self::FrameRate => &[10, 15, 20, 30, 60, 120],
        }
    }
}

/// For one link and one stress: amounts, each with the share of the tries that reached the link in which it held.
pub type Curve = Vec<(f64, f64)>;

pub struct Sweep {
    /// Each transition that a press makes: when, and which.
    pub links: Vec<(Time, TransitionRef)>,
    /// By stress, then by link.
    pub curves: [Vec<Curve>; 4],
}

/// The recording as a player or a frame rate would have changed it, and where each of the player's times went. A press
/// takes its release along.
fn disturbed(
    recording: &Recording,
    stress: Stress,
    amount: f64,
    random: &mut fastrand::Rng,
) -> (Recording, BTreeMap<Time, Time>) {
    // Room for the first press to come early.
    const LEAD: Time = Time::from_millis(1000);
    let (mut new, phase) = (recording.clone(), random.f64());
    new.duration = new.duration.map(|duration| duration + LEAD);
    // A direction entered with a press goes with it.
    let (mut errors, mut moved) = (BTreeMap::new(), BTreeMap::new());
    for stroke in strokes::strokes(&recording.inputs)
        .into_iter()
        .filter(|stroke| strokes::pressed(&recording.inputs[stroke.cue]).is_some())
    {
        let normal = (0..12).map(|_| random.f64()).sum::<f64>() - 6.0;
        let error =
            *errors.entry(recording.inputs[stroke.cue].t).or_insert(Time::from_seconds(normal * amount / 1000.0));
        errors.extend(stroke.release.map(|release| (recording.inputs[release].t, error)));
    }
    for cue in &mut new.inputs {
        let t = LEAD
            + match stress {
                _ if !strokes::is_players(cue) => cue.t,
                Stress::FrameRate => Time::from_seconds(((cue.t.seconds() * amount - phase).ceil() + phase) / amount),
                _ => cue.t + errors.get(&cue.t).copied().unwrap_or_default(),
            };
        moved.extend(strokes::is_players(cue).then_some((cue.t, t)));
        cue.t = t;
    }
    new.inputs.sort_by_key(|cue| cue.t);
    (new, moved)
}

impl Sweep {
    /// The ping is swept at the link's jitter and loss, and the jitter at its ping; the player is tried offline.
    /// `proceed` is told the share done, and cancels by saying no.
    pub fn new(
        library: &Arc<Library>,
        recording: &Recording,
        link: Link,
        proceed: &dyn Fn(f32) -> bool,
    ) -> Option<Self> {
        let intended = Attempt::offline(library, recording)?.fired;
        let is_players = |&index: &usize| {
            let (combo, wire) = Wire::of_event(intended[index].transition, library);
            library
                .bundle()
                .combos
                .get(&*combo.id)
                .and_then(|combo| wire.transition(combo))
                .is_some_and(|transition| transition.kind != InputKind::Auto)
        };
        let places: Vec<_> = (0..intended.len()).filter(is_players).collect();
        let mut curves = Stress::ALL.map(|_| vec![Curve::new(); places.len()]);
        let points: Vec<_> = Stress::ALL
            .into_iter()
            .flat_map(|stress| stress.amounts().iter().map(move |&amount| (stress, amount)))
            .collect();
        for (done, &(stress, amount)) in points.iter().enumerate() {
            let trial = |attempt| {
                let online = |link| {
                    let run = NetRun::new(library, recording, link, attempt, LIMIT).ok()?;
                    Some(Attempt::online(&run).held(&intended, |at| at))
                };
                let held = match stress {
                    Stress::Ping => online(Link { ping: Time::from_millis(amount.into()), ..link }),
                    Stress::Jitter => online(Link { jitter: Time::from_millis(amount.into()), ..link }),
                    _ => {
                        let (recording, moved) =
                            disturbed(recording, stress, amount.into(), &mut fastrand::Rng::with_seed(attempt));
                        Attempt::offline(library, &recording)
                            .map(|played| played.held(&intended, |at| moved.get(&at).copied().unwrap_or(at)))
                    }
                };
                proceed(done as f32 / points.len() as f32).then_some(held.unwrap_or(0))
            };
            let lengths: Vec<_> = (0..TRIALS).map(trial).collect::<Option<_>>()?;
            let count = |least: usize| lengths.iter().filter(|&&length| length >= least).count() as f64;
            for (index, &place) in places.iter().enumerate() {
                let reached = count(index.checked_sub(1).map_or(0, |before| places[before] + 1));
                curves[stress as usize][index]
                    .extend((reached > 0.0).then(|| (f64::from(amount), count(place + 1) / reached)));
            }
        }
        Some(Self {
            links: places.into_iter().map(|place| (intended[place].at, intended[place].transition)).collect(),
            curves,
        })
    }

    /// The link that holds least often over all the stresses, unless every link always holds.
    pub fn weakest(&self) -> Option<usize> {
        let misses =
            |link: usize| self.curves.iter().flat_map(|curves| &curves[link]).map(|(_, held)| 1.0 - held).sum::<f64>();
        (0..self.links.len())
            .rev()
            .filter(|&link| misses(link) > 0.0)
            .max_by(|&one, &other| misses(one).total_cmp(&misses(other)))
    }
}
