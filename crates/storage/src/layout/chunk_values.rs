//! The values of one chunk component for the chunks of one page.

use std::any::Any;

use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
use crate::layout::ids::WINDOWS;
use crate::world::prefab::{self, Template};
use crate::{ChunkComponent, PerChunk, StateHasher, Unhashable};

pub(crate) trait ChunkValues: Any + Send + Sync {
    fn clear(&mut self, window: usize, graveyard: &mut Graveyard);
    fn hash_state(&self, window: usize, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn print(&self, window: usize) -> Option<String>;
    fn template(&self) -> Box<dyn Template>;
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

    fn template(&self) -> Box<dyn Template> {
        prefab::bundle_template(PerChunk::<T>::new())
    }
}
