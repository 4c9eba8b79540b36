//! `builds`.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use combowright_project::analysis::builds::{Bout, Build, Builds, Finding, Request};
use combowright_project::wording::{nearest, number};
use serde_json::{Value, json};

use super::project::open_sound;
use super::{Output, Status};

#[derive(Args)]
pub(super) struct Search {
    /// The project folder.
    project: PathBuf,
    /// A recording's id, or a file.
    recording: PathBuf,
    /// Vary the loadout of this ability alone, and not of all that the recording uses.
    #[arg(long, value_name = "ID")]
    ability: Option<String>,
    /// How many seeds each loadout is played with, counting up from the recording's own.
    #[arg(long, value_name = "N", default_value_t = Request::default().seeds, value_parser = RangedU64ValueParser::<u32>::new().range(1..=Request::MOST_SEEDS.into()))]
    seeds: u32,
    /// The most loadouts to play. Where there are more, a search chooses among them.
    #[arg(long, value_name = "N", default_value_t = Request::default().limit, value_parser = RangedU64ValueParser::<usize>::new().range(1..=Request::GREATEST_LIMIT as u64))]
    limit: usize,
    /// Decides that search's choices.
    #[arg(long, value_name = "N", default_value_t = Request::default().search_seed)]
    search_seed: u64,
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
}

const PROGRESS_EVERY: Duration = Duration::from_secs(1);

pub(super) fn builds(out: &mut Output, search: &Search) -> Result<Status> {
    let Some(workspace) = open_sound(&search.project)? else { return Ok(Status::Failed) };
    let project = workspace.project();
    let name = search.recording.display().to_string();
    let recording = super::run::find(Some(project), &search.recording)?;
    // A recording from a file has not been validated, and a cue that is refused must not be left out in silence.
    combowright_runtime::Playback::new(workspace.library().clone(), &recording).context(name.clone())?;
    if let Some(ability) = search.ability.as_deref().filter(|ability| project.ability(ability).is_none()) {
        let hint = nearest(ability, project.abilities().map(|(key, _)| &*key.id));
        let hint = hint.map(|near| format!("; did you mean \"{near}\"?")).unwrap_or_default();
        bail!("there is no ability \"{ability}\"{hint}");
    }
    let request = Request {
        ability: search.ability.as_deref().map(Into::into),
        seeds: search.seeds,
        limit: search.limit,
        search_seed: search.search_seed,
    };
    let shown_at = Cell::new(Instant::now());
    let show_progress = |share_done: f32| {
        if shown_at.get().elapsed() >= PROGRESS_EVERY {
            eprintln!("Playing loadouts: {:.0}% done.", 100.0 * share_done);
            shown_at.set(Instant::now());
        }
        true
    };
    let bout = Bout::new(project, workspace.library(), &recording);
    let found = Builds::search(&bout, &request, &show_progress).context(name)?;
    for build in &found.builds {
        out.line(if search.json { build_json(build, &found).to_string() } else { build_words(build) })?;
    }
    for line in found.findings.iter().map(Finding::words).chain([found.summary()]) {
        if search.json {
            eprintln!("{line}");
        } else {
            out.line(line)?;
        }
    }
    Ok(Status::Done)
}

fn build_words(Build { loadout, score }: &Build) -> String {
    let mut words = format!(
        "{}: {:.1} ± {:.1} damage, {:.1} a second",
        loadout.title(),
        score.damage,
        score.spread,
        score.damage_per_second
    );
    for (attribute, &amount) in &score.cost {
        words += &format!(", {} {attribute}", number(amount));
    }
    words
}

fn build_json(Build { loadout, score }: &Build, found: &Builds) -> Value {
    let findings = found.findings.iter().filter(|finding| finding.is_about(loadout));
    json!({
        "loadout": loadout.augments,
        "damage": score.damage,
        "spread": score.spread,
        "damage_per_second": score.damage_per_second,
        "cost": score.cost,
        "exhaustive": found.is_exhaustive,
        "findings": findings.map(finding_json).collect::<Value>(),
    })
}

fn finding_json(finding: &Finding) -> Value {
    let message = finding.words();
    match finding {
        Finding::Synergy { augments, apart, .. } => {
            json!({ "kind": "synergy", "augments": augments, "apart": apart, "message": message })
        }
        Finding::Useless { augment } => json!({ "kind": "useless", "augment": augment, "message": message }),
        Finding::Beaten { augment, by } => {
            json!({ "kind": "beaten", "augment": augment, "by": by, "message": message })
        }
    }
}
