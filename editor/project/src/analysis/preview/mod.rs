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
pub use lanes::{Blow, Lanes, Span};

pub use verdict::{Verdict, Verdicts};

use crate::wording::capitalised;

/// Instants and events, together, that the preview shows. It runs on every edit, so it stops far short of `run`.
pub const LIMIT: usize = 50_000;
/// Instants between the copies from which the playhead's state is found.
const STRIDE: usize = 128;

pub struct Run {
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

impl Run {
    /// Plays as much of a recording as the project allows, or says why none of it can be played.
    pub fn new(library: &Arc<Library>, recording: &Recording) -> Result<Self, String> {
        let (mut playable, mut caveats) = (recording.clone(), Vec::new());
        playable.inputs.retain(|cue| {
            cue.t >= Time::ZERO && !matches!(&cue.action, CueAction::Input(input) if input.check(library).is_err())
        });
        if playable.inputs.len() < recording.inputs.len() {
            caveats.push(format!(
                "{} left out: see Problems.",
                crate::wording::counted(recording.inputs.len() - playable.inputs.len(), "input")
            ));
        }
        let mut playback = Playback::new(library.clone(), &playable).map_err(|error| match error {
            PlaybackError::Character(_) if recording.character.is_empty() => "Choose the recording's character.".into(),
            error => format!("{}.", capitalised(&error.to_string())),
        })?;
        let (mut events, mut lanes, mut end) = (Vec::new(), Lanes::new(&playback), Time::ZERO);
        let mut checkpoints = vec![(Time::ZERO - Time::FLICK, playback.clone())];
        for instant in 1.. {
            let before = events.len();
            let Some(now) = playback.step(&mut events) else { break };
            lanes.follow(now, &events[before..], &playback);
            end = now;
            checkpoints.extend((instant % STRIDE == 0).then(|| (now, playback.clone())));
            if instant + events.len() > LIMIT {
                caveats.push(format!("Stopped at {}, after {LIMIT} instants and events.", crate::in_units(now)));
                break;
            }
        }
        if playback.next_instant().is_none() {
            end = end.max(recording.duration.unwrap_or_default());
        }
        lanes.finish(end);
        let mut reader = Verdicts::new(library, &recording.character);
        let mut verdicts: Vec<_> = (0..events.len()).filter_map(|index| reader.read(&events[index..])).collect();
        verdicts.sort_by_key(|verdict| verdict.pressed_at);
        Ok(Self { library: library.clone(), events, lanes, verdicts, end, caveats, checkpoints })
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
        self.lanes.blows.iter().fold(0.0, |sum, blow| sum + blow.damage)
    }

    pub fn poise(&self) -> f64 {
        self.lanes.blows.iter().fold(0.0, |sum, blow| sum + blow.poise)
    }
}
