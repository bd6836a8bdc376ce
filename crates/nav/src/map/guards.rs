//! Which keys the doors and links of a map ask for.

use crate::building::Keys;

/// Counts doors, and links that do not admit everybody.
#[derive(Clone, Default)]
pub(super) struct Guards {
    count: u32,
    /// For each key, how many of them it fits.
    by_key: [u32; Keys::COUNT as usize],
    pub keys: Keys,
}

impl Guards {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Takes the keys of one that goes and of one that comes.
    pub fn replace(&mut self, old: Option<Keys>, new: Option<Keys>) {
        self.count = self.count + u32::from(new.is_some()) - u32::from(old.is_some());
        for number in new.into_iter().flat_map(Keys::numbers) {
            self.by_key[number as usize] += 1;
            self.keys = self.keys.with(Keys::key(number));
        }
        for number in old.into_iter().flat_map(Keys::numbers) {
            self.by_key[number as usize] -= 1;
            if self.by_key[number as usize] == 0 {
                self.keys = self.keys.without(Keys::key(number));
            }
        }
    }
}
