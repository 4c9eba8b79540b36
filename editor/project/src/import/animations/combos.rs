//! A combo for each chosen string, and a character and recordings with which the preview can play them.

use std::collections::BTreeSet;

use combowright_runtime::Time;
use combowright_runtime::assets::Ability;
use heck::ToSnakeCase;
use serde_json::{Map, json};

use super::attacks::{Attack, Namer};
use super::proposals::Words;
use super::series::AttackString;
use super::{Draft, first_few};
use crate::analysis::preview::strokes;
use crate::editing::graph::Graph;
use crate::editing::starters::phases_json;
use crate::import::Effect;
use crate::schema::NameKind;
use crate::wording::{counted, same_tag};
use crate::{AssetKind, Edit, Key};

/// The input of a string whose name suggests none.
const USUAL_INPUT: &str = "attack";

/// The new character gets no more buttons than this.
const MOST_BUTTONS: usize = 8;

/// Abilities that one button plays, one after another.
struct Button {
    input: String,
    abilities: Vec<Key>,
    /// None for an ability that stands alone.
    combo: Option<Key>,
}

/// What the editor should show once the import is made.
#[derive(Clone, Debug, Default)]
pub struct FirstLook {
    /// A combo, or else an ability.
    pub asset: Option<Key>,
    pub recording: Option<Key>,
}

/// Hands out inputs, so that no two buttons of the character share one.
#[derive(Default)]
struct Inputs(BTreeSet<String>);

impl Inputs {
    fn usual_for(name: &str) -> &'static str {
        let words = Words::of(name);
        ["light", "heavy", "kick", "punch"].into_iter().find(|word| words.has(&[word])).unwrap_or(USUAL_INPUT)
    }

    /// The usual input for a string or an ability, or if that is taken one named after it. None once there are enough.
    fn take(&mut self, name: &str) -> Option<String> {
        if self.0.len() == MOST_BUTTONS {
            return None;
        }
        let usual = Self::usual_for(name);
        let own = name.to_snake_case();
        let wanted = if self.0.contains(usual) && !own.is_empty() { &own } else { usual };
        let input = crate::free_name(wanted, |input| self.0.contains(input));
        self.0.insert(input.clone());
        Some(input)
    }
}

/// When to press for the next attack: a little way into the window, and not before the last hit has landed.
fn follow_up_time(ability: &Ability) -> Time {
    const REACTION: Time = Time::from_millis(50);
    let window = ability.effective_window(&ability.combo.window);
    let last_hit = ability.hits.iter().map(|hit| hit.until.unwrap_or(hit.at)).max();
    let unmarked = ability.combo.window.open.unwrap_or(ability.montage.length.scaled(0.7));
    let wanted = last_hit.unwrap_or(unmarked).max(window.start) + REACTION;
    let middle = window.start + (window.end - window.start).scaled(0.5);
    let position = if wanted + REACTION < window.end { wanted } else { middle };
    position.at_rate(ability.stats().play_rate)
}

/// The new abilities outside any string that look like attacks, those with hits first. If there is nothing else to
/// play, any one will do.
fn lone_attacks<'a>(attacks: &'a [Attack], in_strings: &BTreeSet<usize>, has_combo: bool) -> Vec<&'a Attack> {
    let outside_strings = attacks.iter().enumerate().filter(|(index, _)| !in_strings.contains(index));
    let mut alone: Vec<_> = outside_strings.map(|(_, attack)| attack).filter(|attack| attack.is_new).collect();
    let looks_like_attack =
        |attack: &&Attack| attack.timings.marks_an_attack() || Words::of(&attack.key.id).name_an_attack();
    if has_combo || alone.iter().any(looks_like_attack) {
        alone.retain(looks_like_attack);
    } else {
        alone.truncate(1);
    }
    alone.sort_by_key(|attack| attack.timings.hits.is_empty());
    alone
}

impl Draft<'_> {
    /// `is_character_wanted` says whether to make a character though the project has one.
    pub(super) fn put_combos(
        &mut self,
        attacks: &[Attack],
        strings: &[AttackString],
        is_character_wanted: bool,
    ) -> Result<FirstLook, String> {
        let mut namer = Namer::new(&self.project, AssetKind::Combo);
        let mut inputs = Inputs::default();
        let mut buttons = Vec::new();
        let mut unbound = Vec::new();
        let mut in_strings = BTreeSet::<usize>::new();
        let mut chosen: Vec<_> = strings.iter().filter(|string| string.is_chosen).collect();
        // The buttons are few and the first is previewed, so strings with no hit go last.
        chosen.sort_by_key(|string| string.attacks.iter().all(|&index| attacks[index].timings.hits.is_empty()));
        for string in chosen {
            let members: Vec<_> = string.attacks.iter().map(|&index| &attacks[index]).collect();
            let input = inputs.take(&string.name);
            let is_bound = input.is_some();
            let input = self.declare_input(input.as_deref().unwrap_or(Inputs::usual_for(&string.name)))?;
            let combo = namer.take(&string.name);
            self.create_combo(&combo, &members, &input)?;
            let abilities = members.iter().map(|attack| attack.key.clone()).collect();
            let button = Button { input, abilities, combo: Some(combo) };
            if is_bound {
                buttons.push(button);
            } else {
                unbound.push(button);
            }
            in_strings.extend(&string.attacks);
        }
        for Attack { key, .. } in lone_attacks(attacks, &in_strings, !buttons.is_empty()) {
            let button = |input| Button { input, abilities: vec![key.clone()], combo: None };
            match inputs.take(&key.id) {
                Some(input) => buttons.push(button(input)),
                None => unbound.push(button(String::new())),
            }
        }
        let asset = buttons.first().map(|button| button.combo.as_ref().unwrap_or(&button.abilities[0]).clone());
        let mut recording = None;
        if is_character_wanted || self.project.characters().next().is_none() {
            recording = self.create_character(&mut buttons)?;
        } else {
            unbound.splice(..0, buttons);
        }
        if !unbound.is_empty() {
            let ids: Vec<_> = unbound.iter().map(|button| &*button.abilities[0].id).collect();
            self.plan.say(Effect::Note, format!("To play these, give them to a character: {}.", first_few(&ids)));
        }
        Ok(FirstLook { asset, recording })
    }

    /// The project's spelling of an input, after adding it if it is new.
    fn declare_input(&mut self, name: &str) -> Result<String, String> {
        let inputs = &self.project.settings().inputs;
        if let Some(known) = inputs.iter().find(|input| same_tag(&input.id, name) && !input.native) {
            return Ok(known.id.to_string());
        }
        let name = crate::free_name(name, |name| inputs.iter().any(|input| same_tag(&input.id, name)));
        self.plan.say(Effect::Added, format!("the input {name}"));
        self.apply(self.project.declaration(NameKind::Input, &name).into_iter().collect())?;
        Ok(name)
    }

    /// The first attack opens it, and each of the others is a step.
    fn create_combo(&mut self, key: &Key, attacks: &[&Attack], input: &str) -> Result<(), String> {
        const END: &str = "done";
        let end = crate::free_name(END, |id| attacks.iter().any(|attack| *attack.key.id == *id));
        let leading_to = |index: usize| match attacks.get(index) {
            Some(next) => json!([{ "to": next.key.id, "input": input }]),
            None => json!([{ "to": end, "kind": "auto", "fire": "window_close" }]),
        };
        let mut steps = Map::new();
        for (index, Attack { key, timings, .. }) in attacks.iter().enumerate().skip(1) {
            let mut step =
                json!({ "ability": key.id, "window": timings.window_json(), "transitions": leading_to(index + 1) });
            if let Some(phases) = timings.step_phases().filter(|&phases| Some(phases) != timings.phases()) {
                step["phases"] = phases_json(phases);
            }
            steps.insert(key.id.to_string(), step);
        }
        self.plan.say(Effect::Added, format!("{key}, of {}", counted(attacks.len(), "attack")));
        self.apply(Edit::Create(key.clone(), json!({ "entry": leading_to(1), "steps": steps, "ends": { &end: {} } })))?;
        self.apply(Edit::Push(attacks[0].key.at("combo").at("defaults"), json!(key.id)))?;
        self.apply(Graph::new(&self.project, key).map(Graph::tidy).into_iter().collect())
    }

    /// Also makes a recording of each combo, or with none of the first ability. Gives the first recording.
    fn create_character(&mut self, buttons: &mut [Button]) -> Result<Option<Key>, String> {
        if buttons.is_empty() {
            return Ok(None);
        }
        let mut ability_set = Vec::new();
        for button in buttons.iter_mut() {
            button.input = self.declare_input(&button.input)?;
            let action = self.project.settings().inputs.iter().find(|action| *action.id == *button.input);
            ability_set.push(json!({ "ability": button.abilities[0].id, "input": action.map(|action| &action.tag) }));
        }
        let character = AssetKind::Character.key(&self.project.free_id(AssetKind::Character, "hero"));
        let model = self.scan.body.as_ref().map(|body| self.workspace.models().name_of(body));
        let shown_on = model.as_ref().map(|model| format!(", on the model {model}")).unwrap_or_default();
        self.plan.say(Effect::Added, format!("{character}{shown_on}"));
        self.apply(Edit::Create(
            character.clone(),
            json!({ "abilities": ability_set, "model": model.unwrap_or_default() }),
        ))?;
        let mut first = None;
        for button in buttons.iter() {
            if first.is_none() || button.combo.is_some() {
                let recording = self.create_recording(&character, button)?;
                first = first.or(Some(recording));
            }
        }
        Ok(first)
    }

    fn create_recording(&mut self, character: &Key, button: &Button) -> Result<Key, String> {
        let mut cues = Vec::new();
        let mut at = Time::ZERO;
        for ability in button.abilities.iter().filter_map(|key| self.project.ability(&key.id)) {
            cues = strokes::with_tap(&cues, at.min(Time::LIMIT.scaled(0.5)), &button.input.as_str().into());
            at += follow_up_time(ability);
        }
        let name = &button.combo.as_ref().unwrap_or(&button.abilities[0]).id;
        let key = AssetKind::Recording.key(&self.project.free_id(AssetKind::Recording, name));
        self.plan.say(Effect::Added, key.to_string());
        self.apply(Edit::Create(key.clone(), json!({ "character": character.id })))?;
        self.apply(strokes::set_cues(&key, cues))?;
        Ok(key)
    }
}
