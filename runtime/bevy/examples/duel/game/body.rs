//! The game's own physics: discs on a floor, in metres.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use combowright_bevy::runtime::assets::Direction;
use combowright_bevy::runtime::{self, Actor, EventKind, Input};
use combowright_bevy::{Combat, CombatEvent, Fighter};

#[derive(Component)]
pub struct Body {
    pub position: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub radius: f32,
    pub is_alive: bool,
    /// The way that it wants to walk: a unit vector, or zero.
    pub walk: Vec2,
    /// That way as the runtime last heard it.
    direction: Direction,
    /// How far the playing ability has carried it: ahead, and to the left.
    travelled: Vec2,
    knockback: Option<Knockback>,
}

struct Knockback {
    /// What is left of the push.
    step: Vec2,
    from: runtime::Time,
    until: runtime::Time,
}

impl Body {
    /// From the floor's centre to a corner.
    pub const HALF_FLOOR: Vec2 = Vec2::new(6.0, 2.6);

    pub fn at(position: Vec2) -> Self {
        Self {
            position,
            facing: -position.normalize(),
            radius: 0.0,
            is_alive: true,
            walk: Vec2::ZERO,
            direction: Direction::Neutral,
            travelled: Vec2::ZERO,
            knockback: None,
        }
    }

    /// How many degrees from its facing a point lies, to either side.
    pub fn degrees_to(&self, point: Vec2) -> f32 {
        (point - self.position).try_normalize().map_or(0.0, |way| self.facing.angle_to(way).abs().to_degrees())
    }

    /// Whether a hit of this reach and arc touches another body.
    pub fn touches(&self, other: &Self, reach: f32, arc: f32) -> bool {
        let distance = self.position.distance(other.position);
        let half_width = (other.radius / distance).min(1.0).asin().to_degrees();
        distance - other.radius <= reach && self.degrees_to(other.position) - half_width <= arc / 2.0
    }

    pub fn begin_move(&mut self, aim: Vec2) {
        self.turn_to(aim);
        self.travelled = Vec2::ZERO;
    }

    fn turn_to(&mut self, aim: Vec2) {
        self.facing = (aim - self.position).normalize_or(self.facing);
    }

    /// The way that it wants to walk, as seen from its facing.
    fn wanted_direction(&self) -> Direction {
        use Direction::*;
        const ANTICLOCKWISE: [Direction; 8] =
            [Forward, ForwardLeft, Left, BackLeft, Back, BackRight, Right, ForwardRight];
        if self.walk == Vec2::ZERO {
            return Neutral;
        }
        let eighths = (self.facing.angle_to(self.walk) / FRAC_PI_4).round();
        ANTICLOCKWISE[eighths.rem_euclid(8.0) as usize]
    }

    /// Moves it by the travel and the root motion of the ability that it plays.
    fn follow_montage(&mut self, actor: &Actor) {
        let Some(montage) = actor.playing() else { return };
        let [forward, right] = actor.library().displacement(montage.ability, montage.position);
        let travelled = Vec2::new(forward as f32, -right as f32);
        self.position += self.facing.rotate(travelled - self.travelled);
        self.travelled = travelled;
    }

    fn follow_knockback(&mut self, now: runtime::Time) {
        let Some(knockback) = self.knockback.as_mut().filter(|knockback| knockback.from < now) else { return };
        let share = ((now - knockback.from).seconds() / (knockback.until - knockback.from).seconds()).min(1.0);
        let step = knockback.step * share as f32;
        self.position += step;
        knockback.step -= step;
        knockback.from = now;
        self.knockback.take_if(|knockback| knockback.until <= now);
    }
}

/// Whether a character can walk and turn.
pub fn is_free(actor: &Actor) -> bool {
    let holds = ["State.Hitstun", "State.Blockstun", "State.Staggered", "State.Dead"];
    actor.playing().is_none() && actor.charging().is_none() && !holds.iter().any(|tag| actor.has_tag(tag))
}

/// Tells the runtime of the stick, which chooses among a combo's finishers and cancels a move's last frames.
pub fn push_directions(mut fighters: Query<(&mut Fighter, &mut Body)>) {
    for (mut fighter, mut body) in &mut fighters {
        let direction = body.wanted_direction();
        if std::mem::replace(&mut body.direction, direction) != direction {
            fighter.push(Input::Direction(direction));
        }
    }
}

pub fn take_knockbacks(mut events: MessageReader<CombatEvent>, mut bodies: Query<(Entity, &mut Body)>) {
    for CombatEvent { entity, event, .. } in events.read() {
        let EventKind::KnockedBack { distance, after, duration, .. } = event.kind else { continue };
        let Some((_, attacker)) = bodies.iter().find(|(other, _)| other != entity) else { continue };
        let attacker = attacker.position;
        let Ok((_, mut body)) = bodies.get_mut(*entity) else { continue };
        let step = (body.position - attacker).normalize_or(-body.facing) * distance as f32;
        let from = event.t + after;
        body.knockback = Some(Knockback { step, from, until: from + duration });
    }
}

pub fn move_bodies(time: Res<Time>, combat: Res<Combat>, mut bodies: Query<(Entity, &Fighter, &mut Body)>) {
    let positions: Vec<_> = bodies.iter().map(|(entity, _, body)| (entity, body.position)).collect();
    for (entity, fighter, mut body) in &mut bodies {
        let Some(actor) = combat.actor(entity) else { continue };
        let Some(character) = actor.library().bundle().characters.get(fighter.character()) else { continue };
        body.radius = character.radius as f32;
        body.is_alive = !actor.has_tag("State.Dead");
        body.follow_montage(actor);
        body.follow_knockback(combat.now());
        if is_free(actor) {
            let step = body.walk * character.walk_speed as f32 * time.delta_secs();
            body.position += step;
            if let Some(&(_, aim)) = positions.iter().find(|&&(other, _)| other != entity) {
                body.turn_to(aim);
            }
        }
    }
}

/// Keeps bodies out of each other, and on the floor.
pub fn keep_apart(mut bodies: Query<&mut Body>) {
    let mut pairs = bodies.iter_combinations_mut();
    while let Some([mut one, mut other]) = pairs.fetch_next() {
        let between = other.position - one.position;
        let overlap = (one.radius + other.radius - between.length()).max(0.0);
        let step = between.normalize_or(Vec2::X) * overlap / 2.0;
        one.position -= step;
        other.position += step;
    }
    for mut body in &mut bodies {
        let limit = (Body::HALF_FLOOR - body.radius).max(Vec2::ZERO);
        body.position = body.position.clamp(-limit, limit);
    }
}
