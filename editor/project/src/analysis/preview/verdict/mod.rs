//! What each press did and why, in a designer's words. The reasons are the runtime's.

mod failures;
mod places;

use combowright_runtime::assets::Fire;
use combowright_runtime::{AbilityId, ComboId, Event, EventKind, InputId, Library, NodeId, Time, TransitionRef, Use};

use crate::editing::graph::{Node, Wire};
use crate::{Key, Place, in_units};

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

/// How a wind-up ended, if this event ends one.
fn ending(event: &Event) -> Option<String> {
    Some(match event.kind {
        EventKind::ChargeReleased { held, charged: false, .. } => format!("Let go after {}: a tap.", in_units(held)),
        EventKind::ChargeReleased { held, level: 0, .. } => {
            format!("Let go after {}, short of level 1.", in_units(held))
        }
        EventKind::ChargeReleased { held, level, .. } => format!("Let go after {}, at level {level}.", in_units(held)),
        EventKind::ChargeCancelled { .. } => "It was cancelled.".into(),
        _ => return None,
    })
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
                let is_start = |event: &&Event| matches!(event.kind, EventKind::ChargeStarted { .. });
                if instant().any(|event| is_start(&event)) {
                    sentences.extend(events.iter().skip_while(|event| !is_start(event)).find_map(ending));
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
        let mut rest = events.iter().skip_while(|event| ending(event).is_none());
        let end = rest.next();
        sentences.extend(end.and_then(ending));
        let Some(&Event { t, kind: EventKind::ChargeReleased { charged, .. }, .. }) = end else {
            return (true, ("began a wind-up".into(), sentences.join(" "), self.charge()));
        };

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
}
