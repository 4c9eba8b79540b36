//! The preview: which recording plays, its latest run, and the playhead.

mod bindings;
mod checks;
mod controls;
mod live;

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::editing::graph::Graph;
use combowright_project::{Key, Workspace};
use combowright_runtime::assets::{Cue, Moment, Recording};
use combowright_runtime::{Playback, Time};
use egui::Context;

pub use self::bindings::{Bindings, Role};
use self::checks::Checks;
pub use self::controls::{Control, Controls};
use self::live::Live;

pub enum Transport {
    Choose(Key),
    /// Plays a recording that is not in the project, under a name to keep it by.
    Try(String, Box<Recording>),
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
pub enum Trial {
    /// One of the live takes.
    Take(usize),
    /// One that the editor has made, with a name to keep it by.
    Made(String),
}

impl Trial {
    pub fn name(&self) -> String {
        match self {
            Self::Take(0) => "take".into(),
            Self::Take(index) => format!("take_{}", index + 1),
            Self::Made(name) => name.clone(),
        }
    }
}

pub struct Preview {
    /// The project's recording, unless a trial is playing.
    key: Option<Key>,
    pub trial: Option<Trial>,
    /// All that was played live since the project was opened.
    pub takes: Vec<Arc<Recording>>,
    pub recording: Option<Arc<Recording>>,
    pub run: Result<Arc<Replay>, String>,
    /// The project's revision that was run, unless something else has changed since.
    revision: Option<u64>,
    pub ghost: Option<Arc<Replay>>,
    pub playhead: Time,
    moment: Option<Playback>,
    pub is_playing: bool,
    /// Whether the playhead has moved since something was last selected.
    has_attention: bool,
    pub loops: bool,
    pub speed: f64,
    live: Option<Live>,
    checks: Checks,
}

impl Preview {
    /// It plays the first recording, unless `key` names one that is there.
    pub fn new(context: &Context, workspace: &Workspace, key: Option<Key>) -> Self {
        let mut preview = Self {
            key,
            trial: None,
            takes: Vec::new(),
            recording: None,
            run: Err(String::new()),
            revision: None,
            ghost: None,
            playhead: Time::ZERO,
            moment: None,
            is_playing: false,
            has_attention: true,
            loops: false,
            speed: 1.0,
            live: None,
            checks: Checks::start(context),
        };
        preview.follow(workspace);
        // Stopped inside the first step, so that the graph shows at once what lights up.
        let first_step = preview
            .run()
            .and_then(|run| run.lanes.steps.first())
            .map(|step| step.start + (step.end - step.start).scaled(0.5));
        preview.seek(workspace.project().timebase().snap(first_step.unwrap_or_default()));
        preview
    }

    pub fn key(&self) -> Option<&Key> {
        self.key.as_ref().filter(|_| self.trial.is_none())
    }

    pub fn run(&self) -> Option<&Replay> {
        self.run.as_deref().ok()
    }

    /// The character and the targets at the playhead.
    pub fn moment(&self) -> Option<&Playback> {
        self.moment.as_ref()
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

    pub fn has_attention(&self) -> bool {
        self.has_attention || self.is_playing || self.is_live()
    }

    pub fn yield_attention(&mut self) {
        self.has_attention = false;
    }

    pub fn has_take(&self) -> bool {
        self.trial.is_some() && !self.is_live()
    }

    /// What is playing and is not in the project, with the outcome that it shows, and a name for it.
    pub fn take(&self) -> Option<(String, Recording)> {
        let (trial, run) = self.trial.as_ref().zip(self.run()).filter(|_| self.has_take())?;
        let mut recording = (**self.recording.as_ref()?).clone();
        recording.accepted = run
            .caveats
            .is_empty()
            .then(|| run.events.iter().filter_map(|event| Moment::of(event, &run.library)).collect());
        Some((trial.name(), recording))
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    /// How each recording compares with its accepted outcome, as far as the checks have got.
    pub fn test_results(&self) -> &BTreeMap<Key, TestResult> {
        &self.checks.test_results
    }

    #[cfg(feature = "harness")]
    pub fn is_checking(&self) -> bool {
        self.checks.is_behind()
    }

    /// The ability that a combo's handshake shows: of those that open it, the first that this run plays.
    pub fn opener<'a>(&self, graph: Graph<'a>) -> Option<&'a Key> {
        let roots: Vec<_> = graph.openers().collect();
        let played = self.run().and_then(|run| {
            run.lanes
                .abilities
                .iter()
                .find_map(|span| roots.iter().find(|root| *root.id == *run.library.name(span.what)))
        });
        played.or(roots.first()).copied()
    }

    pub fn renamed(&mut self, old: &Key, new: &Key) {
        self.key.iter_mut().filter(|key| *key == old).for_each(|key| *key = new.clone());
    }

    /// Runs again if the project or the recording has changed.
    pub fn follow(&mut self, workspace: &Workspace) {
        self.checks.follow(workspace);
        if self.revision.replace(workspace.revision()) == Some(workspace.revision()) {
            return;
        }
        let project = workspace.project();
        if let (Some(Trial::Take(index)), Some(recording), None) = (&self.trial, &self.recording, &self.live) {
            self.takes.resize(self.takes.len().max(index + 1), recording.clone());
            self.takes[*index] = recording.clone();
        }
        if self.trial.is_none() {
            self.key = self
                .key
                .take()
                .filter(|key| project.document(key).is_some())
                .or_else(|| Some(project.recordings().next()?.0.clone()));
            self.recording = self.key.as_ref().and_then(|key| project.recording(&key.id)).cloned();
        }
        self.run = match &self.recording {
            Some(recording) => Replay::new(workspace.library(), recording).map(Arc::new),
            None if project.characters().next().is_none() => {
                Err("To preview, make a character and give it an ability with an input.".into())
            }
            None => Err("To preview, make a recording, or press R and play by hand.".into()),
        };
        self.seek(self.playhead);
    }

    pub fn end(&self) -> Time {
        self.run().map_or(Time::ZERO, |run| run.end)
    }

    fn seek(&mut self, time: Time) {
        self.playhead = time.min(self.end()).max(Time::ZERO);
        self.moment = self.run().map(|run| run.at(self.playhead));
    }

    /// Lets a frame's time pass.
    pub fn tick(&mut self, context: &Context, workspace: &Workspace, bindings: &Bindings) {
        let passed = Time::from_seconds(f64::from(context.input(|input| input.stable_dt).min(0.25)) * self.speed);
        if let Some(live) = &mut self.live {
            let goes_on = live.follow(context, workspace.project(), bindings, self.speed);
            let take = live.take(goes_on);
            self.live.take_if(|_| !goes_on);
            if goes_on || !take.inputs.is_empty() {
                (self.recording, self.playhead) = (Some(Arc::new(take)), Time::LIMIT);
            } else {
                self.trial = None;
            }
            self.revision = None;
            self.follow(workspace);
            context.request_repaint();
        } else if self.is_playing {
            let is_over = self.playhead >= self.end();
            self.is_playing = !is_over || (self.loops && self.end() > Time::ZERO);
            self.seek(if is_over && self.loops { Time::ZERO } else { self.playhead + passed });
            context.request_repaint();
        }
    }

    pub fn apply(&mut self, transport: Transport, workspace: &Workspace) {
        match transport {
            Transport::Choose(key) if self.key() == Some(&key) => {}
            Transport::Choose(key) => {
                (self.key, self.trial, self.revision, self.playhead) = (Some(key), None, None, Time::ZERO)
            }
            Transport::Try(name, recording) => {
                (self.trial, self.recording, self.revision) = (Some(Trial::Made(name)), Some(recording.into()), None);
                (self.playhead, self.is_playing) = (Time::ZERO, true);
            }
            Transport::Retake(index) => {
                (self.trial, self.recording) = (Some(Trial::Take(index)), self.takes.get(index).cloned());
                (self.revision, self.playhead) = (None, Time::ZERO);
            }
            Transport::Revise(mut cues) => {
                cues.sort_by_key(|cue| cue.t);
                self.recording.iter_mut().for_each(|recording| Arc::make_mut(recording).inputs.clone_from(&cues));
                self.revision = None;
            }
            Transport::Seek(time) => {
                (self.is_playing, self.has_attention) = (false, true);
                self.seek(time);
            }
            Transport::Speed(speed) => self.speed = speed,
            Transport::TogglePlaying => self.toggle_playing(),
            Transport::ToggleLooping => self.loops = !self.loops,
            Transport::TogglePinned if self.ghost.is_some() => self.ghost = None,
            Transport::TogglePinned => self.ghost = self.run.clone().ok(),
        }
        self.follow(workspace);
    }

    /// Starts a take that is played by hand, or says why it cannot.
    pub fn start_live(&mut self, context: &Context, workspace: &Workspace) -> Result<(), String> {
        self.live = Some(Live::begin(context, workspace.project(), self.recording.as_deref())?);
        self.trial = Some(Trial::Take(self.takes.len()));
        self.is_playing = false;
        Ok(())
    }

    /// Whether a control for an input or a direction is down in live play.
    pub fn is_held(&self, role: &Role) -> bool {
        self.live.as_ref().is_some_and(|live| live.is_held(role))
    }

    fn toggle_playing(&mut self) {
        self.is_playing = !self.is_playing;
        self.has_attention = true;
        let starts_over = self.is_playing && self.playhead >= self.end();
        self.seek(if starts_over { Time::ZERO } else { self.playhead });
    }
}
