//! What passes between two members that play different libraries, as they do while a new bundle is being taken.

use crate::actor::IdRemap;
use crate::actor::in_fight::{Blow, Incoming};
use crate::{EffectTick, Id, Kind, Library, TargetChange};

/// The id that has the same name in another library.
pub(super) fn translated_id<K: Kind>(id: Id<K>, from: &Library, to: &Library) -> Option<Id<K>> {
    if std::ptr::eq(from, to) { Some(id) } else { IdRemap { from, to }.id(id) }
}

/// The place of the defence that has the same tag in another library.
pub(super) fn translated_defence(index: usize, from: &Library, to: &Library) -> Option<usize> {
    if std::ptr::eq(from, to) {
        return Some(index);
    }
    let tag = translated_id(from.settings.defences.get(index)?.tag, from, to)?;
    to.settings.defences.iter().position(|defence| defence.tag == tag)
}

/// The same in its addressee's library, unless that does not know what it names. A blow's defence is the addressee's
/// already.
pub(super) fn translated(incoming: Incoming, from: &Library, to: &Library) -> Option<Incoming> {
    if std::ptr::eq(from, to) {
        return Some(incoming);
    }
    let remap = IdRemap { from, to };
    Some(match incoming {
        Incoming::Blow(blow) => {
            Incoming::Blow(Blow { ability: blow.ability.and_then(|ability| remap.id(ability)), ..blow })
        }
        Incoming::Change { change, from } => Incoming::Change { change: remapped_change(change, remap)?, from },
        Incoming::Tick(tick) => {
            let source = tick.source.remapped(remap);
            Incoming::Tick(EffectTick { effect: remap.id(tick.effect)?, source, ..tick })
        }
        Incoming::BrokePoise { ability, target } => Incoming::BrokePoise { ability: remap.id(ability)?, target },
    })
}

fn remapped_change(change: TargetChange, remap: IdRemap<'_>) -> Option<TargetChange> {
    Some(match change {
        TargetChange::Tag { tag, duration } => TargetChange::Tag { tag: remap.id(tag)?, duration },
        TargetChange::Effect { effect, duration, magnitude, source } => {
            let source = source.remapped(remap);
            TargetChange::Effect { effect: remap.id(effect)?, duration, magnitude, source }
        }
        TargetChange::Attribute { attribute, amount } => {
            TargetChange::Attribute { attribute: remap.id(attribute)?, amount }
        }
    })
}
