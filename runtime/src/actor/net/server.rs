//! The server's role.

use super::authority::Authority;
use super::message::{Body, InputPacket, Message, Snapshot};
use super::proxy::ProxyState;
use super::swapping::ServerSwaps;
use crate::actor::saving::encode;
use crate::{Actor, Error, Event, EventKind, Host, Input, Time};

/// The most by which a request may be early or late, however high the ping is.
pub(super) const MAX_LENIENCY: Time = Time::from_millis(80);
/// The most packets that may wait, and the most inputs or requests in one.
const FLOOD_LIMIT: usize = 1024;

/// The authority over one character. It never matches input itself: it checks what the client names.
#[derive(Clone, Debug)]
pub struct Server {
    pub(super) authority: Authority,
    pub(super) swaps: ServerSwaps,
    received: u64,
    /// When the game's own inputs are due.
    game_input_times: Vec<Time>,
    since_snapshot: SinceSnapshot,
    sent: u64,
    to_client: Vec<Message>,
    proxy_state: ProxyState,
    proxy_sequence: u64,
    to_proxies: Vec<Message>,
}

/// What has happened since the last snapshot that can make the client need another.
#[derive(Clone, Debug, Default)]
struct SinceSnapshot {
    game_acted: bool,
    /// An augment was granted or withheld.
    grant_decided: bool,
    was_busy: bool,
}

impl Server {
    /// Takes charge of a character, which the client has just as it is. A server does not capture: its client does.
    pub fn new(mut actor: Actor) -> Self {
        actor.stop_capture();
        Self {
            proxy_state: ProxyState::of(&actor),
            authority: Authority::new(actor),
            swaps: ServerSwaps::default(),
            received: 0,
            game_input_times: Vec::new(),
            since_snapshot: SinceSnapshot::default(),
            sent: 0,
            to_client: Vec::new(),
            proxy_sequence: 0,
            to_proxies: Vec::new(),
        }
    }

    /// The character.
    pub fn actor(&self) -> &Actor {
        &self.authority.actor
    }

    /// Sets the round trip, as the server measures it. A request may be that much early or late, up to 80 ms.
    pub fn set_ping(&mut self, ping: Time) {
        self.authority.queue.leniency = ping.clamp(Time::ZERO, MAX_LENIENCY);
    }

    /// Takes an input from the game, as [`Actor::push`] does.
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        self.authority.actor.push(stamp, input)?;
        self.game_input_times.push(stamp);
        Ok(())
    }

    /// Takes a message from the client, with when it arrived. One that is refused has no effect.
    pub fn receive(&mut self, arrived: Time, message: Message) -> Result<(), Error> {
        let library = self.swaps.clients_library().unwrap_or(self.actor().library());
        match message.into_body(library, self.received..=self.received)? {
            Body::Inputs(packet) => self.take_packet(arrived, packet)?,
            Body::Swapped(fingerprint) => self.swaps.note_client_swap(arrived, fingerprint)?,
            Body::Snapshot(_) | Body::ProxyState(_) | Body::Offer(_) => return Err(Error::Misdirected),
        }
        self.received += 1;
        Ok(())
    }

    fn take_packet(&mut self, arrived: Time, packet: InputPacket) -> Result<(), Error> {
        let packets = self.swaps.waiting_packets().unwrap_or(&mut self.authority.packets);
        if packets.len().max(packet.inputs.len()).max(packet.requests.len()) > FLOOD_LIMIT {
            return Err(Error::Flood);
        }
        packets.push_back((arrived, packet));
        Ok(())
    }

    /// As [`Actor::next_instant`].
    pub fn next_instant(&self, host: &dyn Host) -> Time {
        self.authority.next_instant(host)
    }

    /// Whether the character is idle, and no request waits.
    pub fn is_idle(&self) -> bool {
        let is_served = self.authority.packets.is_empty() && !self.authority.is_deciding();
        self.actor().is_idle() && is_served && self.swaps.clients_library().is_none()
    }

    /// As [`Actor::advance`].
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        loop {
            let first_new_event = events.len();
            let packets_before = self.authority.packets_begun;
            if !self.authority.step(to, host, events) {
                return;
            }
            self.since_snapshot.was_busy |= self.authority.packets_begun != packets_before;
            self.since_snapshot.game_acted |= self.take_due_game_inputs();
            self.since_snapshot.grant_decided |= events[first_new_event..].iter().any(is_grant_decision);
            self.update_proxies();
            if self.owes_snapshot() {
                self.send_snapshot();
            }
            self.since_snapshot.was_busy |= !self.actor().state.is_idle;
        }
    }

    /// Says whether the last instant applied an input from the game.
    fn take_due_game_inputs(&mut self) -> bool {
        let now = self.actor().state.now;
        let count_before = self.game_input_times.len();
        self.game_input_times.retain(|&due| due > now);
        self.game_input_times.len() < count_before
    }

    fn update_proxies(&mut self) {
        let state = ProxyState::of(self.actor());
        if state != self.proxy_state {
            self.proxy_state = state;
            self.proxy_sequence += 1;
            self.to_proxies.push(self.late_join_message());
        }
    }

    fn owes_snapshot(&self) -> bool {
        let SinceSnapshot { game_acted, grant_decided, was_busy } = self.since_snapshot;
        let has_rejected = !self.authority.queue.rejected.is_empty();
        // Jitter can change an outcome with no rejection, so the two also compare notes whenever things come to rest.
        let has_come_to_rest = was_busy && self.actor().state.is_idle;
        !self.authority.is_deciding() && (game_acted || grant_decided || has_rejected || has_come_to_rest)
    }

    fn send_snapshot(&mut self) {
        let snapshot = Snapshot {
            state: encode(&self.authority.actor.state),
            packets: self.authority.packets_begun,
            rejected: std::mem::take(&mut self.authority.queue.rejected),
            is_from_game: self.since_snapshot.game_acted,
        };
        self.send_to_client(Body::Snapshot(snapshot));
        self.since_snapshot = SinceSnapshot::default();
    }

    pub(super) fn send_to_client(&mut self, body: Body) {
        self.to_client.push(Message::new(self.actor().library(), self.sent, body));
        self.sent += 1;
    }

    /// Tells the client of a swap. It has passed over the snapshots since its own, so it is owed another.
    pub(super) fn note_swap(&mut self) {
        self.send_to_client(Body::Swapped(self.actor().library().fingerprint()));
        self.since_snapshot.game_acted = true;
        self.update_proxies();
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
    pub fn late_join_message(&self) -> Message {
        Message::new(self.actor().library(), self.proxy_sequence, Body::ProxyState(self.proxy_state))
    }

    /// The name that [`Server::late_join_message`] was released under.
    #[doc(hidden)]
    pub fn present_view(&self) -> Message {
        self.late_join_message()
    }
}

fn is_grant_decision(event: &Event) -> bool {
    matches!(event.kind, EventKind::AugmentEquipped { .. } | EventKind::GrantWithheld { .. })
}
