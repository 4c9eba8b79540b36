//! One direction of a simulated connection.

use std::collections::VecDeque;

use combowright_runtime::Time;
use combowright_runtime::net::Message;
use fastrand::Rng;

use super::Connection;

/// A loss is noticed a round trip and this much later.
const FRAME: Time = Time::from_millis(16);
/// With more loss than this, a message might never arrive.
const MOST_LOSS: f64 = 0.99;

/// Messages on their way from one machine to another. They arrive in the order in which they were sent.
pub(super) struct Channel {
    connection: Connection,
    /// How long a message takes with no jitter and no loss.
    delay: Time,
    random: Rng,
    in_flight: VecDeque<InFlight>,
}

struct InFlight {
    arrives: Time,
    message: Message,
}

impl Channel {
    pub fn new(connection: Connection, delay: Time, random: Rng) -> Self {
        Self { connection, delay, random, in_flight: VecDeque::new() }
    }

    /// Sends a message, and returns when it will arrive.
    pub fn send(&mut self, now: Time, message: Message) -> Time {
        let jitter = self.connection.jitter.scaled(2.0 * self.random.f64() - 1.0);
        let mut arrives = now + (self.delay + jitter).max(Time::ZERO);
        while self.random.f64() < self.connection.loss.min(MOST_LOSS) {
            arrives += self.connection.ping + FRAME;
        }
        if let Some(earlier) = self.in_flight.back() {
            arrives = arrives.max(earlier.arrives);
        }
        self.in_flight.push_back(InFlight { arrives, message });
        arrives
    }

    pub fn next_arrival(&self) -> Time {
        self.in_flight.front().map_or(Time::NEVER, |first| first.arrives)
    }

    /// The next message that has arrived by now.
    pub fn receive(&mut self, now: Time) -> Option<Message> {
        self.in_flight.pop_front_if(|first| first.arrives <= now).map(|first| first.message)
    }
}
