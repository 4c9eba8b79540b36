//! Binding a number to a property or to a value of the blackboard, and why some cannot be.

use combowright_runtime::assets::{Action, Augment, Mutation};
use combowright_runtime::builtin;
use serde_json::{Value, json};

use super::{Reaction, node_of};
use crate::wording::same_tag;
use crate::{Edit, Place, Pointer, Project, Refusal};

/// Something that a number can be bound to.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Property(String),
    /// A key of the blackboard, and the trigger or the action that writes it.
    Blackboard {
        key: String,
        writer: Place,
    },
}

impl Source {
    pub fn tag(&self) -> &str {
        match self {
            Self::Property(tag) | Self::Blackboard { key: tag, .. } => tag,
        }
    }
}

/// The key of the blackboard that an action writes, if any.
pub fn written_key(action: &Action) -> Option<&str> {
    match action {
        Action::Write { key, .. } => Some(key),
        Action::FindTargets { .. } => Some(builtin::TARGET_COUNT),
        Action::DealDamage { .. } => Some(builtin::DAMAGE_DEALT),
        _ => None,
    }
}

/// The keys that a number can find on its group's blackboard, in the order in which they are written. Each comes with
/// the index of the action that writes it, or none for the event's magnitude.
pub fn blackboard_at<'a>(augment: &'a Augment, number: &Pointer) -> Vec<(&'a str, Option<usize>)> {
    let segments = number.segments();
    let index = |list: &str, at: usize| {
        segments.get(at + 1).filter(|_| segments[at].key() == Some(list)).and_then(|segment| segment.index())
    };
    let Some(group) = index("events", 0).and_then(|group| augment.events.get(group)) else { return Vec::new() };
    let earlier = group.actions.iter().enumerate().take(index("actions", 2).unwrap_or_default());
    let written = earlier.filter_map(|(index, action)| Some((written_key(action)?, Some(index))));
    [(builtin::MAGNITUDE, None)].into_iter().chain(written).collect()
}

/// The edit that binds the number at a place, or why it cannot be bound to that.
pub fn bind(project: &Project, number: &Place, source: &Source) -> Result<Edit, Refusal> {
    let refusal = |reason: &str| Err(Refusal(reason.into()));
    let Some((augment, value)) = project.augment(&number.key.id).zip(project.value(number)) else {
        return refusal("That number no longer exists.");
    };
    let mutation = node_of(number)
        .filter(|node| Reaction::of(node).is_none())
        .and_then(|node| augment.mutations.get(node.pointer.split_last()?.1.index()?));
    match (mutation, source) {
        (Some(Mutation::Attribute { .. }), _) => return refusal("A change to an attribute cannot be bound."),
        (Some(Mutation::Property { target, .. }), Source::Property(tag)) if same_tag(target, tag) => {
            return refusal("A mutation cannot read the property that it changes.");
        }
        (Some(_), Source::Blackboard { .. }) => {
            return refusal("A mutation runs before any event, so it can read only a property.");
        }
        (None, Source::Blackboard { key, writer }) => check_blackboard(augment, number, key, writer)?,
        _ => {}
    }
    let mut binding = in_full(value);
    binding["bind"] = json!(source.tag());
    Ok(Edit::Set(number.clone(), binding))
}

fn check_blackboard(augment: &Augment, number: &Place, key: &str, writer: &Place) -> Result<(), Refusal> {
    let action = writer.pointer.segments().get(3).and_then(|segment| segment.index());
    let on_blackboard = blackboard_at(augment, &number.pointer);
    let last_writer = on_blackboard.iter().rfind(|(other, _)| same_tag(other, key)).map(|&(_, action)| action);
    let reason = match Reaction::of(number) {
        Some(Reaction::Listener(_)) => "A reaction that counts has no blackboard, so it can read only a property.",
        row if row != Reaction::of(writer) => {
            "Each row has a blackboard of its own, so this value cannot leave its row."
        }
        _ if last_writer == Some(action) => return Ok(()),
        _ if on_blackboard.iter().any(|&(_, earlier)| earlier == action) => {
            "A later action writes over that value first."
        }
        _ => "That value is not written until after this number is read.",
    };
    Err(Refusal(reason.into()))
}

/// The edit that makes a number its own again.
pub fn unbind(project: &Project, number: &Place) -> Option<Edit> {
    project.value(number)?["bind"].is_string().then(|| Edit::Remove(number.at("bind")))
}

/// A bindable number as an object, however it is written.
fn in_full(number: &Value) -> Value {
    if number.is_object() { number.clone() } else { json!({ "value": number }) }
}
