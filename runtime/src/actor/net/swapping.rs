//! Taking a new library while playing online.
//!
//! A request names ids, so the server must change library at the same place among the requests as its client did:
//!
//! 1. The server is given the library, and offers it to the client.
//! 2. The client swaps once it has the library too and is between moves, and says so.
//! 3. The server swaps when it has served all that came before that, and says so. Meanwhile later packets wait, and the
//!    client passes over the snapshots in the old library.

use std::collections::VecDeque;
use std::sync::Arc;

use super::message::{Body, InputPacket};
use super::{Client, Proxy, Server};
use crate::actor::IdRemap;
use crate::{Command, Error, Input, Library, Time};

/// How many libraries a server keeps for a client that has taken none of them.
const MOST_OFFERS: usize = 8;
/// How long a server lets a move go on that its client did not have when it swapped.
const PATIENCE: Time = Time::from_millis(1000);

/// The libraries that a server has yet to swap to.
#[derive(Clone, Debug, Default)]
pub(super) struct ServerSwaps {
    /// Those that the client has been offered, oldest first.
    offered: VecDeque<Arc<Library>>,
    /// Those that it has swapped to, oldest first.
    taken: VecDeque<ClientSwap>,
}

#[derive(Clone, Debug)]
struct ClientSwap {
    library: Arc<Library>,
    arrived: Time,
    /// The packets that followed it, each with when it arrived.
    packets: VecDeque<(Time, InputPacket)>,
}

impl ServerSwaps {
    /// The library of the client's next message, if the server does not have that yet.
    pub fn clients_library(&self) -> Option<&Arc<Library>> {
        self.taken.back().map(|swap| &swap.library)
    }

    /// Where the client's next packet must wait, if it must.
    pub fn waiting_packets(&mut self) -> Option<&mut VecDeque<(Time, InputPacket)>> {
        self.taken.back_mut().map(|swap| &mut swap.packets)
    }

    pub fn note_client_swap(&mut self, arrived: Time, fingerprint: u64) -> Result<(), Error> {
        let is_it = |library: &Arc<Library>| library.fingerprint() == fingerprint;
        let index = self.offered.iter().position(is_it).ok_or(Error::OtherBundle)?;
        let library = self.offered[index].clone();
        self.offered.drain(..=index);
        self.taken.push_back(ClientSwap { library, arrived, packets: VecDeque::new() });
        Ok(())
    }
}

impl Server {
    /// Moves the character to the library of a newer export, as [`Actor::swap_library`](crate::Actor::swap_library)
    /// does, once its client has done so. Call it each frame until it returns true: between the client's swap and the
    /// server's, the client's requests wait.
    pub fn swap_library(&mut self, library: &Arc<Library>) -> Result<bool, Error> {
        self.actor().character_in(library)?;
        let ServerSwaps { offered, taken } = &self.swaps;
        let newest = offered.back().or(taken.back().map(|swap| &swap.library)).unwrap_or(self.actor().library());
        if newest.fingerprint() != library.fingerprint() {
            self.offer(library);
        }
        self.follow_client()?;
        Ok(self.swaps.taken.is_empty() && self.actor().library().fingerprint() == library.fingerprint())
    }

    fn offer(&mut self, library: &Arc<Library>) {
        if self.swaps.offered.len() >= MOST_OFFERS {
            self.swaps.offered.pop_front();
        }
        self.swaps.offered.push_back(library.clone());
        self.send_to_client(Body::Offer(library.fingerprint()));
    }

    /// Makes the client's oldest swap, if everything before it has been served.
    fn follow_client(&mut self) -> Result<(), Error> {
        let authority = &mut self.authority;
        let now = authority.actor.schedule.reached();
        let has_served_all = authority.packets.is_empty() && !authority.is_deciding();
        let Some(swap) = self.swaps.taken.front_mut().filter(|swap| has_served_all && swap.arrived <= now) else {
            return Ok(());
        };
        if !authority.actor.swap_library(&swap.library)? {
            // A move that waits for a release would wait for ever, since that is among the later packets.
            if now - swap.arrived > PATIENCE {
                authority.actor.push(now, Input::Command(Command::CancelCharge))?;
                authority.actor.push(now, Input::Command(Command::CancelAbility))?;
            }
            return Ok(());
        }
        authority.packets = std::mem::take(&mut swap.packets);
        authority.packets_begun += 1;
        authority.queue.history.clear();
        authority.queue.rejected.clear();
        self.swaps.taken.pop_front();
        self.note_swap();
        Ok(())
    }
}

impl Client {
    /// Moves the character to the library of a newer export, as [`Actor::swap_library`](crate::Actor::swap_library)
    /// does, once the server has offered that same library. Call it each frame until it returns true.
    pub fn swap_library(&mut self, library: &Arc<Library>) -> Result<bool, Error> {
        self.actor.character_in(library)?;
        let old = self.actor.library.clone();
        if self.offer != Some(library.fingerprint()) {
            return Ok(old.fingerprint() == library.fingerprint());
        }
        if !self.actor.swap_library(library)? {
            return Ok(false);
        }
        self.offer = None;
        self.note_swap(&old);
        Ok(true)
    }
}

impl Proxy {
    /// Moves it to the library of a newer export, at once. It still reads messages in the library that it had before.
    ///
    /// If the server swapped first, some messages have been refused. [`Server::late_join_message`] makes up for those.
    pub fn swap_library(&mut self, library: &Arc<Library>) {
        if self.library.fingerprint() != library.fingerprint() {
            self.state = self.state.remapped(IdRemap { from: &self.library, to: library });
            self.previous_library = Some(std::mem::replace(&mut self.library, library.clone()));
        }
    }
}
