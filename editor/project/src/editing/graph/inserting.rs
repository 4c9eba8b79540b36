//! Putting a new step into a transition.

use std::collections::BTreeMap;

use combowright_runtime::assets::Position;
use serde_json::json;

use super::layout::COLUMN;
use super::{Graph, Node, TransitionKey, positions};
use crate::Edit;

impl Graph<'_> {
    /// A step between the two ends of a transition. The transition keeps its settings and leads to the new step, from
    /// which a new one goes on. Its grants go to that one, since they are for the old target's ability.
    ///
    /// If there is no room at `wanted`, the nodes from the old target on move to the right.
    pub fn insert_step(self, transition_key: &TransitionKey, ability: &str, wanted: Position) -> Option<(Node, Edit)> {
        let transition = transition_key.transition(self.combo)?;
        let target = Node::named(self.combo, &transition.to)?;
        let (position, make_room) = self.room_between(&transition_key.from, &target, wanted)?;
        let roomy = self.project.edited(&make_room).ok()?;
        let (node, add) = Graph::new(&roomy, self.key)?.add_step(ability, position);
        let with_step = roomy.edited(&add).ok()?;
        let lead_in = Graph::new(&with_step, self.key)?.retarget(transition_key, &node)?;
        let led_in = with_step.edited(&lead_in).ok()?;
        let (onward, lead_on) = Graph::new(&led_in, self.key)?.connect(&node, &target)?;
        // Within one edit, the new step does not have its defaults yet.
        let empty_list = Edit::Set(node.transitions_place(self.key), json!([]));
        let mut edits = vec![make_room, add, empty_list, lead_in, lead_on];
        if !transition.grants.is_empty() {
            edits.push(Edit::set(onward.place(self.key).at("grants"), &transition.grants));
            edits.push(Edit::Set(transition_key.place(self.key).at("grants"), json!([])));
        }
        Some((node, Edit::Many(edits)))
    }

    /// Where a node can stand between two others, and the edit that frees that place.
    fn room_between(self, from: &Node, to: &Node, wanted: Position) -> Option<(Position, Edit)> {
        let all = positions(self.combo);
        let [from_x, _] = *all.get(from)?;
        let [to_x, to_y] = *all.get(to)?;
        let earliest = from_x + COLUMN;
        let lacking = earliest + COLUMN - to_x;
        if to_x <= from_x {
            return Some((wanted, Edit::Many(Vec::new())));
        } else if lacking <= 0.0 {
            return Some(([wanted[0].clamp(earliest, to_x - COLUMN), wanted[1]], Edit::Many(Vec::new())));
        }
        let later = all.into_iter().filter(|(_, [x, _])| *x >= to_x);
        let moved: BTreeMap<_, _> = later.map(|(node, [x, y])| (node, [x + lacking, y])).collect();
        let mut edits = vec![self.move_nodes(&moved)];
        for (index, comment) in self.combo.comments.iter().enumerate() {
            let place = self.key.at("comments").at(index);
            let [x, y] = comment.position;
            let [width, height] = comment.size;
            if x > from_x && x + width > to_x {
                edits.push(Edit::set(place.at("position"), [x + lacking, y]));
            } else if x + width > to_x {
                edits.push(Edit::set(place.at("size"), [width + lacking, height]));
            }
        }
        Some(([earliest, to_y], Edit::Many(edits)))
    }
}
