//! A character and its ability set, compiled.

use super::augment::SharedAugmentDef;
use super::names::Names;
use super::query::{InputKinds, TagFilter, Trigger};
use crate::assets::{AbilitySetEntry, Character, Control};
use crate::geometry::metres;
use crate::{AbilityId, AttributeId, AugmentId, EffectId, TagId, Time, WeaponId};

#[derive(Debug, Default)]
pub(crate) struct CharacterDef {
    pub control: Control,
    pub buffer: Option<Time>,
    pub weapon: Option<WeaponId>,
    pub hand: Option<TagId>,
    pub respawn: Option<Time>,
    pub radius: f64,
    pub walk_speed: f64,
    pub stagger: Time,
    pub abilities: AbilitySetDef,
    pub augments: Vec<SharedAugmentDef>,
    pub attributes: Vec<(AttributeId, f64)>,
    pub effects: Vec<EffectId>,
}

/// The ability set of a character or a weapon.
#[derive(Debug, Default)]
pub(crate) struct AbilitySetDef {
    pub entries: Vec<SetEntryDef>,
    /// The kinds of input that they ask for.
    pub kinds: InputKinds,
}

/// One entry of an ability set.
#[derive(Debug)]
pub(crate) struct SetEntryDef {
    pub ability: AbilityId,
    pub input: Option<TagId>,
    /// The same as a filter, which is empty if it has no input.
    pub input_filter: TagFilter,
    pub trigger: Trigger,
    pub level: u32,
    /// Its augments, in the order of their names, so that a loadout's own order decides nothing.
    pub loadout: Vec<AugmentId>,
}

impl CharacterDef {
    pub(super) fn compile(character: &Character, names: &mut Names) -> Self {
        Self {
            control: character.control,
            buffer: Some(character.buffer_ttl).filter(|&ttl| ttl > Time::ZERO),
            weapon: names.intern_some(&character.weapon),
            hand: names.intern_some(&character.hand),
            respawn: character.respawn,
            radius: metres(character.radius).max(0.0),
            walk_speed: metres(character.walk_speed).max(0.0),
            stagger: character.stagger,
            abilities: AbilitySetDef::compile(&character.abilities, names),
            augments: SharedAugmentDef::compile_all(&character.augments, names),
            attributes: character
                .attributes
                .iter()
                .map(|(attribute, &value)| (names.intern(attribute), value))
                .collect(),
            effects: names.intern_all(&character.effects),
        }
    }
}

impl AbilitySetDef {
    pub(super) fn compile(entries: &[AbilitySetEntry], names: &mut Names) -> Self {
        Self {
            entries: entries.iter().map(|entry| SetEntryDef::compile(entry, names)).collect(),
            kinds: entries.iter().fold(InputKinds::default(), |kinds, entry| kinds.with(entry.kind)),
        }
    }
}

impl SetEntryDef {
    fn compile(entry: &AbilitySetEntry, names: &mut Names) -> Self {
        let mut loadout = entry.augments.clone();
        loadout.sort();
        let ability = names.intern(&entry.ability);
        let input = names.intern_some(&entry.input);
        Self {
            ability,
            input,
            input_filter: input.map(TagFilter::of).unwrap_or_default(),
            trigger: Trigger {
                kind: entry.kind,
                min_hold: entry.min_hold,
                max_hold: entry.max_hold.unwrap_or(Time::NEVER),
                direction: entry.direction,
                chords: names.intern_all(&entry.chords),
                motion: entry.motion.clone(),
                priority: entry.priority,
            },
            level: entry.level,
            loadout: names.intern_all(&loadout),
        }
    }
}
