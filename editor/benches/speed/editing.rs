//! The editor's work: opening, dragging and importing.

use std::path::Path;

use combowright_project::analysis::preview::Replay;
use combowright_project::{AssetKind, Edit, Workspace, import};
use serde_json::Value;

use crate::projects::generate;
use crate::{median, middle};

fn read_and_parse(root: &Path) -> Vec<Value> {
    let files = AssetKind::FOLDERS.iter().filter_map(|kind| std::fs::read_dir(root.join(kind.folder())).ok()).flatten();
    let paths = files.map(|entry| entry.unwrap().path()).chain([root.join("combowright.json")]);
    paths.map(|path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()).collect()
}

pub fn project() {
    let projects = [50, 500].map(|combos| generate(combos, 8));
    // In turns, so that a busy spell of the machine falls on all four alike.
    let time = |root: &Path| [median(1, || read_and_parse(root)), median(1, || Workspace::open(root).unwrap())];
    let rounds: Vec<_> = (0..15).map(|_| projects.each_ref().map(|(folder, _)| time(folder.path()))).collect();
    let [(small, small_memory), (open, memory)] = [0, 1].map(|size| {
        let (folder, workspace) = &projects[size];
        let [parse, open] = [0, 1].map(|work| middle(rounds.iter().map(|round| round[size][work]).collect()));
        let memory = allocation_counter::measure(|| drop(Workspace::open(folder.path()))).bytes_max as f64;
        let count = workspace.project().documents().count();
        println!(
            "  opening {count} assets: {open:.1?} and {:.1} MB, reading and parsing {parse:.1?}: {:.1} times",
            memory / 1e6,
            open.div_duration_f64(parse)
        );
        (open, memory)
    });
    let [_, (_folder, mut workspace)] = projects;
    println!(
        "  ten times the assets: {:.1} times the time, {:.1} times the memory",
        open.div_duration_f64(small),
        memory / small_memory
    );
    let start = workspace.project().clone();
    let place = AssetKind::Ability.key("a0_3").at("phases").at("active_end");
    let mut frame = 0;
    // The editor keeps the last run, and with it the last library, until the next is made.
    let mut last = None;
    let drag = median(101, || {
        frame += 1;
        workspace.drag("Drag", &start, &Edit::set(place.clone(), 0.3 + f64::from(frame) / 1000.0));
        last = Replay::new(workspace.library(), workspace.project().recording("minute").unwrap()).ok();
    });
    println!(
        "  a drag, with {} events replayed: {drag:.2?}, 1/{:.0} of opening",
        last.unwrap().events.len(),
        open.div_duration_f64(drag)
    );
}

pub fn tags() {
    let (folder, mut workspace) = generate(1, 8);
    let path = folder.path().join("tags.ini");
    let line = |index| {
        format!("+GameplayTagList=(Tag=\"Game.Group{}.Tag{index}\",DevComment=\"Number {index}\")\n", index / 100)
    };
    std::fs::write(&path, (0..15_000).map(line).collect::<String>()).unwrap();
    let import = median(5, || {
        workspace.undo();
        workspace.edit("Import", &import::tags(workspace.project(), &path).unwrap().edit()).unwrap();
    });
    let search = median(31, || workspace.project().tag_tree().search("group7 tag").count());
    println!(
        "  importing {} tags: {import:.0?}; the picker's search: {search:.2?}",
        workspace.project().settings().tags.len() - 1
    );
}
