//! A recording played by a client, a server and a proxy, with a seeded link between them.

mod attempt;
mod sweep;

use std::collections::VecDeque;
use std::sync::Arc;

use combowright_runtime::assets::{CueAction, Recording};
use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{Actor, Event, EventKind, Library, Playback, PlaybackError, Stage, Time};
pub use sweep::{Curve, Stress, Sweep};

/// It is reliable and ordered, so a loss arrives as a delay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// The round trip.
    pub ping: Time,
    /// Each message takes up to this much more or less than half of it.
    pub jitter: Time,
    /// The share of sendings that are lost, from 0 up to but not including 1.
    pub loss: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Client,
    Server,
    Proxy,
}

impl Side {
    pub fn word(self) -> &'static str {
        ["client", "server", "proxy"][self as usize]
    }
}

/// One message between the client and the server.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub from: Side,
    pub sent: Time,
    pub arrives: Time,
    /// Whether it holds a request, or the rejection of one.
    pub matters: bool,
}

pub struct NetRun {
    /// In the order of a clock that all three share.
    pub events: Vec<(Side, Event)>,
    pub flights: Vec<Flight>,
    pub end: Time,
    /// As they were left.
    pub client: Actor,
    pub server: Actor,
}

/// One direction of the link.
struct Wire {
    link: Link,
    delay: Time,
    random: fastrand::Rng,
    queue: VecDeque<(Time, Message)>,
}

impl Wire {
    fn send(&mut self, now: Time, message: Message) -> Time {
        let Link { ping, jitter, loss } = self.link;
        let mut arrives = now + (self.delay + jitter.scaled(2.0 * self.random.f64() - 1.0)).max(Time::ZERO);
        // A loss is noticed a round trip and a frame later.
        while self.random.f64() < loss.min(0.99) {
            arrives += ping + Time::from_millis(16);
        }
        self.queue.push_back_mut((arrives.max(self.queue.back().map_or(now, |&(last, _)| last)), message)).0
    }

    fn next(&self) -> Time {
        self.queue.front().map_or(Time::NEVER, |&(arrives, _)| arrives)
    }

    fn due(&mut self, now: Time) -> Option<Message> {
        self.queue.pop_front_if(|(arrives, _)| *arrives <= now).map(|(_, message)| message)
    }
}

impl NetRun {
    /// `limit` is the most instants and events. `attempt` picks among the links that the recording's seed allows.
    pub fn new(
        library: &Arc<Library>,
        recording: &Recording,
        link: Link,
        attempt: u64,
        limit: usize,
    ) -> Result<Self, PlaybackError> {
        // It refuses whatever a side would.
        Playback::new(library.clone(), recording)?;
        let actor = Actor::spawn(library.clone(), &recording.character, recording.seed, Time::ZERO)
            .map_err(PlaybackError::Character)?;
        let (mut client, mut server, mut proxy) =
            (Client::new(actor.clone()), Server::new(actor), Proxy::new(library.clone()));
        let (mut stage, half) = (Stage::new(library, &recording.target), Time::from_flicks(link.ping.flicks() / 2));
        let mut server_stage = stage.clone();
        server.set_ping(link.ping);
        for cue in &recording.inputs {
            match &cue.action {
                CueAction::Input(input) if crate::analysis::preview::strokes::is_players(cue) => {
                    _ = client.push(cue.t, input.clone())
                }
                CueAction::Input(input) => {
                    _ = (
                        server.push(cue.t, input.clone()),
                        (!cue.server_only).then(|| client.push(cue.t, input.clone())),
                    )
                }
                CueAction::Stage(change) => [Some(&mut server_stage), (!cue.server_only).then_some(&mut stage)]
                    .into_iter()
                    .flatten()
                    .for_each(|stage| stage.schedule(cue.t, change.clone())),
                _ => {}
            }
        }
        let mut random = fastrand::Rng::with_seed(recording.seed.wrapping_add(attempt));
        let [mut up, mut down, mut across] = [half, link.ping - half, link.ping - half].map(|delay| Wire {
            link,
            delay,
            random: random.fork(),
            queue: VecDeque::new(),
        });
        let last_cue = recording.inputs.iter().map(|cue| cue.t).max().unwrap_or_default();
        let last = recording.duration.unwrap_or(last_cue + Time::from_millis(60_000));
        let (mut events, mut flights, mut end, mut new) = (Vec::new(), Vec::new(), Time::ZERO, Vec::new());
        for instant in 0.. {
            let within = |next: Time| if next <= last { next } else { Time::NEVER };
            let arrival = up.next().min(down.next()).min(across.next());
            let now = arrival
                .min(within(client.actor().next_instant(&stage)))
                .min(within(server.next_instant(&server_stage)) + half);
            let is_quiet = arrival == Time::NEVER
                && client.actor().is_idle()
                && server.is_idle()
                && end >= last_cue + half
                && recording.duration.is_none();
            if now == Time::NEVER || is_quiet {
                break;
            }
            if instant + events.len() > limit {
                return Err(PlaybackError::Endless(now));
            }
            end = now;
            let mut take = |side, new: &mut Vec<Event>, shift: Time| {
                events.extend(new.drain(..).map(|mut event| {
                    event.t += shift;
                    (side, event)
                }))
            };

            // None of these messages can be refused: each side is the runtime's own.
            client.advance(now.min(last + Time::FLICK), &mut stage, &mut new);
            while let Some(message) = down.due(now) {
                _ = client.receive(message, &mut stage, &mut new);
            }
            client.advance(now.min(last) + Time::FLICK, &mut stage, &mut new);
            let matters = new.iter().any(|event| matches!(event.kind, EventKind::Predicted { .. }));
            flights.extend(client.messages().into_iter().map(|message| Flight {
                from: Side::Client,
                sent: now,
                arrives: up.send(now, message),
                matters,
            }));
            take(Side::Client, &mut new, Time::ZERO);

            while let Some(message) = up.due(now) {
                _ = server.receive(now - half, message);
            }
            server.advance((now - half).min(last) + Time::FLICK, &mut server_stage, &mut new);
            let matters = new.iter().any(|event| matches!(event.kind, EventKind::RequestRejected { .. }));
            flights.extend(server.messages().into_iter().map(|message| Flight {
                from: Side::Server,
                sent: now,
                arrives: down.send(now, message),
                matters,
            }));
            server.proxy_messages().into_iter().for_each(|message| _ = across.send(now, message));
            take(Side::Server, &mut new, half);

            while let Some(message) = across.due(now) {
                _ = proxy.receive(now, message, &mut new);
            }
            take(Side::Proxy, &mut new, Time::ZERO);
        }
        Ok(Self { events, flights, end, client: client.actor().clone(), server: server.actor().clone() })
    }

    pub fn of(&self, side: Side) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |(known, _)| *known == side).map(|(_, event)| event)
    }
}
