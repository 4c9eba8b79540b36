//! Choosing an opponent to measure moves or routes against.

use combowright_project::analysis::Opponent;
use egui::Ui;

use super::{Entry, Named, Picker, dim};
use crate::state::Cx;

/// A picker of the character, and once there is one its distance from `character`. `name` says what is measured.
pub fn opponent_picker(ui: &mut Ui, cx: &Cx<'_>, name: &str, character: &str, opponent: &mut Option<Opponent>) {
    opponent.take_if(|opponent| cx.project.character(&opponent.character).is_none());
    ui.label(dim("against"));
    let chosen = opponent.as_ref().map_or("", |opponent| opponent.character.as_str());
    let button = Picker::button(ui, &format!("Opponent for {name}"), chosen, "No opponent", 130.0);
    let characters = cx.project.characters().map(|(key, _)| Entry::new(&*key.id, Some(&*key.id)));
    let entries = characters.chain([Entry::new("No opponent", None)]);
    if let Some(choice) = Picker::new(("opponent for", name)).choose(&button, entries) {
        *opponent = choice.map(|character| Opponent { character: character.into(), distance: None });
    }
    let Some(opponent) = opponent else { return };
    let touching = opponent.touching_distance(cx.workspace.library(), character).clamp(0.0, Opponent::FARTHEST);
    let mut distance = opponent.distance.unwrap_or(touching);
    let field = egui::DragValue::new(&mut distance).range(touching..=Opponent::FARTHEST).speed(0.01).max_decimals(2);
    let response = ui.add(field.prefix("from ").suffix(" m")).named(&format!("Distance for {name}"));
    if response.on_hover_text("From centre to centre. At the least, the two bodies touch.").changed() {
        opponent.distance = Some(distance);
    }
}
