//! Generated projects, on disk.

use combowright_project::editing::starters;
use combowright_project::storage::Folder;
use combowright_project::{AssetKind, Edit, Workspace};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

const INPUTS: [&str; 3] = ["light", "heavy", "special"];

/// Combos in which each step has three transitions: to the next step, to the one below it, and back to an earlier one.
/// Each step has an ability of its own, and so has each combo's handshake. The hero plays the first for 60 s.
pub fn generate(combos: usize, steps: usize) -> (TempDir, Workspace) {
    let create = |kind: AssetKind, id: &str, json| Edit::Create(kind.key(id), json);
    let settings = combowright_project::Key::settings();
    let mut edits = vec![
        Edit::Set(
            settings.at("inputs"),
            INPUTS.iter().map(|id| json!({ "id": id, "tag": format!("Input.{id}") })).collect(),
        ),
        Edit::Set(settings.at("attributes"), json!(["Stamina"])),
        Edit::Set(settings.at("tags"), json!([{ "tag": "State.Attacking" }])),
    ];
    let ability = |index: usize| {
        json!({
            "montage": { "length": 1 }, "phases": { "startup_end": 0.2, "active_start": 0.2, "active_end": 0.4, "recovery_end": 1 },
            "hits": [{ "at": 0.25, "damage": 10 + index % 7, "poise": 4, "hitstun": 0.45 }], "cost": { "Stamina": 1 }, "tags": { "owned": ["State.Attacking"] }
        })
    };
    let columns = (steps as f64).sqrt().ceil() as usize;
    for combo in 0..combos {
        let step = |index: usize| {
            let targets = [(index + 1) % steps, (index + columns).min(steps - 1), index.saturating_sub(2)];
            let transitions: Value = targets
                .iter()
                .zip(INPUTS)
                .map(|(to, input)| json!({ "to": format!("s{to}"), "input": input }))
                .collect();
            let position = [index % columns * 360 + 360, index / columns * 260];
            (
                format!("s{index}"),
                json!({ "ability": format!("a{combo}_{index}"), "window": { "open": 0.4, "close": 1 }, "transitions": transitions, "position": position }),
            )
        };
        let graph = json!({ "entry": [{ "to": "s0", "input": "light" }], "entry_position": [0, 0], "steps": (0..steps).map(step).collect::<Map<_, _>>() });
        let mut opener = ability(0);
        opener["combo"] = json!({ "defaults": [format!("c{combo}")] });
        edits.extend([
            create(AssetKind::Combo, &format!("c{combo}"), graph),
            create(AssetKind::Ability, &format!("opener{combo}"), opener),
        ]);
        edits.extend((0..steps).map(|index| create(AssetKind::Ability, &format!("a{combo}_{index}"), ability(index))));
    }
    let presses = (0..120).flat_map(|press| {
        [
            json!({ "t": f64::from(press) / 2.0, "press": "light" }),
            json!({ "t": f64::from(press) / 2.0 + 0.1, "release": "light" }),
        ]
    });
    edits.push(create(
        AssetKind::Character,
        "hero",
        json!({ "abilities": [{ "ability": "opener0", "input": "Input.light" }], "attributes": { "Stamina": 1000 } }),
    ));
    edits.push(create(
        AssetKind::Recording,
        "minute",
        json!({ "character": "hero", "inputs": presses.collect::<Value>(), "duration": 60 }),
    ));
    let folder = TempDir::new().unwrap();
    Folder::create(folder.path(), &starters::project("bench").edited(&Edit::Many(edits)).unwrap()).unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    assert_eq!(workspace.problems(), []);
    (folder, workspace)
}
