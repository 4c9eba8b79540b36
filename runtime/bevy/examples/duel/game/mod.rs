//! The game without its window, so that the tests can play it too.

mod arena;
mod body;
mod brute;

use bevy::prelude::*;
use combowright_bevy::{CombatPlugin, CombatSystems, Fighter};

pub use self::body::Body;
pub use self::brute::Brute;

pub const BUNDLE: &str = "bundle.json";

/// The player's character.
#[derive(Component)]
pub struct Knight;

/// The systems that decide what a character does in this frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deciding;

pub fn plugin(app: &mut App) {
    app.add_plugins(CombatPlugin::<arena::Arena>::default())
        .add_systems(Startup, spawn)
        .add_systems(Update, brute::decide.in_set(Deciding))
        .add_systems(Update, body::push_directions.after(Deciding).before(CombatSystems))
        .add_systems(Update, (body::take_knockbacks, body::move_bodies, body::keep_apart).chain().after(CombatSystems));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let bundle = assets.load(BUNDLE);
    commands.spawn((Knight, Fighter::new(bundle.clone(), "knight").with_capture(), Body::at(Vec2::new(-2.0, 0.0))));
    commands.spawn((Brute::default(), Fighter::new(bundle, "ogre"), Body::at(Vec2::new(2.0, 0.0))));
}
