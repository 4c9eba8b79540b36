//! Keeping a project and its game in step: what has moved in the engine, and what to move there to match the tuning.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::Time;
use combowright_runtime::assets::AnimationSource;

use super::{Change, Figure, Mapping, Merge, Span, Subject, Timings, sections};
use crate::engines::EngineFiles;
use crate::wording::number;
use crate::{Key, Project, Timebase, Workspace};

/// An ability's animation, as it is in the engine now.
pub struct EngineVersion {
    pub timings: Timings,
    /// Where the ability starts on the animation's timeline.
    start: Time,
    frame_rate: Option<f64>,
    /// The labels of its notifies that have no role.
    pub unmapped: BTreeSet<String>,
    /// What had to be assumed or left out in reading it.
    pub remarks: Vec<String>,
}

impl EngineVersion {
    /// Reads a source, or says why it cannot be followed.
    pub fn of(source: &AnimationSource, files: &EngineFiles, mapping: &Mapping) -> Result<Self, String> {
        let animations = files.get(source).map_err(|cause| cause.to_string())?;
        let animation = animations.iter().find(|animation| animation.id == source.clip);
        let animation = animation.ok_or_else(|| format!("it has no clip \"{}\"", source.clip))?;
        let range = sections::range_of(animation, &source.section, mapping);
        let range = range.ok_or_else(|| format!("it has no section \"{}\"", source.section))?;
        let own_notifies = animation.notifies.iter().filter(|notify| range.contains(&notify.time));
        Ok(Self {
            start: range.start,
            remarks: animation.remarks.clone(),
            frame_rate: animation.frame_rate,
            unmapped: own_notifies
                .filter(|notify| mapping.role_of(notify).is_none())
                .map(|notify| notify.label())
                .collect(),
            timings: Timings::of(animation, range, mapping),
        })
    }
}

/// An ability beside its animation.
struct Followed<'a> {
    source: &'a AnimationSource,
    engine: EngineVersion,
    merge: Merge,
}

/// The abilities whose animations can be read.
fn followed(workspace: &Workspace) -> impl Iterator<Item = Followed<'_>> {
    let project = workspace.project();
    let mapping = Mapping::of(project);
    project.abilities().filter_map(move |(key, ability)| {
        let source = ability.montage.source.as_ref().filter(|_| !project.inherits_animation(key))?;
        let engine = EngineVersion::of(source, workspace.engine_files(), &mapping).ok()?;
        Some(Followed { source, merge: Merge::new(project, key, &engine.timings)?, engine })
    })
}

/// Every ability whose animation can be read, compared with it.
pub fn merges(workspace: &Workspace) -> Vec<Merge> {
    followed(workspace).map(|followed| followed.merge).collect()
}

/// What to change in one animation, so that the engine plays what was tuned.
pub struct ToMove {
    /// Relative to the game's folder.
    pub file: String,
    pub clip: String,
    /// The engine's own, or else the project's.
    pub frame_rate: f64,
    pub moves: Vec<EngineMove>,
}

/// One thing to change in the engine.
pub struct EngineMove {
    pub ability: Key,
    pub change: Change,
    /// The frames on the animation's own timeline at which it starts and ends, now and as tuned. They are none for
    /// what is not there, and one for an instant. For the play rate they are the rate.
    pub from: Vec<f64>,
    pub to: Vec<f64>,
    /// As in "Move Trace from frames 12–18 to frames 10–16 (hit 1 of slash)."
    pub sentence: String,
}

impl ToMove {
    pub fn heading(&self) -> String {
        format!("{} in {}, at {} frames a second", self.clip, self.file, number(self.frame_rate))
    }
}

/// The heading, and then each sentence on a line.
impl std::fmt::Display for ToMove {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.heading())?;
        self.moves.iter().try_for_each(|change| write!(f, "\n  {}", change.sentence))
    }
}

/// For each animation, what has been tuned in the project and is not yet in the engine.
pub fn to_move(workspace: &Workspace) -> Vec<ToMove> {
    let project = workspace.project();
    let mut lists = BTreeMap::new();
    for followed in followed(workspace) {
        let source = followed.source;
        let frame_rate = followed.engine.frame_rate.unwrap_or(project.settings().frame_rate);
        for change in followed.merge.tuning().filter(|change| !is_the_default(project, &followed, change)) {
            let list = lists.entry((&source.folder, &source.file, &source.clip)).or_insert_with(|| ToMove {
                file: source.file.clone(),
                clip: source.clip.clone(),
                frame_rate,
                moves: Vec::new(),
            });
            list.moves.push(engine_move(&followed, change, Timebase::new(frame_rate)));
        }
    }
    lists.into_values().collect()
}

/// Whether an edge of the window is only written out where it would be anyway, with no notify.
fn is_the_default(project: &Project, followed: &Followed<'_>, change: &Change) -> bool {
    let Some(ability) = project.ability(&followed.merge.key.id) else { return false };
    let usual = ability.effective_window(&Default::default());
    let edge = match change.subject {
        Subject::Opens => usual.start,
        Subject::Closes => usual.end,
        _ => return false,
    };
    let [here, engine] = [change.here, change.engine].map(|figure| figure.span().map_or(edge, |span| span.start));
    super::merge::is_near(here, engine)
}

fn engine_move(followed: &Followed<'_>, change: &Change, timebase: Timebase) -> EngineMove {
    let offset = if change.subject == Subject::Length { Time::ZERO } else { followed.engine.start };
    let frame = |time: Time| (timebase.frames(offset + time) * 100.0).round() / 100.0;
    let [from, to] = [change.engine, change.here].map(|figure| match figure {
        Figure::Absent => Vec::new(),
        Figure::Rate(rate) => vec![rate],
        Figure::Span(Span { start, end }) => [start].into_iter().chain(end).map(frame).collect(),
    });
    let numbers = |numbers: &[f64]| Vec::from_iter(numbers.iter().copied().map(number)).join("–");
    let frames = |frames: &[f64]| format!("{} {}", if frames.len() == 1 { "frame" } else { "frames" }, numbers(frames));
    let (notify, title, ability) = (&change.notify, &change.title, &followed.merge.key.id);
    let stretch = match followed.source.section.as_str() {
        "" => "it".into(),
        section => format!("section {section}"),
    };
    let sentence = match change.subject {
        Subject::Length => format!("Make {stretch} last {} frames, not {} ({ability}).", numbers(&to), numbers(&from)),
        Subject::PlayRate => {
            format!("Play {stretch} at a rate of {}, not {} ({ability}).", numbers(&to), numbers(&from))
        }
        _ if from.is_empty() => format!("Add a notify at {} ({title} of {ability}).", frames(&to)),
        _ if to.is_empty() => format!("Remove {notify} at {} ({title} of {ability}).", frames(&from)),
        _ => format!("Move {notify} from {} to {} ({title} of {ability}).", frames(&from), frames(&to)),
    };
    EngineMove { ability: followed.merge.key.clone(), change: change.clone(), from, to, sentence }
}
