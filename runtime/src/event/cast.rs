//! Who is who in a fight, and writing its events with their names.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fields::Named;
use super::{Event, FieldValue};
use crate::assets::{OutcomeEvent, Recording};
use crate::{Library, TargetId};

/// The names of the characters in a fight. The player is number 0, and the others follow in the order of their names,
/// so the order in which a recording lists them decides nothing.
///
/// A recording with no others has an empty cast, which writes an event just as the event itself does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cast {
    names: Vec<Arc<str>>,
}

impl Cast {
    /// The recording's own character.
    pub const PLAYER: TargetId = TargetId(0);
    /// Its name.
    pub const PLAYER_NAME: &str = "player";

    /// The cast of a recording.
    pub fn of(recording: &Recording) -> Self {
        if recording.others.is_empty() { Self::default() } else { Self::with_player(recording) }
    }

    /// The player and the others, even if there are none.
    pub(crate) fn with_player(recording: &Recording) -> Self {
        let mut names = vec![Arc::from(Self::PLAYER_NAME)];
        names.extend(recording.others.iter().map(|other| Arc::from(other.name.as_str())));
        names[1..].sort();
        Self { names }
    }

    /// Everyone, with their names.
    pub fn iter(&self) -> impl Iterator<Item = (TargetId, &str)> {
        (0..).map(TargetId).zip(self.names.iter().map(|name| &**name))
    }

    /// Someone's name.
    pub fn name(&self, actor: TargetId) -> Option<&str> {
        self.names.get(usize::try_from(actor.0).ok()?).map(|name| &**name)
    }

    /// Who has a name.
    pub fn find(&self, name: &str) -> Option<TargetId> {
        self.iter().find(|&(_, other)| other == name).map(|(actor, _)| actor)
    }

    /// As [`Event::visit_fields`], but `actor` is a name, and a `target` or an `attacker` is followed by its name.
    pub fn visit_fields<'a>(
        &'a self,
        event: &Event,
        library: &'a Library,
        mut visit: impl FnMut(&'static str, FieldValue<'a>),
    ) {
        if self.names.is_empty() {
            return event.visit_fields(library, visit);
        }
        event.visit_fields(library, |key, value| {
            let name = match value {
                FieldValue::Integer(number) => self.name(TargetId(number)).map(FieldValue::Text),
                _ => None,
            };
            match (key, name) {
                ("actor", Some(name)) => visit(key, name),
                ("target", Some(name)) => {
                    visit(key, value);
                    visit("target_name", name);
                }
                ("attacker", Some(name)) => {
                    visit(key, value);
                    visit("attacker_name", name);
                }
                _ => visit(key, value),
            }
        });
    }

    /// As [`Event::to_trace_line`], with names.
    pub fn trace_line(&self, event: &Event, library: &Library) -> String {
        // Writing text keys and plain values to memory cannot fail.
        serde_json::to_string(&Named((event, self), library)).unwrap_or_default()
    }

    /// As [`Event::to_json`], with names.
    pub fn to_json(&self, event: &Event, library: &Library) -> serde_json::Value {
        serde_json::to_value(Named((event, self), library)).unwrap_or_default()
    }

    /// An event as an accepted outcome holds it, if it holds that kind.
    pub fn outcome_of(&self, event: &Event, library: &Library) -> Option<OutcomeEvent> {
        let mut line = self.to_json(event, library);
        if let Some(unnamed) = line.get_mut("actor").filter(|actor| actor.is_number()) {
            *unnamed = unnamed.to_string().into();
        }
        OutcomeEvent::of_line(event, line)
    }
}
