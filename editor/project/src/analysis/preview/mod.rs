//! A recording as the preview shows it. The runtime plays it; this only sorts what it reports.

mod difference;
mod lanes;
pub mod notation;
pub mod outcome;

pub mod strokes;
mod verdict;

use std::sync::Arc;

use combowright_runtime::assets::{CueAction, Recording};
use combowright_runtime::{Event, Library, Playback, PlaybackError, Time};
pub use lanes::{AugmentStacks, HitTaken, LaneHit, Lanes, Span};

pub use verdict::{Verdict, Verdicts};

use crate::in_units;
use crate::wording::{capitalised, counted};

/// Instants and events, together, that the preview shows. It runs on every edit, so it stops far short of `run`.
pub const LIMIT: usize = 50_000;
/// Instants between the copies from which the playhead's state is found.
const CHECKPOINT_EVERY: usize = 128;

/// A recording that has been played for the preview.
pub struct Replay {
    pub library: Arc<Library>,
    pub events: Vec<Event>,
    pub lanes: Lanes,
    pub verdicts: Vec<Verdict>,
    /// The last instant.
    pub end: Time,
    /// What was left out.
    pub caveats: Vec<String>,
    checkpoints: Vec<(Time, Playback)>,
}

impl Replay {
    /// Plays as much of a recording as the project allows, or says why none of it can be played.
    pub fn new(library: &Arc<Library>, recording: &Recording) -> Result<Self, String> {
        let playable = without_refused_cues(library, recording);
        let mut playback = Playback::new(library.clone(), &playable).map_err(|error| match error {
            PlaybackError::Character(_) if recording.character.is_empty() => "Choose the recording's character.".into(),
            error => format!("{}.", capitalised(&error.to_string())),
        })?;
        playback.explain();
        let mut run = Self {
            library: library.clone(),
            events: Vec::new(),
            lanes: Lanes::new(&playback),
            verdicts: Vec::new(),
            end: Time::ZERO,
            caveats: Vec::new(),
            checkpoints: vec![(Time::ZERO - Time::FLICK, playback.clone())],
        };
        let refused = recording.inputs.len() - playable.inputs.len();
        if refused > 0 {
            run.caveats.push(format!("{} left out: see Problems.", counted(refused, "input")));
        }
        run.play(&mut playback);
        if playback.next_instant().is_none() {
            run.end = run.end.max(recording.duration.unwrap_or_default());
        }
        run.lanes.finish(run.end);
        let mut reader = Verdicts::new(library, &recording.character);
        run.verdicts = (0..run.events.len()).filter_map(|index| reader.read(&run.events[index..])).collect();
        run.verdicts.sort_by_key(|verdict| verdict.pressed_at);
        Ok(run)
    }

    fn play(&mut self, playback: &mut Playback) {
        for instant in 1.. {
            let first_new = self.events.len();
            let Some(now) = playback.step(&mut self.events) else { return };
            self.lanes.follow(now, &self.events[first_new..], playback);
            self.end = now;
            if instant % CHECKPOINT_EVERY == 0 {
                self.checkpoints.push((now, playback.clone()));
            }
            if instant + self.events.len() > LIMIT {
                self.caveats.push(format!("Stopped at {}, after {LIMIT} instants and events.", in_units(now)));
                return;
            }
        }
    }

    /// The character and the targets as they are at a moment.
    pub fn at(&self, time: Time) -> Playback {
        let time = time.min(self.end);
        let nearest = self.checkpoints.partition_point(|&(at, _)| at <= time).saturating_sub(1);
        let mut playback = self.checkpoints[nearest].1.clone();
        // No further than the run itself went, so it cannot be endless.
        _ = playback.run_through(time, &mut Vec::new());
        playback
    }

    pub fn damage(&self) -> f64 {
        self.lanes.hits.iter().fold(0.0, |sum, hit| sum + hit.damage)
    }

    pub fn poise(&self) -> f64 {
        self.lanes.hits.iter().fold(0.0, |sum, hit| sum + hit.poise)
    }
}

pub(super) fn without_refused_cues(library: &Library, recording: &Recording) -> Recording {
    let mut playable = recording.clone();
    playable.inputs.retain(|cue| match &cue.action {
        _ if cue.t < Time::ZERO => false,
        CueAction::Input(input) => input.check(library).is_ok(),
        _ => true,
    });
    playable
}
