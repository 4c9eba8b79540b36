//! The role of everyone else: seeing a character without running it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::message::{Body, Message};
use crate::{AbilityId, Actor, ComboId, Error, Event, EventKind, InputId, LabelId, Library, NodeId, TagId, Time};

/// All that a proxy knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct View {
    /// The ability, the count that tells one activation from the next, and the play rate.
    playing: Option<(AbilityId, u64, f64)>,
    /// Whether the last ability to end reached its length.
    finished: bool,
    /// With when it was entered.
    step: Option<(ComboId, NodeId, Time)>,
    charge: Option<Charge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Charge {
    input: InputId,
    began: Time,
    level: usize,
    cues: (Option<TagId>, Option<TagId>, Option<LabelId>),
}

impl View {
    pub fn of(actor: &Actor) -> Self {
        let state = &actor.state;
        let charge = state.wind_up.as_ref().map(|wind_up| {
            let rung = wind_up.ladder.rung(wind_up.level);
            Charge {
                input: wind_up.input,
                began: wind_up.began,
                level: wind_up.level,
                cues: (rung.and_then(|rung| rung.effect), rung.and_then(|rung| rung.audio), wind_up.ladder.socket),
            }
        });
        Self {
            playing: state.playing().map(|run| (run.ability, run.activation, run.rate)),
            finished: state.finished,
            step: actor.step().zip(state.chain).map(|((combo, step), chain)| (combo, step, chain.entered)),
            charge,
        }
    }
}

/// Another player's character. It runs no combo logic: it knows the montage, the node and the charge level, and
/// never a phase.
#[derive(Clone, Debug)]
pub struct Proxy {
    library: Arc<Library>,
    view: View,
    next: u64,
}

impl Proxy {
    /// A character that is doing nothing yet.
    pub fn new(library: Arc<Library>) -> Self {
        Self { library, view: View::default(), next: 0 }
    }

    /// Takes a message from the server, and reports what has changed as of `now`. The end of a wind-up is always
    /// `ChargeCancelled`, and a swing that follows is an activation.
    pub fn receive(&mut self, now: Time, message: Message, events: &mut Vec<Event>) -> Result<(), Error> {
        let sequence = message.sequence;
        let Body::View(new) = message.open(&self.library, self.next..)? else { return Err(Error::Misdirected) };
        let old = std::mem::replace(&mut self.view, new);
        self.next = sequence.saturating_add(1);
        let (is_new_step, is_new_ability) = (old.step != new.step, old.playing != new.playing);
        let is_new_charge = old.charge.map(|charge| charge.began) != new.charge.map(|charge| charge.began);
        let previous = old.charge.filter(|_| !is_new_charge).map_or(0, |charge| charge.level);
        let changes = [
            old.charge.filter(|_| is_new_charge).map(|_| EventKind::ChargeCancelled {}),
            old.step.filter(|_| is_new_step).map(|(combo, step, _)| EventKind::StepExited { combo, step }),
            old.playing
                .filter(|_| is_new_ability)
                .map(|(ability, ..)| EventKind::AbilityEnded { ability, cancelled: !new.finished }),
            new.playing.filter(|_| is_new_ability).map(|(ability, _, play_rate)| EventKind::AbilityActivated {
                ability,
                play_rate,
                beside: false,
            }),
            new.step.filter(|_| is_new_step).map(|(combo, step, _)| EventKind::StepEntered { combo, step }),
            new.charge.filter(|_| is_new_charge).map(|charge| EventKind::ChargeStarted { input: charge.input }),
            new.charge.filter(|charge| charge.level != previous).map(
                |Charge { level, cues: (effect, audio, socket), .. }| EventKind::ChargeLevel {
                    level,
                    previous,
                    effect,
                    audio,
                    socket,
                },
            ),
        ];
        events.extend(changes.into_iter().flatten().map(|kind| Event { t: now, kind }));
        Ok(())
    }

    /// The ability whose montage is playing.
    pub fn playing(&self) -> Option<AbilityId> {
        self.view.playing.map(|(ability, ..)| ability)
    }

    /// The running combo and its current step.
    pub fn step(&self) -> Option<(ComboId, NodeId)> {
        self.view.step.map(|(combo, step, _)| (combo, step))
    }

    /// The level of the wind-up, if there is one.
    pub fn charge_level(&self) -> Option<usize> {
        self.view.charge.map(|charge| charge.level)
    }
}
