//! The route search: on a plain graph, and on ones where many moves cannot be made.

use combowright_project::analysis::routes::{Bound, search_routes};
use combowright_project::{AssetKind, Edit, Workspace};
use serde_json::{Value, json};

use crate::median;
use crate::projects::generate;

pub fn run() {
    let (_folder, plain) = generate(1, 200);
    report("200 steps to depth 8", &plain, 8);

    let (_folder, mut cooling) = generate(1, 8);
    for step in (0..8).step_by(2) {
        let cooldown = AssetKind::Ability.key(&format!("a0_{step}")).at("cooldown");
        cooling.edit("Cool", &Edit::set(cooldown, 1.7)).unwrap();
    }
    report("8 steps, half with cooldowns, to depth 9", &cooling, 9);

    let (_folder, mut gated) = generate(1, 8);
    let needs_tag = |index| json!({ "to": "s0", "input": "light", "tags": { "all": [format!("Never.Tag{index}")] } });
    let transitions = AssetKind::Combo.key("c0").at("steps").at("s0").at("transitions");
    gated.edit("Gate", &Edit::Set(transitions, (0..100).map(needs_tag).collect::<Value>())).unwrap();
    report("100 transitions behind tags that never come", &gated, 6);
}

fn report(title: &str, workspace: &Workspace, depth: usize) {
    let bound = Bound { depth, ..Bound::default() };
    let search = || search_routes(workspace.library(), "hero", bound, &|_| true, &mut |_, _| {}).unwrap();
    let summary = search();
    let time = median(3, search);
    let each = time / summary.routes as u32;
    println!("  {title}: {} routes and {} loops in {time:.2?}, {each:.2?} a route", summary.routes, summary.loops);
}
