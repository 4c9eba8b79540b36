//! What a time that is not set comes to, and from where.

use combowright_project::editing::graph::{Graph, Node, Wire};
use combowright_project::editing::timeline::{BufferChain, Range, Timeline};
use combowright_project::{Place, in_units};
use combowright_runtime::{BufferSource, Time};

use crate::command::Cx;

/// The timeline of the node that holds a place, or of its ability.
pub fn timeline(cx: &Cx<'_>, place: &Place) -> Option<Timeline> {
    match Graph::new(cx.project, &place.key) {
        Some(graph) => Timeline::of_node(graph, &Node::of(place)?, cx.preview.opener(graph), cx.preview.character()),
        None => Timeline::of_ability(cx.project, &place.key, cx.preview.character()),
    }
}

/// When the transition that holds a place is open.
pub fn transition_window(cx: &Cx<'_>, place: &Place) -> Option<(Time, Time)> {
    timeline(cx, place)?.range(Range::Transition(Wire::of(place)?.index)).map(|[(open, _), (close, _)]| (open, close))
}

/// "150 ms, from the combo".
pub fn remark(cx: &Cx<'_>, place: &Place) -> Option<String> {
    let field = place.pointer.split_last()?.1.key()?;
    if field == "buffer_ttl" {
        let (lifetime, source) = BufferChain::at(cx.project, place, cx.preview.character()).resolve(cx.project);
        let source = match source {
            BufferSource::Combo => "combo",
            BufferSource::Ability => "opener",
            BufferSource::Character => "character",
            _ => "project",
        };
        return Some(format!("{}, from the {source}", in_units(lifetime)));
    }
    let end = ["open", "close"].iter().position(|&end| end == field)?;
    let (bounds, source) = match Wire::of(place) {
        Some(wire) if wire.from == Node::AnyStep => return Some("As each step's".into()),
        Some(wire) => {
            (transition_window(cx, place)?, if wire.from == Node::Entry { "from the opener" } else { "from the step" })
        }
        None => {
            let ability = timeline(cx, place)?.ability;
            let opens = if ability.hits.is_empty() { "the start" } else { "the last hit" };
            (ability.window_bounds(&Default::default()), [opens, "the montage's end"][end])
        }
    };
    Some(format!("{}, {source}", cx.timebase().in_frames([bounds.0, bounds.1][end])))
}
