//! A number that can grow with an augment's level or follow a property.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_untagged::UntaggedEnumVisitor;
use smart_default::SmartDefault;

use super::Unknown;
use crate::TagName;

/// A bindable number. In JSON it is a plain number, or an object when it has more than a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindable(pub Binding);

/// A bindable number, written in full.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Binding {
    /// The number at level 1.
    pub value: f64,
    /// What each further level or stack of the augment adds.
    pub per_level: f64,
    /// A blackboard key or a property to read instead. If there is no such value, the number above is used.
    #[schemars(title = "Bound to", extend("x-absent" = "Nothing", "x-under" = "Ability.Property"))]
    pub bind: Option<TagName>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl From<f64> for Bindable {
    fn from(value: f64) -> Self {
        Self(Binding { value, ..Binding::default() })
    }
}

impl Serialize for Bindable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == Self::from(self.0.value) {
            serializer.serialize_f64(self.0.value)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Bindable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number, or an object with value, per_level and bind")
            .i64(|value| Ok(Self::from(value as f64)))
            .f64(|value| Ok(Self::from(value)))
            .map(|binding| binding.deserialize().map(Self))
            .deserialize(deserializer)
    }
}

pub(super) fn unit() -> Bindable {
    1.0.into()
}
