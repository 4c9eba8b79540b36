//! Random rolls that depend on what is being rolled for, and not on how many rolls came before.

/// A number in `0..1` for a key: SplitMix64 over its parts. Recordings depend on it, so it never changes.
pub(crate) fn roll(key: [u64; 4]) -> f64 {
    let mix = |state: u64, part: u64| {
        let z = (state ^ part).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    };
    (key.into_iter().fold(0, mix) >> 11) as f64 / (1_u64 << 53) as f64
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_quarter_chance_passes_a_quarter_of_the_time() {
        let passed = (0..20_000).filter(|&activation| super::roll([7, activation, 0, 0]) < 0.25).count();
        assert!((4_800..5_200).contains(&passed), "{passed}");
    }
}
