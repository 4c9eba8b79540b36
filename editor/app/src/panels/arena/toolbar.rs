//! Above the arena: whom the player fights, what they do, and from how far.

use combowright_project::analysis::Opponent;
use combowright_project::editing::fights::{at_distance, behaviour_in_words, behaviours, unused_name, with_opponent};
use combowright_project::wording::{metres, number};
use combowright_project::{Edit, Key, Place, parse_number};
use combowright_runtime::assets::{Other, Recording};
use egui::Ui;

use crate::state::{Command, Cx, Page, Transport};
use crate::widgets::{Entry, Picker, TextField, dim, icon_button, strong};

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, chosen: &mut usize) {
    let preview = cx.preview;
    let Some((key, recording)) = preview.key().zip(preview.recording.as_ref()) else {
        let words = if preview.is_live() { "Live" } else { "Keep this take to change who is in it." };
        ui.horizontal(|ui| ui.label(dim(if preview.temporary.is_some() { words } else { "" })));
        return;
    };
    ui.label(strong(&*key.id));
    *chosen = (*chosen).min(recording.others.len().saturating_sub(1));
    if let Some(other) = recording.others.get(*chosen) {
        let place = key.at("others").at(*chosen);
        if recording.others.len() > 1 {
            let button = Picker::button(ui, "Opponent to change", &other.name, "", 100.0);
            let names = recording.others.iter().enumerate().map(|(index, other)| Entry::new(&other.name, index));
            *chosen = Picker::new("opponent to change").choose(&button, names).unwrap_or(*chosen);
        } else {
            ui.label(dim(&other.name));
        }
        character(ui, cx, recording, other, &place);
        behaviour(ui, cx, other, &place);
        distance(ui, cx, other, &place);
        if icon_button(ui, crate::theme::icon::DELETE_BIN_LINE, "Remove this opponent").clicked() {
            cx.edit("Remove an opponent", Edit::Remove(place));
        }
    }
    add_opponent(ui, cx, key, recording);
}

fn characters(cx: &Cx<'_>) -> Vec<Entry<String>> {
    cx.project.characters().map(|(key, _)| Entry::new(&*key.id, key.id.to_string())).collect()
}

/// A button that adds one more character to a recording, and shows it in the arena.
pub fn add_opponent(ui: &mut Ui, cx: &mut Cx<'_>, key: &Key, recording: &Recording) {
    let button = ui.button("Add an opponent").on_hover_text("Another character, with a body, who can hit back.");
    if let Some(character) = Picker::new(("add an opponent", ui.id())).choose(&button, characters(cx)) {
        cx.edit("Add an opponent", Edit::set(key.at("others"), with_opponent(cx.project, recording, &character)));
        cx.transport(Transport::Choose(key.clone()));
        cx.send(Command::Open(Page::Arena));
    }
}

/// One who goes by its character's name takes that of the new one.
fn character(ui: &mut Ui, cx: &mut Cx<'_>, recording: &Recording, other: &Other, place: &Place) {
    let button = Picker::button(ui, "Opponent's character", &other.character, "Choose who", 110.0);
    let chosen = Picker::new("opponent's character").choose(&button.on_hover_text("Who it is."), characters(cx));
    let Some(character) = chosen.filter(|character| *character != *other.character) else { return };
    let mut edits = vec![Edit::set(place.at("character"), &character)];
    if other.name == *other.character {
        edits.push(Edit::set(place.at("name"), unused_name(&recording.others, &character)));
    }
    cx.edit("Change the opponent", Edit::Many(edits));
}

fn behaviour(ui: &mut Ui, cx: &mut Cx<'_>, other: &Other, place: &Place) {
    let button = Picker::button(ui, "Opponent's behaviour", behaviour_in_words(other), "", 205.0)
        .on_hover_text("What it does by itself. Click its body for more choices.");
    let choices = behaviours().map(|(words, behaviour)| Entry::new(words, behaviour));
    if let Some(behaviour) = Picker::new("opponent's behaviour").choose(&button, choices) {
        cx.edit("Change the behaviour", Edit::Set(place.at("behaviour"), behaviour));
    }
}

fn distance(ui: &mut Ui, cx: &mut Cx<'_>, other: &Other, place: &Place) {
    let [x, y] = other.position;
    ui.label(dim("from"));
    let field = TextField {
        shown: Some(metres(x.hypot(y))),
        width: Some(64.0),
        ..TextField::new((place, "distance"), "Starting distance", number(x.hypot(y)))
    };
    let typed = field.show(ui, cx, |text| {
        let distance = parse_number(text.trim().trim_end_matches('m'))?;
        if !(0.0..=Opponent::FARTHEST).contains(&distance) {
            return Err(format!("Type a distance between 0 and {}.", metres(Opponent::FARTHEST)));
        }
        Ok(Edit::set(place.at("position"), at_distance(other.position, distance)))
    });
    typed.on_hover_text("How far from the player it starts, from centre to centre.");
}
