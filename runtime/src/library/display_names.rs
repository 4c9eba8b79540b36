//! Names as a player reads them.

use crate::name::sealed::Sealed;
use crate::{Id, Kind, Library, kind};

impl Library {
    /// What a player sees something called: its display `name`, or else its id in words. `chain_lightning` is
    /// "Chain lightning", and `Ability.Property.ChainTargets` is "Chain targets".
    pub fn display_name<K: Kind>(&self, id: Id<K>) -> String {
        match self.authored_name(id) {
            Some(name) => name.into(),
            None => {
                let words = words(self.name(id));
                let mut letters = words.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            }
        }
    }

    /// The display `name` of an ability, an augment or an effect, if it has one.
    pub(crate) fn authored_name<K: Kind>(&self, id: Id<K>) -> Option<&str> {
        let bundle = self.bundle();
        let id = self.name(id);
        let name = match K::TABLE {
            kind::Ability::TABLE => &bundle.abilities.get(id)?.name,
            kind::Augment::TABLE => &bundle.augments.get(id)?.name,
            kind::Effect::TABLE => &bundle.effects.get(id)?.name,
            _ => return None,
        };
        Some(name.trim()).filter(|name| !name.is_empty())
    }
}

/// The last part of a name, as lower-case words: `Ability.Property.ChainTargets` is "chain targets".
pub(crate) fn words(name: &str) -> String {
    let mut text = String::new();
    let mut after_lower_case = false;
    for letter in name.rsplit('.').next().unwrap_or(name).replace('_', " ").chars() {
        if letter.is_uppercase() && after_lower_case {
            text.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        text.extend(letter.to_lowercase());
    }
    text
}
