//! `run`: a recording's trace.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use combowright_project::analysis::network::{Connection, OnlineReplay, Side, caveat};
use combowright_project::analysis::preview::Verdicts;
use combowright_project::analysis::preview::capture::past_capture_in_words;
use combowright_project::analysis::preview::hits::HitLog;
use combowright_project::storage::text;
use combowright_project::wording::{nearest, number};
use combowright_project::{Asset, AssetKind, Project, SETTINGS_FILE, Timebase};
use combowright_runtime::assets::{Bundle, Recording};
use combowright_runtime::{Cast, Event, EventKind, Library, Playback, PlaybackError, Time};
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
    let (library, recording, timebase) = if project.is_file() && !project.ends_with(SETTINGS_FILE) {
        let bundle = read_bundle(project).with_context(|| project.display().to_string())?;
        (Arc::new(Library::new(&bundle)), find(None, name)?, Timebase::of(&bundle.settings))
    } else {
        let Some(workspace) = open_sound(project)? else { return Ok(Status::Failed) };
        (workspace.library().clone(), find(Some(workspace.project()), name)?, workspace.project().timebase())
    };
    let sided = |connection| {
        OnlineReplay::new(&library, &recording, connection, 0, EVENT_LIMIT)
            .map(|replay| replay.events.into_iter().map(|(side, event)| (Some(side), event)).unzip())
    };
    let alone = || {
        let (mut playback, mut events) = (Playback::new(library.clone(), &recording)?, Vec::new());
        playback.run_through(Time::NEVER, &mut events)?;
        if let Some(past) = playback.past_capture() {
            // The trace gives its times in seconds.
            eprintln!("note: {}", past_capture_in_words(&format!("{:.3} s", past.seconds())));
        }
        Ok((vec![None; events.len()], events))
    };
    let (sides, events): (Vec<_>, Vec<_>) = match network.connection().map_or_else(alone, sided) {
        Err(error @ PlaybackError::Endless(_)) => {
            eprintln!("combowright: {}: {error}", name.display());
            return Ok(Status::Failed);
        }
        played => played.with_context(|| name.display().to_string())?,
    };
    if let Some(caveat) = network.connection().and(caveat(&recording)) {
        eprintln!("note: {caveat}");
    }
    let cast = if network.connection().is_some() { Cast::default() } else { Cast::of(&recording) };
    if json {
        for (event, side) in events.iter().zip(sides) {
            let mut object = cast.to_json(event, &library);
            if let Some(side) = side {
                object["side"] = side.word().into();
            }
            out.line(object)?;
        }
    } else if cast == Cast::default() {
        write_alone(out, &library, &recording, &events, &sides)?;
    } else {
        write_fight(out, &library, &recording, &events, timebase)?;
    }
    Ok(Status::Done)
}

fn write_alone(
    out: &mut Output,
    library: &Library,
    recording: &Recording,
    events: &[Event],
    sides: &[Option<Side>],
) -> Result<()> {
    let mut verdicts = Verdicts::new(library, &recording.character);
    for (index, (event, side)) in events.iter().zip(sides).enumerate() {
        let verdict = side.is_none_or(|side| side == Side::Client).then(|| verdicts.read(&events[index..])).flatten();
        let words = verdict.map_or_else(
            || in_words(&event.to_json(library)),
            |verdict| format!("{}. {}", verdict.headline, verdict.detail),
        );
        let side = side.map(|side| format!("{:8}", side.word())).unwrap_or_default();
        out.line(format_args!("{:8.3}  {side}{}", event.t.seconds(), words.trim_end()))?;
    }
    Ok(())
}

/// Writes everyone's events, with a verdict in place of each hit and each of the player's presses.
fn write_fight(
    out: &mut Output,
    library: &Arc<Library>,
    recording: &Recording,
    events: &[Event],
    timebase: Timebase,
) -> Result<()> {
    let cast = Cast::of(recording);
    let width = cast.iter().map(|(_, name)| name.chars().count()).max().unwrap_or_default();
    let hits = HitLog::of(library, recording, EVENT_LIMIT, |_| {}).context("the recording cannot be played")?;
    let mut hit_verdicts = (0..hits.reports.len()).map(|place| hits.verdict(place, timebase));
    let own: Vec<_> = events.iter().copied().filter(Event::is_players).collect();
    let mut reader = Verdicts::new(library, &recording.character);
    let mut press_verdicts = (0..own.len()).map(|index| reader.read(&own[index..]));
    for event in events {
        let press = event.is_players().then(|| press_verdicts.next().flatten()).flatten();
        let is_hit = matches!(event.kind, EventKind::Hit { .. } | EventKind::HitMissed { .. });
        let hit = is_hit.then(|| hit_verdicts.next()).flatten();
        let verdict = press.map(|it| (it.headline, it.detail)).or(hit.map(|it| (it.headline, it.detail)));
        let words = verdict.map_or_else(
            || in_words(&cast.to_json(event, library)),
            |(headline, detail)| format!("{headline}. {detail}"),
        );
        let actor = event.actor.and_then(|actor| cast.name(actor)).unwrap_or_default();
        out.line(format_args!("{:8.3}  {actor:width$}  {}", event.t.seconds(), words.trim_end()))?;
    }
    Ok(())
}

pub(super) fn read_bundle(path: &Path) -> Result<Bundle> {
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
    let of_others =
        recording.others.iter().enumerate().map(|(index, other)| (format!("others[{index}]."), &other.inputs));
    for (owner, inputs) in [(String::new(), &recording.inputs)].into_iter().chain(of_others) {
        if let Some(index) = inputs.windows(2).position(|pair| pair[1].t < pair[0].t) {
            bail!("{id}: {owner}inputs[{}] stands after a later one; inputs must be in time order", index + 1);
        }
    }
    Ok(recording)
}

/// Writes an event in words, as in "hit: ability slash, damage 10".
fn in_words(object: &Value) -> String {
    fn fields(object: &Value) -> Vec<String> {
        let field = |(key, value): (&String, &Value)| match value {
            _ if ["t", "actor", "event", "index"].contains(&key.as_str()) => None,
            _ if object.get(format!("{key}_name")).is_some() => None,
            Value::String(name) if key == "target_name" => Some(format!("target {name}")),
            Value::String(name) if key == "attacker_name" => Some(format!("attacker {name}")),
            Value::Bool(is_so) => is_so.then(|| key.replace('_', " ")),
            Value::Object(_) => Some(fields(value).join(", ")),
            Value::String(text) => Some(format!("{} {text}", key.replace('_', " "))),
            _ => Some(format!("{} {}", key.replace('_', " "), number(value.as_f64()?))),
        };
        object.as_object().into_iter().flatten().filter_map(field).collect()
    }
    let line =
        format!("  {}: {}", object["event"].as_str().unwrap_or_default().replace('_', " "), fields(object).join(", "));
    line.trim_end_matches(": ").into()
}
