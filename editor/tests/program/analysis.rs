//! Routes and the network, on the command line and in their panels.

use serde_json::json;

use crate::fixtures::{TestEditor, TestFolder};

#[test]
fn each_printed_route_replays_to_its_abilities_and_damage() {
    let folder = TestFolder::new("knight");
    let output = folder.call("routes project --character knight --depth 2 --json");

    assert!(output.objects().len() > 10, "{output:?}");
    assert!(output.errors.contains("reached the bound of 2 transitions"), "{output:?}");

    for route in output.objects() {
        folder.write("route.json", &route["recording"].to_string());
        let trace = folder.call("run project route.json --json").objects();
        let of = |event: &'static str, field: &'static str| {
            trace.iter().filter(move |line| line["event"] == event).map(move |line| &line[field])
        };
        assert_eq!(json!(of("ability_activated", "ability").collect::<Vec<_>>()), route["abilities"]);
        assert_eq!(of("hit", "damage").map(|damage| damage.as_f64().unwrap()).sum::<f64>(), route["damage"]);
    }
    assert_eq!(folder.call("routes project --character knigt").status, 2);
}

#[test]
fn over_a_network_each_event_has_its_side() {
    let folder = TestFolder::new("third-person");
    let trace = folder.call("run project full_string --ping 100 --json").objects();
    let hits = |side: &str| {
        trace
            .iter()
            .filter(|line| line["event"] == "hit" && line["side"] == side)
            .map(|line| line["t"].as_f64().unwrap())
            .collect::<Vec<_>>()
    };

    assert_eq!(
        [hits("client"), hits("server"), hits("proxy")],
        [vec![0.59, 0.931, 2.862], vec![0.64, 0.981, 2.912], vec![]]
    );

    let lossy = || folder.call("run project full_string --ping 100 --jitter 60 --loss 30").out;
    assert_eq!(lossy(), lossy());
    assert!(lossy() != folder.call("run project full_string --ping 100").out);
    assert_eq!(folder.call("run project full_string --loss 100").status, 2);
}

#[test]
fn routes_are_searched_and_sorted_and_a_click_previews_one() {
    let mut editor = TestEditor::new("third-person");

    editor.act("Routes tab");
    editor.until(|editor| editor.shows("The bound was not reached"));
    editor.click("Sort routes by Damage");
    let best = "Route base_attack > combo_attack > final_attack";
    assert!(editor.rect(best).top() < editor.rect("Route base_attack").top());

    editor.click(best);
    assert_eq!(editor.replay().damage(), 70.0, "{:?}", editor.names());
    assert!(editor.shows("to 60.1f"), "{:?}", editor.names());
}

#[test]
fn a_search_that_reached_its_bound_can_go_deeper() {
    let mut editor = TestEditor::new("knight");

    editor.act("Routes tab");
    editor.until(|editor| editor.shows("the bound of 6 transitions"));
    editor.click("Search deeper");
    editor.until(|editor| editor.shows("routes and") && !editor.shows("the bound of 6 transitions"));

    assert!(editor.shows("the bound of 12 transitions"), "{:?}", editor.names());
}

#[test]
fn the_network_panel_gives_a_rejection_its_reason_and_names_the_weakest_transition() {
    let folder = TestFolder::new("third-person");
    let inputs = json!([{ "t": 0, "press": "attack" }, { "t": 0.5, "set_attribute": { "attribute": "Stamina", "value": 0 }, "server_only": true }, { "t": 0.52, "press": "attack" }]);

    folder.write("project/recordings/a.json", &json!({ "character": "hero", "inputs": inputs }).to_string());
    folder.replace("project/characters/hero.json", "\"attributes\"", "\"buffer_ttl\": 0.2, \"attributes\"");
    let mut editor = TestEditor::open(folder);
    editor.act("Network tab; Ping value = 400");
    assert!(editor.shows("The server rejects request"), "{:?}", editor.names());
    assert!(editor.shows("Stamina"), "{:?}", editor.names());
    assert!(editor.shows("The client rolls back"), "{:?}", editor.names());

    editor.act("Recording full_string; Sweep");
    editor.until(|editor| editor.shows("The weakest transition is Handshake to"));
}
