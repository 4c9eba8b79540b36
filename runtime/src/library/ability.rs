//! An ability, compiled.

use super::augment::PropertyDef;
use super::cancel::CancelDef;
use super::combo::WindowDef;
use super::effect::ApplicationDef;
use super::movement::MovementDef;
use super::names::Names;
use crate::assets::{Ability, Activation, Flight, Hit, MoveCancel, Pool, RootMotion};
use crate::augments::Properties;
use crate::builtin::tag;
use crate::geometry::{Sector, Wedge, metres};
use crate::{AttributeId, ComboId, TagId, TagName, Time, WeaponId, builtin};

#[derive(Debug, Default)]
pub(crate) struct AbilityDef {
    pub length: Time,
    pub phases: Option<[Time; 4]>,
    /// The tag of each montage window.
    pub window_tags: Vec<TagId>,
    /// The notifies, in time order.
    pub notifies: Vec<(Time, Notify)>,
    /// The hits, in time order, and in authored order at one time.
    pub hits: Vec<HitDef>,
    pub multiplier: f64,
    pub poise_multiplier: f64,
    pub cost: Vec<(AttributeId, f64)>,
    pub activation: Activation,
    pub interrupts: bool,
    pub keep_combo: Option<Time>,
    pub owned: Vec<TagId>,
    pub required: Vec<TagId>,
    pub blocked: Vec<TagId>,
    pub cancelled_by: Vec<TagId>,
    pub combos: Vec<ComboId>,
    pub window: WindowDef,
    pub buffer: Option<Time>,
    pub applies: Vec<ApplicationDef>,
    pub cancels: Vec<CancelDef>,
    pub move_cancel: Option<MoveCancel>,
    pub root_motion: Option<RootMotion>,
    pub movement: MovementDef,
    /// The five built-in properties, then the contract's.
    pub properties: Vec<PropertyDef>,
    /// Their values at level 1 with no augments.
    pub base_properties: Properties,
    pub slots: Vec<(TagId, Pool)>,
}

/// Something other than a hit that happens at a time in a montage.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Notify {
    /// The montage window of this index opens.
    OpenWindow(usize),
    CloseWindow(usize),
    StartRootMotion,
    StopRootMotion,
    SwapWeapon {
        weapon: Option<WeaponId>,
        hand: Option<TagId>,
    },
}

#[derive(Debug)]
pub(crate) struct HitDef {
    /// Its place in the authored list.
    pub index: usize,
    pub at: Time,
    pub until: Time,
    pub damage: f64,
    pub poise: f64,
    pub weapon_share: f64,
    pub hitstop: Time,
    pub hitstun: Time,
    pub blockstun: Time,
    pub knockback: f64,
    /// What it covers, unless it always reaches the opponent.
    pub sector: Option<Sector>,
    pub flight: Option<Flight>,
    pub applies: Vec<ApplicationDef>,
}

impl AbilityDef {
    pub(super) fn compile(ability: &Ability, names: &mut Names) -> Self {
        let properties = compile_properties(ability, names);
        Self {
            length: ability.montage.length,
            phases: ability.phases.is_set().then(|| ability.phases.boundaries()),
            window_tags: ability.montage.windows.iter().map(|window| names.intern(&window.tag)).collect(),
            notifies: compile_notifies(ability, names),
            hits: compile_hits(ability, names),
            multiplier: ability.multiplier,
            poise_multiplier: ability.poise_multiplier,
            cost: ability.cost.iter().map(|(attribute, &amount)| (names.intern(attribute), amount)).collect(),
            activation: ability.activation,
            interrupts: ability.interrupts,
            keep_combo: ability.keep_combo.filter(|_| ability.interrupts),
            owned: names.intern_all(&ability.tags.owned),
            required: names.intern_all(&ability.tags.required),
            blocked: names.intern_all(&ability.tags.blocked),
            cancelled_by: names.intern_all(&ability.tags.cancelled_by),
            combos: names.intern_all(&ability.combo.defaults),
            window: WindowDef::over(ability, &ability.combo.window),
            buffer: Some(ability.combo.buffer_ttl).filter(|&ttl| ttl >= Time::ZERO),
            applies: ApplicationDef::compile_all(&ability.applies, names),
            cancels: ability.cancels.iter().map(|cancel| CancelDef::compile(cancel, names)).collect(),
            move_cancel: ability.move_cancel.clone(),
            root_motion: ability.root_motion.clone(),
            movement: MovementDef::compile(ability),
            base_properties: Properties::evaluate(&properties, 1, &[]),
            properties,
            slots: ability.slots.iter().map(|slot| (names.intern(&slot.category), slot.pool)).collect(),
        }
    }

    /// The hit that has this place in the authored list.
    pub fn hit(&self, index: usize) -> Option<&HitDef> {
        self.hits.iter().find(|hit| hit.index == index)
    }

    /// The first of its `required` tags that the character lacks.
    pub fn missing_tag(&self, has: impl Fn(TagId) -> bool) -> Option<TagId> {
        self.required.iter().copied().find(|&tag| !has(tag))
    }

    /// The first of its `blocked` tags that the character has.
    pub fn blocking_tag(&self, has: impl Fn(TagId) -> bool) -> Option<TagId> {
        self.blocked.iter().copied().find(|&tag| has(tag))
    }

    /// Whether it is passive or on-spawn, and so never counts as playing.
    #[inline]
    pub fn runs_in_background(&self) -> bool {
        matches!(self.activation, Activation::OnSpawn | Activation::Passive)
    }

    pub fn swaps_weapon(&self) -> bool {
        self.notifies.iter().any(|(_, notify)| matches!(notify, Notify::SwapWeapon { .. }))
    }
}

fn compile_notifies(ability: &Ability, names: &mut Names) -> Vec<(Time, Notify)> {
    let windows = ability.montage.windows.iter().enumerate().filter(|(_, window)| window.start < window.end);
    let mut notifies = Vec::new();
    // The sort is stable, so at one time windows close before others open.
    notifies.extend(windows.clone().map(|(index, window)| (window.end, Notify::CloseWindow(index))));
    notifies.extend(windows.map(|(index, window)| (window.start, Notify::OpenWindow(index))));
    if let Some(motion) = ability.root_motion.as_ref().filter(|motion| motion.duration > Time::ZERO) {
        notifies.push((motion.at, Notify::StartRootMotion));
        notifies.push((motion.at + motion.duration, Notify::StopRootMotion));
    }
    if let Some(swap) = &ability.swap {
        let weapon = names.intern_some(&swap.weapon);
        let hand = names.intern_some(&swap.hand);
        notifies.push((swap.at, Notify::SwapWeapon { weapon, hand }));
    }
    notifies.sort_by_key(|&(at, _)| at);
    notifies
}

fn compile_hits(ability: &Ability, names: &mut Names) -> Vec<HitDef> {
    let compile = |(index, hit): (usize, &Hit)| HitDef {
        index,
        at: hit.at,
        until: hit.until.unwrap_or(hit.at),
        damage: hit.damage,
        poise: hit.poise,
        weapon_share: hit.weapon_share,
        hitstop: hit.hitstop,
        hitstun: hit.hitstun,
        blockstun: hit.blockstun,
        knockback: metres(hit.knockback),
        sector: hit.reach.map(|reach| Sector { reach: metres(reach).max(0.0), wedge: Wedge::of_degrees(hit.arc) }),
        flight: hit.projectile.clone(),
        applies: ApplicationDef::compile_all(&hit.applies, names),
    };
    let mut hits: Vec<_> = ability.hits.iter().enumerate().map(compile).collect();
    hits.sort_by_key(|hit| hit.at);
    hits
}

/// The five properties that every ability has. One that the ability declares replaces the plain field.
pub(super) fn built_in_properties(ability: &Ability) -> [PropertyDef; 5] {
    let property = |tag: TagId, name: &str, base: f64| {
        let is_it = |declared: &TagName| declared.to_lowercase() == name.to_lowercase();
        match ability.properties.iter().rfind(|(declared, _)| is_it(declared)) {
            Some((_, declared)) => PropertyDef::new(tag, declared),
            None => PropertyDef { tag, integer: false, base, per_level: 0.0 },
        }
    };
    [
        property(tag::DAMAGE_SCALE, builtin::DAMAGE_SCALE, 1.0),
        property(tag::POISE_SCALE, builtin::POISE_SCALE, 1.0),
        property(tag::COST_SCALE, builtin::COST_SCALE, 1.0),
        property(tag::PLAY_RATE, builtin::PLAY_RATE, ability.play_rate),
        property(tag::COOLDOWN, builtin::COOLDOWN, ability.cooldown.seconds()),
    ]
}

fn compile_properties(ability: &Ability, names: &mut Names) -> Vec<PropertyDef> {
    let mut properties = Vec::from(built_in_properties(ability));
    for declared in PropertyDef::compile_all(&ability.properties, names) {
        match properties.iter_mut().find(|property| property.tag == declared.tag) {
            Some(known) => *known = declared,
            None => properties.push(declared),
        }
    }
    properties
}
