//! The assets and the fields that a verdict is about.

use combowright_runtime::assets::{AbilitySetEntry, Combo, Transition};
use combowright_runtime::{AbilityId, BufferScope, BufferSource, TransitionRef};

use super::{Position, Verdicts};
use crate::editing::graph::{Node, TransitionKey};
use crate::{AssetKind, Key, Place};

/// One end of a window.
#[derive(Clone, Copy)]
pub(super) enum WindowEnd {
    Open,
    Close,
}

impl<'a> Verdicts<'a> {
    /// The field that opens or closes a transition's window: its own, or else the one that it inherits.
    pub(super) fn window_field(&self, transition: TransitionRef, end: WindowEnd) -> Place {
        let (key, transition_key) = TransitionKey::of_event(transition, self.library);
        let position = self.position();
        let sets_it_itself = self.transition(transition).is_some_and(|transition| match end {
            WindowEnd::Open => transition.window.open.is_some(),
            WindowEnd::Close => transition.window.close.is_some(),
        });
        let owner = match &transition_key.from {
            _ if sets_it_itself => None,
            Node::Entry => position.ability.map(|ability| self.ability(ability).at("combo")),
            Node::AnyStep => self.step_place(position),
            step => Some(step.place(&key)),
        };
        let window = owner.unwrap_or_else(|| transition_key.place(&key)).at("window");
        match end {
            WindowEnd::Open => window.at("open"),
            WindowEnd::Close => window.at("close"),
        }
    }

    /// The field that set the lifetime of a press which was made at a position.
    pub(super) fn buffer_field(&self, source: BufferSource, position: Position) -> Option<Place> {
        let sets_it = |ability: &AbilityId| {
            let mut scope = BufferScope::default();
            scope.ability = Some(*ability);
            self.library.buffer_lifetime(scope).source == BufferSource::Ability
        };
        let owner = match source {
            BufferSource::Step => self.step_place(position)?,
            BufferSource::Combo => self.step_place(position)?.key.root(),
            BufferSource::Ability => {
                let ability = position.opener.into_iter().chain(position.ability).find(sets_it)?;
                self.ability(ability).at("combo")
            }
            BufferSource::Character => self.character().root(),
            _ => Key::settings().root(),
        };
        Some(owner.at("buffer_ttl"))
    }

    fn step_place(&self, position: Position) -> Option<Place> {
        let (combo, step) = position.step?;
        Some(Node::Step(self.library.name(step).into()).place(&AssetKind::Combo.key(self.library.name(combo))))
    }

    pub(super) fn ability(&self, ability: AbilityId) -> Key {
        AssetKind::Ability.key(self.library.name(ability))
    }

    pub(super) fn character(&self) -> Key {
        AssetKind::Character.key(self.character)
    }

    pub(super) fn combo(&self, key: &Key) -> Option<&'a Combo> {
        self.library.bundle().combos.get(&*key.id).map(|combo| &**combo)
    }

    pub(super) fn transition(&self, transition: TransitionRef) -> Option<&'a Transition> {
        let (key, transition_key) = TransitionKey::of_event(transition, self.library);
        transition_key.transition(self.combo(&key)?)
    }

    /// The charges of the character's weapon.
    pub(super) fn charge(&self) -> Option<Place> {
        Some(AssetKind::Weapon.key(self.library.bundle().characters.get(self.character)?.weapon.as_ref()?).at("charge"))
    }

    /// The entry for an ability in the character's set, or else in a weapon's.
    pub(super) fn set_entry(&self, ability: &str) -> Option<Place> {
        let bundle = self.library.bundle();
        let find = |key: Key, entries: &[AbilitySetEntry]| {
            Some(key.at("abilities").at(entries.iter().position(|entry| *entry.ability == *ability)?))
        };
        let own = find(self.character(), &bundle.characters.get(self.character)?.abilities);
        own.or_else(|| {
            bundle.weapons.iter().find_map(|(id, weapon)| find(AssetKind::Weapon.key(id), &weapon.abilities))
        })
    }
}
