//! A world's resources, for its owner and for systems.

use std::any::type_name;

use crate::base::memory::AccessCell;
use crate::parts::resources::ResourceIndex;
use crate::{Resource, World};

impl World {
    /// Adds a resource, and returns the one that it replaces.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) -> Option<R> {
        self.mark_resource_changed(R::DESCRIPTOR);
        self.parts.resources.put(resource, self.tick == 0)
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<R: Resource>(&mut self) -> Option<R> {
        self.parts.resources.remove().inspect(|_| self.mark_resource_removed(R::DESCRIPTOR))
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn get_resource<R: Resource>(&self) -> Option<&R> {
        self.parts.resources.cell().map(AccessCell::get)
    }

    /// The resource, if the world has it. It counts as changed.
    #[inline]
    pub fn get_resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        if const { R::DESCRIPTOR.tracks_changes } && self.get_resource::<R>().is_some() {
            self.mark_resource_changed(R::DESCRIPTOR);
        }
        self.parts.resources.get_mut()
    }

    /// The resource. Panics if the world lacks it.
    #[inline]
    #[track_caller]
    pub fn resource<R: Resource>(&self) -> &R {
        let Some(resource) = self.get_resource() else { missing(type_name::<R>()) };
        resource
    }

    /// The resource, which counts as changed. Panics if the world lacks it.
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

impl ResourceIndex {
    /// Panics if `R` has another resource's name.
    pub fn of<R: Resource>(world: &mut World) -> Self {
        Self(world.parts.resources.index_of(R::DESCRIPTOR))
    }

    /// `None` if the world lacks the resource, or the index is for another type.
    #[inline]
    pub fn get<R: Resource>(self, world: &World) -> Option<&R> {
        world.parts.resources.cell_at(self).map(AccessCell::get)
    }
}
