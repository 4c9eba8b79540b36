//! The actions of the Preview menu.

use combowright_project::Edit;
use combowright_project::analysis::preview::outcome::Outcome;
use combowright_project::analysis::routes::reach_with;
use combowright_project::editing::graph::Node;
use combowright_runtime::Time;
use egui::Key;

use super::shortcuts::{bare, shifted};
use crate::state::{Action, Command, Cx, DialogRequest, Page, Pane, Transport};

pub(super) const MENU: &[Action] = &[
    PLAY,
    REWIND,
    PREVIOUS_FRAME,
    NEXT_FRAME,
    PREVIOUS_EVENT,
    NEXT_EVENT,
    LOOP,
    super::PLAY_MOVE,
    super::LOOP_MOVE,
    PIN,
    PREVIEW_FROM_HERE,
    PLAY_LIVE,
    KEEP_TAKE,
    LIVE_CONTROLS,
    ACCEPT_OUTCOME,
    ACCEPT_CHANGED_OUTCOMES,
    ACCEPT_EVERY_OUTCOME,
];

pub const PLAY: Action = Action::sending("Play or pause", "Play the recording, or stop where it is.", || {
    Command::Transport(Transport::TogglePlaying)
})
.with_keys(bare(Key::Space));

pub const REWIND: Action =
    Action::sending("Go to the start", "Put the playhead at 0.", || Command::Transport(Transport::Seek(Time::ZERO)))
        .with_keys(bare(Key::Home));

pub const PREVIOUS_FRAME: Action =
    Action::in_project("Previous frame", "Step back one frame.", previous_frame).with_keys(bare(Key::ArrowLeft));

fn previous_frame(cx: &mut Cx<'_>) {
    let frame = playhead_in_frames(cx).ceil() - 1.0;
    cx.transport(Transport::Seek(cx.timebase().time(frame)));
}

pub const NEXT_FRAME: Action =
    Action::in_project("Next frame", "Step on one frame.", next_frame).with_keys(bare(Key::ArrowRight));

fn next_frame(cx: &mut Cx<'_>) {
    let frame = playhead_in_frames(cx).floor() + 1.0;
    cx.transport(Transport::Seek(cx.timebase().time(frame)));
}

/// A playhead that is within rounding of a frame counts as on it.
fn playhead_in_frames(cx: &Cx<'_>) -> f64 {
    (cx.timebase().frames(cx.preview.playhead()) * 1000.0).round() / 1000.0
}

pub const PREVIOUS_EVENT: Action =
    Action::in_project("Previous event", "Go back to the last thing that happened.", previous_event)
        .with_keys(shifted(Key::ArrowLeft));

fn previous_event(cx: &mut Cx<'_>) {
    let now = cx.preview.playhead();
    let event = cx.preview.replay().and_then(|replay| replay.events.iter().rfind(|event| event.t < now));
    cx.transport(Transport::Seek(event.map_or(Time::ZERO, |event| event.t)));
}

pub const NEXT_EVENT: Action = Action::in_project("Next event", "Go on to the next thing that happens.", next_event)
    .with_keys(shifted(Key::ArrowRight));

fn next_event(cx: &mut Cx<'_>) {
    let now = cx.preview.playhead();
    let event = cx.preview.replay().and_then(|replay| replay.events.iter().find(|event| event.t > now));
    cx.transport(Transport::Seek(event.map_or(cx.preview.end(), |event| event.t)));
}

pub const LOOP: Action =
    Action::sending("Loop", "Start again at the end.", || Command::Transport(Transport::ToggleLooping));

pub const PIN: Action =
    Action::sending("Pin this run", "Keep this run as a ghost under the ones that follow, or drop the ghost.", || {
        Command::Transport(Transport::TogglePinned)
    })
    .with_keys(bare(Key::P));

pub const PREVIEW_FROM_HERE: Action =
    Action::in_project("Preview from here", "Build the presses that reach the selected step.", preview_from_here)
        .with_keys(shifted(Key::Space))
        .enabled_if(|cx| matches!(cx.selection.nodes.first(), Some(Node::Step(_))));

fn preview_from_here(cx: &mut Cx<'_>) {
    let Some(combo) = cx.selection.asset() else { return };
    let Some(step) = cx.selection.nodes.first().and_then(Node::id) else { return };
    let (combo, step) = (combo.id.clone(), step.clone());
    let character = cx.preview.character().map(String::from);
    cx.send(Command::work(format!("Finding a way to {step}"), move |workspace, proceed| {
        vec![match reach_with(workspace.library(), &combo, &step, character.as_deref(), proceed) {
            Some(recording) => Command::Transport(Transport::Try(format!("to_{step}"), Box::new(recording))),
            None => Command::ShowError(format!("No presses were found that take a character to {step}.")),
        }]
    }));
    cx.send(Command::ShowPane(Pane::Preview));
}

pub const PLAY_LIVE: Action =
    Action::in_project("Play live", "Play the character by hand. Escape ends the take.", play_live)
        .with_keys(bare(Key::R));

fn play_live(cx: &mut Cx<'_>) {
    if cx.preview.is_fight() {
        cx.send(Command::Open(Page::Arena));
    }
    cx.send(Command::StartLivePlay);
    cx.send(Command::ShowPane(Pane::Preview));
}

pub const KEEP_TAKE: Action = Action::in_project(
    "Keep the take…",
    "Make what was played a recording of the project, and a test of its outcome.",
    keep_take,
)
.enabled_if(|cx| cx.preview.has_take());

fn keep_take(cx: &mut Cx<'_>) {
    let Some((name, take)) = cx.preview.take() else { return };
    cx.send(Command::OpenDialog(DialogRequest::KeepTake { name, recording: serde_json::json!(take) }));
}

pub const LIVE_CONTROLS: Action =
    Action::sending("Live controls…", "Choose the keys and buttons for live play.", || {
        Command::OpenDialog(DialogRequest::Bindings)
    });

pub const ACCEPT_OUTCOME: Action =
    Action::in_project("Accept outcome", "Make this recording a test of what it does now.", |cx| {
        accept(cx, cx.preview.key())
    })
    .enabled_if(|cx| cx.preview.key().is_some());

pub const ACCEPT_CHANGED_OUTCOMES: Action = Action::in_project(
    "Accept the changed outcomes",
    "Accept each recording that is listed under Problems, as one undo step.",
    |cx| accept(cx, cx.preview.changed_recordings().map(|(key, _)| key)),
)
.enabled_if(|cx| cx.preview.changed_recordings().next().is_some());

pub const ACCEPT_EVERY_OUTCOME: Action =
    Action::in_project("Accept every outcome", "Make every recording a test of what it does now.", accept_all);

fn accept_all(cx: &mut Cx<'_>) {
    let project = cx.project;
    accept(cx, project.recordings().map(|(key, _)| key));
}

/// Accepts the outcomes of some recordings as one undo step, or of none if one cannot be played.
pub fn accept<'a>(cx: &mut Cx<'_>, recordings: impl IntoIterator<Item = &'a combowright_project::Key>) {
    let keys: Vec<_> = recordings.into_iter().cloned().collect();
    cx.send(Command::work("Playing the recordings", move |workspace, proceed| {
        let mut edits = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            if !proceed(index as f32 / keys.len() as f32) {
                return Vec::new();
            }
            let Some(recording) = workspace.project().recording(&key.id) else { continue };
            match Outcome::of(workspace.library(), recording) {
                Ok(outcome) => edits.push(outcome.accept(key)),
                Err(error) => return vec![Command::ShowError(format!("{} cannot be played: {error}.", key.id))],
            }
        }
        vec![Command::Edit("Accept outcome".into(), Edit::Many(edits))]
    }));
}
