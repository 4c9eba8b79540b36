//! `run`: a recording's trace.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use combowright_project::analysis::network::{Connection, OnlineReplay, Side};
use combowright_project::analysis::preview::Verdicts;
use combowright_project::storage::text;
use combowright_project::wording::{nearest, number};
use combowright_project::{Asset, AssetKind, Project, SETTINGS_FILE};
use combowright_runtime::assets::{Bundle, Recording};
use combowright_runtime::{Event, Library, Playback, PlaybackError, Time};
use serde_json::Value;

use super::project::open_sound;
use super::{Output, Status};

const EVENT_LIMIT: usize = 5_000_000;

#[derive(clap::Args)]
pub(super) struct Network {
    /// Play over a simulated network with this round trip.
    #[arg(long, value_name = "MS", value_parser = |text: &str| within(text, 5000.0))]
    ping: Option<f64>,
    /// Each message takes up to this much more or less.
    #[arg(long, value_name = "MS", value_parser = |text: &str| within(text, 5000.0))]
    jitter: Option<f64>,
    /// This share of messages is lost, and sent again.
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| within(text.trim_end_matches('%'), 99.0))]
    loss: Option<f64>,
}

fn within(text: &str, most: f64) -> Result<f64, String> {
    Some(combowright_project::parse_number(text)?)
        .filter(|value| (0.0..=most).contains(value))
        .ok_or(format!("it must be between 0 and {most}"))
}

impl Network {
    fn connection(&self) -> Option<Connection> {
        let time = |millis: Option<f64>| Time::from_seconds(millis.unwrap_or_default() / 1000.0);
        self.ping.or(self.jitter).or(self.loss).map(|_| Connection {
            ping: time(self.ping),
            jitter: time(self.jitter),
            loss: self.loss.unwrap_or_default() / 100.0,
        })
    }
}

pub(super) fn run(out: &mut Output, project: &Path, name: &Path, json: bool, network: &Network) -> Result<Status> {
    let (library, recording) = if project.is_file() && !project.ends_with(SETTINGS_FILE) {
        let bundle = read_bundle(project).with_context(|| project.display().to_string())?;
        (Arc::new(Library::new(&bundle)), find(None, name)?)
    } else {
        let Some(workspace) = open_sound(project)? else { return Ok(Status::Failed) };
        (workspace.library().clone(), find(Some(workspace.project()), name)?)
    };
    let sided = |connection| {
        OnlineReplay::new(&library, &recording, connection, 0, EVENT_LIMIT)
            .map(|replay| replay.events.into_iter().map(|(side, event)| (Some(side), event)).unzip())
    };
    let alone =
        || Playback::new(library.clone(), &recording)?.finish().map(|events| (vec![None; events.len()], events));
    let (sides, events): (Vec<_>, Vec<_>) = match network.connection().map_or_else(alone, sided) {
        Err(error @ PlaybackError::Endless(_)) => {
            eprintln!("combowright: {}: {error}", name.display());
            return Ok(Status::Failed);
        }
        played => played.with_context(|| name.display().to_string())?,
    };
    let mut verdicts = Verdicts::new(&library, &recording.character);
    for (index, (event, side)) in events.iter().zip(sides).enumerate() {
        if json {
            let mut object = event.to_json(&library);
            if let Some(side) = side {
                object["side"] = side.word().into();
            }
            out.line(object)?;
        } else {
            let verdict =
                side.is_none_or(|side| side == Side::Client).then(|| verdicts.read(&events[index..])).flatten();
            let words = verdict.map_or_else(
                || in_words(event, &library),
                |verdict| format!("{}. {}", verdict.headline, verdict.detail),
            );
            let side = side.map(|side| format!("{:8}", side.word())).unwrap_or_default();
            out.line(format_args!("{:8.3}  {side}{}", event.t.seconds(), words.trim_end()))?;
        }
    }
    Ok(Status::Done)
}

fn read_bundle(path: &Path) -> Result<Bundle> {
    Ok(Bundle::from_json(&text::decode(&std::fs::read(path)?)?)?)
}

/// Finds a recording by its id, or else reads it from a file.
pub(super) fn find(project: Option<&Project>, name: &Path) -> Result<Arc<Recording>> {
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
    for (pointer, near) in &document.scan().unknown {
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

/// Writes an event in words, as in "hit: ability slash, damage 10".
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
