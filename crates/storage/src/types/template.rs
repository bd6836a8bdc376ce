//! The values that a prefab keeps, from which each instance gets its own.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;

use bumpalo::Bump;

use crate::base::memory::Address;
use crate::{ChunkComponent, Component, Entity, PerChunk, Shared, SharedComponent};

/// Takes each entity handle in a value, and whether its field is marked `#[entities]`.
type LinkVisitor<'a> = &'a mut dyn FnMut(&mut Entity, bool);

/// The value of one component, from which instances are made.
pub(crate) trait Template: Send + Sync {
    fn visit_links(&mut self, _visit: LinkVisitor<'_>) {}

    fn stage<'s>(&self, arena: &'s Bump, relink: LinkVisitor<'_>) -> NewValue<'s>;
}

/// An instance's value, which lies in an arena and leaks unless a payload takes it over.
pub(crate) struct NewValue<'s> {
    pub(super) address: Address,
    pub(super) type_id: TypeId,
    arena: PhantomData<&'s Bump>,
}

impl<'s> NewValue<'s> {
    fn in_arena<T: 'static>(arena: &'s Bump, value: T) -> Self {
        let address = Address(NonNull::from(arena.alloc(value)).cast());
        Self { address, type_id: TypeId::of::<T>(), arena: PhantomData }
    }
}

struct ComponentTemplate<T> {
    /// `None` for a transient component, whose value may stand for something that has one owner.
    value: Option<T>,
}

impl<T: Component> Template for ComponentTemplate<T> {
    fn visit_links(&mut self, visit: LinkVisitor<'_>) {
        self.value.iter_mut().for_each(|value| visit_component(value, visit));
    }

    fn stage<'s>(&self, arena: &'s Bump, relink: LinkVisitor<'_>) -> NewValue<'s> {
        let value = match &self.value {
            Some(value) => T::DESCRIPTOR.duplicate(value).map(|mut copy| {
                visit_component(&mut copy, relink);
                copy
            }),
            None => T::DESCRIPTOR.fresh(),
        };
        NewValue::in_arena(arena, value.expect("the prefab was refused otherwise"))
    }
}

fn visit_component<T: Component>(value: &mut T, visit: LinkVisitor<'_>) {
    value.map_entities(&mut |link| visit(link, true));
    value.map_unmarked_entities(&mut |link| visit(link, false));
}

struct SharedTemplate<T>(T);

impl<T: SharedComponent> Template for SharedTemplate<T> {
    fn visit_links(&mut self, visit: LinkVisitor<'_>) {
        self.0.map_entities(&mut |link| visit(link, true));
        self.0.map_unmarked_entities(&mut |link| visit(link, false));
    }

    fn stage<'s>(&self, arena: &'s Bump, relink: LinkVisitor<'_>) -> NewValue<'s> {
        let mut copy = Self(self.0.clone());
        copy.visit_links(relink);
        NewValue::in_arena(arena, Shared(copy.0))
    }
}

impl<T: ChunkComponent> Template for PerChunk<T> {
    fn stage<'s>(&self, arena: &'s Bump, _: LinkVisitor<'_>) -> NewValue<'s> {
        NewValue::in_arena(arena, *self)
    }
}

/// `None` if the type lacks `Clone` or, if it is transient, `Default`.
pub(crate) fn component_template<T: Component>(value: &T) -> Option<Box<dyn Template>> {
    let description = &T::DESCRIPTOR;
    let value = if description.transient {
        description.default.or(description.unit).map(|_| None)?
    } else {
        Some(description.duplicate(value).ok()?)
    };
    Some(Box::new(ComponentTemplate { value }))
}

pub(crate) fn shared_template(value: impl SharedComponent) -> Box<dyn Template> {
    Box::new(SharedTemplate(value))
}
