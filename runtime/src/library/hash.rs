//! Hashing a bundle by what it says, however its file was written.

use std::hash::Hasher;

use serde_json::Value;

use crate::assets::Bundle;

/// Below this, a whole number is the same with a point and without.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

impl Bundle {
    /// A hash of its content, for a client and a server to compare. The order of keys, spacing, how numbers are written
    /// and whether defaults are left out change nothing. Nor do the platform and the crate's features.
    ///
    /// It may differ between two versions of the runtime, which cannot play together either. It is no guard against
    /// forgery.
    pub fn content_hash(&self) -> u64 {
        hash_of(serde_json::json!(self))
    }
}

pub(super) fn hash_of(mut json: Value) -> u64 {
    // Custom data keeps its order only with `preserve_order`, which one side of a network may lack.
    json.sort_all_objects();
    write_numbers_alike(&mut json);
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(json.to_string().as_bytes());
    hasher.finish()
}

/// Custom data keeps `1.0` apart from `1`, and other programs that save JSON do not.
fn write_numbers_alike(json: &mut Value) {
    match json {
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < LARGEST_EXACT) {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(write_numbers_alike),
        Value::Object(fields) => fields.values_mut().for_each(write_numbers_alike),
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}
