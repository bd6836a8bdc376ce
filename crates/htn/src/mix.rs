//! The integer hash behind fingerprints and random draws.

/// Folds `value` into `hash` by one round of SplitMix64. Saved games depend on the exact result.
#[inline]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A hash in the making. Every list is preceded by its length.
pub(crate) struct Fingerprint(pub(crate) u64);

impl Fingerprint {
    pub(crate) fn number(&mut self, number: impl Into<u64>) {
        self.0 = mix(self.0, number.into());
    }

    pub(crate) fn list<Item>(&mut self, items: &[Item], add: impl Fn(&mut Self, &Item)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| add(self, item));
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.list(text.as_bytes(), |hash, &byte| hash.number(byte));
    }
}
