//! Who may pass.

use std::fmt;
use std::ops::{BitAnd, BitOr};

/// A set of the 32 keys: those that an agent holds, or those that fit a door.
///
/// ```
/// # use throng_nav::Keys;
/// const STAFF: Keys = Keys::key(0);
/// const PHARMACY: Keys = Keys::key(1);
/// assert!((STAFF | PHARMACY).overlaps(STAFF));
/// assert!(!STAFF.overlaps(PHARMACY));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Keys(u32);

impl Keys {
    /// No key.
    pub const NONE: Self = Self(0);
    /// Every key.
    pub const ALL: Self = Self(u32::MAX);
    /// How many different keys there are.
    pub const COUNT: u32 = u32::BITS;

    /// The set of one key.
    ///
    /// # Panics
    /// If `number` is not below [`Keys::COUNT`].
    pub const fn key(number: u32) -> Self {
        assert!(number < Self::COUNT, "keys are numbered from 0 to 31");
        Self(1 << number)
    }

    /// The keys of both sets, as `|` gives them, for use in constants.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These keys, less those of `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether some key is in both sets.
    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The numbers of the keys, in ascending order.
    pub fn numbers(self) -> impl Iterator<Item = u32> {
        (0..Self::COUNT).filter(move |&number| self.overlaps(Self::key(number)))
    }

    #[inline]
    pub(crate) const fn to_bits(self) -> u32 {
        self.0
    }

    /// Whether `keys` get past something that these fit. What no key fits needs none.
    #[inline]
    pub(super) fn admit(self, keys: Self) -> bool {
        self == Self::NONE || self.overlaps(keys)
    }
}

impl BitOr for Keys {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl BitAnd for Keys {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Keys")?;
        formatter.debug_set().entries(self.numbers()).finish()
    }
}
