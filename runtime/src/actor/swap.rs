//! Moving a character to another library while the game runs.

use std::sync::Arc;

use super::Actor;
use super::state::{Running, State};
use crate::assets::Pool;
use crate::augments::Granted;
use crate::{Error, Id, Kind, Library, Time};

/// Carries ids from one library to another by their names.
#[derive(Clone, Copy)]
pub(crate) struct Move<'a> {
    pub from: &'a Library,
    pub to: &'a Library,
}

impl Move<'_> {
    pub fn id<K: Kind>(self, id: Id<K>) -> Option<Id<K>> {
        self.to.id(self.from.name(id))
    }
}

impl Actor {
    /// Moves it to the library of a newer export, unless it is in the middle of something: then this returns false, and
    /// can be called again each frame. Ids in later events are the new library's.
    ///
    /// It keeps its tags, effects, grants, cooldowns, levels, weapon and the augments that it has gained, by name, and
    /// each attribute whose starting value is unchanged. Its loadouts are the new library's.
    pub fn swap_library(&mut self, library: &Arc<Library>) -> Result<bool, Error> {
        let (old, moving) = (&self.state, Move { from: &self.library, to: library });
        let character = library.require(self.library.name(old.character))?;
        let has_press = old.controls.buffer.iter().any(|entry| entry.is_press());
        if old.runs.iter().any(|run| run.ends < Time::NEVER)
            || old.chain.is_some()
            || old.queued.is_some()
            || old.wind_up.is_some()
            || has_press
        {
            return Ok(false);
        }
        let mut new = State::new(library, character, old.seed, old.now);
        (new.life, new.own, new.beat, new.clock, new.activations) =
            (old.life, old.own, old.beat, old.clock, old.activations);

        new.controls.direction = old.controls.direction;
        new.controls.down = old
            .controls
            .down
            .iter()
            .filter_map(|held| Some(super::controls::Held { input: moving.id(held.input)?, ..*held }))
            .collect();
        (new.effects, new.grants) = (old.effects.moved(moving), old.grants.moved(moving));
        old.game_tags.names().for_each(|tag| new.game_tags.add(library, &tag.into()));
        let (before, after) = (&self.library.characters[old.character], &library.characters[character]);
        if (old.weapon, old.hand) != (before.weapon, before.hand) {
            (new.weapon, new.hand) =
                (old.weapon.and_then(|weapon| moving.id(weapon)), old.hand.and_then(|hand| moving.id(hand)));
        }
        for (was, attribute, value) in
            old.attributes.iter().filter_map(|(was, value)| Some((was, moving.id(was)?, value)))
        {
            let start = |attributes: &[(_, f64)], wanted| {
                attributes.iter().find(|&&(known, _)| known == wanted).map(|&(_, start)| start)
            };
            if start(&before.attributes, was) == start(&after.attributes, attribute) {
                new.attributes.set(library, attribute, value);
            }
        }
        new.outfit(library);
        new.take_instances(old, moving);
        // A passive ability goes on, past whatever its montage did at its start.
        new.runs = old
            .runs
            .iter()
            .filter_map(|run| {
                Some(Running {
                    ability: moving.id(run.ability)?,
                    next_mark: usize::MAX,
                    next_hit: usize::MAX,
                    open_windows: Default::default(),
                    open_hits: Default::default(),
                    ..run.clone()
                })
            })
            .collect();
        (*self.state, self.library) = (new, library.clone());
        self.agenda.pending.retain(|(_, input)| input.check(library).is_ok());
        self.agenda.wake_at_once();
        Ok(true)
    }
}

impl State {
    fn take_instances(&mut self, old: &Self, moving: Move<'_>) {
        for (was, ability) in old.instances.iter().filter_map(|was| Some((was, moving.id(was.ability)?))) {
            let (entry, instance) = (
                old.set(moving.from).find(|entry| entry.ability == was.ability),
                self.instance_mut(moving.to, ability),
            );
            instance.ready_at = was.ready_at;
            if was.level != entry.map_or(1, |entry| entry.level) {
                instance.level = was.level;
            }
            let gained = was.augments.iter().filter(|equipped| {
                equipped.pool == Pool::Temp || !entry.is_some_and(|entry| entry.loadout.contains(&equipped.augment))
            });
            for (equipped, augment) in gained.filter_map(|equipped| Some((equipped, moving.id(equipped.augment)?))) {
                if let Granted::New(index) = instance.grant(moving.to, augment, equipped.pool, equipped.term, old.now) {
                    let kept = &mut instance.augments[index];
                    (kept.stacks, kept.ends, kept.uses) =
                        (equipped.stacks.min(moving.to.augments[augment].max_stacks), equipped.ends, equipped.uses);
                }
            }
            instance.rebuild(moving.to);
        }
    }
}
