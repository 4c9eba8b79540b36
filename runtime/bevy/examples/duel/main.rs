//! The knight against the brute, seen from above. It plays an export of the sample `knight`:
//!
//! ```sh
//! combowright new my-game --sample knight
//! combowright export my-game --out my-game/export
//! cargo run --release --manifest-path runtime/bevy/Cargo.toml --features example --example duel -- my-game/export
//! ```
//!
//! Each new export changes the running game. The knight's trace goes to standard output.

mod drawing;
mod game;
mod hud;
mod keys;

use std::io::Write;

use bevy::prelude::*;
use combowright_bevy::{CombatEvent, CombatSystems};

use self::game::Knight;

fn main() -> AppExit {
    let folder = std::env::args_os().nth(1).and_then(|folder| std::fs::canonicalize(folder).ok());
    let Some(folder) = folder.filter(|folder| folder.join(game::BUNDLE).is_file()) else {
        eprintln!("duel: name the folder that the sample \"knight\" was exported to. It holds {}.", game::BUNDLE);
        return AppExit::from_code(2);
    };
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..default() };
    let window = Window { title: "Duel".into(), resolution: (960, 640).into(), resizable: false, ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(assets).set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((game::plugin, keys::plugin, drawing::plugin, hud::plugin))
        .add_systems(Update, print_trace.after(CombatSystems))
        .run()
}

fn print_trace(mut events: MessageReader<CombatEvent>, knight: Single<Entity, With<Knight>>) {
    for message in events.read().filter(|message| message.entity == *knight) {
        // The game goes on if nobody reads its output.
        writeln!(std::io::stdout(), "{}", message.event.to_trace_line(&message.library)).ok();
    }
}
