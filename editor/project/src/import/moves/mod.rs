//! Abilities, and the combos between them, from a sheet of frame data.

mod abilities;
mod columns;
mod combos;
mod rows;

use std::path::Path;

pub use columns::{Role, Sheet};

use super::{Effect, Plan};
use crate::wording::counted;
use crate::{Edit, Project};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Whether a startup of 5 means that frame 5 is the first active one, and not frame 6.
    pub startup_counts_active: bool,
    /// The user's choice of a column, by its title or its letter. An empty one is none.
    pub columns: std::collections::BTreeMap<Role, String>,
}

/// The project as the edits so far leave it, since each later one builds on them.
struct Progress {
    project: Project,
    plan: Plan,
}

impl Progress {
    fn apply(&mut self, edit: Edit) -> Result<(), String> {
        let edited = self.project.edited(&edit).map_err(|refusal| refusal.0)?;
        self.plan.edits.extend((!edited.differences(&self.project).is_empty()).then_some(edit));
        self.project = edited;
        Ok(())
    }

    /// The catalog's spelling of an input or an attribute, after adding it if it is new.
    fn declare(&mut self, kind: crate::schema::NameKind, name: &str) -> Result<String, String> {
        if let Some(known) = self
            .project
            .catalog(kind, &crate::Key::settings())
            .into_iter()
            .find(|known| crate::wording::same_tag(known, name))
        {
            return Ok(known.into());
        }
        self.apply(self.project.declaration(kind, name).into_iter().collect())?;
        let is_lacking = kind == crate::schema::NameKind::Attribute && self.project.characters().next().is_some();
        self.plan.say(
            Effect::Added,
            format!(
                "the {} {name}{}",
                kind.word(),
                if is_lacking { ", of which no character has any yet" } else { "" }
            ),
        );
        Ok(name.into())
    }
}

pub fn moves(project: &Project, path: &Path, options: &Options) -> Result<Plan, String> {
    Sheet::read(path, options)?.plan(project, options)
}

impl Sheet {
    pub fn plan(&self, project: &Project, options: &Options) -> Result<Plan, String> {
        let mut progress = Progress { project: project.clone(), plan: Plan::default() };
        let rows = rows::read(self, project, options, &mut progress.plan)?;
        let rule = if options.startup_counts_active {
            "counts the first active frame"
        } else {
            "does not count the first active frame"
        };
        let notes = [
            format!(
                "{} at {} frames a second. Startup {rule}.",
                counted(rows.len(), "move"),
                project.settings().frame_rate
            ),
            self.mapping(),
        ];
        progress.plan.lines.splice(..0, notes.map(|note| (Effect::Note, note)));
        for row in &rows {
            abilities::put(&mut progress, row)
                .unwrap_or_else(|cause| progress.plan.say(Effect::Skipped, format!("row {}: {cause}", row.number)));
        }
        combos::put(&mut progress, &rows, |key| project.document(key).is_none())?;
        Ok(progress.plan)
    }
}
