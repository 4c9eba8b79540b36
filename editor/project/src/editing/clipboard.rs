//! Nodes, an asset or an item of a list as JSON on the clipboard, with all that another project needs to play them.

use std::collections::{BTreeMap, BTreeSet};

use combowright_runtime::assets::Position;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::document::PROJECT_FORMAT;
use crate::editing::augment::Reaction;
use crate::editing::graph::{Graph, Node, owner_of, positions, random_id};
use crate::editing::starters;
use crate::schema::{NameKind, Purpose};
use crate::storage::text;
use crate::{AssetKind, Edit, Key, Place, Project, Refusal, free_name};

#[derive(Default, Serialize, Deserialize)]
pub struct Clipping {
    /// The format, which also tells a clipping from other text.
    combowright: u32,
    /// The asset that was copied, unless nodes were.
    #[serde(default)]
    asset: Option<(Key, Value)>,
    /// The item that was copied, such as a hit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    item: Option<Item>,
    /// The others that were copied with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_items: Vec<Item>,
    #[serde(default)]
    steps: Map<String, Value>,
    #[serde(default)]
    ends: Map<String, Value>,
    /// What they name. A project that has an asset of that id keeps its own.
    #[serde(default)]
    assets: Vec<(Key, Value)>,
    #[serde(default)]
    catalogs: Catalogs,
}

/// An item of a list, with the way to such a list from the asset, step or transition that holds it.
#[derive(Serialize, Deserialize)]
struct Item {
    /// The fields' names and the indices, in order.
    list: Vec<Value>,
    value: Value,
}

impl Item {
    fn at(project: &Project, place: &Place) -> Option<Self> {
        let list = place.parent()?;
        let within_owner = list.pointer.segments().get(owner_of(place).pointer.segments().len()..)?;
        let list = within_owner.iter().map(|segment| segment.key().map_or(json!(segment.index()), Value::from));
        Some(Self { list: list.collect(), value: project.value(place)?.clone() })
    }

    fn list_in(&self, owner: &Place) -> Option<Place> {
        // A gate or an action can go to any reaction, and not only to the one at the index that it came from.
        if Reaction::of(owner).is_some() {
            return Some(owner.at(self.list.last()?.as_str()?));
        }
        self.list.iter().try_fold(owner.clone(), |place, segment| match segment {
            Value::String(field) => Some(place.at(field.as_str())),
            index => Some(place.at(usize::try_from(index.as_u64()?).ok()?)),
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Catalogs {
    inputs: BTreeMap<String, Value>,
    attributes: BTreeSet<String>,
    tags: BTreeSet<String>,
}

fn pruned(project: &Project, key: &Key) -> Option<Value> {
    project.document(key).map(|document| document.shape().prune(document.json(), Purpose::Project))
}

impl Clipping {
    pub fn of_asset(project: &Project, key: &Key) -> Option<Self> {
        let asset = Some((key.clone(), pruned(project, key).filter(|_| key.kind != AssetKind::Settings)?));
        Some(Self { asset, ..Self::default() }.with_what_is_named(project, vec![key.root()]))
    }

    /// Items of lists, such as hits or an augment's actions.
    pub fn of_items(project: &Project, places: &[Place]) -> Option<Self> {
        let mut items = places.iter().map(|place| Item::at(project, place));
        let clipping =
            Self { item: Some(items.next()??), more_items: items.collect::<Option<_>>()?, ..Self::default() };
        Some(clipping.with_what_is_named(project, places.to_vec()))
    }

    /// Steps and ends, with the transitions between them, and those that lead out if `keeps_exits`.
    pub fn of_nodes(graph: Graph<'_>, nodes: &BTreeSet<Node>, keeps_exits: bool) -> Option<Self> {
        let mut clipping = Self::default();
        let combo = pruned(graph.project, graph.key)?;
        let positions = positions(graph.combo);
        for (node, id) in nodes.iter().filter_map(|node| Some((node, node.id()?))) {
            let mut json = node.place(graph.key).pointer.get(&combo)?.clone();
            json["position"] = json!(positions.get(node));
            if let Some(transitions) = json.get_mut("transitions").and_then(Value::as_array_mut) {
                transitions.retain(|transition| {
                    keeps_exits || nodes.iter().filter_map(Node::id).any(|id| transition["to"] == id.as_str())
                });
            }
            let list = if matches!(node, Node::End(_)) { &mut clipping.ends } else { &mut clipping.steps };
            list.insert(id.to_string(), json);
        }
        let places =
            nodes.iter().filter(|node| node.id().is_some()).map(|node| node.place(graph.key)).collect::<Vec<_>>();
        (!places.is_empty()).then(|| clipping.with_what_is_named(graph.project, places))
    }

    fn with_what_is_named(mut self, project: &Project, mut open: Vec<Place>) -> Self {
        let mut seen: BTreeSet<_> = open.iter().map(|place| place.key.clone()).collect();
        while let Some(place) = open.pop() {
            let mentions = project.document(&place.key).into_iter().flat_map(|document| &document.scan().mentions);
            for mention in mentions
                .filter(|mention| mention.matters && mention.pointer.segments().starts_with(place.pointer.segments()))
            {
                let name = mention.name.as_str();
                match mention.kind {
                    NameKind::Asset(kind) if seen.insert(kind.key(name)) => {
                        self.assets.extend(pruned(project, &kind.key(name)).map(|json| (kind.key(name), json)));
                        open.push(kind.key(name).root());
                    }
                    NameKind::Attribute => {
                        self.catalogs.attributes.insert(name.into());
                    }
                    NameKind::Input | NameKind::Tag => {
                        let inputs =
                            project.settings().inputs.iter().filter(|input| *input.id == *name || *input.tag == *name);
                        self.catalogs.inputs.extend(inputs.map(|input| (input.id.to_string(), json!(input))));
                        if mention.kind == NameKind::Tag && project.tag_tree().has(name) {
                            self.catalogs.tags.insert(name.into());
                        }
                    }
                    _ => {}
                }
            }
        }
        Self { combowright: PROJECT_FORMAT, ..self }
    }

    pub fn text(&self) -> String {
        format!("{:#}", json!(self))
    }

    pub fn read(text: &str) -> Result<Self, Refusal> {
        match text::parse_json(text).ok().and_then(|json| serde_json::from_value::<Self>(json).ok()) {
            Some(clipping) if clipping.combowright > PROJECT_FORMAT => {
                Err(Refusal("The clipboard comes from a newer version of Combowright.".into()))
            }
            Some(clipping) if clipping.steps.values().chain(clipping.ends.values()).all(Value::is_object) => {
                Ok(clipping)
            }
            _ => Err(Refusal("The clipboard holds no steps or asset copied from Combowright.".into())),
        }
    }

    /// The edits that add whatever the clipping names and the project lacks.
    fn add_what_is_missing(&self, project: &Project) -> Vec<Edit> {
        let settings = project.settings();
        let Catalogs { inputs, attributes, tags } = &self.catalogs;
        let mut edits = Vec::new();
        for (key, json) in self.assets.iter().filter(|(key, _)| project.document(key).is_none()) {
            edits.push(Edit::Create(key.clone(), json.clone()));
        }
        for (id, input) in inputs {
            if settings.inputs.iter().all(|known| *known.id != **id) {
                edits.push(Edit::Push(Key::settings().at("inputs"), input.clone()));
            }
        }
        for name in attributes {
            if !name.is_empty() && settings.attributes.iter().all(|known| **known != **name) {
                edits.extend(project.declaration(NameKind::Attribute, name));
            }
        }
        for tag in tags {
            if !project.tag_tree().has(tag) && inputs.values().all(|input| input["tag"] != **tag) {
                edits.extend(project.declaration(NameKind::Tag, tag));
            }
        }
        edits
    }

    /// Whether an item of a list was copied.
    pub fn is_item(&self) -> bool {
        self.item.is_some()
    }

    /// Adds each copied item to the first of `owners` that has such a list. Returns the items' places with the edit.
    pub fn paste_items(&self, project: &Project, owners: &[Place]) -> Option<(Vec<Place>, Edit)> {
        let mut places: Vec<Place> = Vec::new();
        let mut edits = self.add_what_is_missing(project);
        for item in self.item.iter().chain(&self.more_items) {
            let mut lists = owners.iter().filter_map(|owner| item.list_in(owner));
            let (length, list) = lists.find_map(|list| Some((project.value(&list)?.as_array()?.len(), list)))?;
            let added_before = places.iter().filter(|place| place.parent().as_ref() == Some(&list)).count();
            places.push(list.at(length + added_before));
            edits.push(Edit::Push(list, item.value.clone()));
        }
        Some((places, Edit::Many(edits)))
    }

    /// The copied asset under a free id, if an asset was copied.
    pub fn paste_asset(&self, project: &Project) -> Option<(Key, Edit)> {
        let (original, json) = self.asset.as_ref()?;
        let key = original.kind.key(&project.free_id(original.kind, &original.id));
        let create = Edit::Create(key.clone(), json.clone());
        let copy =
            project.edited(&create).ok().and_then(|with| starters::duplicate(&with, &key, &key)).unwrap_or(create);
        Some((key, [copy].into_iter().chain(self.add_what_is_missing(project)).collect()))
    }

    /// The copied nodes with fresh ids, their top left corner at `at` or else a little off where they stood.
    pub fn paste_nodes(&self, graph: Graph<'_>, at: Option<Position>) -> (BTreeSet<Node>, Edit) {
        let copied = || self.steps.iter().chain(&self.ends);
        let position = |json: &Value| [0, 1].map(|axis| json["position"][axis].as_f64().unwrap_or_default());
        let shift = [0, 1].map(|axis| {
            at.map_or(40.0, |at| at[axis] - copied().map(|(_, json)| position(json)[axis]).fold(f64::MAX, f64::min))
        });
        let mut ids = BTreeMap::<&str, String>::new();
        for (id, _) in copied() {
            let free = free_name(id, |id| {
                Node::named(graph.combo, &id.into()).is_some() || ids.values().any(|taken| taken == id)
            });
            ids.insert(id, free);
        }
        let mut nodes = BTreeSet::new();
        let mut edits = self.add_what_is_missing(graph.project);
        for (id, original) in copied() {
            let mut json = original.clone();
            let new = ids[id.as_str()].as_str().into();
            json["position"] = json!([0, 1].map(|axis| (position(original)[axis] + shift[axis]).round()));
            let transitions = json.get_mut("transitions").and_then(Value::as_array_mut).into_iter().flatten();
            for transition in transitions.filter(|transition| transition.is_object()) {
                transition["id"] = random_id();
                if let Some(to) = transition["to"].as_str().and_then(|to| ids.get(to)) {
                    transition["to"] = json!(to);
                }
            }
            let node = if self.steps.contains_key(id) { Node::Step(new) } else { Node::End(new) };
            edits.push(Edit::Set(node.place(graph.key), json));
            nodes.insert(node);
        }
        (nodes, graph.with_positions_stored(edits))
    }
}
