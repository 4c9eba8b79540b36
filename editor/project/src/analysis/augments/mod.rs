//! One augment at work: what its parts did in a replay, a recording to try it in, what it is worth, and who uses it.

mod activity;
mod arithmetic;
mod offer;
mod trial;
pub mod usage;
mod worth;

pub use activity::{Activity, Heard, Tally};
pub use arithmetic::{arithmetic, attribute_arithmetic, signed};
pub use offer::Offer;
pub use trial::{Trial, recording_that_uses};
pub use worth::Worth;
