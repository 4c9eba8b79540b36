//! A combo's graph, its steps' timing and its transitions.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::assets::{Ability, CueAction, InputKind, Step, StepMoment, Transition, Window};
use combowright_runtime::{Input, NodeName, Time};

use super::dead::ProjectFacts;
use super::{Checker, Code};
use crate::editing::graph::{Graph, Node, Wire};
use crate::{AssetKind, Edit, Place, Project};

/// The combos that recordings grant, as a game would.
pub(super) fn granted(project: &Project) -> impl Iterator<Item = &combowright_runtime::ComboGrant> {
    let cues = project.recordings().flat_map(|(_, recording)| &recording.inputs);
    cues.filter_map(|cue| if let CueAction::Input(Input::GrantCombo(grant)) = &cue.action { Some(grant) } else { None })
}

/// An ability that opens a combo, by default or through a recording's grant.
#[derive(Clone, Copy)]
pub(super) struct Opener<'a> {
    pub name: &'a str,
    pub ability: &'a Ability,
}

impl<'a> Checker<'a> {
    pub(super) fn combos(&mut self) {
        let project = self.project;
        let mut openers: BTreeMap<&str, Vec<Opener<'_>>> = BTreeMap::new();
        let mut has_dodge_offset = false;
        for (name, ability) in &self.library.bundle().abilities {
            has_dodge_offset |= ability.keep_combo.is_some();
            for combo in &ability.combo.defaults {
                if self.scope.is_none_or(|scope| scope.iter().any(|key| *key.id == **combo)) {
                    openers.entry(combo).or_default().push(Opener { name, ability });
                }
            }
        }
        for grant in granted(project) {
            if let Some(ability) = project.ability(&grant.ability) {
                let known = openers.entry(&grant.combo).or_default();
                if known.iter().all(|opener| *opener.name != *grant.ability) {
                    known.push(Opener { name: &grant.ability, ability });
                }
            }
        }
        let facts = ProjectFacts::new(self.library, has_dodge_offset);
        let combos = self.assets().filter(|(key, _)| key.kind == AssetKind::Combo);
        for graph in combos.filter_map(|(key, _)| Graph::new(project, key)) {
            self.combo(graph, openers.get(&*graph.key.id).map_or(&[], Vec::as_slice), &facts);
        }
    }

    fn combo(&mut self, graph: Graph<'a>, openers: &[Opener<'a>], facts: &ProjectFacts<'a>) {
        if openers.is_empty() && !graph.combo.entry.is_empty() {
            let message = "No ability opens this combo, so it plays only once the game grants it.";
            self.report(Code::NoOpener, Node::Entry.place(graph.key), message);
        }
        self.ids(graph);
        self.reachability(graph);
        for (id, step) in &graph.combo.steps {
            self.step(graph, id, step);
        }
        for (wire, transition) in Wire::all(graph.combo) {
            self.transition(graph, &wire, transition, openers);
        }
        self.grants(graph);
        self.dead_transitions(graph, openers, facts);
    }

    fn ids(&mut self, Graph { key, combo, .. }: Graph<'_>) {
        for id in combo.ends.keys().filter(|id| combo.steps.contains_key(*id)) {
            self.report(
                Code::DuplicateId,
                Node::End(id.clone()).place(key),
                format!("\"{id}\" is both a step and an end."),
            );
        }
        let mut seen = BTreeSet::new();
        for (wire, transition) in Wire::all(combo).filter(|(_, transition)| !seen.insert(&transition.id)) {
            let place = wire.place(key).at("id");
            // An id that is left out is derived afresh.
            let edit = Edit::Remove(place.clone());
            self.report(Code::DuplicateId, place, format!("Another transition has the id \"{}\".", transition.id))
                .fix("Give it a new id", edit);
        }
    }

    fn reachability(&mut self, Graph { key, combo, .. }: Graph<'_>) {
        let any_step = combo.any_step.iter().filter(|_| !combo.entry.is_empty());
        let mut open: Vec<_> = combo.entry.iter().chain(any_step).map(|transition| &transition.to).collect();
        let mut reached = BTreeSet::new();
        while let Some(id) = open.pop() {
            if let Some(step) = combo.steps.get(id).filter(|_| reached.insert(id)) {
                open.extend(step.transitions.iter().map(|transition| &transition.to));
            }
        }
        for id in combo.steps.keys().filter(|id| !reached.contains(id)) {
            self.report(
                Code::UnreachableStep,
                Node::Step(id.clone()).place(key),
                format!("No path from the handshake leads to the step \"{id}\"."),
            );
        }
    }

    fn step(&mut self, Graph { key, combo, project }: Graph<'_>, id: &NodeName, step: &Step) {
        let place = Node::Step(id.clone()).place(key);
        let ability = project.ability(&step.ability);
        step.charge.iter().for_each(|charge| self.ladder(&place.at("charge"), charge.rate, &charge.levels));
        self.phases(&place.at("phases"), &step.phases, ability.map(|ability| &**ability));
        let Some(ability) = ability else { return };
        let (open, close) = ability.window_bounds(&step.window);
        self.window(&place.at("window"), (open, close));
        if let Some(charge) = &step.charge {
            let lets_go = |transition: &Transition| {
                transition.kind == InputKind::Release && transition.input.as_ref() == Some(&charge.input)
            };
            if !step.transitions.iter().chain(&combo.any_step).any(lets_go) {
                self.report(
                    Code::NoRelease,
                    place.at("charge"),
                    format!("No transition takes the release of \"{}\", so the charge is lost.", charge.input),
                );
            }
        } else if open <= close {
            let over = step
                .transitions
                .iter()
                .chain(&combo.any_step)
                .filter_map(|transition| transition.window.close)
                .fold(close, Time::max);
            self.cut_off(&place, step, ability, over);
        }
    }

    /// What a step would still have done after it is over.
    fn cut_off(&mut self, place: &Place, step: &Step, ability: &Ability, over: Time) {
        let length = ability.montage.length;
        let last_hit = ability.hits.iter().map(|hit| hit.at).filter(|&at| at <= length).max();
        let phases = step.effective_phases(ability);
        let last_event = step.events.iter().filter(|event| event.on == StepMoment::Time).map(|event| event.at).max();
        let parts = [
            (Code::CutsOffHit, last_hit, "a hit lands", "without the step's augments"),
            (Code::CutsOffPhase, Some(phases.recovery_end.min(length)), "Recovery ends", "so the phases are cut short"),
            (Code::CutsOffPhase, last_event, "an event is due", "so it is never announced"),
        ];
        let close = place.at("window").at("close");
        for (code, time, what, so) in parts {
            if let Some(time) = time.filter(|&time| time > over) {
                let message =
                    format!("The step is over at {}, before {what} at {}, {so}.", self.time(over), self.time(time));
                self.report(code, close.clone(), message)
                    .fix("Keep the window open until then", Edit::set(close.clone(), time));
            }
        }
    }

    fn transition(
        &mut self,
        Graph { key, combo, project }: Graph<'_>,
        wire: &Wire,
        transition: &Transition,
        openers: &[Opener<'_>],
    ) {
        let place = wire.place(key);
        if wire.from == Node::Entry && matches!(Node::named(combo, &transition.to), Some(Node::End(_))) {
            self.report(Code::EntryToEnd, place.at("to"), "A starting transition must lead to a step, not to an end.")
                .fix("Remove it", Edit::Remove(place.clone()));
        }
        if transition.kind != InputKind::Auto {
            match &transition.input {
                None => {
                    _ = self.report(
                        Code::EmptyName,
                        place.at("input"),
                        "The transition has no input: choose one, or make it Auto.",
                    )
                }
                Some(id) if project.settings().inputs.iter().any(|input| input.native && input.id == *id) => {
                    self.report(
                        Code::NativeInput,
                        place.at("input"),
                        format!("\"{id}\" is native: the game handles it, and it never reaches a transition."),
                    );
                }
                Some(_) => {}
            }
        }
        self.hold_range(&place, transition.kind, transition.min_hold, transition.max_hold);
        if transition.window == Window::default() {
            return;
        }
        let of_step = |step: &Step| Some(project.ability(&step.ability)?.window_bounds(&step.window));
        let inherited: Vec<_> = match &wire.from {
            Node::Entry => {
                openers.iter().map(|opener| opener.ability.window_bounds(&opener.ability.combo.window)).collect()
            }
            Node::Step(id) => of_step(&combo.steps[id]).into_iter().collect(),
            _ => combo.steps.values().filter_map(of_step).collect(),
        };
        // One that several abilities share need only be open in one of them.
        let bounds = |(open, close)| (transition.window.open.unwrap_or(open), transition.window.close.unwrap_or(close));
        let widest = inherited.into_iter().map(bounds).max_by_key(|&(open, close)| close - open);
        self.window(&place.at("window"), widest.unwrap_or(bounds((Time::ZERO, Time::LIMIT))));
    }

    pub(super) fn hold_range(&mut self, place: &Place, kind: InputKind, least: Time, most: Option<Time>) {
        if let Some(most) = most.filter(|&most| kind == InputKind::Release && most <= least) {
            self.report(
                Code::EmptyWindow,
                place.at("max_hold"),
                format!("No hold is at least {} and less than {}.", self.time(least), self.time(most)),
            );
        }
    }
}
