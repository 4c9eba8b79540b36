//! The numbers by which the runtime knows entities.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::Discard;
use bevy::prelude::*;
use combowright_runtime::TargetId;

/// Something that can be hit. Every [`Fighter`](crate::Fighter) is one, and so can be a barrel.
///
/// By default targets are numbered from 0, in the order in which they are spawned.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(immutable)]
pub struct Target {
    wanted: Option<TargetId>,
}

impl Target {
    /// A target with a number of the game's choosing. Critical hits are rolled by it, so machines that play together
    /// must agree on it. If another target has the number, that is logged, and this one gets the next that is free.
    pub fn with_id(id: TargetId) -> Self {
        Self { wanted: Some(id) }
    }
}

/// Which entity each of the runtime's target ids means.
#[derive(Resource, Debug, Default)]
pub struct Targets {
    entities: BTreeMap<TargetId, Entity>,
    ids: EntityHashMap<TargetId>,
    /// Numbers are not given out again, since an effect or an event may still name one that is gone.
    next_number: u64,
}

impl Targets {
    /// The id of an entity that has a [`Target`].
    pub fn id(&self, entity: Entity) -> Option<TargetId> {
        self.ids.get(&entity).copied()
    }

    /// The entity that has an id, unless it is gone.
    pub fn entity(&self, id: TargetId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    fn next_free(&mut self) -> TargetId {
        loop {
            let id = TargetId(self.next_number);
            self.next_number += 1;
            if !self.entities.contains_key(&id) {
                return id;
            }
        }
    }
}

pub(crate) fn number(inserted: On<Insert, Target>, components: Query<&Target>, mut targets: ResMut<Targets>) {
    let entity = inserted.entity;
    let wanted = components.get(entity).ok().and_then(|target| target.wanted);
    let id = match wanted {
        Some(id) if let Some(owner) = targets.entity(id) => {
            error!("{entity} cannot be target {}, since {owner} is", id.0);
            targets.next_free()
        }
        Some(id) => id,
        None => targets.next_free(),
    };
    targets.entities.insert(id, entity);
    targets.ids.insert(entity, id);
}

pub(crate) fn forget(discarded: On<Discard, Target>, mut targets: ResMut<Targets>) {
    if let Some(id) = targets.ids.remove(&discarded.entity) {
        targets.entities.remove(&id);
    }
}
