//! The preview: which recording plays, its latest replay, and the playhead.

mod augments;
mod bindings;
mod controls;
mod live;
mod recording_tests;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_project::analysis::builds::Loadout;
use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::outcome::{Outcome, TestResult};
use combowright_project::editing::graph::Graph;
use combowright_project::{Key, Timebase, Workspace};
use combowright_runtime::assets::{Cue, Recording};
use combowright_runtime::{Cast, Playback, Time};
use egui::Context;

use self::augments::BeforeTrial;
pub use self::augments::{AugmentFocus, LoadoutRun};
pub use self::bindings::{BindingTarget, Bindings};
pub use self::controls::{Control, Controls};
use self::live::{Live, LiveFrame, empty_take};
use self::recording_tests::RecordingTests;

/// A transport command chooses what the preview plays, or moves its playhead.
pub enum Transport {
    Choose(Key),
    /// Plays a recording that is not in the project, under a name to keep it by.
    Try(String, Box<Recording>),
    /// Plays a recording under a loadout that is not in the project.
    TryLoadout(Box<LoadoutRun>),
    /// Goes back to what played before an augment's trial.
    EndTrial,
    /// Plays one of the live takes again.
    Retake(usize),
    /// Gives that recording or take other cues.
    Revise(Vec<Cue>),
    Seek(Time),
    Speed(f64),
    TogglePlaying,
    ToggleLooping,
    /// Keeps the present replay to compare later ones with, or drops the one that is kept.
    TogglePinned,
}

/// What plays in place of a recording of the project.
pub enum TemporaryRecording {
    /// One of the live takes.
    Take(usize),
    /// One that the editor has made, with a name to keep it by.
    Made(String),
}

impl TemporaryRecording {
    pub fn name(&self) -> String {
        match self {
            Self::Take(0) => "take".into(),
            Self::Take(index) => format!("take_{}", index + 1),
            Self::Made(name) => name.clone(),
        }
    }
}

/// The preview holds the recording that plays, its replay and the playhead.
pub struct Preview {
    /// The project's recording, unless a temporary one is playing.
    key: Option<Key>,
    pub temporary: Option<TemporaryRecording>,
    /// All that was played live since the project was opened.
    pub takes: Vec<Arc<Recording>>,
    pub recording: Option<Arc<Recording>>,
    pub replay: Result<Arc<Replay>, String>,
    /// The project's revision that was run, unless something else has changed since.
    revision: Option<u64>,
    pub pinned: Option<Arc<Replay>>,
    pub playhead: Time,
    playback: Option<Playback>,
    pub is_playing: bool,
    /// Whether the playhead has moved since something was last selected.
    playhead_has_focus: bool,
    pub loops: bool,
    pub speed: f64,
    live: Option<Live>,
    recording_tests: RecordingTests,
    loadout: Option<Loadout>,
    before_trial: Option<BeforeTrial>,
    augment_focus: RefCell<Option<Arc<AugmentFocus>>>,
}

/// Where the playhead first stands. That is at a fight's first hit that does not land, or else at its first hit. With
/// no opponent it is inside the first step, so that the graph shows at once what lights up.
fn first_sight(replay: &Replay, timebase: Timebase) -> Option<Time> {
    let hits = &replay.hits.reports;
    match hits.iter().find(|hit| !hit.outcome.has_landed()).or(hits.first()) {
        Some(hit) if replay.fight.is_some() => Some(hit.t),
        _ => replay.lanes.steps.first().map(|step| timebase.snap(step.start + (step.end - step.start).scaled(0.5))),
    }
}

impl Preview {
    /// It plays the first recording, unless `key` names one that is there.
    pub fn new(context: &Context, workspace: &Workspace, key: Option<Key>) -> Self {
        let mut preview = Self {
            key,
            temporary: None,
            takes: Vec::new(),
            recording: None,
            replay: Err(String::new()),
            revision: None,
            pinned: None,
            playhead: Time::ZERO,
            playback: None,
            is_playing: false,
            playhead_has_focus: true,
            loops: false,
            speed: 1.0,
            live: None,
            recording_tests: RecordingTests::start(context),
            loadout: None,
            before_trial: None,
            augment_focus: RefCell::default(),
        };
        preview.sync(workspace);
        let first_sight = preview.replay().and_then(|replay| first_sight(replay, workspace.project().timebase()));
        preview.seek(first_sight.unwrap_or_default());
        preview
    }

    pub fn key(&self) -> Option<&Key> {
        self.key.as_ref().filter(|_| self.temporary.is_none())
    }

    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_deref().ok()
    }

    /// The character and the targets at the playhead.
    pub fn playback(&self) -> Option<&Playback> {
        self.playback.as_ref()
    }

    /// The inputs of the recording or the take that is playing.
    pub fn cues(&self) -> Option<&[Cue]> {
        self.recording.as_ref().map(|recording| recording.inputs.as_slice())
    }

    pub fn playhead(&self) -> Time {
        self.playhead
    }

    pub fn character(&self) -> Option<&str> {
        self.recording.as_ref().map(|recording| recording.character.as_str())
    }

    /// Whether the recording that plays has others.
    pub fn is_fight(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| !recording.others.is_empty())
    }

    pub fn playhead_has_focus(&self) -> bool {
        self.playhead_has_focus || self.is_playing || self.is_live()
    }

    pub fn give_focus_to_selection(&mut self) {
        self.playhead_has_focus = false;
    }

    pub fn has_take(&self) -> bool {
        self.temporary.is_some() && !self.is_live() && self.loadout.is_none()
    }

    /// What is playing and is not in the project, with the outcome that it shows, and a name for it.
    pub fn take(&self) -> Option<(String, Recording)> {
        let (temporary, replay) = self.temporary.as_ref().zip(self.replay()).filter(|_| self.has_take())?;
        let mut recording = (**self.recording.as_ref()?).clone();
        recording.accepted = replay
            .caveats
            .is_empty()
            .then(|| Outcome::of_events(&replay.library, &Cast::of(&recording), &replay.events).moments);
        Some((temporary.name(), recording))
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// How each recording compares with its accepted outcome, as far as the checks have got.
    pub fn test_results(&self) -> &BTreeMap<Key, TestResult> {
        &self.recording_tests.test_results
    }

    /// The recordings that no longer do what was accepted, each with its first difference.
    pub fn changed_recordings(&self) -> impl Iterator<Item = (&Key, &str)> {
        self.test_results().iter().filter_map(|(key, test_result)| match test_result {
            TestResult::Changed { difference, .. } => Some((key, difference.as_str())),
            _ => None,
        })
    }

    #[cfg(feature = "harness")]
    pub fn is_checking(&self) -> bool {
        self.recording_tests.is_behind()
    }

    /// The ability that a combo's handshake shows: of those that open it, the first that this replay plays.
    pub fn opener<'a>(&self, graph: Graph<'a>) -> Option<&'a Key> {
        let openers: Vec<_> = graph.openers().collect();
        let played = self.replay().and_then(|replay| {
            replay
                .lanes
                .abilities
                .iter()
                .find_map(|span| openers.iter().find(|opener| *opener.id == *replay.library.name(span.what)))
        });
        played.or(openers.first()).copied()
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        if self.key.as_ref() == Some(old) {
            self.key = Some(new.clone());
        }
    }

    /// Runs again if the project or the recording has changed.
    pub fn sync(&mut self, workspace: &Workspace) {
        self.recording_tests.sync(workspace);
        if self.revision.replace(workspace.revision()) == Some(workspace.revision()) {
            return;
        }
        let project = workspace.project();
        if let (Some(TemporaryRecording::Take(index)), Some(recording), None) =
            (&self.temporary, &self.recording, &self.live)
        {
            self.takes.resize(self.takes.len().max(index + 1), recording.clone());
            self.takes[*index] = recording.clone();
        }
        if self.temporary.is_none() {
            self.key = self
                .key
                .take()
                .filter(|key| project.document(key).is_some())
                .or_else(|| Some(project.recordings().next()?.0.clone()));
            self.recording = self.key.as_ref().and_then(|key| project.recording(&key.id)).cloned();
        }
        self.replay = match &self.recording {
            Some(take) if let Some(live) = &self.live => live.replay(workspace.library(), take).map(Arc::new),
            Some(recording) => Replay::new(&self.library_for(workspace, recording), recording).map(Arc::new),
            None if project.characters().next().is_none() => {
                Err("To preview, make a character and give it an ability with an input.".into())
            }
            None => Err("To preview, make a recording, or press R and play by hand.".into()),
        };
        self.seek(self.playhead);
    }

    pub fn end(&self) -> Time {
        self.replay().map_or(Time::ZERO, |replay| replay.end)
    }

    fn seek(&mut self, time: Time) {
        self.playhead = time.min(self.end()).max(Time::ZERO);
        self.playback = self.replay().map(|replay| replay.at(self.playhead));
    }

    /// Lets a frame's time pass.
    pub fn tick(&mut self, context: &Context, workspace: &Workspace, bindings: &Bindings) {
        let passed = Time::from_seconds(f64::from(context.input(|input| input.stable_dt).min(0.25)) * self.speed);
        if self.is_live() {
            self.play_live_frame(context, workspace, bindings);
            context.request_repaint();
        } else if self.is_playing {
            let is_over = self.playhead >= self.end();
            self.is_playing = !is_over || (self.loops && self.end() > Time::ZERO);
            self.seek(if is_over && self.loops { Time::ZERO } else { self.playhead + passed });
            context.request_repaint();
        }
    }

    /// Takes in a frame's controls, and plays on from the last frame. A take that ends is replayed whole.
    fn play_live_frame(&mut self, context: &Context, workspace: &Workspace, bindings: &Bindings) {
        let Some((live, take)) = self.live.as_mut().zip(self.recording.as_mut()) else { return };
        let LiveFrame { cues, is_last } = live.update(context, workspace.project(), bindings, self.speed);
        let take = Arc::make_mut(take);
        take.inputs.extend_from_slice(&cues);
        if is_last {
            // An opponent may go on for ever, so a fight ends where it was left.
            take.duration = live.now().filter(|_| !take.others.is_empty());
            self.temporary.take_if(|_| take.inputs.is_empty());
            self.live = None;
            self.revision = None;
            self.sync(workspace);
        } else if let Some((now, replay)) = live.now().zip(self.replay.as_mut().ok()) {
            Arc::make_mut(replay).play_on(&cues, now);
        }
        self.seek(Time::LIMIT);
    }

    pub fn apply(&mut self, transport: Transport, workspace: &Workspace) {
        if matches!(transport, Transport::Choose(_) | Transport::Try(..) | Transport::Retake(_)) {
            self.drop_loadout();
        }
        match transport {
            Transport::TryLoadout(run) => self.play_loadout(*run),
            Transport::EndTrial => self.end_trial(),
            Transport::Choose(key) if self.key() == Some(&key) => {}
            Transport::Choose(key) => {
                self.key = Some(key);
                self.temporary = None;
                self.revision = None;
                self.playhead = Time::ZERO;
            }
            Transport::Try(name, recording) => {
                self.temporary = Some(TemporaryRecording::Made(name));
                self.recording = Some(recording.into());
                self.revision = None;
                self.playhead = Time::ZERO;
                self.is_playing = true;
            }
            Transport::Retake(index) => {
                self.temporary = Some(TemporaryRecording::Take(index));
                self.recording = self.takes.get(index).cloned();
                self.revision = None;
                self.playhead = Time::ZERO;
            }
            Transport::Revise(mut cues) => {
                cues.sort_by_key(|cue| cue.t);
                if let Some(recording) = &mut self.recording {
                    Arc::make_mut(recording).inputs = cues;
                }
                self.revision = None;
            }
            Transport::Seek(time) => {
                self.is_playing = false;
                self.playhead_has_focus = true;
                self.seek(time);
            }
            Transport::Speed(speed) => self.speed = speed,
            Transport::TogglePlaying => self.toggle_playing(),
            Transport::ToggleLooping => self.loops = !self.loops,
            Transport::TogglePinned if self.pinned.is_some() => self.pinned = None,
            Transport::TogglePinned => self.pinned = self.replay.clone().ok(),
        }
        self.sync(workspace);
    }

    /// Starts a take that is played by hand, or says why it cannot.
    pub fn start_live(&mut self, context: &Context, workspace: &Workspace) -> Result<(), String> {
        self.recording = Some(Arc::new(empty_take(workspace.project(), self.recording.as_deref())?));
        self.live = Some(Live::begin(context));
        self.revision = None;
        self.drop_loadout();
        self.temporary = Some(TemporaryRecording::Take(self.takes.len()));
        self.is_playing = false;
        Ok(())
    }

    /// Whether a control for an input or a direction is down in live play.
    pub fn is_held(&self, target: &BindingTarget) -> bool {
        self.live.as_ref().is_some_and(|live| live.is_held(target))
    }

    fn toggle_playing(&mut self) {
        self.is_playing = !self.is_playing;
        self.playhead_has_focus = true;
        let starts_over = self.is_playing && self.playhead >= self.end();
        self.seek(if starts_over { Time::ZERO } else { self.playhead });
    }
}
