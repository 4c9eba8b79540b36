//! Accepting and exporting a long recording.

use combowright_project::analysis::preview::outcome::Outcome;
use combowright_project::export::Target;
use combowright_project::storage::RealDisk;
use combowright_project::{AssetKind, Edit, Workspace};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Cost;
use crate::projects::generate;

struct Costs {
    accept: Cost,
    export: Cost,
}

pub fn run() {
    let short = measure(500);
    let long = measure(5000);
    println!("  accepting 83 minutes: {}; beside a tenth, {}", long.accept, long.accept.beside(short.accept));
    println!("  exporting it: {}; beside a tenth, {}", long.export, long.export.beside(short.export));
}

/// Each cost includes opening the project, as the commands do.
fn measure(seconds: u32) -> Costs {
    let (folder, mut workspace) = generate(1, 8);
    let key = AssetKind::Recording.key("minute");
    let taps = (0..2 * seconds).flat_map(|tap| {
        let at = f64::from(tap) / 2.0;
        [json!({ "t": at, "press": "light" }), json!({ "t": at + 0.1, "release": "light" })]
    });
    let edits = vec![
        Edit::Set(key.at("inputs"), taps.collect::<Value>()),
        Edit::set(key.at("duration"), seconds),
        Edit::set(AssetKind::Character.key("hero").at("attributes").at("Stamina"), 100_000),
    ];
    workspace.edit("Lengthen", &Edit::Many(edits)).unwrap();
    workspace.save(&RealDisk).unwrap();
    let file = folder.path().join(key.default_path());
    let unaccepted = std::fs::read(&file).unwrap();
    let accept = Cost::of(3, || {
        std::fs::write(&file, &unaccepted).unwrap();
        let mut workspace = Workspace::open(folder.path()).unwrap();
        let outcome = Outcome::of(workspace.library(), workspace.project().recording("minute").unwrap()).unwrap();
        workspace.edit("Accept", &outcome.accept(&key)).unwrap();
        workspace.save(&RealDisk).unwrap()
    });
    let export = Cost::of(3, || {
        let out = TempDir::new().unwrap();
        let export = Workspace::open(folder.path()).unwrap().export(out.path(), Target::Json).unwrap();
        assert_eq!(export.notes, [""; 0]);
    });
    Costs { accept, export }
}
