//! `routes`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use combowright_project::analysis::routes::{Bound, RouteLink, Routes};
use combowright_project::schema::{Purpose, Shape};
use combowright_project::wording::number;
use combowright_project::{AssetKind, Timebase, in_units};
use combowright_runtime::Time;
use serde_json::{Value, json};

use super::project::open_sound;
use super::{Output, Status};

#[derive(Args)]
pub(super) struct Search {
    /// The project folder.
    project: PathBuf,
    /// Whose routes.
    #[arg(long, value_name = "ID")]
    character: String,
    /// The most transitions in a route.
    #[arg(long, default_value_t = Bound::default().depth, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=Bound::DEEPEST as u64))]
    depth: usize,
    /// The most routes.
    #[arg(long, default_value_t = Bound::default().routes)]
    limit: usize,
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
}

fn link(link: &RouteLink, timebase: Timebase) -> Value {
    let stretches = link.tolerance.iter().map(|stretch| {
        let length = (stretch.end < Time::NEVER).then(|| stretch.end - stretch.start);
        json!({ "from": stretch.start, "until": length.map(|_| stretch.end), "frames": length.map(|length| (timebase.frames(length) * 1e3).round() / 1e3) })
    });
    json!({ "to": link.transition.to, "input": link.transition.input, "at": link.at, "tolerance": stretches.collect::<Value>() })
}

pub(super) fn routes(out: &mut Output, search: &Search) -> Result<Status> {
    let Some(workspace) = open_sound(&search.project)? else { return Ok(Status::Failed) };
    let (library, project, bound) =
        (workspace.library(), workspace.project(), Bound { depth: search.depth, routes: search.limit });
    let found = Routes::search(library, &search.character, bound, &|_| true).with_context(|| {
        let known: Vec<_> = project.characters().map(|(key, _)| &*key.id).collect();
        format!("there is no character \"{}\"; the project has: {}", search.character, known.join(", "))
    })?;
    for (index, route) in found.routes.iter().enumerate() {
        if search.json {
            let loops = found.loops.iter().filter(|found| found.route == index).map(|found| {
                let abilities: Value = found.abilities.iter().map(|&ability| library.name(ability)).collect();
                json!({ "abilities": abilities, "sustained": found.is_sustained, "message": found.verdict })
            });
            out.line(json!({
                "abilities": route.abilities.iter().map(|&(ability, _)| library.name(ability)).collect::<Value>(),
                "charge_levels": route.abilities.iter().map(|&(_, level)| level).collect::<Value>(),
                "damage": route.damage, "poise": route.poise, "duration": route.duration,
                "damage_per_second": route.damage_a_second(), "cost": route.named_cost(library),
                "true_combo": route.is_true_combo, "at_bound": route.is_at_bound,
                "links": route.links.iter().map(|each| link(each, project.timebase())).collect::<Value>(),
                "loops": loops.collect::<Value>(),
                "recording": Shape::of(AssetKind::Recording).prune(&json!(route.recording()), Purpose::Bundle),
            }))?;
            continue;
        }
        let costs = route
            .named_cost(library)
            .into_iter()
            .map(|(attribute, amount)| format!(", {} {attribute}", number(amount)));
        out.line(format_args!(
            "{}: {} damage and {} poise in {}, {:.1} a second{}{}",
            route.title(library),
            number(route.damage),
            number(route.poise),
            in_units(route.duration),
            route.damage_a_second(),
            costs.collect::<String>(),
            if route.is_true_combo { ", a true combo" } else { "" }
        ))?;
        route.links.iter().try_for_each(|link| out.line(format_args!("    {}", link.words(project.timebase()))))?;
    }
    if search.json {
        eprintln!("{}", found.summary(bound));
    } else {
        found
            .loops
            .iter()
            .try_for_each(|found| out.line(format_args!("Loop {}: {}", found.title(library), found.verdict)))?;
        out.line(found.summary(bound))?;
    }
    Ok(Status::Done)
}
