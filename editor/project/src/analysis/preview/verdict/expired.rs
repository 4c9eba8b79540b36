//! Why a press expired: it was early or late, or another ability was playing.

use combowright_runtime::{AbilityId, Event, EventKind, InputId, Reason};

use super::places::WindowEnd;
use super::{Explanation, Verdicts};
use crate::editing::graph::Node;
use crate::wording::capitalised;
use crate::{AssetKind, Key};

impl Verdicts<'_> {
    pub(super) fn expired(&self, event: &Event) -> Option<Explanation> {
        let EventKind::PressExpired { input, pressed_at, reason, transition, ability, buffer, buffer_from, .. } =
            event.kind
        else {
            return None;
        };
        if transition.is_none()
            && let Some(early) = ability.and_then(|ability| self.early_cancel(reason, ability, event.t))
        {
            return Some(early);
        }
        let buffer_field = self.buffer_field(buffer_from, self.position_at(pressed_at));
        let ran_out = format!(
            "the buffer ({}, from the {}) ran out at {}.",
            self.time(buffer),
            buffer_from.word(),
            self.time(event.t)
        );
        Some(match reason {
            Reason::Early { by, .. } => {
                let opens = self.time(event.t + by);
                let detail = format!("The window opens at {opens}, {} after {ran_out}", self.time(by));
                let place = transition.map(|transition| self.window_field(transition, WindowEnd::Open));
                Explanation::failure(format!("expired {} too early", self.time(by)), detail, place.or(buffer_field))
            }
            Reason::Late { by, .. } => {
                let closed = self.time(pressed_at - by);
                let detail = format!("The window closed at {closed}.");
                let place = transition.map(|transition| self.window_field(transition, WindowEnd::Close));
                Explanation::failure(format!("came {} too late", self.time(by)), detail, place)
            }
            Reason::Busy { playing, by, .. } => {
                let waited = match by {
                    Some(by) => format!("It had {} to go when {ran_out}", self.time(by)),
                    None => capitalised(&ran_out),
                };
                self.missing_transition(playing, input, &waited).unwrap_or_else(|| {
                    Explanation::failure(
                        format!("expired while {} played", self.library.name(playing)),
                        waited,
                        buffer_field,
                    )
                })
            }
            _ => self.obstacle(reason, transition, ability),
        })
    }

    /// Explains a press during a step or an opener from which no transition on its input leads anywhere.
    fn missing_transition(&self, playing: AbilityId, input: InputId, waited: &str) -> Option<Explanation> {
        let nodes = self.nodes_left_from(playing);
        let mut first_broken = None;
        for (key, node) in &nodes {
            let Some(combo) = self.combo(key) else { continue };
            for (index, transition) in node.transitions(combo).iter().enumerate() {
                if transition.input.as_deref() != Some(self.library.name(input)) {
                    continue;
                }
                let to = &transition.to;
                let (detail, place) = match combo.steps.get(to) {
                    Some(step) if !self.library.bundle().abilities.contains_key(&step.ability) => (
                        format!("The step {to} plays \"{}\", which is not there.", step.ability),
                        Node::Step(to.clone()).place(key).at("ability"),
                    ),
                    None if !combo.ends.contains_key(to) => {
                        (format!("There is no step \"{to}\"."), node.transitions_place(key).at(index).at("to"))
                    }
                    _ => return None,
                };
                first_broken.get_or_insert(Explanation::failure("met a broken transition", detail, Some(place)));
            }
        }
        let (key, node) = nodes.first()?;
        let headline = format!("had no transition from {}", self.library.name(playing));
        let detail = format!("So it had to wait for the end. {waited}");
        Some(first_broken.unwrap_or(Explanation::failure(headline, detail, Some(node.place(key)))))
    }

    /// The nodes whose transitions leave the playing ability: its step's, and the handshakes that it opens.
    fn nodes_left_from(&self, playing: AbilityId) -> Vec<(Key, Node)> {
        let library = self.library;
        let name = library.name(playing);
        let position = self.position();
        let mut nodes = Vec::new();
        if let Some((combo, step)) = position.step.filter(|_| position.opener.is_some()) {
            let key = AssetKind::Combo.key(library.name(combo));
            let step = library.name(step);
            if self.combo(&key).and_then(|combo| combo.steps.get(step)).is_some_and(|step| *step.ability == *name) {
                nodes.push((key.clone(), Node::Step(step.into())));
                nodes.push((key, Node::AnyStep));
            }
        }
        for combo in library.bundle().abilities.get(name).into_iter().flat_map(|ability| &ability.combo.defaults) {
            nodes.push((AssetKind::Combo.key(combo), Node::Entry));
        }
        nodes
    }
}
