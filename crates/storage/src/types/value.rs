//! One value with its descriptor: a resource, or a system's `Local`.

use super::descriptor::Descriptor;
#[cfg(feature = "serde")]
use super::input::SavedValue;
use crate::base::erased::AnyBox;
use crate::base::hasher::StateHasher;
use crate::base::memory::AccessCell;
use crate::{Resource, SnapshotError, Unhashable};
#[cfg(feature = "serde")]
use crate::{SaveError, encoding::values::ValueWriter};

pub(crate) struct Value {
    pub(crate) descriptor: &'static Descriptor,
    pub(crate) boxed: AnyBox,
}

impl Value {
    pub(crate) fn new<R: Resource>(value: R) -> Self {
        Self { descriptor: R::DESCRIPTOR, boxed: AnyBox::new(vec![value]) }
    }

    #[inline]
    pub(crate) fn cell<T: 'static>(&self) -> Option<&AccessCell<T>> {
        self.boxed.cells()?.first()
    }

    pub(crate) fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.descriptor.hash_state(self.boxed.as_slice(), hasher)
    }

    pub(crate) fn duplicate(&self) -> Result<Self, SnapshotError> {
        Ok(Self { boxed: self.descriptor.duplicate(self.boxed.as_slice())?, ..*self })
    }

    #[cfg(feature = "serde")]
    pub(crate) fn saved(&self, writer: &mut ValueWriter) -> Result<SavedValue, SaveError> {
        self.descriptor.save(self.boxed.as_slice(), writer)?;
        Ok(SavedValue { of_type: self.descriptor.saved_type(), bytes: writer.end_run() })
    }
}
