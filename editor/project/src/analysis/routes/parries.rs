//! Striking the character while it can parry, which opens moves that no press alone does.

use std::rc::Rc;

use combowright_runtime::assets::{Cue, CueAction};
use combowright_runtime::{IncomingHit, Input, Library, Time};

use super::path::Path;
use crate::analysis::preview::strokes::cue;

/// Whether a cue is the blow that the search has added.
pub(super) fn is_blow(cue: &Cue) -> bool {
    matches!(cue.action, CueAction::Input(Input::TakeHit(_)))
}

impl Path {
    /// The same path with a blow, as soon as its last move has a defence that something follows from.
    pub(super) fn with_parried_blow(&self, library: &Library) -> Option<Rc<Self>> {
        let defences = &library.bundle().settings.defences;
        let guarded = self.since_last_move().find(|snapshot| {
            let mut parries = defences.iter().filter(|defence| !defence.applies.is_empty());
            snapshot.actor.playing().is_some() && parries.any(|defence| snapshot.actor.has_tag(&defence.tag))
        })?;
        let mut blow = IncomingHit::default();
        blow.damage = 1.0;
        let mut cues = self.cues.clone();
        cues.push(cue(guarded.now + Time::FLICK, Input::TakeHit(blow)));
        cues.sort_by_key(|cue| cue.t);
        let struck = self.parent.as_ref()?.play_on(*self.moves.last()?, cues, self.snapshots[0].clone())?;
        Some(Rc::new(Self { gesture: self.gesture.clone(), gesture_done: self.gesture_done, ..struck }))
    }
}
