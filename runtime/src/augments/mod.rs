//! One character's instance of one ability: its level, its augments and the numbers that they make.

mod generated_tooltip;
mod instance;
mod properties;
mod tooltip;
mod view;

pub(crate) use instance::{AbilityInstance, AugmentInstance, AugmentLifetime, GrantResult};
pub(crate) use properties::Properties;
pub use tooltip::TooltipToken;
pub use view::{AbilityView, BoundTo, Contribution, EquippedAugment, Explanation, Modifier};
