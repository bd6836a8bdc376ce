//! A map from Rust types, whose look-ups hash nothing at run time.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

pub(crate) type TypeMap<V> = hashbrown::HashMap<TypeId, V, BuildHasherDefault<TypeHasher>>;

const SHORT_CUTS: usize = 128;

/// A map for look-ups in hot loops. Most types are at a place that is known at compile time.
pub(crate) struct HotTypeMap<V> {
    all: TypeMap<V>,
    /// Each has the first type that fell on it.
    short_cuts: Box<[(TypeId, V); SHORT_CUTS]>,
}

/// Stands in a short cut that no type has taken.
struct Unused;

impl<V: Copy + Default> Default for HotTypeMap<V> {
    fn default() -> Self {
        let short_cuts = Box::new([(TypeId::of::<Unused>(), V::default()); SHORT_CUTS]);
        Self { all: TypeMap::default(), short_cuts }
    }
}

impl<V: Copy> HotTypeMap<V> {
    #[inline(always)]
    pub(crate) fn get(&self, key: TypeId) -> Option<V> {
        let (found, value) = self.short_cuts[short_cut(key)];
        if found == key { Some(value) } else { self.search(key) }
    }

    /// The key has to be new.
    pub(crate) fn insert(&mut self, key: TypeId, value: V) {
        self.all.insert(key, value);
        let entry = &mut self.short_cuts[short_cut(key)];
        if entry.0 == TypeId::of::<Unused>() {
            *entry = (key, value);
        }
    }

    #[inline]
    fn search(&self, key: TypeId) -> Option<V> {
        self.all.get(&key).copied()
    }
}

#[inline(always)]
fn short_cut(key: TypeId) -> usize {
    BuildHasherDefault::<TypeHasher>::new().hash_one(key) as usize % SHORT_CUTS
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_types_than_short_cuts_are_all_found() {
        fn row<const N: usize>() -> Vec<TypeId> {
            macro_rules! ids {
                ($($len:literal)*) => { vec![$(TypeId::of::<[[u8; N]; $len]>()),*] };
            }
            ids!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25)
        }
        let keys = [row::<0>(), row::<1>(), row::<2>(), row::<3>(), row::<4>()].concat();
        assert!(keys.len() > SHORT_CUTS);
        let mut map = HotTypeMap::default();
        for (value, &key) in keys.iter().enumerate() {
            assert_eq!(map.get(key), None);
            map.insert(key, value);
        }
        assert!(keys.iter().enumerate().all(|(value, &key)| map.get(key) == Some(value)));
    }
}
