//! A recording's cues as the lanes edit them: a press together with its release.

use combowright_runtime::assets::{Cue, CueAction};
use combowright_runtime::{Input, InputName, Time};

use crate::{Edit, Key};

/// How long a tap is held.
pub const TAP: Time = Time::from_millis(50);

/// One cue, or a press and its release, by their places in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stroke {
    pub cue: usize,
    pub release: Option<usize>,
}

pub fn cue(t: Time, input: Input) -> Cue {
    Cue::new(t, CueAction::Input(input))
}

pub fn is_players(cue: &Cue) -> bool {
    matches!(cue.action, CueAction::Input(Input::Press(_) | Input::Release(_) | Input::Direction(_)))
}

pub fn pressed(cue: &Cue) -> Option<&InputName> {
    if let CueAction::Input(Input::Press(input)) = &cue.action { Some(input) } else { None }
}

pub fn released(cue: &Cue) -> Option<&InputName> {
    if let CueAction::Input(Input::Release(input)) = &cue.action { Some(input) } else { None }
}

/// Every cue, in exactly one stroke.
pub fn strokes(cues: &[Cue]) -> Vec<Stroke> {
    let (mut strokes, mut down) = (Vec::<Stroke>::new(), std::collections::BTreeMap::new());
    for (index, cue) in cues.iter().enumerate() {
        match released(cue).and_then(|input| down.remove(input)) {
            Some(stroke) => strokes[stroke] = Stroke { release: Some(index), ..strokes[stroke] },
            None => {
                down.extend(pressed(cue).map(|input| (input, strokes.len())));
                strokes.push(Stroke { cue: index, release: None });
            }
        }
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

impl Stroke {
    pub fn moved(self, cues: &[Cue], to: Time) -> Vec<Cue> {
        let (mut cues, by) = (cues.to_vec(), to.max(Time::ZERO) - cues[self.cue].t);
        [self.cue].into_iter().chain(self.release).for_each(|index| cues[index].t += by);
        cues
    }

    /// Held until then. A press that was never released gets a release.
    pub fn stretched(self, cues: &[Cue], until: Time) -> Vec<Cue> {
        let (mut stretched, until) = (cues.to_vec(), until.max(cues[self.cue].t));
        match self.release {
            Some(release) => stretched[release].t = until,
            None => stretched.extend(pressed(&cues[self.cue]).map(|input| cue(until, Input::Release(input.clone())))),
        }
        stretched
    }

    pub fn removed(self, cues: &[Cue]) -> Vec<Cue> {
        cues.iter()
            .enumerate()
            .filter(|&(index, _)| index != self.cue && Some(index) != self.release)
            .map(|(_, cue)| cue.clone())
            .collect()
    }
}
