//! Importing a playtest that a game has captured, as a recording.

use std::io::Read;
use std::path::Path;

use combowright_runtime::assets::{Capture, Recording};
use combowright_runtime::{Playback, PlaybackError};
use serde_json::json;

use super::{Effect, Plan, as_id};
use crate::analysis::preview::{Replay, capture};
use crate::storage::text;
use crate::wording::{counted, nearest};
use crate::{Asset, AssetKind, Edit, Workspace};

/// Enough of a file to see how its JSON begins.
const HEAD_BYTES: u64 = 1024;

/// Whether a file is for this import: JSON that is one object. A table in JSON is a list.
pub fn holds_capture(path: &Path) -> bool {
    let mut head = Vec::new();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        && std::fs::File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_ok()
        && !encoding_rs::UTF_8.decode(&head).0.trim_start().starts_with('[')
}

/// The plan to add a capture, or any other recording in a file, to the project.
pub fn capture(workspace: &Workspace, path: &Path) -> Result<Plan, String> {
    let project = workspace.project();
    let recording = read(path)?;
    let mut plan = Plan::default();
    if let Some((key, _)) = project.recordings().find(|(_, known)| is_same_play(known, &recording)) {
        plan.say(Effect::Note, format!("The project has it already, as the recording {}.", key.id));
        return Ok(plan);
    }
    if project.character(&recording.character).is_none() {
        let near = nearest(&recording.character, project.characters().map(|(key, _)| &*key.id));
        let hint = near.map(|near| format!("; the nearest is \"{near}\"")).unwrap_or_default();
        return Err(format!(
            "it was played by \"{}\", and the project has no such character{hint}",
            recording.character
        ));
    }
    if recording.capture.as_deref().is_some_and(Capture::is_too_large) {
        return Err(PlaybackError::CaptureTooLarge.to_string());
    }
    let replay =
        Replay::new(workspace.library(), &recording).map_err(|cause| cause.trim_end_matches('.').to_owned())?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let key =
        AssetKind::Recording.key(&project.free_id(AssetKind::Recording, &as_id(stem.trim_end_matches(".recording"))));
    let failed = replay.verdicts.iter().filter(|verdict| !verdict.worked).count();
    let summary = format!(
        "The recording {}: {} of {}, with {}, of which {failed} did nothing.",
        key.id,
        capture::length_in_words(replay.end),
        recording.character,
        counted(replay.verdicts.len(), "press"),
    );
    plan.change(Effect::Added, summary, Edit::Create(key.clone(), json!(recording)));
    if let Err(error @ PlaybackError::Cue { .. }) = Playback::new(workspace.library().clone(), &recording) {
        plan.say(
            Effect::Note,
            format!("The project refuses some of its inputs, and Problems lists them. The first is {error}."),
        );
    }
    if let Some(past) = replay.past_capture {
        let departure = capture::past_capture_in_words(&project.timebase().words(past));
        plan.say(Effect::Note, format!("The project is not as it was in the game. {departure}"));
    }
    plan.opens = Some(key);
    Ok(plan)
}

fn read(path: &Path) -> Result<Recording, String> {
    let document = text::read_bytes(path).and_then(|bytes| text::parse(AssetKind::Recording, path, &bytes));
    match document.map_err(|unreadable| unreadable.to_string())?.asset {
        Asset::Recording(recording) if !recording.character.is_empty() => Ok((*recording).clone()),
        _ => Err("it is not a capture or a recording, since it names no `character`".into()),
    }
}

fn is_same_play(one: &Recording, other: &Recording) -> bool {
    (&one.character, one.seed, &one.inputs) == (&other.character, other.seed, &other.inputs)
        && (one.duration, &one.others, &one.target, &one.capture)
            == (other.duration, &other.others, &other.target, &other.capture)
}
