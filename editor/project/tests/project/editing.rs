//! Undo, graph edits and renaming.

use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::editing::graph::{Graph, Node, TransitionKey, positions};
use combowright_project::editing::starters;
use combowright_project::schema::NameKind;
use combowright_project::{AssetKind, Edit, Key, Place, Project, Symbol};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{SAMPLES, place, sample, small};

#[test]
fn a_gesture_is_one_step_and_one_that_changes_nothing_is_none() {
    let mut fixture = small();
    for rates in [[2.0, 3.0], [4.0, 3.0]] {
        for rate in rates {
            fixture.edit("Drag", &Edit::set(place("ability/jab/play_rate"), rate)).unwrap();
        }
        fixture.end_gesture();
    }
    fixture.undo();
    assert_eq!(
        (fixture.value("ability/jab/play_rate"), fixture.history().undo_label(), fixture.unsaved().len()),
        (json!(1.0), None, 0)
    );
    fixture.redo();
    assert_eq!(fixture.value("ability/jab/play_rate"), 3.0);
}

#[test]
fn a_new_step_and_its_transition_work_at_once() {
    let mut fixture = small();
    let key = place("combo/c").key;
    let (node, add) = Graph::new(fixture.project(), &key).unwrap().add_step("kick", [0.0, 900.0]);
    fixture.apply(&add);
    let (_, connect) = Graph::new(fixture.project(), &key).unwrap().connect(&Node::Entry, &node).unwrap();
    fixture.apply(&connect);
    assert_eq!(fixture.codes(), [""; 0]);
    assert_eq!(fixture.play("0 L; 0.5 H").lanes.phases.len(), 3);
}

#[test]
fn deleting_a_node_takes_its_wires_and_moves_no_other_node() {
    let mut fixture = small();
    let key = place("combo/c").key;
    let mut before = positions(fixture.project().combo("c").unwrap());
    let three = Node::Step("three".into());
    fixture.apply(&Graph::new(fixture.project(), &key).unwrap().delete_nodes(&[three.clone()].into()));
    before.remove(&three);
    let combo = fixture.project().combo("c").unwrap();
    assert_eq!((positions(combo), TransitionKey::all(combo).count()), (before, 1));
}

fn symbols(project: &Project) -> Vec<Symbol> {
    let assets = project
        .documents()
        .filter(|(key, _)| key.kind != AssetKind::Settings)
        .map(|(key, _)| Symbol::Asset(key.clone()));
    let nodes = project.combos().flat_map(|(key, _)| {
        project.catalog(NameKind::Node, key).into_iter().map(|node| Symbol::Node(key.clone(), node.into()))
    });
    let named = [NameKind::Input, NameKind::Attribute, NameKind::Tag].into_iter().flat_map(|kind| {
        project
            .catalog(kind, &Key::settings())
            .into_iter()
            .filter_map(move |name| Symbol::named(kind, name, &Key::settings()))
    });
    assets.chain(nodes).chain(named).collect()
}

#[test]
fn renaming_anything_keeps_every_reference_and_outcome_and_is_one_step() {
    for mut fixture in ["spellblade", "enemy", "third-person"].map(sample) {
        // The runtime knows some names itself.
        let is_free = |symbol: &Symbol| {
            !combowright_runtime::builtin::ATTRIBUTES.contains(&symbol.name()) && !symbol.name().starts_with("Max")
        };
        for symbol in symbols(fixture.project()).into_iter().filter(is_free) {
            let name = format!("{} 新", symbol.name());
            if fixture.project().check_rename(&symbol, &name).is_err() {
                continue;
            }
            fixture.apply(&Edit::Rename(symbol.clone(), name));
            assert_eq!(fixture.codes(), [""; 0], "{symbol:?}");
            assert!(
                fixture
                    .project()
                    .recordings()
                    .all(|(_, recording)| TestResult::of(fixture.library(), recording) == TestResult::Passes),
                "{symbol:?}"
            );
            fixture.undo();
            assert_eq!(fixture.unsaved(), []);
        }
    }
}

#[test]
fn renaming_a_tag_takes_its_children_and_tooltips() {
    let mut fixture = small().with(json!({ "augment/boost/description": "{+Buff.Stun%} more", "ability/jab/properties": { "buff.stun": { "base": 1 } } }));
    assert_eq!(
        fixture.project().uses(&Symbol::Tag("Buff.Stun".into())),
        ["ability/jab/properties/buff.stun", "augment/boost/description"].map(place)
    );
    assert!(fixture.edit("", &Edit::Rename(Symbol::Tag("Buff".into()), "Boon".into())).is_ok());
    assert_eq!(fixture.value("augment/boost/description"), "{+Boon.Stun%} more");
    assert_eq!(fixture.value("ability/jab/properties/Boon.stun/base"), 1.0);
}

fn random_place(project: &Project, random: &mut Rng) -> Place {
    let (key, document) = random.choice(project.documents().collect::<Vec<_>>()).unwrap();
    let mut place = key.root();
    let mut value = document.json();
    loop {
        (place, value) = match value {
            _ if !place.pointer.segments().is_empty() && random.u8(..5) == 0 => return place,
            Value::Object(fields) if let Some((key, field)) = random.choice(fields) => (place.at(key.as_str()), field),
            Value::Array(items) if let Some((index, item)) = random.choice(items.iter().enumerate()) => {
                (place.at(index), item)
            }
            _ => return place,
        };
    }
}

fn random_edit(project: &Project, random: &mut Rng) -> Edit {
    let place = random_place(project, random);
    let name = random.choice(["a", "A", "b c", "Ж", "slash", ""]).unwrap();
    let kind = random.choice(AssetKind::FOLDERS).unwrap();
    match (random.u8(..10), project.value(&place).unwrap()) {
        (0, _) => Edit::Rename(random.choice(symbols(project)).unwrap(), name.into()),
        (1, _) => Edit::Delete(place.key),
        (2, _) => Edit::Create(kind.key(name), starters::asset(project, kind)),
        (3, _) => Edit::Remove(place),
        (_, Value::Array(items)) if !items.is_empty() => Edit::Push(place, items[0].clone()),
        (_, Value::String(_)) => Edit::set(place, name),
        (_, Value::Bool(is_so)) => Edit::set(place, !is_so),
        _ => Edit::set(place, &[json!(0), json!(-1), json!(random.f64()), json!(86400), json!({})][random.usize(..5)]),
    }
}

#[test]
fn random_edits_always_save_and_open_and_when_undone_restore_the_same_bytes() {
    for (seed, name) in (0..).zip(SAMPLES) {
        let mut fixture = sample(name);
        let mut random = Rng::with_seed(seed);
        let original = fixture.files();
        let mut made = 0;
        while made < 20 {
            let edit = random_edit(fixture.project(), &mut random);
            let revision = fixture.revision();
            if fixture.edit("Random", &edit).is_ok() && fixture.revision() != revision {
                made += 1;
                fixture.saved();
                assert_eq!(fixture.reopened().project().differences(fixture.project()), [], "{edit:?}");
            }
        }
        for _ in 0..made {
            fixture.undo();
        }
        fixture.saved();
        assert!(fixture.files() == original, "{name}");
    }
}

#[test]
fn tidy_keeps_the_branches_of_a_tree_in_the_order_of_their_rows() {
    let mut random = Rng::with_seed(9);
    for _ in 0..30 {
        // Each step's parent, with 0 for the handshake, and never deep enough to be folded.
        let mut parents = Vec::new();
        let mut depths = vec![0];
        for _ in 0..random.usize(2..14) {
            parents.extend(random.choice((0..depths.len()).filter(|&node| depths[node] < 4).collect::<Vec<_>>()));
            depths.push(depths[parents[parents.len() - 1]] + 1);
        }
        let mut names: Vec<_> = (0..depths.len()).map(|node| format!("s{node}")).collect();
        random.shuffle(&mut names);
        let parents = &parents;
        let names = &names;
        let children = |parent| (1..names.len()).filter(move |child| parents[child - 1] == parent);
        let rows =
            |parent| children(parent).map(|child| json!({ "to": names[child], "input": "L" })).collect::<Vec<_>>();
        let steps: serde_json::Map<_, _> = (1..names.len())
            .map(|node| (names[node].clone(), json!({ "ability": "cross", "transitions": rows(node) })))
            .collect();
        let mut fixture = small().with(json!({ "combo/c/entry": rows(0), "combo/c/steps": steps }));
        fixture.apply(&Graph::new(fixture.project(), &AssetKind::Combo.key("c")).unwrap().tidy());
        let top = |node: usize| fixture.value(&format!("combo/c/steps/{}/position/1", names[node])).as_f64();
        assert!((0..names.len()).all(|parent| children(parent).map(top).is_sorted()), "{parents:?}");
    }
}

#[test]
fn a_step_named_after_its_ability_takes_the_new_name_where_that_is_free() {
    let step = |ability: &str| json!({ "ability": ability });
    let mut fixture = small().with(json!({
        "combo/own": { "entry": [{ "to": "hook", "input": "L" }], "steps": { "hook": step("hook") } },
        "combo/taken": { "steps": { "hook": step("hook"), "upper": step("jab") } }, "combo/other": { "steps": { "hook": step("jab") } }
    }));
    fixture.apply(&Edit::Rename(Symbol::Asset(AssetKind::Ability.key("hook")), "upper".into()));
    let paths = [
        "own/entry/0/to",
        "own/steps/upper/ability",
        "taken/steps/hook/ability",
        "other/steps/hook/ability",
        "c/steps/three/ability",
    ];
    assert_eq!(paths.map(|path| fixture.value(&format!("combo/{path}"))), ["upper", "upper", "upper", "jab", "upper"]);
}
