//! Adding someone to a fight, and choosing what they do.

use combowright_runtime::Cast;
use combowright_runtime::assets::{Behaviour, Other, Recording};
use serde_json::{Value, json};

use crate::Project;

/// A name like `wanted` that nobody in a fight has yet.
pub fn unused_name(others: &[Other], wanted: &str) -> String {
    let wanted = if wanted.is_empty() { "opponent" } else { wanted };
    let is_free = |name: &String| name != Cast::PLAYER_NAME && others.iter().all(|other| other.name != *name);
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// A recording's others and one more, who stands on the first free spot of the rings round the player.
pub fn with_opponent(project: &Project, recording: &Recording, character: &str) -> Vec<Other> {
    /// The room between the bodies of one ring and the next, in metres.
    const CLEARANCE: f64 = 0.6;
    const DEGREES: [f64; 6] = [0.0, 180.0, 60.0, -60.0, 120.0, -120.0];
    let radius = |name: &str| project.character(name).map_or(0.0, |character| character.radius.clamp(0.0, 100.0));
    let spacing = radius(&recording.character) + radius(character) + CLEARANCE;
    let spots = (1..).flat_map(|ring| DEGREES.map(|degrees| (f64::from(ring) * spacing, degrees.to_radians())));
    let mut spots =
        spots.map(|(far, angle)| [far * angle.cos(), far * angle.sin()].map(|it| (it * 10.0).round() / 10.0 + 0.0));
    let is_clear_of = |[x, y]: [f64; 2], other: &Other| {
        (x - other.position[0]).hypot(y - other.position[1]) >= radius(character) + radius(&other.character)
    };
    let mut other = Other::default();
    other.name = unused_name(&recording.others, character);
    other.character = character.into();
    other.position = spots.find(|&spot| recording.others.iter().all(|it| is_clear_of(spot, it))).unwrap_or_default();
    [&recording.others[..], &[other]].concat()
}

/// The usual behaviours, as a file has them. Each has the words that follow its character's name.
pub fn behaviours() -> [(&'static str, Value); 6] {
    [
        ("stands", json!({ "kind": "stand" })),
        ("blocks always", json!({ "kind": "block" })),
        ("blocks after the first hit", json!({ "kind": "block", "after_first_hit": true })),
        ("hits back as soon as it can", json!({ "kind": "hit_back" })),
        ("blocks, and hits back", json!({ "kind": "hit_back", "blocks": true })),
        ("walks in and attacks", json!({ "kind": "attack" })),
    ]
}

/// What one of the others does, in the words of [`behaviours`].
pub fn behaviour_in_words(other: &Other) -> &'static str {
    let place = match other.behaviour {
        Behaviour::Block { after_first_hit, .. } => 1 + usize::from(after_first_hit),
        Behaviour::HitBack { blocks, .. } => 3 + usize::from(blocks),
        Behaviour::Attack { .. } => 5,
        _ if other.inputs.is_empty() => 0,
        _ => return "plays its own inputs",
    };
    behaviours()[place].0
}

/// A starting place at another distance from the player, in the same direction.
pub fn at_distance([x, y]: [f64; 2], distance: f64) -> [f64; 2] {
    let old = x.hypot(y);
    let direction = if old > 0.0 { [x / old, y / old] } else { [1.0, 0.0] };
    direction.map(|share| (share * distance * 1000.0).round() / 1000.0 + 0.0)
}
