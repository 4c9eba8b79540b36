//! Dragging a boundary of a base with many variants, and the balance diff.

use combowright_project::analysis::diff::edits;
use combowright_project::analysis::preview::Replay;
use combowright_project::editing::timeline::set_time;
use combowright_project::editing::variants::{Factors, Family};
use combowright_project::storage::{Folder, RealDisk};
use combowright_project::{AssetKind, Edit, Workspace};
use combowright_runtime::Time;
use serde_json::json;

use crate::median;
use crate::projects::generate;

const VARIANTS: usize = 100;

pub fn dragging() {
    let (_folder, mut workspace) = generate(490, 8);
    let variant = |index| {
        Edit::Create(AssetKind::Ability.key(&format!("v{index}")), json!({ "based_on": "a0_3", "play_rate": 0.8 }))
    };
    workspace.edit("Vary", &(0..VARIANTS).map(variant).collect()).unwrap();
    drag("of an ability with 100 variants", workspace);

    // The drag also moves a window of the combo, and that has 100 variants too.
    let (_folder, mut workspace) = generate(400, 8);
    let family = Family::of(workspace.project(), &AssetKind::Character.key("hero"));
    let factors = Factors { speed: 0.8, damage: 1.4 };
    let make = |index| family.make(&format!("hero{index}"), &format!("v{index}_"), factors).unwrap();
    let edit = (0..VARIANTS).map(make).collect();
    workspace.edit("Vary", &edit).unwrap();
    drag("in a string with 100 whole families", workspace);
}

fn drag(title: &str, mut workspace: Workspace) {
    workspace.save(&RealDisk).unwrap();
    let start = workspace.project().clone();
    let place = AssetKind::Ability.key("a0_3").at("phases").at("active_end");
    let mut frame = 0;
    let mut last = None;
    let time = median(101, || {
        frame += 1;
        workspace.drag("Drag", &start, &set_time(&start, &place, Time::from_millis(300 + frame % 90)).unwrap());
        last = Replay::new(workspace.library(), workspace.project().recording("minute").unwrap()).ok();
    });
    let changed = workspace.project().differences(&start).len();
    println!("  a boundary {title}, among {} assets, changing {changed}: {time:.2?}", start.documents().count());
}

pub fn diff() {
    let (old, _) = generate(500, 8);
    let (new, mut workspace) = generate(500, 8);
    let open = median(7, || Workspace::open(old.path()).unwrap());
    for edited in [50, 500] {
        let damage =
            |combo| Edit::set(AssetKind::Ability.key(&format!("a{combo}_3")).at("hits").at(0).at("damage"), 99);
        workspace.edit("Tune", &(0..edited).map(damage).collect()).unwrap();
        workspace.save(&RealDisk).unwrap();
        let time = median(7, || {
            let [old, new] = [&old, &new].map(|folder| Folder::open(folder.path()).unwrap().project);
            assert_eq!(edits(&old, &new).len(), edited);
        });
        println!(
            "  reading both and listing {edited} edits: {time:.1?}; opening one: {open:.1?}; {:.1} times",
            time.div_duration_f64(open)
        );
    }
}
