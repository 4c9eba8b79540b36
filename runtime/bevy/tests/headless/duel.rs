//! The example's game, played by a script.

use bevy::prelude::*;
use combowright_bevy::runtime::{self, Input};

use crate::fixture::{Game, Sample, assert_same_trace};
use crate::game::{self, Body, Brute, Knight};

/// Swings at the air, presses too early, and charges, before the brute first attacks.
fn warm_up(game: &mut Game, knight: Entity) {
    for wait in [50, 1500] {
        game.tap(knight, "light");
        game.play(wait);
    }
    game.fighter(knight).press("heavy");
    game.play(400);
    game.fighter(knight).release("heavy");
}

/// Walks at the brute, swings, dodges and parries, whatever the brute is doing.
fn play_a_round(game: &mut Game, knight: Entity) {
    let walk = |game: &mut Game, share: f32| {
        let mut body = game.app.world_mut().get_mut::<Body>(knight).unwrap();
        body.walk = body.facing * share;
    };
    walk(game, 1.0);
    game.play(500);
    walk(game, 0.0);
    for (input, wait) in [("light", 150), ("light", 450), ("light", 1100), ("dodge", 700), ("parry", 900)] {
        game.tap(knight, input);
        game.play(wait);
    }
    game.play(1000);
    game.fighter(knight).push(Input::Command(runtime::Command::Respawn));
}

#[test]
fn a_capture_of_the_duel_replays_to_the_same_trace_in_the_editor() {
    let sample = Sample::new("knight");
    let mut game = Game::new(&sample, game::plugin);
    let (knight, brute) = (game.find::<Knight>(), game.find::<Brute>());
    let brutes_place = |game: &Game| game.app.world().get::<Body>(brute).unwrap().position;
    let start = brutes_place(&game);

    warm_up(&mut game, knight);
    assert!(start.distance(brutes_place(&game)) > 1.0);
    for _ in 0..3 {
        play_a_round(&mut game, knight);
    }
    let capture = game.actor(knight).unwrap().capture().unwrap();
    std::fs::write(sample.path("capture.json"), capture.to_json()).unwrap();

    let trace = game.trace(knight);
    for event in ["hit", "hit_missed", "hit_taken", "press_expired", "step_entered", "charge_released"] {
        assert!(trace.contains(&format!(r#""event":"{event}""#)), "the script causes no {event}");
    }
    for source in ["project", "export/bundle.json"] {
        assert_same_trace(&sample.call(&format!("run {source} capture.json --json")), &trace, source);
    }
}
