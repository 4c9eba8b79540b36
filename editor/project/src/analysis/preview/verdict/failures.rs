//! Why a press came to nothing.

use combowright_runtime::assets::Recipient;
use combowright_runtime::{AbilityId, Event, EventKind, InputId, Reason, Time, TransitionRef};

use super::{Context, Verdicts, Words};
use crate::editing::graph::{Node, Wire, direction_words};
use crate::wording::number;
use crate::{AssetKind, Timebase, in_units};

impl Verdicts<'_> {
    pub(super) fn expired(&self, event: &Event) -> Option<Words> {
        let EventKind::PressExpired { input, pressed_at, reason, transition, ability, buffer, buffer_from, .. } =
            event.kind
        else {
            return None;
        };
        let (library, then) = (self.library, self.context(pressed_at + Time::FLICK));
        let (source, buffer_place) = self.buffer(buffer_from, then);
        let ran_out =
            format!("the buffer ({}, from the {source}) ran out at {} s.", in_units(buffer), number(event.t.seconds()));
        let (now, timebase) = (self.context(Time::NEVER), Timebase::new(library.bundle().settings.frame_rate));
        Some(match reason {
            Reason::Early { by, .. } => (
                format!("expired {} too early", in_units(by)),
                format!(
                    "The window opens at {} s, {} after {ran_out}",
                    number((event.t + by).seconds()),
                    timebase.in_frames(by)
                ),
                transition.map(|transition| self.window(transition, "open", now)).or(buffer_place),
            ),
            Reason::Late { by, .. } => (
                format!("came {} too late", in_units(by)),
                format!(
                    "The window closed {} before, at {} s.",
                    timebase.in_frames(by),
                    number((pressed_at - by).seconds())
                ),
                transition.map(|transition| self.window(transition, "close", now)),
            ),
            Reason::Busy { playing, by, .. } => {
                let waited = by.map_or(crate::wording::capitalised(&ran_out), |by| {
                    format!("It had {} to go when {ran_out}", in_units(by))
                });
                self.missing_link(playing, input, now, &waited).unwrap_or((
                    format!("expired while {} played", library.name(playing)),
                    waited,
                    buffer_place,
                ))
            }
            _ => self.obstacle(reason, transition, ability),
        })
    }

    /// For an ability that plays as a step or a handshake from which no transition on an input leads anywhere.
    fn missing_link(&self, playing: AbilityId, input: InputId, context: Context, waited: &str) -> Option<Words> {
        let (library, ability) = (self.library, self.library.name(playing));
        let step = context
            .step
            .map(|(combo, step)| (AssetKind::Combo.key(library.name(combo)), library.name(step)))
            .filter(|(key, step)| {
                context.root.is_some()
                    && self
                        .combo(key)
                        .and_then(|combo| combo.steps.get(*step))
                        .is_some_and(|step| *step.ability == *ability)
            });
        let own =
            step.into_iter().flat_map(|(key, step)| [(key.clone(), Node::Step(step.into())), (key, Node::AnyStep)]);
        let opened = library.bundle().abilities.get(ability)?.combo.defaults.iter();
        let nodes: Vec<_> = own.chain(opened.map(|combo| (AssetKind::Combo.key(combo), Node::Entry))).collect();
        let mut broken = None;
        for (key, node, combo) in nodes.iter().filter_map(|(key, node)| Some((key, node, self.combo(key)?))) {
            for (index, transition) in node
                .transitions(combo)
                .iter()
                .enumerate()
                .filter(|(_, transition)| transition.input.as_deref() == Some(library.name(input)))
            {
                let to = &transition.to;
                broken.get_or_insert(match combo.steps.get(to) {
                    Some(step) if !library.bundle().abilities.contains_key(&step.ability) => (
                        format!("The step {to} plays \"{}\", which is not there.", step.ability),
                        Node::Step(to.clone()).place(key).at("ability"),
                    ),
                    None if !combo.ends.contains_key(to) => {
                        (format!("There is no step \"{to}\"."), node.transitions_place(key).at(index).at("to"))
                    }
                    _ => return None,
                });
            }
        }
        let (key, node) = nodes.first()?;
        Some(match broken {
            Some((cause, place)) => ("met a broken transition".into(), cause, Some(place)),
            None => (
                format!("had no transition from {ability}"),
                format!("So it had to wait for the end. {waited}"),
                Some(node.place(key)),
            ),
        })
    }

    /// Why a server rejected a request, to follow "the server says that it".
    pub fn rejection(&self, reason: Reason) -> String {
        match reason {
            Reason::Early { by, .. } => format!("was still {} early", in_units(by)),
            Reason::Late { .. } => "came too late".into(),
            Reason::Busy { playing, .. } => format!("came while {} played", self.library.name(playing)),
            Reason::NoInput { .. } => "had no input to use".into(),
            Reason::Unavailable { .. } => "does not lead from where the character was".into(),
            Reason::Claim { claimed, measured, .. } => {
                format!("claimed a hold of {}, against {} measured", in_units(claimed), in_units(measured))
            }
            _ => self.obstacle(reason, None, None).0.replace(" for It", ""),
        }
    }

    /// Any reason but timing.
    pub(super) fn obstacle(
        &self,
        reason: Reason,
        transition: Option<TransitionRef>,
        ability: Option<AbilityId>,
    ) -> Words {
        let library = self.library;
        let wire = transition.map(|transition| Wire::of_event(transition, library));
        let step = wire
            .as_ref()
            .zip(transition)
            .and_then(|((key, _), transition)| self.combo(key)?.steps.get(library.name(transition.to)));
        let gated =
            ability.map(|ability| self.ability(ability)).or(step.map(|step| AssetKind::Ability.key(&step.ability)));
        let asker = wire.map(|(key, wire)| wire.place(&key)).or_else(|| self.set_entry(library.name(ability?)));
        let goal = transition
            .map(|transition| library.name(transition.to))
            .or(gated.as_ref().map(|key| &*key.id))
            .unwrap_or("It");
        let asked = |field| asker.as_ref().map(|place| place.at(field));
        let gate =
            |fields: &[&str]| gated.as_ref().map(|key| fields.iter().fold(key.root(), |place, &field| place.at(field)));
        let words = |headline: &str, detail: String, place| (headline.to_owned(), detail, place);
        match reason {
            Reason::Outranked { winner, .. } => {
                let priority = |transition| self.transition(transition).map_or(0, |transition| transition.priority);
                let (key, wire) = Wire::of_event(winner, library);
                let detail = match transition.map(priority) {
                    Some(own) if own < priority(winner) => {
                        format!("Its priority is {}, against {own} for {goal}.", priority(winner))
                    }
                    Some(_) => "That came first, and only a higher priority takes its place.".into(),
                    None => "That was queued.".into(),
                };
                (
                    format!("lost to {}", library.name(winner.to)),
                    detail,
                    asked("priority").or(Some(wire.place(&key).at("priority"))),
                )
            }
            Reason::Direction { needs, held, .. } => words(
                "had the wrong direction",
                format!("{goal} needs {}, and the stick was {}.", direction_words(needs), direction_words(held)),
                asked("direction"),
            ),
            Reason::Chord { needs, .. } => {
                words("lacked its chord", format!("{goal} needs {} held too.", library.name(needs)), asked("chords"))
            }
            Reason::Motion { .. } => words(
                "lacked its motion",
                format!("The directions for {goal} were not entered in time."),
                asked("motion"),
            ),
            Reason::AwaitsHold { .. } => {
                words("did nothing by itself", format!("{goal} listens for its hold or its release."), asked("kind"))
            }
            Reason::TagQuery { of, tag, present, .. } => {
                let (who, field) =
                    if of == Recipient::Target { ("target", "target_tags") } else { ("character", "tags") };
                let detail = tag
                    .map(|tag| format!("The {who} {} {}.", if present { "had" } else { "lacked" }, library.name(tag)));
                (format!("failed the tag test for {goal}"), detail.unwrap_or_default(), asked(field))
            }
            Reason::Condition { .. } => {
                (format!("did not meet the condition for {goal}"), String::new(), asked("requires"))
            }
            Reason::RequiredTag { tag, .. } => (
                format!("lacked {}", library.name(tag)),
                format!("{goal} requires that tag."),
                gate(&["tags", "required"]),
            ),
            Reason::BlockedTag { tag, .. } => (
                format!("was blocked by {}", library.name(tag)),
                format!("{goal} cannot activate with that tag."),
                gate(&["tags", "blocked"]),
            ),
            Reason::ChargeBlocked { tag, .. } => (
                format!("was blocked by {}", library.name(tag)),
                "The weapon's charge cannot begin with that tag.".into(),
                self.charge(),
            ),
            Reason::Cost { attribute, needs, has, .. } => {
                let attribute = library.name(attribute);
                (
                    format!("lacked {attribute}"),
                    format!("{goal} costs {}, and the character had {}.", number(needs), number(has)),
                    gate(&["cost", attribute]),
                )
            }
            Reason::Cooldown { left, .. } => {
                words("was stopped by a cooldown", format!("{goal} had {} to go.", in_units(left)), gate(&["cooldown"]))
            }
            Reason::WindingUp { .. } => words(
                "expired during a wind-up",
                "Only an ability that interrupts can end one.".into(),
                gate(&["interrupts"]),
            ),
            Reason::Interrupted { .. } => words("was overtaken", "Something else took over first.".into(), asker),
            Reason::Dead { .. } => {
                words("came while the character was dead", String::new(), Some(self.character().at("respawn")))
            }
            _ => words(
                "did nothing",
                "No ability and no transition listened for it.".into(),
                Some(self.character().at("abilities")),
            ),
        }
    }
}
