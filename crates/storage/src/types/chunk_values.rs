//! The values of one chunk component for the chunks of one page.

use std::any::Any;

use super::template::Template;
use crate::base::drops::PendingDrops;
use crate::base::hasher::StateHasher;
use crate::base::memory::AccessCell;
#[cfg(feature = "serde")]
use crate::encoding::values::{Run, ValueWriter};
use crate::{ChunkComponent, PerChunk, SnapshotError, Unhashable};

pub(crate) trait ChunkValues: Any + Send + Sync {
    fn clear(&mut self, window: usize, drops: &mut PendingDrops);
    fn hash_state(&self, window: usize, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn print(&self, window: usize) -> Option<String>;
    fn template(&self) -> Box<dyn Template>;
    /// A copy; an empty one if the component is transient.
    fn duplicate(&self) -> Result<Box<dyn ChunkValues>, SnapshotError>;
    #[cfg(feature = "serde")]
    fn encode(
        &self,
        window: usize,
        writer: &mut ValueWriter,
    ) -> Result<Option<Run>, crate::SaveError>;
    /// `value` is of the component's type.
    #[cfg(feature = "serde")]
    fn set(&mut self, window: usize, value: Box<dyn Any>);
}

pub(crate) struct TypedChunkValues<T>(pub(crate) Vec<AccessCell<Option<T>>>);

pub(crate) fn new_chunk_values<T: ChunkComponent>(windows: usize) -> Box<dyn ChunkValues> {
    Box::new(TypedChunkValues::<T>((0..windows).map(|_| AccessCell::new(None)).collect()))
}

impl<T: ChunkComponent> ChunkValues for TypedChunkValues<T> {
    fn clear(&mut self, window: usize, drops: &mut PendingDrops) {
        if let Some(value) = self.0[window].get_mut().take() {
            drops.push(value);
        }
    }

    fn hash_state(&self, window: usize, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let value = self.0[window].get();
        std::hash::Hash::hash(&value.is_some(), hasher);
        value.iter().try_for_each(|value| T::DESCRIPTOR.hash_state(value, hasher))
    }

    fn print(&self, window: usize) -> Option<String> {
        self.0[window].get().as_ref().and_then(|value| T::DESCRIPTOR.print(value))
    }

    fn duplicate(&self) -> Result<Box<dyn ChunkValues>, SnapshotError> {
        let kept =
            self.0.iter().map(|cell| cell.get().as_ref().filter(|_| !T::DESCRIPTOR.transient));
        let copies = kept.map(|value| {
            value.map(|it| T::DESCRIPTOR.duplicate(it)).transpose().map(AccessCell::new)
        });
        Ok(Box::new(Self(copies.collect::<Result<_, _>>()?)))
    }

    #[cfg(feature = "serde")]
    fn encode(
        &self,
        window: usize,
        writer: &mut ValueWriter,
    ) -> Result<Option<Run>, crate::SaveError> {
        self.0[window].get().as_ref().map(|value| T::DESCRIPTOR.saved(value, writer)).transpose()
    }

    #[cfg(feature = "serde")]
    fn set(&mut self, window: usize, value: Box<dyn Any>) {
        *self.0[window].get_mut() = value.downcast().ok().map(|value| *value);
    }

    fn template(&self) -> Box<dyn Template> {
        Box::new(PerChunk::<T>::new())
    }
}
