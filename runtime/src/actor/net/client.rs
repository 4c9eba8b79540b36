//! The owning client's role.

use std::collections::VecDeque;

use super::authority::Authority;
use super::message::{Body, InputPacket, Message, Snapshot};
use super::requests::{Predictions, Rejection, Role};
use super::rollback::{ReadOnlyHost, StateHash};
use super::rollback_events::emit_differences;
use super::server::MAX_LENIENCY;
use crate::actor::pending::{InputList, PlayerInput};
use crate::actor::saving::decode;
use crate::actor::schedule::Schedule;
use crate::actor::state::State;
use crate::{Actor, Error, Event, EventKind, Host, Input, Library, Time};

/// How long the client remembers what it did. A snapshot that takes longer to come cannot be replayed from exactly.
const HISTORY_LENGTH: Time = Time::from_millis(10_000);

/// A player's own character. It plays at once, as it would offline, and tells the server what it did.
#[derive(Clone, Debug)]
pub struct Client {
    pub(super) actor: Actor,
    /// The fingerprint of the library that the server would have it swap to.
    pub(super) offer: Option<u64>,
    /// How many of its swaps the server has yet to make.
    swaps_ahead: u32,
    predictions: Predictions,
    sent: u64,
    received: u64,
    /// The packets that a snapshot may not include yet.
    unacknowledged: VecDeque<SentPacket>,
    /// The game's own inputs that a snapshot may not include yet.
    game_inputs: InputList,
    /// The hash of the state after each recent instant.
    hashes: VecDeque<(Time, StateHash)>,
    outbox: Vec<Message>,
}

#[derive(Clone, Debug)]
struct SentPacket {
    sequence: u64,
    at: Time,
    packet: InputPacket,
}

impl Client {
    /// Predicts a character, which the server has just as it is.
    pub fn new(mut actor: Actor) -> Self {
        actor.state.ignores_window_overrides = !actor.library.bundle().settings.client_reads_overrides;
        actor.state.recorder = actor.interrupt_capture();
        Self {
            actor,
            offer: None,
            swaps_ahead: 0,
            predictions: Predictions::default(),
            sent: 0,
            received: 0,
            unacknowledged: VecDeque::new(),
            game_inputs: VecDeque::new(),
            hashes: VecDeque::new(),
            outbox: Vec::new(),
        }
    }

    /// The character.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// As [`Actor::start_capture`]. The capture is read from [`Client::actor`], and begins again after each rollback.
    pub fn start_capture(&mut self) {
        self.actor.start_capture();
    }

    /// As [`Actor::start_capture_for`].
    pub fn start_capture_for(&mut self, length: Time) {
        self.actor.start_capture_for(length);
    }

    /// As [`Actor::stop_capture`].
    pub fn stop_capture(&mut self) {
        self.actor.stop_capture();
    }

    /// As [`Actor::push`]. Presses, releases and directions are forwarded; the server must be given any other itself.
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        self.actor.push(stamp, input)
    }

    /// As [`Actor::advance`].
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        while let Some(now) = self.actor.find_instant_before(to, host, Role::Client(&mut self.predictions)) {
            let inputs = self.record_due_inputs(now);
            self.actor.run_instant(now, host, events, Role::Client(&mut self.predictions));
            let requests = std::mem::take(&mut self.predictions.requests);
            if !inputs.is_empty() || !requests.is_empty() {
                self.send(now, InputPacket { inputs, requests });
            }
            self.hashes.push_back((now, StateHash::of(&self.actor.state)));
            self.forget_before(now - HISTORY_LENGTH);
        }
        self.actor.schedule.reach(to);
    }

    /// Remembers the game's inputs of an instant, and returns the player's.
    fn record_due_inputs(&mut self, now: Time) -> Vec<PlayerInput> {
        let (first, of_list) = self.actor.schedule.pending.due(now);
        let mut of_player = Vec::from_iter(first);
        for input in of_list {
            match PlayerInput::of(input, &self.actor.library) {
                Some(input) => of_player.push(input),
                None => self.game_inputs.push_back((now, input.clone())),
            }
        }
        of_player
    }

    fn send(&mut self, now: Time, packet: InputPacket) {
        self.outbox.push(Message::new(&self.actor.library, self.sent, Body::Inputs(packet.clone())));
        self.unacknowledged.push_back(SentPacket { sequence: self.sent, at: now, packet });
        self.sent += 1;
    }

    /// Tells the server of a swap, and forgets what it had in the old library's ids.
    pub(super) fn note_swap(&mut self, old: &Library) {
        let library = &*self.actor.library;
        self.outbox.push(Message::new(old, self.sent, Body::Swapped(library.fingerprint())));
        self.sent += 1;
        self.swaps_ahead += 1;
        self.unacknowledged.clear();
        self.hashes.clear();
        self.game_inputs.retain(|(_, input)| input.check(library).is_ok());
        self.actor.state.ignores_window_overrides = !library.bundle().settings.client_reads_overrides;
    }

    fn forget_before(&mut self, oldest: Time) {
        while self.hashes.pop_front_if(|(at, _)| *at < oldest).is_some() {}
        while self.game_inputs.pop_front_if(|(at, _)| *at < oldest).is_some() {}
        while self.unacknowledged.pop_front_if(|sent| sent.at < oldest).is_some() {}
    }

    /// Takes the messages for the server.
    pub fn messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.outbox)
    }

    /// Takes a message from the server, as of the time that the client has been advanced to.
    ///
    /// If the server's character differs, the client takes it, plays on it what the server has not seen yet, and
    /// reports `RolledBack` and then the differences. While it replays it asks the host questions, but strikes nobody.
    pub fn receive(&mut self, message: Message, host: &mut dyn Host, events: &mut Vec<Event>) -> Result<(), Error> {
        let expected = self.received..=self.received;
        let is_ahead = self.swaps_ahead > 0;
        let body = match is_ahead {
            true => message.into_body_of_any_library(expected)?,
            false => message.into_body(&self.actor.library, expected)?,
        };
        match body {
            Body::Snapshot(_) if is_ahead => {}
            Body::Snapshot(snapshot) => return self.take_snapshot(&snapshot, host, events),
            Body::Offer(fingerprint) => self.offer = Some(fingerprint),
            Body::Swapped(_) if is_ahead => self.swaps_ahead -= 1,
            Body::Swapped(_) | Body::Inputs(_) | Body::ProxyState(_) => return Err(Error::Misdirected),
        }
        self.received += 1;
        Ok(())
    }

    fn take_snapshot(
        &mut self,
        snapshot: &Snapshot,
        host: &mut dyn Host,
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        let server_state = self.read_state(snapshot)?;
        self.received += 1;
        if server_state.now >= self.actor.schedule.reached() {
            return Err(Error::ServerAhead);
        }
        self.unacknowledged.retain(|sent| sent.sequence >= snapshot.packets);
        self.game_inputs.retain(|&(at, _)| at > server_state.now);
        if snapshot.rejected.is_empty() && self.had_predicted(&server_state) {
            return Ok(());
        }
        let replayed = self.replay_on(server_state, host);
        if self.must_roll_back(&replayed, snapshot) {
            self.roll_back(replayed, &snapshot.rejected, events);
        }
        Ok(())
    }

    fn read_state(&self, snapshot: &Snapshot) -> Result<Box<State>, Error> {
        let state: Box<State> = decode(&snapshot.state)?;
        let is_recent = self.actor.schedule.reached() - state.now <= Time::LIMIT;
        if !is_recent || !state.is_playable(&self.actor.library, state.now + Time::FLICK) {
            return Err(Error::Damaged);
        }
        Ok(state)
    }

    /// Whether the client's own state was the same as the server's, at the server's time.
    fn had_predicted(&self, server_state: &State) -> bool {
        let then = self.hashes.iter().rfind(|&&(at, _)| at <= server_state.now);
        then.is_some_and(|&(_, hash)| hash == StateHash::of(server_state))
    }

    /// Works out what the server will have by now, if it accepts what is on its way.
    fn replay_on(&self, state: Box<State>, host: &mut dyn Host) -> Box<State> {
        let mut schedule = Schedule::starting_at(state.now + Time::FLICK);
        schedule.pending = self.game_inputs.clone().into();
        let mut actor = Actor { library: self.actor.library.clone(), schedule, state };
        actor.plan_wake();
        let mut authority = Authority::new(actor);
        authority.queue.leniency = MAX_LENIENCY;
        authority.packets = self.unacknowledged.iter().map(|sent| (sent.at, sent.packet.clone())).collect();
        while authority.step(self.actor.schedule.reached(), &mut ReadOnlyHost(host), &mut Vec::new()) {}
        authority.actor.state
    }

    /// By itself, being a little ahead of the server or behind it is no reason to jump.
    fn must_roll_back(&self, replayed: &State, snapshot: &Snapshot) -> bool {
        let ours = StateHash::of(&self.actor.state);
        let theirs = StateHash::of(replayed);
        !snapshot.rejected.is_empty()
            || ours.resources != theirs.resources
            || (snapshot.is_from_game && ours.action != theirs.action)
    }

    fn roll_back(&mut self, mut replayed: Box<State>, rejected: &[Rejection], events: &mut Vec<Event>) {
        let now = self.actor.schedule.reached();
        let mut emit = |kind| events.push(Event::new(now, kind));
        for &Rejection { key, reason } in rejected {
            emit(EventKind::RequestRejected { key, reason });
        }
        emit(EventKind::RolledBack { key: rejected.first().map(|rejection| rejection.key) });
        emit_differences(&self.actor.library, &self.actor.state, &replayed, &mut emit);
        replayed.keep_client_parts(&self.actor.state);
        replayed.recorder = self.actor.interrupt_capture();
        self.actor.state = replayed;
        self.actor.wake_at_once();
        self.hashes.clear();
    }
}
