//! The move list, as JSON and as a page.

use std::fs;

use combowright_project::export::Target;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{Fixture, SAMPLES, sample, small};

fn exported(fixture: &Fixture) -> (Value, String) {
    let out = TempDir::new().unwrap();
    fixture.export(out.path(), Target::Movelist).unwrap();
    let read = |name| fs::read_to_string(out.path().join(name)).unwrap();
    (serde_json::from_str(&read("movelist.json")).unwrap(), read("movelist.html"))
}

/// Each string as its inputs and its move.
fn strings(moveset: &Value) -> Vec<String> {
    let words = |string: &Value| {
        let inputs = string["inputs"].as_array().unwrap().iter().map(|press| press["input"].as_str().unwrap_or("then"));
        format!("{} {}", inputs.collect::<Vec<_>>().join(","), string["move"]["id"].as_str().unwrap())
    };
    moveset["strings"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn each_transition_is_one_string_with_the_figures_of_its_move() {
    let fixture = small().with(json!({
        "combo/c/steps/three/transitions": [{ "to": "two", "input": "H", "direction": "back" }],
        "weapon/club": { "damage": 5 }, "character/hero/weapon": "club", "ability/cross/play_rate": 2, "ability/jab/hits/0/hitstun": 0.6
    }));
    let (list, page) = exported(&fixture);
    let moveset = &list["movesets"][0];

    assert_eq!(strings(moveset), ["L jab", "L,L cross", "L,L,L hook", "L,L,L,H cross"]);
    let cross = &moveset["strings"][1];
    let figures =
        ["startup", "active", "recovery", "total", "damage"].map(|figure| cross["move"][figure].as_f64().unwrap());
    assert_eq!(figures, [6.0, 6.0, 18.0, 30.0, 25.0]);
    assert_eq!([&cross["link_advantage"], &moveset["strings"][0]["move"]["advantage"]], [15.0, -12.0]);
    assert_eq!(moveset["strings"][3]["rejoins"], true);
    assert!(page.contains("aria-label=\"back\"") && page.contains("True combo, +15"));
}

#[test]
fn the_knight_has_a_list_for_each_weapon_with_its_charges_and_cards() {
    let (list, _) = exported(&sample("knight"));
    let with =
        |weapon: &str| list["movesets"].as_array().unwrap().iter().find(|it| it["weapon"]["id"] == weapon).unwrap();
    let top_level = |weapon| with(weapon)["charges"][0]["levels"][2]["damage"].as_f64().unwrap();

    let greatsword = strings(with("greatsword"));
    assert!(
        greatsword.contains(&"light great_slash".into()) && !greatsword.contains(&"light slash".into()),
        "{greatsword:?}"
    );
    assert!((top_level("greatsword") / top_level("longsword") - 1.4).abs() < 1e-6);
    assert!(with("dagger")["augments"].as_array().unwrap().iter().any(|card| card["name"] == "Momentum"));
}

#[test]
fn every_sample_lists_its_moves_and_all_of_its_augments() {
    for name in SAMPLES {
        let fixture = sample(name);
        let (list, page) = exported(&fixture);
        assert!(list["movesets"].as_array().unwrap().iter().all(|it| !strings(it).is_empty()), "{name}");
        assert!(
            fixture.project().augments().all(|(key, _)| list.to_string().contains(&format!("\"id\":\"{}\"", key.id))),
            "{name}"
        );
        assert!(!page.contains("<script") && !page.contains("http"), "{name}");
    }
}

#[test]
fn users_text_stays_text() {
    const TEXT: &str = "</title><img src=x onerror='a'>&\"";
    let mut fixture = small().with(json!({
        "settings/name": TEXT, "ability/jab/name": TEXT, "augment/boost/name": TEXT, "augment/boost/description": TEXT,
        "ability/jab/cost": { "Stamina": 1 }, "combo/c/entry/0/requires": { "kind": "custom", "name": TEXT }
    }));
    for symbol in
        [combowright_project::Symbol::Input("L".into()), combowright_project::Symbol::Attribute("Stamina".into())]
    {
        fixture.apply(&combowright_project::Edit::Rename(symbol, TEXT.into()));
    }
    let (list, page) = exported(&fixture);

    assert_eq!(list["movesets"][0]["strings"][0]["move"]["name"], TEXT);
    assert!(!page.contains("<img") && page.matches("&lt;img").count() >= 8, "{page}");
}
