//! Adding someone to a fight.

use combowright_runtime::Cast;
use combowright_runtime::assets::{Other, Recording};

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
