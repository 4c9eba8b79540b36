//! Charge ladders.

use std::collections::BTreeSet;

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Charge, ChargeLevel, SetEntry};
use serde_json::json;

use super::{Checker, Code};
use crate::editing::graph::Wire;
use crate::wording::{number, same_tag};
use crate::{Edit, Key, Place};

/// The poise multiplier that the retune gives a level, counted from 0.
fn retuned_poise(level: usize) -> f64 {
    let tenths = [16, 19, 23].get(level).copied().unwrap_or_else(|| 23 + 4 * (level - 2));
    tenths as f64 / 10.0
}

impl<'a> Checker<'a> {
    pub(super) fn charges(&mut self) {
        let project = self.project;
        for (key, weapon) in project.weapons() {
            for (hand, charge) in &weapon.charge {
                let place = key.at("charge").at(hand);
                self.ladder(&place, charge.rate, &charge.levels);
                self.positive(place.at("play_rate"), "The swing's play rate", charge.play_rate);
                if charge.wind_up.length == Time::ZERO {
                    self.positive(place.at("wind_up").at("length"), "The wind-up's loop length", 0.0);
                }
                if let Some(swing) = charge.ability.as_ref().filter(|swing| {
                    !charge.levels.is_empty() && project.ability(swing).is_some_and(|swing| swing.hits.is_empty())
                }) {
                    self.report(
                        Code::ChargeWithoutHit,
                        place.at("ability"),
                        format!("\"{swing}\" has no hit, so the levels have no damage to multiply."),
                    );
                }
                self.tap(key, &place, charge);
                self.strength(&place.at("levels"), &charge.levels, &self.replaced(key, charge));
            }
        }
    }

    fn tap(&mut self, weapon: &Key, place: &Place, charge: &Charge) {
        let project = self.project;
        let Some(input) = project.settings().inputs.iter().find(|input| input.id == charge.input) else { return };
        let binds =
            |set: &[SetEntry]| set.iter().filter_map(|entry| entry.input.as_ref()).any(|tag| same_tag(tag, &input.tag));
        if charge.threshold == Time::ZERO || project.weapon(&weapon.id).is_some_and(|weapon| binds(&weapon.abilities)) {
            return;
        }
        let mut holders =
            project.characters().filter(|(_, character)| character.weapon.as_deref() == Some(&*weapon.id));
        if let Some((holder, _)) = holders.find(|(_, character)| !binds(&character.abilities)) {
            let message = format!(
                "Outside a combo, a tap of {} swings nothing: \"{}\" has no ability on {}.",
                input.id, holder.id, input.tag
            );
            let bind = charge
                .ability
                .as_ref()
                .map(|swing| Edit::Push(holder.at("abilities"), json!({ "ability": swing, "input": input.tag })));
            self.report(Code::ChargeWithoutTap, place.at("input"), message).fix("Let a tap swing it uncharged", bind);
        }
    }

    pub(super) fn ladder(&mut self, place: &Place, rate: f64, levels: &[ChargeLevel]) {
        self.positive(place.at("rate"), "The charge rate", rate);
        for (index, level) in levels.iter().enumerate() {
            let place = place.at("levels").at(index);
            if let Some(below) = index.checked_sub(1).map(|below| levels[below].min).filter(|&below| level.min <= below)
            {
                let message = format!(
                    "Level {} is reached at {}, no later than level {index} at {}.",
                    index + 1,
                    self.time(level.min),
                    self.time(below)
                );
                self.report(Code::LevelOrder, place.at("min"), message);
            } else if level.max.is_some_and(|max| max < level.min) {
                self.report(
                    Code::LevelOrder,
                    place.at("max"),
                    format!("Level {} ends before it is reached.", index + 1),
                )
                .fix("Clear its end", Edit::Remove(place.at("max")));
            }
        }
    }

    /// The swings that a player gives up by holding: the input's ordinary abilities, the steps that it chains to from
    /// other openers, and every step that those abilities lead to.
    fn replaced(&self, weapon: &Key, charge: &Charge) -> Vec<(&'a str, &'a Ability)> {
        let project = self.project;
        let tag = project.settings().inputs.iter().find(|input| input.id == charge.input).map(|input| &input.tag);
        let holders = project.characters().filter(|(_, character)| character.weapon.as_deref() == Some(&*weapon.id));
        let entries = holders
            .flat_map(|(_, character)| &character.abilities)
            .chain(project.weapon(&weapon.id).into_iter().flat_map(|weapon| &weapon.abilities));
        let (own, others): (Vec<_>, Vec<_>) =
            entries.partition(|entry| entry.input.as_ref().zip(tag).is_some_and(|(one, other)| same_tag(one, other)));
        let combos = |id: &str| {
            let defaults = project.ability(id).into_iter().flat_map(|ability| &ability.combo.defaults);
            defaults.filter_map(|combo| project.combo(combo))
        };
        let chained = others.iter().flat_map(|entry| combos(&entry.ability)).flat_map(|combo| {
            let by_input = Wire::all(combo).filter(|(_, transition)| transition.input.as_ref() == Some(&charge.input));
            by_input.filter_map(|(_, transition)| Some(combo.steps.get(&transition.to)?.ability.as_str()))
        });
        let mut open: Vec<_> = own.iter().map(|entry| entry.ability.as_str()).chain(chained).collect();
        let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
        while let Some(id) = open.pop() {
            let Some(ability) = project.ability(id).filter(|_| seen.insert(id)) else { continue };
            open.extend(combos(id).flat_map(|combo| combo.steps.values()).map(|step| step.ability.as_str()));
            found.push((id, &**ability));
        }
        found
    }

    fn strength(&mut self, place: &Place, levels: &[ChargeLevel], replaced: &[(&str, &Ability)]) {
        let strongest = |of: fn(&Ability) -> f64| {
            replaced.iter().map(|&(id, ability)| (id, of(ability))).max_by(|one, other| one.1.total_cmp(&other.1))
        };
        let Some((damage, poise)) =
            strongest(|ability| ability.multiplier).zip(strongest(|ability| ability.poise_multiplier))
        else {
            return;
        };
        let retune = levels.iter().enumerate().flat_map(|(index, level)| {
            let floor = retuned_poise(index);
            [
                Edit::set(place.at(index).at("poise"), floor),
                Edit::set(place.at(index).at("damage"), level.damage.max(floor)),
            ]
        });
        let retune: Edit = retune.collect();
        for (index, level) in levels.iter().enumerate() {
            let shortfalls = [("damage", level.damage, damage), ("poise", level.poise, poise)];
            let shortfalls: Vec<_> = shortfalls.into_iter().filter(|(_, own, (_, best))| own <= best).collect();
            let Some(&(field, ..)) = shortfalls.first() else { continue };
            let words = shortfalls.iter().map(|(field, own, (id, best))| {
                format!("{field} ×{} against ×{} of \"{id}\"", number(*own), number(*best))
            });
            let message = format!(
                "Level {} does not beat the strongest step that it can replace: {}.",
                index + 1,
                words.collect::<Vec<_>>().join(", and ")
            );
            // Against a step that is stronger than the ladder, only the designer can say which should give way.
            let cures = retuned_poise(index) > poise.1 && level.damage.max(retuned_poise(index)) > damage.1;
            self.report(Code::WeakChargeLevel, place.at(index).at(field), message)
                .fix("Retune the ladder", cures.then(|| retune.clone()));
        }
    }
}
