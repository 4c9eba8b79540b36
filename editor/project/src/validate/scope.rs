//! The part of a project that is validated again after a change of numbers.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::NodeName;
use combowright_runtime::assets::{Step, Transition};

use super::Checker;
use crate::document::combo_parts::Within;
use crate::editing::graph::{Graph, Node, TransitionKey};
use crate::{Key, Place};

/// Some assets. A combo may be in it with only some of its steps, and then with all that is not a step.
#[derive(Default)]
pub(super) struct Scope(BTreeMap<Key, Option<BTreeSet<NodeName>>>);

impl Scope {
    pub fn add(&mut self, key: Key) {
        self.0.insert(key, None);
    }

    pub fn add_steps(&mut self, combo: Key, steps: impl IntoIterator<Item = NodeName>) {
        if let Some(known) = self.0.entry(combo).or_insert_with(|| Some(BTreeSet::new())) {
            known.extend(steps);
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.keys()
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.0.contains_key(key)
    }

    /// A combo's steps, if not all are in it.
    pub fn steps(&self, combo: &Key) -> Option<&BTreeSet<NodeName>> {
        self.0.get(combo)?.as_ref()
    }

    pub fn covers(&self, place: &Place) -> bool {
        match (self.0.get(&place.key), Within::of(&place.pointer)) {
            (None, _) => false,
            (Some(Some(steps)), Within::Step(id)) => steps.contains(id),
            (Some(_), _) => true,
        }
    }
}

impl<'a> Checker<'a> {
    /// A combo's steps that are in scope, if not all are.
    pub(super) fn only_steps(&self, combo: &Key) -> Option<&'a BTreeSet<NodeName>> {
        self.scope?.steps(combo)
    }

    pub(super) fn steps_in_scope(&self, graph: Graph<'a>) -> Vec<(&'a NodeName, &'a Step)> {
        match self.only_steps(graph.key) {
            Some(ids) => ids.iter().filter_map(|id| graph.combo.steps.get_key_value(id)).collect(),
            None => graph.combo.steps.iter().collect(),
        }
    }

    pub(super) fn transitions_in_scope(&self, graph: Graph<'a>) -> Vec<(TransitionKey, &'a Transition)> {
        let steps = self.steps_in_scope(graph).into_iter().map(|(id, _)| Node::Step(id.clone()));
        let mut transitions = Vec::new();
        for from in [Node::Entry, Node::AnyStep].into_iter().chain(steps) {
            for (index, transition) in from.transitions(graph.combo).iter().enumerate() {
                transitions.push((TransitionKey { from: from.clone(), index }, transition));
            }
        }
        transitions
    }
}
