//! What a time that is not set comes to, and from where.

use combowright_project::Place;
use combowright_project::editing::graph::{Graph, Node, TransitionKey};
use combowright_project::editing::timeline::{Bar, Timeline, buffer_lifetime_at};
use combowright_runtime::{BufferLifetime, BufferSource, Time};

use crate::state::Cx;

/// The timeline of the node that holds a place, or of its ability.
pub fn timeline(cx: &Cx<'_>, place: &Place) -> Option<Timeline> {
    let library = cx.workspace.library();
    match Graph::new(cx.project, &place.key) {
        Some(graph) => {
            Timeline::of_node(graph, library, &Node::of(place)?, cx.preview.opener(graph), cx.preview.character())
        }
        None => Timeline::of_ability(cx.project, library, &place.key, cx.preview.character()),
    }
}

/// When the transition that holds a place is open.
pub fn transition_window(cx: &Cx<'_>, place: &Place) -> Option<std::ops::Range<Time>> {
    timeline(cx, place)?.bar_times(Bar::Transition(TransitionKey::of(place)?.index))
}

/// Says what an unset time comes to, as in "9f, from the combo".
pub fn remark(cx: &Cx<'_>, place: &Place) -> Option<String> {
    let field = place.pointer.split_last()?.1.key()?;
    if field == "buffer_ttl" {
        let BufferLifetime { lifetime, source, .. } =
            buffer_lifetime_at(cx.project, cx.workspace.library(), place, cx.preview.character());
        let source = match source {
            BufferSource::Combo => "combo",
            BufferSource::Ability => "opener",
            BufferSource::Character => "character",
            _ => "project",
        };
        return Some(format!("{}, from the {source}", cx.timebase().words(lifetime)));
    }
    let is_opening = match field {
        "open" => true,
        "close" => false,
        _ => return None,
    };
    let (window, source) = match TransitionKey::of(place) {
        Some(transition_key) if transition_key.from == Node::AnyStep => return Some("As each step's".into()),
        Some(transition_key) if transition_key.from == Node::Entry => {
            (transition_window(cx, place)?, "from the opener")
        }
        Some(_) => (transition_window(cx, place)?, "from the step"),
        None => {
            let ability = timeline(cx, place)?.ability;
            let (open, close) = ability.window_bounds(&Default::default());
            let source = match is_opening {
                true if ability.hits.is_empty() => "the start",
                true => "the last hit",
                false => "the montage's end",
            };
            (open..close, source)
        }
    };
    let time = if is_opening { window.start } else { window.end };
    Some(format!("{}, {source}", cx.timebase().words(time)))
}
