//! Random numbers that depend on a seed and a key alone, so the order in which agents are visited
//! cannot affect them.

/// A SplitMix64 sequence, the same on every platform.
///
/// ```
/// let roll = |round| npc_sim::Random::new(7, [round]).below(6);
/// assert_eq!(roll(1), roll(1));
/// assert!((0..20).any(|round| roll(round) != roll(0)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random(u64);

impl Random {
    /// The sequence for one decision, which `key` tells from all others.
    #[inline]
    pub fn new<const N: usize>(seed: u64, key: [u64; N]) -> Self {
        Self(key.into_iter().fold(mix(seed), |state, word| mix(state.wrapping_add(mix(!word)))))
    }

    /// 64 uniform bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number below `bound`, or 0 if that is 0. The bias is less than one part in 2³².
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u32
    }
}

#[inline]
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
