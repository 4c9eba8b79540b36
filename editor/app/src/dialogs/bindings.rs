//! Choosing the keys and buttons for live play.

use combowright_project::Project;
use egui::Ui;

use super::{StaysOpen, buttons, title};
use crate::state::{BindingTarget, Bindings, Command, Control, Controls};
use crate::theme::icon;
use crate::widgets::{Named, dim};

/// This dialog binds keys and buttons for live play.
#[derive(Default)]
pub struct BindingsDialog {
    /// The target that the next key or button is for.
    target: Option<BindingTarget>,
    controls: Controls,
}

impl BindingsDialog {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        current: &Bindings,
        commands: &mut Vec<Command>,
    ) -> StaysOpen {
        let mut bindings = current.clone();
        let stays = self.edit(ui, project, &mut bindings);
        if bindings != *current {
            commands.push(Command::SetBindings(bindings));
        }
        stays
    }

    fn edit(&mut self, ui: &mut Ui, project: &Project, bindings: &mut Bindings) -> StaysOpen {
        let was_listening = self.target.is_some();
        let pressed =
            self.controls.poll(ui.ctx()).into_iter().find_map(|(control, is_down)| is_down.then_some(control));
        if let Some((control, target)) = pressed.zip(self.target.clone()) {
            bindings.bind(project, control, target);
            self.target = None;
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
                for target in BindingTarget::all(project) {
                    ui.label(target.title());
                    ui.horizontal(|ui| {
                        let controls: Vec<&Control> =
                            all.iter().filter(|(_, bound)| *bound == target).map(|(control, _)| control).collect();
                        for control in controls {
                            if ui
                                .button(format!("{control}  {}", icon::CLOSE_LINE))
                                .named(&format!("Unbind {control}"))
                                .on_hover_text("Unbind it")
                                .clicked()
                                && !was_listening
                            {
                                bindings.unbind(project, &target, control);
                            }
                        }
                        let text = if self.target.as_ref() == Some(&target) {
                            "Press a key or a button…"
                        } else {
                            icon::ADD_LINE
                        };
                        if ui.button(text).named(&format!("Bind {}", target.title())).clicked() && !was_listening {
                            self.target = Some(target.clone());
                        }
                    });
                    ui.end_row();
                }
            });
        });
        if self.target.is_some() {
            // A pad wakes nobody.
            ui.ctx().request_repaint();
        }
        buttons(ui, &["Close"], !was_listening).is_none()
    }
}
