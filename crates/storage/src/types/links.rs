//! Finding the entity handles inside a value.

use std::marker::PhantomData;

use crate::Entity;

/// A field type that holds entity handles, for fields marked `#[entities]` in a component or
/// a shared component.
///
/// A [`Prefab`](crate::Prefab) uses it to point the links inside each copy at that copy.
///
/// It is implemented for `Entity`, and for `Option`s, `Vec`s, `VecDeque`s and arrays of it.
/// Implement it yourself for a map or a type of your own.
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

/// Visits the handles in a `T`, or falls back on [`NoLinks`] if that cannot be done.
pub struct Links<T: ?Sized>(PhantomData<T>);

impl<T: MapEntities + ?Sized> Links<T> {
    #[doc(hidden)]
    pub fn map(value: &mut T, map: &mut dyn FnMut(&mut Entity)) {
        value.map_entities(map);
    }
}

#[doc(hidden)]
pub trait NoLinks<T: ?Sized> {
    fn map(_value: &mut T, _map: &mut dyn FnMut(&mut Entity)) {}
}

impl<T: ?Sized> NoLinks<T> for Links<T> {}
