//! A stable sort by Morton code, in linear time.

use std::mem;

const DIGIT_BITS: u32 = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// Sorts `entries`, of which there are at most `u32::MAX`. `spare` is working space.
pub(super) fn sort_by_code<C: Copy + Into<u64>, T: Copy>(
    entries: &mut Vec<(C, T)>,
    spare: &mut Vec<(C, T)>,
) {
    let Some(&first) = entries.first() else { return };
    spare.resize(entries.len(), first);

    // Bits that are the same in every code cannot affect the order.
    let mut unsorted_bits =
        entries.iter().fold(0, |bits, entry| bits | (entry.0.into() ^ first.0.into()));
    while unsorted_bits != 0 {
        let shift = unsorted_bits.trailing_zeros();
        sort_by_digit(entries, spare, shift);
        mem::swap(entries, spare);
        unsorted_bits &= !((DIGIT_VALUES as u64 - 1) << shift);
    }
}

fn sort_by_digit<C: Copy + Into<u64>, T: Copy>(from: &[(C, T)], to: &mut [(C, T)], shift: u32) {
    let digit = |code: C| (code.into() >> shift) as usize % DIGIT_VALUES;
    let mut places = [0; DIGIT_VALUES];
    for entry in from {
        places[digit(entry.0)] += 1;
    }
    counts_to_starts(&mut places);
    for &entry in from {
        let place = &mut places[digit(entry.0)];
        to[*place as usize] = entry;
        *place += 1;
    }
}

/// Replaces each count with the sum of those before it.
pub(super) fn counts_to_starts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += mem::replace(count, total);
    }
}
