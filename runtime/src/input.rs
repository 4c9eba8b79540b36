//! What a host pushes to a character.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::assets::{Direction, GrantedAugment, Pool, TagQuery, Unknown};
use crate::{
    AbilityName, AttributeName, AugmentName, ComboName, EffectName, Error, InputName, Kind, Library, Name, NodeName,
    TagId, TagName, TargetId, Time, WeaponName, builtin,
};

/// Something that the player or the game does to a character at a moment. A recording can hold each of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// An input action goes down.
    Press(InputName),
    /// An input action comes up.
    Release(InputName),
    /// The stick moves.
    Direction(Direction),
    /// The game puts a tag on the character. Adding it twice is the same as once.
    AddTag(TagName),
    /// The game takes such a tag off again.
    RemoveTag(TagName),
    /// The character is hit.
    TakeHit(IncomingHit),
    /// The game sets an attribute.
    SetAttribute(AttributeValue),
    /// The game puts an effect on the character.
    ApplyEffect(EffectApplication),
    /// The game takes an effect off.
    RemoveEffect(EffectName),
    /// The game equips an augment.
    Equip(Equip),
    /// The game takes an augment off.
    Unequip(Unequip),
    /// The game changes an ability's level. Its properties follow at the next equip or unequip.
    SetLevel(AbilityLevel),
    /// The game broadcasts an augment event.
    Broadcast(Broadcast),
    /// The game grants a combo to an ability.
    GrantCombo(ComboGrant),
    /// The game revokes the oldest such grant. A running combo finishes.
    RevokeCombo(ComboGrant),
    /// The game locks a combo away from an ability. A running combo finishes.
    LockCombo(ComboGrant),
    /// The game unlocks it again.
    UnlockCombo(ComboGrant),
    /// The game activates one of the character's abilities as a press of its input would.
    Activate(AbilityName),
    /// The game starts a granted combo at its first step. Refused for a player.
    StartCombo(ComboName),
    /// The game takes the current step's transition to this node. Refused for a player.
    RequestTransition(NodeName),
    /// The character changes weapon. A running combo finishes, and a wind-up is cancelled.
    #[schemars(title = "Change weapon")]
    Weapon(WeaponName),
    /// The character changes hand.
    #[schemars(title = "Change hand", extend("x-under" = "Hand"))]
    Hand(TagName),
    /// The character's montage freezes for a time.
    Hitstop(Time),
    /// The character's own time runs at this rate from now on, between 0 and 100.
    #[schemars(title = "Time dilation", extend("examples" = [{"dilation": 0.5}]))]
    Dilation(f64),
    /// A command that needs no detail.
    Command(Command),
}

/// A command that needs no detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Abandons a wind-up. Nothing is swung.
    #[default]
    CancelCharge,
    /// Cancels the playing ability and its combo.
    CancelAbility,
    /// Brings a dead character back.
    Respawn,
    /// Changes nothing, but makes the character ask its host again: for when reach, a target's tags or the answer of
    /// one of the game's own conditions have changed.
    Recheck,
}

/// A hit that the character takes. The project's defences may change it.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[schemars(extend("examples" = [{"damage": 10, "hitstun": 0.3}]))]
pub struct IncomingHit {
    /// The Health that it takes.
    pub damage: f64,
    /// How long the character then has `State.Hitstun`.
    pub hitstun: Time,
    /// How long the character freezes first.
    #[schemars(extend("x-format" = 2))]
    pub hitstop: Time,
    /// How long the character cannot act if it blocks.
    #[schemars(extend("x-format" = 2))]
    pub blockstun: Time,
    /// The Poise that it takes.
    #[schemars(extend("x-format" = 2))]
    pub poise: f64,
    /// How far it pushes the character away from the attacker, in metres.
    #[schemars(extend("x-format" = 2))]
    pub knockback: f64,
    /// How many degrees from the character's facing it comes. A blow from behind is at 180.
    #[schemars(extend("x-format" = 2))]
    pub bearing: f64,
    /// More tags that the character has during the hitstun.
    pub tags: Vec<TagName>,
    /// The number of the target that struck, on which a parry acts. The preview's targets count from 0, and so do the characters of a fight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<u64>", extend("x-absent" = "The opponent"))]
    pub attacker: Option<TargetId>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A new value for an attribute.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AttributeValue {
    /// The attribute.
    pub attribute: AttributeName,
    /// Its value.
    pub value: f64,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl AttributeValue {
    pub(crate) fn new(attribute: AttributeName, value: f64) -> Self {
        Self { attribute, value, unknown: Unknown::default() }
    }
}

/// An effect, with what its caller gives it.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
#[serde(rename = "EffectCall")]
pub struct EffectApplication {
    /// The effect.
    pub effect: EffectName,
    /// How long it lasts.
    #[schemars(title = "For", extend("x-absent" = "The effect's duration"))]
    pub seconds: Option<Time>,
    /// The magnitude that it takes from its caller.
    #[default(1.0)]
    pub magnitude: f64,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An augment to put on an ability.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Equip {
    /// The ability.
    #[schemars(extend("x-when" = {"on": [null]}))]
    pub ability: AbilityName,
    /// The augment.
    pub augment: AugmentName,
    /// In place of one ability: all whose owned tags pass this test, now or later. They need no slots.
    #[schemars(title = "On abilities with", extend("x-absent" = "One ability", "x-format" = 2))]
    pub on: Option<TagQuery>,
    /// The pool of slots that it goes into.
    #[schemars(extend("x-when" = {"on": [null]}))]
    pub pool: Pool,
    /// When it comes off.
    #[default(crate::assets::Lifetime::Permanent)]
    pub lifetime: crate::assets::Lifetime,
    /// How long it stays.
    #[schemars(title = "For", extend("x-when" = {"lifetime": ["for_duration"]}))]
    pub seconds: Time,
    /// For how many activations of the ability it stays.
    #[default(GrantedAugment::default().uses)]
    #[schemars(extend("x-when" = {"lifetime": ["for_uses"]}))]
    pub uses: u32,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An augment to take off an ability, from every pool and with all its stacks.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Unequip {
    /// The ability.
    #[schemars(extend("x-when" = {"on": [null]}))]
    pub ability: AbilityName,
    /// The augment.
    pub augment: AugmentName,
    /// In place of one ability: all whose owned tags pass this test. Only a shared augment comes off this way.
    #[schemars(title = "On abilities with", extend("x-absent" = "One ability", "x-format" = 2))]
    pub on: Option<TagQuery>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A new level for an ability.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AbilityLevel {
    /// The ability.
    pub ability: AbilityName,
    /// Its level.
    #[default(1)]
    pub level: u32,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// An augment event from the game.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Broadcast {
    /// The event.
    #[schemars(extend("x-under" = "Augment.Event"))]
    pub event: TagName,
    /// The ability whose augments hear it.
    #[schemars(extend("x-absent" = "Every ability"))]
    pub ability: Option<AbilityName>,
    /// The number that goes with it.
    #[default(1.0)]
    pub magnitude: f64,
    /// The number of the target that the augments act on. The preview's targets count from 0, and so do the characters of a fight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<u64>", extend("x-absent" = "The opponent"))]
    pub target: Option<TargetId>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

/// A combo, and the ability that opens it.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct ComboGrant {
    /// The opening ability.
    pub ability: AbilityName,
    /// The combo.
    pub combo: ComboName,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl ComboGrant {
    /// That combo from that ability.
    pub fn new(ability: impl Into<AbilityName>, combo: impl Into<ComboName>) -> Self {
        Self { ability: ability.into(), combo: combo.into(), unknown: Unknown::default() }
    }
}

impl Input {
    /// Says why a character of this library would refuse the input, whenever it came.
    pub fn check(&self, library: &Library) -> Result<(), Error> {
        match self {
            Self::Press(input) | Self::Release(input) => check_known(library, input),
            Self::AddTag(tag) | Self::RemoveTag(tag) => check_not_reserved(library, tag),
            Self::TakeHit(hit) => {
                [hit.damage, hit.poise, hit.knockback, hit.bearing].into_iter().try_for_each(check_finite)?;
                hit.tags.iter().try_for_each(|tag| check_not_reserved(library, tag))
            }
            Self::SetAttribute(set) => check_known(library, &set.attribute).and(check_finite(set.value)),
            Self::ApplyEffect(call) => check_known(library, &call.effect).and(check_finite(call.magnitude)),
            Self::RemoveEffect(effect) => check_known(library, effect),
            Self::Equip(Equip { augment, on: Some(_), .. }) | Self::Unequip(Unequip { augment, on: Some(_), .. }) => {
                check_known(library, augment)
            }
            Self::Equip(Equip { pool: Pool::Shared, .. }) => {
                Err(Error::Unknown { kind: "pool", name: "shared".into() })
            }
            Self::Equip(Equip { ability, augment, .. }) | Self::Unequip(Unequip { ability, augment, .. }) => {
                check_known(library, ability).and(check_known(library, augment))
            }
            Self::SetLevel(AbilityLevel { ability, .. }) | Self::Activate(ability) => check_known(library, ability),
            Self::Broadcast(broadcast) => check_broadcast(library, broadcast),
            Self::GrantCombo(grant) | Self::RevokeCombo(grant) | Self::LockCombo(grant) | Self::UnlockCombo(grant) => {
                check_known(library, &grant.ability).and(check_known(library, &grant.combo))
            }
            Self::StartCombo(combo) => check_known(library, combo),
            Self::RequestTransition(node) => check_known(library, node),
            Self::Weapon(weapon) => check_known(library, weapon),
            Self::Dilation(rate) => check_finite(*rate),
            Self::Hand(hand) if library.nearest_tag(hand).is_none() => check_known(library, hand),
            Self::Direction(_) | Self::Hand(_) | Self::Hitstop(_) | Self::Command(_) => Ok(()),
        }
    }
}

fn check_known<K: Kind>(library: &Library, name: &Name<K>) -> Result<(), Error> {
    library.require::<K>(name)?;
    Ok(())
}

fn check_finite(number: f64) -> Result<(), Error> {
    if number.is_finite() { Ok(()) } else { Err(Error::NotFinite) }
}

fn is_under(library: &Library, tag: &str, parent: TagId) -> bool {
    library.nearest_tag(tag).is_some_and(|tag| library.tag_is(tag, parent))
}

fn check_not_reserved(library: &Library, tag: &TagName) -> Result<(), Error> {
    if is_under(library, tag, builtin::tag::PHASE) { Err(Error::ReservedTag(tag.clone())) } else { Ok(()) }
}

fn check_broadcast(library: &Library, broadcast: &Broadcast) -> Result<(), Error> {
    if !is_under(library, &broadcast.event, builtin::tag::EVENT) {
        return Err(Error::NotAnEvent(broadcast.event.clone()));
    }
    if let Some(ability) = &broadcast.ability {
        check_known(library, ability)?;
    }
    check_finite(broadcast.magnitude)
}
