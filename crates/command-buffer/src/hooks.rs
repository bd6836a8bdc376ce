//! What a hook can do with the world.

use std::any::Any;
use std::ops::Deref;

use throng_storage::{
    Component, Entity, Event, Relation, RelationsMut, Resource, World, WorldOutbox,
};

use crate::Recorder;
use crate::buffer::HookCommands;

/// The world as a hook gets it: values can be read and written, and structural changes recorded.
///
/// A hook is a function that a component names in `#[component(...)]`:
///
/// | Option | Runs when an entity | Function |
/// |---|---|---|
/// | `on_add = f` | gains the component, by a spawn or an insertion | `fn(&mut DeferredWorld, Entity)` |
/// | `on_replace = f` | has it overwritten by an insertion | `fn(&mut DeferredWorld, Entity, &T)`, with the old value |
/// | `on_remove = f` | loses it, by a removal or a despawn | `fn(&mut DeferredWorld, Entity, &T)`, with the value |
///
/// Hooks run once for each operation, in the order of the commands, after their batch has been
/// applied. So they see the world as the whole batch left it, and the entity may be gone. An
/// immediate call is a batch of its own, whose hooks run before it returns. A restore, a load, a
/// fork and dropping the world run none. A despawned entity has lost its pairs by then.
///
/// What the hooks of a batch record is played straight after them, and may cause further hooks. At
/// a depth of [`MAX_HOOK_DEPTH`](throng_storage::MAX_HOOK_DEPTH), or sooner if their number
/// explodes, that ends in a panic. If a hook panics, the others still run, and their commands are
/// dropped.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// #[component(on_remove = spill)]
/// struct Purse(u32);
/// #[derive(Component)]
/// struct Coins(u32);
///
/// fn spill(world: &mut DeferredWorld, _owner: Entity, purse: &Purse) {
///     world.commands().spawn(Coins(purse.0));
/// }
///
/// let mut world = World::new();
/// let miser = world.spawn(Purse(30));
/// world.despawn(miser)?;
/// assert_eq!(world.query::<&Coins>().single().unwrap().0, 30);
/// # Ok::<(), EntityError>(())
/// ```
#[derive(Debug)]
pub struct DeferredWorld<'w>(&'w mut World);

impl<'w> DeferredWorld<'w> {
    #[doc(hidden)]
    #[inline]
    pub fn new(world: &'w mut dyn Any) -> Self {
        Self(world.downcast_mut().expect("hooks are given the world"))
    }

    /// Records commands, which are played when this batch's hooks have all run.
    #[inline]
    pub fn commands(&mut self) -> &mut Recorder {
        HookCommands::open(self.0)
    }

    /// As [`World::get_mut`].
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.0.get_mut(entity)
    }

    /// As [`World::get_resource_mut`].
    #[inline]
    pub fn get_resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        self.0.get_resource_mut()
    }

    /// As [`World::resource_mut`].
    #[inline]
    #[track_caller]
    pub fn resource_mut<R: Resource>(&mut self) -> &mut R {
        self.0.resource_mut()
    }

    /// As [`World::relations_mut`].
    #[inline]
    pub fn relations_mut<R: Relation>(&mut self) -> RelationsMut<'_, R> {
        self.0.relations_mut()
    }

    /// As [`World::outbox`].
    pub fn outbox<E: Event>(&mut self) -> WorldOutbox<'_, E> {
        self.0.outbox()
    }
}

impl Deref for DeferredWorld<'_> {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        self.0
    }
}
