//! Which moment of which clip the character is shown in.

use combowright_project::editing::graph::{Graph, Node};
use combowright_project::editing::moveset::{entries_of, input_of};
use combowright_project::editing::starters;
use combowright_project::editing::timeline::Timeline;
use combowright_project::model::{Body, Figure, Pose};
use combowright_project::wording::same_tag;
use combowright_project::{AssetKind, Project};
use combowright_runtime::assets::{Character, Charge, Clip};
use combowright_runtime::{Actor, Time};

use super::HiddenParts;
use crate::state::{AbilityPose, Cx};

/// How long one ability's pose takes to give way to the next.
const BLEND: Time = Time::from_millis(80);

/// The share of a swing's Startup at which it is taken to be drawn back furthest.
const DRAWN_BACK: f64 = 0.7;

/// A time in a clip.
#[derive(Clone, Copy)]
pub struct ClipTime<'a> {
    clip: &'a Clip,
    time: Time,
}

impl<'a> ClipTime<'a> {
    fn in_ability(project: &'a Project, ability: &str, time: Time) -> Option<Self> {
        Some(Self { clip: project.ability(ability)?.montage.clip.as_ref()?, time })
    }

    /// Where a character is: in its ability's clip, or else in its weapon's wind-up.
    pub fn of_actor(project: &'a Project, character: &str, actor: &Actor) -> Option<Self> {
        let library = actor.library();
        if let Some(playing) = actor.playing() {
            return Self::in_ability(project, library.name(playing.ability), playing.position);
        }
        let charging = actor.charging()?;
        let hand = library.name(actor.charge_hand()?);
        let charges = &project.weapon(library.name(actor.weapon().0?))?.charge;
        let (_, charge) = charges.iter().find(|(tag, _)| same_tag(tag, hand))?;
        match &charge.wind_up.clip {
            Some(clip) => Some(Self { clip, time: charging.loop_position }),
            None => Self::drawing_back(project, character, charge, charging.held),
        }
    }

    /// A wind-up with no clip of its own plays the start of its swing, and holds that pose.
    fn drawing_back(project: &'a Project, character: &str, charge: &Charge, held: Time) -> Option<Self> {
        let entries = entries_of(project, &AssetKind::Character.key(character));
        let ordinary = entries.iter().find(|(.., entry)| input_of(project, entry) == Some(&charge.input));
        let swing = charge.ability.as_ref().or(ordinary.map(|(.., entry)| &entry.ability))?;
        let phases = &project.ability(swing)?.phases;
        let [startup_end, ..] = if phases.is_set() { phases.boundaries() } else { starters::phases(project, swing) };
        Self::in_ability(project, swing, held.min(startup_end.scaled(DRAWN_BACK)))
    }
}

/// A body's pose at a time of a clip. With no clip it idles.
pub fn pose_at(cx: &Cx<'_>, body: &Body, clip_time: Option<ClipTime<'_>>) -> Pose {
    let models = cx.workspace.models();
    let in_clip = clip_time.and_then(|ClipTime { clip, time }| body.pose(models, clip, time));
    in_clip.unwrap_or_else(|| body.idle_pose(models, cx.project, cx.preview.playhead()))
}

/// One character of a fight in its present pose, if there is a model for it.
pub fn figure_of(cx: &Cx<'_>, character: &str, actor: &Actor, hidden: &HiddenParts) -> Option<Figure> {
    let clip_time = ClipTime::of_actor(cx.project, character, actor);
    let character = cx.project.character(character).map(|character| &**character);
    let body = cx.workspace.models().body(cx.project, character, clip_time.map(|it| it.clip)).ok()?;
    let hidden_parts = hidden.get(&body.file).cloned().unwrap_or_default();
    Some(Figure { hidden_parts, ..Figure::new(body.model.clone(), pose_at(cx, &body, clip_time)) })
}

/// The selected step or ability, as it strikes.
fn selected(cx: &Cx<'_>) -> Option<AbilityPose> {
    let subject = cx.selection.subject.as_ref()?;
    let timeline = match Graph::new(cx.project, &subject.key) {
        Some(graph) => {
            Timeline::of_node(graph, cx.workspace.library(), &Node::of(subject)?, cx.preview.opener(graph), None)
        }
        None => Timeline::of_ability(
            cx.project,
            cx.workspace.library(),
            Some(&subject.key).filter(|key| key.kind == AssetKind::Ability)?,
            None,
        ),
    }?;
    Some(AbilityPose::on(&timeline, timeline.strike()))
}

/// What the viewport is to show: the mark that is being dragged, a move on its own, the selection, or else the playhead.
pub struct Subject<'a> {
    /// The previewed character.
    pub character: Option<&'a Character>,
    pub ability_pose: Option<AbilityPose>,
    pub follows_playhead: bool,
    clip_time: Option<ClipTime<'a>>,
}

impl<'a> Subject<'a> {
    pub fn of(cx: &Cx<'a>) -> Self {
        let character = cx.preview.character().and_then(|id| cx.project.character(id)).map(|character| &**character);
        let playback = cx.preview.playback();
        let playing = playback.and_then(AbilityPose::playing);
        let selected = selected(cx).filter(|selected| {
            !cx.preview.playhead_has_focus()
                && playing.as_ref().is_none_or(|playing| playing.ability != selected.ability)
        });
        match cx.dragged_pose.cloned().or_else(|| cx.solo_pose()).or(selected) {
            Some(pose) => {
                let clip_time = ClipTime::in_ability(cx.project, &pose.ability.id, pose.position);
                Self { character, ability_pose: Some(pose), follows_playhead: false, clip_time }
            }
            None => {
                let clip_time = playback
                    .zip(cx.preview.character())
                    .and_then(|(playback, id)| ClipTime::of_actor(cx.project, id, playback.actor()));
                Self { character, ability_pose: playing, follows_playhead: true, clip_time }
            }
        }
    }

    pub fn clip(&self) -> Option<&'a Clip> {
        self.clip_time.map(|clip_time| clip_time.clip)
    }

    /// Just after one ability has given way to another, it is a blend of the two.
    pub fn pose(&self, cx: &Cx<'_>, body: &Body) -> Pose {
        let pose = pose_at(cx, body, self.clip_time);
        let now = cx.preview.playhead();
        let Some(replay) = cx.preview.replay().filter(|_| self.follows_playhead) else { return pose };
        let changes = replay.lanes.abilities.iter().flat_map(|span| [span.start, span.end]);
        let Some(changed) = changes.filter(|&change| change <= now && now - change < BLEND).max() else { return pose };
        let before = cx
            .preview
            .character()
            .and_then(|id| ClipTime::of_actor(cx.project, id, replay.at(changed - Time::FLICK).actor()));
        pose_at(cx, body, before).blended(&pose, ((now - changed).seconds() / BLEND.seconds()) as f32)
    }

    /// What the picture of a body lacks, each in a sentence.
    pub fn omissions(&self, cx: &Cx<'_>, body: &Body) -> Vec<String> {
        let mut omissions = body.model.omissions().to_vec();
        if !body.model.has_mesh() {
            omissions.push("Give the character a model, and its clips will play on that.".into());
        }
        if let Some(clip) = self.clip().filter(|clip| clip.file != body.file)
            && let Ok(source) = cx.workspace.models().get(&clip.file)
            && !body.model.shares_bones_with(&source)
        {
            omissions.insert(0, format!("No bone of {} has a name that {} has.", clip.file, body.file));
        }
        omissions
    }
}
