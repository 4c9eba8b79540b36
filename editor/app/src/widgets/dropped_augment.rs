//! What becomes of an augment that is dragged from the assets and dropped on a transition or an ability.

use combowright_project::editing::augment::{grant_gift, loadout_gifts};
use combowright_project::editing::graph::{Graph, TransitionKey};
use combowright_project::{AssetKind, Key};
use egui::{Context, DragAndDrop, Rect, Ui};

use super::{Choice, Choices};
use crate::state::{Command, Cx};
use crate::theme;

/// Makes a part of the screen that stands for an ability take a dropped augment.
pub fn equip_target(ui: &Ui, cx: &mut Cx<'_>, rect: Rect, ability: &str) {
    let dragged = DragAndDrop::payload::<Key>(ui.ctx()).filter(|key| key.kind == AssetKind::Augment);
    let Some(augment) = dragged.filter(|_| ui.rect_contains_pointer(rect)) else { return };
    ui.painter().rect_stroke(rect.shrink(1.0), theme::CORNER, (2.0, theme::NUMBER));
    if ui.input(|input| input.pointer.primary_released()) {
        equip(ui.ctx(), cx, ability, &augment.id);
    }
}

/// Puts an augment in an ability's loadout. It asks first if that takes a new slot, or if several characters have it.
pub fn equip(context: &Context, cx: &mut Cx<'_>, ability: &str, augment: &str) {
    let gifts = match loadout_gifts(cx.project, cx.workspace.library(), ability, augment) {
        Ok(gifts) => gifts,
        Err(refusal) => return cx.send(Command::ShowError(refusal.0)),
    };
    let label = format!("Equip {augment} on {ability}");
    let heading = match &gifts[..] {
        [gift] if !gift.adds_slot => {
            cx.send(Command::ShowNotice(format!("Equipped {augment} on {}.", gift.title)));
            return cx.edit(label, gift.edit.clone());
        }
        [_] => format!("{ability} has no free slot for {augment}."),
        _ => format!("Whose {ability} gets {augment}?"),
    };
    let mut choices = Choices::new(context, heading);
    for gift in &gifts {
        let title = match (gifts.len(), gift.adds_slot) {
            (1, _) => "Add a slot and equip it".into(),
            (_, true) => format!("{}, with a new slot", gift.title),
            (_, false) => gift.title.clone(),
        };
        choices.add(title, Choice::Edit(label.clone(), gift.edit.clone()));
    }
    choices.add("Leave it", Choice::Nothing);
    choices.open(context);
}

/// Makes a transition grant an augment. It asks first if that takes a new slot.
pub fn grant(context: &Context, cx: &mut Cx<'_>, graph: Graph<'_>, transition_key: &TransitionKey, augment: &str) {
    let label = format!("Grant {augment}");
    match grant_gift(graph, cx.workspace.library(), transition_key, augment) {
        Err(refusal) => cx.send(Command::ShowError(refusal.0)),
        Ok(gift) if gift.adds_slot => {
            let mut choices = Choices::new(context, format!("{} has no free slot for {augment}.", gift.title));
            choices.add("Add a slot and grant it", Choice::Edit(label, gift.edit));
            choices.add("Leave it", Choice::Nothing);
            choices.open(context);
        }
        Ok(gift) => cx.edit(label, gift.edit),
    }
}
