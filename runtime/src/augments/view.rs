//! Reading an ability's numbers, and how each came about.

use std::borrow::Cow;

use super::properties::{Properties, declarations, mutations_of};
use super::{AbilityInstance, AugmentLifetime, GrantResult};
use crate::assets::{Operation, Pool};
use crate::effects::ActiveEffect;
use crate::library::augment::{Holds, NO_BLOW, PropertyDef, at_level};
use crate::{AbilityId, AbilityStats, AttributeId, AugmentId, Error, Library, TagId, Time};

/// One ability as one character has it, or as a loadout would make it.
#[derive(Clone, Debug)]
pub struct AbilityView<'a> {
    pub(super) library: &'a Library,
    pub(super) instance: Cow<'a, AbilityInstance>,
    effects: &'a [ActiveEffect],
}

/// An augment on an ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EquippedAugment {
    /// The ability.
    pub ability: AbilityId,
    /// The augment.
    pub augment: AugmentId,
    /// The pool of its slot.
    pub pool: Pool,
    /// Its stacks, from 1.
    pub stacks: u32,
    /// Its level with the stacks counted in.
    pub level: u32,
}

/// An adjustment to a number: `(value + additive) * (1 + multiplicative)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Modifier {
    /// The sum of what is added.
    pub additive: f64,
    /// The sum of the shares: 0.15 is +15%.
    pub multiplicative: f64,
}

impl Modifier {
    /// The adjusted value.
    pub fn apply(self, value: f64) -> f64 {
        (value + self.additive) * (1.0 + self.multiplicative)
    }

    pub(super) fn add(&mut self, op: Operation, magnitude: f64) {
        match op {
            Operation::Additive => self.additive += magnitude,
            Operation::Multiplicative => self.multiplicative += magnitude,
            Operation::Override => {}
        }
    }
}

/// How one property came to its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The property.
    pub property: TagId,
    /// The augment that declares it, unless the ability does.
    pub declared_by: Option<AugmentId>,
    /// Its base at the ability's level.
    pub base: f64,
    /// Its mutations, highest priority first. The first override among them wins.
    pub mutations: Vec<Contribution>,
    /// Whether it is rounded to a whole number.
    pub integer: bool,
    /// The result, without the conditional mutations.
    pub value: f64,
    /// The result for a blow at which all of the conditional mutations count, if it has any.
    pub conditional_value: Option<f64>,
}

/// What one mutation contributes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution {
    /// Its augment.
    pub augment: AugmentId,
    /// Its place among that augment's mutations.
    pub index: usize,
    /// Whether it counts only for the blows at which its tag queries pass.
    pub conditional: bool,
    /// That augment's effective level.
    pub level: u32,
    /// Its operation.
    pub op: Operation,
    /// Its magnitude.
    pub magnitude: f64,
    /// Where that came from.
    pub bound_to: BoundTo,
}

/// Where a bindable number resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoundTo {
    /// It is not bound: it is its literal.
    Nothing,
    /// It read this property. A mutation reads the first pass.
    Property(TagId),
    /// It reads this key of its group's blackboard when the group runs; the value given is its fallback.
    Blackboard(TagId),
    /// Nothing has this tag, so it fell back to its literal.
    Missing(TagId),
}

impl BoundTo {
    pub(super) fn among(bind: Option<TagId>, properties: &Properties) -> Self {
        match bind {
            None => Self::Nothing,
            Some(tag) if properties.get(tag).is_some() => Self::Property(tag),
            Some(tag) => Self::Missing(tag),
        }
    }
}

impl<'a> AbilityView<'a> {
    pub(crate) fn of(library: &'a Library, instance: Cow<'a, AbilityInstance>, effects: &'a [ActiveEffect]) -> Self {
        Self { library, instance, effects }
    }

    /// An ability at a level with no augments and no character, to try loadouts on: for a shop, or a bench.
    pub fn new(library: &'a Library, ability: &str, level: u32) -> Result<Self, Error> {
        let mut instance = AbilityInstance { level, ..AbilityInstance::new(library, library.require(ability)?) };
        instance.rebuild_properties(library);
        Ok(Self::of(library, Cow::Owned(instance), &[]))
    }

    /// Grants an augment in this view alone, and says whether it found a slot and no augment excludes it. Granting it
    /// again stacks it.
    pub fn equip(&mut self, augment: &str, pool: Pool) -> Result<bool, Error> {
        let augment = self.library.require(augment)?;
        let result = self.instance.to_mut().grant(self.library, augment, pool, AugmentLifetime::Permanent, Time::ZERO);
        Ok(!matches!(result, GrantResult::NoSlot | GrantResult::Excluded(_)))
    }

    /// The first of its augments that cannot share an ability with this one.
    pub fn conflict_with(&self, augment: &str) -> Option<AugmentId> {
        self.instance.conflict_with(self.library, self.library.id(augment)?)
    }

    /// The first augment that this one requires and the ability lacks. A shop can offer only those that lack none.
    pub fn missing_requirement(&self, augment: &str) -> Option<AugmentId> {
        let required = &self.library.augments[self.library.id(augment)?].requires;
        required.iter().copied().find(|&required| self.augments().all(|equipped| equipped.augment != required))
    }

    /// The ability's level.
    pub fn level(&self) -> u32 {
        self.instance.level
    }

    /// Its play rate, cooldown and scales, at its level and with its augments.
    pub fn stats(&self) -> AbilityStats {
        AbilityStats::of(&self.instance.properties)
    }

    /// Its augments, oldest first.
    pub fn augments(&self) -> impl Iterator<Item = EquippedAugment> {
        self.instance.equipped(self.library)
    }

    /// A property's value, if the ability or one of its augments declares it.
    pub fn property(&self, tag: &str) -> Option<f64> {
        self.instance.properties.get(self.library.id(tag)?)
    }

    /// How augments and effects adjust an attribute for this ability alone, without the conditional mutations.
    pub fn modifier(&self, attribute: &str) -> Modifier {
        self.modifier_if(attribute, NO_BLOW)
    }

    /// The same for a blow at which all of the conditional mutations count.
    pub fn conditional_modifier(&self, attribute: &str) -> Modifier {
        self.modifier_if(attribute, &|_| true)
    }

    fn modifier_if(&self, attribute: &str, holds: Holds<'_>) -> Modifier {
        let Some(attribute) = self.library.id(attribute) else { return Modifier::default() };
        self.instance.modifier(self.library, self.effects, attribute, holds)
    }

    /// Every attribute mutation of its augments, with the attribute.
    pub fn attribute_mutations(&self) -> Vec<(AttributeId, Contribution)> {
        let mut contributions = Vec::new();
        for augment in self.instance.ranked_augments(self.library) {
            for mutation in &augment.def.attribute_mutations {
                let contribution = Contribution {
                    augment: augment.id,
                    index: mutation.index,
                    conditional: mutation.condition.is_some(),
                    level: augment.level,
                    op: mutation.op,
                    magnitude: mutation.magnitude.literal(augment.level),
                    bound_to: BoundTo::Nothing,
                };
                contributions.push((mutation.target, contribution));
            }
        }
        contributions
    }

    /// Every property, with how it came to its value.
    pub fn explain(&self) -> Vec<Explanation> {
        let AbilityInstance { ability, cached_level: level, ref properties, .. } = *self.instance;
        let declared = &self.library.abilities[ability].properties;
        let augments = self.instance.ranked_augments(self.library);
        let first_pass = Properties::pass(declared, level, &augments, NO_BLOW, None);
        let with_conditional = self.instance.properties_if(self.library, &|_| true);
        let explain = |&(property, declared_by): &(PropertyDef, _)| Explanation {
            property: property.tag,
            declared_by,
            base: at_level(property.base, property.per_level, level),
            mutations: mutations_of(property.tag, &augments)
                .map(|(augment, mutation)| Contribution {
                    augment: augment.id,
                    index: mutation.index,
                    conditional: mutation.condition.is_some(),
                    level: augment.level,
                    op: mutation.op,
                    magnitude: mutation.magnitude.resolve(augment.level, |tag| first_pass.get(tag)),
                    bound_to: BoundTo::among(mutation.magnitude.bind, &first_pass),
                })
                .collect(),
            integer: property.integer,
            value: properties.get(property.tag).unwrap_or_default(),
            conditional_value: with_conditional
                .get(property.tag)
                .filter(|_| mutations_of(property.tag, &augments).any(|(_, mutation)| mutation.condition.is_some())),
        };
        declarations(declared, &augments).iter().map(explain).collect()
    }
}

impl AbilityInstance {
    pub(crate) fn equipped<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = EquippedAugment> + 'a {
        self.augments.iter().map(|equipped| EquippedAugment {
            ability: self.ability,
            augment: equipped.augment,
            pool: equipped.pool,
            stacks: equipped.stacks,
            level: equipped.level(library),
        })
    }

    pub(crate) fn modifier(
        &self,
        library: &Library,
        effects: &[ActiveEffect],
        attribute: AttributeId,
        holds: Holds<'_>,
    ) -> Modifier {
        self.augments_modifier(library, attribute, holds).with_effects(library, effects, self.ability, attribute)
    }

    /// The part of that which comes from its augments.
    pub(crate) fn augments_modifier(&self, library: &Library, attribute: AttributeId, holds: Holds<'_>) -> Modifier {
        let mut total = Modifier::default();
        if self.augments.iter().any(|equipped| !library.augments[equipped.augment].attribute_mutations.is_empty()) {
            for augment in self.ranked_augments(library) {
                for mutation in &augment.def.attribute_mutations {
                    if mutation.target == attribute && mutation.counts(holds) {
                        total.add(mutation.op, mutation.magnitude.literal(augment.level));
                    }
                }
            }
        }
        total
    }
}

impl Modifier {
    /// The same, with what effects do to an attribute as one ability reads it.
    #[inline]
    pub(crate) fn with_effects(
        mut self,
        library: &Library,
        effects: &[ActiveEffect],
        ability: AbilityId,
        attribute: AttributeId,
    ) -> Self {
        for active in effects {
            for modifier in &library.effects[active.effect].modifiers {
                if modifier.attribute == attribute && modifier.ability.or(active.source.ability) == Some(ability) {
                    self.add(modifier.op, modifier.amount.at_magnitude(active.magnitude));
                }
            }
        }
        self
    }
}
