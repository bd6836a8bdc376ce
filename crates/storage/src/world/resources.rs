//! Resources: values of which a world has one for each type.
#![allow(unsafe_code)]

use std::any::{Any, TypeId, type_name};
use std::hash::Hash;

use hashbrown::HashMap;

use crate::cell::AccessCell;
use crate::types::description::{Names, short_name};
use crate::{Description, StateHasher, Unhashable, World};

/// Data that belongs to the whole world, or (as a `Local`) to one system. Derive it for any
/// `Send + Sync + 'static` type; the derive takes `#[resource(name = "...")]` and
/// `#[resource(transient)]`.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Score(u32);
///
/// let mut world = World::new();
/// world.insert_resource(Score(1));
/// world.resource_mut::<Score>().0 += 1;
/// assert_eq!(world.resource::<Score>().0, 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "add `#[derive(Resource)]`"
)]
pub trait Resource: Sized + Send + Sync + 'static {
    /// The stable name and the optional abilities.
    const DESCRIPTION: Description<Self> = Description::OPAQUE;
}

// So that a counter or a flag can be a system's `Local` as it is.
macro_rules! plain_resources {
    ($($type:ty),*) => {$(
        impl Resource for $type {
            const DESCRIPTION: Description<Self> = crate::describe!(Self, short_name::<Self>, false);
        }
    )*};
}

plain_resources!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[derive(Default)]
pub(crate) struct Resources {
    /// An entry stays when its resource is removed, as the type keeps its name.
    entries: HashMap<TypeId, (String, Option<Box<dyn AnyResource>>)>,
    names: Names,
}

trait AnyResource: Any + Send + Sync {
    fn hash_state(&self, name: &str, hasher: &mut StateHasher) -> Result<(), Unhashable>;
}

impl<R: Resource> AnyResource for AccessCell<R> {
    fn hash_state(&self, name: &str, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        if !R::DESCRIPTION.transient {
            name.hash(hasher);
        }
        R::DESCRIPTION.hash_state(self.get(), hasher)
    }
}

impl Resources {
    #[inline]
    fn cell<R: Resource>(&self) -> Option<&AccessCell<R>> {
        (self.entries.get(&TypeId::of::<R>())?.1.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let mut entries: Vec<_> = self.entries.values().collect();
        entries.sort_by_key(|(name, _)| name);
        entries.iter().try_for_each(|(name, value)| {
            value.iter().try_for_each(|it| it.hash_state(name, hasher))
        })
    }
}

impl World {
    /// Adds a resource, and returns the one that it replaces.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) -> Option<R> {
        let replaced = self.remove_resource();
        let Resources { entries, names } = &mut self.resources;
        let entry = entries.entry(TypeId::of::<R>()).or_insert_with(|| {
            let name = (R::DESCRIPTION.name)();
            names.claim("resource", &name, type_name::<R>());
            (name, None)
        });
        entry.1 = Some(Box::new(AccessCell::new(resource)));
        replaced
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<R: Resource>(&mut self) -> Option<R> {
        let value: Box<dyn Any> = self.resources.entries.get_mut(&TypeId::of::<R>())?.1.take()?;
        value.downcast::<AccessCell<R>>().ok().map(|cell| cell.into_inner())
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn get_resource<R: Resource>(&self) -> Option<&R> {
        self.resources.cell().map(AccessCell::get)
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn get_resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        // SAFETY: The world is borrowed mutably for as long as the result lives.
        unsafe { resource_unchecked_mut(self) }
    }

    /// The resource. Panics if the world lacks it.
    #[inline]
    #[track_caller]
    pub fn resource<R: Resource>(&self) -> &R {
        let Some(resource) = self.get_resource() else { missing(type_name::<R>()) };
        resource
    }

    /// The resource. Panics if the world lacks it.
    #[inline]
    #[track_caller]
    pub fn resource_mut<R: Resource>(&mut self) -> &mut R {
        let Some(resource) = self.get_resource_mut() else { missing(type_name::<R>()) };
        resource
    }
}

#[cold]
#[track_caller]
fn missing(resource: &str) -> ! {
    panic!("the world has no resource `{resource}`; add it with `World::insert_resource`");
}

/// # Safety
/// Nobody else may borrow the resource while the result lives.
#[inline]
#[expect(clippy::mut_from_ref, reason = "the caller proves that the borrow is unique")]
pub unsafe fn resource_unchecked_mut<R: Resource>(world: &World) -> Option<&mut R> {
    // SAFETY: The caller's duty.
    world.resources.cell().map(|cell| unsafe { cell.get_unchecked_mut() })
}
