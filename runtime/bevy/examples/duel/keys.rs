//! The keyboard.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use bevy::input::ButtonState;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use combowright_bevy::runtime::{self, Actor, Input};
use combowright_bevy::{Combat, CombatSystems, Fighter};

use crate::game::{Body, Deciding, Knight};
use crate::hud::Notice;

pub const HELP: &str = "WASD walk   J light   K heavy (hold to charge)   Space dodge   L parry   R rise   C capture";

const ACTIONS: [(KeyCode, &str); 4] =
    [(KeyCode::KeyJ, "light"), (KeyCode::KeyK, "heavy"), (KeyCode::Space, "dodge"), (KeyCode::KeyL, "parry")];
const WAYS: [(KeyCode, Vec2); 4] =
    [(KeyCode::KeyW, Vec2::Y), (KeyCode::KeyA, Vec2::NEG_X), (KeyCode::KeyS, Vec2::NEG_Y), (KeyCode::KeyD, Vec2::X)];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ((act, walk).in_set(Deciding), capture.after(CombatSystems)));
}

/// Reads the keyboard's messages, which keep their order when a key goes down and up within one frame.
fn act(mut keys: MessageReader<KeyboardInput>, mut knight: Single<&mut Fighter, With<Knight>>) {
    for key in keys.read().filter(|key| !key.repeat) {
        let action = ACTIONS.iter().find(|&&(code, _)| code == key.key_code).map(|&(_, action)| action);
        match (action, key.state) {
            (Some(action), ButtonState::Pressed) => knight.press(action),
            (Some(action), ButtonState::Released) => knight.release(action),
            (None, ButtonState::Pressed) if key.key_code == KeyCode::KeyR => {
                knight.push(Input::Command(runtime::Command::Respawn));
            }
            (None, _) => {}
        }
    }
}

fn walk(keys: Res<ButtonInput<KeyCode>>, mut knight: Single<&mut Body, With<Knight>>) {
    let held = WAYS.iter().filter(|&&(key, _)| keys.pressed(key)).map(|&(_, way)| way);
    knight.walk = held.sum::<Vec2>().normalize_or_zero();
}

fn capture(
    keys: Res<ButtonInput<KeyCode>>,
    combat: Res<Combat>,
    knight: Single<Entity, With<Knight>>,
    mut notice: ResMut<Notice>,
) {
    if !keys.just_pressed(KeyCode::KeyC) {
        return;
    }
    let recording = combat.actor(*knight).and_then(Actor::capture);
    notice.0 = match recording.map(|recording| write_new_file(&recording.to_json())) {
        Some(Ok(path)) => format!("Wrote {}. Drop it on the editor.", path.display()),
        Some(Err(error)) => format!("The capture was not written: {error}."),
        None => "There is nothing to capture yet.".into(),
    };
}

/// Writes into the current folder, beside any earlier captures.
fn write_new_file(text: &str) -> io::Result<PathBuf> {
    let mut paths = (1..u32::MAX).map(|number| PathBuf::from(format!("capture-{number}.json")));
    let path = paths.find(|path| !path.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
    File::create_new(&path)?.write_all(text.as_bytes())?;
    Ok(path)
}
