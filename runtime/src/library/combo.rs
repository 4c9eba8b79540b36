//! A combo, compiled.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::Names;
use super::query::{ConditionDef, TagQueryDef, Trigger};
use super::weapon::ChargeTable;
use crate::assets::{Ability, Bundle, Combo, Fire, InputKind, Step, StepMoment, TagQuery, Transition, Window};
use crate::augments::AugmentLifetime;
use crate::{
    AbilityId, AugmentId, ComboId, InputId, LabelId, NodeId, NodeName, TagId, Time, TransitionRef, TransitionSource,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct ComboDef {
    pub buffer: Option<Time>,
    /// Every transition; the lists below are ranges of it. Versions of a combo share it until a transition changes.
    pub transitions: Arc<[TransitionDef]>,
    pub entry: Range<usize>,
    pub any_step: Range<usize>,
    pub steps: Vec<StepDef>,
    /// The places in `steps`, sorted by node id.
    steps_by_node: Vec<usize>,
    /// Every ability that a step names, found or not.
    pub abilities: Vec<AbilityId>,
}

#[derive(Clone, Debug)]
pub(crate) struct StepDef {
    pub node: NodeId,
    pub ability: AbilityId,
    pub phases: Option<[Time; 4]>,
    pub window: WindowDef,
    pub buffer: Option<Time>,
    pub tags: Vec<TagId>,
    pub events: Vec<(StepMoment, TagId)>,
    /// The events that have a time, in time order.
    pub timed_events: Vec<(Time, TagId)>,
    pub charge: Option<StepChargeDef>,
    pub transitions: Range<usize>,
}

/// The window of a step or an opener, as offsets into its ability, with the defaults filled in.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WindowDef {
    pub open: Time,
    pub close: Time,
}

impl WindowDef {
    pub(super) fn over(ability: &Ability, window: &Window) -> Self {
        let (open, close) = ability.window_bounds(window);
        Self { open, close }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StepChargeDef {
    pub input: InputId,
    pub table: Arc<ChargeTable>,
    pub release_at_top: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TransitionDef {
    pub reference: TransitionRef,
    /// The index of the step that it leads to, or none for an end node.
    pub step: Option<usize>,
    /// Its input, unless it is `auto`.
    pub input: Option<InputId>,
    pub trigger: Trigger,
    pub fire: Fire,
    pub open: Option<Time>,
    pub close: Option<Time>,
    pub tags: TagQueryDef,
    pub target_tags: TagQueryDef,
    pub requires: Option<ConditionDef>,
    pub grants: Vec<GrantDef>,
    /// The game's own conditions that it asks.
    pub custom_conditions: Vec<LabelId>,
    /// Whether taking it can depend on the host: on a target's tags, or on one of the game's own conditions.
    pub asks_host: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct GrantDef {
    pub condition: Option<ConditionDef>,
    pub augments: Vec<(AugmentId, AugmentLifetime)>,
}

/// What every instant asks about a transition. A candidate has a copy, so that it need not look in the library.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TransitionTraits {
    pub kind: InputKind,
    pub is_entry: bool,
    pub asks_host: bool,
    pub has_condition: bool,
}

impl TransitionTraits {
    #[inline]
    pub fn is_auto(self) -> bool {
        self.kind == InputKind::Auto
    }
}

impl TransitionDef {
    #[inline]
    pub fn traits(&self) -> TransitionTraits {
        TransitionTraits {
            kind: self.trigger.kind,
            is_entry: self.is_entry(),
            asks_host: self.asks_host,
            has_condition: self.requires.is_some(),
        }
    }

    pub fn is_entry(&self) -> bool {
        self.reference.from == TransitionSource::Entry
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
        let is_playable = |step: &Step| bundle.abilities.contains_key(&step.ability);
        let playable: Vec<_> = combo.steps.iter().filter(|(_, step)| is_playable(step)).collect();
        let mut targets: BTreeMap<_, _> = combo.ends.keys().map(|end| (end.as_str(), None)).collect();
        targets.extend(playable.iter().enumerate().map(|(index, (node, _))| (node.as_str(), Some(index))));

        let mut list = TransitionList { combo: id, targets, compiled: Vec::new() };
        let entry = list.add(TransitionSource::Entry, &combo.entry, names);
        let any_step = list.add(TransitionSource::AnyStep, &combo.any_step, names);
        let mut steps = Vec::new();
        for (node, step) in playable {
            let node = names.intern(node);
            let transitions = list.add(TransitionSource::Step(node), &step.transitions, names);
            steps.push(compile_step(node, step, &bundle.abilities[&step.ability], transitions, names));
        }
        let mut steps_by_node: Vec<usize> = (0..steps.len()).collect();
        steps_by_node.sort_by_key(|&index| steps[index].node.index());
        Self {
            steps_by_node,
            buffer: buffer_of(combo),
            transitions: list.compiled.into(),
            entry,
            any_step,
            steps,
            abilities: combo.steps.values().map(|step| names.intern(&step.ability)).collect(),
        }
    }

    /// Follows an edit by compiling only what it touched. It is none if steps or transitions would change places.
    pub(super) fn recompiled(&self, edit: &ComboEdit<'_>, bundle: &Bundle, names: &mut Names) -> Option<Self> {
        let ComboEdit { old, new, .. } = *edit;
        if old.steps.len() != new.steps.len() || !old.ends.keys().eq(new.ends.keys()) {
            return None;
        }
        let mut def = Self { buffer: buffer_of(new), ..self.clone() };
        if old.entry != new.entry {
            def.replace_transitions(edit, self.entry.clone(), TransitionSource::Entry, &new.entry, names)?;
        }
        if old.any_step != new.any_step {
            def.replace_transitions(edit, self.any_step.clone(), TransitionSource::AnyStep, &new.any_step, names)?;
        }
        let of_abilities = self.steps.iter().filter(|step| edit.abilities.contains(&step.ability));
        let mut nodes: Vec<NodeId> = of_abilities.map(|step| step.node).collect();
        nodes.extend(names.intern_all(edit.steps));
        for node in nodes {
            let (before, step) = old.steps.get(names.text(node)).zip(new.steps.get(names.text(node)))?;
            let ability = bundle.abilities.get(&step.ability).filter(|_| before.ability == step.ability)?;
            let index = self.step_index(node)?;
            let range = self.steps[index].transitions.clone();
            if before.transitions != step.transitions {
                def.replace_transitions(edit, range.clone(), TransitionSource::Step(node), &step.transitions, names)?;
            }
            def.steps[index] = compile_step(node, step, ability, range, names);
        }
        Some(def)
    }

    /// Compiles one node's transitions into their range. It is none if they no longer fill it.
    fn replace_transitions(
        &mut self,
        edit: &ComboEdit<'_>,
        range: Range<usize>,
        from: TransitionSource,
        transitions: &[Transition],
        names: &mut Names,
    ) -> Option<()> {
        let mut targets = BTreeMap::new();
        for Transition { to, .. } in transitions {
            let step = names.find(to).and_then(|node| self.step_index(node));
            if step.is_some() || edit.new.ends.contains_key(to) {
                targets.insert(to.as_str(), step);
            }
        }
        let mut list = TransitionList { combo: edit.id, targets, compiled: Vec::new() };
        if list.add(from, transitions, names).len() != range.len() {
            return None;
        }
        Arc::make_mut(&mut self.transitions)[range].clone_from_slice(&list.compiled);
        Some(())
    }
}

/// Two versions of a combo, and what is known to differ.
pub(super) struct ComboEdit<'a> {
    pub id: ComboId,
    pub old: &'a Combo,
    pub new: &'a Combo,
    /// No other step differs.
    pub steps: &'a [NodeName],
    /// The abilities that were edited too. None of them is new or gone.
    pub abilities: &'a [AbilityId],
}

fn buffer_of(combo: &Combo) -> Option<Time> {
    Some(combo.buffer_ttl).filter(|&ttl| ttl > Time::ZERO)
}

/// The transitions of a combo, as they are being compiled into one list.
struct TransitionList<'a> {
    combo: ComboId,
    /// Each node that can be reached, with its step's index unless it is an end node.
    targets: BTreeMap<&'a str, Option<usize>>,
    compiled: Vec<TransitionDef>,
}

impl TransitionList<'_> {
    /// Adds those of the transitions that can play, and returns where they are in the list.
    fn add(&mut self, from: TransitionSource, transitions: &[Transition], names: &mut Names) -> Range<usize> {
        let start = self.compiled.len();
        for (index, transition) in transitions.iter().enumerate() {
            let reference = TransitionRef { combo: self.combo, from, index, to: names.intern(&transition.to) };
            let Some(&step) = self.targets.get(transition.to.as_str()) else { continue };
            let lacks_input = transition.kind != InputKind::Auto && transition.input.is_none();
            let ends_at_once = from == TransitionSource::Entry && step.is_none();
            if !lacks_input && !ends_at_once {
                self.compiled.push(compile_transition(reference, step, transition, names));
            }
        }
        start..self.compiled.len()
    }
}

fn compile_step(node: NodeId, step: &Step, ability: &Ability, transitions: Range<usize>, names: &mut Names) -> StepDef {
    let (timed, events): (Vec<_>, Vec<_>) = step.events.iter().partition(|event| event.on == StepMoment::Time);
    let mut timed_events: Vec<_> = timed.iter().map(|event| (event.at, names.intern(&event.tag))).collect();
    timed_events.sort_by_key(|&(at, _)| at);
    let phases = step.effective_phases(ability);
    StepDef {
        node,
        ability: names.intern(&step.ability),
        phases: phases.is_set().then(|| phases.boundaries()),
        window: WindowDef::over(ability, &step.window),
        buffer: Some(step.buffer_ttl).filter(|&ttl| ttl >= Time::ZERO),
        tags: names.intern_all(&step.tags),
        events: events.iter().map(|event| (event.on, names.intern(&event.tag))).collect(),
        timed_events,
        charge: step.charge.as_ref().map(|charge| StepChargeDef {
            input: names.intern(&charge.input),
            table: ChargeTable::compile(&charge.levels, charge.rate, &charge.socket, names),
            release_at_top: charge.release_at_top,
        }),
        transitions,
    }
}

fn compile_transition(
    reference: TransitionRef,
    step: Option<usize>,
    transition: &Transition,
    names: &mut Names,
) -> TransitionDef {
    let mut custom = Vec::new();
    let grants = transition.grants.iter().map(|grant| GrantDef {
        condition: grant.condition.as_ref().map(|condition| ConditionDef::compile(condition, names, &mut custom)),
        augments: (grant.augments.iter())
            .map(|granted| {
                (names.intern(&granted.augment), AugmentLifetime::new(granted.lifetime, granted.seconds, granted.uses))
            })
            .collect(),
    });
    TransitionDef {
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
        tags: TagQueryDef::compile(&transition.tags, names),
        target_tags: TagQueryDef::compile(&transition.target_tags, names),
        requires: transition.requires.as_ref().map(|condition| ConditionDef::compile(condition, names, &mut custom)),
        asks_host: !custom.is_empty() || transition.target_tags != TagQuery::default(),
        custom_conditions: custom,
    }
}
