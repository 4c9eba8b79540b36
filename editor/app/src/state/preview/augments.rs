//! The preview's part in working on augments: playing under a loadout, and following one augment through the replay.

use std::sync::{Arc, Weak};

use combowright_project::Workspace;
use combowright_project::analysis::augments::{Activity, Trial};
use combowright_project::analysis::builds::Loadout;
use combowright_project::analysis::preview::Replay;
use combowright_runtime::assets::{Pool, Recording};
use combowright_runtime::{AbilityId, AbilityView, Library, Playback, Time};

use super::{Preview, TemporaryRecording};

/// A recording to play with other augments than the project gives its character.
pub struct LoadoutRun {
    pub name: String,
    pub recording: Recording,
    pub loadout: Loadout,
    /// A trial lasts only while its augment is open. What played before it then comes back.
    pub is_trial: bool,
}

/// What was playing when a trial began.
pub(super) struct BeforeTrial {
    temporary: Option<TemporaryRecording>,
    recording: Option<Arc<Recording>>,
    loadout: Option<Loadout>,
    playhead: Time,
}

/// One augment as the present replay has it.
pub struct AugmentFocus {
    augment: String,
    revision: u64,
    replay: Weak<Replay>,
    pub library: Arc<Library>,
    pub activity: Activity,
    /// The character as it first uses the augment.
    at_first_use: Option<Playback>,
}

impl AugmentFocus {
    /// The ability that has the augment, with all its other augments: the one at the playhead if that has it, or else
    /// the first to use it. If the replay never does, it is the likeliest ability with this augment alone.
    pub fn view<'a>(&'a self, preview: &'a Preview) -> Option<(AbilityId, AbilityView<'a>)> {
        let library = &*self.library;
        let at_playhead = || self.view_in(preview.playback()?, preview.playback()?.actor().playing()?.ability);
        let alone = || {
            let ability = Trial::new(library, &self.augment, preview.character())?.ability;
            let mut view = AbilityView::new(library, &ability, 1).ok()?;
            view.equip(&self.augment, Pool::Shared).ok()?;
            Some((library.id(&ability)?, view))
        };
        at_playhead().or_else(|| self.first_view()).or_else(alone)
    }

    /// The first ability to use the augment, as it is then.
    pub fn first_view(&self) -> Option<(AbilityId, AbilityView<'_>)> {
        self.view_in(self.at_first_use.as_ref()?, self.activity.first_use?.0)
    }

    fn view_in<'a>(&self, playback: &'a Playback, ability: AbilityId) -> Option<(AbilityId, AbilityView<'a>)> {
        let view = playback.actor().ability(self.library.name(ability)).ok()?;
        let has_it = view.augments().any(|equipped| self.library.name(equipped.augment) == self.augment);
        has_it.then_some((ability, view))
    }
}

impl Preview {
    /// The augments that play in place of the project's.
    pub fn loadout(&self) -> Option<&Loadout> {
        self.loadout.as_ref()
    }

    pub fn is_trial(&self) -> bool {
        self.before_trial.is_some()
    }

    /// What an augment does in the replay. It is worked out once for each replay.
    pub fn focus_on(&self, workspace: &Workspace, augment: &str) -> Arc<AugmentFocus> {
        let replay = self.replay.as_ref().ok();
        let weak = replay.map(Arc::downgrade).unwrap_or_default();
        let mut cached = self.augment_focus.borrow_mut();
        cached
            .take_if(|old| old.augment != augment || old.revision != workspace.revision() || !old.replay.ptr_eq(&weak));
        let focus = cached.get_or_insert_with(|| {
            let activity = replay.map(|replay| Activity::of(replay, augment)).unwrap_or_default();
            Arc::new(AugmentFocus {
                augment: augment.into(),
                revision: workspace.revision(),
                replay: weak,
                library: replay.map_or(workspace.library(), |replay| &replay.library).clone(),
                at_first_use: replay.zip(activity.first_use).map(|(replay, (_, time))| replay.at(time)),
                activity,
            })
        });
        focus.clone()
    }

    /// The project's library, with the loadout if there is one.
    pub(super) fn library_for(&self, workspace: &Workspace, recording: &Recording) -> Arc<Library> {
        match &self.loadout {
            Some(loadout) => Arc::new(loadout.library(workspace.library(), &recording.character)),
            None => workspace.library().clone(),
        }
    }

    pub(super) fn play_loadout(&mut self, run: LoadoutRun) {
        if !run.is_trial {
            self.before_trial = None;
            self.playhead = Time::ZERO;
            self.is_playing = true;
        } else if self.before_trial.is_none() {
            self.before_trial = Some(BeforeTrial {
                temporary: self.temporary.take(),
                recording: self.recording.take(),
                loadout: self.loadout.take(),
                playhead: std::mem::take(&mut self.playhead),
            });
            self.is_playing = false;
        }
        self.temporary = Some(TemporaryRecording::Made(run.name));
        self.recording = Some(Arc::new(run.recording));
        self.loadout = Some(run.loadout);
        self.revision = None;
    }

    pub(super) fn end_trial(&mut self) {
        let Some(before) = self.before_trial.take() else { return };
        self.temporary = before.temporary;
        self.recording = before.recording;
        self.loadout = before.loadout;
        self.playhead = before.playhead;
        self.is_playing = false;
        self.revision = None;
    }

    /// Goes back to the project's own augments, as something else is about to play.
    pub(super) fn drop_loadout(&mut self) {
        self.before_trial = None;
        self.loadout = None;
    }
}
