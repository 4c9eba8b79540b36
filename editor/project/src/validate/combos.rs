//! A combo's graph, its steps' timing and its transitions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use combowright_runtime::assets::{Ability, Combo, CueAction, InputKind, Step, StepMoment, Transition, Window};
use combowright_runtime::{Input, InputName, NodeName, Time};

use super::dead::ProjectFacts;
use super::{Checker, Code};
use crate::editing::graph::{Graph, Node, TransitionKey};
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
    /// The rules that follow a combo's whole graph, and read none of its numbers.
    pub(super) fn graphs(&mut self) {
        let project = self.project;
        for graph in project.combos().filter_map(|(key, _)| Graph::new(project, key)) {
            self.ids(graph);
            self.reachability(graph);
            self.granted_slots(graph);
        }
    }

    pub(super) fn combos(&mut self) {
        let project = self.project;
        let mut openers: BTreeMap<&str, Vec<Opener<'_>>> = BTreeMap::new();
        let mut has_dodge_offset = false;
        for (name, ability) in &self.library.bundle().abilities {
            has_dodge_offset |= ability.keep_combo.is_some();
            for combo in &ability.combo.defaults {
                if self.scope.is_none_or(|scope| scope.contains(&AssetKind::Combo.key(combo))) {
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
        for (id, step) in self.steps_in_scope(graph) {
            self.step(graph, id, step);
        }
        for (transition_key, transition) in self.transitions_in_scope(graph) {
            self.transition(graph, &transition_key, transition, openers);
            self.grants(graph, &transition_key, transition);
        }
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
        for (transition_key, transition) in
            TransitionKey::all(combo).filter(|(_, transition)| !seen.insert(&transition.id))
        {
            let place = transition_key.place(key).at("id");
            // An id that is left out is derived afresh.
            let edit = Edit::Remove(place.clone());
            self.report(Code::DuplicateId, place, format!("Another transition has the id \"{}\".", transition.id))
                .fix("Give it a new id", edit);
        }
    }

    fn reachability(&mut self, Graph { key, combo, .. }: Graph<'_>) {
        let any_step = combo.any_step.iter().filter(|_| !combo.entry.is_empty());
        let mut unvisited: Vec<_> = combo.entry.iter().chain(any_step).map(|transition| &transition.to).collect();
        let mut reached = BTreeSet::new();
        while let Some(id) = unvisited.pop() {
            if let Some(step) = combo.steps.get(id).filter(|_| reached.insert(id)) {
                unvisited.extend(step.transitions.iter().map(|transition| &transition.to));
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
        if let Some(charge) = &step.charge {
            self.charge_levels(&place.at("charge"), charge.rate, &charge.levels);
        }
        self.phases(&place.at("phases"), &step.phases, ability.map(|ability| &**ability));
        let Some(ability) = ability else { return };
        let window = ability.effective_window(&step.window);
        self.window(&place.at("window"), window.clone());
        if let Some(charge) = &step.charge {
            let lets_go = |transition: &Transition| {
                transition.kind == InputKind::Release && transition.input.as_ref() == Some(&charge.input)
            };
            if !step.transitions.iter().chain(&combo.any_step).any(lets_go) {
                let (label, fix) = release_fix(combo, &place, step, &charge.input);
                self.report(
                    Code::NoRelease,
                    place.at("charge"),
                    format!("No transition takes the release of \"{}\", so the charge is lost.", charge.input),
                )
                .fix(label, fix);
            }
        } else if window.start <= window.end {
            let transitions = step.transitions.iter().chain(&combo.any_step);
            let closes = transitions.map(|transition| transition.window.over(&window).end);
            self.cut_off(&place, step, ability, closes.fold(window.end, Time::max));
        }
    }

    /// Reports what a step would still have done after it is over.
    fn cut_off(&mut self, place: &Place, step: &Step, ability: &Ability, over: Time) {
        let length = ability.montage.length;
        let mut report_if_later = |code: Code, time: Time, what: &str, so: &str| {
            if time > over {
                let close = place.at("window").at("close");
                let message =
                    format!("The step is over at {}, before {what} at {}, {so}.", self.time(over), self.time(time));
                self.report(code, close.clone(), message)
                    .fix("Keep the window open until then", Edit::set(close, time));
            }
        };
        if let Some(last_hit) = ability.hits.iter().map(|hit| hit.at).filter(|&at| at <= length).max() {
            report_if_later(Code::CutsOffHit, last_hit, "a hit lands", "without the step's augments");
        }
        let recovery_end = step.effective_phases(ability).recovery_end.min(length);
        report_if_later(Code::CutsOffPhase, recovery_end, "Recovery ends", "so the phases are cut short");
        let timed_events = step.events.iter().filter(|event| event.on == StepMoment::Time);
        if let Some(last_event) = timed_events.map(|event| event.at).max() {
            report_if_later(Code::CutsOffPhase, last_event, "an event is due", "so it is never announced");
        }
    }

    fn transition(
        &mut self,
        graph: Graph<'_>,
        transition_key: &TransitionKey,
        transition: &Transition,
        openers: &[Opener<'_>],
    ) {
        let place = transition_key.place(graph.key);
        if transition_key.from == Node::Entry && matches!(Node::named(graph.combo, &transition.to), Some(Node::End(_)))
        {
            self.report(Code::EntryToEnd, place.at("to"), "A starting transition must lead to a step, not to an end.")
                .fix("Remove it", Edit::Remove(place.clone()));
        }
        if transition.kind != InputKind::Auto {
            self.transition_input(&place, transition);
        }
        self.hold_range(&place, transition.kind, transition.min_hold, transition.max_hold);
        if transition.window != Window::default() {
            self.window(&place.at("window"), widest_window(graph, &transition_key.from, transition, openers));
        }
    }

    fn transition_input(&mut self, place: &Place, transition: &Transition) {
        let Some(id) = &transition.input else {
            self.report(
                Code::EmptyName,
                place.at("input"),
                "The transition has no input: choose one, or make it Auto.",
            );
            return;
        };
        if self.project.settings().inputs.iter().any(|input| input.native && input.id == *id) {
            let message = format!("\"{id}\" is native: the game handles it, and it never reaches a transition.");
            self.report(Code::NativeInput, place.at("input"), message);
        }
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

/// A transition's window out of whichever ability leaves it most room. One that several share need be open in only one.
fn widest_window(graph: Graph<'_>, from: &Node, transition: &Transition, openers: &[Opener<'_>]) -> Range<Time> {
    let of_opener = |opener: &Opener<'_>| opener.ability.effective_window(&opener.ability.combo.window);
    let of_step = |step: &Step| Some(graph.project.ability(&step.ability)?.effective_window(&step.window));
    let inherited: Vec<_> = match from {
        Node::Entry => openers.iter().map(of_opener).collect(),
        Node::Step(id) => of_step(&graph.combo.steps[id]).into_iter().collect(),
        Node::AnyStep | Node::End(_) => graph.combo.steps.values().filter_map(of_step).collect(),
    };
    let windows = inherited.iter().map(|inherited| transition.window.over(inherited));
    let widest = windows.max_by_key(|window| window.end - window.start);
    widest.unwrap_or(transition.window.over(&(Time::ZERO..Time::LIMIT)))
}

/// Has a wind-up's transition on its input take the release. With none, the release leads to a new step, of the same ability.
fn release_fix(combo: &Combo, place: &Place, step: &Step, input: &InputName) -> (String, Edit) {
    let transitions = place.at("transitions");
    let is_on_input = |it: &Transition| it.kind != InputKind::Auto && it.input.as_ref() == Some(input);
    if let Some(index) = step.transitions.iter().position(is_on_input) {
        let label = format!("Go to {} on the release", step.transitions[index].to);
        return (label, Edit::set(transitions.at(index).at("kind"), InputKind::Release));
    }
    let is_taken = |id: &str| combo.steps.contains_key(id) || combo.ends.contains_key(id);
    let swing = crate::free_name(&format!("{}_swing", step.ability), is_taken);
    let add_step = Edit::Set(place.key.at("steps").at(swing.as_str()), serde_json::json!({ "ability": step.ability }));
    let release =
        Edit::Push(transitions, serde_json::json!({ "to": swing, "input": input, "kind": InputKind::Release }));
    ("Add a step for the release".into(), Edit::Many(vec![add_step, release]))
}
