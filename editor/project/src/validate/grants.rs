//! Transitions' grants, and the temp slots and other augments that they need along every path.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use combowright_runtime::assets::{GrantedAugment, Lifetime, Pool, Transition};
use combowright_runtime::{AbilityView, Library, NodeName, Time};
use serde_json::json;

use super::{Checker, Code};
use crate::editing::graph::{Graph, Node, TransitionKey};
use crate::{AssetKind, Edit, Place, Project};

/// Paths multiply, so a step is followed on with no more than this many different sets of travelling augments.
const MOST_SETS: usize = 32;

/// One augment of one grant, and where that grant stands.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct GrantedAt<'a> {
    place: Place,
    augment: &'a str,
}

/// The augments that travel with the combo, oldest first.
type Travelling<'a> = Vec<GrantedAt<'a>>;

/// An ability that has no room for an augment.
struct MissingSlot<'a> {
    step: &'a NodeName,
    ability: &'a str,
    /// Whether it came from an earlier step, and is lost rather than refused.
    is_carried: bool,
    /// Those that were there first.
    already_there: Vec<&'a str>,
}

/// An ability as augments arrive at it.
#[derive(Clone)]
struct Arrival<'a> {
    step: &'a NodeName,
    ability: &'a str,
    view: AbilityView<'a>,
    equipped: Vec<&'a str>,
    travelling: Travelling<'a>,
}

/// Every path through a combo. An augment with no slot is taken along all the same, to find each place that lacks one.
struct Paths<'a> {
    graph: Graph<'a>,
    library: &'a Library,
    visited: BTreeMap<&'a NodeName, BTreeSet<Travelling<'a>>>,
    unvisited: VecDeque<(&'a NodeName, Travelling<'a>)>,
    /// The nearest first.
    missing_slots: BTreeMap<GrantedAt<'a>, Vec<MissingSlot<'a>>>,
    /// For each grant, the first augment in its way or that it lacks, as a sentence.
    conflicts: BTreeMap<Place, String>,
}

impl<'a> Paths<'a> {
    fn follow(graph: Graph<'a>, library: &'a Library) -> Self {
        let mut paths = Self {
            graph,
            library,
            visited: BTreeMap::new(),
            unvisited: VecDeque::new(),
            missing_slots: BTreeMap::new(),
            conflicts: BTreeMap::new(),
        };
        for (transition_key, transition) in
            TransitionKey::all(graph.combo).filter(|(_, transition)| !transition.grants.is_empty())
        {
            paths.take(&transition_key, transition, &[]);
        }
        while let Some((step, travelling)) = paths.unvisited.pop_front() {
            for from in [Node::Step(step.clone()), Node::AnyStep] {
                for (index, transition) in from.transitions(graph.combo).iter().enumerate() {
                    paths.take(&TransitionKey { from: from.clone(), index }, transition, &travelling);
                }
            }
        }
        paths
    }

    fn take(
        &mut self,
        transition_key: &TransitionKey,
        transition: &'a Transition,
        travelling: &[GrantedAt<'a>],
    ) -> Option<()> {
        let ability = self.graph.combo.steps.get(&transition.to)?.ability.as_str();
        let view = AbilityView::new(self.library, ability, 1).ok()?;
        let mut always =
            Arrival { step: &transition.to, ability, view, equipped: Vec::new(), travelling: travelling.to_vec() };
        for granted_at in travelling {
            self.equip(&mut always, granted_at, true);
        }
        for (grant_index, grant) in transition.grants.iter().enumerate() {
            // Grants with conditions may exclude each other, so each need only fit beside those that have none.
            let mut tried = always.clone();
            for (index, granted) in grant.augments.iter().enumerate() {
                let place = transition_key
                    .place(self.graph.key)
                    .at("grants")
                    .at(grant_index)
                    .at("augments")
                    .at(index)
                    .at("augment");
                let granted_at = GrantedAt { place, augment: &granted.augment };
                self.equip(&mut tried, &granted_at, false);
                self.check_requirements(&granted_at, transition, ability);
                if granted.lifetime == Lifetime::UntilComboEnds
                    && tried.travelling.iter().all(|other| other.augment != granted_at.augment)
                {
                    tried.travelling.push(granted_at);
                }
            }
            if grant.condition.is_none() { always = tried } else { self.go_on(tried) }
        }
        self.go_on(always);
        Some(())
    }

    fn equip(&mut self, arrival: &mut Arrival<'a>, granted_at: &GrantedAt<'a>, is_carried: bool) {
        let Arrival { step, ability, .. } = *arrival;
        if let Some(other) = arrival.view.conflict_with(granted_at.augment) {
            let other = self.library.name(other);
            let message = format!("\"{ability}\" has \"{other}\" by then, so \"{}\" is excluded.", granted_at.augment);
            self.conflicts.entry(granted_at.place.clone()).or_insert(message);
            return;
        }
        if arrival.view.equip(granted_at.augment, Pool::Temp) != Ok(false) {
            if !arrival.equipped.contains(&granted_at.augment) {
                arrival.equipped.push(granted_at.augment);
            }
            return;
        }
        let missing_slots = self.missing_slots.entry(granted_at.clone()).or_default();
        if missing_slots.iter().all(|missing| missing.ability != ability) {
            missing_slots.push(MissingSlot { step, ability, is_carried, already_there: arrival.equipped.clone() });
        }
    }

    /// Notes a required augment that nothing in the combo, and no character or weapon, gives the ability.
    fn check_requirements(&mut self, granted_at: &GrantedAt<'a>, transition: &Transition, ability: &str) {
        let Graph { project, combo, .. } = self.graph;
        let Some(augment) = project.augment(granted_at.augment) else { return };
        for required in &augment.requires {
            let is_granted = TransitionKey::all(combo).any(|(_, other)| {
                let mut granted = other.grants.iter().flat_map(|grant| &grant.augments);
                granted.any(|it| {
                    it.augment == *required && (other.to == transition.to || it.lifetime == Lifetime::UntilComboEnds)
                })
            });
            if !is_granted && !project.may_start_with(ability, required) {
                let message =
                    format!("\"{}\" requires \"{required}\", which nothing gives \"{ability}\".", granted_at.augment);
                self.conflicts.entry(granted_at.place.clone()).or_insert(message);
            }
        }
    }

    fn go_on(&mut self, Arrival { step, travelling, .. }: Arrival<'a>) {
        let visited = self.visited.entry(step).or_default();
        if !travelling.is_empty() && visited.len() < MOST_SETS && visited.insert(travelling.clone()) {
            self.unvisited.push_back((step, travelling));
        }
    }
}

impl Checker<'_> {
    pub(super) fn grants(&mut self, graph: Graph<'_>, transition_key: &TransitionKey, transition: &Transition) {
        for (grant_index, grant) in transition.grants.iter().enumerate() {
            for (index, granted) in grant.augments.iter().enumerate() {
                let entry = transition_key.place(graph.key).at("grants").at(grant_index).at("augments").at(index);
                self.lifetime(&entry, granted);
                if graph.combo.ends.contains_key(&transition.to) {
                    let message = "A transition to an end has no ability to grant an augment to.";
                    self.report(Code::NoTempSlot, entry.at("augment"), message);
                }
            }
        }
    }

    /// Checks that each granted augment finds a slot, along every path.
    pub(super) fn granted_slots(&mut self, graph: Graph<'_>) {
        let paths = Paths::follow(graph, self.library);
        for (place, message) in paths.conflicts {
            self.report(Code::GrantConflict, place, message);
        }
        for (granted_at, missing_slots) in paths.missing_slots {
            self.no_slot(granted_at, &missing_slots);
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

    fn no_slot(&mut self, GrantedAt { place, augment }: GrantedAt<'_>, missing_slots: &[MissingSlot<'_>]) {
        let Some((MissingSlot { step, ability, is_carried, already_there }, others)) = missing_slots.split_first()
        else {
            return;
        };
        let already_there = if already_there.is_empty() {
            String::new()
        } else {
            format!(" beside \"{}\"", already_there.join("\" and \""))
        };
        let so = if *is_carried { format!("it is lost at the step \"{step}\"") } else { "the grant is refused".into() };
        let (more, label) = match others.len() {
            0 => (String::new(), format!("Add a slot to {ability}")),
            1 => (format!(" \"{}\" lacks one too.", others[0].ability), "Add a slot to both".into()),
            count => (format!(" {count} later abilities lack one too."), format!("Add a slot to all {}", count + 1)),
        };
        let add: Option<Edit> =
            missing_slots.iter().map(|missing| self.project.add_slot(missing.ability, augment, Pool::Temp)).collect();
        let message = format!("\"{ability}\" has no free temp slot for \"{augment}\"{already_there}, so {so}.{more}");
        self.report(Code::NoTempSlot, place, message).fix(label, add);
    }
}

impl Project {
    /// Gives the ability a slot that fits the augment. None fits an augment without a category.
    pub fn add_slot(&self, ability: &str, augment: &str, pool: Pool) -> Option<Edit> {
        let category = Some(&self.augment(augment)?.category).filter(|category| !category.is_empty())?;
        Some(Edit::Push(AssetKind::Ability.key(ability).at("slots"), json!({ "category": category, "pool": pool })))
    }
}
