//! A move's figures as the editor shows them. Its times are the montage's own, so they match its timeline.

use std::collections::BTreeMap;

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Window};

use super::adjusting::{Cause, tidy};
use super::{Adjustment, Column, Figure, Move, cancel_windows, landing, poise, poise_factor, spans};
use crate::{Edit, Key, Project, Refusal};

/// Those that the editor shows and the frame data lacks, or has with the play rate applied.
pub(super) fn figures(
    ability: &Ability,
    phases: Option<[Time; 4]>,
    window: Option<&Window>,
) -> BTreeMap<Column, Figure> {
    let mut figures = spans(ability, phases, 1.0);
    let hits = landing(ability);
    let rest = match (phases, hits.first().zip(hits.last())) {
        (Some([.., recovery_end]), _) => ability.montage.length - recovery_end,
        (None, Some(((_, first), (_, last)))) => last.at - first.at,
        (None, None) => Time::ZERO,
    };
    if rest != Time::ZERO {
        figures.insert(Column::Rest, Figure::Time(rest));
    }
    figures.insert(Column::PlayRate, Figure::Number(ability.stats().play_rate));
    if let Some(poise) = poise(ability) {
        figures.insert(Column::Poise, Figure::Number(poise));
    }
    if let Some(times) = window.map(|window| ability.effective_window(window)) {
        figures.insert(Column::WindowOpens, Figure::Time(times.start));
        figures.insert(Column::WindowCloses, Figure::Time(times.end));
    }
    figures
}

impl Move {
    /// What its cell in a column shows.
    pub fn figure(&self, column: &Column) -> Option<Figure> {
        self.tuned.get(column).or(self.figures.get(column)).copied()
    }

    /// Whether it has a cell in a column.
    pub fn shows(&self, column: &Column) -> bool {
        self.can_change(column) || self.figure(column).is_some()
    }

    /// The edit that changes what a cell shows.
    pub fn tune(&self, project: &Project, column: &Column, adjustment: Adjustment) -> Result<Edit, Refusal> {
        let mut in_montage_time = Self { play_rate: 1.0, ..self.clone() };
        in_montage_time.figures.extend(self.tuned.clone());
        in_montage_time.adjust(project, column, adjustment)
    }

    /// What its Rest is made of.
    pub fn rest_name(&self) -> &'static str {
        match self.figure(&Column::Rest) {
            Some(Figure::Time(rest)) if rest < Time::ZERO => "cut off",
            _ if self.phases.is_some() => "tail",
            _ => "of hits",
        }
    }

    pub(super) fn set_play_rate(&self, ability: &Ability, rate: f64) -> Result<Edit, Cause> {
        if rate == 0.0 {
            Err("must be above zero")
        } else if ability.stats().play_rate != ability.play_rate {
            Err("is set by one of its properties")
        } else {
            Ok(Edit::set(self.key.at("play_rate"), tidy(rate)))
        }
    }

    /// Scales every hit's poise damage.
    pub(super) fn set_poise(&self, ability: &Ability, old: f64, new: f64) -> Result<Edit, Cause> {
        let factor = poise_factor(ability);
        if factor == 0.0 {
            return Err("has a multiplier of zero");
        }
        let even_share = new / factor / landing(ability).len().max(1) as f64;
        let mut edits = Vec::new();
        for (index, hit) in ability.hits.iter().enumerate() {
            let poise = if old == 0.0 { even_share } else { hit.poise * new / old };
            edits.push(Edit::set(self.key.at("hits").at(index).at("poise"), tidy(poise)));
        }
        Ok(Edit::Many(edits))
    }

    /// Changes one end of each window of the ability. A time that is set goes to all, and otherwise each moves as far as
    /// the one that is shown.
    pub(super) fn set_windows(
        &self,
        project: &Project,
        ability: &Ability,
        column: &Column,
        adjustment: Adjustment,
        new: Time,
    ) -> Result<Edit, Cause> {
        let by = new - Time::from_seconds(self.figure(column).map_or(0.0, Figure::amount));
        let moved = |old: Time| if matches!(adjustment, Adjustment::Set(_)) { new } else { old + by };
        let mut edits = Vec::new();
        for place in cancel_windows(project, &self.key).map(|windows| windows.places).unwrap_or_default() {
            let window = project.value(&place).and_then(|window| serde_json::from_value(window.clone()).ok());
            let mut times = ability.effective_window(&window.unwrap_or_default());
            if *column == Column::WindowOpens {
                times.start = moved(times.start).max(Time::ZERO);
                edits.push(Edit::set(place.at("open"), times.start));
            } else {
                times.end = moved(times.end);
                edits.push(Edit::set(place.at("close"), times.end));
            }
        }
        Ok(Edit::Many(edits))
    }
}

/// The one edit that pasting a block from a spreadsheet makes. `rows` and `columns` begin at its top left cell.
///
/// A cell that is empty, or says what the table does, changes nothing.
pub fn paste_block(project: &Project, rows: &[&Key], columns: &[Column], text: &str) -> Result<Edit, Refusal> {
    let block: Vec<Vec<_>> = text.lines().map(|line| line.trim_end().split('\t').map(str::trim).collect()).collect();
    let height = block.iter().rposition(|line| *line != [""]).map_or(0, |last| last + 1);
    let width = block.iter().map(Vec::len).max().unwrap_or_default();
    if height > rows.len() || width > columns.len() {
        let room = format!("{} by {}", rows.len(), columns.len());
        return Err(Refusal(format!(
            "The block is {height} rows by {width} columns, and from this cell there are {room}."
        )));
    }
    let timebase = project.timebase();
    let mut project = project.clone();
    let mut edits = Vec::new();
    for (key, line) in rows.iter().zip(block) {
        for (column, text) in columns.iter().zip(line) {
            if text.is_empty() || *column == Column::Rest {
                continue;
            }
            // Each cell starts from what those before it have made.
            let Some(row) = Move::of(&project, key) else { continue };
            let adjustment = match Adjustment::parse(text, column, timebase) {
                // A sheet gives an advantage with its sign.
                Ok(Adjustment::Shift(figure)) if column.is_advantage() => Adjustment::Set(figure),
                parsed => parsed.map_err(|cause| Refusal(format!("{} of {}: {cause}", column.title(), key.id)))?,
            };
            if row.figure(column).map(Adjustment::Set) != Some(adjustment) {
                let edit = row.tune(&project, column, adjustment)?;
                project = project.edited(&edit)?;
                edits.push(edit);
            }
        }
    }
    Ok(Edit::Many(edits))
}
