//! All the fighters, advanced together.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::lifecycle::Discard;
use bevy::ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};
use bevy::prelude::*;
use combowright_runtime::{Actor, Error, Event, EventKind, Group, Host, Input, Projectile, TargetId, Time};

use crate::clock::Clock;
use crate::{CombatBundle, CombatEvent, Fighter, Target, Targets};

/// The state of every [`Fighter`] that is in play. A blow from one reaches another at its own instant.
#[derive(Resource, Debug, Default)]
pub struct Combat {
    group: Group,
    members: EntityHashMap<Member>,
    /// None until the first fighter is in play.
    clock: Option<Clock>,
    landings: Vec<Landing>,
}

#[derive(Debug)]
struct Member {
    id: TargetId,
    bundle_hash: u64,
    /// Its projectiles in the air. They hold ids of its library, so it keeps that until they have landed.
    flying: usize,
}

#[derive(Debug)]
struct Landing {
    owner: TargetId,
    projectile: Projectile,
    target: Option<TargetId>,
}

impl Combat {
    /// The time that the fighters have reached. It counts from the frame in which the first came into play.
    pub fn now(&self) -> Time {
        self.group.reached()
    }

    /// A fighter's character: its attributes, cooldowns, montage and capture. It has none until its bundle has loaded.
    pub fn actor(&self, fighter: Entity) -> Option<&Actor> {
        self.group.actor(self.members.get(&fighter)?.id)
    }

    /// The same, to change: to restore saved grants, say. Leave advancing it to the plug-in.
    pub fn actor_mut(&mut self, fighter: Entity) -> Option<&mut Actor> {
        self.group.actor_mut(self.members.get(&fighter)?.id)
    }

    /// Ends the flight of a projectile that the host [launched](Host::launch): on a target, or with none at the end of
    /// its range. Call it once for each, since its owner takes no new bundle until then.
    pub fn end_flight(&mut self, owner: Entity, projectile: Projectile, target: Option<TargetId>) {
        if let Some(member) = self.members.get(&owner) {
            self.landings.push(Landing { owner: member.id, projectile, target });
        }
    }

    pub(crate) fn admit(&mut self, fighter: Entity, id: TargetId, actor: Actor, bundle_hash: u64) {
        self.group.insert(id, actor);
        self.members.insert(fighter, Member { id, bundle_hash, flying: 0 });
        self.clock.get_or_insert_default();
    }

    pub(crate) fn bundle_hash(&self, fighter: Entity) -> Option<u64> {
        Some(self.members.get(&fighter)?.bundle_hash)
    }

    /// Moves a fighter to another bundle, and says whether it could yet.
    pub(crate) fn swap_bundle(&mut self, fighter: Entity, bundle: &CombatBundle) -> Result<bool, Error> {
        let Some(member) = self.members.get_mut(&fighter).filter(|member| member.flying == 0) else { return Ok(false) };
        let Some(actor) = self.group.actor_mut(member.id) else { return Ok(false) };
        let has_swapped = actor.swap_library(bundle.library())?;
        if has_swapped {
            member.bundle_hash = bundle.hash;
        }
        Ok(has_swapped)
    }

    pub(crate) fn push(&mut self, fighter: Entity, stamp: Time, input: Input) -> Result<(), Error> {
        self.members.get(&fighter).map_or(Ok(()), |member| self.group.push(member.id, stamp, input))
    }

    fn land_projectiles(&mut self, targets: &Targets, host: &mut dyn Host, events: &mut Vec<Event>) {
        for Landing { owner, projectile, target } in self.landings.drain(..) {
            if let Some(member) = targets.entity(owner).and_then(|entity| self.members.get_mut(&entity)) {
                member.flying = member.flying.saturating_sub(1);
            }
            if let Err(error) = self.group.end_flight(owner, &projectile, target, host, events) {
                warn!("A projectile cannot land: {error}");
            }
        }
    }

    /// Takes note of one of the group's events, and addresses it to its entity.
    fn report(&mut self, mut event: Event, targets: &Targets) -> Option<CombatEvent> {
        let id = event.actor.take()?;
        let entity = targets.entity(id)?;
        if matches!(event.kind, EventKind::ProjectileLaunched { .. }) {
            self.members.get_mut(&entity)?.flying += 1;
        }
        Some(CombatEvent { entity, event, library: self.group.actor(id)?.library().clone() })
    }
}

pub(crate) fn advance<H: SystemParam + 'static>(
    time: Res<bevy::time::Time>,
    targets: Res<Targets>,
    mut combat: ResMut<Combat>,
    mut host: StaticSystemParam<H>,
    mut events: Local<Vec<Event>>,
    mut messages: MessageWriter<CombatEvent>,
) where
    for<'w, 's> SystemParamItem<'w, 's, H>: Host,
{
    let Some(end) = combat.clock.as_mut().map(|clock| clock.tick(time.delta())) else { return };
    combat.land_projectiles(&targets, &mut *host, &mut events);
    combat.group.advance(end, &mut *host, &mut events);
    messages.write_batch(events.drain(..).filter_map(|event| combat.report(event, &targets)));
}

/// Takes a fighter out of play when it is despawned, or when either of its components is removed or replaced.
pub(crate) fn dismiss(discarded: On<Discard, (Fighter, Target)>, mut combat: ResMut<Combat>) {
    if let Some(member) = combat.members.remove(&discarded.entity) {
        combat.group.remove(member.id);
        combat.landings.retain(|landing| landing.owner != member.id);
    }
}
