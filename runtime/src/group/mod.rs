//! Many characters that are advanced together, in a game with its own world.
//!
//! `agenda.rs` has who runs next, `instant.rs` what happens then, and `host.rs` what a member is told.

mod agenda;
mod host;
mod instant;
mod prefetch;
mod roster;
mod translate;

use rustc_hash::FxHashMap;

use self::agenda::Agenda;
pub(crate) use self::host::{Membership, Peers};
use self::instant::{GroupInstant, Landing};
use self::roster::Roster;
use crate::exchange::Mail;
use crate::{Actor, Error, Event, Host, Input, Projectile, TargetId, Time};

/// Characters that are advanced together. Clone it to save its whole state.
///
/// A blow from one member reaches another at its own instant, by the rules of a [`Fight`](crate::Fight). A member that
/// has nothing to do is not touched, so this is also the fastest way to advance a crowd.
///
/// One [`Host`] serves all the members, and [`Host::select`] tells it who is asking. It says who is in reach, by the ids
/// that the members were inserted under. For a target that is a member, the group itself answers [`Host::strike`],
/// [`Host::defence`], [`Host::affect`], [`Host::has_tag`] and [`Host::is_dead`], with the help of [`Host::bearing`] and
/// [`Host::damage`]. Every member runs an instant at the time of [`Host::next_change`].
///
/// ```
/// # use std::sync::Arc;
/// # use combowright_runtime::assets::Bundle;
/// # use combowright_runtime::*;
/// /// Two boxers, numbered 0 and 1, who are always in each other's reach.
/// struct Ring {
///     asking: TargetId,
/// }
///
/// impl Host for Ring {
///     fn select(&mut self, actor: TargetId) {
///         self.asking = actor;
///     }
///
///     fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
///         found.push(TargetId(1 - self.asking.0));
///     }
/// }
///
/// # let library = Arc::new(Library::new(&Bundle::from_json(r#"{
/// #     "format": 1,
/// #     "settings": {},
/// #     "abilities": { "Jab": { "montage": { "length": 0.5 }, "hits": [{ "at": 0.21, "damage": 8 }] } },
/// #     "characters": { "Boxer": { "abilities": [{ "ability": "Jab" }], "attributes": { "Health": 100 } } }
/// # }"#)?));
/// let mut boxers = Group::new();
/// for id in [TargetId(0), TargetId(1)] {
///     boxers.insert(id, Actor::spawn(library.clone(), "Boxer", id.0, Time::ZERO)?);
/// }
/// boxers.push(TargetId(0), Time::ZERO, Input::Activate("Jab".into()))?;
///
/// let mut events = Vec::new();
/// boxers.advance(Time::from_millis(500), &mut Ring { asking: TargetId(0) }, &mut events);
///
/// let taken = events.iter().find(|event| matches!(event.kind, EventKind::HitTaken { .. }));
/// assert_eq!(taken.map(|event| (event.actor, event.t)), Some((Some(TargetId(1)), Time::from_millis(210))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// This and `roster` are in the same order, which is also the order within an instant.
    actors: Vec<Actor>,
    roster: Roster,
    agenda: Agenda,
    mail: Mail,
    /// Those who wait for a change in the tags of another member, each with that member.
    /// A hash map keeps its room, where a tree would allocate as they come and go.
    watches: FxHashMap<TargetId, TargetId>,
    reached: Time,
    /// Two empty lists, which keep their allocations from one instant to the next.
    round_buffer: Vec<usize>,
    target_buffer: Vec<TargetId>,
    /// How many places of the agenda memory has been asked for.
    prefetched: usize,
}

impl Group {
    /// A group with no members, at time 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a member under an id of the game's choosing, and returns the one that had that id before.
    ///
    /// Whatever was due for it before [`Group::reached`] happens then. One whose own time is later takes no part
    /// until then.
    ///
    /// Members need not share a library, as when each takes a new bundle between its own moves. What passes between two
    /// such members goes by name.
    pub fn insert(&mut self, id: TargetId, actor: Actor) -> Option<Actor> {
        if let Some(member) = self.actor_mut(id) {
            return Some(std::mem::replace(member, actor));
        }
        self.actors.push(actor);
        self.roster.push(id);
        self.agenda.add_member();
        self.mail.add_inbox();
        None
    }

    /// Takes a member out.
    pub fn remove(&mut self, id: TargetId) -> Option<Actor> {
        let index = self.roster.index_of(id)?;
        let actor = self.actors.swap_remove(index);
        self.roster.swap_remove(index);
        self.agenda.swap_remove_member(index);
        self.mail.swap_remove_inbox(index);
        self.watches.remove(&id);
        actor.reach(self.reached);
        Some(actor)
    }

    /// One of the members.
    pub fn actor(&self, id: TargetId) -> Option<&Actor> {
        let actor = &self.actors[self.roster.index_of(id)?];
        actor.reach(self.reached);
        Some(actor)
    }

    /// One of the members, to change: to swap its library, say. Leave advancing it to the group.
    pub fn actor_mut(&mut self, id: TargetId) -> Option<&mut Actor> {
        let index = self.roster.index_of(id)?;
        self.agenda.ask_at_next_advance(index);
        let actor = &mut self.actors[index];
        actor.reach(self.reached);
        Some(actor)
    }

    /// All the members.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TargetId, &Actor)> {
        self.roster.ids().iter().zip(&self.actors).map(|(&id, actor)| {
            actor.reach(self.reached);
            (id, actor)
        })
    }

    /// The time that it has been advanced to, which is the earliest stamp that it accepts.
    pub fn reached(&self) -> Time {
        self.reached
    }

    /// Hands one member an input, as [`Actor::push`] does.
    #[inline]
    pub fn push(&mut self, id: TargetId, stamp: Time, input: Input) -> Result<(), Error> {
        let index = self.require(id)?;
        let actor = &mut self.actors[index];
        actor.reach(self.reached);
        if !actor.push_in_place(stamp, &input) {
            actor.push_to_list(stamp, input)?;
        }
        self.agenda.bring_forward(index, stamp);
        Ok(())
    }

    /// Runs every instant before `to` in the order of time, and adds what happened to `events`. Each event has its
    /// `actor`.
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) {
        if to <= self.reached {
            return;
        }
        let mut round = std::mem::take(&mut self.round_buffer);
        self.agenda.open(self.reached, to, &mut round);
        for (place, &index) in round.iter().enumerate() {
            self.prefetch_for_planning(&round[place..]);
            self.actors[index].reach(self.reached);
            self.plan(index, host);
        }
        round.clear();
        self.agenda.sort(self.reached, to);
        self.begin_prefetching();
        let mut next_present = self.reached;
        loop {
            let host_change = host.next_change().max(self.reached).max(next_present);
            let now = self.agenda.next_time().min(host_change);
            if now >= to {
                break;
            }
            self.agenda.take_due(now, &mut round);
            if now == host_change {
                round.clear();
                round.extend((0..self.actors.len()).filter(|&index| !self.actors[index].is_ahead_of(now)));
            }
            if round.is_empty() {
                // The host's change waits for someone to catch up with it.
                if now == host_change {
                    next_present = self.agenda.next_time();
                }
                continue;
            }
            self.reached = now + Time::FLICK;
            GroupInstant { group: self, now, is_host_change: now == host_change, landing: None, host, events }
                .run_and_plan(&mut round);
        }
        self.agenda.close();
        self.reached = to;
        self.round_buffer = round;
    }

    /// Ends the flight of a projectile that a member launched, as [`Actor::end_flight`] does.
    pub fn end_flight(
        &mut self,
        owner: TargetId,
        projectile: &Projectile,
        target: Option<TargetId>,
        host: &mut dyn Host,
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        let landing = Some(Landing { owner: self.require(owner)?, projectile, target });
        let now = self.reached - Time::FLICK;
        let mut round = std::mem::take(&mut self.round_buffer);
        GroupInstant { group: self, now, is_host_change: false, landing, host, events }.run_and_plan(&mut round);
        self.round_buffer = round;
        Ok(())
    }

    #[inline]
    fn require(&self, id: TargetId) -> Result<usize, Error> {
        self.roster.index_of(id).ok_or_else(|| nobody(id))
    }
}

#[cold]
fn nobody(id: TargetId) -> Error {
    Error::Unknown { kind: "actor", name: id.0.to_string() }
}
