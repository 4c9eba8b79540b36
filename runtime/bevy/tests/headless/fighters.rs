//! Fighters coming and going, and what passes between them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use combowright_bevy::runtime::{self, AbilityId, Context, EventKind, Host, Input, Projectile, Strike, TargetId};
use combowright_bevy::{Combat, CombatPlugin, Fighter, Target, Targets};

use crate::fixture::{Game, Sample};

/// A host in which everything reaches every target.
#[derive(SystemParam)]
pub struct Ring<'w, 's> {
    commands: Commands<'w, 's>,
    targets: Res<'w, Targets>,
    entities: Query<'w, 's, Entity, With<Target>>,
    barrels: Query<'w, 's, &'static mut Barrel>,
}

/// A target that is no fighter, with the damage that it has taken.
#[derive(Component, Default)]
#[require(Target)]
pub struct Barrel(pub f64);

#[derive(Component)]
pub struct InTheAir(pub Projectile);

impl Host for Ring<'_, '_> {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.extend(self.entities.iter().filter_map(|entity| self.targets.id(entity)));
    }

    fn strike(&mut self, _: Context<'_>, strike: &Strike) -> f64 {
        self.barrels.get_mut(self.targets.entity(strike.target).unwrap()).unwrap().0 += strike.damage;
        strike.damage
    }

    fn launch(&mut self, _: Context<'_>, projectile: &Projectile) -> bool {
        self.commands.spawn(InTheAir(*projectile));
        true
    }
}

pub fn ring(sample: &Sample) -> Game {
    Game::new(sample, CombatPlugin::<Ring>::default())
}

#[test]
fn a_blow_reaches_a_fighter_at_its_own_instant_and_a_barrel_through_the_host() {
    let sample = Sample::new("knight");
    for plugin in [CombatPlugin::<Ring>::default(), CombatPlugin::in_schedule(FixedUpdate)] {
        let mut game = Game::new(&sample, plugin);
        let [knight, ogre] = ["knight", "ogre"].map(|character| game.spawn_fighter(character));
        let barrel = game.spawn(Barrel::default());

        game.fighter(knight).push_at(runtime::Time::from_millis(3), Input::Press("light".into()));
        game.play(500);

        let taken = game.events(ogre).find(|message| matches!(message.event.kind, EventKind::HitTaken { .. }));
        assert_eq!(taken.unwrap().event.t, runtime::Time::from_millis(353));
        let damage = game.damage_dealt(knight)[0];
        assert_eq!(game.actor(ogre).unwrap().attribute("Health"), Some(200.0 - damage));
        assert_eq!(game.app.world().get::<Barrel>(barrel).unwrap().0, damage);
    }
}

#[test]
fn a_fighter_leaves_with_its_entity_and_starts_anew_with_a_new_component() {
    let sample = Sample::new("knight");
    let mut game = ring(&sample);
    let [knight, ogre] = ["knight", "ogre"].map(|character| game.spawn_fighter(character));
    game.fighter(ogre).push(Input::Activate("swipe".into()));
    game.play(100);

    game.app.world_mut().despawn(ogre);
    game.play(1000);
    assert!(game.actor(ogre).is_none());
    assert_eq!(game.actor(knight).unwrap().attribute("Health"), Some(100.0));

    let ogres_component = Fighter::new(game.bundle.clone(), "ogre");
    game.app.world_mut().entity_mut(knight).insert(ogres_component);
    game.play(20);
    assert_eq!(game.actor(knight).unwrap().attribute("Health"), Some(200.0));
}

#[test]
fn no_two_targets_have_one_number() {
    let sample = Sample::new("knight");
    let mut game = ring(&sample);
    let gone = game.spawn(Target::default());
    game.app.world_mut().despawn(gone);

    let [chosen, next, clashing] = [Target::with_id(TargetId(1)), Target::default(), Target::with_id(TargetId(1))]
        .map(|target| game.spawn(target));

    let targets = game.app.world().resource::<Targets>();
    assert_eq!([0, 1, 2, 3].map(|id| targets.entity(TargetId(id))), [None, Some(chosen), Some(next), Some(clashing)]);
    assert_eq!(targets.id(gone), None);
}

#[test]
fn an_unknown_character_or_input_stops_nothing_else() {
    let sample = Sample::new("knight");
    let mut game = ring(&sample);
    let [nobody, knight, _] = ["nobody", "knight", "ogre"].map(|character| game.spawn_fighter(character));
    game.app.world_mut().entity_mut(nobody).insert(Barrel::default());

    game.tap(knight, "sneeze");
    game.tap(knight, "light");
    game.play(500);

    assert!(game.actor(nobody).is_none());
    assert!(!game.damage_dealt(knight).is_empty());
}

#[test]
fn combat_stands_still_while_the_game_is_paused() {
    let sample = Sample::new("knight");
    let mut game = ring(&sample);
    game.spawn_fighter("knight");
    game.play(100);
    let before = game.app.world().resource::<Combat>().now();

    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.play(100);

    assert!(before > runtime::Time::ZERO);
    assert_eq!(game.app.world().resource::<Combat>().now(), before);
}
