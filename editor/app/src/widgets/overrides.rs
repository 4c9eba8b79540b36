//! The mark on a value that a variant overrides, and its menu: Revert, and Apply to base.

use combowright_project::schema::Shape;
use combowright_project::{Place, Project};
use combowright_runtime::Time;
use egui::{Id, Rect, Response, Sense, Ui};
use serde_json::Value;

use super::{Named, dim, flat_button, split_row};
use crate::state::Command;
use crate::theme::{self, SMALL};
use crate::wording::{path_words, value_summary};

const MENU_WIDTH: f32 = 220.0;

/// A bar in `rect`, if any of these places is overridden. A click on it opens their menu.
pub fn override_button(
    ui: &Ui,
    project: &Project,
    commands: &mut Vec<Command>,
    rect: Rect,
    name: &str,
    places: &[Place],
) {
    if !places.iter().any(|place| project.is_overridden(place)) {
        return;
    }
    let id = Id::new(("override", name, places));
    let button = ui
        .interact(rect, id, Sense { click: true, drag: false, focusable: false })
        .named(&format!("Override of {name}"));
    let width = if button.hovered() { 5.0 } else { 3.0 };
    ui.painter().rect_filled(
        Rect::from_center_size(rect.center(), egui::vec2(width, rect.height() * 0.7)),
        1.5,
        theme::OVERRIDE,
    );
    override_popup(ui, &button, project, commands, places);
}

/// Opens the menu of some overrides at a click on their mark.
pub fn override_popup(ui: &Ui, mark: &Response, project: &Project, commands: &mut Vec<Command>, places: &[Place]) {
    let id = mark.id.with("menu");
    if mark.clicked() || mark.secondary_clicked() {
        ui.memory_mut(|memory| memory.toggle_popup(id));
    }
    // A popup is as wide as what it hangs from.
    let anchor = mark.clone().with_new_rect(mark.rect.with_max_x(mark.rect.left() + MENU_WIDTH));
    egui::popup_below_widget(ui, id, &anchor, egui::PopupCloseBehavior::CloseOnClick, |ui| {
        override_menu(ui, project, commands, places)
    });
    mark.clone().on_hover_text("This variant overrides it. Click to revert it, or to apply it to the base.");
}

/// For each of these places that is overridden: its base's value, and what can be done.
pub fn override_menu(ui: &mut Ui, project: &Project, commands: &mut Vec<Command>, places: &[Place]) {
    ui.set_min_width(MENU_WIDTH);
    for place in places.iter().filter(|place| project.is_overridden(place)) {
        let Some(in_base) = project.in_base(place) else { continue };
        let words = path_words(project, place);
        ui.label(dim(format!("{words}\nIn {}: {}", in_base.key.id, value_words(project, &in_base))).size(SMALL));
        ui.horizontal(|ui| {
            let chosen = [ui.button("Revert"), ui.button("Apply to base")].map(|button| button.clicked());
            if chosen.contains(&true) {
                ui.close_menu();
            }
            carry_out(project, commands, place, chosen);
        });
    }
}

/// One override as a line of a list.
pub fn override_row(ui: &mut Ui, project: &Project, commands: &mut Vec<Command>, place: &Place) {
    let words = path_words(project, place);
    let mut chosen = [false; 2];
    let mut is_shown = false;
    let base = project.in_base(place).map(|base| format!("In {}: {}", base.key.id, value_words(project, &base)));
    split_row(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (is_chosen, title) in chosen.iter_mut().zip(["Revert", "Apply to base"]).rev() {
                *is_chosen = flat_button(ui, title, theme::regular(SMALL), theme::DIM)
                    .named(&format!("{title}: {words}"))
                    .clicked();
            }
        },
        |ui| {
            let label = egui::Label::new(egui::RichText::new(&words).size(SMALL)).truncate().sense(Sense::click());
            is_shown = ui.add(label).on_hover_text(base.unwrap_or_default()).clicked();
        },
    );
    commands.extend(is_shown.then(|| Command::Reveal(place.clone())));
    carry_out(project, commands, place, chosen);
}

fn carry_out(project: &Project, commands: &mut Vec<Command>, place: &Place, [reverts, applies]: [bool; 2]) {
    let words = || path_words(project, place);
    if reverts {
        commands.extend(project.revert(place).map(|edit| Command::Edit(format!("Revert {}", words()), edit)));
    } else if applies {
        commands.extend(
            project.apply_to_base(place).map(|edit| Command::Edit(format!("Apply {} to the base", words()), edit)),
        );
    }
}

fn value_words(project: &Project, place: &Place) -> String {
    let document = project.document(&place.key);
    let shape = document
        .and_then(|document| document.shape().trace(document.json_around(&place.pointer), &place.pointer))
        .map(|(_, shape)| shape);
    let is_time = matches!(shape.map(Shape::inner), Some(Shape::Time));
    match project.value(place) {
        None | Some(Value::Null) => "none".into(),
        Some(Value::Number(seconds)) if is_time => {
            project.timebase().words(Time::from_seconds(seconds.as_f64().unwrap_or_default()))
        }
        Some(Value::Array(items)) if items.iter().all(Value::is_object) => format!("a list of {}", items.len()),
        Some(Value::Object(_)) => "other values".into(),
        Some(value) => value_summary(value),
    }
}
