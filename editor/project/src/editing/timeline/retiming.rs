//! Giving a time a new value, whether it is typed or dragged.
//!
//! A phase boundary and the montage's end retime the move as the moves table does, through [`Retime`].

use combowright_runtime::Time;
use combowright_runtime::assets::Phases;
use serde::Deserialize;

use super::{BOUNDARIES, Mark, Timeline};
use crate::analysis::moves::{Retime, Span};
use crate::editing::graph::Node;
use crate::{AssetKind, Edit, Key, Place, Project, Refusal, Segment};

/// One of the four times that divide a move into phases.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Boundary {
    StartupEnd,
    ActiveStart,
    ActiveEnd,
    RecoveryEnd,
}

impl Boundary {
    /// The boundary that a field of a step or an ability holds.
    fn at(place: &Place) -> Option<Self> {
        const ALL: [Boundary; 4] =
            [Boundary::StartupEnd, Boundary::ActiveStart, Boundary::ActiveEnd, Boundary::RecoveryEnd];
        let owner = Node::of(place).map_or(place.key.root(), |node| node.place(&place.key));
        ALL.into_iter().find(|&boundary| *place == owner.at("phases").at(BOUNDARIES[boundary as usize]))
    }
}

/// Whether a field is a phase boundary of a step or an ability.
pub fn is_boundary(place: &Place) -> bool {
    Boundary::at(place).is_some()
}

/// The edit that gives a field a time, and moves what has to follow it.
pub fn set_time(project: &Project, place: &Place, time: Time) -> Result<Edit, Refusal> {
    let with_followers = match Boundary::at(place) {
        Some(boundary) => move_boundary(project, place, boundary, time)?,
        None => move_montage_end(project, place, time).or_else(|| move_hit(project, place, time)),
    };
    Ok(with_followers.unwrap_or_else(|| Edit::set(place.clone(), time)))
}

/// The ability that a place lies in, or that its step plays.
fn ability_of(project: &Project, place: &Place) -> Option<Key> {
    let Some(Node::Step(id)) = Node::of(place) else { return Some(place.key.clone()) };
    let step = project.combo(&place.key.id)?.steps.get(&id)?;
    Some(AssetKind::Ability.key(&step.ability))
}

/// None if the boundary moves alone, as it does while the phases are broken and being mended.
fn move_boundary(project: &Project, place: &Place, boundary: Boundary, time: Time) -> Result<Option<Edit>, Refusal> {
    let phases = place.parent().and_then(|phases| Phases::deserialize(project.value(&phases)?).ok());
    let (Some(phases), Some(key)) = (phases, ability_of(project, place)) else { return Ok(None) };
    let Some(ability) = project.ability(&key.id) else { return Ok(None) };
    let times @ [startup_end, active_start, active_end, recovery_end] = phases.boundaries();
    if !phases.is_set() || !times.is_sorted() {
        return Ok(None);
    }
    let too_early = |phase: &str, start: Time| {
        Refusal(format!("{phase} starts at {}, and cannot end before that.", project.timebase().words(start)))
    };
    let (span, from) = match boundary {
        _ if time < Time::ZERO => return Err(Refusal("A phase cannot begin or end before the montage does.".into())),
        Boundary::ActiveEnd if time < active_start => return Err(too_early("Active", active_start)),
        Boundary::RecoveryEnd if time < active_end => return Err(too_early("Recovery", active_end)),
        Boundary::RecoveryEnd if recovery_end > ability.montage.length => return Ok(None),
        // Where there is a gap before Active, Startup's end changes the gap first.
        Boundary::StartupEnd if startup_end < active_start && time <= active_start => return Ok(None),
        Boundary::StartupEnd | Boundary::ActiveStart => (Span::Startup, active_start),
        Boundary::ActiveEnd => (Span::Active, active_end),
        Boundary::RecoveryEnd => (Span::Recovery, recovery_end),
    };
    let retime = Retime { span, by: time - from, phases: Some(times), keeps_clip_length: true };
    Ok(Some(Edit::Many(vec![retime.edit(project, &key), Edit::set(place.clone(), time)])))
}

/// None unless the place is a montage's length. A montage of no length has nothing to follow its end.
fn move_montage_end(project: &Project, place: &Place, time: Time) -> Option<Edit> {
    let key = &place.key;
    if key.kind != AssetKind::Ability || *place != key.at("montage").at("length") {
        return None;
    }
    let length = project.ability(&key.id)?.montage.length;
    let retime = Retime { span: Span::Total, by: time - length, phases: None, keeps_clip_length: false };
    (length > Time::ZERO && time > Time::ZERO).then(|| retime.edit(project, key))
}

/// None unless the place is the start of a hit that stays open for a while. Such a hit keeps its length.
fn move_hit(project: &Project, place: &Place, time: Time) -> Option<Edit> {
    let key = &place.key;
    let index = place.pointer.segments().get(1).and_then(Segment::index)?;
    let hit_place = key.at("hits").at(index);
    if key.kind != AssetKind::Ability || *place != hit_place.at("at") {
        return None;
    }
    let hit = project.ability(&key.id)?.hits.get(index)?;
    let until = hit.until? + (time - hit.at);
    Some(Edit::Many(vec![Edit::set(place.clone(), time), Edit::set(hit_place.at("until"), until)]))
}

impl Mark {
    /// Whether it ends a phase or the montage, so that moving it retimes the move.
    pub fn retimes(self) -> bool {
        matches!(
            self,
            Self::StartupIntoActive
                | Self::StartupEnd
                | Self::ActiveStart
                | Self::ActiveEnd
                | Self::RecoveryEnd
                | Self::Length
        )
    }
}

impl Timeline {
    /// The edit that takes a mark to a time in the usual way. A boundary retimes the move, and any other moves alone.
    pub fn moved(&self, project: &Project, mark: Mark, wanted: Time) -> Option<Edit> {
        if mark.retimes() { self.retime(project, mark, wanted) } else { self.drag(mark, wanted, project.timebase()) }
    }

    /// The edit for dragging a mark that retimes the move. It is what typing that time does, except that where typing
    /// would be refused, the mark stops.
    pub fn retime(&self, project: &Project, mark: Mark, wanted: Time) -> Option<Edit> {
        let frame = project.timebase().frame();
        let [_, active_start, active_end, _] = self.phases.unwrap_or_default();
        let earliest = match mark {
            Mark::ActiveEnd => active_start,
            Mark::RecoveryEnd => active_end.max(frame),
            Mark::Length => {
                let hit_ends = self.ability.hits.iter().map(|hit| hit.until.unwrap_or(hit.at));
                hit_ends.fold(active_end.max(frame), Time::max)
            }
            _ => Time::ZERO,
        };
        let (now, place) = self.locate(mark)?;
        set_time(project, &place, wanted.max(earliest.min(now))).ok()
    }
}
