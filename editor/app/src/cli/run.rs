//! `run`: a recording's trace.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use combowright_project::preview::Verdicts;
use combowright_project::words::{nearest, number};
use combowright_project::{Asset, AssetKind, Project, SETTINGS_FILE, text};
use combowright_runtime::assets::{Bundle, Recording};
use combowright_runtime::{Event, Library, Playback, PlaybackError, Time};
use serde_json::Value;

use super::project::open_sound;
use super::{Output, Status};

pub(super) fn run(out: &mut Output, project: &Path, name: &Path, json: bool) -> Result<Status> {
    let (library, recording) = if project.is_file() && !project.ends_with(SETTINGS_FILE) {
        let bundle = read_bundle(project).with_context(|| project.display().to_string())?;
        (Arc::new(Library::new(&bundle)), find(None, name)?)
    } else {
        let Some(workspace) = open_sound(project)? else { return Ok(Status::Failed) };
        (workspace.library().clone(), find(Some(workspace.project()), name)?)
    };
    let mut events = Vec::new();
    let played = Playback::new(library.clone(), &recording)
        .with_context(|| name.display().to_string())?
        .run_through(Time::NEVER, &mut events);
    if let Err(error @ PlaybackError::Endless(_)) = played {
        eprintln!("combowright: {}: {error}", name.display());
        return Ok(Status::Failed);
    }
    let mut verdicts = Verdicts::new(&library, &recording.character);
    for (index, event) in events.iter().enumerate() {
        if json {
            out.line(event.to_json(&library))?;
        } else {
            let words = verdicts.read(&events[index..]).map_or_else(
                || in_words(event, &library),
                |verdict| format!("{}. {}", verdict.headline, verdict.detail),
            );
            out.line(format_args!("{:8.3}  {}", event.t.seconds(), words.trim_end()))?;
        }
    }
    Ok(Status::Done)
}

fn read_bundle(path: &Path) -> Result<Bundle> {
    Ok(Bundle::from_json(&text::decode(&std::fs::read(path)?)?)?)
}

/// By its id, or else from a file.
fn find(project: Option<&Project>, name: &Path) -> Result<Arc<Recording>> {
    let id = name.to_string_lossy();
    match project {
        Some(project) if let Some(recording) = project.recording(&id) => return Ok(recording.clone()),
        Some(project) if !name.exists() => {
            let hint = nearest(&id, project.recordings().map(|(key, _)| &*key.id))
                .map(|near| format!("; did you mean \"{near}\"?"));
            bail!("\"{id}\" is neither a recording of the project nor a file{}", hint.unwrap_or_default());
        }
        None if !name.exists() => {
            bail!("there is no file \"{id}\"; a bundle holds no recordings, so name one by its path")
        }
        _ => {}
    }
    let document = text::read_bytes(name)
        .and_then(|bytes| text::parse(AssetKind::Recording, name, &bytes))
        .with_context(|| id.to_string())?;
    for (pointer, near) in &document.survey().unknown {
        eprintln!(
            "warning: {id} {pointer}: This is not a known field.{}",
            near.map(|near| format!(" Did you mean \"{near}\"?")).unwrap_or_default()
        );
    }
    let Asset::Recording(recording) = document.asset else { bail!("{id} is not a recording") };
    if let Some(index) = recording.inputs.windows(2).position(|pair| pair[1].t < pair[0].t) {
        bail!("{id}: inputs[{}] stands after a later one; inputs must be in time order", index + 1);
    }
    Ok(recording)
}

/// "hit: ability slash, damage 10".
fn in_words(event: &Event, library: &Library) -> String {
    fn fields(object: &Value) -> Vec<String> {
        let field = |(key, value): (&String, &Value)| match value {
            _ if key == "t" || key == "event" || key == "index" => None,
            Value::Bool(is_so) => is_so.then(|| key.replace('_', " ")),
            Value::Object(_) => Some(fields(value).join(", ")),
            Value::String(text) => Some(format!("{} {text}", key.replace('_', " "))),
            _ => Some(format!("{} {}", key.replace('_', " "), number(value.as_f64()?))),
        };
        object.as_object().into_iter().flatten().filter_map(field).collect()
    }
    let object = event.to_json(library);
    let line =
        format!("  {}: {}", object["event"].as_str().unwrap_or_default().replace('_', " "), fields(&object).join(", "));
    line.trim_end_matches(": ").into()
}
