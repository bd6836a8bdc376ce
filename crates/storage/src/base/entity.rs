//! Entity handles.

use std::fmt;
use std::num::NonZeroU32;

/// A handle to an entity: an index, which is reused, and a generation, which tells its users apart.
///
/// A handle to a despawned entity never becomes valid again. `Option<Entity>` is 8 bytes.
///
/// An index is retired after 2³² − 1 entities have used it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Entity {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

/// A simulation's generations stay below this one, at which a cosmetic world's begin.
pub(crate) const FIRST_COSMETIC: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

impl Entity {
    /// A handle that is alive in no world.
    pub const DANGLING: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };

    /// A small number that no other living entity of the same world has.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many entities have had this index, this one included. A cosmetic world counts from 2³¹.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation.get()
    }

    /// Whether the handle is from a [cosmetic world](crate::World::cosmetic). No handle is ever
    /// alive in both that and a simulation.
    pub const fn is_cosmetic(self) -> bool {
        self.generation.get() >= FIRST_COSMETIC.get() && self.index != Self::DANGLING.index
    }

    /// The handle as one number, for a physics engine's user data or a script.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.index as u64
    }

    /// The inverse of [`to_bits`](Self::to_bits); `None` for a number that it never returns.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        let Some(generation) = NonZeroU32::new((bits >> 32) as u32) else { return None };
        Some(Self { index: bits as u32, generation })
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_cosmetic() {
            let generation = self.generation.get() - FIRST_COSMETIC.get() + 1;
            return write!(f, "{}v{generation} (cosmetic)", self.index);
        }
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
