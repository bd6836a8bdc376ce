//! A cell that not everybody may enter.

use super::keys::Keys;

/// What guards a cell.
///
/// ```
/// # use throng_nav::{Door, Keys};
/// const STAFF: Keys = Keys::key(0);
/// let door = Door::new().for_keys(STAFF).opening(2);
/// assert!(door.admits(STAFF) && !door.admits(Keys::NONE));
/// assert!(!door.locked(true).admits(Keys::ALL));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Door {
    /// Any one of them opens it. If there are none, anybody does.
    pub keys: Keys,
    /// Opening it takes as long as this many steps on plain ground.
    pub opening_steps: u8,
    /// Nobody passes a locked door, whatever their keys.
    pub is_locked: bool,
}

impl Door {
    /// A door that anybody opens at once.
    pub const fn new() -> Self {
        Self { keys: Keys::NONE, opening_steps: 0, is_locked: false }
    }

    /// Admits only those who hold one of `keys`.
    #[must_use]
    pub const fn for_keys(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    /// Takes as long to open as `steps` take on plain ground.
    #[must_use]
    pub const fn opening(self, steps: u8) -> Self {
        Self { opening_steps: steps, ..self }
    }

    /// Locked or unlocked.
    #[must_use]
    pub const fn locked(self, is_locked: bool) -> Self {
        Self { is_locked, ..self }
    }

    /// Whether the holder of `keys` may pass.
    #[inline]
    pub fn admits(self, keys: Keys) -> bool {
        !self.is_locked && self.keys.admit(keys)
    }
}
