//! A new export changes the running game.

use std::sync::Arc;

use bevy::asset::AssetLoadFailedEvent;
use combowright_bevy::runtime::TargetId;
use combowright_bevy::{BundleTaken, Combat, CombatBundle};
use serde_json::json;

use crate::fighters::{Barrel, InTheAir, ring};
use crate::fixture::{Game, Sample};

const SLASH: &str = "project/abilities/slash.json";

/// Changes a file, and waits until Bevy's watcher has loaded the bundle again.
fn reload(game: &mut Game, change: impl FnOnce()) {
    let old = game.loaded().unwrap().library().clone();
    change();
    game.wait_until("the bundle reloads", |game| !Arc::ptr_eq(game.loaded().unwrap().library(), &old));
}

#[test]
fn a_fighter_ends_its_move_and_then_takes_the_new_export() {
    let sample = Sample::new("knight");
    let mut game = ring(&sample);
    game.log::<BundleTaken>();
    let [knight, ogre] = ["knight", "ogre"].map(|character| game.spawn_fighter(character));
    game.tap(knight, "light");
    game.play(100);

    sample.edit(SLASH, "/hits/0/damage", 10 + 25);
    reload(&mut game, || sample.export());
    game.play(2000);
    game.tap(knight, "light");
    game.play(500);

    let [old, new] = game.damage_dealt(knight)[..] else { panic!("{}", game.trace(knight)) };
    assert_eq!(new, old + 25.0);
    assert_eq!(game.actor(ogre).unwrap().attribute("Health"), Some(200.0 - old - new));

    // The same bundle again is no new one.
    let path = sample.path("export/bundle.json");
    reload(&mut game, || std::fs::write(&path, std::fs::read(&path).unwrap()).unwrap());
    game.play(2000);
    let takers: Vec<_> = game.logged::<BundleTaken>().iter().map(|taken| taken.entity).collect();
    assert_eq!(takers, [ogre, knight]);
}

#[test]
fn a_damaged_bundle_is_reported_and_the_last_good_one_plays_on() {
    let sample = Sample::new("knight");
    let mut game = ring(&sample);
    game.log::<AssetLoadFailedEvent<CombatBundle>>();
    let [knight, _] = ["knight", "ogre"].map(|character| game.spawn_fighter(character));
    let path = sample.path("export/bundle.json");
    let text = std::fs::read_to_string(&path).unwrap();

    std::fs::write(&path, &text[..text.len() / 2]).unwrap();
    game.wait_until("the load fails", |game| !game.logged::<AssetLoadFailedEvent<CombatBundle>>().is_empty());
    game.tap(knight, "light");
    game.play(2000);

    let error = game.logged::<AssetLoadFailedEvent<CombatBundle>>()[0].error.to_string();
    assert!(error.contains("bundle.json") && error.contains("not a readable bundle"), "{error}");
    assert_eq!(game.damage_dealt(knight).len(), 1);

    // As Notepad saves it.
    reload(&mut game, || std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap());
}

#[test]
fn a_fighter_keeps_its_bundle_until_its_projectiles_have_landed() {
    let sample = Sample::new("knight");
    sample.edit(SLASH, "/hits/0", json!({ "at": 0.35, "damage": 10, "projectile": {} }));
    sample.export();
    let mut game = ring(&sample);
    game.log::<BundleTaken>();
    let barrel = game.spawn(Barrel::default());
    let knight = game.spawn_fighter("knight");
    game.tap(knight, "light");
    game.play(2000);

    sample.edit(SLASH, "/hits/0/damage", 99);
    reload(&mut game, || sample.export());
    game.play(100);
    assert!(game.logged::<BundleTaken>().is_empty());

    let in_the_air = game.find::<InTheAir>();
    let projectile = game.app.world().get::<InTheAir>(in_the_air).unwrap().0;
    game.app.world_mut().resource_mut::<Combat>().end_flight(knight, projectile, Some(TargetId(0)));
    game.play(100);

    let damage = game.app.world().get::<Barrel>(barrel).unwrap().0;
    assert!((10.0..99.0).contains(&damage), "{damage}");
    assert!(!game.logged::<BundleTaken>().is_empty());
}
