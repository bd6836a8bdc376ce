//! The values of one chunk component for the chunks of one page.

use crate::base::erased::{AnyBox, AnySlice, PendingDrops};
use crate::base::memory::AccessCell;

/// An `Option<T>` for each window, which is how a query lends the value out.
pub(crate) struct ChunkValues {
    options: AnyBox,
    get: fn(&Self, usize) -> Option<AnySlice<'_>>,
    set: fn(&mut Self, usize, Option<AnyBox>, &mut PendingDrops),
}

const OWN_TYPE: &str = "the chunk has the component";

impl ChunkValues {
    pub(crate) fn new<T: Send + Sync + 'static>(windows: usize) -> Self {
        Self {
            options: AnyBox::new((0..windows).map(|_| None::<T>).collect()),
            get: |all, window| all.cell::<T>(window).get().as_ref().map(AnySlice::of),
            set: |all, window, value, drops| {
                let option = &mut all.options.downcast_mut().expect(OWN_TYPE)[window];
                let new: Option<T> = value.map(|mut it| it.take());
                std::mem::replace(option, new).into_iter().for_each(|old| drops.push(old));
            },
        }
    }

    #[inline]
    pub(crate) fn cell<T: 'static>(&self, window: usize) -> &AccessCell<Option<T>> {
        &self.options.cells().expect(OWN_TYPE)[window]
    }

    pub(crate) fn get(&self, window: usize) -> Option<AnySlice<'_>> {
        (self.get)(self, window)
    }

    pub(crate) fn set(&mut self, window: usize, value: Option<AnyBox>, drops: &mut PendingDrops) {
        (self.set)(self, window, value, drops);
    }
}
