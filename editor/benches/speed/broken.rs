//! Opening a broken project, beside the same one when it is sound.

use combowright_project::storage::RealDisk;
use combowright_project::{AssetKind, Edit, Key, Place, Workspace};
use serde_json::{Value, json};

use crate::Cost;
use crate::projects::generate;

/// An edit to a project that has one combo of this many steps.
type Change = fn(usize) -> Edit;

pub fn run() {
    let no_change: Change = |_| Edit::Many(Vec::new());
    let cases: [(&str, Change, Change); 3] = [
        ("500 undeclared tags among 15,000", many_tags, undeclared_tags),
        ("2,000 steps that name missing abilities", no_change, missing_abilities),
        ("2,000 steps with a mistyped field", no_change, mistyped_fields),
    ];
    for (title, prepare, spoil) in cases {
        let (_, small) = open_sound_and_broken(200, prepare, spoil);
        let (sound, broken) = open_sound_and_broken(2000, prepare, spoil);
        println!("  {title}: {broken}");
        println!("    beside the sound project: {}", broken.beside(sound));
        println!("    beside a tenth of the size: {}", broken.beside(small));
    }
}

fn open_sound_and_broken(steps: usize, prepare: Change, spoil: Change) -> (Cost, Cost) {
    let (folder, mut workspace) = generate(1, steps);
    let mut open_after = |change: Change| {
        workspace.edit("Change", &change(steps)).unwrap();
        workspace.save(&RealDisk).unwrap();
        Cost::of(9, || Workspace::open(folder.path()).unwrap())
    };
    let costs = (open_after(prepare), open_after(spoil));
    assert!(workspace.problems().len() >= steps / 4);
    costs
}

fn step(index: usize) -> Place {
    AssetKind::Combo.key("c0").at("steps").at(format!("s{index}").as_str())
}

fn many_tags(steps: usize) -> Edit {
    let tags = (0..steps * 15 / 2).map(|index| json!({ "tag": format!("Game.Group{}.Tag{index}", index / 100) }));
    Edit::Set(Key::settings().at("tags"), tags.chain([json!({ "tag": "State.Attacking" })]).collect::<Value>())
}

fn undeclared_tags(steps: usize) -> Edit {
    let misspelt = |index: usize| json!([format!("Game.Group{}.Tga{index}", index / 100)]);
    (0..steps / 4).map(|index| Edit::Set(step(index).at("tags"), misspelt(index))).collect()
}

fn missing_abilities(steps: usize) -> Edit {
    (0..steps).map(|index| Edit::set(step(index).at("ability"), format!("a0_{index}x"))).collect()
}

fn mistyped_fields(steps: usize) -> Edit {
    (0..steps).map(|index| Edit::set(step(index).at("bufer_ttl"), 0.1)).collect()
}
