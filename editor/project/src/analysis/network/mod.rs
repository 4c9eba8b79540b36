//! A recording played by a client, a server and a proxy, over a simulated connection.

mod attempt;
mod channel;
mod sweep;

use std::sync::Arc;

use combowright_runtime::assets::{Cue, Recording};
use combowright_runtime::net::{Client, Proxy, Server};
use combowright_runtime::{Actor, Event, EventKind, Library, Playback, PlaybackError, PreviewHost, Time};
pub use sweep::{Curve, Stress, Sweep};

use self::channel::Channel;
use crate::analysis::preview::strokes::is_players;

/// How long a recording with no duration may run on after its last cue.
const RUN_ON: Time = Time::from_millis(60_000);

/// The quality of a connection. It is reliable and ordered, so a loss arrives as a delay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Connection {
    /// The time of a round trip.
    pub ping: Time,
    /// Each message takes up to this much more or less than half the ping.
    pub jitter: Time,
    /// The share of sendings that are lost, from 0 up to but not including 1.
    pub loss: f64,
}

/// One of the three machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Client,
    Server,
    Proxy,
}

impl Side {
    pub fn word(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Server => "server",
            Self::Proxy => "proxy",
        }
    }
}

/// One message between the client and the server.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub from: Side,
    pub sent: Time,
    pub arrives: Time,
    /// Whether it holds a request, or the rejection of one.
    pub has_request: bool,
}

/// A recording that has been played online.
pub struct OnlineReplay {
    /// Every side's events, timed by a clock that all three share.
    pub events: Vec<(Side, Event)>,
    pub flights: Vec<Flight>,
    pub end: Time,
    /// The character as each side left it.
    pub client: Actor,
    pub server: Actor,
}

impl OnlineReplay {
    /// Plays a recording. `attempt` varies the connection's luck, and `limit` is the most instants and events.
    pub fn new(
        library: &Arc<Library>,
        recording: &Recording,
        connection: Connection,
        attempt: u64,
        limit: usize,
    ) -> Result<Self, PlaybackError> {
        let mut game = OnlineGame::new(library, recording, connection, attempt)?;
        let mut instants = 0;
        while let Some(now) = game.next_instant() {
            if instants + game.events.len() > limit {
                return Err(PlaybackError::Endless(now));
            }
            game.run(now);
            instants += 1;
        }
        let client = game.client.actor().clone();
        let server = game.server.actor().clone();
        Ok(Self { events: game.events, flights: game.flights, end: game.now, client, server })
    }

    /// The events of one side.
    pub fn of(&self, side: Side) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |(known, _)| *known == side).map(|(_, event)| event)
    }
}

/// The three machines and the channels between them. No message can be refused, since each side is the runtime's own.
struct OnlineGame {
    client: Client,
    client_host: PreviewHost,
    server: Server,
    server_host: PreviewHost,
    proxy: Proxy,
    to_server: Channel,
    to_client: Channel,
    to_proxy: Channel,
    /// How far the server's clock runs behind the client's: half the ping.
    server_lag: Time,
    last_cue: Time,
    /// The last instant that a character may run.
    last_instant: Time,
    stops_when_idle: bool,
    now: Time,
    events: Vec<(Side, Event)>,
    flights: Vec<Flight>,
}

/// What the simulation leaves out of a recording, if it leaves out anything.
pub fn caveat(recording: &Recording) -> Option<&'static str> {
    if !recording.others.is_empty() {
        Some(
            "The network simulation plays only the recording's own character, against a stand-in. The others are left out.",
        )
    } else if recording.capture.is_some() {
        Some(
            "The network simulation plays only the inputs of a capture, against a stand-in. What the game did is left out.",
        )
    } else {
        None
    }
}

impl OnlineGame {
    fn new(
        library: &Arc<Library>,
        recording: &Recording,
        connection: Connection,
        attempt: u64,
    ) -> Result<Self, PlaybackError> {
        // A playback refuses whatever a side would.
        Playback::new(library.clone(), recording)?;
        let actor = Actor::spawn(library.clone(), &recording.character, recording.seed, Time::ZERO)
            .map_err(PlaybackError::Character)?;
        let host = PreviewHost::new(library, &recording.target);
        let server_lag = Time::from_flicks(connection.ping.flicks() / 2);
        let last_cue = recording.inputs.iter().map(|cue| cue.t).max().unwrap_or_default();
        let mut random = fastrand::Rng::with_seed(recording.seed.wrapping_add(attempt));
        let mut game = Self {
            client: Client::new(actor.clone()),
            client_host: host.clone(),
            server: Server::new(actor),
            server_host: host,
            proxy: Proxy::new(library.clone()),
            to_server: Channel::new(connection, server_lag, random.fork()),
            to_client: Channel::new(connection, connection.ping - server_lag, random.fork()),
            to_proxy: Channel::new(connection, connection.ping - server_lag, random.fork()),
            server_lag,
            last_cue,
            last_instant: recording.duration.unwrap_or(last_cue + RUN_ON),
            stops_when_idle: recording.duration.is_none(),
            now: Time::ZERO,
            events: Vec::new(),
            flights: Vec::new(),
        };
        game.server.set_ping(connection.ping);
        for cue in &recording.inputs {
            game.hand_over(cue);
        }
        Ok(game)
    }

    /// The player's cues go to the client alone. The game's go to both sides, unless they are marked for the server.
    fn hand_over(&mut self, cue: &Cue) {
        if is_players(cue) || !cue.server_only {
            _ = cue.dispatch(&mut self.client_host, |stamp, input| self.client.push(stamp, input));
        }
        if !is_players(cue) {
            _ = cue.dispatch(&mut self.server_host, |stamp, input| self.server.push(stamp, input));
        }
    }

    /// The next time at which a message arrives or a character has something to do, unless all is over.
    fn next_instant(&self) -> Option<Time> {
        let unless_too_late = |next: Time| if next <= self.last_instant { next } else { Time::NEVER };
        let arrival =
            self.to_server.next_arrival().min(self.to_client.next_arrival()).min(self.to_proxy.next_arrival());
        let client = unless_too_late(self.client.actor().next_instant(&self.client_host));
        let server = unless_too_late(self.server.next_instant(&self.server_host)) + self.server_lag;
        let is_idle = arrival == Time::NEVER
            && self.client.actor().is_idle()
            && self.server.is_idle()
            && self.client_host.is_idle()
            && self.server_host.is_idle()
            && self.now >= self.last_cue + self.server_lag;
        let next = arrival.min(client).min(server);
        (next < Time::NEVER && !(is_idle && self.stops_when_idle)).then_some(next)
    }

    fn run(&mut self, now: Time) {
        self.now = now;
        self.run_client();
        self.run_server();
        let mut events = Vec::new();
        while let Some(message) = self.to_proxy.receive(now) {
            _ = self.proxy.receive(now, message, &mut events);
        }
        self.keep(Side::Proxy, events, Time::ZERO);
    }

    fn run_client(&mut self) {
        let now = self.now;
        let mut events = Vec::new();
        self.client.advance(now.min(self.last_instant + Time::FLICK), &mut self.client_host, &mut events);
        while let Some(message) = self.to_client.receive(now) {
            _ = self.client.receive(message, &mut self.client_host, &mut events);
        }
        self.client.advance(now.min(self.last_instant) + Time::FLICK, &mut self.client_host, &mut events);
        let has_request = events.iter().any(|event| matches!(event.kind, EventKind::Predicted { .. }));
        for message in self.client.messages() {
            let arrives = self.to_server.send(now, message);
            self.flights.push(Flight { from: Side::Client, sent: now, arrives, has_request });
        }
        self.keep(Side::Client, events, Time::ZERO);
    }

    fn run_server(&mut self) {
        let now = self.now;
        let server_now = now - self.server_lag;
        let mut events = Vec::new();
        while let Some(message) = self.to_server.receive(now) {
            _ = self.server.receive(server_now, message);
        }
        self.server.advance(server_now.min(self.last_instant) + Time::FLICK, &mut self.server_host, &mut events);
        let has_request = events.iter().any(|event| matches!(event.kind, EventKind::RequestRejected { .. }));
        for message in self.server.messages() {
            let arrives = self.to_client.send(now, message);
            self.flights.push(Flight { from: Side::Server, sent: now, arrives, has_request });
        }
        for message in self.server.proxy_messages() {
            self.to_proxy.send(now, message);
        }
        self.keep(Side::Server, events, self.server_lag);
    }

    /// Keeps a side's events, moved onto the shared clock.
    fn keep(&mut self, side: Side, events: Vec<Event>, lag: Time) {
        for mut event in events {
            event.t += lag;
            self.events.push((side, event));
        }
    }
}
