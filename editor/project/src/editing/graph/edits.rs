//! What the canvas does to a combo.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::assets::{Ability, Combo, InputKind, Position};
use combowright_runtime::{InputName, NodeName};
use serde_json::{Value, json};

use super::layout::{height, layered, positions};
use super::{Node, TransitionKey};
use crate::document::free_name;
use crate::editing::moveset::{entries_of, input_of};
use crate::editing::starters;
use crate::{AssetKind, Edit, Key, Place, Project};

/// One combo of a project.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub project: &'a Project,
    pub key: &'a Key,
    pub combo: &'a Combo,
}

impl<'a> Graph<'a> {
    pub fn new(project: &'a Project, key: &'a Key) -> Option<Self> {
        Some(Self { project, key, combo: project.combo(&key.id).filter(|_| key.kind == AssetKind::Combo)? })
    }

    /// The abilities that open it by default.
    pub fn openers(self) -> impl Iterator<Item = &'a Key> {
        let opens =
            move |defaults: &[combowright_runtime::ComboName]| defaults.iter().any(|combo| **combo == *self.key.id);
        self.project.abilities().filter(move |(_, ability)| opens(&ability.combo.defaults)).map(|(key, _)| key)
    }

    /// An edit to the graph, after storing the positions that were only laid out, so that nothing jumps.
    pub(crate) fn with_positions_stored(self, edits: impl IntoIterator<Item = Edit>) -> Edit {
        let loose = positions(self.combo).into_iter().filter(|(node, _)| node.position(self.combo).is_none());
        loose.map(|(node, position)| self.placed(&node, position)).chain(edits).collect()
    }

    fn placed(self, node: &Node, position: Position) -> Edit {
        Edit::set(node.position_place(self.key), position.map(f64::round))
    }

    pub fn move_nodes(self, moved: &BTreeMap<Node, Position>) -> Edit {
        self.with_positions_stored(moved.iter().map(|(node, &position)| self.placed(node, position)))
    }

    /// Lays the whole graph out afresh. Each comment frame goes round the nodes that it held.
    pub fn tidy(self) -> Edit {
        let old = positions(self.combo);
        let new = layered(self.combo, &Node::all(self.combo).collect::<Vec<_>>());
        let frames = self.combo.comments.iter().enumerate().filter_map(|(index, comment)| {
            let is_inside = |at: &Position| {
                (0..2).all(|axis| (0.0..comment.size[axis]).contains(&(at[axis] - comment.position[axis])))
            };
            let held = new.iter().filter(|(node, _)| old.get(node).is_some_and(is_inside));
            let corners =
                held.map(|(node, &[x, y])| [x - 20.0, y - 46.0, x + 280.0, y + height(node, self.combo) + 20.0]);
            let [left, top, right, bottom] = corners
                .reduce(|all, one| [all[0].min(one[0]), all[1].min(one[1]), all[2].max(one[2]), all[3].max(one[3])])?;
            let place = self.key.at("comments").at(index);
            Some([
                Edit::set(place.at("position"), [left, top]),
                Edit::set(place.at("size"), [right - left, bottom - top]),
            ])
        });
        frames.flatten().chain([self.move_nodes(&new)]).collect()
    }

    /// Lets an ability open the combo. It gets phases if it has none, and the window that a new step would have,
    /// unless it has one of its own or its hits already time another combo.
    pub fn add_opener(self, ability: &str) -> Edit {
        let key = AssetKind::Ability.key(ability);
        let step = starters::step(self.project, ability);
        let needs_window = self.project.ability(ability).is_some_and(|ability| {
            ability.combo.window == Default::default() && (ability.hits.is_empty() || ability.combo.defaults.is_empty())
        });
        let parts = [
            (key.at("phases"), step.get("phases")),
            (key.at("combo").at("window"), step.get("window").filter(|_| needs_window)),
        ];
        let parts = parts.into_iter().filter_map(|(place, value)| Some(Edit::Set(place, value?.clone())));
        parts.chain([Edit::Push(key.at("combo").at("defaults"), json!(self.key.id))]).collect()
    }

    fn free_id(self, wanted: &str) -> NodeName {
        free_name(wanted, |id| Node::named(self.combo, &id.into()).is_some()).as_str().into()
    }

    /// The abilities of its openers and its steps.
    fn abilities(self) -> impl Iterator<Item = &'a Ability> {
        let of_steps = self.combo.steps.values().map(|step| step.ability.as_str());
        self.openers().map(|key| &*key.id).chain(of_steps).filter_map(|id| self.project.ability(id).map(AsRef::as_ref))
    }

    /// The abilities that every one of its attacks lists as a cancel.
    fn common_cancels(self) -> BTreeSet<&'a str> {
        let attacks = self.abilities().filter(|ability| !ability.hits.is_empty());
        attacks.map(cancellers).reduce(|common, own| &common & &own).unwrap_or_default()
    }

    /// The inputs that cancel its moves. A transition on one of them would go before the cancel.
    fn cancelling_inputs(self) -> Vec<&'a InputName> {
        let project = self.project;
        let listed: BTreeSet<_> = self.abilities().flat_map(cancellers).collect();
        let cancels = |id: &str| listed.contains(id) || project.ability(id).is_some_and(|ability| ability.interrupts);
        let entries = project.characters().flat_map(|(key, _)| entries_of(project, key)).map(|(.., entry)| entry);
        entries.filter(|entry| cancels(&entry.ability)).filter_map(|entry| input_of(project, entry)).collect()
    }

    /// A step whose phases and window work at once. An ability that the project lacks is made too, with the cancels
    /// that all the combo's attacks have.
    ///
    /// An ability with no phases gets them, unless that would change another step: then they are the new step's own.
    pub fn add_step(self, ability: &str, position: Position) -> (Node, Edit) {
        let node = Node::Step(self.free_id(ability));
        let key = AssetKind::Ability.key(ability);
        let mut edits = Vec::new();
        let mut project = self.project.clone();
        if project.ability(ability).is_none() {
            let create = Edit::Create(key.clone(), starters::attack(&project, &self.common_cancels()));
            project = project.edited(&create).unwrap_or(project);
            edits.push(create);
        }
        let mut step = starters::step(&project, ability);
        let is_inherited =
            starters::steps_playing(&project, ability).any(|other| other.inherit_phases && !other.phases.is_set());
        if !is_inherited && let Some(phases) = step.as_object_mut().and_then(|step| step.shift_remove("phases")) {
            edits.push(Edit::Set(key.at("phases"), phases));
        }
        step["position"] = json!(position.map(f64::round));
        edits.push(Edit::Set(node.place(self.key), step));
        (node, self.with_positions_stored(edits))
    }

    pub fn add_end(self, position: Position) -> (Node, Edit) {
        let node = Node::End(self.free_id("done"));
        let add = Edit::Set(node.place(self.key), json!({ "position": position.map(f64::round) }));
        (node, self.with_positions_stored([add]))
    }

    pub fn add_any_step(self, position: Position) -> (Node, Edit) {
        (Node::AnyStep, self.with_positions_stored([self.placed(&Node::AnyStep, position)]))
    }

    /// Lines nodes up with the first of them along an axis: 0 for their left edges, 1 for their tops.
    pub fn align(self, nodes: &BTreeSet<Node>, axis: usize) -> Edit {
        let mut moved = positions(self.combo);
        moved.retain(|node, _| nodes.contains(node));
        let edge = moved.values().map(|position| position[axis]).fold(f64::MAX, f64::min);
        for position in moved.values_mut() {
            position[axis] = edge;
        }
        self.move_nodes(&moved)
    }

    pub fn add_comment(self, position: Position, size: [f64; 2]) -> (Place, Edit) {
        let comment = json!({ "text": "Comment", "position": position.map(f64::round), "size": size.map(f64::round) });
        (
            self.key.at("comments").at(self.combo.comments.len()),
            self.with_positions_stored([Edit::Push(self.key.at("comments"), comment)]),
        )
    }

    /// Removes nodes with the transitions that lead to them. The handshake stays.
    pub fn delete_nodes(self, nodes: &BTreeSet<Node>) -> Edit {
        let leads_there = |to: &NodeName| nodes.iter().any(|node| node.id() == Some(to));
        let mut wires: Vec<_> = TransitionKey::all(self.combo)
            .filter(|(_, transition)| leads_there(&transition.to))
            .map(|(transition_key, _)| Edit::Remove(transition_key.place(self.key)))
            .collect();
        wires.reverse();
        let any_step = nodes.contains(&Node::AnyStep).then(|| Edit::Remove(Node::AnyStep.position_place(self.key)));
        self.with_positions_stored(
            wires
                .into_iter()
                .chain(nodes.iter().filter(|&node| *node != Node::Entry).map(|node| Edit::Remove(node.place(self.key))))
                .chain(any_step),
        )
    }

    /// A new transition that works at once: a press of an input that is still free there, or to an end node the close of
    /// the window.
    pub fn connect(self, from: &Node, to: &Node) -> Option<(TransitionKey, Edit)> {
        if matches!(from, Node::End(_)) {
            return None;
        }
        let siblings = from.transitions(self.combo);
        let mut transition = json!({ "id": random_id(), "to": to.id()? });
        if matches!(to, Node::End(_)) {
            transition["kind"] = json!(InputKind::Auto);
            transition["fire"] = json!("window_close");
        } else {
            let cancelling = self.cancelling_inputs();
            let inputs = self.project.settings().inputs.iter().filter(|input| !input.native).map(|input| &input.id);
            let inputs = inputs.filter(|input| !cancelling.contains(input));
            let arriving = TransitionKey::all(self.combo)
                .filter(|(_, transition)| Some(&transition.to) == from.id())
                .filter_map(|(_, transition)| transition.input.as_ref());
            let likely: Vec<_> = arriving.chain(inputs).collect();
            let is_free = |input: &&&InputName| siblings.iter().all(|sibling| sibling.input.as_ref() != Some(input));
            transition["input"] = json!(likely.iter().find(is_free).or(likely.first()));
            if let Some(charge) =
                from.id().and_then(|id| self.combo.steps.get(id)?.charge.as_ref()).filter(|_| siblings.is_empty())
            {
                transition["kind"] = json!(InputKind::Release);
                transition["input"] = json!(charge.input);
            }
        }
        let transition_key = TransitionKey { from: from.clone(), index: siblings.len() };
        Some((transition_key, self.with_positions_stored([Edit::Push(from.transitions_place(self.key), transition)])))
    }

    /// Leads a transition elsewhere. It keeps its settings.
    pub fn retarget(self, transition_key: &TransitionKey, to: &Node) -> Option<Edit> {
        Some(self.with_positions_stored([Edit::set(transition_key.place(self.key).at("to"), to.id()?)]))
    }

    pub fn delete_transition(self, transition_key: &TransitionKey) -> Edit {
        self.with_positions_stored([Edit::Remove(transition_key.place(self.key))])
    }
}

/// The abilities that one lists as its cancels.
fn cancellers(ability: &Ability) -> BTreeSet<&str> {
    ability.cancels.iter().map(|cancel| cancel.by.as_str()).collect()
}

/// Random, so that transitions added on two branches do not collide when they merge.
pub(crate) fn random_id() -> Value {
    format!("{:08x}", fastrand::u32(..)).into()
}
