//! A recording's cues as the lanes edit them: a press together with its release.

use std::collections::BTreeMap;

use combowright_runtime::assets::{Cue, CueAction};
use combowright_runtime::{Input, InputName, Time};

use crate::{Edit, Key};

/// How long a tap is held.
pub const TAP: Time = Time::from_millis(50);

/// One cue, or a press and its release, by their places in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keystroke {
    pub cue: usize,
    pub release: Option<usize>,
}

pub fn cue(t: Time, input: Input) -> Cue {
    Cue::new(t, CueAction::Input(input))
}

/// Whether a player gives this cue. The game gives the others.
pub fn is_players(cue: &Cue) -> bool {
    matches!(cue.action, CueAction::Input(Input::Press(_) | Input::Release(_) | Input::Direction(_)))
}

pub fn pressed(cue: &Cue) -> Option<&InputName> {
    if let CueAction::Input(Input::Press(input)) = &cue.action { Some(input) } else { None }
}

pub fn released(cue: &Cue) -> Option<&InputName> {
    if let CueAction::Input(Input::Release(input)) = &cue.action { Some(input) } else { None }
}

/// Pairs each press with its release. Every cue is in exactly one stroke.
pub fn strokes(cues: &[Cue]) -> Vec<Keystroke> {
    let mut strokes: Vec<Keystroke> = Vec::new();
    // The stroke of each button that is down.
    let mut down: BTreeMap<&InputName, usize> = BTreeMap::new();
    for (index, cue) in cues.iter().enumerate() {
        if let Some(stroke) = released(cue).and_then(|input| down.remove(input)) {
            strokes[stroke].release = Some(index);
            continue;
        }
        if let Some(input) = pressed(cue) {
            down.insert(input, strokes.len());
        }
        strokes.push(Keystroke { cue: index, release: None });
    }
    strokes
}

/// The edit that gives a recording these cues, in time order.
pub fn set_cues(recording: &Key, mut cues: Vec<Cue>) -> Edit {
    cues.sort_by_key(|cue| cue.t);
    Edit::set(recording.at("inputs"), cues)
}

pub fn with_tap(cues: &[Cue], at: Time, input: &InputName) -> Vec<Cue> {
    [cues, &[cue(at, Input::Press(input.clone())), cue(at + TAP, Input::Release(input.clone()))]].concat()
}

impl Keystroke {
    /// The cues with this stroke starting at another time. The relative ones that follow it go along.
    pub fn moved(self, cues: &[Cue], to: Time) -> Vec<Cue> {
        let by = to.max(Time::ZERO) - cues[self.cue].t;
        let later = strokes(cues).into_iter().filter(|other| other.cue > self.cue && is_players(&cues[other.cue]));
        let followers = later.take_while(|other| is_players(&cues[self.cue]) && cues[other.cue].relative);
        let mut moved = cues.to_vec();
        for stroke in [self].into_iter().chain(followers) {
            moved[stroke.cue].t += by;
            if let Some(release) = stroke.release {
                moved[release].t += by;
            }
        }
        moved
    }

    /// The cues with this stroke held until a time. A press that was never released gets a release.
    pub fn stretched(self, cues: &[Cue], until: Time) -> Vec<Cue> {
        let until = until.max(cues[self.cue].t);
        let mut stretched = cues.to_vec();
        if let Some(release) = self.release {
            stretched[release].t = until;
        } else if let Some(input) = pressed(&cues[self.cue]) {
            stretched.push(cue(until, Input::Release(input.clone())));
        }
        stretched
    }

    /// The cues without this stroke.
    pub fn removed(self, cues: &[Cue]) -> Vec<Cue> {
        let mut remaining = cues.to_vec();
        if let Some(release) = self.release {
            remaining.remove(release);
        }
        remaining.remove(self.cue);
        remaining
    }
}
