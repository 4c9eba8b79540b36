//! The owning client's role.

use std::collections::VecDeque;

use super::authority::Authority;
use super::message::{Body, Forwarded, Message, Snapshot, Turn};
use super::requests::{Predictions, Role};
use super::rollback::{Bystander, Standing, retell};
use super::server::LENIENCY;
use crate::actor::agenda::{Agenda, Pending};
use crate::actor::saving::unsealed;
use crate::actor::state::State;
use crate::{Actor, Error, Event, EventKind, Host, Input, Time};

/// How long the client remembers what it did. A snapshot that takes longer to come cannot be caught up from exactly.
const MEMORY: Time = Time::from_millis(10_000);

/// A player's own character. It plays at once, as it would offline, and tells the server what it did.
#[derive(Clone, Debug)]
pub struct Client {
    actor: Actor,
    predictions: Predictions,
    sent: u64,
    received: u64,
    /// What a snapshot may not take in yet: turns by their sequence, and the game's inputs.
    turns: VecDeque<(u64, Time, Turn)>,
    from_game: Pending,
    /// How things stood from each of its recent instants.
    standings: VecDeque<(Time, Standing)>,
    outbox: Vec<Message>,
}

impl Client {
    /// Predicts a character, which the server has just as it is.
    pub fn new(mut actor: Actor) -> Self {
        actor.state.ignores_overrides = !actor.library.bundle().settings.client_reads_overrides;
        Self {
            actor,
            predictions: Predictions::default(),
            sent: 0,
            received: 0,
            turns: VecDeque::new(),
            from_game: VecDeque::new(),
            standings: VecDeque::new(),
            outbox: Vec::new(),
        }
    }

    /// The character.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// As [`Actor::push`]. Presses, releases and directions are forwarded; the server must be given any other itself.
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        self.actor.push(stamp, input)
    }

    /// As [`Actor::advance`].
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        while let Some(now) = self.actor.find_instant_before(to, host, Role::Client(&mut self.predictions)) {
            let mut turn = Turn::default();
            for (_, input) in self.actor.agenda.pending.iter().take_while(|&&(stamp, _)| stamp <= now) {
                match Forwarded::of(input, &self.actor.library) {
                    Some(forwarded) => turn.inputs.push(forwarded),
                    None => self.from_game.push_back((now, input.clone())),
                }
            }
            self.actor.run(now, host, events, Role::Client(&mut self.predictions));
            let Actor { library, state, .. } = &self.actor;
            turn.requests = std::mem::take(&mut self.predictions.requests);
            if !(turn.inputs.is_empty() && turn.requests.is_empty()) {
                self.outbox.push(Message::new(library, self.sent, Body::Turn(turn.clone())));
                self.turns.push_back((self.sent, now, turn));
                self.sent += 1;
            }
            self.standings.push_back((now, Standing::of(state)));
            while self.standings.pop_front_if(|(at, _)| now - *at > MEMORY).is_some() {}
            while self.from_game.pop_front_if(|(at, _)| now - *at > MEMORY).is_some() {}
            while self.turns.pop_front_if(|(_, at, _)| now - *at > MEMORY).is_some() {}
        }
        self.actor.agenda.reach(to);
    }

    /// Takes the messages for the server.
    pub fn messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.outbox)
    }

    /// Takes a message from the server, as of the time that the client has been advanced to.
    ///
    /// If the server's character differs, the client takes it, plays on it what the server has not seen yet, and reports
    /// `RolledBack` and then the differences. While it catches up it asks the host questions, but strikes nobody.
    pub fn receive(&mut self, message: Message, host: &mut dyn Host, events: &mut Vec<Event>) -> Result<(), Error> {
        let Body::Snapshot(Snapshot { state, turns, rejected, is_from_game }) =
            message.open(&self.actor.library, self.received..=self.received)?
        else {
            return Err(Error::Misdirected);
        };
        let state: Box<State> = unsealed(&state)?;
        let is_recent = self.actor.agenda.reached - state.now <= Time::LIMIT;
        if !is_recent || !state.is_playable(&self.actor.library, state.now + Time::FLICK) {
            return Err(Error::Damaged);
        }
        self.received += 1;
        if state.now >= self.actor.agenda.reached {
            return Err(Error::ServerAhead);
        }
        self.turns.retain(|&(sequence, ..)| sequence >= turns);
        self.from_game.retain(|&(at, _)| at > state.now);
        let then = self.standings.iter().rfind(|&&(at, _)| at <= state.now).map(|&(_, standing)| standing);
        if rejected.is_empty() && then == Some(Standing::of(&state)) {
            return Ok(());
        }
        let (mut new, old) = (self.caught_up(state, host), &self.actor.state);
        let (ours, theirs) = (Standing::of(old), Standing::of(&new));
        // By itself, being a little ahead of the server or behind it is no reason to jump.
        if rejected.is_empty() && ours.has == theirs.has && (ours.does == theirs.does || !is_from_game) {
            return Ok(());
        }
        let mut emit = |kind| events.push(Event { t: self.actor.agenda.reached, kind });
        rejected.iter().for_each(|&(key, reason)| emit(EventKind::RequestRejected { key, reason }));
        emit(EventKind::RolledBack { key: rejected.first().map(|&(key, _)| key) });
        retell(&self.actor.library, old, &new, &mut emit);
        // The buttons are the player's, whatever the server made of them. A charge that waits for its window is not.
        let charged: Vec<_> = new.controls.buffer.iter().filter(|entry| entry.is_charged()).cloned().collect();
        (new.controls, new.ignores_overrides) = (old.controls.clone(), old.ignores_overrides);
        new.controls.buffer.retain(|entry| !entry.is_charged());
        new.controls.buffer.extend(charged);
        new.wind_up.iter_mut().for_each(|wind_up| wind_up.released |= new.controls.held(wind_up.input).is_none());
        new.keep_struck_targets(old);
        new.resting = false;
        self.actor.agenda.wake_at_once();
        self.standings.clear();
        self.actor.state = new;
        Ok(())
    }

    /// What the server will have by now, if it takes what is on its way.
    fn caught_up(&self, state: Box<State>, host: &mut dyn Host) -> Box<State> {
        let library = self.actor.library.clone();
        let agenda = Agenda { pending: self.from_game.clone(), ..Agenda::starting_at(state.now + Time::FLICK) };
        let mut actor = Actor { library, agenda, state };
        actor.plan_wake();
        let mut authority = Authority::new(actor);
        authority.desk.leniency = LENIENCY;
        authority.waiting = self.turns.iter().map(|(_, at, turn)| (*at, turn.clone())).collect();
        while authority.step(self.actor.agenda.reached, &mut Bystander(host), &mut Vec::new()) {}
        authority.actor.state
    }
}
