//! What came of a press that was used.

use combowright_runtime::assets::Fire;
use combowright_runtime::{Event, EventKind, PressUse, Time, TransitionRef};

use super::places::WindowEnd;
use super::{Explanation, Verdicts};
use crate::Key;
use crate::editing::graph::{Node, TransitionKey};

impl Verdicts<'_> {
    /// `events` begin with the press being used, after it `waited` in the buffer.
    pub(super) fn used(&self, used_for: PressUse, waited: Time, events: &[Event]) -> Explanation {
        let mut sentences = Vec::new();
        if waited > Time::ZERO {
            sentences.push(format!("Buffered for {}.", self.time(waited)));
        }
        match used_for {
            PressUse::Ability { ability, .. } => {
                sentences.extend(events.first().and_then(|used| self.cut_short_words(used.t)));
                let headline = format!("activated {}", self.library.name(ability));
                Explanation::success(headline, sentences.join(" "), Some(self.ability(ability).root()))
            }
            PressUse::Transition { transition, into_window, window, .. } => {
                let window = window.map_or("the window".into(), |length| format!("a {} window", self.time(length)));
                sentences.push(match into_window {
                    Time::ZERO => format!("Used at the start of {window}."),
                    _ => format!("{} into {window}.", self.time(into_window)),
                });
                self.took_transition(transition, sentences, events)
            }
            PressUse::WindUp { .. } => self.wound_up(sentences, events),
            PressUse::Chord { .. } => {
                Explanation::success("completed a chord", "", Some(Key::settings().at("chord_grace")))
            }
            _ => Explanation::success("went to the game", "It is a native input.", Some(Key::settings().at("inputs"))),
        }
    }

    fn took_transition(&self, transition: TransitionRef, mut sentences: Vec<String>, events: &[Event]) -> Explanation {
        let (key, transition_key) = TransitionKey::of_event(transition, self.library);
        let to = self.library.name(transition.to);
        let caused = caused_by_press(events);
        let is_queued = caused.iter().any(
            |event| matches!(event.kind, EventKind::TransitionQueued { transition: queued, .. } if queued == transition),
        );
        let leads_to_end = self.combo(&key).is_some_and(|combo| !combo.steps.contains_key(to));
        let headline = match transition_key.from {
            _ if is_queued => format!("queued {to}"),
            Node::Entry => format!("started {} with {to}", key.id),
            _ if leads_to_end => format!("completed {}", key.id),
            _ => format!("chained to {to}"),
        };
        sentences.extend(caused.iter().filter_map(|event| self.grant_words(event)));
        if is_queued {
            sentences.extend(self.queued_words(transition, events));
        }
        if let Some(start) = caused.iter().position(|event| matches!(event.kind, EventKind::ChargeStarted { .. })) {
            sentences.extend(events[1 + start..].iter().find_map(|event| self.wind_up_end_words(event)));
        }
        let is_denied =
            |event: &Event| matches!(event.kind, EventKind::AugmentRefused { .. } | EventKind::GrantWithheld { .. });
        let place = if caused.iter().any(is_denied) {
            transition_key.place(&key).at("grants")
        } else {
            self.window_field(transition, WindowEnd::Open)
        };
        Explanation::success(headline, sentences.join(" "), Some(place))
    }

    /// Explains a press that began a weapon's wind-up. It failed if the release swung nothing.
    fn wound_up(&self, mut sentences: Vec<String>, events: &[Event]) -> Explanation {
        let end = events.iter().position(|event| self.wind_up_end_words(event).is_some());
        sentences.extend(end.and_then(|end| self.wind_up_end_words(&events[end])));
        let Some(mut failure) = end.and_then(|end| self.failed_swing(&events[end..])) else {
            return Explanation::success("began a wind-up", sentences.join(" "), self.charge());
        };
        sentences.push(failure.detail);
        failure.detail = sentences.join(" ");
        failure
    }

    /// Why nothing was swung, if that is so. `events` begin with the end of the wind-up.
    fn failed_swing(&self, events: &[Event]) -> Option<Explanation> {
        let (end, later) = events.split_first()?;
        let EventKind::ChargeReleased { charged, .. } = end.kind else { return None };
        for event in later.iter().take_while(|event| event.t == end.t) {
            match event.kind {
                EventKind::SwingRefused { ability, reason, .. } => {
                    let obstacle = self.obstacle(reason, None, Some(ability));
                    return Some(Explanation {
                        headline: format!("wound up, but its swing {}", obstacle.headline),
                        ..obstacle
                    });
                }
                EventKind::AbilityActivated { .. }
                | EventKind::TransitionQueued { .. }
                | EventKind::TransitionFired { .. } => return None,
                _ => {}
            }
        }
        let (detail, place) = if charged {
            ("The charge has no swing, and no ability on this input could start.", self.charge())
        } else {
            ("No ability on this input could start.", Some(self.character().at("abilities")))
        };
        Some(Explanation::failure("wound up, but swung nothing", detail, place))
    }

    /// What an event says of a transition's grants.
    fn grant_words(&self, event: &Event) -> Option<String> {
        let library = self.library;
        Some(match event.kind {
            EventKind::AugmentEquipped { augment, stacks: 1, .. } => format!("It has {}.", library.name(augment)),
            EventKind::AugmentEquipped { augment, stacks, .. } => {
                format!("It has {} ×{stacks}.", library.name(augment))
            }
            EventKind::AugmentRefused { augment, .. } => format!("There was no slot for {}.", library.name(augment)),
            EventKind::GrantWithheld { transition, grant, .. } => {
                let grant = self.transition(transition)?.grants.get(grant)?;
                let augments: Vec<_> = grant.augments.iter().map(|granted| granted.augment.as_str()).collect();
                format!("It did not earn {}.", augments.join(" and "))
            }
            _ => return None,
        })
    }

    /// How a wind-up ended, if this event ends one.
    fn wind_up_end_words(&self, event: &Event) -> Option<String> {
        Some(match event.kind {
            EventKind::ChargeReleased { held, charged: false, .. } => {
                format!("Let go after {}: a tap.", self.time(held))
            }
            EventKind::ChargeReleased { held, level: 0, .. } => {
                format!("Let go after {}, short of level 1.", self.time(held))
            }
            EventKind::ChargeReleased { held, level, .. } => {
                format!("Let go after {}, at level {level}.", self.time(held))
            }
            EventKind::ChargeCancelled { .. } => "It was cancelled.".into(),
            _ => return None,
        })
    }

    /// What became of a transition that was queued.
    fn queued_words(&self, queued: TransitionRef, events: &[Event]) -> Option<String> {
        let is_at_close = self.transition(queued).is_some_and(|transition| transition.fire == Fire::WindowClose);
        let when = if is_at_close { ", as the window closed" } else { "" };
        events.iter().find_map(|event| match event.kind {
            EventKind::TransitionFired { transition, .. } if transition == queued => {
                Some(format!("It fired {} later{when}.", self.time(event.t - events[0].t)))
            }
            EventKind::TransitionDropped { transition, reason, .. } if transition == queued => {
                Some(format!("It never fired, since it {}.", self.obstacle(reason, Some(queued), None).headline))
            }
            _ => None,
        })
    }
}

/// The events after the first that share its instant, until the next press is used.
fn caused_by_press(events: &[Event]) -> &[Event] {
    let is_caused = |event: &&Event| event.t == events[0].t && !matches!(event.kind, EventKind::PressUsed { .. });
    let later = &events[1..];
    &later[..later.iter().take_while(is_caused).count()]
}
