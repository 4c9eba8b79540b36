//! The transitions that a sheet asks for. They are added to the combos that play their moves, and a move that is in
//! none opens a new one. Nothing that a combo already has is changed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::character::trigger;
use super::rows::Row;
use super::{Draft, cancels_into};
use crate::editing::graph::{Graph, Node};
use crate::editing::starters;
use crate::export::cancels;
use crate::import::Effect;
use crate::wording::counted;
use crate::{AssetKind, Edit, Key, Project, free_name};

/// Adds the sheet's transitions, and returns the rows that a character should play from idle. `original` is the
/// project before the import.
pub(super) fn put<'a>(draft: &mut Draft, rows: &'a [Row], original: &Project) -> Result<Vec<&'a Row>, String> {
    let targets = cancels_into::targets(rows, &mut draft.plan);
    let mut builder = ComboBuilder { draft, rows, targets: &targets, new_steps: BTreeSet::new() };
    let steps = steps_by_ability(original);
    let existing: BTreeSet<_> = cancels(original).iter().map(|cancel| (cancel.from, cancel.to)).collect();
    let mut outside_combos = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let id = &*row.key.id;
        let own_steps = steps.get(id).map_or(&[][..], Vec::as_slice);
        let is_opener = original.ability(id).is_some_and(|ability| !ability.combo.defaults.is_empty());
        if !is_opener && own_steps.is_empty() {
            outside_combos.push(index);
            continue;
        }
        let mut missing = targets[index].clone();
        missing.retain(|&target| !existing.contains(&(id, &*rows[target].key.id)));
        if missing.is_empty() {
            continue;
        }
        for (combo, step) in own_steps {
            builder.extend(combo, step.clone(), row, &missing)?;
        }
        if is_opener {
            builder.extend_opener(row, &missing)?;
        }
    }
    builder.open_combos(outside_combos, original)
}

/// Lists the steps that play each ability, each with its combo.
fn steps_by_ability(project: &Project) -> BTreeMap<&str, Vec<(&Key, Node)>> {
    let mut steps = BTreeMap::<_, Vec<_>>::new();
    for (key, combo) in project.combos() {
        for (id, step) in &combo.steps {
            steps.entry(step.ability.as_str()).or_default().push((key, Node::Step(id.clone())));
        }
    }
    steps
}

/// Rows are named by their indices.
struct ComboBuilder<'a, 'b> {
    draft: &'b mut Draft,
    rows: &'a [Row],
    /// For each row, the rows that it cancels into.
    targets: &'b [Vec<usize>],
    /// The rows for which this import has made a step.
    new_steps: BTreeSet<usize>,
}

impl<'a> ComboBuilder<'a, '_> {
    /// Makes a combo for each move that begins a string, and returns the moves that are played from idle.
    fn open_combos(&mut self, mut candidates: Vec<usize>, original: &Project) -> Result<Vec<&'a Row>, String> {
        // A move that nothing cancels into goes first. Any that is left after those stands in a loop.
        let targeted: BTreeSet<_> = self.targets.iter().flatten().collect();
        candidates.sort_by_key(|index| targeted.contains(index));
        let mut openers = Vec::new();
        for index in candidates {
            let row = &self.rows[index];
            if self.new_steps.contains(&index) {
                continue;
            }
            if !self.targets[index].is_empty() {
                self.open_combo(row, &self.targets[index])?;
                openers.push(row);
            } else if !row.input.is_empty() && original.document(&row.key).is_none() {
                openers.push(row);
            }
        }
        Ok(openers)
    }

    fn open_combo(&mut self, opener: &Row, targets: &[usize]) -> Result<(), String> {
        let combo = AssetKind::Combo.key(&self.draft.project.free_id(AssetKind::Combo, &opener.key.id));
        let window = self.window(opener);
        self.draft.apply(Edit::Create(combo.clone(), json!({})))?;
        self.connect(&combo, Node::Entry, targets)?;
        self.draft.apply(Edit::Push(opener.key.at("combo").at("defaults"), json!(combo.id)))?;
        self.draft.apply(Edit::Set(opener.key.at("combo").at("window"), window))?;
        let Some(graph) = Graph::new(&self.draft.project, &combo) else { return Ok(()) };
        self.draft.plan.say(Effect::Added, format!("{combo}, with {}", counted(graph.combo.steps.len(), "step")));
        self.draft.apply(graph.tidy())
    }

    /// Adds to the handshake of a combo that this move alone opens. A shared one would change other moves too.
    fn extend_opener(&mut self, opener: &Row, targets: &[usize]) -> Result<(), String> {
        let project = &self.draft.project;
        let opened = project.ability(&opener.key.id).into_iter().flat_map(|ability| &ability.combo.defaults);
        let is_its_own =
            |combo: &Key| Graph::new(project, combo).is_some_and(|graph| graph.openers().eq([&opener.key]));
        let own_combo = opened.map(|id| AssetKind::Combo.key(id)).find(is_its_own);
        match own_combo {
            Some(combo) => self.extend(&combo, Node::Entry, opener, targets),
            None => self.open_combo(opener, targets),
        }
    }

    fn extend(&mut self, combo: &Key, from: Node, row: &Row, targets: &[usize]) -> Result<(), String> {
        for &target in targets {
            let words = format!("the transition from {} to {}, in {combo}", row.key.id, self.rows[target].key.id);
            self.draft.plan.say(Effect::Added, words);
        }
        self.connect(combo, from, targets)
    }

    /// Adds transitions from a node. A move that the combo does not play yet gets a step, with transitions of its own.
    fn connect(&mut self, combo: &Key, from: Node, targets: &[usize]) -> Result<(), String> {
        let Some(before) = self.draft.project.combo(&combo.id).cloned() else { return Ok(()) };
        let mut node_ids: BTreeSet<_> =
            before.steps.keys().chain(before.ends.keys()).map(ToString::to_string).collect();
        let mut step_ids = BTreeMap::new();
        for (id, step) in &before.steps {
            step_ids.entry(step.ability.as_str()).or_insert_with(|| id.to_string());
        }
        let mut edits = Vec::new();
        let mut pending = vec![(from, targets)];
        while let Some((from, targets)) = pending.pop() {
            for &target in targets {
                let row = &self.rows[target];
                let ability = &*row.key.id;
                if !step_ids.contains_key(ability) {
                    let id = free_name(ability, |id| node_ids.contains(id));
                    let node = Node::Step(id.as_str().into());
                    let step = json!({ "ability": ability, "window": self.window(row), "transitions": [] });
                    edits.push(Edit::Set(node.place(combo), step));
                    pending.push((node, &self.targets[target]));
                    node_ids.insert(id.clone());
                    step_ids.insert(ability, id);
                    self.new_steps.insert(target);
                }
                let mut transition = trigger(self.draft, row)?;
                transition["to"] = json!(step_ids[ability]);
                edits.push(Edit::Push(from.transitions_place(combo), transition));
            }
        }
        self.draft.apply(Edit::Many(edits))
    }

    /// The window in which a move can be cancelled: the one that it has, or else one through its Recovery.
    fn window(&self, row: &Row) -> Value {
        let project = &self.draft.project;
        let places = super::abilities::cancel_window_places(project, &row.key);
        let existing = places.first().and_then(|place| project.value(place)).cloned();
        existing.or_else(|| starters::step(project, &row.key.id).get("window").cloned()).unwrap_or(json!({}))
    }
}
