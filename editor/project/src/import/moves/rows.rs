//! The moves that a sheet's rows describe.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Cells, is_blank};
use super::conventions::Conventions;
use super::timing::{CancelWindow, Span, Timing};
use super::titles::cost_attribute;
use super::{Role, Sheet, amounts};
use crate::import::table::normalised;
use crate::import::{Effect, Plan, as_id};
use crate::{AssetKind, Key, Project, free_name};

/// One move, as a row gives it.
pub(super) struct Row {
    /// Its number as a spreadsheet shows it.
    pub number: usize,
    /// Its name in the sheet, from which the ability's id is made.
    pub name: String,
    pub key: Key,
    pub timing: Timing,
    pub cancel_window: CancelWindow,
    /// The damage of each hit, or one number for all of them.
    pub damage: Vec<f64>,
    pub poise: Option<f64>,
    /// Each attribute that it takes from, and how much.
    pub costs: Vec<(String, f64)>,
    pub input: String,
    pub cancels_into: String,
}

pub(super) fn read(
    sheet: &Sheet,
    conventions: &Conventions,
    startup_counts_active: bool,
    project: &Project,
    plan: &mut Plan,
) -> Result<Vec<Row>, String> {
    let name_column = sheet.name_column()?;
    let mut keys = Keys::new(project);
    let mut rows: Vec<Row> = Vec::new();
    let mut index_by_name = BTreeMap::<String, usize>::new();
    for row in &sheet.table.rows {
        let mut cells = Cells { sheet, conventions, row, plan };
        cells.report_faults();
        let Some(name) = move_name(&mut cells, name_column) else { continue };
        let key = keys.take(name);
        if key.id.to_lowercase() != name.to_lowercase() {
            let words = format!("\"{name}\" is taken or cannot name a file, so it is {}.", key.id);
            cells.report(Effect::Note, name_column, &words);
        }
        // In Tekken's notation the string 1,1,2 goes on from the row 1,1.
        let string_so_far = name.rsplit_once(',').and_then(|(stem, _)| index_by_name.get(stem));
        let earlier_hits: &[Span] = string_so_far.map_or(&[], |&index| &rows[index].timing.hits);
        let timing = Timing::read(&mut cells, startup_counts_active, earlier_hits);
        index_by_name.insert(name.into(), rows.len());
        rows.push(read_row(&mut cells, name, key, timing));
    }
    Ok(rows)
}

/// Returns a row's name, or reports why the row is no move. Many tables name only their special moves, and the rest
/// go by their input.
fn move_name<'a>(cells: &mut Cells<'a>, column: usize) -> Option<&'a str> {
    const SUMS: [&str; 4] = ["total", "totals", "sum", "average"];
    let is_name = |text: &&str| !["", "-", "–", "—", "n/a", "N/A"].contains(text);
    let Some(name) = [cells.text(column), cells.text_of(Role::Input)].into_iter().find(is_name) else {
        cells.report(Effect::Skipped, column, "It has no name.");
        return None;
    };
    let header = &cells.sheet.table.header;
    let repeats_header = cells.sheet.columns.iter().all(|&(_, column)| cells.text(column) == header[column]);
    if repeats_header || cells.row.filled().count() == 1 || SUMS.contains(&normalised(name).as_str()) {
        cells.report(Effect::Skipped, column, "It is a heading or a sum, and no move.");
        return None;
    }
    if name != cells.text(column) {
        cells.report(Effect::Note, column, &format!("It has no name, so it goes by its input, {name}."));
    }
    Some(name)
}

fn read_row(cells: &mut Cells<'_>, name: &str, key: Key, timing: Timing) -> Row {
    let sheet = cells.sheet;
    let hit_count = timing.hits.len();
    let cancel_window = CancelWindow::read(cells);
    let damage = sheet.column(Role::Damage).map(|column| amounts::damage(cells, column, hit_count)).unwrap_or_default();
    let poise = sheet.column(Role::Poise).and_then(|column| amounts::total(cells, column, hit_count));
    let mut costs = Vec::new();
    for column in sheet.columns_of(Role::Cost) {
        if let Some(cost) = amounts::total(cells, column, 1) {
            costs.push((cost_attribute(&sheet.table.header[column]), cost));
        }
    }
    let input = Some(cells.text_of(Role::Input)).filter(|text| !is_blank(text)).unwrap_or_default();
    Row {
        number: cells.row.number,
        name: name.into(),
        key,
        timing,
        cancel_window,
        damage,
        poise,
        costs,
        input: input.into(),
        cancels_into: cells.text_of(Role::Into).into(),
    }
}

/// Gives each row an ability of its own. Ids are compared in lower case.
struct Keys<'a> {
    in_project: BTreeMap<String, &'a Key>,
    taken: BTreeSet<String>,
}

impl<'a> Keys<'a> {
    fn new(project: &'a Project) -> Self {
        let in_project = project.abilities().map(|(key, _)| (key.id.to_lowercase(), key)).collect();
        Self { in_project, taken: BTreeSet::new() }
    }

    fn take(&mut self, name: &str) -> Key {
        let id = free_name(&as_id(name), |id| self.taken.contains(&id.to_lowercase()));
        self.taken.insert(id.to_lowercase());
        self.in_project.get(&id.to_lowercase()).map_or_else(|| AssetKind::Ability.key(&id), |&key| key.clone())
    }
}
