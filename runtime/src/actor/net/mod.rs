//! Playing over a network: the owning [`Client`] predicts, the [`Server`] decides, and a [`Proxy`] shows.
//!
//! There is no transport. Each role hands out [`Message`]s, which the game delivers reliably and in order.
//!
//! Spawn the client's and the server's [`Actor`](crate::Actor) alike, and run the server's clock for that character
//! half a ping behind the client's. A time then names the same moment of the character's life on both sides, and with
//! a steady ping the server plays exactly what the client did. An input from the game that both sides know of is pushed
//! on both; one that only the server is given reaches the client as a rollback.
//!
//! ```
//! # use std::sync::Arc;
//! # use combowright_runtime::{Actor, Input, Library, PreviewHost, Time, assets::Bundle};
//! use combowright_runtime::net::{Client, Message, Server};
//! # let library = Arc::new(Library::new(&Bundle::from_json(r#"{ "format": 1,
//! #     "settings": { "inputs": [{ "id": "Attack", "tag": "Input.Attack" }] },
//! #     "abilities": { "Jab": { "montage": { "length": 0.5 } } },
//! #     "characters": { "Boxer": { "abilities": [{ "ability": "Jab", "input": "Input.Attack" }] } } }"#)?));
//! # let mut host = PreviewHost::new(&library, &Default::default());
//! # let mut events = Vec::new();
//!
//! let boxer = Actor::spawn(library, "Boxer", 7, Time::ZERO)?;
//! let mut client = Client::new(boxer.clone());
//! let mut server = Server::new(boxer);
//! server.set_ping(Time::from_millis(60));
//!
//! client.push(Time::ZERO, Input::Press("Attack".into()))?;
//! client.advance(Time::from_millis(16), &mut host, &mut events);
//! for message in client.messages() {
//!     let bytes = message.to_bytes();
//!     server.receive(Time::ZERO, Message::from_bytes(&bytes)?)?;
//! }
//! server.advance(Time::from_millis(16), &mut host, &mut events);
//! assert_eq!(server.actor().playing(), client.actor().playing());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod authority;
mod client;
mod message;
mod proxy;
mod requests;
mod rollback;
mod rollback_events;
mod server;
mod swapping;
mod validation;

pub use client::Client;
pub use message::Message;
pub use proxy::Proxy;
pub(super) use requests::{RequestedAction, Role};
pub use server::Server;
