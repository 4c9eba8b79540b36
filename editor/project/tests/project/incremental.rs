//! What is kept up to date edit by edit equals what loading the project afresh gives.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use combowright_project::analysis::moves::Move;
use combowright_project::storage::Folder;
use combowright_project::{AssetKind, Edit, Key, Place, Project, Symbol, Validation, Workspace, validate};
use combowright_runtime::assets::Recording;
use combowright_runtime::{Library, Playback};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Fixture, place, small};
use crate::random;

/// Every place inside a value, with what is there.
fn places<'a>(value: &'a Value, place: Place, found: &mut Vec<(Place, &'a Value)>) {
    for (key, child) in value.as_object().into_iter().flatten() {
        places(child, place.at(key.as_str()), found);
    }
    for (index, child) in value.as_array().into_iter().flatten().enumerate() {
        places(child, place.at(index), found);
    }
    found.push((place, value));
}

/// An edit to the combo `c` or to an ability that it plays. Most change a number.
fn random_edit(project: &Project, random: &mut Rng) -> Edit {
    let combo = AssetKind::Combo.key("c");
    let steps = &project.combo("c").unwrap().steps;
    let (id, step) = steps.iter().nth(random.usize(..steps.len())).unwrap();
    let step_place = combo.at("steps").at(id);
    let ability = AssetKind::Ability.key(if random.bool() { step.ability.as_str() } else { "jab" });
    let key = if random.bool() && project.document(&ability).is_some() { &ability } else { &combo };
    let mut found = Vec::new();
    places(project.document(key).unwrap().json(), key.root(), &mut found);
    let name = format!("n{}", random.u32(..));
    let is_number = |(place, value): &&(Place, &Value)| {
        value.is_number() || ["open", "close"].iter().any(|&end| *place == place.parent().unwrap_or(key.root()).at(end))
    };
    let numbers: Vec<_> = found.iter().filter(is_number).map(|(place, _)| place).collect();
    let items =
        found.iter().filter(|(place, _)| place.pointer.segments().last().is_some_and(|it| it.index().is_some()));
    match (random.u8(..24), random.choice(Vec::from_iter(items))) {
        (0, Some((item, _))) => Edit::Remove(item.clone()),
        (1, Some((item, value))) => Edit::Insert(item.clone(), (*value).clone()),
        (2, _) => Edit::Rename(Symbol::Node(combo, id.to_string()), name),
        (3, _) if *ability.id != *"jab" => Edit::Rename(Symbol::Asset(ability), name),
        (4, _) => Edit::set(combo.at("steps").at(name.as_str()), step),
        (5, _) if steps.len() > 2 => Edit::Remove(step_place),
        (6, _) => Edit::Push(step_place.at("transitions"), json!({ "to": id, "kind": "auto" })),
        (7, _) => Edit::set(step_place.at("transitions").at(0).at("to"), steps.keys().next()),
        (8, _) => Edit::set(step_place.at("ability"), random.choice(["a0", "a1", "missing"])),
        (9, _) => Edit::set(step_place.at("windo"), json!({ "open": 0.1 })),
        (10, _) => Edit::Push(Key::settings().at("attributes"), json!(name)),
        (11, _) => Edit::Create(AssetKind::Ability.key("missing"), random::ability(random)),
        (12, _) => Edit::Delete(AssetKind::Ability.key("missing")),
        _ => {
            let values = json!([-1, 0, 0, 0.1, 0.3, 0.5, 0.9, 1, 3]);
            let value = random.choice(values.as_array().unwrap()).unwrap().clone();
            Edit::Set((*random.choice(&numbers).unwrap()).clone(), value)
        }
    }
}

fn trace(library: &Arc<Library>, recording: &Recording) -> Option<Vec<Value>> {
    let events = Playback::new(library.clone(), recording).and_then(Playback::finish).ok()?;
    Some(events.iter().map(|event| event.to_json(library)).collect())
}

/// Reads the text of the project's files again, and compares the assets, the problems and how a recording plays.
fn assert_as_if_loaded(workspace: &Workspace, recording: &Recording, what: &str) {
    let project = workspace.project();
    let files: Vec<(PathBuf, String)> = project.documents().map(|(_, it)| (it.path.clone(), it.text())).collect();
    let fresh = Folder::of_files(files.iter().map(|(path, text)| (path.as_path(), text.as_bytes()))).project;
    let library = Arc::new(Library::new(&fresh.bundle()));

    assert!(workspace.library().bundle() == library.bundle(), "{what}");
    let problems = validate(&fresh, &[], &library, workspace.models(), workspace.engine_files());
    assert_eq!(workspace.problems(), problems, "{what}");
    assert_eq!(trace(workspace.library(), recording), trace(&library, recording), "{what}");
    let combo = AssetKind::Combo.key("c");
    for (id, step) in &fresh.combo("c").unwrap().steps {
        assert_eq!(project.value(&combo.at("steps").at(id)), Some(&json!(step)), "{what}");
    }
}

fn random_project(random: &mut Rng) -> (Fixture, Recording) {
    let mut fixture = small();
    random::full_project(&mut fixture, random);
    if random.u8(..4) == 0 {
        fixture.patch(json!({ "combo/varied": { "based_on": "c" }, "ability/varied": { "based_on": "a0" } }));
    }
    (fixture, random::play(random, 20, &[]))
}

#[test]
fn after_any_edits_drags_and_undos_the_project_is_as_if_it_had_been_loaded_afresh() {
    let seeds = std::env::var("GRAPHS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut codes = BTreeSet::new();
    for seed in 0..seeds {
        let random = &mut Rng::with_seed(seed);
        let (mut fixture, recording) = random_project(random);
        let mut steps_made = 0;
        for turn in 0..40 {
            let what = format!("seed {seed}, turn {turn}");
            match random.u8(..8) {
                0 if steps_made > 0 => {
                    fixture.undo();
                    assert_as_if_loaded(&fixture, &recording, &what);
                    fixture.redo();
                }
                1 => {
                    let start = fixture.project().clone();
                    for _ in 0..4 {
                        fixture.drag("Drag", &start, &random_edit(&start, random));
                        assert_as_if_loaded(&fixture, &recording, &what);
                    }
                    if random.bool() { fixture.cancel_gesture() } else { fixture.end_gesture() }
                }
                _ => {
                    let before = fixture.revision();
                    let edit = random_edit(fixture.project(), random);
                    _ = fixture.edit("Test", &edit);
                    fixture.end_gesture();
                    steps_made += fixture.revision() - before;
                }
            }
            assert_as_if_loaded(&fixture, &recording, &what);
            codes.extend(fixture.codes());
        }
    }
    assert!(codes.len() > 12, "{codes:?}");
}

#[test]
fn an_edit_changes_no_row_of_the_moves_table_but_those_that_it_is_said_to_reach() {
    let random = &mut Rng::with_seed(2);
    let (fixture, _) = random_project(random);
    let mut before = fixture.project().clone();
    let mut rows_kept = 0;
    for _ in 0..60 {
        let edit = random_edit(&before, random);
        let Ok(after) = before.edited(&edit) else { continue };
        if let Some(reached) = Move::reached_by_edit(&before, &after) {
            for row in Move::all(&after).into_iter().filter(|row| !reached.contains(&row.key)) {
                assert_eq!(Move::of(&before, &row.key), Some(row), "{edit:?}");
                rows_kept += 1;
            }
        }
        before = after;
    }
    assert!(rows_kept > 100, "{rows_kept}");
}

#[test]
fn problems_that_are_not_marked_stale_are_right_however_late_a_validation_comes() {
    let random = &mut Rng::with_seed(1);
    let (mut fixture, recording) = random_project(random);
    let spare_steps = (0..300).map(|index| (format!("s{index}"), json!({ "ability": "cross" })));
    fixture.patch(json!({ "combo/spare": { "steps": Value::from_iter(spare_steps) } }));
    fixture.defer_validation();
    let mut running: Option<Validation> = None;
    let mut times_caught_up = 0;
    for turn in 0..60 {
        let edit = random_edit(fixture.project(), random);
        _ = fixture.edit("Test", &edit);
        if !fixture.has_stale_problems() {
            continue;
        }
        match running.take() {
            Some(validation) => fixture.take_validated(validation.run()),
            None => running = Some(fixture.validation()),
        }
        if !fixture.has_stale_problems() {
            assert_as_if_loaded(&fixture, &recording, &format!("turn {turn}"));
            times_caught_up += 1;
        }
    }
    assert!(times_caught_up > 2, "{times_caught_up}");
}

#[test]
fn a_drag_of_one_steps_window_allocates_as_little_among_a_thousand_steps_as_among_ten() {
    let [few, many] = [10, 1000].map(|count| {
        let step = |index: usize| {
            let transitions = json!([{ "to": format!("s{}", (index + 1) % count), "input": "L" }]);
            (format!("s{index}"), json!({ "ability": "cross", "transitions": transitions }))
        };
        let steps = Value::from_iter((0..count).map(step));
        let mut fixture =
            small().with(json!({ "combo/c": { "entry": [{ "to": "s0", "input": "L" }], "steps": steps } }));
        let start = fixture.project().clone();
        let mut drag =
            |open: f64| fixture.drag("Drag", &start, &Edit::set(place("combo/c/steps/s3/window/open"), open));
        for open in [0.41, 0.42, 0.43, 0.44] {
            drag(open);
        }
        allocation_counter::measure(|| drag(0.45)).count_total
    });
    assert!(many < few + few / 10, "{many} beside {few}");
}

#[test]
fn opening_reports_its_progress_and_stops_when_told_to() {
    let fixture = small();
    let shares = std::cell::RefCell::new(Vec::new());
    let opened = Folder::open_with(fixture.folder.path(), &|share| {
        shares.borrow_mut().push(share);
        share < 0.5
    });
    assert_eq!(opened.unwrap_err().to_string(), "opening was cancelled");
    let shares = shares.into_inner();
    assert!(shares.is_sorted() && shares.iter().filter(|&&share| share >= 0.5).count() == 1, "{shares:?}");
}
