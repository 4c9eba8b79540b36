//! Choosing the keys and buttons for live play.

use combowright_project::Project;
use egui::Ui;

use super::{Stays, buttons, title};
use crate::state::{Bindings, Command, Control, Controls, Role};
use crate::theme::icon;
use crate::widgets::{Named, dim};

#[derive(Default)]
pub struct Listening {
    /// The role that the next key or button is for.
    role: Option<Role>,
    controls: Controls,
}

impl Listening {
    pub fn show(&mut self, ui: &mut Ui, project: &Project, current: &Bindings, commands: &mut Vec<Command>) -> Stays {
        let mut bindings = current.clone();
        let stays = self.edit(ui, project, &mut bindings);
        if bindings != *current {
            commands.push(Command::SetBindings(bindings));
        }
        stays
    }

    fn edit(&mut self, ui: &mut Ui, project: &Project, bindings: &mut Bindings) -> Stays {
        let was_listening = self.role.is_some();
        let pressed =
            self.controls.poll(ui.ctx()).into_iter().find_map(|(control, is_down)| is_down.then_some(control));
        if let Some((control, role)) = pressed.zip(self.role.clone()) {
            bindings.bind(project, control, role);
            self.role = None;
            // The key was for the binding, and must not also press a button of this dialog.
            ui.input_mut(|input| input.events.clear());
        }
        title(ui, "Live controls");
        ui.label(dim(if Controls::HAS_PADS {
            "A pad's left stick also gives the direction."
        } else {
            "This build has no pad support: build it with the gamepad feature."
        }));
        let all = bindings.for_project(project);
        egui::ScrollArea::vertical().min_scrolled_height(360.0).max_height(360.0).show(ui, |ui| {
            egui::Grid::new("bindings").min_col_width(120.0).show(ui, |ui| {
                for role in Role::all(project) {
                    ui.label(role.title());
                    ui.horizontal(|ui| {
                        let controls: Vec<&Control> =
                            all.iter().filter(|(_, bound)| *bound == role).map(|(control, _)| control).collect();
                        for control in controls {
                            if ui
                                .button(format!("{control}  {}", icon::CLOSE_LINE))
                                .named(&format!("Unbind {control}"))
                                .on_hover_text("Unbind it")
                                .clicked()
                                && !was_listening
                            {
                                bindings.unbind(project, &role, control);
                            }
                        }
                        let text = if self.role.as_ref() == Some(&role) {
                            "Press a key or a button…"
                        } else {
                            icon::ADD_LINE
                        };
                        if ui.button(text).named(&format!("Bind {}", role.title())).clicked() && !was_listening {
                            self.role = Some(role.clone());
                        }
                    });
                    ui.end_row();
                }
            });
        });
        if self.role.is_some() {
            // A pad wakes nobody.
            ui.ctx().request_repaint();
        }
        buttons(ui, &["Close"], !was_listening).is_none()
    }
}
