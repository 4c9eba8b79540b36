//! Making a variant of a weapon or a character, with variants of its openers, their combos and those combos' abilities.
//!
//! Speed and damage are overrides of `play_rate` and `multiplier`. So every timing and every hit still follows the base.

use std::collections::BTreeSet;

use combowright_runtime::NodeName;
use combowright_runtime::assets::{Ability, AbilitySetEntry, ChargeLevel, Control};
use serde_json::json;

use crate::document::BASED_ON;
use crate::editing::graph::Graph;
use crate::schema::NameKind;
use crate::wording::sentence_case;
use crate::{Asset, AssetKind, Edit, Key, Place, Project, Refusal};

/// How a variant's moves differ from their bases'.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    pub speed: f64,
    pub damage: f64,
}

/// An asset, and the assets that get variants along with it.
pub struct Family<'a> {
    project: &'a Project,
    head: Key,
    /// The head is among them.
    pub members: BTreeSet<Key>,
    /// The attacks that a weapon takes over from its wielder, whose own entries they then go ahead of.
    borrowed: Vec<&'a AbilitySetEntry>,
}

/// The character that a weapon is made for: one that holds it or a base of it, or else one whose moves swap to it, or
/// else the first that a player controls.
pub fn wielder<'a>(project: &'a Project, weapon: &Key) -> Option<&'a Key> {
    let holder = |weapon: Key| project.characters().find(|(_, it)| it.weapon.as_deref() == Some(&*weapon.id));
    let holds = [weapon.clone()].into_iter().chain(project.ancestors(weapon)).find_map(holder);
    let player = || project.characters().min_by_key(|(_, character)| character.control != Control::Player);
    let swaps = || project.characters().find(|&(key, _)| project.reached_from([key.clone()]).contains(weapon));
    holds.or_else(swaps).or_else(player).map(|(key, _)| key)
}

impl<'a> Family<'a> {
    /// Only a weapon and a character have other members.
    pub fn of(project: &'a Project, head: &Key) -> Self {
        let mut family = Self { project, head: head.clone(), members: BTreeSet::new(), borrowed: Vec::new() };
        if head.kind == AssetKind::Weapon {
            family.borrowed = borrowed_attacks(project, head);
        }
        let mut unvisited = vec![head.clone()];
        unvisited.extend(family.borrowed.iter().map(|entry| AssetKind::Ability.key(&entry.ability)));
        while let Some(key) = unvisited.pop() {
            let Some(document) = project.document(&key) else { continue };
            if family.members.insert(key.clone()) && matches!(head.kind, AssetKind::Weapon | AssetKind::Character) {
                unvisited.extend(document.scan().named_assets().filter(|named| is_relative(project, &key, named)));
            }
        }
        family
    }

    /// The key of a member's variant. The head's is named `id`.
    pub fn variant_key(&self, member: &Key, id: &str, prefix: &str) -> Key {
        if *member == self.head { member.kind.key(id) } else { member.kind.key(&format!("{prefix}{}", member.id)) }
    }

    /// The edit that makes a variant of every member, each naming the others' variants.
    pub fn make(&self, id: &str, prefix: &str, factors: Factors) -> Result<Edit, Refusal> {
        if !(factors.speed > 0.0 && factors.damage >= 0.0) {
            return Err(Refusal("The speed must be above zero, and the damage cannot be below it.".into()));
        }
        let variant_of = |member: &Key| self.variant_key(member, id, prefix);
        let mut edits = Vec::new();
        for member in &self.members {
            self.project.check_new_id(&variant_of(member), None)?;
            edits.push(Edit::Create(variant_of(member), json!({ BASED_ON: *member.id })));
        }
        for (member, document) in self.members.iter().filter_map(|key| Some((key, self.project.document(key)?))) {
            let variant = variant_of(member);
            for mention in &document.scan().mentions {
                if let NameKind::Asset(kind) = mention.kind
                    && self.members.contains(&kind.key(&mention.name))
                {
                    let place = Place { key: variant.clone(), pointer: mention.pointer.clone() };
                    edits.push(Edit::set(place, &*variant_of(&kind.key(&mention.name)).id));
                }
            }
            edits.extend(self.scaled(member, &document.asset, &variant, factors));
            if let Asset::Ability(ability) = &document.asset
                && !ability.name.is_empty()
            {
                let name = format!("{} {}", sentence_case(prefix).trim(), ability.name);
                edits.push(Edit::set(variant.at("name"), name.trim()));
            }
        }
        for &entry in &self.borrowed {
            let mut entry = entry.clone();
            entry.ability = (*variant_of(&AssetKind::Ability.key(&entry.ability)).id).into();
            edits.push(Edit::Push(variant_of(&self.head).at("abilities"), json!(entry)));
        }
        Ok(Edit::Many(edits))
    }

    fn scaled(&self, member: &Key, asset: &Asset, variant: &Key, factors: Factors) -> Vec<Edit> {
        match asset {
            Asset::Ability(ability) if *member == self.head || self.is_attack(member, ability) => {
                scaled_ability(ability, variant, factors)
            }
            Asset::Weapon(weapon) => {
                let charges = weapon.charge.iter();
                charges
                    .flat_map(|(hand, it)| scaled_charge(&variant.at("charge").at(hand), it.rate, &it.levels, factors))
                    .collect()
            }
            Asset::Combo(combo) if *member != self.head => {
                let charges = combo.steps.iter().filter_map(|(id, step)| Some((id, step.charge.as_ref()?)));
                let place = |id| variant.at("steps").at(id).at("charge");
                charges.flat_map(|(id, it)| scaled_charge(&place(id), it.rate, &it.levels, factors)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it hits, or is a step, such as a wind-up. A dodge that opens a combo keeps its speed.
    fn is_attack(&self, key: &Key, ability: &Ability) -> bool {
        let combos = self.members.iter().filter(|key| key.kind == AssetKind::Combo);
        let mut steps = combos.filter_map(|key| self.project.combo(&key.id)).flat_map(|combo| combo.steps.values());
        !ability.hits.is_empty() || steps.any(|step| *step.ability == *key.id)
    }
}

/// Whether an asset that a member names belongs to the family too.
fn is_relative(project: &Project, member: &Key, named: &Key) -> bool {
    match (member.kind, named.kind) {
        (AssetKind::Combo, AssetKind::Ability) | (AssetKind::Ability, AssetKind::Combo) => true,
        (AssetKind::Character, AssetKind::Weapon) => true,
        (_, AssetKind::Ability) => {
            project.ability(&named.id).is_some_and(|it| !it.hits.is_empty() || !it.combo.defaults.is_empty())
        }
        _ => false,
    }
}

/// The attacks of the character that holds a weapon, on inputs for which the weapon has none. One with a cooldown is
/// left out: while its variant cooled down, the character's own would play.
fn borrowed_attacks<'a>(project: &'a Project, key: &Key) -> Vec<&'a AbilitySetEntry> {
    let Some(weapon) = project.weapon(&key.id) else { return Vec::new() };
    let holder = wielder(project, key).and_then(|key| project.character(&key.id));
    let is_attack = |entry: &&AbilitySetEntry| {
        let ability = project.ability(&entry.ability);
        ability.is_some_and(|it| !it.hits.is_empty() && it.stats().cooldown == combowright_runtime::Time::ZERO)
    };
    let is_free =
        |entry: &&AbilitySetEntry| entry.input.is_some() && weapon.abilities.iter().all(|own| own.input != entry.input);
    holder.into_iter().flat_map(|character| &character.abilities).filter(is_attack).filter(is_free).collect()
}

/// A product without the noise of binary fractions: 1.6 times 1.4 is 2.24.
fn times(value: f64, factor: f64) -> f64 {
    if factor == 1.0 { value } else { (value * factor * 1e9).round() / 1e9 }
}

fn scaled_ability(ability: &Ability, variant: &Key, factors: Factors) -> Vec<Edit> {
    let mut edits = vec![Edit::set(variant.at("play_rate"), times(ability.play_rate, factors.speed))];
    if !ability.hits.is_empty() {
        edits.push(Edit::set(variant.at("multiplier"), times(ability.multiplier, factors.damage)));
    }
    edits
}

/// A level's damage takes the place of its swing's multiplier, so it needs the factor too.
fn scaled_charge(charge: &Place, rate: f64, levels: &[ChargeLevel], factors: Factors) -> Vec<Edit> {
    let damage = |(index, level): (usize, &ChargeLevel)| {
        Edit::set(charge.at("levels").at(index).at("damage"), times(level.damage, factors.damage))
    };
    levels.iter().enumerate().map(damage).chain([Edit::set(charge.at("rate"), times(rate, factors.speed))]).collect()
}

impl Graph<'_> {
    /// For a variant's step that plays its base's ability while another plays a variant: the edit that gives it a
    /// variant like that one's, with the new ability's key. A step that is added to the base arrives like this.
    pub fn vary_like_siblings(self, id: &NodeName) -> Option<(Key, Edit)> {
        let project = self.project;
        let place = self.key.at("steps").at(id).at("ability");
        let name = &self.combo.steps.get(id).filter(|_| project.is_inherited(&place))?.ability;
        let ability = project.ability(name)?;
        let (prefix, factors) = self.combo.steps.iter().find_map(|(id, step)| {
            let base = project.ancestors(&AssetKind::Ability.key(&step.ability)).next()?;
            let (own, its_base) = project.ability(&step.ability).zip(project.ability(&base.id))?;
            let factors =
                Factors { speed: own.play_rate / its_base.play_rate, damage: own.multiplier / its_base.multiplier };
            let is_its_own = project.is_overridden(&self.key.at("steps").at(id).at("ability")) && !own.hits.is_empty();
            let prefix = step.ability.strip_suffix(&*base.id)?;
            (is_its_own && factors.speed.is_finite() && factors.damage.is_finite()).then_some((prefix, factors))
        })?;
        let variant = AssetKind::Ability.key(&format!("{prefix}{name}"));
        let mut edits = Vec::new();
        if project.document(&variant).is_none() {
            edits.push(Edit::Create(variant.clone(), json!({ BASED_ON: name })));
            edits.extend(scaled_ability(ability, &variant, factors));
        }
        edits.push(Edit::set(place, &*variant.id));
        Some((variant, Edit::Many(edits)))
    }
}
