//! Transitions' grants, and the temp slots that they need along every path.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use combowright_runtime::assets::{GrantedAugment, Lifetime, Pool, Transition};
use combowright_runtime::{AbilityView, Library, NodeName, Time};
use serde_json::json;

use super::{Checker, Code};
use crate::editing::graph::{Graph, Node, Wire};
use crate::{AssetKind, Edit, Place, Project};

/// Paths multiply, so a step is followed on with no more than this many different loads.
const MOST_LOADS: usize = 32;

/// One augment of one grant.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Given<'a> {
    place: Place,
    augment: &'a str,
}

/// The augments that travel with the combo, oldest first.
type Load<'a> = Vec<Given<'a>>;

/// An ability that has no room for an augment.
struct Lack<'a> {
    step: &'a NodeName,
    ability: &'a str,
    /// Whether it came from an earlier step, and is lost rather than refused.
    is_carried: bool,
    /// Those that were there first.
    beside: Vec<&'a str>,
}

/// An ability as augments arrive at it.
#[derive(Clone)]
struct Arrival<'a> {
    step: &'a NodeName,
    ability: &'a str,
    view: AbilityView<'a>,
    equipped: Vec<&'a str>,
    load: Load<'a>,
}

/// Every path through a combo. An augment with no slot is taken along all the same, to find each place that lacks one.
struct Paths<'a> {
    graph: Graph<'a>,
    library: &'a Library,
    seen: BTreeMap<&'a NodeName, BTreeSet<Load<'a>>>,
    open: VecDeque<(&'a NodeName, Load<'a>)>,
    /// The nearest first.
    lacks: BTreeMap<Given<'a>, Vec<Lack<'a>>>,
}

impl<'a> Paths<'a> {
    fn lacks(graph: Graph<'a>, library: &'a Library) -> BTreeMap<Given<'a>, Vec<Lack<'a>>> {
        let mut paths = Self { graph, library, seen: BTreeMap::new(), open: VecDeque::new(), lacks: BTreeMap::new() };
        for (wire, transition) in Wire::all(graph.combo).filter(|(_, transition)| !transition.grants.is_empty()) {
            paths.take(&wire, transition, &[]);
        }
        while let Some((step, load)) = paths.open.pop_front() {
            for from in [Node::Step(step.clone()), Node::AnyStep] {
                for (index, transition) in from.transitions(graph.combo).iter().enumerate() {
                    paths.take(&Wire { from: from.clone(), index }, transition, &load);
                }
            }
        }
        paths.lacks
    }

    fn take(&mut self, wire: &Wire, transition: &'a Transition, load: &[Given<'a>]) -> Option<()> {
        let ability = self.graph.combo.steps.get(&transition.to)?.ability.as_str();
        let view = AbilityView::new(self.library, ability, 1).ok()?;
        let mut surely = Arrival { step: &transition.to, ability, view, equipped: Vec::new(), load: load.to_vec() };
        load.iter().for_each(|given| self.equip(&mut surely, given, true));
        for (grant_index, grant) in transition.grants.iter().enumerate() {
            // Grants with conditions may exclude each other, so each need only fit beside those that have none.
            let mut tried = surely.clone();
            for (index, granted) in grant.augments.iter().enumerate() {
                let place =
                    wire.place(self.graph.key).at("grants").at(grant_index).at("augments").at(index).at("augment");
                let given = Given { place, augment: &granted.augment };
                self.equip(&mut tried, &given, false);
                if granted.lifetime == Lifetime::UntilComboEnds
                    && tried.load.iter().all(|other| other.augment != given.augment)
                {
                    tried.load.push(given);
                }
            }
            if grant.condition.is_none() { surely = tried } else { self.go_on(tried) }
        }
        self.go_on(surely);
        Some(())
    }

    fn equip(&mut self, arrival: &mut Arrival<'a>, given: &Given<'a>, is_carried: bool) {
        let Arrival { step, ability, .. } = *arrival;
        if arrival.view.equip(given.augment, Pool::Temp) != Ok(false) {
            arrival.equipped.extend(Some(given.augment).filter(|augment| !arrival.equipped.contains(augment)));
            return;
        }
        let lacks = self.lacks.entry(given.clone()).or_default();
        if lacks.iter().all(|lack| lack.ability != ability) {
            lacks.push(Lack { step, ability, is_carried, beside: arrival.equipped.clone() });
        }
    }

    fn go_on(&mut self, Arrival { step, load, .. }: Arrival<'a>) {
        let seen = self.seen.entry(step).or_default();
        if !load.is_empty() && seen.len() < MOST_LOADS && seen.insert(load.clone()) {
            self.open.push_back((step, load));
        }
    }
}

impl Checker<'_> {
    pub(super) fn grants(&mut self, graph: Graph<'_>) {
        for (wire, transition) in Wire::all(graph.combo) {
            for (grant_index, grant) in transition.grants.iter().enumerate() {
                for (index, granted) in grant.augments.iter().enumerate() {
                    let entry = wire.place(graph.key).at("grants").at(grant_index).at("augments").at(index);
                    self.lifetime(&entry, granted);
                    if graph.combo.ends.contains_key(&transition.to) {
                        let message = "A transition to an end has no ability to grant an augment to.";
                        self.report(Code::NoTempSlot, entry.at("augment"), message);
                    }
                }
            }
        }
        Paths::lacks(graph, self.library).into_iter().for_each(|(given, lacks)| self.no_slot(given, &lacks));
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

    fn no_slot(&mut self, Given { place, augment }: Given<'_>, lacks: &[Lack<'_>]) {
        let Some((Lack { step, ability, is_carried, beside }, others)) = lacks.split_first() else { return };
        let beside =
            if beside.is_empty() { String::new() } else { format!(" beside \"{}\"", beside.join("\" and \"")) };
        let so = if *is_carried { format!("it is lost at the step \"{step}\"") } else { "the grant is refused".into() };
        let (more, label) = match others.len() {
            0 => (String::new(), format!("Add a slot to {ability}")),
            1 => (format!(" \"{}\" lacks one too.", others[0].ability), "Add a slot to both".into()),
            count => (format!(" {count} later abilities lack one too."), format!("Add a slot to all {}", count + 1)),
        };
        let add: Option<Edit> =
            lacks.iter().map(|lack| self.project.add_slot(lack.ability, augment, Pool::Temp)).collect();
        let message = format!("\"{ability}\" has no free temp slot for \"{augment}\"{beside}, so {so}.{more}");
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
