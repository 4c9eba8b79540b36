//! The blows on their way from one character to another.
//!
//! What a character does to another waits in that one's inbox until everyone has struck. The attacker's questions count
//! what is waiting there, so an augment sees the tag that its hit has just applied, and the death that it has just dealt.

use serde::{Deserialize, Serialize};

use crate::actor::in_fight::{Blow, Incoming};
use crate::builtin::{attribute, tag};
use crate::number::finite;
use crate::{Actor, EffectSource, EffectTick, EventKind, Library, Strike, TagId, TargetChange, TargetId, Time};

/// An inbox for each character.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mail {
    inboxes: Vec<Vec<Incoming>>,
    /// Those whose inbox is not empty.
    addressees: Vec<usize>,
    /// An empty list for those who strike in an instant. It keeps its allocation from one to the next.
    #[serde(skip)]
    pub(super) striker_buffer: Vec<usize>,
}

impl Mail {
    pub fn add_inbox(&mut self) {
        self.inboxes.push(Vec::new());
    }

    /// Removes an inbox, and moves the last one to its place.
    pub fn swap_remove_inbox(&mut self, index: usize) {
        self.inboxes.swap_remove(index);
        self.addressees.retain(|&addressee| addressee != index);
        if let Some(moved) = self.addressees.iter_mut().find(|addressee| **addressee == self.inboxes.len()) {
            *moved = index;
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.addressees.is_empty()
    }

    pub fn addressees(&self) -> &[usize] {
        &self.addressees
    }

    /// Leaves something for a character to receive in this instant.
    pub fn post(&mut self, to: usize, incoming: Incoming) {
        if self.inboxes[to].is_empty() {
            self.addressees.push(to);
        }
        self.inboxes[to].push(incoming);
    }

    pub fn victim<'a>(&'a self, index: usize, actor: &'a Actor) -> Victim<'a> {
        Victim { actor, inbox: &self.inboxes[index] }
    }

    pub(super) fn take_addressees(&mut self, into: &mut Vec<usize>) {
        into.append(&mut self.addressees);
    }

    pub(super) fn take_inbox(&mut self, index: usize) -> Vec<Incoming> {
        std::mem::take(&mut self.inboxes[index])
    }

    /// Puts a received inbox back for its allocation, with only what has been posted since it was taken.
    pub(super) fn reuse_inbox(&mut self, index: usize, mut inbox: Vec<Incoming>) {
        inbox.clear();
        inbox.append(&mut self.inboxes[index]);
        self.inboxes[index] = inbox;
    }

    /// Whether it fits this many characters, as one that was read from bytes need not.
    pub fn is_for(&self, count: usize) -> bool {
        self.inboxes.len() == count && self.addressees.iter().all(|&index| index < count)
    }
}

/// A character as an attacker sees it: with what waits in its inbox. Ids are those of its own library.
#[derive(Clone, Copy)]
pub(crate) struct Victim<'a> {
    actor: &'a Actor,
    inbox: &'a [Incoming],
}

impl Victim<'_> {
    pub fn armor(self) -> f64 {
        self.actor.attribute_by_id(attribute::ARMOR).unwrap_or(0.0)
    }

    pub fn has_tag(self, tag: TagId) -> bool {
        self.actor.has_tag_id(tag) || self.inbox.iter().any(|incoming| gives_tag(self.actor.library(), incoming, tag))
    }

    pub fn is_dead(self) -> bool {
        let library = self.actor.library();
        let after_inbox = |health| self.inbox.iter().fold(health, |left, it| left - damage_of(library, it));
        self.actor.attribute_by_id(attribute::HEALTH).is_some_and(|health| after_inbox(health) <= 0.0)
    }
}

impl Blow {
    /// The blow that a strike becomes. `damage` is what is left after the victim's armour.
    pub fn of_strike(strike: &Strike, attacker: TargetId, damage: f64, defence: Option<usize>) -> Self {
        Self {
            damage,
            poise: strike.poise,
            knockback: strike.knockback,
            hitstop: strike.hitstop.max(Time::ZERO),
            hitstun: Some(strike.hitstun).filter(|&hitstun| hitstun > Time::ZERO),
            blockstun: strike.blockstun,
            attacker: Some(attacker),
            ability: Some(strike.ability),
            defence,
        }
    }

    /// The damage that gets through its defence.
    pub fn damage_through(&self, library: &Library) -> f64 {
        let defence = self.defence.and_then(|index| library.settings.defences.get(index));
        defence.map_or(self.damage, |defence| finite(self.damage * defence.damage))
    }
}

/// What an attacker must be told of an event of its victim's, with who that attacker is.
#[inline]
pub(crate) fn reply_to(victim: TargetId, event: &EventKind) -> Option<(TargetId, Incoming)> {
    match *event {
        EventKind::PoiseBroken { attacker: Some(attacker), ability: Some(ability), .. } => {
            Some((attacker, Incoming::BrokePoise { ability, target: victim }))
        }
        EventKind::TickTaken { effect, damage, killed, ability, augment, attacker } => {
            let source = EffectSource::new(ability, augment);
            Some((attacker, Incoming::Tick(EffectTick { target: victim, effect, source, damage, killed })))
        }
        _ => None,
    }
}

/// The Health that something will take once it is received.
fn damage_of(library: &Library, incoming: &Incoming) -> f64 {
    match *incoming {
        Incoming::Blow(blow) => blow.damage_through(library),
        Incoming::Change { change: TargetChange::Attribute { attribute: attribute::HEALTH, amount }, .. } => -amount,
        _ => 0.0,
    }
}

/// Whether something will give a tag once it is received.
fn gives_tag(library: &Library, incoming: &Incoming, wanted: TagId) -> bool {
    match *incoming {
        Incoming::Blow(blow) => {
            let defence = blow.defence.and_then(|index| library.settings.defences.get(index));
            blow.hitstun.is_some() && defence.is_none_or(|it| it.flinch) && library.tag_is(tag::HITSTUN, wanted)
        }
        Incoming::Change { change: TargetChange::Tag { tag, .. }, .. } => library.tag_is(tag, wanted),
        Incoming::Change { change: TargetChange::Effect { effect, duration, .. }, .. } => {
            duration > Time::ZERO && library.effects[effect].tags.iter().any(|&tag| library.tag_is(tag, wanted))
        }
        _ => false,
    }
}
