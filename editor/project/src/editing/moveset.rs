//! Giving a character a move, a cancel or a charge attack in one step, with all that it needs to work.

use std::sync::Arc;

use combowright_runtime::assets::{AbilitySetEntry, Control, InputKind};
use combowright_runtime::{Actor, InputName, Library, Time};
use serde_json::json;

use super::starters;
use super::timeline::Timeline;
use crate::schema::NameKind;
use crate::wording::same_tag;
use crate::{AssetKind, Edit, Key, Project, Refusal};

/// The hand of a first charge, for a character that names none.
const FIRST_HAND: &str = "Hand.One";

/// Every ability that a character can come to play.
pub fn abilities_of<'a>(library: &'a Arc<Library>, character: &str) -> Vec<&'a str> {
    let Ok(actor) = Actor::spawn(library.clone(), character, 0, Time::ZERO) else { return Vec::new() };
    actor.abilities().into_iter().map(|ability| library.name(ability)).collect()
}

/// A character that can come to play an ability: `preferred` if it can, and otherwise the first.
pub fn holder_of(project: &Project, library: &Arc<Library>, ability: &str, preferred: Option<&str>) -> Option<Key> {
    let mut characters = preferred.into_iter().chain(project.characters().map(|(key, _)| &*key.id));
    let holder = characters.find(|character| abilities_of(library, character).contains(&ability))?;
    Some(AssetKind::Character.key(holder))
}

/// A character's ability set with its weapon's first, each entry with the asset that lists it and its index there.
pub fn entries_of<'a>(project: &'a Project, character: &Key) -> Vec<(Key, usize, &'a AbilitySetEntry)> {
    let Some(asset) = project.character(&character.id) else { return Vec::new() };
    let of_weapon =
        asset.weapon.as_ref().and_then(|id| Some((AssetKind::Weapon.key(id), &project.weapon(id)?.abilities)));
    let mut entries = Vec::new();
    for (key, set) in of_weapon.into_iter().chain([(character.clone(), &asset.abilities)]) {
        entries.extend(set.iter().enumerate().map(|(index, entry)| (key.clone(), index, entry)));
    }
    entries
}

/// The input that has an entry's input tag.
pub fn input_of<'a>(project: &'a Project, entry: &AbilitySetEntry) -> Option<&'a InputName> {
    let tag = entry.input.as_ref()?;
    project.settings().inputs.iter().find(|input| same_tag(&input.tag, tag)).map(|input| &input.id)
}

/// Several edits, each made with the earlier ones in view.
struct Steps {
    project: Project,
    edits: Vec<Edit>,
}

impl Steps {
    fn new(project: &Project) -> Self {
        Self { project: project.clone(), edits: Vec::new() }
    }

    fn make(&mut self, edit: Edit) -> Result<(), Refusal> {
        self.project = self.project.edited(&edit)?;
        self.edits.push(edit);
        Ok(())
    }

    /// The id and the tag of the input of a name, which is declared if need be.
    fn input_named(&mut self, name: &str) -> Result<(InputName, String), Refusal> {
        let find = |project: &Project| {
            let found = project.settings().inputs.iter().find(|input| same_tag(&input.id, name));
            found.map(|input| (input.id.clone(), input.tag.to_string()))
        };
        if find(&self.project).is_none()
            && let Some(declare) = self.project.declaration(NameKind::Input, name)
        {
            self.make(declare)?;
        }
        find(&self.project).ok_or_else(|| Refusal(format!("There can be no input named \"{name}\".")))
    }

    /// The input on which a character has an ability. If there is none, it gets one of the ability's name.
    fn bind(&mut self, character: &Key, ability: &str) -> Result<InputName, Refusal> {
        let project = self.project.clone();
        let mut entries = entries_of(&project, character);
        entries.retain(|(.., entry)| *entry.ability == *ability);
        if let Some(input) = entries.iter().find_map(|(.., entry)| input_of(&project, entry)) {
            return Ok(input.clone());
        }
        let (input, tag) = self.input_named(ability)?;
        self.make(match entries.first() {
            Some((holder, index, _)) => Edit::set(holder.at("abilities").at(*index).at("input"), tag),
            None => Edit::Push(character.at("abilities"), json!({ "ability": ability, "input": tag })),
        })?;
        Ok(input)
    }
}

/// Binds an ability to an input of its own name.
pub fn bind_by_name(project: &Project, character: &Key, ability: &str) -> Result<Edit, Refusal> {
    let mut steps = Steps::new(project);
    steps.bind(character, ability)?;
    Ok(Edit::Many(steps.edits))
}

/// A cancel to add.
#[derive(Clone, Debug, PartialEq)]
pub struct NewCancel {
    /// The ability, which need not exist yet, or none for moving.
    pub by: Option<String>,
    /// Whether every move of the character that has a hit gets it.
    pub is_for_every_attack: bool,
}

impl NewCancel {
    /// The edit that lets a move be cancelled once its blow is over. It also makes the ability, its input and the
    /// character's binding, where those are missing.
    pub fn edit(
        &self,
        project: &Project,
        library: &Arc<Library>,
        timeline: &Timeline,
        holder: Option<&Key>,
    ) -> Result<Edit, Refusal> {
        let mut steps = Steps::new(project);
        if let Some(by) = &self.by {
            if project.ability(by).is_none() {
                let length = project.timebase().snap(Time::from_millis(500));
                // Only an ability that interrupts can end a wind-up.
                let ability = json!({ "montage": { "length": length }, "interrupts": self.is_for_every_attack });
                steps.make(Edit::Create(AssetKind::Ability.key(by), ability))?;
            }
            let is_player = |key: &&Key| project.character(&key.id).is_some_and(|it| it.control == Control::Player);
            if let Some(character) = holder.or(project.characters().map(|(key, _)| key).find(is_player)) {
                steps.bind(character, by)?;
            }
        }
        let own_phases = timeline.phases.unwrap_or_else(|| starters::phases(project, &timeline.key.id));
        let mut edits = steps.edits;
        edits.extend(self.on(project, &timeline.key.id, own_phases));
        let others = holder.filter(|_| self.is_for_every_attack).map(|holder| abilities_of(library, &holder.id));
        for id in others.into_iter().flatten().filter(|&id| *id != *timeline.key.id && Some(id) != self.by.as_deref()) {
            let Some(ability) = project.ability(id).filter(|ability| !ability.hits.is_empty()) else { continue };
            let phases =
                if ability.phases.is_set() { ability.phases.boundaries() } else { starters::phases(project, id) };
            edits.extend(self.on(project, id, phases));
        }
        Ok(Edit::Many(edits))
    }

    /// The cancel for one ability, unless it has it already.
    fn on(&self, project: &Project, id: &str, [_, _, active_end, _]: [Time; 4]) -> Option<Edit> {
        let ability = project.ability(id)?;
        let key = AssetKind::Ability.key(id);
        let last_hit = ability.hits.iter().map(|hit| hit.until.unwrap_or(hit.at)).max().unwrap_or_default();
        let from = active_end.max(last_hit).min(ability.montage.length - project.timebase().frame()).max(Time::ZERO);
        match &self.by {
            Some(by) if ability.cancels.iter().any(|cancel| *cancel.by == **by) => None,
            Some(by) => Some(Edit::Push(key.at("cancels"), json!({ "by": by, "from": from }))),
            None if ability.move_cancel.is_some() => None,
            None => Some(Edit::set(key.at("move_cancel"), json!({ "from": from, "grace": 0.5 }))),
        }
    }
}

/// The abilities whose inputs could be held for a charge, each with its input.
pub fn chargeable<'a>(project: &'a Project, character: &Key) -> Vec<(&'a str, &'a InputName)> {
    let entries = entries_of(project, character).into_iter().map(|(.., entry)| entry);
    let attacks = entries.filter(|entry| {
        entry.kind == InputKind::Press && project.ability(&entry.ability).is_some_and(|it| !it.hits.is_empty())
    });
    attacks.filter_map(|entry| Some((entry.ability.as_str(), input_of(project, entry)?))).collect()
}

/// Makes an ability's input a charge of two levels. It also makes the ability, its input, its binding and a weapon,
/// where those are missing.
pub fn add_charge(project: &Project, character: &Key, ability: &str) -> Result<Edit, Refusal> {
    let asset = project.character(&character.id).ok_or_else(|| Refusal(format!("There is no {character}.")))?;
    let mut steps = Steps::new(project);
    if project.ability(ability).is_none() {
        steps.make(Edit::Create(AssetKind::Ability.key(ability), starters::asset(project, AssetKind::Ability)))?;
    }
    let input = steps.bind(character, ability)?;
    let weapon = match asset.weapon.as_ref().filter(|weapon| project.weapon(weapon).is_some()) {
        Some(weapon) => AssetKind::Weapon.key(weapon),
        None => {
            let weapon =
                AssetKind::Weapon.key(&project.free_id(AssetKind::Weapon, &format!("{}_weapon", character.id)));
            steps.make(Edit::Create(weapon.clone(), json!({})))?;
            steps.make(Edit::set(character.at("weapon"), &*weapon.id))?;
            weapon
        }
    };
    let hand = asset.hand.as_deref().unwrap_or(FIRST_HAND);
    if let Some(declare) = project.declaration(NameKind::Tag, hand).filter(|_| !project.tag_tree().has(hand)) {
        steps.make(declare)?;
    }
    let levels = json!([{ "min": 0.4, "damage": 1.6, "poise": 1.6 }, { "min": 0.8, "damage": 2, "poise": 2 }]);
    steps.make(Edit::Set(weapon.at("charge").at(hand), json!({ "input": input, "levels": levels })))?;
    Ok(Edit::Many(steps.edits))
}
