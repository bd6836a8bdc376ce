//! A map from Rust types, whose look-ups hash nothing at run time.

use std::any::TypeId;
use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type TypeMap<V> = hashbrown::HashMap<TypeId, V, BuildHasherDefault<TypeHasher>>;

/// A `TypeId` is a hash already, so its bits are passed on.
#[derive(Default)]
pub(crate) struct TypeHasher(u64);

impl Hasher for TypeHasher {
    #[inline(always)]
    fn write_u64(&mut self, bits: u64) {
        self.0 = self.0.rotate_left(8) ^ bits;
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
