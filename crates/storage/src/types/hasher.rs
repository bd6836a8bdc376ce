//! The hasher behind the state hash.

use std::fmt;
use std::hash::Hasher;

/// A hasher with no seed, which takes an integer by value whatever its width or byte order.
///
/// It tells diverged states apart; it does not resist an attacker.
#[derive(Clone, Debug)]
pub struct StateHasher {
    state: u64,
    /// The last word if it was a `usize`, which before bytes is the length of their slice; else 0.
    length: usize,
}

impl Default for StateHasher {
    fn default() -> Self {
        Self { state: 0x7468_726f_6e67_2121, length: 0 }
    }
}

macro_rules! write_by_value {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(&mut self, value: $type) {
            self.write_u64(value as u64);
        }
    )*};
}

impl Hasher for StateHasher {
    /// Each step is a bijection, so inputs that differ in a single word never collide.
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let mut mixed = (self.state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (self.state, self.length) = (mixed ^ mixed >> 31, 0);
    }

    /// The standard library hands over a slice of integers as its length and then its memory. Items
    /// of four and of eight bytes go by value, as a `usize` or an `isize` may be either.
    fn write(&mut self, bytes: &[u8]) {
        match bytes.len().checked_div(self.length).filter(|it| it * self.length == bytes.len()) {
            Some(4) => {
                let items = bytes.as_chunks().0.iter();
                items.for_each(|&item| self.write_u32(u32::from_ne_bytes(item)));
            }
            Some(8) => {
                // In four bytes, a negative `isize` looks like a large `usize`.
                let narrowed = |item| i32::try_from(item).map_or(item, |it| (it as u32).into());
                let items = bytes.as_chunks().0.iter();
                items.for_each(|&item| self.write_i64(narrowed(i64::from_ne_bytes(item))));
            }
            _ => {
                self.write_u64(bytes.len() as u64);
                for piece in bytes.chunks(8) {
                    let mut word = [0; 8];
                    word[..piece.len()].copy_from_slice(piece);
                    self.write_u64(u64::from_le_bytes(word));
                }
            }
        }
    }

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
        self.length = value;
    }

    fn write_u128(&mut self, value: u128) {
        self.write_u64(value as u64);
        self.write_u64((value >> 64) as u64);
    }

    write_by_value!(write_u8 u8, write_u16 u16, write_u32 u32, write_i32 i32, write_isize isize);

    fn finish(&self) -> u64 {
        self.state
    }
}

/// The world holds a value that is neither hashable nor marked as transient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unhashable {
    /// The Rust name of the value's type.
    pub type_name: &'static str,
}

impl fmt::Display for Unhashable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` cannot be hashed; implement `Hash` or `Serialize` (which needs Throng's `serde` \
             feature) for it, or mark it as `transient` in its derive if it has no effect on the \
             simulation{}",
            self.type_name,
            super::bounds::bound_hint(self.type_name, "Hash")
        )
    }
}

impl std::error::Error for Unhashable {}
