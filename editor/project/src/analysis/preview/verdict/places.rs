//! The assets and the fields that a verdict is about.

use combowright_runtime::assets::{Combo, SetEntry, Transition};
use combowright_runtime::{AbilityId, BufferSource, Time, TransitionRef};

use super::{Context, Verdicts};
use crate::editing::graph::{Node, Wire};
use crate::{AssetKind, Key, Place};

impl<'a> Verdicts<'a> {
    /// The field that opens or closes a transition's window.
    pub(super) fn window(&self, transition: TransitionRef, end: &str, context: Context) -> Place {
        let (key, wire) = Wire::of_event(transition, self.library);
        let own =
            self.transition(transition).and_then(|own| if end == "open" { own.window.open } else { own.window.close });
        let step = context.step.map(|(_, step)| Node::Step(self.library.name(step).into()));
        let holder = match &wire.from {
            _ if own.is_some() => None,
            Node::Entry => context.ability.map(|ability| self.ability(ability).at("combo")),
            Node::AnyStep => step.map(|step| step.place(&key)),
            step => Some(step.place(&key)),
        };
        holder.unwrap_or_else(|| wire.place(&key)).at("window").at(end)
    }

    pub(super) fn buffer(&self, source: BufferSource, context: Context) -> (&'static str, Option<Place>) {
        let combo = context.step.map(|(combo, step)| {
            (AssetKind::Combo.key(self.library.name(combo)), Node::Step(self.library.name(step).into()))
        });
        let sets_it = |ability: &AbilityId| {
            self.library
                .bundle()
                .abilities
                .get(self.library.name(*ability))
                .is_some_and(|ability| ability.combo.buffer_ttl >= Time::ZERO)
        };
        let holder = match source {
            BufferSource::Step => combo.map(|(key, step)| step.place(&key)),
            BufferSource::Combo => combo.map(|(key, _)| key.root()),
            BufferSource::Ability => context
                .root
                .into_iter()
                .chain(context.ability)
                .find(sets_it)
                .map(|ability| self.ability(ability).at("combo")),
            BufferSource::Character => Some(self.character().root()),
            _ => Some(Key::settings().root()),
        };
        (source.word(), holder.map(|holder| holder.at("buffer_ttl")))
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
        let (key, wire) = Wire::of_event(transition, self.library);
        wire.transition(self.combo(&key)?)
    }

    pub(super) fn charge(&self) -> Option<Place> {
        Some(AssetKind::Weapon.key(self.library.bundle().characters.get(self.character)?.weapon.as_ref()?).at("charge"))
    }

    pub(super) fn set_entry(&self, ability: &str) -> Option<Place> {
        let bundle = self.library.bundle();
        let find = |key: Key, entries: &[SetEntry]| {
            Some(key.at("abilities").at(entries.iter().position(|entry| *entry.ability == *ability)?))
        };
        let own = find(self.character(), &bundle.characters.get(self.character)?.abilities);
        own.or_else(|| {
            bundle.weapons.iter().find_map(|(id, weapon)| find(AssetKind::Weapon.key(id), &weapon.abilities))
        })
    }
}
