//! Reading each row's cells. One that cannot be read is reported, and counts as empty.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::Time;

use super::columns::unit_of;
use super::{Options, Role, Sheet};
use crate::import::table::{letters, plain};
use crate::import::{Effect, Plan, as_id};
use crate::wording::capitalised;
use crate::{AssetKind, Key, Project, Timebase, free_name, parse_number};

/// Times are as played. Startup is the time before the first active frame.
#[derive(Clone)]
pub(super) struct Row {
    pub number: usize,
    pub name: String,
    pub key: Key,
    pub startup: Option<Time>,
    pub active: Option<Time>,
    pub recovery: Option<Time>,
    pub total: Option<Time>,
    pub damage: Option<f64>,
    pub poise: Option<f64>,
    pub costs: Vec<(String, f64)>,
    pub cancel: (Option<Time>, Option<Time>),
    pub input: String,
    pub into: String,
}

struct Cells<'a> {
    sheet: &'a Sheet,
    number: usize,
    cells: &'a [String],
    timebase: Timebase,
    plan: &'a mut Plan,
}

fn not_negative<T: PartialOrd + Default>(value: T) -> Result<T, String> {
    if value < T::default() { Err("It is below zero.".into()) } else { Ok(value) }
}

/// Frames, unless the cell or its column's title has a unit.
fn time(text: &str, title: &str, timebase: Timebase) -> Result<Time, String> {
    let unit = unit_of(title).1;
    let text = if text.ends_with(char::is_alphabetic) { text.into() } else { format!("{}{unit}", parse_number(text)?) };
    timebase.parse(&text).and_then(not_negative)
}

/// "15~16", "15-16" or "15 to 16", or one alone.
fn range(text: &str) -> (&str, Option<&str>) {
    let parts = text
        .split_once(" to ")
        .or(text.split_once(".."))
        .or(text.split_once(['~', '-', '–']))
        .filter(|(first, _)| !first.is_empty());
    parts.map_or((text, None), |(first, last)| (first.trim(), Some(last.trim())))
}

impl<'a> Cells<'a> {
    fn text(&self, column: usize) -> &'a str {
        self.cells
            .get(column)
            .map(String::as_str)
            .filter(|text| !["-", "–", "—", "n/a", "N/A"].contains(text))
            .unwrap_or_default()
    }

    fn of(&self, role: Role) -> &'a str {
        self.sheet.column(role).map_or("", |column| self.text(column))
    }

    fn report(&mut self, effect: Effect, column: usize, words: &str) {
        self.plan.say(
            effect,
            format!("row {}, column {} ({}): {words}", self.number, letters(column), self.sheet.table.header[column]),
        );
    }

    fn read<T>(&mut self, column: Option<usize>, parse: impl FnOnce(&str, &str) -> Result<T, String>) -> Option<T> {
        let column = column.filter(|&column| !self.text(column).is_empty())?;
        parse(self.text(column), &self.sheet.table.header[column])
            .inspect_err(|cause| self.report(Effect::Skipped, column, cause))
            .ok()
    }

    fn span(&mut self, role: Role) -> Option<(Time, Option<Time>)> {
        let timebase = self.timebase;
        self.read(self.sheet.column(role), |text, title| {
            let (first, last) = range(text);
            // A unit after the range is that of both its ends.
            let unit = last
                .filter(|_| !first.ends_with(char::is_alphabetic))
                .map_or("", |last| last.trim_start_matches(|letter: char| !letter.is_alphabetic()));
            match (
                time(&format!("{first}{unit}"), title, timebase)?,
                last.map(|last| time(last, title, timebase)).transpose()?,
            ) {
                (first, Some(last)) if last < first => Err(format!("\"{text}\" ends before it begins.")),
                span => Ok(span),
            }
        })
    }

    fn length(&mut self, role: Role) -> Option<Time> {
        let timebase = self.timebase;
        self.read(self.sheet.column(role), |text, title| time(text, title, timebase))
    }

    /// The start of the frame with a number, counted from 1. A time in seconds is itself.
    fn start_of(&self, role: Role, frame: Time) -> Time {
        let title = self.sheet.column(role).map_or("", |column| &self.sheet.table.header[column]);
        let is_frames = time("1", title, self.timebase) == Ok(self.timebase.frame()) && !self.of(role).ends_with('s');
        if is_frames { (frame - self.timebase.frame()).max(Time::ZERO) } else { frame }
    }

    /// `i15~16`: the first and the last active frame. Later hits of a string are timed from earlier ones, in no agreed way.
    fn impact(&mut self) -> Option<(Time, Time)> {
        let (timebase, column) = (self.timebase, self.sheet.column(Role::Startup)?);
        let text = self.text(column);
        let (first, rest) = text.split_once(',').or(text.split_once(" i")).unwrap_or((text, ""));
        if !rest.is_empty() {
            self.report(Effect::Note, column, "It lists several hits, and only the first is timed.");
        }
        self.read(Some(column), |_, _| {
            let (first, last) = range(first[1..].trim());
            Ok((
                (time(first, "", timebase)? - timebase.frame()).max(Time::ZERO),
                time(last.unwrap_or(first), "", timebase)?,
            ))
        })
    }

    /// When Active starts, and how long it lasts.
    fn active(&mut self, options: &Options) -> (Option<Time>, Option<Time>) {
        let (start, end) = match self.of(Role::Startup).starts_with(['i', 'I']) {
            true => self.impact().unzip(),
            false => (
                self.length(Role::Startup).map(|startup| {
                    if options.startup_counts_active { self.start_of(Role::Startup, startup) } else { startup }
                }),
                None,
            ),
        };
        let last = self.length(Role::LastActive).filter(|&last| last > Time::ZERO);
        let first = self.length(Role::FirstActive).filter(|&first| first > Time::ZERO || last.is_some());
        let (start, end) = (start.or(first.map(|first| self.start_of(Role::FirstActive, first))), end.or(last));
        match self.span(Role::Active) {
            Some((first, Some(last))) => {
                let first = self.start_of(Role::Active, first);
                if start.is_some_and(|start| start != first) {
                    self.plan.say(
                        Effect::Note,
                        format!("row {}: its startup does not fit its active frames, which are used.", self.number),
                    );
                }
                (Some(first), Some(last - first))
            }
            Some((length, None)) => (start, Some(length)),
            None => (start, start.zip(end).map(|(start, end)| end - start)),
        }
    }

    /// In a column that lists several hits with commas, a comma is no decimal point.
    fn amount(&mut self, column: Option<usize>, has_lists: bool) -> Option<f64> {
        let has_hits = self.of(Role::Startup).matches('i').count() > 1;
        let may_group = self.sheet.table.may_group_with_points;
        let (sum, count) = self.read(column, |text, _| {
if may_group && parse_number(text).is_ok() && parse_number(&text.replace('.', ",")).is_err() {
    return Err(format!("\"{text}\" could be {} or a number with decimals. Type it without the point, or with fewer decimals.", text.replace('.', "")));
}
            let is_list = (has_lists || has_hits) && text.contains(',');
            if is_list && !is_plain_list(text) && !has_hits {
                return Err(format!("\"{text}\" could be two hits or one number with a decimal comma."));
            }
            let parts = text
                .split(|letter| is_list && letter == ',')
                .map(|part| parse_number(part.trim_end_matches('%')).and_then(not_negative));
            parts.collect::<Result<Vec<_>, _>>().map(|parts| (parts.iter().sum(), parts.len()))
        })?;
        if count > 1 {
            self.report(Effect::Note, column?, &format!("Its {count} hits are added up."));
        }
        Some(sum)
    }

    fn row(&mut self, key: Key, options: &Options, lists: &BTreeSet<usize>) -> Row {
        let (startup, mut active) = self.active(options);
        let (recovery, total) =
            (self.length(Role::Recovery), self.length(Role::Total).filter(|&total| total > Time::ZERO));

        if active.take_if(|active| *active < Time::ZERO).is_some() {
            self.plan.say(Effect::Skipped, format!("row {}: its active frames end before they begin.", self.number));
        }
        let cancel = self.span(Role::Cancel).filter(|&(first, last)| last.unwrap_or(first) > Time::ZERO);
        let cancel = (
            cancel.map(|(first, _)| self.start_of(Role::Cancel, first)),
            self.length(Role::CancelEnd).filter(|&end| end > Time::ZERO).or(cancel.and_then(|(_, last)| last)),
        );
        let sheet = self.sheet;
        let mut amount =
            |column: Option<usize>| self.amount(column, column.is_some_and(|column| lists.contains(&column)));
        let costs = sheet.columns.iter().filter(|(role, _)| *role == Role::Cost);
        let costs = costs
            .filter_map(|&(_, column)| Some((attribute(&sheet.table.header[column]), amount(Some(column))?)))
            .collect();
        let (damage, poise) = (amount(sheet.column(Role::Damage)), amount(sheet.column(Role::Poise)));
        let [name, input, into] = [Role::Name, Role::Input, Role::Into].map(|role| self.of(role).to_owned());
        Row {
            number: self.number,
            name,
            key,
            startup,
            active,
            recovery,
            total,
            damage,
            poise,
            costs,
            cancel,
            input,
            into,
        }
    }
}

fn is_plain_list(text: &str) -> bool {
    text.contains(", ") || text.matches(',').count() > 1
}

/// What a cost's column takes from: "Mana cost" from Mana, "Cost (MP)" from MP, and plain "Cost" from Stamina.
fn attribute(title: &str) -> String {
    let names = title.split(['(', ')', '[', ']']).map(|part| {
        let end = part
            .trim_end()
            .len()
            .checked_sub(4)
            .filter(|&end| part.get(end..).is_some_and(|last| plain(last) == "cost"));
        part[..end.unwrap_or(part.len())].trim_matches([' ', '_'])
    });
    match { names }.find(|name| !["", "total", "pts", "points"].contains(&plain(name).as_str())) {
        None => "Stamina".into(),
        // A title in capitals, and no abbreviation such as MP.
        Some(name) if name.len() > 3 && name == name.to_uppercase() => capitalised(&name.to_lowercase()),
        Some(name) => capitalised(name),
    }
}

pub(super) fn read(sheet: &Sheet, project: &Project, options: &Options, plan: &mut Plan) -> Result<Vec<Row>, String> {
    let names = sheet.column(Role::Name).filter(|_| sheet.columns.len() > 1).ok_or_else(|| {
        format!("it needs a column of names and one of numbers; choose them among {}", sheet.table.header.join(", "))
    })?;
    let has_lists = |&column: &usize| {
        sheet.table.rows.iter().any(|(_, cells)| cells.get(column).is_some_and(|cell| is_plain_list(cell)))
    };
    let lists = sheet.columns.iter().map(|&(_, column)| column).filter(has_lists).collect();
    let known: BTreeMap<_, _> = project.abilities().map(|(key, _)| (key.id.to_lowercase(), key)).collect();
    let (mut rows, mut taken) = (Vec::new(), BTreeSet::new());
    for (number, cells) in &sheet.table.rows {
        let mut cells = Cells { sheet, number: *number, cells, timebase: project.timebase(), plan };
        let name = cells.text(names);
        let is_sum = ["total", "totals", "sum", "average"].contains(&plain(name).as_str());
        if name.is_empty()
            || is_sum
            || cells.cells == sheet.table.header
            || cells.cells.iter().filter(|cell| !cell.is_empty()).count() == 1
        {
            cells.report(
                Effect::Skipped,
                names,
                if name.is_empty() { "It has no name." } else { "It is a heading or a sum, and no move." },
            );
            continue;
        }
        let id = free_name(&as_id(name), |id| taken.contains(&id.to_lowercase()));
        if id != name {
            cells.report(Effect::Note, names, &format!("\"{name}\" is taken or cannot name a file, so it is {id}."));
        }
        rows.push(cells.row(
            known.get(&id.to_lowercase()).map_or(AssetKind::Ability.key(&id), |&key| key.clone()),
            options,
            &lists,
        ));
        taken.insert(id.to_lowercase());
    }
    Ok(rows)
}
