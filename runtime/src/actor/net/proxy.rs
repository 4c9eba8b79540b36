//! The role of everyone else: seeing a character without running it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::message::{Body, Message};
use crate::actor::IdRemap;
use crate::actor::in_progress::WindUp;
use crate::{AbilityId, Actor, ComboId, Error, Event, EventKind, InputId, LabelId, Library, NodeId, TagId, Time};

/// All that a proxy knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ProxyState {
    playing: Option<ProxyAbility>,
    /// Whether the last ability to end reached its length.
    last_ability_finished: bool,
    step: Option<ProxyStep>,
    charge: Option<ProxyCharge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct ProxyAbility {
    ability: AbilityId,
    /// The count that tells one activation from the next.
    activation: u64,
    play_rate: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct ProxyStep {
    combo: ComboId,
    step: NodeId,
    entered: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct ProxyCharge {
    input: InputId,
    began: Time,
    level: usize,
    effect: Option<TagId>,
    audio: Option<TagId>,
    socket: Option<LabelId>,
}

impl ProxyCharge {
    fn of(wind_up: &WindUp) -> Self {
        let level = wind_up.table.level(wind_up.level);
        Self {
            input: wind_up.input,
            began: wind_up.began,
            level: wind_up.level,
            effect: level.and_then(|level| level.effect),
            audio: level.and_then(|level| level.audio),
            socket: wind_up.table.socket,
        }
    }
}

impl ProxyState {
    pub fn of(actor: &Actor) -> Self {
        let state = &actor.state;
        Self {
            playing: state.playing().map(|playing| ProxyAbility {
                ability: playing.ability,
                activation: playing.activation,
                play_rate: playing.rate,
            }),
            last_ability_finished: state.last_ability_finished,
            step: state.active_combo.map(|combo| ProxyStep {
                combo: combo.combo,
                step: combo.step(&actor.library).node,
                entered: combo.step_entered,
            }),
            charge: state.wind_up.as_ref().map(ProxyCharge::of),
        }
    }

    /// The same in another library. What that lacks is over.
    pub fn remapped(&self, remap: IdRemap<'_>) -> Self {
        let playing = |playing: ProxyAbility| Some(ProxyAbility { ability: remap.id(playing.ability)?, ..playing });
        let step =
            |step: ProxyStep| Some(ProxyStep { combo: remap.id(step.combo)?, step: remap.id(step.step)?, ..step });
        let charge = |charge: ProxyCharge| {
            Some(ProxyCharge {
                input: remap.id(charge.input)?,
                effect: charge.effect.and_then(|tag| remap.id(tag)),
                audio: charge.audio.and_then(|tag| remap.id(tag)),
                socket: charge.socket.and_then(|label| remap.id(label)),
                ..charge
            })
        };
        Self {
            playing: self.playing.and_then(playing),
            last_ability_finished: self.last_ability_finished,
            step: self.step.and_then(step),
            charge: self.charge.and_then(charge),
        }
    }

    /// Reports what has ended since an older state, and then what has begun.
    fn emit_changes_since(&self, old: &Self, mut emit: impl FnMut(EventKind)) {
        let is_new_step = old.step != self.step;
        let is_new_ability = old.playing != self.playing;
        let is_new_charge = old.charge.map(|charge| charge.began) != self.charge.map(|charge| charge.began);
        if is_new_charge && old.charge.is_some() {
            emit(EventKind::ChargeCancelled {});
        }
        if is_new_step && let Some(ProxyStep { combo, step, .. }) = old.step {
            emit(EventKind::StepExited { combo, step });
        }
        if is_new_ability && let Some(ProxyAbility { ability, .. }) = old.playing {
            emit(EventKind::AbilityEnded { ability, cancelled: !self.last_ability_finished });
        }
        if is_new_ability && let Some(ProxyAbility { ability, play_rate, .. }) = self.playing {
            emit(EventKind::ability_activated(ability, play_rate, false));
        }
        if is_new_step && let Some(ProxyStep { combo, step, .. }) = self.step {
            emit(EventKind::StepEntered { combo, step });
        }
        let Some(ProxyCharge { input, level, effect, audio, socket, .. }) = self.charge else { return };
        if is_new_charge {
            emit(EventKind::ChargeStarted { input });
        }
        let previous = old.charge.filter(|_| !is_new_charge).map_or(0, |charge| charge.level);
        if level != previous {
            emit(EventKind::ChargeLevel { level, previous, effect, audio, socket });
        }
    }
}

/// Another player's character. It runs no combo logic: it knows the montage, the node and the charge level, and
/// never a phase.
#[derive(Clone, Debug)]
pub struct Proxy {
    pub(super) library: Arc<Library>,
    /// The library that it had before its last swap, which its server may still have.
    pub(super) previous_library: Option<Arc<Library>>,
    pub(super) state: ProxyState,
    next_sequence: u64,
}

impl Proxy {
    /// Makes a character that is doing nothing yet.
    pub fn new(library: Arc<Library>) -> Self {
        Self { library, previous_library: None, state: ProxyState::default(), next_sequence: 0 }
    }

    /// Takes a message from the server, and reports what has changed as of `now`. The end of a wind-up is always
    /// `ChargeCancelled`, and a swing that follows is an activation.
    pub fn receive(&mut self, now: Time, message: Message, events: &mut Vec<Event>) -> Result<(), Error> {
        let sequence = message.sequence;
        let previous = self.previous_library.as_ref().filter(|previous| message.is_for(previous));
        let Body::ProxyState(new) = message.into_body(previous.unwrap_or(&self.library), self.next_sequence..)? else {
            return Err(Error::Misdirected);
        };
        let new = previous.map_or(new, |from| new.remapped(IdRemap { from, to: &self.library }));
        new.emit_changes_since(&self.state, |kind| events.push(Event::new(now, kind)));
        self.state = new;
        self.next_sequence = sequence.saturating_add(1);
        Ok(())
    }

    /// The ability whose montage is playing.
    pub fn playing(&self) -> Option<AbilityId> {
        self.state.playing.map(|playing| playing.ability)
    }

    /// The running combo and its current step.
    pub fn step(&self) -> Option<(ComboId, NodeId)> {
        self.state.step.map(|current| (current.combo, current.step))
    }

    /// The level of the wind-up, if there is one.
    pub fn charge_level(&self) -> Option<usize> {
        self.state.charge.map(|charge| charge.level)
    }
}
