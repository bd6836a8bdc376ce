//! Random numbers that are the same in every run.

/// A hash of one word.
pub(crate) fn scramble(word: u64) -> u64 {
    let mixed = (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ mixed >> 32
}

/// A hash of words whose order matters.
pub(crate) fn sequence(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(1, |digest, word| scramble(digest ^ word).wrapping_add(1))
}

/// `0..count` in an order that depends on `seed` alone.
pub(crate) fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut rows: Vec<_> = (0..count).collect();
    for last in (1..count).rev() {
        rows.swap(last, (scramble(seed << 32 | last as u64) % (last as u64 + 1)) as usize);
    }
    rows
}
