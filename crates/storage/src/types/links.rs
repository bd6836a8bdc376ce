//! Finding the entity handles inside a value.

use crate::Entity;

/// A field type that holds entity handles, for fields marked `#[entities]` in a component.
///
/// A [`Prefab`](crate::Prefab) uses it to point the links inside each copy at that copy.
pub trait MapEntities {
    /// Calls `map` on every handle in `self`.
    fn map_entities(&mut self, map: &mut dyn FnMut(&mut Entity));
}

impl MapEntities for Entity {
    fn map_entities(&mut self, map: &mut dyn FnMut(&mut Entity)) {
        map(self);
    }
}

macro_rules! map_elements {
    ($($collection:ty $(where $length:ident)?),*) => {$(
        impl<T: MapEntities $(, const $length: usize)?> MapEntities for $collection {
            fn map_entities(&mut self, map: &mut dyn FnMut(&mut Entity)) {
                self.iter_mut().for_each(|element| element.map_entities(map));
            }
        }
    )*};
}

map_elements!(Option<T>, Vec<T>, std::collections::VecDeque<T>, Box<[T]>, [T; N] where N);
