//! Keeping step with the engine: taking what has moved there, and listing what to move there.

use std::collections::BTreeMap;

use combowright_project::import::animations::sync::{self, ToMove};
use combowright_project::import::animations::{Change, Merge, Side, State};
use combowright_project::wording::{capitalised, counted};
use combowright_project::{Edit, Key, Timebase, Workspace};
use egui::{Label, RichText, Ui};

use super::parts::list_box;
use super::{StaysOpen, buttons, title};
use crate::state::Command;
use crate::theme::{self, PADDING, ROW};
use crate::widgets::{Named, Planner, Waiting, dim, split_row, strong, tab};

const LIST_HEIGHT: f32 = 13.0 * ROW;

/// The project beside its game, at one revision.
struct Comparison {
    merges: Vec<Merge>,
    to_move: Vec<ToMove>,
}

/// This dialog shows how a project and its game's animations differ, each way.
#[derive(Default)]
pub struct SyncDialog {
    planner: Planner<u64, Comparison>,
    /// The revision that the answers were given at.
    answered_at: u64,
    /// Until a tab is chosen, it is the one that has something to show.
    shows_to_move: Option<bool>,
    /// Whose version wins each conflict, by its ability and its title.
    answers: BTreeMap<(Key, String), Side>,
}

/// A row of the list of changes.
enum Row<'a> {
    Ability(&'a Key),
    Change(&'a Key, &'a Change),
}

impl SyncDialog {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        title(ui, "Sync with the engine");
        let revision = workspace.revision();
        if std::mem::replace(&mut self.answered_at, revision) != revision {
            self.answers.clear();
        }
        let mut planner = std::mem::take(&mut self.planner);
        let is_current = planner.update(ui.ctx(), revision, || {
            let snapshot = workspace.snapshot();
            Waiting::start("Comparing with the engine", move |_| {
                Some(Comparison { merges: sync::merges(&snapshot), to_move: sync::to_move(&snapshot) })
            })
        });
        let stays = match planner.plan().filter(|_| is_current) {
            Some(comparison) => self.show_comparison(ui, comparison, workspace, commands),
            None => {
                list_box(ui, "waiting", LIST_HEIGHT, ROW, 1, |ui, _| _ = planner.show_progress(ui));
                buttons(ui, &["Take the changes", "Cancel"], false).is_none()
            }
        };
        self.planner = planner;
        stays
    }

    fn show_comparison(
        &mut self,
        ui: &mut Ui,
        comparison: &Comparison,
        workspace: &Workspace,
        commands: &mut Vec<Command>,
    ) -> StaysOpen {
        let changed = comparison.merges.iter().flat_map(Merge::changes).count();
        let tuned: usize = comparison.to_move.iter().map(|list| list.moves.len()).sum();
        let shows_to_move = *self.shows_to_move.get_or_insert(changed == 0 && tuned > 0);
        ui.horizontal(|ui| {
            let tabs = [
                (format!("Changed in the engine ({changed})"), false),
                (format!("To move in the engine ({tuned})"), true),
            ];
            for (title, is_to_move) in tabs {
                if tab(ui, &title, is_to_move == shows_to_move).clicked() {
                    self.shows_to_move = Some(is_to_move);
                }
            }
        });
        if comparison.merges.is_empty() {
            nothing(ui, "No ability follows an animation that can be read. Drop the game's folder on the window.")
        } else if shows_to_move {
            to_move(ui, &comparison.to_move, commands)
        } else if changed == 0 {
            nothing(ui, "Nothing has changed in the engine since the timings were taken.")
        } else {
            self.changes(ui, &comparison.merges, workspace, commands)
        }
    }

    fn answer(&self, key: &Key, change: &Change) -> Option<Side> {
        self.answers.get(&(key.clone(), change.title.clone())).copied()
    }

    fn changes(
        &mut self,
        ui: &mut Ui,
        merges: &[Merge],
        workspace: &Workspace,
        commands: &mut Vec<Command>,
    ) -> StaysOpen {
        let project = workspace.project();
        let changed: Vec<_> = merges.iter().filter(|merge| merge.changes().next().is_some()).collect();
        let mut rows = Vec::new();
        for merge in &changed {
            rows.push(Row::Ability(&merge.key));
            rows.extend(merge.changes().map(|change| Row::Change(&merge.key, change)));
        }
        list_box(ui, "changes", LIST_HEIGHT, ROW + 2.0, rows.len(), |ui, index| match rows[index] {
            Row::Ability(key) => {
                ui.label(strong(&*key.id));
                let source = project.ability(&key.id).and_then(|ability| ability.montage.source.as_ref());
                ui.add(Label::new(dim(source.map_or("", |source| &source.file))).truncate());
            }
            Row::Change(key, change) => self.change_row(ui, key, change, project.timebase()),
        });
        let is_open = |row: &&Row<'_>| matches!(row, Row::Change(key, change) if change.state() == State::Conflict && self.answer(key, change).is_none());
        let open = rows.iter().filter(is_open).count();
        ui.label(match open {
            0 => dim("What was tuned here and has not changed in the engine stays as it is."),
            _ => RichText::new(format!("Both sides changed {}. Choose which to keep.", counted(open, "value")))
                .color(theme::WARNING),
        });
        let chosen = buttons(ui, &["Take the changes", "Cancel"], open == 0);
        if chosen == Some("Take the changes") {
            let edits = merges.iter().map(|merge| merge.edit(project, |change| self.answer(&merge.key, change)));
            commands.push(Command::Edit("Take the engine's changes".into(), Edit::from_iter(edits)));
            commands.push(Command::ShowNotice(format!("Brought {} into step.", counted(changed.len(), "ability"))));
        }
        chosen.is_none()
    }

    fn change_row(&mut self, ui: &mut Ui, key: &Key, change: &Change, timebase: Timebase) {
        let is_conflict = change.state() == State::Conflict;
        let question = |ui: &mut Ui| {
            let sides = [(Side::Engine, "Take the engine's"), (Side::Project, "Keep mine")];
            for (side, title) in sides.into_iter().filter(|_| is_conflict) {
                let button = ui.radio(self.answer(key, change) == Some(side), title);
                if button.named(&format!("{title}: {} of {}", change.title, key.id)).clicked() {
                    self.answers.insert((key.clone(), change.title.clone()), side);
                }
            }
        };
        let words = RichText::new(capitalised(&change.in_words(timebase)));
        split_row(ui, question, |ui| {
            ui.add_space(PADDING);
            ui.add(Label::new(if is_conflict { words.color(theme::WARNING) } else { words }).truncate());
        });
    }
}

fn nothing(ui: &mut Ui, words: &str) -> StaysOpen {
    list_box(ui, "nothing", LIST_HEIGHT, ROW, 1, |ui, _| _ = ui.label(dim(words)));
    buttons(ui, &["Close"], true).is_none()
}

fn to_move(ui: &mut Ui, lists: &[ToMove], commands: &mut Vec<Command>) -> StaysOpen {
    if lists.is_empty() {
        return nothing(ui, "The engine's animations match the tuning here.");
    }
    let mut rows = Vec::new();
    for list in lists {
        rows.push((0.0, strong(list.heading())));
        rows.extend(list.moves.iter().map(|change| (PADDING, RichText::new(&change.sentence))));
    }
    list_box(ui, "to move", LIST_HEIGHT, ROW, rows.len(), |ui, index| {
        let (indent, text) = rows[index].clone();
        ui.add_space(indent);
        ui.add(Label::new(text).truncate());
    });
    ui.label(dim("Frames are counted from 0, on each animation's own timeline."));
    let chosen = buttons(ui, &["Copy the list", "Close"], true);
    if chosen == Some("Copy the list") {
        commands.push(Command::CopyText(Vec::from_iter(lists.iter().map(ToString::to_string)).join("\n\n")));
        commands.push(Command::ShowNotice("The list is on the clipboard.".into()));
    }
    chosen.is_none()
}
