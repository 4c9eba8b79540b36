//! The question that follows a change, made through one step, to an ability that other steps play.

use combowright_project::editing::graph::{AbilityUser, Graph, Node};
use combowright_project::{Edit, Key, Project};
use egui::Ui;

use super::{Stays, buttons, title};
use crate::action::Action;
use crate::command::Command;
use crate::phrases::listed;
use crate::widgets::dim;

/// A change that has been made to a shared ability, and can still be kept to one step.
pub struct SharedChange {
    pub combo: Key,
    /// The step through which it was made.
    pub step: Node,
    pub ability: Key,
    pub others: Vec<AbilityUser>,
    /// The project without the change.
    pub before: Project,
}

/// The commands that give a step the copy of its ability that `edit` makes.
pub fn made_unique(step: &str, copy: &Key, edit: Edit) -> Vec<Command> {
    vec![
        Command::Say(format!("Step {step} now plays an ability of its own, {}.", copy.id)),
        Command::Edit(format!("Make {step} unique"), edit),
    ]
}

impl SharedChange {
    pub fn show(&self, ui: &mut Ui, project: &Project, commands: &mut Vec<Command>) -> Stays {
        let step = self.step.title();
        title(ui, &format!("The ability {} is shared", self.ability.id));
        ui.label(format!("This change also reaches {}.", listed(&self.others)));
        ui.label(dim(format!(
            "Make unique keeps it to step {step}, which gets a copy of the ability. After Change all, you are not \
             asked about {} again.",
            self.ability.id
        )));
        let chosen = buttons(ui, &["Make unique", "Change all", "Undo"], true);
        match chosen {
            Some("Make unique") => commands.extend(self.keep_to_step(project).unwrap_or_else(|| {
                vec![Command::Complain(format!("Step {step} could not be given an ability of its own."))]
            })),
            Some("Change all") => commands.push(Command::KeepShared(self.ability.clone())),
            Some(_) => commands.push(Command::Act(Action::Undo)),
            None => {}
        }
        chosen.is_none()
    }

    fn keep_to_step(&self, project: &Project) -> Option<Vec<Command>> {
        let (copy, edit) = Graph::new(project, &self.combo)?.keep_change_to(self.step.id()?, &self.before)?;
        let mut commands = made_unique(self.step.title(), &copy, edit);
        // The inspector may have been showing the ability that the step no longer plays.
        commands.push(Command::Inspect(self.step.place(&self.combo)));
        Some(commands)
    }
}
