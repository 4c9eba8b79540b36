//! The runtime's character in each of its roles, with what waits for the game to take it.

use std::collections::VecDeque;
use std::sync::Arc;

use combowright_runtime::net::{Client, Message, Proxy, Server};
use combowright_runtime::{
    Actor, Cast, Event, Fight, Group, Host, Input, Library, Playback, PreviewHost, TargetId, Time,
};

use crate::abilities::Loadout;
use crate::boundary::{CallResult, refused, wrong_role};
use crate::event_queue::EventQueue;
use crate::handle::nobody;

/// Which character of a fight or a group is meant. `None` is the whole, or a character that is on its own.
pub(crate) type Member = Option<TargetId>;

#[derive(Clone)]
pub(crate) enum Role {
    Standalone(Actor),
    Client(Box<Client>),
    Server(Box<Server>),
    Proxy(Box<Proxy>),
    Recording(Box<Playback>),
    Fight(Box<Fight>),
    Group(Box<Group>),
    Loadout(Box<Loadout>),
}

pub(crate) struct Character {
    /// For a group, the one that it was made with.
    pub library: Arc<Library>,
    pub role: Role,
    /// Whether a member of its group has ever played another library.
    pub has_other_libraries: bool,
    /// The host for a game that gives none.
    pub default_host: Box<PreviewHost>,
    pub events: EventQueue,
    pub outboxes: Box<Outboxes>,
}

/// The messages that the game has not taken yet.
#[derive(Clone, Default)]
pub(crate) struct Outboxes {
    pub to_peer: VecDeque<Message>,
    pub to_proxies: VecDeque<Message>,
}

impl Role {
    /// The fight that it runs, or whose recording it plays.
    pub fn fight(&self) -> CallResult<&Fight> {
        match self {
            Self::Fight(fight) => Ok(fight),
            Self::Recording(playback) => playback.fight().ok_or_else(wrong_role),
            _ => Err(wrong_role()),
        }
    }

    pub fn actor(&self, member: Member) -> CallResult<&Actor> {
        match (self, member) {
            (Self::Group(group), Some(id)) => group.actor(id).ok_or_else(|| nobody(id)),
            (role, Some(id)) => role.fight()?.actor(id).ok_or_else(|| nobody(id)),
            (Self::Standalone(actor), None) => Ok(actor),
            (Self::Client(client), None) => Ok(client.actor()),
            (Self::Server(server), None) => Ok(server.actor()),
            (Self::Recording(playback), None) => Ok(playback.actor()),
            (Self::Fight(fight), None) => Ok(fight.player()),
            (Self::Proxy(_) | Self::Group(_) | Self::Loadout(_), None) => Err(wrong_role()),
        }
    }

    #[inline]
    pub fn advance(&mut self, to: Time, host: &mut dyn Host, events: &mut Vec<Event>) -> CallResult {
        match self {
            Self::Standalone(actor) => actor.advance(to, host, events),
            Self::Client(client) => client.advance(to, host, events),
            Self::Server(server) => server.advance(to, host, events),
            Self::Recording(playback) => playback.run_through(to - Time::FLICK, events).map_err(refused)?,
            Self::Fight(fight) => fight.advance(to, events),
            Self::Group(group) => group.advance(to, host, events),
            Self::Proxy(_) | Self::Loadout(_) => {}
        }
        Ok(())
    }

    /// The library whose ids an event holds. `usual` is the character's own.
    #[cold]
    pub fn library_of<'a>(&'a self, event: &Event, usual: &'a Arc<Library>) -> &'a Arc<Library> {
        match (self, event.actor) {
            (Self::Group(group), Some(id)) => group.actor(id).map_or(usual, Actor::library),
            _ => usual,
        }
    }
}

fn stand_in(library: &Library) -> Box<PreviewHost> {
    PreviewHost::new(library, &Default::default()).into()
}

impl Character {
    pub fn new(library: Arc<Library>, role: Role) -> Self {
        Self {
            default_host: stand_in(&library),
            events: EventQueue::new(role.fight().map(|fight| fight.cast().clone()).unwrap_or_default()),
            library,
            role,
            has_other_libraries: false,
            outboxes: Box::default(),
        }
    }

    /// The same state, with no events to read.
    pub fn copy(&self) -> Self {
        Self {
            library: self.library.clone(),
            role: self.role.clone(),
            has_other_libraries: self.has_other_libraries,
            default_host: self.default_host.clone(),
            events: EventQueue::new(self.events.cast().clone()),
            outboxes: self.outboxes.clone(),
        }
    }

    pub fn actor(&self, member: Member) -> CallResult<&Actor> {
        self.role.actor(member)
    }

    /// An actor that the game may change directly: one on its own, or a member of a group.
    pub fn actor_mut(&mut self, member: Member) -> CallResult<&mut Actor> {
        match (&mut self.role, member) {
            (Role::Standalone(actor), None) => Ok(actor),
            (Role::Group(group), Some(id)) => group.actor_mut(id).ok_or_else(|| nobody(id)),
            _ => Err(wrong_role()),
        }
    }

    /// The library that the character or the member plays.
    #[inline]
    pub fn library_for(&self, member: Member) -> CallResult<&Library> {
        if self.has_other_libraries { Ok(self.actor(member)?.library()) } else { Ok(&self.library) }
    }

    pub fn push(&mut self, member: Member, stamp: Time, input: Input) -> CallResult {
        self.push_made(member, stamp, || input)
    }

    /// The same for an input that is made where it is needed. Moving one costs more than pushing a button.
    #[inline]
    pub fn push_made(&mut self, member: Member, stamp: Time, make_input: impl FnOnce() -> Input) -> CallResult {
        match (&mut self.role, member) {
            (Role::Standalone(actor), _) => actor.push(stamp, make_input())?,
            (Role::Client(client), _) => client.push(stamp, make_input())?,
            (Role::Server(server), _) => server.push(stamp, make_input())?,
            (Role::Fight(fight), _) => fight.push(member.unwrap_or(Cast::PLAYER), stamp, make_input())?,
            (Role::Group(group), Some(id)) => group.push(id, stamp, make_input())?,
            _ => return Err(wrong_role()),
        }
        Ok(())
    }

    /// Ties each unread event to its library. This must come before anything that could part the two.
    pub fn tie_events(&mut self) {
        self.events.tie(|event| self.role.library_of(event, &self.library));
    }

    pub fn swap_library(&mut self, member: Member, library: &Arc<Library>) -> CallResult<bool> {
        self.tie_events();
        let swapped = match &mut self.role {
            Role::Client(client) => client.swap_library(library)?,
            Role::Server(server) => server.swap_library(library)?,
            Role::Proxy(proxy) => {
                proxy.swap_library(library);
                true
            }
            _ => self.actor_mut(member)?.swap_library(library)?,
        };
        if member.is_some() {
            self.has_other_libraries |= swapped;
            return Ok(swapped);
        }
        // A server may have gone only as far as a library that it was given earlier.
        let current = self.role.actor(None).map_or(library, Actor::library);
        if !Arc::ptr_eq(current, &self.library) {
            self.default_host = stand_in(current);
            self.library = current.clone();
        }
        Ok(swapped)
    }
}
