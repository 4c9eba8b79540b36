//! A weapon and its charges, compiled.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::augment::SharedAugmentDef;
use super::character::AbilitySetDef;
use super::names::Names;
use crate::assets::{Charge, ChargeLevel, Weapon};
use crate::{AbilityId, InputId, LabelId, TagId, TagName, Time};

#[derive(Debug, Default)]
pub(crate) struct WeaponDef {
    pub damage: f64,
    pub tags: Vec<TagId>,
    pub charges: Vec<ChargeDef>,
    pub abilities: AbilitySetDef,
    pub augments: Vec<SharedAugmentDef>,
}

/// A weapon's charge for one hand.
#[derive(Debug)]
pub(crate) struct ChargeDef {
    pub hand: TagId,
    pub input: InputId,
    pub ability: Option<AbilityId>,
    pub threshold: Time,
    pub play_rate: f64,
    pub blocked: Vec<TagId>,
    pub table: Arc<ChargeTable>,
    pub loop_length: Time,
    pub tags: Vec<TagId>,
}

/// The levels of a weapon's or a step's charge.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ChargeTable {
    pub levels: Vec<ChargeLevelDef>,
    pub socket: Option<LabelId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ChargeLevelDef {
    /// The hold that reaches it, with the charge's rate taken into account.
    pub hold: Time,
    pub damage: f64,
    pub poise: f64,
    pub cost: f64,
    pub effect: Option<TagId>,
    pub audio: Option<TagId>,
}

impl WeaponDef {
    pub(super) fn compile(weapon: &Weapon, names: &mut Names) -> Self {
        Self {
            charges: weapon.charge.iter().map(|(hand, charge)| ChargeDef::compile(hand, charge, names)).collect(),
            damage: weapon.damage,
            tags: names.intern_all(&weapon.tags),
            abilities: AbilitySetDef::compile(&weapon.abilities, names),
            augments: SharedAugmentDef::compile_all(&weapon.augments, names),
        }
    }
}

impl ChargeDef {
    fn compile(hand: &TagName, charge: &Charge, names: &mut Names) -> Self {
        Self {
            input: names.intern(&charge.input),
            ability: names.intern_some(&charge.ability),
            threshold: charge.threshold,
            play_rate: charge.play_rate,
            blocked: names.intern_all(&charge.blocked),
            table: ChargeTable::compile(&charge.levels, charge.rate, &charge.socket, names),
            loop_length: charge.wind_up.length,
            tags: names.intern_all(&charge.wind_up.tags),
            hand: names.intern(hand),
        }
    }
}

impl ChargeTable {
    pub(super) fn compile(levels: &[ChargeLevel], rate: f64, socket: &str, names: &mut Names) -> Arc<Self> {
        let levels = levels.iter().map(|level| ChargeLevelDef {
            hold: if rate > 0.0 { level.min.at_rate(rate) } else { Time::NEVER },
            damage: level.damage,
            poise: level.poise,
            cost: level.stamina,
            effect: names.intern_some(&level.effect),
            audio: names.intern_some(&level.audio),
        });
        Arc::new(Self { levels: levels.collect(), socket: (!socket.is_empty()).then(|| names.intern(&socket.into())) })
    }

    /// The number of the last level that a hold reaches. Levels count from 1, and 0 is none.
    pub fn level_for(&self, held: Time) -> usize {
        self.levels.iter().rposition(|level| level.hold <= held).map_or(0, |index| index + 1)
    }

    /// The level of that number.
    pub fn level(&self, number: usize) -> Option<ChargeLevelDef> {
        self.levels.get(number.checked_sub(1)?).copied()
    }

    /// The hold beyond which nothing improves.
    pub fn ceiling(&self) -> Time {
        self.levels.last().map_or(Time::ZERO, |level| level.hold)
    }
}
