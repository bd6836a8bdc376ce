//! The values of one chunk component for the chunks of one page.

use std::any::Any;

use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
#[cfg(feature = "serde")]
use crate::encoding::values::{Run, ValueWriter};
use crate::layout::ids::WINDOWS;
use crate::world::prefab::{self, Template};
use crate::{ChunkComponent, PerChunk, SnapshotError, StateHasher, Unhashable};

pub(crate) trait ChunkValues: Any + Send + Sync {
    fn clear(&mut self, window: usize, graveyard: &mut Graveyard);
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

pub(crate) fn new_chunk_values<T: ChunkComponent>() -> Box<dyn ChunkValues> {
    Box::new(TypedChunkValues::<T>((0..WINDOWS).map(|_| AccessCell::new(None)).collect()))
}

impl<T: ChunkComponent> ChunkValues for TypedChunkValues<T> {
    fn clear(&mut self, window: usize, graveyard: &mut Graveyard) {
        if let Some(value) = self.0[window].get_mut().take() {
            graveyard.bury(value);
        }
    }

    fn hash_state(&self, window: usize, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let value = self.0[window].get();
        std::hash::Hash::hash(&value.is_some(), hasher);
        value.iter().try_for_each(|value| T::DESCRIPTION.hash_state(value, hasher))
    }

    fn print(&self, window: usize) -> Option<String> {
        self.0[window].get().as_ref().and_then(|value| T::DESCRIPTION.print(value))
    }

    fn duplicate(&self) -> Result<Box<dyn ChunkValues>, SnapshotError> {
        let kept =
            self.0.iter().map(|cell| cell.get().as_ref().filter(|_| !T::DESCRIPTION.transient));
        let copies = kept.map(|value| {
            value.map(|it| T::DESCRIPTION.duplicate(it)).transpose().map(AccessCell::new)
        });
        Ok(Box::new(Self(copies.collect::<Result<_, _>>()?)))
    }

    #[cfg(feature = "serde")]
    fn encode(
        &self,
        window: usize,
        writer: &mut ValueWriter,
    ) -> Result<Option<Run>, crate::SaveError> {
        self.0[window].get().as_ref().map(|value| T::DESCRIPTION.saved(value, writer)).transpose()
    }

    #[cfg(feature = "serde")]
    fn set(&mut self, window: usize, value: Box<dyn Any>) {
        *self.0[window].get_mut() = value.downcast().ok().map(|value| *value);
    }

    fn template(&self) -> Box<dyn Template> {
        prefab::bundle_template(PerChunk::<T>::new())
    }
}
