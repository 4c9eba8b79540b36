//! What each press did and why, in a designer's words. The reasons are the runtime's.

use combowright_runtime::assets::{Combo, Fire, Recipient, SetEntry, Transition};
use combowright_runtime::{
    AbilityId, BufferSource, ComboId, Event, EventKind, InputId, Library, NodeId, Reason, Time, TransitionRef, Use,
};

use crate::graph::{Node, Wire, direction_words};
use crate::words::number;
use crate::{AssetKind, Key, Place, in_units};

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub input: InputId,
    pub pressed_at: Time,
    /// When it was used, or expired.
    pub settled_at: Time,
    /// Whether anything came of it.
    pub worked: bool,
    pub headline: String,
    pub detail: String,
    /// The field that would change it.
    pub place: Option<Place>,
}

/// Reads a trace in order. It needs only the library, so it serves an exported bundle too.
pub struct Verdicts<'a> {
    library: &'a Library,
    character: &'a str,
    /// What had last happened when each event came, which says whose window and buffer it means.
    history: Vec<(Time, Context)>,
}

#[derive(Clone, Copy, Default)]
struct Context {
    ability: Option<AbilityId>,
    root: Option<AbilityId>,
    step: Option<(ComboId, NodeId)>,
}

type Words = (String, String, Option<Place>);

fn buffered(waited: Time) -> Option<String> {
    (waited > Time::ZERO).then(|| format!("Buffered for {}.", in_units(waited)))
}

impl<'a> Verdicts<'a> {
    pub fn new(library: &'a Library, character: &'a str) -> Self {
        Self { library, character, history: Vec::new() }
    }

    /// Takes in the first of these events, and gives its verdict if it settles a press. The rest are those that follow.
    pub fn read(&mut self, events: &[Event]) -> Option<Verdict> {
        let (event, mut context) = (events.first()?, self.context(Time::NEVER));
        let (input, pressed_at, worked, (headline, detail, place)) = match event.kind {
            EventKind::PressUsed { input, pressed_at, used_for: Use::WindUp { .. }, .. } => {
                let (worked, words) = self.wound_up(event.t - pressed_at, events);
                (input, pressed_at, worked, words)
            }
            EventKind::PressUsed { input, pressed_at, used_for, .. } => {
                (input, pressed_at, true, self.used(used_for, event.t - pressed_at, events))
            }
            EventKind::PressExpired { input, pressed_at, .. } => (input, pressed_at, false, self.expired(event)?),
            kind => {
                match kind {
                    EventKind::AbilityActivated { ability, beside: false, .. } => context.ability = Some(ability),
                    EventKind::ComboStarted { .. } => context.root = context.ability,
                    EventKind::ComboReset { .. } | EventKind::ComboCompleted { .. } => context.root = None,
                    EventKind::StepEntered { combo, step, .. } => context.step = Some((combo, step)),
                    _ => return None,
                }
                self.history.push((event.t, context));
                return None;
            }
        };
        let headline = format!("{} {headline}", self.library.name(input));
        Some(Verdict { input, pressed_at, settled_at: event.t, worked, headline, detail, place })
    }

    /// As it was just before a time.
    fn context(&self, time: Time) -> Context {
        self.history[..self.history.partition_point(|&(at, _)| at < time)]
            .last()
            .map(|&(_, context)| context)
            .unwrap_or_default()
    }

    fn used(&self, used_for: Use, waited: Time, events: &[Event]) -> Words {
        let library = self.library;
        let buffered = buffered(waited);
        match used_for {
            Use::Ability { ability, .. } => (
                format!("activated {}", library.name(ability)),
                buffered.unwrap_or_default(),
                Some(self.ability(ability).root()),
            ),
            Use::Transition { transition, into_window, window, .. } => {
                let (key, wire) = Wire::of_event(transition, library);
                let to = library.name(transition.to);
                let is_end = self.combo(&key).is_some_and(|combo| !combo.steps.contains_key(to));
                let is_queued = |event: &Event| matches!(event.kind, EventKind::TransitionQueued { transition: queued, .. } if queued == transition);
                let instant = || {
                    events
                        .iter()
                        .take_while(|event| event.t == events[0].t)
                        .skip(1)
                        .take_while(|event| !matches!(event.kind, EventKind::PressUsed { .. }))
                };
                let headline = match wire.from {
                    _ if instant().any(is_queued) => format!("queued {to}"),
                    Node::Entry => format!("started {} with {to}", key.id),
                    _ if is_end => format!("completed {}", key.id),
                    _ => format!("chained to {to}"),
                };
                let window = window.map_or("the window".into(), |length| format!("a {} window", in_units(length)));
                let timing = if into_window == Time::ZERO {
                    format!("Used at the start of {window}.")
                } else {
                    format!("{} into {window}.", in_units(into_window))
                };
                let mut sentences: Vec<_> = buffered.into_iter().chain([timing]).collect();
                sentences.extend(instant().filter_map(|event| self.consequence(event)));
                if instant().any(is_queued) {
                    sentences.extend(self.fate(transition, events));
                }
                let is_denied = |event: &Event| {
                    matches!(event.kind, EventKind::AugmentRefused { .. } | EventKind::GrantWithheld { .. })
                };
                let place = if instant().any(is_denied) {
                    wire.place(&key).at("grants")
                } else {
                    self.window(transition, "open", self.context(Time::NEVER))
                };
                (headline, sentences.join(" "), Some(place))
            }
            Use::Chord { .. } => ("completed a chord".into(), String::new(), Some(Key::settings().at("chord_grace"))),
            _ => ("went to the game".into(), "It is a native input.".into(), Some(Key::settings().at("inputs"))),
        }
    }

    /// A press that began a weapon's wind-up, and whether that was not let go in vain.
    fn wound_up(&self, waited: Time, events: &[Event]) -> (bool, Words) {
        let mut sentences = Vec::from_iter(buffered(waited));
        let mut rest = events.iter().skip_while(|event| {
            !matches!(event.kind, EventKind::ChargeReleased { .. } | EventKind::ChargeCancelled { .. })
        });
        let Some(&Event { t, kind: EventKind::ChargeReleased { held, charged, level, .. }, .. }) = rest.next() else {
            let is_cancelled = events.iter().any(|event| matches!(event.kind, EventKind::ChargeCancelled { .. }));
            sentences.extend(is_cancelled.then(|| "It was cancelled.".into()));
            return (true, ("began a wind-up".into(), sentences.join(" "), self.charge()));
        };
        sentences.push(match (charged, level) {
            (false, _) => format!("Let go after {}: a tap.", in_units(held)),
            (true, 0) => format!("Let go after {}, short of level 1.", in_units(held)),
            (true, _) => format!("Let go after {}, at level {level}.", in_units(held)),
        });
        let mut outcomes = rest.take_while(|event| event.t == t).filter_map(|event| match event.kind {
            EventKind::SwingRefused { ability, reason, .. } => Some(Err(self.obstacle(reason, None, Some(ability)))),
            EventKind::AbilityActivated { .. }
            | EventKind::TransitionQueued { .. }
            | EventKind::TransitionFired { .. } => Some(Ok(())),
            _ => None,
        });
        let (headline, cause, place) = match outcomes.next() {
            Some(Ok(())) => return (true, ("began a wind-up".into(), sentences.join(" "), self.charge())),
            Some(Err((headline, cause, place))) => (format!("wound up, but its swing {headline}"), cause, place),
            None => {
                let (cause, place) = match charged {
                    true => ("The charge has no swing, and no ability on this input could start.", self.charge()),
                    false => ("No ability on this input could start.", Some(self.character().at("abilities"))),
                };
                ("wound up, but swung nothing".into(), cause.into(), place)
            }
        };
        sentences.push(cause);
        (false, (headline, sentences.join(" "), place))
    }

    fn consequence(&self, event: &Event) -> Option<String> {
        Some(match event.kind {
            EventKind::AugmentEquipped { augment, stacks: 1, .. } => format!("It has {}.", self.library.name(augment)),
            EventKind::AugmentEquipped { augment, stacks, .. } => {
                format!("It has {} ×{stacks}.", self.library.name(augment))
            }
            EventKind::AugmentRefused { augment, .. } => {
                format!("There was no slot for {}.", self.library.name(augment))
            }
            EventKind::GrantWithheld { transition, grant, .. } => {
                let augments: Vec<_> = self
                    .transition(transition)?
                    .grants
                    .get(grant)?
                    .augments
                    .iter()
                    .map(|granted| granted.augment.as_str())
                    .collect();
                format!("It did not earn {}.", augments.join(" and "))
            }
            _ => return None,
        })
    }

    /// What became of a transition that was queued.
    fn fate(&self, queued: TransitionRef, events: &[Event]) -> Option<String> {
        events.iter().find_map(|event| match event.kind {
            EventKind::TransitionFired { transition, .. } if transition == queued => {
                let is_at_close =
                    self.transition(queued).is_some_and(|transition| transition.fire == Fire::WindowClose);
                Some(format!(
                    "It fired {} later{}.",
                    in_units(event.t - events[0].t),
                    if is_at_close { ", as the window closed" } else { "" }
                ))
            }
            EventKind::TransitionDropped { transition, reason, .. } if transition == queued => {
                Some(format!("It never fired, since it {}.", self.obstacle(reason, Some(queued), None).0))
            }
            _ => None,
        })
    }

    fn expired(&self, event: &Event) -> Option<Words> {
        let EventKind::PressExpired { input, pressed_at, reason, transition, ability, buffer, buffer_from, .. } =
            event.kind
        else {
            return None;
        };
        let (library, then) = (self.library, self.context(pressed_at + Time::FLICK));
        let (source, buffer_place) = self.buffer(buffer_from, then);
        let ran_out =
            format!("the buffer ({}, from the {source}) ran out at {} s.", in_units(buffer), number(event.t.seconds()));
        let now = self.context(Time::NEVER);
        Some(match reason {
            Reason::Early { by, .. } => (
                format!("expired {} too early", in_units(by)),
                format!("The window opens at {} s; {ran_out}", number((event.t + by).seconds())),
                transition.map(|transition| self.window(transition, "open", now)).or(buffer_place),
            ),
            Reason::Late { by, .. } => (
                format!("came {} too late", in_units(by)),
                format!("The window closed at {} s.", number((pressed_at - by).seconds())),
                transition.map(|transition| self.window(transition, "close", now)),
            ),
            Reason::Busy { playing, by, .. } => {
                let waited = by.map_or(crate::words::capitalised(&ran_out), |by| {
                    format!("It had {} to go when {ran_out}", in_units(by))
                });
                match self.deaf_node(playing, input, now) {
                    Some(node) => (
                        format!("had no transition from {}", library.name(playing)),
                        format!("So it had to wait for the end. {waited}"),
                        Some(node),
                    ),
                    None => (format!("expired while {} played", library.name(playing)), waited, buffer_place),
                }
            }
            _ => self.obstacle(reason, transition, ability),
        })
    }

    /// The step or the handshake that an ability plays as, if no transition from there is on an input.
    fn deaf_node(&self, playing: AbilityId, input: InputId, context: Context) -> Option<Place> {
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
        let mut transitions = nodes.iter().filter_map(|(key, node)| Some(node.transitions(self.combo(key)?))).flatten();
        let is_heard = transitions.any(|transition| transition.input.as_deref() == Some(library.name(input)));
        nodes.first().filter(|_| !is_heard).map(|(key, node)| node.place(key))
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
    fn obstacle(&self, reason: Reason, transition: Option<TransitionRef>, ability: Option<AbilityId>) -> Words {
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

    /// The field that opens or closes a transition's window.
    fn window(&self, transition: TransitionRef, end: &str, context: Context) -> Place {
        let (key, wire) = Wire::of_event(transition, self.library);
        let own =
            self.transition(transition).and_then(|own| if end == "open" { own.window.open } else { own.window.close });
        let step = context.step.map(|(_, step)| Node::Step(self.library.name(step).into()));
        let holder = match &wire.from {
            _ if own.is_some() => None,
            Node::Entry => context.ability.map(|ability| self.ability(ability).at("combo")),
            Node::AnyStep => step.map(|step| step.place(&key)),
            step => Some(step.place(&key)),
        };
        holder.unwrap_or_else(|| wire.place(&key)).at("window").at(end)
    }

    fn buffer(&self, source: BufferSource, context: Context) -> (&'static str, Option<Place>) {
        let combo = context.step.map(|(combo, step)| {
            (AssetKind::Combo.key(self.library.name(combo)), Node::Step(self.library.name(step).into()))
        });
        let sets_it = |ability: &AbilityId| {
            self.library
                .bundle()
                .abilities
                .get(self.library.name(*ability))
                .is_some_and(|ability| ability.combo.buffer_ttl >= Time::ZERO)
        };
        let holder = match source {
            BufferSource::Step => combo.map(|(key, step)| step.place(&key)),
            BufferSource::Combo => combo.map(|(key, _)| key.root()),
            BufferSource::Ability => context
                .root
                .into_iter()
                .chain(context.ability)
                .find(sets_it)
                .map(|ability| self.ability(ability).at("combo")),
            BufferSource::Character => Some(self.character().root()),
            _ => Some(Key::settings().root()),
        };
        (source.word(), holder.map(|holder| holder.at("buffer_ttl")))
    }

    fn ability(&self, ability: AbilityId) -> Key {
        AssetKind::Ability.key(self.library.name(ability))
    }

    fn character(&self) -> Key {
        AssetKind::Character.key(self.character)
    }

    fn combo(&self, key: &Key) -> Option<&'a Combo> {
        self.library.bundle().combos.get(&*key.id).map(|combo| &**combo)
    }

    fn transition(&self, transition: TransitionRef) -> Option<&'a Transition> {
        let (key, wire) = Wire::of_event(transition, self.library);
        wire.transition(self.combo(&key)?)
    }

    fn charge(&self) -> Option<Place> {
        Some(AssetKind::Weapon.key(self.library.bundle().characters.get(self.character)?.weapon.as_ref()?).at("charge"))
    }

    fn set_entry(&self, ability: &str) -> Option<Place> {
        let bundle = self.library.bundle();
        let find = |key: Key, entries: &[SetEntry]| {
            Some(key.at("abilities").at(entries.iter().position(|entry| *entry.ability == *ability)?))
        };
        let own = find(self.character(), &bundle.characters.get(self.character)?.abilities);
        own.or_else(|| {
            bundle.weapons.iter().find_map(|(id, weapon)| find(AssetKind::Weapon.key(id), &weapon.abilities))
        })
    }
}
