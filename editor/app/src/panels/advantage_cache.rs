//! Frame advantages, kept between frames. Measuring a node's takes a simulation, which is too slow for every frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use combowright_project::analysis::moves::transition_advantages;
use combowright_project::editing::graph::{Graph, Node};
use combowright_project::{AssetKind, Key, Project};
use combowright_runtime::Time;
use combowright_runtime::assets::Step;

/// The frame advantage of each transition of a node.
pub type Advantages = Arc<[Option<Time>]>;

/// The advantages of the nodes that have been asked about.
///
/// At rest, a measurement holds for one revision of the project. During a drag it holds until something next to its
/// node changes. That can miss a change further off, such as to another combo's handshake, so whatever was kept through
/// a drag is measured again when the drag ends.
#[derive(Default)]
pub struct AdvantageCache {
    combo: Option<Key>,
    revision: u64,
    is_dragging: bool,
    measurements: BTreeMap<Node, Measurement>,
}

/// One node's advantages, with what they were measured on.
struct Measurement {
    advantages: Advantages,
    project: Project,
    revision: u64,
    opener: Option<Key>,
}

impl AdvantageCache {
    /// Says which combo and which revision the next questions are about, and drops what no longer holds.
    pub fn update(&mut self, combo: &Key, revision: u64, is_dragging: bool) {
        if self.combo.as_ref() != Some(combo) {
            self.combo = Some(combo.clone());
            self.measurements.clear();
        }
        if !is_dragging && (self.is_dragging || self.revision != revision) {
            self.measurements.retain(|_, measurement| measurement.revision == revision);
        }
        self.revision = revision;
        self.is_dragging = is_dragging;
    }

    /// A node's advantages, which are measured only if they are not known.
    pub fn get(&mut self, graph: Graph<'_>, node: &Node, opener: Option<&Key>) -> Advantages {
        if let Some(known) = self.measurements.get(node)
            && known.opener.as_ref() == opener
            && (known.revision == self.revision || has_same_inputs(&known.project, graph, node, opener))
        {
            return known.advantages.clone();
        }
        let advantages = Advantages::from(transition_advantages(graph, node, opener));
        let measurement = Measurement {
            advantages: advantages.clone(),
            project: graph.project.clone(),
            revision: self.revision,
            opener: opener.cloned(),
        };
        self.measurements.insert(node.clone(), measurement);
        advantages
    }
}

/// Whether a node, the steps that it leads to, their abilities and the project's shared rules are as they were.
fn has_same_inputs(before: &Project, graph: Graph<'_>, node: &Node, opener: Option<&Key>) -> bool {
    let Some(old) = Graph::new(before, graph.key) else { return false };
    let steps = steps_played(graph, node);
    let is_opener = |ability: &Key| *node == Node::Entry && opener == Some(ability);
    let is_played = |ability: &Key| is_opener(ability) || steps.iter().any(|step| *step.ability == *ability.id);
    let is_harmless = |changed: &Key| match changed.kind {
        AssetKind::Recording => true,
        AssetKind::Ability => !is_played(changed),
        AssetKind::Combo if changed == graph.key => {
            old.combo.entry == graph.combo.entry
                && old.combo.any_step == graph.combo.any_step
                && old.combo.buffer_ttl == graph.combo.buffer_ttl
                && steps_played(old, node) == steps
        }
        // The handshake of a combo that one of those abilities opens competes for the same presses.
        AssetKind::Combo => {
            let played = steps.iter().map(|step| step.ability.as_str()).chain(opener.map(|opener| &*opener.id));
            let mut opened = played.filter_map(|id| graph.project.ability(id)).flat_map(|it| &it.combo.defaults);
            opened.all(|combo| **combo != *changed.id)
        }
        _ => false,
    };
    before.differences(graph.project).iter().all(is_harmless)
}

/// A node's own step, and each step that a transition can lead to from it.
fn steps_played<'a>(graph: Graph<'a>, node: &Node) -> Vec<&'a Step> {
    let transitions = node.transitions(graph.combo).iter().chain(&graph.combo.any_step);
    let ids = node.id().into_iter().chain(transitions.map(|transition| &transition.to));
    ids.filter_map(|id| graph.combo.steps.get(id)).collect()
}

#[cfg(test)]
mod tests {
    use combowright_project::{Edit, Workspace};

    use super::*;

    /// In this sample's combo `sword`, the step `second` leads to `third`, which plays `chop`. `thrust` does not.
    fn knight() -> Project {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../sample-projects/knight");
        let workspace = Workspace::open(std::path::Path::new(folder)).unwrap();
        // Only a hit that stuns has an advantage.
        let stun = |ability: &str| Edit::set(AssetKind::Ability.key(ability).at("hits").at(0).at("hitstun"), 1.0);
        workspace.project().edited(&Edit::Many(vec![stun("backslash"), stun("thrust")])).unwrap()
    }

    fn with_later_chop(project: &Project) -> Project {
        project.edited(&Edit::set(AssetKind::Ability.key("chop").at("hits").at(0).at("at"), 0.55)).unwrap()
    }

    /// Asks about a step, and checks the answer against a fresh measurement.
    fn ask(cache: &mut AdvantageCache, project: &Project, step: &str) -> Advantages {
        let key = sword();
        let graph = Graph::new(project, &key).unwrap();
        let node = Node::Step(step.into());
        let advantages = cache.get(graph, &node, None);
        assert_eq!(*advantages, transition_advantages(graph, &node, None));
        advantages
    }

    fn sword() -> Key {
        AssetKind::Combo.key("sword")
    }

    #[test]
    fn nothing_is_measured_again_while_nothing_changes() {
        let project = knight();
        let mut cache = AdvantageCache::default();
        cache.update(&sword(), 1, false);
        let first = ask(&mut cache, &project, "second");

        cache.update(&sword(), 1, false);

        assert!(Arc::ptr_eq(&first, &ask(&mut cache, &project, "second")));
    }

    #[test]
    fn a_drag_measures_only_the_nodes_next_to_it_and_its_end_measures_the_rest() {
        let project = knight();
        let mut cache = AdvantageCache::default();
        cache.update(&sword(), 1, false);
        let second = ask(&mut cache, &project, "second");
        let thrust = ask(&mut cache, &project, "thrust");
        let dragged = with_later_chop(&project);

        cache.update(&sword(), 2, true);
        assert_ne!(second, ask(&mut cache, &dragged, "second"));
        assert!(Arc::ptr_eq(&thrust, &ask(&mut cache, &dragged, "thrust")));

        cache.update(&sword(), 2, false);
        assert!(!Arc::ptr_eq(&thrust, &ask(&mut cache, &dragged, "thrust")));
    }

    #[test]
    fn a_drag_of_a_steps_own_window_measures_that_step_and_not_a_distant_one() {
        let project = knight();
        let mut cache = AdvantageCache::default();
        cache.update(&sword(), 1, false);
        let second = ask(&mut cache, &project, "second");
        let third = ask(&mut cache, &project, "third");
        let dragged =
            project.edited(&Edit::set(sword().at("steps").at("second").at("window").at("open"), 0.55)).unwrap();

        cache.update(&sword(), 2, true);

        assert!(!Arc::ptr_eq(&second, &ask(&mut cache, &dragged, "second")));
        assert!(Arc::ptr_eq(&third, &ask(&mut cache, &dragged, "third")));
    }
}
