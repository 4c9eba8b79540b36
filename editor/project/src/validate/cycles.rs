//! Cycles of transitions that could fire forever within one instant.

use std::collections::HashSet;

use combowright_runtime::assets::{Ability, Combo, Fire, InputKind, Lifetime, Pool, Recipient, Step, Transition};
use combowright_runtime::{AbilityView, AugmentName, Library, NodeName, Phase, TagId, Time};
use petgraph::graphmap::DiGraphMap;

use super::conditions::Known;
use super::exits::{Exit, tag_ids};
use super::{Checker, Code, Rules};
use crate::Place;
use crate::editing::graph::{Graph, TransitionKey};

/// A step, named by its combo and its id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct StepName<'a> {
    combo: &'a str,
    step: &'a str,
}

impl<'a> Checker<'a> {
    /// Whether a transition in scope could be part of a cycle.
    pub(super) fn could_cycle(&self) -> bool {
        let graphs = self.assets().filter_map(|(key, _)| Graph::new(self.project, key));
        graphs.flat_map(|graph| self.transitions_in_scope(graph)).any(|(_, transition)| uses_nothing_up(transition))
    }

    pub(super) fn cycles(&mut self) {
        self.rules = Rules::Cycles;
        let graph = instant_transitions(self.library);
        for mut cycle in petgraph::algo::kosaraju_scc(&graph) {
            cycle.sort();
            let members: HashSet<_> = cycle.iter().collect();
            let Some((.., place)) = graph.edges(cycle[0]).find(|(_, to, _)| members.contains(to)) else { continue };
            let steps: Vec<_> = cycle.iter().map(|name| format!("\"{}\"", name.step)).collect();
            let message = format!(
                "The cycle through {} takes no time, and could fire forever. Open one of its windows later, or give one of its transitions a fire time.",
                steps.join(", ")
            );
            self.report(Code::InstantCycle, place.clone(), message);
        }
    }
}

/// A press or a release is used up, so a cycle of those ends when the buffer is empty.
fn uses_nothing_up(transition: &Transition) -> bool {
    matches!(transition.kind, InputKind::Auto | InputKind::Hold) && transition.fire != Fire::WindowClose
}

/// The graph of the transitions that can fire in the instant that their step is entered, again and again.
fn instant_transitions(library: &Library) -> DiGraphMap<StepName<'_>, Place> {
    let mut graph = DiGraphMap::new();
    let has_such_handshake = library.bundle().combos.values().any(|combo| combo.entry.iter().any(uses_nothing_up));
    for (combo_name, combo) in &library.bundle().combos {
        for (step_name, step) in &combo.steps {
            if !has_such_handshake && !step.transitions.iter().chain(&combo.any_step).any(uses_nothing_up) {
                continue;
            }
            let Some(ability) = library.bundle().abilities.get(&step.ability) else { continue };
            for exit in possible_exits(library, combo_name, combo, step_name, ability) {
                if is_instant(&exit, step, ability) && !always_cools_down(&exit) {
                    let reference = exit.resolved.reference();
                    let (key, transition_key) = TransitionKey::of_event(reference, library);
                    let from = StepName { combo: combo_name, step: step_name };
                    let to = StepName { combo: library.name(reference.combo), step: library.name(reference.to) };
                    graph.add_edge(from, to, transition_key.place(&key));
                }
            }
        }
    }
    graph
}

/// The step's transitions, and the handshakes that its ability opens. A list with nothing that could repeat is skipped.
fn possible_exits<'a>(
    library: &'a Library,
    combo_name: &str,
    combo: &'a Combo,
    step_name: &NodeName,
    ability: &Ability,
) -> Vec<Exit<'a>> {
    let step = &combo.steps[step_name];
    let mut exits = Vec::new();
    if step.transitions.iter().chain(&combo.any_step).any(uses_nothing_up)
        && let Some((combo_id, step_id)) = library.id(combo_name).zip(library.id(step_name))
    {
        exits.extend(Exit::list(library, combo, library.step_transitions(combo_id, step_id)));
    }
    for opened_name in &ability.combo.defaults {
        if let Some(opened) = library.bundle().combos.get(opened_name)
            && opened.entry.iter().any(uses_nothing_up)
            && let Some((combo_id, opener)) = library.id(opened_name).zip(library.id(&step.ability))
        {
            exits.extend(Exit::list(library, opened, library.entry_transitions(combo_id, opener)));
        }
    }
    exits
}

/// Whether a transition can fire in the instant that its step is entered, and use nothing up.
fn is_instant(exit: &Exit<'_>, step: &Step, ability: &Ability) -> bool {
    let is_due = exit.possible_times().contains(&Time::ZERO) && exit.resolved.earliest_fire() <= Time::ZERO;
    if !uses_nothing_up(exit.transition) || !is_due {
        return false;
    }
    let hits_on_entry = ability.hits.iter().filter(|hit| hit.at <= Time::ZERO).count();
    let known = Known {
        most_hits: hits_on_entry,
        may_have_dealt_damage: hits_on_entry > 0 || !ability.slots.is_empty(),
        timing: Some(Time::ZERO - exit.resolved.window().start),
    };
    let owned: Vec<_> = tag_ids(exit.library, &ability.tags.owned).collect();
    !exit.transition.requires.as_ref().is_some_and(|condition| known.rules_out(condition))
        && exit.can_pass_with(&tags_on_entry(exit.library, step, ability), &owned)
        && exit.can_pass_target_tags()
}

/// The tags that are sure to be on the character as a step is entered.
fn tags_on_entry(library: &Library, step: &Step, ability: &Ability) -> Vec<TagId> {
    let mut tags: Vec<_> = tag_ids(library, &step.tags).chain(tag_ids(library, &ability.tags.owned)).collect();
    let phases = step.effective_phases(ability);
    if phases.is_set() {
        tags.extend(Phase::at(phases.boundaries(), Time::ZERO).map(|phase| library.phase_tag(phase)));
    }
    for window in &ability.montage.windows {
        if (window.start..window.end).contains(&Time::ZERO) {
            tags.extend(library.id(&window.tag));
        }
    }
    for application in &ability.applies {
        if application.on == Recipient::Character && application.seconds > Some(Time::ZERO) {
            tags.extend(tag_ids(library, &application.tags));
        }
    }
    tags
}

/// Whether the transition's target has a cooldown however the project's characters have it. That stops a cycle at its
/// second turn.
fn always_cools_down(exit: &Exit<'_>) -> bool {
    let Some(target) = exit.resolved.target() else { return false };
    let bundle = exit.library.bundle();
    let name = exit.library.name(target);
    let cools_down = |level: u32, loadout: &[AugmentName]| {
        let Ok(mut view) = AbilityView::new(exit.library, name, level) else { return false };
        if exit.target.is_some_and(|target| target.slots.is_empty()) {
            return view.stats().cooldown > Time::ZERO;
        }
        let fixed = loadout.iter().map(|augment| (augment, Pool::Fixed));
        for (augment, pool) in fixed.chain(arriving_augments(exit).map(|augment| (augment, Pool::Temp))) {
            // One that is missing, or finds no slot, changes nothing and has a problem of its own.
            _ = view.equip(augment, pool);
        }
        view.stats().cooldown > Time::ZERO
    };
    let sets = bundle.characters.values().map(|character| &character.abilities);
    let sets = sets.chain(bundle.weapons.values().map(|weapon| &weapon.abilities));
    let mut entries = sets.flatten().filter(|entry| *entry.ability == *name);
    let is_listed_by_all = !bundle.characters.is_empty()
        && bundle.characters.values().all(|character| character.abilities.iter().any(|entry| *entry.ability == *name));
    entries.all(|entry| cools_down(entry.level, &entry.augments)) && (is_listed_by_all || cools_down(1, &[]))
}

/// The augments that a transition grants, and those that travel with its combo.
fn arriving_augments<'a>(exit: &Exit<'a>) -> impl Iterator<Item = &'a AugmentName> {
    let granted_by = |transition: &'a Transition| transition.grants.iter().flat_map(|grant| &grant.augments);
    let combo = &exit.library.bundle().combos[exit.library.name(exit.resolved.reference().combo)];
    let of_combo = TransitionKey::all(combo).flat_map(move |(_, transition)| granted_by(transition));
    let travelling = of_combo.filter(|granted| granted.lifetime == Lifetime::UntilComboEnds);
    granted_by(exit.transition).chain(travelling).map(|granted| &granted.augment)
}
