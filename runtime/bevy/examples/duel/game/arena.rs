//! The host: what the runtime asks, answered from the game's own bodies.
//!
//! Both characters are fighters, so the plug-in itself deals their blows, blocks and parries.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use combowright_bevy::Targets;
use combowright_bevy::runtime::{AbilityId, Context, Host, TargetId};

use super::Body;

#[derive(SystemParam)]
pub struct Arena<'w, 's> {
    bodies: Query<'w, 's, (Entity, &'static mut Body)>,
    targets: Res<'w, Targets>,
    asking: Local<'s, Option<Entity>>,
}

impl Arena<'_, '_> {
    /// The body of the one who is asking, and its opponent with that one's body.
    fn pair(&self) -> Option<(&Body, TargetId, &Body)> {
        let (asking, own) = self.bodies.get((*self.asking)?).ok()?;
        let (opponent, other) = self.bodies.iter().find(|&(entity, _)| entity != asking)?;
        Some((own, self.targets.id(opponent)?, other))
    }
}

impl Host for Arena<'_, '_> {
    fn select(&mut self, actor: TargetId) {
        *self.asking = self.targets.entity(actor);
    }

    fn opponent(&self) -> Option<TargetId> {
        self.pair().map(|(_, opponent, _)| opponent)
    }

    fn in_reach(&mut self, context: Context<'_>, ability: AbilityId, hit: Option<usize>, found: &mut Vec<TargetId>) {
        let Some((own, opponent, other)) = self.pair().filter(|(_, _, other)| other.is_alive) else { return };
        let ability = context.library.bundle().abilities.get(context.library.name(ability));
        let hit = ability.zip(hit).and_then(|(ability, hit)| ability.hits.get(hit));
        let sector = hit.and_then(|hit| Some((hit.reach? as f32, hit.arc as f32)));
        if sector.is_none_or(|(reach, arc)| own.touches(other, reach, arc)) {
            found.push(opponent);
        }
    }

    fn near(&mut self, _: Context<'_>, radius: f64, found: &mut Vec<TargetId>) {
        let Some((own, opponent, other)) = self.pair() else { return };
        if other.is_alive && f64::from(own.position.distance(other.position)) <= radius {
            found.push(opponent);
        }
    }

    fn bearing(&mut self, _: Context<'_>, _: TargetId) -> f64 {
        self.pair().map_or(0.0, |(own, _, other)| other.degrees_to(own.position).into())
    }

    fn aim(&mut self, _: Context<'_>, _: AbilityId) {
        let Some(aim) = self.pair().map(|(_, _, other)| other.position) else { return };
        if let Some((_, mut body)) = self.asking.and_then(|asking| self.bodies.get_mut(asking).ok()) {
            body.begin_move(aim);
        }
    }
}
