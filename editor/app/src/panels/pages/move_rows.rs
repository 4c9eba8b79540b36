//! The rows of the moves table. Each takes a simulation, so an edit works out only those that it reaches.

use std::collections::BTreeMap;

use combowright_project::analysis::moves::{Column, Move};
use combowright_project::{Key, Project};
use egui::Ui;

use crate::state::Cx;
use crate::widgets::{Planner, Waiting};

/// More rows than this, in a large project, are worked out on another thread.
const MOST_IN_A_FRAME: usize = 100;

#[derive(Default)]
pub(super) struct MoveRows {
    pub moves: BTreeMap<Key, Move>,
    pub columns: Vec<Column>,
    /// The project that they show, and its revision.
    shown: Option<(Project, u64)>,
    planner: Planner<u64, BTreeMap<Key, Move>>,
}

fn all(project: &Project) -> BTreeMap<Key, Move> {
    Move::all(project).into_iter().map(|row| (row.key.clone(), row)).collect()
}

impl MoveRows {
    /// Says whether the rows are current. Until they are, it shows its progress.
    pub fn follow(&mut self, ui: &mut Ui, cx: &Cx<'_>) -> bool {
        let revision = cx.workspace.revision();
        if self.shown.as_ref().is_some_and(|(_, shown)| *shown == revision) {
            return true;
        }
        let reached = self.shown.as_ref().and_then(|(shown, _)| Move::reached_by_edit(shown, cx.project));
        match reached.filter(|keys| keys.len() <= MOST_IN_A_FRAME) {
            Some(keys) => {
                for key in &keys {
                    self.moves.remove(key);
                }
                self.moves.extend(Move::of_some(cx.project, &keys));
            }
            None if cx.project.is_large() => {
                let project = cx.project.clone();
                let start = || Waiting::start("Working out the moves", move |_| Some(all(&project)));
                if !self.planner.update(ui.ctx(), revision, start) {
                    self.planner.show_progress(ui);
                    return false;
                }
                self.moves = self.planner.take().unwrap_or_default();
            }
            None => self.moves = all(cx.project),
        }
        self.columns = Column::of_table(cx.project);
        self.columns.retain(|column| match column {
            Column::Rest => self.moves.values().any(|row| row.shows(column)),
            Column::PlayRate => self.moves.values().any(|row| row.play_rate != 1.0),
            _ => true,
        });
        self.shown = Some((cx.project.clone(), revision));
        true
    }
}
