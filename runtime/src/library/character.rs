//! The settings, characters and weapons, compiled.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

use super::effect::ApplicationDef;
use super::names::Names;
use super::query::Trigger;
use crate::assets::{Character, ChargeLevel, Clock, Control, SetEntry, Settings, Weapon};
use crate::{AbilityId, AttributeId, AugmentId, EffectId, InputId, LabelId, TagId, Time, WeaponId};

#[derive(Debug)]
pub(crate) struct Rules {
    pub buffer: Time,
    pub chord_grace: Time,
    pub clock: Clock,
    /// By input id: the catalog is interned before anything else that names an input.
    pub inputs: Vec<InputDef>,
    pub defences: Vec<DefenceDef>,
}

#[derive(Debug)]
pub(crate) struct InputDef {
    pub tag: TagId,
    pub native: bool,
}

#[derive(Debug)]
pub(crate) struct DefenceDef {
    pub tag: TagId,
    pub damage: f64,
    pub flinch: bool,
    pub applies: Vec<ApplicationDef>,
}

impl Rules {
    pub(super) fn compile(settings: &Settings, names: &mut Names) -> Self {
        // The catalog's spelling of a tag is the one that events show.
        for declaration in &settings.tags {
            names.intern(&declaration.tag);
        }
        names.intern_all(&settings.attributes);
        let mut inputs = Vec::new();
        for input in &settings.inputs {
            if names.intern(&input.id).index() == inputs.len() {
                inputs.push(InputDef { tag: names.intern(&input.tag), native: input.native });
            }
        }
        let defences = settings.defences.iter().map(|defence| DefenceDef {
            tag: names.intern(&defence.tag),
            damage: defence.damage,
            flinch: defence.flinch,
            applies: ApplicationDef::compile_all(&defence.applies, names),
        });
        Self {
            buffer: settings.buffer_ttl.max(Time::ZERO),
            chord_grace: settings.chord_grace.max(Time::ZERO),
            clock: settings.clock,
            inputs,
            defences: defences.collect(),
        }
    }

    pub fn tag_of(&self, input: InputId) -> Option<TagId> {
        self.inputs.get(input.index()).map(|input| input.tag)
    }
}

#[derive(Debug, Default)]
pub(crate) struct CharacterDef {
    pub control: Control,
    pub buffer: Option<Time>,
    pub weapon: Option<WeaponId>,
    pub hand: Option<TagId>,
    pub respawn: Option<Time>,
    pub abilities: Vec<SetEntryDef>,
    pub attributes: Vec<(AttributeId, f64)>,
    pub effects: Vec<EffectId>,
}

#[derive(Debug)]
pub(crate) struct SetEntryDef {
    pub ability: AbilityId,
    pub input: Option<TagId>,
    pub trigger: Trigger,
    pub level: u32,
    /// In the order of their names, so that a loadout's own order decides nothing.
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
            abilities: ability_set(&character.abilities, names),
            attributes: character
                .attributes
                .iter()
                .map(|(attribute, &value)| (names.intern(attribute), value))
                .collect(),
            effects: names.intern_all(&character.effects),
        }
    }
}

fn ability_set(entries: &[SetEntry], names: &mut Names) -> Vec<SetEntryDef> {
    let compile = |entry: &SetEntry| {
        let mut loadout = entry.augments.clone();
        loadout.sort();
        SetEntryDef {
            ability: names.intern(&entry.ability),
            input: names.intern_some(&entry.input),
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
    };
    entries.iter().map(compile).collect()
}

#[derive(Debug, Default)]
pub(crate) struct WeaponDef {
    pub damage: f64,
    pub tags: Vec<TagId>,
    pub charges: Vec<(TagId, ChargeDef)>,
    pub abilities: Vec<SetEntryDef>,
}

#[derive(Debug)]
pub(crate) struct ChargeDef {
    pub input: InputId,
    pub ability: Option<AbilityId>,
    pub threshold: Time,
    pub play_rate: f64,
    pub blocked: Vec<TagId>,
    pub ladder: Arc<Ladder>,
    pub loop_length: Time,
    pub tags: Vec<TagId>,
}

impl WeaponDef {
    pub(super) fn compile(weapon: &Weapon, names: &mut Names) -> Self {
        let charges = weapon.charge.iter().map(|(hand, charge)| {
            let charge = ChargeDef {
                input: names.intern(&charge.input),
                ability: names.intern_some(&charge.ability),
                threshold: charge.threshold,
                play_rate: charge.play_rate,
                blocked: names.intern_all(&charge.blocked),
                ladder: Ladder::compile(&charge.levels, charge.rate, &charge.socket, names),
                loop_length: charge.wind_up.length,
                tags: names.intern_all(&charge.wind_up.tags),
            };
            (names.intern(hand), charge)
        });
        Self {
            charges: charges.collect(),
            damage: weapon.damage,
            tags: names.intern_all(&weapon.tags),
            abilities: ability_set(&weapon.abilities, names),
        }
    }
}

/// The levels of a charge.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Ladder {
    pub levels: Vec<Rung>,
    pub socket: Option<LabelId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rung {
    /// The hold that reaches it, with the charge's rate taken into account.
    pub hold: Time,
    pub damage: f64,
    pub poise: f64,
    pub cost: f64,
    pub effect: Option<TagId>,
    pub audio: Option<TagId>,
}

impl Ladder {
    pub(super) fn compile(levels: &[ChargeLevel], rate: f64, socket: &str, names: &mut Names) -> Arc<Self> {
        let levels = levels.iter().map(|level| Rung {
            hold: if rate > 0.0 { level.min.at_rate(rate) } else { Time::NEVER },
            damage: level.damage,
            poise: level.poise,
            cost: level.stamina,
            effect: names.intern_some(&level.effect),
            audio: names.intern_some(&level.audio),
        });
        Arc::new(Self { levels: levels.collect(), socket: (!socket.is_empty()).then(|| names.intern(&socket.into())) })
    }

    /// The last level that a hold reaches, counted from 1; 0 for none.
    pub fn level(&self, held: Time) -> usize {
        self.levels.iter().rposition(|level| level.hold <= held).map_or(0, |index| index + 1)
    }

    pub fn rung(&self, level: usize) -> Option<Rung> {
        self.levels.get(level.checked_sub(1)?).copied()
    }

    /// The hold beyond which nothing improves.
    pub fn ceiling(&self) -> Time {
        self.levels.last().map_or(Time::ZERO, |level| level.hold)
    }
}
