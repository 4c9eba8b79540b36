//! Wording that several panels share.

use combowright_project::editing::graph::{Node, TransitionKey};
use combowright_project::wording::number;
use combowright_project::{Place, Project, Segment, Timebase, parse_number};
use combowright_runtime::Time;
use serde_json::Value;

/// Gives the modifier keys in a help text the names that they have on this system.
pub fn with_key_names(context: &egui::Context, text: &str) -> String {
    match context.os() {
        egui::os::OperatingSystem::Mac => text.replace("Ctrl", "Cmd").replace("Alt+", "Option+"),
        _ => text.into(),
    }
}

/// Writes a time with its sign, as in "+3f".
pub fn signed_frames(timebase: Timebase, time: Time) -> String {
    format!("{}{}", if time > Time::ZERO { "+" } else { "" }, timebase.words(time))
}

pub fn advantage_words(timebase: Timebase, advantage: Time) -> String {
    if advantage > Time::ZERO {
        format!("A true combo: at its earliest, the next hit lands with {} of hitstun left.", timebase.words(advantage))
    } else {
        format!(
            "Not a true combo: even at its earliest, the target is free {} before the next hit.",
            timebase.words(Time::ZERO - advantage)
        )
    }
}

/// Reads a number, or a percentage as its share of 1.
pub fn parse_amount(text: &str) -> Result<f64, String> {
    text.strip_suffix('%').map_or_else(|| parse_number(text), |percent| Ok(parse_number(percent)? / 100.0))
}

/// The first name or number in a value, to stand for it.
pub fn value_summary(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(value) => number(value.as_f64().unwrap_or_default()),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Object(fields) => {
            fields.values().map(value_summary).find(|value_summary| !value_summary.is_empty()).unwrap_or_default()
        }
        Value::Array(items) => items.iter().map(value_summary).collect::<Vec<_>>().join(", "),
        Value::Null => String::new(),
    }
}

/// Joins names as "a, b, c". A long list gives its first few and how many more there are.
pub fn listed(things: impl IntoIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 6;
    let names: Vec<_> = things.into_iter().map(|thing| thing.to_string()).collect();
    let rest = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    names[..names.len().min(SHOWN)].join(", ") + &rest
}

/// Names a place in words, as in "second › Phases › Active end", without the asset.
pub fn path_words(project: &Project, place: &Place) -> String {
    let fields = project
        .document(&place.key)
        .and_then(|document| document.shape().trace(document.json_around(&place.pointer), &place.pointer))
        .map(|(fields, _)| fields)
        .unwrap_or_default();
    let node = Node::of(place);
    let transition_key = TransitionKey::of(place);
    let holder = transition_key
        .as_ref()
        .map(|transition_key| transition_key.place(&place.key))
        .or(node.as_ref().map(|node| node.place(&place.key)));
    let mut words: Vec<_> = node
        .iter()
        .map(|node| node.title().to_owned())
        .chain(transition_key.map(|transition_key| format!("Transition {}", transition_key.index + 1)))
        .collect();
    for (index, segment) in
        place.pointer.segments().iter().enumerate().skip(holder.map_or(0, |holder| holder.pointer.segments().len()))
    {
        match (fields.get(index).copied().flatten(), segment, words.last_mut()) {
            (Some(field), ..) => words.push(field.title.clone()),
            (None, Segment::Index(item), Some(list)) => *list = format!("{list} {}", item + 1),
            (None, segment, _) => words.extend(segment.key().map(String::from)),
        }
    }
    words.join(" › ")
}
