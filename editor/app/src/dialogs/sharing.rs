//! The question that follows a change, made through one step, to an ability that other steps play.

use combowright_project::Project;
use combowright_project::editing::graph::Graph;
use egui::Ui;

use super::{StaysOpen, buttons, title};
use crate::actions;
use crate::state::{Command, SharedChange};
use crate::widgets::dim;
use crate::wording::listed;

pub fn show(ui: &mut Ui, change: &SharedChange, project: &Project, commands: &mut Vec<Command>) -> StaysOpen {
    let step = change.step.title();
    title(ui, &format!("The ability {} is shared", change.ability.id));
    ui.label(format!("This change also reaches {}.", listed(&change.others)));
    ui.label(dim(format!(
        "Make unique keeps it to step {step}, which gets a copy of the ability. After Change all, you are not \
             asked about {} again.",
        change.ability.id
    )));
    let chosen = buttons(ui, &["Make unique", "Change all", "Undo"], true);
    match chosen {
        Some("Make unique") => commands.extend(keep_to_step(change, project).unwrap_or_else(|| {
            vec![Command::ShowError(format!("Step {step} could not be given an ability of its own."))]
        })),
        Some("Change all") => commands.push(Command::KeepShared(change.ability.clone())),
        Some(_) => commands.push(Command::Act(actions::UNDO)),
        None => {}
    }
    chosen.is_none()
}

fn keep_to_step(change: &SharedChange, project: &Project) -> Option<Vec<Command>> {
    let (copy, edit) = Graph::new(project, &change.combo)?.keep_change_to(change.step.id()?, &change.before)?;
    let mut commands = actions::made_unique(change.step.title(), &copy, edit);
    // The inspector may have been showing the ability that the step no longer plays.
    commands.push(Command::Inspect(change.step.place(&change.combo)));
    Some(commands)
}
