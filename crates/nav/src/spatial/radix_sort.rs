//! A stable sort by Morton code, in linear time.

use std::mem;
use std::ops::{BitOr, BitXor, Shr};

const DIGIT_BITS: u32 = 11;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;

/// An unsigned integer. Work in its own width is faster than in 64 bits.
pub trait Code:
    Copy + Default + Into<u64> + BitOr<Output = Self> + BitXor<Output = Self> + Shr<u32, Output = Self>
{
}

impl Code for u32 {}
impl Code for u64 {}

/// Sorts `entries`, of which there are at most `u32::MAX`. `spare` is working space.
pub(super) fn sort_by_code<C: Code, T: Copy>(entries: &mut Vec<(C, T)>, spare: &mut Vec<(C, T)>) {
    let Some(&first) = entries.first() else { return };
    spare.resize(entries.len(), first);

    // Bits that are the same in every code cannot affect the order.
    let differences = entries.iter().map(|entry| entry.0 ^ first.0);
    let mut unsorted_bits: u64 = differences.fold(C::default(), C::bitor).into();
    while unsorted_bits != 0 {
        let shift = unsorted_bits.trailing_zeros();
        sort_by_digit(entries, spare, shift);
        mem::swap(entries, spare);
        unsorted_bits &= !((DIGIT_VALUES as u64 - 1) << shift);
    }
}

fn sort_by_digit<C: Code, T: Copy>(from: &[(C, T)], to: &mut [(C, T)], shift: u32) {
    let digit = |code: C| (code >> shift).into() as usize % DIGIT_VALUES;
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
