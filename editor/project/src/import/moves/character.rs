//! The inputs that play a sheet's moves, and a character who has them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Draft;
use super::rows::Row;
use crate::analysis::preview::notation::DIRECTIONS;
use crate::editing::graph::direction_words;
use crate::import::Effect;
use crate::import::table::normalised;
use crate::schema::NameKind;
use crate::wording::leaf;
use crate::{AssetKind, Edit};

/// The input of a move that the sheet gives none.
const DEFAULT_INPUT: &str = "attack";

/// Returns the `direction`, `chords` and `input` of "forward + block + heavy", with a priority above what asks for
/// less. Inputs that are new are declared.
pub(super) fn trigger(draft: &mut Draft, row: &Row) -> Result<Value, String> {
    let mut parts = input_parts(&row.input);
    if parts.is_empty() {
        let words =
            format!("row {}: {} has no input, so it is on \"{DEFAULT_INPUT}\" for now.", row.number, row.key.id);
        if draft.plan.lines.iter().all(|(_, said)| *said != words) {
            draft.plan.say(Effect::Note, words);
        }
        parts.push(DEFAULT_INPUT.into());
    }
    let priority = parts.len() - 1;
    let is_first_part = |&direction: &_| normalised(direction_words(direction)) == normalised(&parts[0]);
    let direction = DIRECTIONS.into_iter().find(is_first_part).filter(|_| parts.len() > 1);
    let mut buttons = Vec::new();
    for button in parts.iter().skip(usize::from(direction.is_some())) {
        buttons.push(draft.declare(NameKind::Input, button)?);
    }
    let input = buttons.pop();
    Ok(json!({ "input": input, "chords": buttons, "direction": direction, "priority": priority }))
}

/// Splits an input at its plus signs. Of Unreal's `(TagName="Input.Light")` it takes the last word.
fn input_parts(cell: &str) -> Vec<String> {
    let unreal_tag = cell.strip_prefix("(TagName=").map(|rest| leaf(rest.trim_matches(['"', ')'])));
    // An input's name is also part of its tag.
    let is_unfit = |letter: char| letter.is_control() || ",.'\"".contains(letter);
    let parts = unreal_tag.unwrap_or(cell).split('+').map(|part| part.trim().replace(is_unfit, "_"));
    parts.filter(|part| !part.is_empty()).collect()
}

/// Gives a project with nobody in it someone who can play the moves at once.
pub(super) fn put(draft: &mut Draft, openers: &[&Row]) -> Result<(), String> {
    if openers.is_empty() {
        return Ok(());
    }
    if draft.project.characters().next().is_some() {
        let ids: Vec<_> = openers.iter().map(|row| &*row.key.id).collect();
        let words = format!("Characters are left as they are. To play these, give them to one: {}.", ids.join(", "));
        draft.plan.say(Effect::Note, words);
        return Ok(());
    }
    let mut ability_set = Vec::new();
    for row in openers {
        let mut entry = trigger(draft, row)?;
        let action = draft.project.settings().inputs.iter().find(|action| entry["input"] == *action.id);
        entry["input"] = json!(action.map(|action| &action.tag));
        entry["ability"] = json!(row.key.id);
        ability_set.push(entry);
    }
    // Enough of each attribute for its dearest move five times over.
    let mut attributes = BTreeMap::new();
    for (attribute, cost) in draft.project.abilities().flat_map(|(_, ability)| &ability.cost) {
        let start = attributes.entry(attribute).or_insert(100.0);
        *start = f64::max(*start, 5.0 * cost);
    }
    let hero = json!({ "abilities": ability_set, "attributes": attributes });
    draft.plan.say(Effect::Added, "character \"hero\"");
    draft.apply(Edit::Create(AssetKind::Character.key("hero"), hero))
}
