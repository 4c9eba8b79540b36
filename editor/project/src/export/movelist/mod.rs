//! The move list: what each character can do with each weapon, for people who do not use the editor.
//!
//! These types are `movelist.json`, which is public. The page shows the same, and works nothing out.

mod gather;
mod page;

use std::sync::Arc;

use combowright_runtime::Library;
use combowright_runtime::assets::{Direction, InputKind};
use serde::Serialize;

use super::Export;
use super::json::file_text;
use crate::Project;

#[derive(Serialize)]
struct MoveList {
    format: u32,
    name: String,
    frame_rate: f64,
    movesets: Vec<Moveset>,
    /// The augments that no moveset has.
    other_augments: Vec<Card>,
}

/// One character with one weapon, or with none.
#[derive(Serialize)]
struct Moveset {
    character: Named,
    weapon: Option<Named>,
    strings: Vec<MoveString>,
    charges: Vec<Charge>,
    augments: Vec<Card>,
}

#[derive(Serialize)]
struct Named {
    id: String,
    /// What the player sees.
    name: String,
}

/// A series of inputs, and the move that the last of them plays.
#[derive(Serialize)]
struct MoveString {
    inputs: Vec<Press>,
    #[serde(rename = "move")]
    played: MoveData,
    /// Whether its last input works after any move of the string before it.
    from_any_step: bool,
    /// Whether the move is also reached by an earlier string, where what can follow it is listed.
    rejoins: bool,
    /// The frames of hitstun that are left as it lands. Above zero it is a true combo.
    link_advantage: Option<f64>,
    /// What else must hold, and what it grants.
    remarks: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Press {
    kind: InputKind,
    /// It is none for what follows by itself, and for what the game starts.
    input: Option<String>,
    /// The stick's directions, in order.
    directions: Vec<Direction>,
    chords: Vec<String>,
}

/// Times are in frames, as the move plays.
#[derive(Serialize)]
struct MoveData {
    #[serde(flatten)]
    ability: Named,
    startup: Option<f64>,
    active: Option<f64>,
    recovery: Option<f64>,
    total: f64,
    hits: Vec<f64>,
    damage: Option<f64>,
    advantage: Option<f64>,
    advantage_on_block: Option<f64>,
    cost: std::collections::BTreeMap<String, f64>,
    /// Those of a wind-up step.
    charge_levels: Vec<Level>,
}

/// A weapon's held attack, for one hand.
#[derive(Serialize)]
struct Charge {
    hand: String,
    input: String,
    #[serde(rename = "move")]
    played: Option<MoveData>,
    levels: Vec<Level>,
}

#[derive(Serialize)]
struct Level {
    /// The frames for which the input is held to reach it.
    hold: f64,
    multiplier: f64,
    damage: Option<f64>,
}

/// An augment as the player reads it.
#[derive(Serialize)]
struct Card {
    #[serde(flatten)]
    augment: Named,
    text: String,
    next_level: String,
}

pub(super) fn put(project: &Project, library: &Arc<Library>, export: &mut Export) {
    let list = gather::move_list(project, library);
    export.put("movelist.html", page::html(&list));
    export.put("movelist.json", file_text(&list));
    if list.movesets.iter().flat_map(|moveset| &moveset.strings).any(|it| it.inputs.len() == gather::MOST_INPUTS) {
        export.notes.push(format!("Strings are listed up to {} inputs.", gather::MOST_INPUTS));
    }
}
