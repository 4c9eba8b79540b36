//! Transitions that no input of a player can ever fire.
//!
//! Whatever cannot be proved counts as possible: any tag that the game may add, any cost or cooldown, and a place kept
//! through a dodge or a movement cancel. So a transition that is reported here never fires.

mod report;
mod rivals;
mod source;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use combowright_runtime::assets::{Control, Mutation, Step};
use combowright_runtime::{Library, NodeName, Phase, Time, TransitionRef, builtin};

use self::source::Source;
use super::Checker;
use super::combos::Opener;
use super::exits::Exit;
use crate::editing::graph::{Graph, Node, TransitionKey};
use crate::wording::is_under;

/// What the rest of the project makes possible for every combo.
pub(super) struct ProjectFacts<'a> {
    library: &'a Library,
    /// Whether any ability keeps a combo's place when it interrupts.
    has_dodge_offset: bool,
    has_cooldown_augments: bool,
    has_chord_grace: bool,
    has_weapon_charges: bool,
    /// The steps that play each ability. Few projects need it.
    steps_by_ability: OnceCell<BTreeMap<&'a str, Vec<&'a Step>>>,
}

/// Why a transition never fires. A rival is named by its place among the source's exits.
enum Cause {
    /// Its tag query and its target's gates cannot pass in any of these phases. They could from `sooner`.
    Tags { phases: Vec<Phase>, sooner: Option<Time> },
    /// No opponent could pass its `target_tags`.
    TargetTags,
    /// Its `requires` cannot hold, whatever has happened.
    Condition,
    /// An `auto` transition always leaves the ability before this one is tried.
    LeftEarlier { rival: usize },
    /// Whenever it matches, one of these matches too and wins.
    Outranked { rivals: Vec<usize> },
}

/// A transition that never fires from one ability.
struct Finding<'s, 'a> {
    source: &'s Source<'s, 'a>,
    exit: &'s Exit<'a>,
    cause: Cause,
}

impl<'a> ProjectFacts<'a> {
    pub fn new(library: &'a Library, has_dodge_offset: bool) -> Self {
        let bundle = library.bundle();
        let changes_cooldown = |mutation: &Mutation| match mutation {
            Mutation::Property { target, .. } => is_under(target, builtin::COOLDOWN),
            _ => false,
        };
        Self {
            library,
            has_dodge_offset,
            has_cooldown_augments: bundle
                .augments
                .values()
                .flat_map(|augment| &augment.mutations)
                .any(changes_cooldown),
            has_chord_grace: bundle.settings.chord_grace > Time::ZERO,
            has_weapon_charges: bundle.weapons.values().any(|weapon| !weapon.charge.is_empty()),
            steps_by_ability: OnceCell::new(),
        }
    }

    fn steps_playing(&self, ability: &str) -> &[&'a Step] {
        let by_ability = self.steps_by_ability.get_or_init(|| {
            let mut by_ability = BTreeMap::<_, Vec<_>>::new();
            for step in self.library.bundle().combos.values().flat_map(|combo| combo.steps.values()) {
                by_ability.entry(step.ability.as_str()).or_default().push(step);
            }
            by_ability
        });
        by_ability.get(ability).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn dead_transitions(&mut self, graph: Graph<'a>, openers: &[Opener<'a>], facts: &ProjectFacts<'a>) {
        let sources_with = |steps: Vec<(&NodeName, &'a Step)>| -> Vec<_> {
            let from_openers = openers.iter().filter_map(|&opener| Source::of_opener(facts, graph, opener));
            let from_steps = steps.into_iter().filter_map(|(id, step)| Source::of_step(facts, graph, id, step));
            from_openers.chain(from_steps).collect()
        };
        // An `any_step` transition is live if it is from any step, so one step most often settles it.
        let mut steps = self.steps_in_scope(graph);
        if steps.is_empty() {
            steps.extend(graph.combo.steps.first_key_value());
        }
        let has_every_step = steps.len() == graph.combo.steps.len();
        let sources = sources_with(steps);
        let mut findings = dead_from_every_source(&sources);
        let is_in_doubt = sources.iter().all(|source| source.step.is_none())
            || findings.keys().any(|transition_key| transition_key.from == Node::AnyStep);
        let all_sources;
        if is_in_doubt && !has_every_step {
            all_sources = sources_with(graph.combo.steps.iter().collect());
            findings = dead_from_every_source(&all_sources);
        }
        if findings.is_empty() || self.is_only_driven(openers) {
            return;
        }
        for (transition_key, finding) in &findings {
            self.report_dead(graph, transition_key, finding);
        }
    }

    /// Whether only characters that the game drives play the combo. The game may ask for any of its transitions.
    fn is_only_driven(&self, openers: &[Opener<'_>]) -> bool {
        let characters: Vec<_> = self.project.characters().map(|(_, character)| character).collect();
        let is_opener = |ability: &str| openers.iter().any(|opener| opener.name == ability);
        let mut players = characters.clone();
        players.retain(|character| character.abilities.iter().any(|entry| is_opener(&entry.ability)));
        if players.is_empty() {
            players = characters;
        }
        !players.is_empty() && players.iter().all(|character| character.control == Control::Driven)
    }
}

/// A handshake or an `any_step` transition leaves several abilities, and is dead only if it is dead from each.
fn dead_from_every_source<'s, 'a>(sources: &'s [Source<'s, 'a>]) -> BTreeMap<TransitionKey, Finding<'s, 'a>> {
    let mut dead = Vec::new();
    let mut live_exits = HashMap::<TransitionRef, bool>::new();
    for source in sources {
        for (index, exit) in source.exits.iter().enumerate() {
            let is_live = live_exits.entry(exit.resolved.reference()).or_default();
            if !*is_live {
                match source.why_dead(index) {
                    Some(cause) => dead.push(Finding { source, exit, cause }),
                    None => *is_live = true,
                }
            }
        }
    }
    let mut findings = BTreeMap::new();
    for finding in dead {
        let reference = finding.exit.resolved.reference();
        if !live_exits[&reference] {
            findings.entry(TransitionKey::of_event(reference, finding.exit.library).1).or_insert(finding);
        }
    }
    findings
}
