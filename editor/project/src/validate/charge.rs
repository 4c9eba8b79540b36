//! Charges: their levels, and whether holding the button is worth it.

use std::collections::BTreeSet;

use combowright_runtime::Time;
use combowright_runtime::assets::{
    Ability, AbilitySetEntry, Character, Charge, ChargeLevel, Combo, InputAction, Weapon,
};
use serde_json::json;

use super::{Checker, Code};
use crate::editing::graph::TransitionKey;
use crate::wording::{number, same_tag};
use crate::{Edit, Key, Place};

/// One charge of one weapon.
#[derive(Clone, Copy)]
struct WeaponCharge<'a> {
    key: &'a Key,
    weapon: &'a Weapon,
    charge: &'a Charge,
}

/// An ability that a player gives up by holding the button.
#[derive(Clone, Copy)]
struct Swing<'a> {
    name: &'a str,
    ability: &'a Ability,
}

/// The greatest multiplier among some swings, and whose it is.
#[derive(Clone, Copy)]
struct Strongest<'a> {
    name: &'a str,
    multiplier: f64,
}

impl<'a> Strongest<'a> {
    fn of(swings: &[Swing<'a>], multiplier: fn(&Ability) -> f64) -> Option<Self> {
        let each = swings.iter().map(|swing| Self { name: swing.name, multiplier: multiplier(swing.ability) });
        each.max_by(|one, other| one.multiplier.total_cmp(&other.multiplier))
    }

    /// Says how a level's multiplier falls short of this one, if it does.
    fn shortfall(self, what: &str, multiplier: f64) -> Option<String> {
        let Self { name, multiplier: best } = self;
        (multiplier <= best).then(|| format!("{what} ×{} against ×{} of \"{name}\"", number(multiplier), number(best)))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn charges(&mut self) {
        for (key, weapon) in self.project.weapons() {
            for (hand, charge) in &weapon.charge {
                self.weapon_charge(&key.at("charge").at(hand), WeaponCharge { key, weapon, charge });
            }
        }
    }

    fn weapon_charge(&mut self, place: &Place, checked: WeaponCharge<'a>) {
        let charge = checked.charge;
        self.charge_levels(place, charge.rate, &charge.levels);
        self.positive(place.at("play_rate"), "The swing's play rate", charge.play_rate);
        if charge.wind_up.length == Time::ZERO {
            self.positive(place.at("wind_up").at("length"), "The wind-up's loop length", 0.0);
        }
        if let Some(swing) = &charge.ability
            && !charge.levels.is_empty()
            && self.project.ability(swing).is_some_and(|swing| swing.hits.is_empty())
        {
            let message = format!("\"{swing}\" has no hit, so the levels have no damage to multiply.");
            self.report(Code::ChargeWithoutHit, place.at("ability"), message);
        }
        self.tap(place, checked);
        self.strength(&place.at("levels"), &charge.levels, &self.replaced_swings(checked));
    }

    fn input_of(&self, charge: &Charge) -> Option<&'a InputAction> {
        self.project.settings().inputs.iter().find(|input| input.id == charge.input)
    }

    fn wielders(&self, weapon: &'a Key) -> impl Iterator<Item = (&'a Key, &'a Character)> + use<'a> {
        let characters = self.project.characters().map(|(key, character)| (key, &**character));
        characters.filter(|(_, character)| character.weapon.as_deref() == Some(&*weapon.id))
    }

    /// Checks that a hold too short to charge still swings something.
    fn tap(&mut self, place: &Place, WeaponCharge { key, weapon, charge }: WeaponCharge<'a>) {
        let Some(input) = self.input_of(charge) else { return };
        let binds_input = |set: &[AbilitySetEntry]| set.iter().any(|entry| is_bound_to(entry, input));
        if charge.threshold == Time::ZERO || binds_input(&weapon.abilities) {
            return;
        }
        let Some((wielder, _)) = self.wielders(key).find(|(_, character)| !binds_input(&character.abilities)) else {
            return;
        };
        let message = format!(
            "Outside a combo, a tap of {} swings nothing: \"{}\" has no ability on {}.",
            input.id, wielder.id, input.tag
        );
        let entry = charge.ability.as_ref().map(|swing| json!({ "ability": swing, "input": input.tag }));
        let bind = entry.map(|entry| Edit::Push(wielder.at("abilities"), entry));
        self.report(Code::ChargeWithoutTap, place.at("input"), message).fix("Let a tap swing it uncharged", bind);
    }

    /// Checks the rate and the order of the levels, for a weapon's charge or a step's.
    pub(super) fn charge_levels(&mut self, charge: &Place, rate: f64, levels: &[ChargeLevel]) {
        self.positive(charge.at("rate"), "The charge rate", rate);
        for (index, level) in levels.iter().enumerate() {
            let place = charge.at("levels").at(index);
            let below = index.checked_sub(1).map(|below| &levels[below]);
            if let Some(below) = below.filter(|below| level.min <= below.min) {
                let message = format!(
                    "Level {} is reached at {}, no later than level {index} at {}.",
                    index + 1,
                    self.time(level.min),
                    self.time(below.min)
                );
                self.report(Code::LevelOrder, place.at("min"), message);
            } else if level.max.is_some_and(|max| max < level.min) {
                let message = format!("Level {} ends before it is reached.", index + 1);
                self.report(Code::LevelOrder, place.at("max"), message)
                    .fix("Clear its end", Edit::Remove(place.at("max")));
            }
        }
    }

    /// The swings that a player gives up by holding: the input's ordinary abilities, the steps that it chains to from
    /// other openers, and every step that those abilities lead to.
    fn replaced_swings(&self, WeaponCharge { key, weapon, charge }: WeaponCharge<'a>) -> Vec<Swing<'a>> {
        let input = self.input_of(charge);
        let mut unvisited = Vec::new();
        let mut chained = Vec::new();
        for entry in self.wielders(key).flat_map(|(_, character)| &character.abilities).chain(&weapon.abilities) {
            if input.is_some_and(|input| is_bound_to(entry, input)) {
                unvisited.push(entry.ability.as_str());
                continue;
            }
            for combo in self.combos_opened_by(&entry.ability) {
                let on_input = TransitionKey::all(combo)
                    .filter(|(_, transition)| transition.input.as_ref() == Some(&charge.input));
                let steps = on_input.filter_map(|(_, transition)| combo.steps.get(&transition.to));
                chained.extend(steps.map(|step| step.ability.as_str()));
            }
        }
        unvisited.extend(chained);
        let mut visited = BTreeSet::new();
        let mut swings = Vec::new();
        while let Some(name) = unvisited.pop() {
            if let Some(ability) = self.project.ability(name)
                && visited.insert(name)
            {
                swings.push(Swing { name, ability });
                let steps = self.combos_opened_by(name).flat_map(|combo| combo.steps.values());
                unvisited.extend(steps.map(|step| step.ability.as_str()));
            }
        }
        swings
    }

    fn combos_opened_by(&self, ability: &str) -> impl Iterator<Item = &'a Combo> + use<'a> {
        let project = self.project;
        let names = project.ability(ability).into_iter().flat_map(|ability| &ability.combo.defaults);
        names.filter_map(|name| project.combo(name)).map(|combo| &**combo)
    }

    /// Checks that each level beats the strongest swing that it can replace.
    fn strength(&mut self, place: &Place, levels: &[ChargeLevel], replaced: &[Swing<'_>]) {
        let Some(damage) = Strongest::of(replaced, |ability| ability.multiplier) else { return };
        let Some(poise) = Strongest::of(replaced, |ability| ability.poise_multiplier) else { return };
        for (index, level) in levels.iter().enumerate() {
            let weak_damage = damage.shortfall("damage", level.damage);
            let weak_poise = poise.shortfall("poise", level.poise);
            let field = match (&weak_damage, &weak_poise) {
                (Some(_), _) => place.at(index).at("damage"),
                (None, Some(_)) => place.at(index).at("poise"),
                (None, None) => continue,
            };
            let shortfalls: Vec<_> = weak_damage.into_iter().chain(weak_poise).collect();
            let message = format!(
                "Level {} does not beat the strongest step that it can replace: {}.",
                index + 1,
                shortfalls.join(", and ")
            );
            // Against a step that is stronger than the retuned levels, only the designer can say which should give way.
            let retuned = retuned_poise(index);
            let would_help = retuned > poise.multiplier && level.damage.max(retuned) > damage.multiplier;
            let fix = would_help.then(|| retune(place, levels));
            self.report(Code::WeakChargeLevel, field, message).fix("Retune the levels", fix);
        }
    }
}

fn is_bound_to(entry: &AbilitySetEntry, input: &InputAction) -> bool {
    entry.input.as_ref().is_some_and(|tag| same_tag(tag, &input.tag))
}

/// The poise multiplier that a retune gives a level, counted from 0.
fn retuned_poise(level: usize) -> f64 {
    let tenths = [16, 19, 23].get(level).copied().unwrap_or_else(|| 23 + 4 * (level - 2));
    tenths as f64 / 10.0
}

/// Gives each level its retuned poise, and at least that much damage.
fn retune(place: &Place, levels: &[ChargeLevel]) -> Edit {
    let mut edits = Vec::new();
    for (index, level) in levels.iter().enumerate() {
        let poise = retuned_poise(index);
        edits.push(Edit::set(place.at(index).at("poise"), poise));
        edits.push(Edit::set(place.at(index).at("damage"), level.damage.max(poise)));
    }
    Edit::Many(edits)
}
