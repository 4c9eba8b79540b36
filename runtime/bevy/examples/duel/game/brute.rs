//! The enemy. It circles the knight for a while, walks in, and starts its combo.

use std::time::Duration;

use bevy::prelude::*;
use combowright_bevy::runtime::Input;
use combowright_bevy::{Combat, Fighter};

use super::body::is_free;
use super::{Body, Knight};

/// How long it circles between two attacks.
const PAUSE: Duration = Duration::from_millis(1800);
/// How many metres from the knight it circles, and from how many it attacks.
const CIRCLING_DISTANCE: f32 = 2.0;
const ATTACKING_DISTANCE: f32 = 1.8;

#[derive(Component, Default)]
pub struct Brute {
    circled_for: Duration,
    circles_left: bool,
}

pub fn decide(
    time: Res<Time>,
    combat: Res<Combat>,
    knight: Single<&Body, With<Knight>>,
    brute: Single<(Entity, &mut Brute, &mut Fighter, &mut Body), Without<Knight>>,
) {
    let (entity, mut brute, mut fighter, mut body) = brute.into_inner();
    body.walk = Vec2::ZERO;
    if !knight.is_alive || !combat.actor(entity).is_some_and(is_free) {
        return;
    }
    let distance = body.position.distance(knight.position);
    brute.circled_for += time.delta();
    if brute.circled_for < PAUSE {
        let sideways = if brute.circles_left { body.facing.perp() } else { -body.facing.perp() };
        body.walk = (sideways + body.facing * (distance - CIRCLING_DISTANCE)).normalize();
    } else if distance > ATTACKING_DISTANCE {
        body.walk = body.facing;
    } else {
        fighter.push(Input::StartCombo("maul".into()));
        *brute = Brute { circled_for: Duration::ZERO, circles_left: !brute.circles_left };
    }
}
