//! Playing one move on its own, and nudging the marks of its timeline. These share their keys with the preview.

use combowright_project::Edit;
use combowright_runtime::Time;

use super::preview::{NEXT_EVENT, NEXT_FRAME, PLAY, PREVIOUS_EVENT, PREVIOUS_FRAME, REWIND};
use crate::state::{Action, Command, Cx, SelectedMark, Selection, SoloTransport};

/// How many frames a nudge with Shift goes.
const FAR: f64 = 5.0;

pub const PLAY_MOVE: Action =
    Action::in_project("Play the move", "Play this move on its own, or pause it.  Space", |cx| {
        transport(cx, SoloTransport::TogglePlaying)
    })
    .enabled_if(has_move);

pub const LOOP_MOVE: Action = Action::in_project("Loop the move", "Start this move again at its end.", |cx| {
    transport(cx, SoloTransport::ToggleLooping)
})
.enabled_if(has_move);

pub const REWIND_MOVE: Action = Action::in_project("Start of the move", "Go to this move's start.  Home", |cx| {
    transport(cx, SoloTransport::Seek(Time::ZERO))
});

pub const STEP_MOVE_BACK: Action =
    Action::in_project("Back a frame of the move", "Step this move back one frame.  Left", |cx| step(cx, -1.0));

pub const STEP_MOVE_ON: Action =
    Action::in_project("On a frame of the move", "Step this move on one frame.  Right", |cx| step(cx, 1.0));

const PREVIOUS_MARK: Action = Action::in_project("Previous mark", "", previous_mark);
const NEXT_MARK: Action = Action::in_project("Next mark", "", next_mark);
const NUDGE_EARLIER: Action = Action::in_project("Nudge earlier", "", |cx| nudge(cx, -1.0));
const NUDGE_LATER: Action = Action::in_project("Nudge later", "", |cx| nudge(cx, 1.0));
const NUDGE_FAR_EARLIER: Action = Action::in_project("Nudge far earlier", "", |cx| nudge(cx, -FAR));
const NUDGE_FAR_LATER: Action = Action::in_project("Nudge far later", "", |cx| nudge(cx, FAR));

/// What the keys of the preview's actions do while a mark is selected.
const ON_A_MARK: [(Action, Action); 4] = [
    (PREVIOUS_FRAME, NUDGE_EARLIER),
    (NEXT_FRAME, NUDGE_LATER),
    (PREVIOUS_EVENT, NUDGE_FAR_EARLIER),
    (NEXT_EVENT, NUDGE_FAR_LATER),
];

/// What they do while one move has the keys.
const ON_A_MOVE: [(Action, Action); 6] = [
    (PLAY, PLAY_MOVE),
    (REWIND, REWIND_MOVE),
    (PREVIOUS_FRAME, STEP_MOVE_BACK),
    (NEXT_FRAME, STEP_MOVE_ON),
    (PREVIOUS_EVENT, PREVIOUS_MARK),
    (NEXT_EVENT, NEXT_MARK),
];

/// The action that a shortcut stands for, given what is being worked on.
pub fn meant_by_key(selection: &Selection, pressed: Action) -> Action {
    let on_a_mark = ON_A_MARK.into_iter().filter(|_| selection.selected_mark().is_some());
    let on_a_move = ON_A_MOVE.into_iter().filter(|_| selection.solo_has_keys());
    on_a_mark.chain(on_a_move).find(|&(usual, _)| usual == pressed).map_or(pressed, |(_, meant)| meant)
}

fn has_move(cx: &Cx<'_>) -> bool {
    cx.shown_timeline().is_some()
}

fn transport(cx: &mut Cx<'_>, transport: SoloTransport) {
    if let Some(timeline) = cx.shown_timeline() {
        cx.solo(&timeline, transport);
    }
}

/// The frame that lies some frames from a time. From between two frames, the first of them goes to the nearer.
fn frames_from(cx: &Cx<'_>, time: Time, by: f64) -> Time {
    let timebase = cx.timebase();
    let now = (timebase.frames(time) * 1000.0).round() / 1000.0;
    timebase.time(if by > 0.0 { now.floor() + by } else { now.ceil() + by })
}

fn step(cx: &mut Cx<'_>, by: f64) {
    let Some(timeline) = cx.shown_timeline() else { return };
    let time = frames_from(cx, cx.playhead_in(&timeline), by);
    cx.solo(&timeline, SoloTransport::Seek(time));
}

fn previous_mark(cx: &mut Cx<'_>) {
    let Some(timeline) = cx.shown_timeline() else { return };
    let now = cx.playhead_in(&timeline);
    let times = timeline.marks().into_iter().filter_map(|mark| timeline.time(mark));
    cx.solo(&timeline, SoloTransport::Seek(times.filter(|&time| time < now).max().unwrap_or_default()));
}

fn next_mark(cx: &mut Cx<'_>) {
    let Some(timeline) = cx.shown_timeline() else { return };
    let now = cx.playhead_in(&timeline);
    let times = timeline.marks().into_iter().filter_map(|mark| timeline.time(mark));
    cx.solo(&timeline, SoloTransport::Seek(times.filter(|&time| time > now).min().unwrap_or(now)));
}

/// Moves the selected mark by the rule of a drag.
fn nudge(cx: &mut Cx<'_>, by: f64) {
    let Some((mark, mut timeline)) = cx.selection.selected_mark().zip(cx.marked_timeline()) else { return };
    timeline.resolve_cancels_for_holder(cx.project, cx.workspace.library(), cx.preview.character());
    let Some(from) = timeline.time(mark) else { return };
    let Some(edit) = timeline.moved(cx.project, mark, frames_from(cx, from, by)) else { return };
    if edit == Edit::Many(Vec::new()) {
        return;
    }
    cx.edit(format!("Nudge {}", timeline.name(mark)), edit);
    let moved = timeline.once_moved(mark);
    if let Some(place) = timeline.field_of(moved) {
        cx.send(Command::SelectMark(SelectedMark { mark: moved, place }));
    }
}
