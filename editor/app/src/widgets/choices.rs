//! A few buttons at the pointer: the menu of a timeline's mark, or what a gesture offers to do next.
//!
//! It is drawn after the panels, so it outlives the widget that opened it. A key, or a press elsewhere, closes it.

use combowright_project::{Edit, Key, Place};
use combowright_runtime::Time;
use egui::{Align, Context, Id, Layout, Pos2, vec2};

use super::{dim, override_menu};
use crate::state::{Action, Command, Cx, SoloTransport};
use crate::theme::SMALL;

const WIDTH: f32 = 240.0;

/// What one button does.
#[derive(Clone)]
pub enum Choice {
    Act(Action),
    /// Makes an undo step, with its label.
    Edit(String, Edit),
    Inspect(Place),
    /// Puts an ability's own playhead at a time.
    Seek(Key, Time),
    Nothing,
}

/// The buttons, under a line that says what they are about.
#[derive(Clone)]
pub struct Choices {
    at: Pos2,
    heading: String,
    buttons: Vec<(String, Choice)>,
    /// The fields whose overrides it also offers to revert.
    pub overrides: Vec<Place>,
    /// It stays hidden until the drag that opened it ends.
    is_waiting: bool,
}

impl Choices {
    pub fn new(context: &Context, heading: impl Into<String>) -> Self {
        let at = context.pointer_latest_pos().unwrap_or_default() + vec2(2.0, 6.0);
        Self { at, heading: heading.into(), buttons: Vec::new(), overrides: Vec::new(), is_waiting: true }
    }

    pub fn add(&mut self, title: impl Into<String>, choice: Choice) {
        self.buttons.push((title.into(), choice));
    }

    pub fn open(self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    pub fn close(context: &Context) {
        context.data_mut(|data| data.remove::<Self>(Id::NULL));
    }

    /// Shows those that are open, if any.
    pub fn show(context: &Context, cx: &mut Cx<'_>) {
        let Some(mut choices) = context.data(|data| data.get_temp::<Self>(Id::NULL)) else { return };
        if choices.is_waiting && context.input(|input| input.pointer.any_down()) {
            return;
        }
        // A quick click brings its press in the frame that opens it.
        let is_new = std::mem::take(&mut choices.is_waiting);
        if is_new {
            choices.clone().open(context);
            context.request_repaint();
        }
        let area = egui::Area::new(Id::new("choices")).order(egui::Order::Foreground).fade_in(false);
        let shown = area.fixed_pos(choices.at).show(context, |ui| {
            egui::Frame::menu(ui.style()).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| choices.contents(ui, cx));
            });
        });
        let is_over = context.input(|input| {
            let is_inside = input.pointer.interact_pos().is_some_and(|at| shown.response.rect.contains(at));
            let is_pointed = if is_inside { input.pointer.primary_clicked() } else { input.pointer.any_pressed() };
            // The raw events still hold the keys that a shortcut has taken.
            let is_key = |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, .. });
            is_pointed || input.raw.events.iter().any(is_key)
        });
        if is_over && !is_new {
            Self::close(context);
            context.request_repaint();
        }
    }

    fn contents(&self, ui: &mut egui::Ui, cx: &mut Cx<'_>) {
        ui.label(dim(&self.heading).size(SMALL));
        for (title, choice) in &self.buttons {
            let keys = if let Choice::Act(action) = choice { action.shortcut(ui.ctx()) } else { String::new() };
            if ui.add(egui::Button::new(title).shortcut_text(dim(keys))).clicked() {
                cx.commands.extend(choice.clone().command());
            }
        }
        override_menu(ui, cx.project, cx.commands, &self.overrides);
    }
}

impl Choice {
    fn command(self) -> Option<Command> {
        Some(match self {
            Self::Act(action) => Command::Act(action),
            Self::Edit(label, edit) => Command::Edit(label, edit),
            Self::Inspect(place) => Command::Inspect(place),
            Self::Seek(ability, time) => Command::Solo(ability, SoloTransport::Seek(time)),
            Self::Nothing => return None,
        })
    }
}
