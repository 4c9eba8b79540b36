//! Replaying a fight of 30 s after an edit, with 8 characters and with 80.

use std::path::Path;
use std::time::Duration;

use combowright_project::analysis::preview::Replay;
use combowright_project::{AssetKind, Edit, Workspace};
use combowright_runtime::assets::Recording;
use combowright_runtime::{Event, EventKind, Playback};
use serde_json::{Value, json};

use crate::{median, middle};

const SECONDS: u32 = 30;
const ROUNDS: usize = 31;

/// Who fights the knight.
#[derive(Clone, Copy)]
enum Crowd {
    /// Knights with inputs of their own, so that each can also be played alone.
    Knights,
    /// Ogres that walk in and attack by themselves.
    Ogres,
}

/// The knight sample, in which nobody dies or tires.
fn workspace() -> Workspace {
    let mut workspace = Workspace::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-projects/knight")).unwrap();
    let plenty = [("knight", "Health"), ("knight", "Stamina"), ("ogre", "Health")].into_iter();
    let edits = plenty.flat_map(|(character, attribute)| {
        let attributes = AssetKind::Character.key(character).at("attributes");
        [attribute.to_owned(), format!("Max{attribute}")].map(|name| Edit::set(attributes.at(name.as_str()), 1e6))
    });
    workspace.edit("Toughen", &edits.collect()).unwrap();
    workspace.end_gesture();
    workspace
}

/// The stick is held forward, and light is tapped every 0.4 s. Each character has a beat of its own.
fn inputs(character: usize) -> Value {
    let first = (character * 37 % 400) as f64 / 1000.0;
    let taps = (0..SECONDS * 5 / 2).flat_map(|tap| {
        let at = first + f64::from(tap) * 0.4;
        [json!({ "t": at, "press": "light" }), json!({ "t": at + 0.05, "release": "light" })]
    });
    [json!({ "t": 0, "direction": "forward" })].into_iter().chain(taps).collect()
}

fn alone(character: usize) -> Recording {
    serde_json::from_value(json!({ "character": "knight", "inputs": inputs(character), "duration": SECONDS })).unwrap()
}

/// The others start on a spiral round the player, evenly spread.
fn fight(crowd: Crowd, characters: usize) -> Recording {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let other = |index: usize| {
        let (far, angle) = (1.0 + (index as f64).sqrt(), index as f64 * GOLDEN_ANGLE);
        let mut other = match crowd {
            Crowd::Knights => json!({ "character": "knight", "inputs": inputs(index) }),
            Crowd::Ogres => json!({ "character": "ogre", "behaviour": { "kind": "attack" } }),
        };
        other["name"] = format!("other {index}").into();
        other["position"] = json!([far * angle.cos(), far * angle.sin()]);
        serde_json::from_value(other).unwrap()
    };
    let mut recording = alone(0);
    recording.others = (1..characters).map(other).collect();
    recording
}

pub fn run() {
    let mut workspace = workspace();
    let start = workspace.project().clone();
    let reach = AssetKind::Ability.key("slash").at("hits").at(0).at("reach");
    let mut centimetres = 0;
    let edit = median(ROUNDS, || {
        centimetres += 1;
        workspace.drag("Drag", &start, &Edit::set(reach.clone(), 1.1 + f64::from(centimetres) / 100.0));
    });
    println!("  the edit: {edit:.2?}");
    let library = workspace.library();
    println!("  the preview's replay, with its lanes and verdicts");
    compare(|recording| {
        let replay = Replay::new(library, recording).unwrap();
        assert_eq!(replay.caveats, [""; 0]);
        replay.events
    });
    println!("  the runtime alone");
    compare(|recording| Playback::new(library.clone(), recording).unwrap().finish().unwrap());
}

fn compare(play: impl Fn(&Recording) -> Vec<Event>) {
    let cases: [Vec<Recording>; 5] = [
        (0..8).map(alone).collect(),
        vec![fight(Crowd::Knights, 8)],
        vec![fight(Crowd::Knights, 80)],
        vec![fight(Crowd::Ogres, 8)],
        vec![fight(Crowd::Ogres, 80)],
    ];
    let time = |case: &Vec<Recording>| median(1, || case.iter().map(&play).collect::<Vec<_>>());
    // In turns, so that a busy spell of the machine falls on all alike.
    let rounds: Vec<_> = (0..ROUNDS).map(|_| cases.each_ref().map(time)).collect();
    let [solo, knights, many_knights, ogres, many_ogres] = std::array::from_fn(|case| {
        let events: Vec<_> = cases[case].iter().flat_map(&play).collect();
        Measured {
            time: middle(rounds.iter().map(|round| round[case]).collect()),
            events: events.len(),
            hits: events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })).count(),
        }
    });
    println!("    8 knights, each alone: {solo}");
    println!("    8 knights: {knights}; {:.1} times those alone", knights.time.div_duration_f64(solo.time));
    println!("    80 knights: {many_knights}; {:.1} times 8", many_knights.time.div_duration_f64(knights.time));
    println!("    a knight and 7 ogres: {ogres}");
    println!("    a knight and 79 ogres: {many_ogres}; {:.1} times 8", many_ogres.time.div_duration_f64(ogres.time));
}

/// What one replay takes, and how much happens in it.
struct Measured {
    time: Duration,
    events: usize,
    hits: usize,
}

impl std::fmt::Display for Measured {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.2?} for {} events and {} hits", self.time, self.events, self.hits)
    }
}
