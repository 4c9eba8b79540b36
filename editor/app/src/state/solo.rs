//! One move, played on its own: its playhead, and the mark that the arrow keys nudge.

use combowright_project::editing::graph::Node;
use combowright_project::editing::timeline::{Mark, Timeline};
use combowright_project::{AssetKind, Key, Place, Project};
use combowright_runtime::Time;

use super::{AbilityPose, Command, Cx, Selection};

/// A change to the playhead of the move whose timeline is shown.
#[derive(Clone, Copy, Debug)]
pub enum SoloTransport {
    Seek(Time),
    TogglePlaying,
    ToggleLooping,
}

/// The playhead of one move. It has nothing to do with the recording that the preview plays.
#[derive(Clone, Debug, Default)]
pub struct Solo {
    /// The ability, once it has been scrubbed or played.
    ability: Option<Key>,
    position: Time,
    pub is_playing: bool,
    pub loops: bool,
    /// Whether the preview has been used since the page was opened, and so has the keys.
    has_yielded: bool,
}

impl Solo {
    /// Lets go of the move, as when another is shown.
    pub fn reset(&mut self) {
        *self = Self { loops: self.loops, ..Self::default() };
    }

    /// Gives the keys and the character back to the preview.
    pub fn yield_to_preview(&mut self) {
        self.reset();
        self.has_yielded = true;
    }

    pub fn ability(&self) -> Option<&Key> {
        self.ability.as_ref()
    }

    pub fn apply(&mut self, project: &Project, key: Key, transport: SoloTransport) {
        let Some(length) = project.ability(&key.id).map(|ability| ability.montage.length) else { return };
        if self.ability.as_ref() != Some(&key) {
            self.reset();
        }
        match transport {
            SoloTransport::Seek(time) => {
                self.position = time.min(length).max(Time::ZERO);
                self.is_playing = false;
            }
            SoloTransport::TogglePlaying if self.is_playing => {
                self.position = project.timebase().snap(self.position).min(length);
                self.is_playing = false;
            }
            SoloTransport::TogglePlaying => {
                self.position = if self.position < length { self.position } else { Time::ZERO };
                self.is_playing = true;
            }
            SoloTransport::ToggleLooping => self.loops = !self.loops,
        }
        self.ability = Some(key);
    }

    /// Lets some time pass, at the ability's own play rate.
    pub fn advance(&mut self, project: &Project, passed: Time) {
        let Some(ability) = self.ability.as_ref().and_then(|key| project.ability(&key.id)) else { return };
        let length = ability.montage.length.max(Time::ZERO);
        if self.is_playing {
            self.position += passed.scaled(ability.stats().play_rate);
        }
        if self.position < length {
            return;
        }
        self.is_playing &= self.loops && length > Time::ZERO;
        self.position =
            if self.is_playing { Time::from_flicks(self.position.flicks() % length.flicks()) } else { length };
    }
}

/// A mark of a timeline, and the field that was selected with it.
#[derive(Clone, Debug)]
pub struct SelectedMark {
    pub mark: Mark,
    pub place: Place,
}

impl Selection {
    fn open_ability(&self) -> Option<&Key> {
        self.asset().filter(|key| key.kind == AssetKind::Ability)
    }

    /// The node whose timeline was last worked on. With no step, that can only be the handshake.
    pub fn active_node(&self) -> Node {
        self.step.as_ref().and_then(Node::of).unwrap_or(Node::Entry)
    }

    /// The mark that the arrow keys nudge, for as long as nothing else has been selected.
    pub fn selected_mark(&self) -> Option<Mark> {
        self.mark.as_ref().filter(|mark| Some(&mark.place) == self.selected_field()).map(|mark| mark.mark)
    }

    /// Whether Space and the arrow keys act on one move, and not on the preview.
    pub fn solo_has_keys(&self) -> bool {
        self.solo.ability.is_some() || (self.open_ability().is_some() && !self.solo.has_yielded)
    }
}

impl Cx<'_> {
    /// The large timeline that is shown: the open ability's, or that of the node in the inspector.
    pub fn shown_timeline(&self) -> Option<Timeline> {
        match self.selection.subject.as_ref()? {
            subject if subject.key.kind == AssetKind::Combo => self.timeline_of(&Node::of(subject)?),
            _ => self.marked_timeline(),
        }
    }

    /// The timeline on which a mark was last pressed. On a graph, that may be the small one of any node.
    pub fn marked_timeline(&self) -> Option<Timeline> {
        self.timeline_of(&self.selection.active_node())
    }

    fn timeline_of(&self, node: &Node) -> Option<Timeline> {
        let library = self.workspace.library();
        let character = self.preview.character();
        let Some(graph) = self.graph() else {
            return Timeline::of_ability(self.project, library, self.selection.open_ability()?, character);
        };
        Timeline::of_node(graph, library, node, self.preview.opener(graph), character)
    }

    /// Where a timeline's playhead stands: where it was put, or else where the preview is in that move, or else at
    /// its strike.
    pub fn playhead_in(&self, timeline: &Timeline) -> Time {
        let solo = &self.selection.solo;
        if solo.ability() == Some(&timeline.key) {
            return solo.position;
        }
        let playing = self.preview.playback().and_then(AbilityPose::playing);
        playing.filter(|playing| playing.ability == timeline.key).map_or(timeline.strike(), |playing| playing.position)
    }

    /// The pose at the playhead of the move that is played on its own, if one is.
    pub fn solo_pose(&self) -> Option<AbilityPose> {
        let ability = self.selection.solo.ability()?;
        let timeline = self.shown_timeline().filter(|timeline| timeline.key == *ability)?;
        Some(AbilityPose::on(&timeline, self.selection.solo.position))
    }

    pub fn solo(&mut self, timeline: &Timeline, transport: SoloTransport) {
        self.send(Command::Solo(timeline.key.clone(), transport));
    }
}
