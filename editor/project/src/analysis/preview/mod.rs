//! A recording as the preview shows it. The runtime plays it; this only sorts what it reports.

pub mod capture;
mod difference;
mod fight_lanes;
pub mod hits;
mod lanes;
pub mod notation;
pub mod outcome;

pub mod strokes;
mod stun;
mod verdict;

use std::borrow::Cow;
use std::sync::Arc;

use combowright_runtime::assets::{Cue, CueAction, Recording};
use combowright_runtime::{Cast, CharacterName, Event, Library, Playback, PlaybackError, Time};
pub use lanes::{AugmentStacks, HitTaken, LaneHit, Lanes, Span};

pub use fight_lanes::{FightLanes, FighterLanes};
pub use stun::Stun;
pub use verdict::{Verdict, Verdicts};

use self::hits::HitLog;
use self::verdict::History;
use crate::Timebase;
use crate::wording::{capitalised, counted};

/// Instants and events, together, that the preview shows of each character. It runs on every edit, so it stops far short of `run`.
pub const LIMIT: usize = 50_000;
/// Instants between the copies from which the playhead's state is found.
const CHECKPOINT_EVERY: usize = 128;

/// A recording that has been played for the preview.
#[derive(Clone)]
pub struct Replay {
    pub library: Arc<Library>,
    /// Everyone's, in a fight.
    pub events: Vec<Event>,
    /// The lanes and the presses of the recording's own character.
    pub lanes: Lanes,
    pub verdicts: Vec<Verdict>,
    pub hits: HitLog,
    pub fight: Option<FightLanes>,
    /// The last instant.
    pub end: Time,
    /// What was left out.
    pub caveats: Vec<String>,
    /// From when the stand-ins answered in place of the recording's capture.
    pub past_capture: Option<Time>,
    character: CharacterName,
    /// What the verdicts so far have learned of the character.
    history: History,
    progress: Progress,
}

/// How the characters are found as they are at a time.
#[derive(Clone)]
enum Progress {
    /// From the copies that were kept as it played.
    Finished(Vec<(Time, Playback)>),
    /// It is being played by hand, and is only ever shown at its end.
    Live(Box<Playback>),
}

impl Replay {
    /// Plays as much of a recording as the project allows, or says why none of it can be played.
    pub fn new(library: &Arc<Library>, recording: &Recording) -> Result<Self, String> {
        let (mut run, mut playback) = Self::begin(library, recording, recording.duration)?;
        run.play(&mut playback);
        if playback.next_instant().is_none() {
            run.end = run.end.max(recording.duration.unwrap_or_default());
        }
        run.lanes.finish(run.end);
        if let Some(fight) = &mut run.fight {
            fight.finish(run.end);
        }
        run.read_verdicts(0);
        run.past_capture = playback.past_capture();
        if recording.capture.is_some() && run.fight.is_none() {
            run.verdicts.extend(capture::unsettled_verdicts(playback.actor(), run.end));
        }
        run.verdicts.sort_by_key(|verdict| verdict.pressed_at);
        Ok(run)
    }

    /// A recording at its start, to be played by hand with [`Replay::play_on`]. Its lanes' open spans have no end.
    pub fn live(library: &Arc<Library>, recording: &Recording) -> Result<Self, String> {
        let (run, playback) = Self::begin(library, recording, Some(Time::LIMIT))?;
        Ok(Self { progress: Progress::Live(Box::new(playback)), ..run })
    }

    pub fn is_live(&self) -> bool {
        matches!(self.progress, Progress::Live(_))
    }

    /// Gives a live replay more inputs, which lie after its end, and runs only the instants from there through `to`.
    pub fn play_on(&mut self, cues: &[Cue], to: Time) {
        let mut playback = match std::mem::replace(&mut self.progress, Progress::Finished(Vec::new())) {
            Progress::Live(playback) => playback,
            finished => return self.progress = finished,
        };
        for cue in cues {
            if let CueAction::Input(input) = &cue.action {
                // One that the project refuses is left out, as it is from a whole replay.
                _ = playback.push(cue.t, input.clone());
            }
        }
        let first_new = self.events.len();
        for _ in 0..LIMIT {
            if playback.next_instant().is_none_or(|next| next > to) {
                // No instant is left, so this only brings the montages up to the time.
                _ = playback.run_through(to, &mut self.events);
                break;
            }
            self.step(&mut playback);
        }
        self.end = to;
        self.read_verdicts(first_new);
        self.progress = Progress::Live(playback);
    }

    fn begin(
        library: &Arc<Library>,
        recording: &Recording,
        duration: Option<Time>,
    ) -> Result<(Self, Playback), String> {
        let mut playable = recording.clone();
        playable.duration = duration;
        let refused = remove_refused_cues(library, &mut playable);
        let mut playback = Playback::new(library.clone(), &playable).map_err(|error| cause(recording, error))?;
        playback.explain();
        let run = Self {
            library: library.clone(),
            events: Vec::new(),
            lanes: Lanes::new(playback.actor()),
            verdicts: Vec::new(),
            hits: HitLog::new(library, recording),
            fight: playback.fight().map(|fight| FightLanes::new(fight, recording)),
            end: Time::ZERO,
            caveats: Vec::from_iter(
                (refused > 0).then(|| format!("{} left out: see Problems.", counted(refused, "input"))),
            ),
            past_capture: None,
            character: recording.character.clone(),
            history: History::default(),
            progress: Progress::Finished(Vec::new()),
        };
        Ok((run, playback))
    }

    fn play(&mut self, playback: &mut Playback) {
        let characters = self.fight.as_ref().map_or(1, |fight| fight.fighters.len());
        let limit = LIMIT * characters;
        let mut checkpoints = vec![(Time::ZERO - Time::FLICK, playback.clone())];
        for instant in 1.. {
            let Some(now) = self.step(playback) else { break };
            if instant % (CHECKPOINT_EVERY * characters) == 0 {
                checkpoints.push((now, playback.clone()));
            }
            if instant + self.events.len() > limit {
                let now = Timebase::of(&self.library.bundle().settings).words(now);
                self.caveats.push(format!("Stopped at {now}, after {limit} instants and events."));
                break;
            }
        }
        self.progress = Progress::Finished(checkpoints);
    }

    /// Runs the next instant, if there is one, and takes it in.
    fn step(&mut self, playback: &mut Playback) -> Option<Time> {
        let first_new = self.events.len();
        let now = playback.step(&mut self.events)?;
        let events = &self.events[first_new..];
        if playback.fight().is_none_or(|fight| fight.active().contains(&Cast::PLAYER)) {
            self.lanes.follow(now, events, playback);
        }
        if let Some((lanes, fight)) = self.fight.as_mut().zip(playback.fight()) {
            lanes.follow(now, events, fight);
        }
        self.hits.follow(events, playback);
        self.end = now;
        Some(now)
    }

    /// Adds the verdicts on the presses that the events from this one on have settled.
    fn read_verdicts(&mut self, first: usize) {
        let events: Cow<'_, [Event]> = match self.fight {
            Some(_) => self.events[first..].iter().copied().filter(Event::is_players).collect(),
            None => Cow::Borrowed(&self.events[first..]),
        };
        let mut reader = Verdicts::resume(&self.library, &self.character, std::mem::take(&mut self.history));
        self.verdicts.extend((0..events.len()).filter_map(|index| reader.read(&events[index..])));
        self.history = reader.into_history();
    }

    /// The characters and the targets as they are at a moment.
    pub fn at(&self, time: Time) -> Playback {
        let checkpoints = match &self.progress {
            Progress::Live(playback) => return Playback::clone(playback),
            Progress::Finished(checkpoints) => checkpoints,
        };
        let time = time.min(self.end);
        let nearest = checkpoints.partition_point(|&(at, _)| at <= time).saturating_sub(1);
        let mut playback = checkpoints[nearest].1.clone();
        // No further than the run itself went, so it cannot be endless.
        _ = playback.run_through(time, &mut Vec::new());
        playback
    }

    /// The lanes of one character of a fight.
    pub fn lanes_of<'a>(&'a self, fighter: &'a FighterLanes) -> &'a Lanes {
        if fighter.actor == Cast::PLAYER { &self.lanes } else { &fighter.lanes }
    }

    pub fn damage(&self) -> f64 {
        self.lanes.hits.iter().fold(0.0, |sum, hit| sum + hit.damage)
    }

    pub fn poise(&self) -> f64 {
        self.lanes.hits.iter().fold(0.0, |sum, hit| sum + hit.poise)
    }
}

/// Why a recording cannot be played, as a sentence.
fn cause(recording: &Recording, error: PlaybackError) -> String {
    match error {
        PlaybackError::Character(_) if recording.character.is_empty() => "Choose the recording's character.".into(),
        PlaybackError::Other { index, .. } if recording.others[index].character.is_empty() => {
            format!("Choose the character of \"{}\".", recording.others[index].name)
        }
        PlaybackError::Other { index, error, .. } => format!("Opponent {}: {error}.", index + 1),
        error => format!("{}.", capitalised(&error.to_string())),
    }
}

/// Takes out the cues that the runtime would refuse, and counts them.
pub(super) fn remove_refused_cues(library: &Library, recording: &mut Recording) -> usize {
    let mut refused = 0;
    for cues in recording.others.iter_mut().map(|other| &mut other.inputs).chain([&mut recording.inputs]) {
        let before = cues.len();
        cues.retain(|cue| match &cue.action {
            _ if cue.t < Time::ZERO => false,
            CueAction::Input(input) => input.check(library).is_ok(),
            _ => true,
        });
        refused += before - cues.len();
    }
    refused
}
