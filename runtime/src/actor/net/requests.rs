//! Requests: what a client asks its server to do, after it has matched an input and predicted the result.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::actor::candidates::Candidate;
use crate::actor::simulation::Simulation;
use crate::actor::state::State;
use crate::actor::transitions::TransitionMatch;
use crate::group::Membership;
use crate::{AbilityId, ComboId, EventKind, Reason, Time};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::actor) struct Request {
    /// The prediction key.
    pub key: u32,
    /// How many things that need no request the client had done in that instant. It only puts the two in order.
    pub after: u32,
    /// The serial of the press or release that it used.
    pub input_serial: Option<u32>,
    pub action: RequestedAction,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::actor) enum RequestedAction {
    /// `entry` is the place in the ability set.
    Activate {
        entry: usize,
        ability: AbilityId,
    },
    Transition(RequestedTransition),
    WindUp {
        tap_ability: Option<AbilityId>,
    },
    Release {
        held: Time,
    },
}

/// Names one of the candidates.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::actor) struct RequestedTransition {
    pub combo: ComboId,
    pub index: usize,
    pub from: AbilityId,
    /// How long after the window opened the input came, on the client.
    pub timing: Time,
}

impl RequestedAction {
    pub fn transition(&TransitionMatch { candidate, timing, .. }: &TransitionMatch) -> Self {
        let Candidate { combo, index, from, .. } = candidate;
        Self::Transition(RequestedTransition { combo, index, from, timing })
    }
}

impl RequestedTransition {
    pub fn names(&self, candidate: &Candidate) -> bool {
        candidate.combo == self.combo && candidate.index == self.index && candidate.from == self.from
    }
}

/// A request that the server has refused.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::actor) struct Rejection {
    pub key: u32,
    pub reason: Reason,
}

/// Who makes the matches of an instant.
pub(in crate::actor) enum Role<'a> {
    Standalone,
    /// A member of a group makes its own, as one that stands alone does.
    Member(&'a Membership<'a>),
    Client(&'a mut Predictions),
    Server(&'a mut RequestQueue),
}

/// The requests that a client has made in the present instant.
#[derive(Clone, Debug, Default)]
pub(in crate::actor) struct Predictions {
    pub requests: Vec<Request>,
    last_key: u32,
}

/// The requests that a server is deciding, and what it needs to decide them.
#[derive(Clone, Debug, Default)]
pub(in crate::actor) struct RequestQueue {
    /// How early or late a request may be.
    pub leniency: Time,
    /// The requests of one packet, which wait until the deadline to become valid.
    pub requests: VecDeque<Request>,
    pub deadline: Time,
    /// The recent states. Accepting a request clears them, so that none is ever used twice.
    pub history: VecDeque<PastState>,
    pub rejected: Vec<Rejection>,
}

#[derive(Clone, Debug)]
pub(in crate::actor) struct PastState {
    pub state: State,
    /// The instant that ended it.
    pub until: Time,
}

impl Simulation<'_> {
    /// Runs stage 4 of an instant, and says whether anything came of it. A server serves a request instead of matching.
    #[inline(always)]
    pub(in crate::actor) fn match_or_serve(&mut self) -> bool {
        if matches!(self.role, Role::Server(_)) {
            return self.serve_next_request();
        }
        let key_before = self.last_prediction_key();
        let acted = self.match_input() || self.cancel_by_movement();
        if acted && self.last_prediction_key() == key_before {
            self.unrequested_actions += 1;
        }
        acted
    }

    #[inline]
    fn last_prediction_key(&self) -> Option<u32> {
        if let Role::Client(predictions) = &self.role { Some(predictions.last_key) } else { None }
    }

    /// On a client, makes a request of what is about to be done with a buffered input.
    #[inline]
    pub(in crate::actor) fn predict(&mut self, buffer_index: Option<usize>, action: RequestedAction) {
        let Role::Client(predictions) = &mut self.role else { return };
        let key = predictions.last_key.wrapping_add(1);
        let used = buffer_index.map(|index| &self.state.controls.buffer[index]);
        let input_serial = used.filter(|used| !used.is_charged_release()).map(|used| used.serial);
        predictions.last_key = key;
        predictions.requests.push(Request { key, after: self.unrequested_actions, input_serial, action });
        self.emit(EventKind::Predicted { key });
    }

    /// How early or late a request may be. Only a server has any leniency.
    #[inline]
    pub(in crate::actor) fn leniency(&self) -> Time {
        if let Role::Server(queue) = &self.role { queue.leniency } else { Time::ZERO }
    }
}
