//! Someone to measure moves and routes against.

use combowright_runtime::assets::{Behaviour, Other};
use combowright_runtime::{CharacterName, Library};

/// A character that stands straight ahead.
#[derive(Clone, Debug, PartialEq)]
pub struct Opponent {
    pub character: CharacterName,
    /// From centre to centre, in metres. With none, the two bodies touch.
    pub distance: Option<f64>,
}

impl Opponent {
    /// The greatest distance that can be asked for.
    pub const FARTHEST: f64 = 1000.0;

    /// Where the centres are when its body touches that of another character.
    pub fn touching_distance(&self, library: &Library, character: &str) -> f64 {
        let radius = |name: &str| library.bundle().characters.get(name).map_or(0.0, |character| character.radius);
        ((radius(character) + radius(&self.character)) * 1e6).round() / 1e6
    }

    /// It as one of a recording's others, facing a character.
    pub fn facing(&self, library: &Library, character: &str, behaviour: Behaviour) -> Other {
        let mut other = Other::default();
        other.name = "opponent".into();
        other.character = self.character.clone();
        other.position = [self.distance.unwrap_or_else(|| self.touching_distance(library, character)), 0.0];
        other.behaviour = behaviour;
        other
    }
}
