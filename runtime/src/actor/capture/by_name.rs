//! Between a library's ids and the names in a capture. What a library no longer has reads as nothing.

use std::borrow::Cow;

use super::question::{Question, Reply};
use crate::actor::Projectile;
use crate::actor::hits::{BaseDamage, Swing};
use crate::actor::in_fight::{Blow, Incoming};
use crate::actor::projectiles::Payload;
use crate::assets::capture::{
    CapturedBlow, CapturedSource, CapturedTick, DefenceRef, InFlight, NearestBody, Received, Said,
};
use crate::library::weapon::ChargeLevelDef;
use crate::number::finite;
use crate::{EffectSource, EffectTick, Id, Kind, Library, Miss, Name, TargetChange, Time};

pub(super) fn name_of<K: Kind>(library: &Library, id: Id<K>) -> Name<K> {
    library.name(id).into()
}

pub(super) fn id_of<K: Kind>(library: &Library, name: &Name<K>) -> Option<Id<K>> {
    library.id(name)
}

/// The nearest time that a file can hold.
pub(super) fn within_limit(time: Time) -> Time {
    time.clamp(Time::ZERO - Time::LIMIT, Time::LIMIT)
}

fn unless_endless(duration: Time) -> Option<Time> {
    (duration != Time::NEVER).then(|| within_limit(duration))
}

impl Said {
    pub(super) fn of(library: &Library, question: Question, reply: &Reply<'_>) -> Option<Self> {
        let name = |ability| name_of(library, ability);
        Some(match (question, reply.clone()) {
            (Question::InReach { ability, hit }, Reply::Targets(targets)) => {
                Self::InReach { ability: name(ability), hit, targets: targets.into_owned() }
            }
            (Question::Near { radius_bits }, Reply::Targets(targets)) => {
                Self::Near { radius: finite(f64::from_bits(radius_bits)), targets: targets.into_owned() }
            }
            (Question::Opponent, Reply::Opponent(target)) => Self::Opponent { target },
            (Question::HasTag { target, tag }, Reply::Yes(yes)) => {
                Self::HasTag { target, tag: name_of(library, tag), yes }
            }
            (Question::IsDead { target }, Reply::Yes(yes)) => Self::IsDead { target, yes },
            (Question::Condition { name }, Reply::Yes(yes)) => Self::Condition { name: name_of(library, name), yes },
            (Question::Defence { target }, Reply::Defence(index)) => {
                Self::Defence { target, defence: index.and_then(|index| DefenceRef::of(library, index)) }
            }
            (Question::Strike { ability, target }, Reply::Strike { damage, dealt }) => {
                Self::Strike { ability: name(ability), target, damage, dealt: finite(dealt) }
            }
            (Question::Miss { ability, hit }, Reply::Miss(miss)) => {
                Self::Miss { ability: name(ability), hit, nearest: miss.map(NearestBody::of) }
            }
            (Question::Launch { ability }, Reply::Flight(flight)) => Self::Launch { ability: name(ability), flight },
            (Question::Tick, Reply::Tick(tick)) => Self::Tick { tick: CapturedTick::of(library, tick) },
            _ => return None,
        })
    }

    pub(super) fn in_library(&self, library: &Library) -> Option<(Question, Reply<'static>)> {
        let id = |ability| id_of(library, ability);
        Some(match *self {
            Self::InReach { ref ability, hit, ref targets } => {
                (Question::InReach { ability: id(ability)?, hit }, Reply::Targets(Cow::Owned(targets.clone())))
            }
            Self::Near { radius, ref targets } => {
                (Question::Near { radius_bits: radius.to_bits() }, Reply::Targets(Cow::Owned(targets.clone())))
            }
            Self::Opponent { target } => (Question::Opponent, Reply::Opponent(target)),
            Self::HasTag { target, ref tag, yes } => {
                (Question::HasTag { target, tag: id_of(library, tag)? }, Reply::Yes(yes))
            }
            Self::IsDead { target, yes } => (Question::IsDead { target }, Reply::Yes(yes)),
            Self::Condition { ref name, yes } => (Question::Condition { name: id_of(library, name)? }, Reply::Yes(yes)),
            Self::Defence { target, ref defence } => {
                (Question::Defence { target }, Reply::Defence(defence.as_ref().and_then(|it| it.in_library(library))))
            }
            Self::Strike { ref ability, target, damage, dealt } => {
                (Question::Strike { ability: id(ability)?, target }, Reply::Strike { damage, dealt })
            }
            Self::Miss { ref ability, hit, ref nearest } => {
                (Question::Miss { ability: id(ability)?, hit }, Reply::Miss(nearest.as_ref().map(NearestBody::miss)))
            }
            Self::Launch { ref ability, flight } => (Question::Launch { ability: id(ability)? }, Reply::Flight(flight)),
            Self::Tick { ref tick } => (Question::Tick, Reply::Tick(tick.in_library(library)?)),
        })
    }
}

impl DefenceRef {
    fn of(library: &Library, index: usize) -> Option<Self> {
        let defences = &library.settings.defences;
        let tag = defences.get(index)?.tag;
        Some(Self { tag: name_of(library, tag), place: defences[..index].iter().filter(|it| it.tag == tag).count() })
    }

    fn in_library(&self, library: &Library) -> Option<usize> {
        let tag = id_of(library, &self.tag)?;
        let defences = library.settings.defences.iter().enumerate();
        defences.filter(|(_, defence)| defence.tag == tag).nth(self.place).map(|(index, _)| index)
    }
}

impl NearestBody {
    fn of(Miss { target, reason, short_by, arc_needed }: Miss) -> Self {
        Self { target, reason, short_by: finite(short_by), arc_needed: arc_needed.map(finite) }
    }

    fn miss(&self) -> Miss {
        Miss { target: self.target, reason: self.reason, short_by: self.short_by, arc_needed: self.arc_needed }
    }
}

impl CapturedSource {
    pub(super) fn of(library: &Library, EffectSource { ability, augment, applier }: EffectSource) -> Self {
        Self {
            ability: ability.map(|ability| name_of(library, ability)),
            augment: augment.map(|augment| name_of(library, augment)),
            applier,
        }
    }

    pub(super) fn in_library(&self, library: &Library) -> EffectSource {
        EffectSource {
            ability: self.ability.as_ref().and_then(|ability| id_of(library, ability)),
            augment: self.augment.as_ref().and_then(|augment| id_of(library, augment)),
            applier: self.applier,
        }
    }
}

impl CapturedTick {
    fn of(library: &Library, EffectTick { target, effect, source, damage, killed }: EffectTick) -> Self {
        let source = CapturedSource::of(library, source);
        Self { target, effect: name_of(library, effect), source, damage: finite(damage), killed }
    }

    fn in_library(&self, library: &Library) -> Option<EffectTick> {
        let Self { target, ref effect, ref source, damage, killed } = *self;
        Some(EffectTick { target, effect: id_of(library, effect)?, source: source.in_library(library), damage, killed })
    }
}

impl CapturedBlow {
    fn of(library: &Library, blow: Blow, flanked: bool) -> Self {
        let Blow { damage, poise, knockback, hitstop, hitstun, blockstun, attacker, ability, defence } = blow;
        Self {
            attacker,
            ability: ability.map(|ability| name_of(library, ability)),
            damage: finite(damage),
            poise: finite(poise),
            knockback: finite(knockback),
            hitstop: within_limit(hitstop),
            hitstun: hitstun.map(within_limit),
            blockstun: within_limit(blockstun),
            flanked,
            defence: defence.filter(|_| flanked).and_then(|index| DefenceRef::of(library, index)),
        }
    }

    fn in_library(&self, library: &Library, front_defence: Option<usize>) -> Blow {
        let Self { attacker, ref ability, damage, poise, knockback, hitstop, hitstun, blockstun, flanked, ref defence } =
            *self;
        let ability = ability.as_ref().and_then(|ability| id_of(library, ability));
        let defence = if flanked { defence.as_ref().and_then(|it| it.in_library(library)) } else { front_defence };
        Blow { damage, poise, knockback, hitstop, hitstun, blockstun, attacker, ability, defence }
    }
}

impl Received {
    pub(super) fn of(library: &Library, incoming: Incoming, flanked: bool) -> Self {
        match incoming {
            Incoming::Blow(blow) => Self::Blow { blow: CapturedBlow::of(library, blow, flanked) },
            Incoming::Change { change: TargetChange::Tag { tag, duration }, from } => {
                Self::Tag { from, tag: name_of(library, tag), duration: unless_endless(duration) }
            }
            Incoming::Change { change: TargetChange::Effect { effect, duration, magnitude, source }, from } => {
                Self::Effect {
                    from,
                    effect: name_of(library, effect),
                    duration: unless_endless(duration),
                    magnitude: finite(magnitude),
                    source: CapturedSource::of(library, source),
                }
            }
            Incoming::Change { change: TargetChange::Attribute { attribute, amount }, from } => {
                Self::Attribute { from, attribute: name_of(library, attribute), amount: finite(amount) }
            }
            Incoming::Tick(tick) => Self::Tick { tick: CapturedTick::of(library, tick) },
            Incoming::BrokePoise { ability, target } => Self::BrokePoise { ability: name_of(library, ability), target },
        }
    }

    /// `front_defence` is the defence that would meet a blow from the front now.
    pub(super) fn in_library(&self, library: &Library, front_defence: Option<usize>) -> Option<Incoming> {
        Some(match *self {
            Self::Blow { ref blow } => Incoming::Blow(blow.in_library(library, front_defence)),
            Self::Tag { from, ref tag, duration } => {
                let duration = duration.unwrap_or(Time::NEVER);
                Incoming::Change { change: TargetChange::Tag { tag: library.nearest_tag(tag)?, duration }, from }
            }
            Self::Effect { from, ref effect, duration, magnitude, ref source } => {
                let (effect, source) = (id_of(library, effect)?, source.in_library(library));
                let duration = duration.unwrap_or(Time::NEVER);
                Incoming::Change { change: TargetChange::Effect { effect, duration, magnitude, source }, from }
            }
            Self::Attribute { from, ref attribute, amount } => {
                let attribute = id_of(library, attribute)?;
                Incoming::Change { change: TargetChange::Attribute { attribute, amount }, from }
            }
            Self::Tick { ref tick } => Incoming::Tick(tick.in_library(library)?),
            Self::BrokePoise { ref ability, target } => {
                Incoming::BrokePoise { ability: id_of(library, ability)?, target }
            }
        })
    }
}

impl InFlight {
    /// All that a projectile's landing depends on. Its flight has no number yet.
    pub(super) fn of(library: &Library, projectile: &Projectile) -> Self {
        let bare = Self { ability: name_of(library, projectile.ability), ..Self::default() };
        match projectile.payload {
            Payload::Hit { swing, index } => Self {
                hit: index,
                activation: swing.activation,
                damage: swing.charge_level.map(|level| level.damage),
                poise: swing.charge_level.map(|level| level.poise),
                ..bare
            },
            Payload::Augment { augment, base } => Self {
                augment: Some(name_of(library, augment)),
                damage: Some(finite(base.damage)),
                poise: Some(finite(base.poise)),
                ..bare
            },
        }
    }

    pub(super) fn in_library(&self, library: &Library) -> Option<Projectile> {
        let ability = id_of(library, &self.ability)?;
        let base = self.damage.zip(self.poise).map(|(damage, poise)| BaseDamage { damage, poise });
        let payload = match &self.augment {
            Some(augment) => Payload::Augment { augment: id_of(library, augment)?, base: base? },
            None => {
                let level = |BaseDamage { damage, poise }| ChargeLevelDef {
                    hold: Time::ZERO,
                    damage,
                    poise,
                    cost: 1.0,
                    effect: None,
                    audio: None,
                };
                let swing = Swing { ability, activation: self.activation, charge_level: base.map(level) };
                Payload::Hit { swing, index: self.hit }
            }
        };
        Some(Projectile { ability, speed: 0.0, range: 0.0, radius: 0.0, aimed_at: None, payload })
    }
}
