//! A combo, compiled.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::character::Ladder;
use super::names::Names;
use super::query::{ConditionDef, Query, Trigger};
use crate::assets::{Ability, Bundle, Combo, Fire, InputKind, Step, StepMoment, TagQuery, Transition};
use crate::augments::Term;
use crate::{AbilityId, AugmentId, ComboId, InputId, LabelId, NodeId, Origin, TagId, Time, TransitionRef};

#[derive(Debug, Default)]
pub(crate) struct ComboDef {
    pub buffer: Option<Time>,
    /// Every transition; the lists below are ranges of it.
    pub edges: Vec<Edge>,
    pub entry: Range<usize>,
    pub any_step: Range<usize>,
    pub steps: Vec<StepDef>,
    /// The places in `steps`, sorted by node id.
    steps_by_node: Vec<usize>,
    /// Every ability that a step names, found or not.
    pub abilities: Vec<AbilityId>,
}

#[derive(Debug)]
pub(crate) struct StepDef {
    pub node: NodeId,
    pub ability: AbilityId,
    pub phases: Option<[Time; 4]>,
    pub window: (Time, Time),
    pub buffer: Option<Time>,
    pub tags: Vec<TagId>,
    pub events: Vec<(StepMoment, TagId)>,
    /// In time order.
    pub timed_events: Vec<(Time, TagId)>,
    pub charge: Option<StepChargeDef>,
    pub edges: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct StepChargeDef {
    pub input: InputId,
    pub ladder: Arc<Ladder>,
    pub release_at_top: bool,
}

#[derive(Debug)]
pub(crate) struct Edge {
    pub reference: TransitionRef,
    /// The index of the step that it leads to, or none for an end node.
    pub step: Option<usize>,
    /// None for an `auto` transition.
    pub input: Option<InputId>,
    pub trigger: Trigger,
    pub fire: Fire,
    pub open: Option<Time>,
    pub close: Option<Time>,
    pub tags: Query,
    pub target_tags: Query,
    pub requires: Option<ConditionDef>,
    pub grants: Vec<GrantDef>,
    /// The game's own conditions that it asks.
    pub custom: Vec<LabelId>,
    /// Whether taking it can depend on the host: on a target's tags, or on one of the game's own conditions.
    pub asks_host: bool,
}

#[derive(Debug)]
pub(crate) struct GrantDef {
    pub condition: Option<ConditionDef>,
    pub augments: Vec<(AugmentId, Term)>,
}

impl Edge {
    pub fn is_entry(&self) -> bool {
        self.reference.from == Origin::Entry
    }

    pub fn is_auto(&self) -> bool {
        self.trigger.kind == InputKind::Auto
    }
}

impl ComboDef {
    /// The place of a step in `steps`.
    pub fn step_index(&self, node: NodeId) -> Option<usize> {
        let found =
            self.steps_by_node.binary_search_by_key(&node.index(), |&index| self.steps[index].node.index()).ok()?;
        Some(self.steps_by_node[found])
    }

    pub(super) fn compile(id: ComboId, combo: &Combo, bundle: &Bundle, names: &mut Names) -> Self {
        let playable: Vec<_> = combo
            .steps
            .iter()
            .filter_map(|(node, step)| Some((node, step, bundle.abilities.get(&step.ability)?)))
            .collect();
        let mut targets: BTreeMap<&str, Option<usize>> = combo.ends.keys().map(|end| (end.as_str(), None)).collect();
        targets.extend(playable.iter().enumerate().map(|(index, (node, ..))| (node.as_str(), Some(index))));

        let mut edges = Vec::new();
        let mut add = |from: Origin, transitions: &[Transition], names: &mut Names| {
            let start = edges.len();
            for (index, transition) in transitions.iter().enumerate() {
                let reference = TransitionRef { combo: id, from, index, to: names.intern(&transition.to) };
                let complete = transition.kind == InputKind::Auto || transition.input.is_some();
                match targets.get(transition.to.as_str()) {
                    Some(&step) if complete && (step.is_some() || from != Origin::Entry) => {
                        edges.push(edge(reference, step, transition, names));
                    }
                    _ => {}
                }
            }
            start..edges.len()
        };
        let entry = add(Origin::Entry, &combo.entry, names);
        let any_step = add(Origin::AnyStep, &combo.any_step, names);
        let mut steps = Vec::new();
        for (node, step, ability) in playable {
            let node = names.intern(node);
            let own = add(Origin::Step(node), &step.transitions, names);
            steps.push(compile_step(node, step, ability, own, names));
        }
        let mut steps_by_node: Vec<usize> = (0..steps.len()).collect();
        steps_by_node.sort_by_key(|&index| steps[index].node.index());
        Self {
            steps_by_node,
            buffer: Some(combo.buffer_ttl).filter(|&ttl| ttl > Time::ZERO),
            edges,
            entry,
            any_step,
            steps,
            abilities: combo.steps.values().map(|step| names.intern(&step.ability)).collect(),
        }
    }
}

fn compile_step(node: NodeId, step: &Step, ability: &Ability, edges: Range<usize>, names: &mut Names) -> StepDef {
    let (timed, events): (Vec<_>, Vec<_>) = step.events.iter().partition(|event| event.on == StepMoment::Time);
    let mut timed_events: Vec<_> = timed.iter().map(|event| (event.at, names.intern(&event.tag))).collect();
    timed_events.sort_by_key(|&(at, _)| at);
    let phases = step.effective_phases(ability);
    StepDef {
        node,
        ability: names.intern(&step.ability),
        phases: phases.is_set().then(|| phases.boundaries()),
        window: ability.window_bounds(&step.window),
        buffer: Some(step.buffer_ttl).filter(|&ttl| ttl >= Time::ZERO),
        tags: names.intern_all(&step.tags),
        events: events.iter().map(|event| (event.on, names.intern(&event.tag))).collect(),
        timed_events,
        charge: step.charge.as_ref().map(|charge| StepChargeDef {
            input: names.intern(&charge.input),
            ladder: Ladder::compile(&charge.levels, charge.rate, &charge.socket, names),
            release_at_top: charge.release_at_top,
        }),
        edges,
    }
}

fn edge(reference: TransitionRef, step: Option<usize>, transition: &Transition, names: &mut Names) -> Edge {
    let mut custom = Vec::new();
    let grants = transition.grants.iter().map(|grant| GrantDef {
        condition: grant.condition.as_ref().map(|condition| ConditionDef::compile(condition, names, &mut custom)),
        augments: (grant.augments.iter())
            .map(|granted| (names.intern(&granted.augment), Term::new(granted.lifetime, granted.seconds, granted.uses)))
            .collect(),
    });
    Edge {
        grants: grants.collect(),
        reference,
        step,
        input: names.intern_some(&transition.input).filter(|_| transition.kind != InputKind::Auto),
        trigger: Trigger {
            kind: transition.kind,
            min_hold: transition.min_hold,
            max_hold: transition.max_hold.unwrap_or(Time::NEVER),
            direction: transition.direction,
            chords: names.intern_all(&transition.chords),
            motion: transition.motion.clone(),
            priority: transition.priority,
        },
        fire: transition.fire,
        open: transition.window.open,
        close: transition.window.close,
        tags: Query::compile(&transition.tags, names),
        target_tags: Query::compile(&transition.target_tags, names),
        requires: transition.requires.as_ref().map(|condition| ConditionDef::compile(condition, names, &mut custom)),
        asks_host: !custom.is_empty() || transition.target_tags != TagQuery::default(),
        custom,
    }
}
