//! `routes`.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use combowright_project::analysis::Opponent;
use combowright_project::analysis::routes::{Bound, Effects, Loop, Route, RouteTransition, search_routes_against};
use combowright_project::schema::{Purpose, Shape};
use combowright_project::wording::{counted, number};
use combowright_project::{AssetKind, Timebase, Workspace};
use combowright_runtime::{Library, Time};
use serde_json::{Value, json};

use super::project::open_sound;
use super::{Output, Status, unless_closed};

#[derive(Args)]
pub(super) struct Search {
    /// The project folder.
    project: PathBuf,
    /// Whose routes.
    #[arg(long, value_name = "ID")]
    character: String,
    /// List only the routes that land on this character, and say what they do to it.
    #[arg(long, value_name = "CHARACTER")]
    against: Option<String>,
    /// How far away it stands, in metres from centre to centre. Without this, the two bodies touch.
    #[arg(long, value_name = "M", requires = "against", value_parser = distance)]
    distance: Option<f64>,
    /// The most transitions in a route.
    #[arg(long, default_value_t = Bound::default().depth, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=Bound::DEEPEST as u64))]
    depth: usize,
    /// The most routes.
    #[arg(long, default_value_t = Bound::default().routes)]
    limit: usize,
    /// Also strike the character where it can parry, and list what follows.
    #[arg(long)]
    parries: bool,
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
}

fn distance(text: &str) -> Result<f64, String> {
    Some(combowright_project::parse_number(text.trim_end_matches('m'))?)
        .filter(|metres| (0.0..=Opponent::FARTHEST).contains(metres))
        .ok_or(format!("it must be between 0 and {}", Opponent::FARTHEST))
}

/// How long the output may wait in its buffer, and how often a long search says how far it has come.
const FLUSH_EVERY: Duration = Duration::from_millis(50);
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

/// Prints routes as they are found, and a long search's progress to standard error.
struct Printer<'a> {
    out: &'a mut Output,
    workspace: &'a Workspace,
    json: bool,
    routes: usize,
    /// In words, the loops come after the last route.
    loops: Vec<Loop>,
    flushed_at: Option<Instant>,
    progress_shown_at: Instant,
    result: io::Result<()>,
}

pub(super) fn routes(out: &mut Output, search: &Search) -> Result<Status> {
    let Some(workspace) = open_sound(&search.project)? else { return Ok(Status::Failed) };
    let library = workspace.library();
    let bound = Bound { depth: search.depth, routes: search.limit, with_parries: search.parries };
    let printer = RefCell::new(Printer {
        out,
        workspace: &workspace,
        json: search.json,
        routes: 0,
        loops: Vec::new(),
        flushed_at: None,
        progress_shown_at: Instant::now(),
        result: Ok(()),
    });
    let proceed = |share_done| printer.borrow_mut().proceed(share_done);
    let mut on_route = |route, loops| printer.borrow_mut().route(&route, loops);
    let no_such = |character: &str| {
        let known: Vec<_> = workspace.project().characters().map(|(key, _)| &*key.id).collect();
        format!("there is no character \"{character}\"; the project has: {}", known.join(", "))
    };
    let opponent = search.against.as_deref().map(|name| Opponent { character: name.into(), distance: search.distance });
    if let Some(Opponent { character, .. }) = &opponent {
        workspace.project().character(character).with_context(|| no_such(character))?;
    }
    let summary = search_routes_against(library, &search.character, opponent.as_ref(), bound, &proceed, &mut on_route)
        .with_context(|| no_such(&search.character))?;
    let Printer { out, loops, result, .. } = printer.into_inner();
    unless_closed(result)?;
    for found in &loops {
        out.line(format_args!("Loop {}: {}", found.title(library), found.verdict))?;
    }
    if search.json {
        eprintln!("{}", summary.words(bound));
    } else {
        out.line(summary.words(bound))?;
    }
    Ok(Status::Done)
}

impl Printer<'_> {
    /// Says whether to go on. The search stops once nobody reads its output.
    fn proceed(&mut self, share_done: f32) -> bool {
        if self.routes > 0 && self.result.is_ok() && self.flushed_at.is_none_or(|at| at.elapsed() >= FLUSH_EVERY) {
            self.result = self.out.0.flush();
            self.flushed_at = Some(Instant::now());
        }
        if self.progress_shown_at.elapsed() >= PROGRESS_EVERY {
            eprintln!("Searching: {:.0}% done, {} so far.", 100.0 * share_done, counted(self.routes, "route"));
            self.progress_shown_at = Instant::now();
        }
        self.result.is_ok()
    }

    fn route(&mut self, route: &Route, loops: Vec<Loop>) {
        let library = self.workspace.library();
        let timebase = self.workspace.project().timebase();
        let text = if self.json {
            route_json(route, &loops, library, timebase).to_string()
        } else {
            self.loops.extend(loops);
            route_words(route, library, timebase)
        };
        self.routes += 1;
        if self.result.is_ok() {
            self.result = self.out.line(text);
        }
    }
}

fn route_words(route: &Route, library: &Library, timebase: Timebase) -> String {
    let mut words = format!(
        "{}: {} damage and {} poise in {}, {:.1} a second",
        route.title(library),
        number(route.damage),
        number(route.poise),
        timebase.words(route.duration),
        route.damage_per_second(),
    );
    for (attribute, amount) in route.named_cost(library) {
        words += &format!(", {} {attribute}", number(amount));
    }
    if route.is_true_combo {
        words += ", a true combo";
    }
    for phrase in route.effects_in_words(library, timebase) {
        words += &format!("\n    the opponent{} {phrase}", if phrase.starts_with("can ") { "" } else { " is" });
    }
    for transition in &route.transitions {
        words += &format!("\n    {}", transition.words(library, timebase));
    }
    words
}

fn route_json(route: &Route, loops: &[Loop], library: &Library, timebase: Timebase) -> Value {
    let loop_json = |found: &Loop| {
        let abilities: Value = found.abilities.iter().map(|&ability| library.name(ability)).collect();
        json!({ "abilities": abilities, "sustained": found.is_sustained, "message": found.verdict })
    };
    let mut line = json!({
        "abilities": route.moves.iter().map(|made| library.name(made.ability)).collect::<Value>(),
        "charge_levels": route.moves.iter().map(|made| made.charge_level).collect::<Value>(),
        "damage": route.damage,
        "poise": route.poise,
        "duration": route.duration,
        "damage_per_second": route.damage_per_second(),
        "cost": route.named_cost(library),
        "true_combo": route.is_true_combo,
        "at_bound": route.is_at_bound,
        "links": route.transitions.iter().map(|transition| transition_json(transition, timebase)).collect::<Value>(),
        "loops": loops.iter().map(loop_json).collect::<Value>(),
        "recording": Shape::of(AssetKind::Recording).prune(&json!(route.recording()), Purpose::Bundle),
    });
    let parries: Vec<_> = (0..route.moves.len()).filter(|&place| route.moves[place].parries).collect();
    if !parries.is_empty() {
        line["parries"] = json!(parries);
    }
    if let Some(Effects { staggered_by, killed_by, escape }) = route.effects {
        line["staggered_by"] = json!(staggered_by);
        line["killed_by"] = json!(killed_by);
        line["escapes_before"] = json!(escape.map(|(place, _)| place));
        line["free_for"] = json!(escape.map(|(_, gap)| gap));
    }
    line
}

fn transition_json(made: &RouteTransition, timebase: Timebase) -> Value {
    let range_json = |range: &Range<Time>| {
        let until = Some(range.end).filter(|&end| end < Time::NEVER);
        let frames = until.map(|end| (timebase.frames(end - range.start) * 1e3).round() / 1e3);
        json!({ "from": range.start, "until": until, "frames": frames })
    };
    let tolerance: Value = made.tolerance.iter().map(range_json).collect();
    json!({ "to": made.transition.to, "input": made.transition.input, "at": made.at, "tolerance": tolerance })
}
