//! Keeping numbers usable, however large the authored ones are.

/// The nearest finite number, and 0 for what is not a number. JSON has neither, and one would spread to every sum.
#[inline]
pub(crate) fn finite(number: f64) -> f64 {
    if number.is_finite() {
        return number;
    }
    std::hint::cold_path();
    if number.is_nan() { 0.0 } else { number.clamp(f64::MIN, f64::MAX) }
}
