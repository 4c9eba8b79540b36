//! The server's role.

use super::authority::Authority;
use super::message::{Body, Message, Snapshot};
use super::proxy::View;
use crate::actor::saving::sealed;
use crate::{Actor, Error, Event, EventKind, Host, Input, Time};

pub(super) const LENIENCY: Time = Time::from_millis(80);
/// The most turns that may wait, and the most inputs or requests in one.
const FLOOD: usize = 1024;

/// The authority over one character. It never matches input itself: it checks what the client names.
#[derive(Clone, Debug)]
pub struct Server {
    authority: Authority,
    received: u64,
    /// When the game's own inputs are due.
    from_game: Vec<Time>,
    /// Why the client is owed a snapshot.
    game_acted: bool,
    gained: bool,
    was_busy: bool,
    snapshots: u64,
    to_client: Vec<Message>,
    view: (u64, View),
    to_proxies: Vec<Message>,
}

impl Server {
    /// Takes charge of a character, which the client has just as it is.
    pub fn new(actor: Actor) -> Self {
        Self {
            view: (0, View::of(&actor)),
            authority: Authority::new(actor),
            received: 0,
            from_game: Vec::new(),
            game_acted: false,
            gained: false,
            was_busy: false,
            snapshots: 0,
            to_client: Vec::new(),
            to_proxies: Vec::new(),
        }
    }

    /// The character.
    pub fn actor(&self) -> &Actor {
        &self.authority.actor
    }

    /// The round trip, as the server measures it. A request may be that much early or late, up to 80 ms.
    pub fn set_ping(&mut self, ping: Time) {
        self.authority.desk.leniency = ping.clamp(Time::ZERO, LENIENCY);
    }

    /// An input from the game, as [`Actor::push`] takes it.
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        self.authority.actor.push(stamp, input).map(|()| self.from_game.push(stamp))
    }

    /// Takes a message from the client, with when it arrived. One that is refused has no effect.
    pub fn receive(&mut self, arrived: Time, message: Message) -> Result<(), Error> {
        let Body::Turn(turn) = message.open(self.actor().library(), self.received..=self.received)? else {
            return Err(Error::Misdirected);
        };
        if self.authority.waiting.len().max(turn.inputs.len()).max(turn.requests.len()) > FLOOD {
            return Err(Error::Flood);
        }
        self.received += 1;
        self.authority.waiting.push_back((arrived, turn));
        Ok(())
    }

    /// As [`Actor::next_instant`].
    pub fn next_instant(&self, host: &dyn Host) -> Time {
        self.authority.next_instant(host)
    }

    /// Whether the character is idle, and no request waits.
    pub fn is_idle(&self) -> bool {
        self.actor().is_idle() && self.authority.waiting.is_empty() && !self.authority.is_deciding()
    }

    /// As [`Actor::advance`].
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        loop {
            let (before, begun) = (events.len(), self.authority.begun);
            if !self.authority.step(to, host, events) {
                return;
            }
            let now = self.actor().state.now;
            self.game_acted |= self.from_game.extract_if(.., |&mut due| due <= now).count() > 0;
            self.gained |= events[before..]
                .iter()
                .any(|event| matches!(event.kind, EventKind::AugmentEquipped { .. } | EventKind::GrantWithheld { .. }));
            self.was_busy |= self.authority.begun != begun;
            self.report();
        }
    }

    fn report(&mut self) {
        let (view, is_resting) = (View::of(self.actor()), self.actor().state.resting);
        if view != self.view.1 {
            self.view = (self.view.0 + 1, view);
            self.to_proxies.push(self.present_view());
        }
        // Jitter can change an outcome with no rejection, so the two also compare notes whenever things come to rest.
        let is_owed =
            self.game_acted || self.gained || !self.authority.desk.rejected.is_empty() || (self.was_busy && is_resting);
        if is_owed && !self.authority.is_deciding() {
            let snapshot = Snapshot {
                state: sealed(&self.authority.actor.state),
                turns: self.authority.begun,
                rejected: std::mem::take(&mut self.authority.desk.rejected),
                is_from_game: self.game_acted,
            };
            self.to_client.push(Message::new(self.actor().library(), self.snapshots, Body::Snapshot(snapshot)));
            (self.snapshots, self.game_acted, self.gained, self.was_busy) = (self.snapshots + 1, false, false, false);
        }
        self.was_busy |= !is_resting;
    }

    /// Takes the messages for the owning client.
    pub fn messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.to_client)
    }

    /// Takes the messages for everyone else who sees the character.
    pub fn proxy_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.to_proxies)
    }

    /// The first message for a proxy that joins late.
    pub fn present_view(&self) -> Message {
        Message::new(self.actor().library(), self.view.0, Body::View(self.view.1))
    }
}
