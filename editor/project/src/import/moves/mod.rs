//! Abilities, and the combos between them, from a sheet of frame data.
//!
//! A [`Sheet`] gives each column a role. `rows` reads the moves from it, through `notation`, `timing` and `amounts`.
//! `abilities`, `hits`, `combos` and `character` then turn those into edits.

mod abilities;
mod amounts;
mod cancels_into;
mod cells;
mod character;
mod columns;
mod combos;
mod conventions;
mod hits;
mod notation;
mod rows;
mod timing;
mod titles;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use self::columns::Sheet;
use self::conventions::Conventions;
pub use self::conventions::StartupEvidence;
use self::notation::Unit;
use self::rows::Row;
pub use self::titles::Role;
use super::{Effect, Plan};
use crate::schema::NameKind;
use crate::wording::{counted, same_tag};
use crate::{Edit, Key, Project};

/// What the user has said about how to read a sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Whether a startup of 5 means that frame 5 is the first active one, even if the sheet does not show it.
    pub startup_counts_active: bool,
    /// The column for a role, by its title or its letter. An empty one is none.
    pub columns: BTreeMap<Role, String>,
    /// The name of the workbook's sheet to read.
    pub worksheet: Option<String>,
}

/// Plans to make or update the moves that a file lists.
pub fn moves(project: &Project, path: &Path, options: &Options) -> Result<Plan, String> {
    Sheet::read(path, options)?.plan(project, options)
}

impl Sheet {
    /// What in the sheet shows that its Startup counts the first active frame, if anything does.
    pub fn startup_evidence(&self, project: &Project) -> Option<StartupEvidence> {
        Conventions::of(self, project.timebase()).startup_evidence(self)
    }

    pub fn plan(&self, project: &Project, options: &Options) -> Result<Plan, String> {
        let conventions = Conventions::of(self, project.timebase());
        let evidence = conventions.startup_evidence(self);
        let startup_counts_active = options.startup_counts_active || evidence.is_some();
        let mut draft = Draft { project: project.clone(), plan: Plan::default(), reported: BTreeSet::new() };
        let mut rows = rows::read(self, &conventions, startup_counts_active, project, &mut draft.plan)?;

        let rule = match evidence {
            Some(evidence) => format!("{} shows that Startup counts", evidence.subject()),
            None if startup_counts_active => "Startup counts".into(),
            None => "Startup does not count".into(),
        };
        let moves = counted(rows.len(), "move");
        let frame_rate = project.settings().frame_rate;
        let mut notes = vec![format!("{moves} at {frame_rate} frames a second. {rule} the first active frame.")];
        notes.extend(self.table.workbook_notes());
        notes.extend(self.column_notes());
        if conventions.default_unit == Unit::Seconds {
            notes.push("The times are too small to be frames, so they are read as seconds.".into());
        }
        draft.plan.open_with(notes);

        for row in &rows {
            draft.attempt(row, abilities::put);
        }
        rows.retain(|row| draft.project.document(&row.key).is_some());
        let openers = combos::put(&mut draft, &rows, project)?;
        for row in &rows {
            draft.attempt(row, abilities::set_cancel_window);
        }
        character::put(&mut draft, &openers)?;
        Ok(draft.plan)
    }
}

/// The plan so far, and the project as it leaves it, since each later edit builds on the earlier ones.
struct Draft {
    project: Project,
    plan: Plan,
    /// The abilities that the plan already lists as added or changed.
    reported: BTreeSet<Key>,
}

impl Draft {
    fn apply(&mut self, edit: Edit) -> Result<(), String> {
        self.project = self.project.edited(&edit).map_err(|refusal| refusal.0)?;
        self.plan.edits.push(edit);
        Ok(())
    }

    /// Makes some edits for a row, all or none, and lists its ability if they change anything.
    fn attempt(&mut self, row: &Row, edit: fn(&mut Self, &Row) -> Result<(), String>) {
        let before = self.project.clone();
        let edit_count = self.plan.edits.len();
        let line_count = self.plan.lines.len();
        if let Err(cause) = edit(self, row) {
            self.plan.lines.truncate(line_count);
            self.plan.say(Effect::Skipped, format!("row {}: {cause}", row.number));
            self.project = before.clone();
        }
        if self.project.differences(&before).is_empty() {
            self.plan.edits.truncate(edit_count);
        } else if self.reported.insert(row.key.clone()) {
            let effect = if before.document(&row.key).is_none() { Effect::Added } else { Effect::Changed };
            self.plan.say(effect, &*row.key.id);
        }
    }

    fn note(&mut self, row: &Row, words: &str) {
        self.plan.say(Effect::Note, format!("row {}: {words}", row.number));
    }

    /// Returns the catalog's spelling of an input or an attribute, after adding it if it is new.
    fn declare(&mut self, kind: NameKind, name: &str) -> Result<String, String> {
        let catalog = self.project.catalog(kind, &Key::settings());
        if let Some(&known) = catalog.iter().find(|known| same_tag(known, name)) {
            return Ok(known.into());
        }
        if let Some(declaration) = self.project.declaration(kind, name) {
            self.apply(declaration)?;
        }
        let is_lacking = kind == NameKind::Attribute && self.project.characters().next().is_some();
        let remark = if is_lacking { ", of which no character has any yet" } else { "" };
        self.plan.say(Effect::Added, format!("the {} {name}{remark}", kind.word()));
        Ok(name.into())
    }
}

/// Words a list as "a, b and c".
fn listed(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}
