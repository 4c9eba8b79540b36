//! Augments: their mutations, bindings and tooltips, and the slots that grants need.

use std::collections::BTreeSet;

use combowright_runtime::assets::{Action, Augment, GrantedAugment, Lifetime, Mutation, Operation, Pool, Transition};
use combowright_runtime::{AbilityView, Time, builtin};
use serde_json::json;

use super::{Checker, Code};
use crate::graph::{Graph, Wire};
use crate::words::{nearest, same_tag};
use crate::{AssetKind, Edit, Key, Place, Pointer, Project};

const PROPERTIES: [&str; 5] =
    [builtin::DAMAGE_SCALE, builtin::POISE_SCALE, builtin::COST_SCALE, builtin::PLAY_RATE, builtin::COOLDOWN];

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
            augment
                .max_stacks
                .into_iter()
                .for_each(|most| self.positive(key.at("max_stacks"), "The most stacks", most.into()));
            for (index, mutation) in augment.mutations.iter().enumerate() {
                self.mutation(&key.at("mutations").at(index), mutation, &declared);
            }
            self.bindings(key, augment, &declared);
            self.tooltips(key, augment, &declared);
        }
    }

    fn mutation(&mut self, place: &Place, mutation: &Mutation, declared: &BTreeSet<String>) {
        let bind = place.at("magnitude").at("bind");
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
        let mentions = self.project.document(key).into_iter().flat_map(|document| &document.survey().mentions);
        for mention in mentions.filter(|mention| mention.field.key == "bind" && !mention.name.is_empty()) {
            let tag = &mention.name;
            if !declared.contains(&tag.to_lowercase())
                && !blackboard(augment, &mention.pointer).any(|key| same_tag(key, tag))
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
            self.project.document(key).into_iter().flat_map(|document| &document.survey().templates)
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

    pub(super) fn grants(&mut self, graph: Graph<'_>) {
        for (wire, transition) in Wire::all(graph.combo).filter(|(_, transition)| !transition.grants.is_empty()) {
            let mut view = graph
                .combo
                .steps
                .get(&transition.to)
                .and_then(|step| AbilityView::new(self.library, &step.ability, 1).ok());
            for (grant_index, grant) in transition.grants.iter().enumerate() {
                // Grants with conditions may exclude each other, so each need only fit beside those that have none.
                let mut tried = view.clone();
                for (index, granted) in grant.augments.iter().enumerate() {
                    let entry = wire.place(graph.key).at("grants").at(grant_index).at("augments").at(index);
                    self.lifetime(&entry, granted);
                    let place = entry.at("augment");
                    if graph.combo.ends.contains_key(&transition.to) {
                        self.report(
                            Code::NoTempSlot,
                            place,
                            "A transition to an end has no ability to grant an augment to.",
                        );
                    } else if tried.as_mut().is_some_and(|view| view.equip(&granted.augment, Pool::Temp) == Ok(false)) {
                        self.no_slot(
                            place,
                            &granted.augment,
                            &graph.combo.steps[&transition.to].ability,
                            "so the grant is refused",
                        );
                    } else if granted.lifetime == Lifetime::UntilComboEnds {
                        self.travels(graph, &place, transition, &granted.augment);
                    }
                }
                if grant.condition.is_none() {
                    view = tried;
                }
            }
        }
    }

    fn lifetime(&mut self, place: &Place, granted: &GrantedAugment) {
        let (field, label) = match granted.lifetime {
            Lifetime::ForDuration if granted.seconds == Time::ZERO => ("seconds", "Give it 1 s"),
            Lifetime::ForUses if granted.uses == 0 => ("uses", "Give it 1 use"),
            _ => return,
        };
        let message = format!("\"{}\" is granted for 0 {field}.", granted.augment);
        self.report(Code::NoDuration, place.at(field), message).fix(label, Edit::set(place.at(field), 1));
    }

    /// Follows an augment along every path on from the step that receives it.
    fn travels(&mut self, Graph { combo, .. }: Graph<'_>, place: &Place, transition: &Transition, augment: &str) {
        let (mut open, mut seen) = (vec![&transition.to], BTreeSet::new());
        while let Some(id) = open.pop() {
            let Some(step) = combo.steps.get(id).filter(|_| seen.insert(id)) else { continue };
            if AbilityView::new(self.library, &step.ability, 1).and_then(|mut view| view.equip(augment, Pool::Temp))
                == Ok(false)
            {
                self.no_slot(place.clone(), augment, &step.ability, &format!("so it is lost at the step \"{id}\""));
            } else {
                open.extend(step.transitions.iter().chain(&combo.any_step).map(|transition| &transition.to));
            }
        }
    }

    fn no_slot(&mut self, place: Place, augment: &str, ability: &str, so: &str) {
        let add = self.project.add_slot(ability, augment, Pool::Temp);
        self.report(Code::NoTempSlot, place, format!("\"{ability}\" has no free temp slot for \"{augment}\", {so}."))
            .fix(format!("Add a slot to {ability}"), add);
    }
}

impl Project {
    /// Gives the ability a slot that fits the augment. None fits an augment without a category.
    pub fn add_slot(&self, ability: &str, augment: &str, pool: Pool) -> Option<Edit> {
        let category = Some(&self.augment(augment)?.category).filter(|category| !category.is_empty())?;
        Some(Edit::Push(AssetKind::Ability.key(ability).at("slots"), json!({ "category": category, "pool": pool })))
    }
}

/// The keys that a binding can find on its event group's blackboard.
fn blackboard<'a>(augment: &'a Augment, pointer: &Pointer) -> impl Iterator<Item = &'a str> {
    let segments = pointer.segments();
    let index = |list: &str, at: usize| {
        segments.get(at + 1).filter(|_| segments[at].key() == Some(list)).and_then(|segment| segment.index())
    };
    let group = index("events", 0).and_then(|group| augment.events.get(group));
    let earlier = group.into_iter().flat_map(|group| &group.actions).take(index("actions", 2).unwrap_or_default());
    let written = earlier.filter_map(|action| match action {
        Action::Write { key, .. } => Some(key.as_str()),
        Action::FindTargets { .. } => Some(builtin::TARGET_COUNT),
        Action::DealDamage { .. } => Some(builtin::DAMAGE_DEALT),
        _ => None,
    });
    group.map(|_| builtin::MAGNITUDE).into_iter().chain(written)
}
