//! Augments: their mutations, bindings, events and tooltips. And the stacks of effects.

use std::collections::BTreeSet;

use combowright_runtime::assets::{Augment, Effect, EffectStacking, Mutation, Operation};
use combowright_runtime::builtin;
use serde_json::json;

use super::{Checker, Code};
use crate::editing::augment::blackboard_at;
use crate::wording::{leaf, nearest, same_tag};
use crate::{AssetKind, Edit, Key, Place};

const PROPERTIES: [&str; 5] =
    [builtin::DAMAGE_SCALE, builtin::POISE_SCALE, builtin::COST_SCALE, builtin::PLAY_RATE, builtin::COOLDOWN];

const COMBAT_EVENTS: [&str; 3] = [builtin::ON_HIT, builtin::ON_CRITICAL, builtin::ON_KILL];

impl Checker<'_> {
    pub(super) fn augments(&mut self) {
        let project = self.project;
        let contracts = project
            .abilities()
            .map(|(_, ability)| &ability.properties)
            .chain(project.augments().map(|(_, augment)| &augment.properties));
        let declared: BTreeSet<_> = contracts
            .flat_map(|contract| contract.keys().map(|tag| tag.as_str()))
            .chain(PROPERTIES)
            .map(str::to_lowercase)
            .collect();
        for (key, augment) in project.augments() {
            self.positive(key.at("level"), "The level", augment.level.into());
            if let Some(most) = augment.max_stacks {
                self.positive(key.at("max_stacks"), "The most stacks", most.into());
            }
            for (index, mutation) in augment.mutations.iter().enumerate() {
                self.mutation(&key.at("mutations").at(index), mutation, &declared);
            }
            self.bindings(key, augment, &declared);
            self.tooltips(key, augment, &declared);
        }
        for (key, effect) in project.effects() {
            self.effect_stacks(key, effect);
        }
        self.combat_events();
    }

    fn effect_stacks(&mut self, key: &Key, effect: &Effect) {
        let Some(most) = effect.max_stacks.filter(|_| effect.stacking != EffectStacking::Refresh) else { return };
        let place = key.at("max_stacks");
        self.positive(place.clone(), "The most stacks", most.into());
        let limit = Effect::STACK_LIMIT;
        if most > limit {
            self.report(Code::OutOfRange, place.clone(), format!("An effect can have at most {limit} stacks."))
                .fix(format!("Use {limit}"), Edit::set(place, limit));
        }
    }

    /// Reports whatever listens for a combat event while the runtime broadcasts none.
    fn combat_events(&mut self) {
        let project = self.project;
        if project.settings().combat_events || project.document(&Key::settings()).is_none() {
            return;
        }
        // In a combo, it is a condition that names an `event`.
        for (kind, field) in [(AssetKind::Augment, "on"), (AssetKind::Combo, "event")] {
            for (key, document) in project.of_kind(kind) {
                for mention in document.scan().mentions.iter().filter(|mention| mention.field.key == field) {
                    if COMBAT_EVENTS.iter().any(|event| same_tag(event, &mention.name)) {
                        let place = Place { key: key.clone(), pointer: mention.pointer.clone() };
                        let message = format!(
                            "Combat events are off, so {} comes only if the game broadcasts it.",
                            leaf(&mention.name)
                        );
                        self.report(Code::CombatEventsOff, place, message)
                            .fix("Turn combat events on", Edit::set(Key::settings().at("combat_events"), true));
                    }
                }
            }
        }
    }

    fn mutation(&mut self, place: &Place, mutation: &Mutation, declared: &BTreeSet<String>) {
        let bind = place.at("magnitude").at("bind");
        if mutation.is_conditional() && !mutation.can_be_conditional() {
            let message = "Only DamageScale, PoiseScale and attributes are read at each blow, so this never counts.";
            let clear = [Edit::Remove(place.at("tags")), Edit::Remove(place.at("target_tags"))];
            self.report(Code::ConditionalMutation, place.at("target"), message)
                .fix("Make it count always", Edit::from_iter(clear));
        }
        match mutation {
            Mutation::Property { target, magnitude, .. } if !target.is_empty() => {
                if magnitude.0.bind.as_ref().is_some_and(|bound| same_tag(bound, target)) {
                    self.report(
                        Code::SelfBinding,
                        bind.clone(),
                        format!("The mutation is bound to \"{target}\", the property that it changes."),
                    )
                    .fix("Unbind it", Edit::Remove(bind));
                }
                if !declared.contains(&target.to_lowercase()) {
                    let declare = Edit::Set(place.key.at("properties").at(target), json!({ "base": 0 }));
                    let message = format!(
                        "No ability or augment declares the property \"{target}\", so the mutation does nothing."
                    );
                    self.report(Code::UndeclaredProperty, place.at("target"), message)
                        .fix("Declare it on this augment", declare);
                }
            }
            Mutation::Attribute { op, magnitude, .. } => {
                if *op == Operation::Override {
                    self.report(
                        Code::AttributeMutation,
                        place.at("op"),
                        "An attribute cannot be overridden: add to it or multiply it.",
                    );
                }
                if magnitude.0.bind.is_some() {
                    self.report(
                        Code::AttributeMutation,
                        bind.clone(),
                        "An attribute mutation's magnitude cannot be bound.",
                    )
                    .fix("Unbind it", Edit::Remove(bind));
                }
            }
            _ => {}
        }
    }

    fn bindings(&mut self, key: &Key, augment: &Augment, declared: &BTreeSet<String>) {
        let mentions = self.project.document(key).into_iter().flat_map(|document| &document.scan().mentions);
        for mention in mentions.filter(|mention| mention.field.key == "bind" && !mention.name.is_empty()) {
            let tag = &mention.name;
            if !declared.contains(&tag.to_lowercase())
                && !blackboard_at(augment, &mention.pointer).iter().any(|(key, _)| same_tag(key, tag))
            {
                let message = format!(
                    "No property, and nothing on the blackboard at this point, is named \"{tag}\", so the plain number is used."
                );
                let place = Place { key: key.clone(), pointer: mention.pointer.clone() };
                let literal = place.parent().and_then(|binding| self.project.value(&binding.at("value")));
                let declare = Edit::Set(key.at("properties").at(tag.as_str()), json!({ "base": literal }));
                self.report(Code::UndeclaredProperty, place, message).fix("Declare it on this augment", declare);
            }
        }
    }

    fn tooltips(&mut self, key: &Key, augment: &Augment, declared: &BTreeSet<String>) {
        for (pointer, template) in
            self.project.document(key).into_iter().flat_map(|document| &document.scan().templates)
        {
            let tokens = augment.tooltip_tokens();
            for name in Augment::tokens_in(template).map(|range| &template[range]) {
                if !tokens.iter().any(|token| token.eq_ignore_ascii_case(name))
                    && !declared.contains(&name.to_lowercase())
                {
                    let hint = nearest(name, tokens.iter().map(String::as_str)).map_or_else(
                        || format!("It has {}.", tokens.join(", ")),
                        |near| format!("Did you mean {{{near}}}?"),
                    );
                    self.report(
                        Code::UnknownToken,
                        Place { key: key.clone(), pointer: pointer.clone() },
                        format!("{{{name}}} names none of the augment's numbers, and no property. {hint}"),
                    );
                }
            }
        }
    }
}
