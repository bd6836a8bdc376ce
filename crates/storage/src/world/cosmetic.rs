//! The cosmetic world: a second world beside the simulation, which is no part of its state.
//!
//! A despawn, a restore or a load only notes whose owner is gone. Those entities are despawned when
//! the cosmetic world is next borrowed, so none of its hooks or drops ever runs inside the simulation.

use std::any::Any;
use std::panic::Location;

use super::definition::{Cosmetics, Phase};
use crate::layout::entities::Entities;
use crate::layout::storage::Storage;
use crate::parts::owners::Owners;
use crate::types::descriptor::DescriptorOf;
use crate::types::hooks::Hooks;
use crate::{Bundle, Component, Entity, EntityError, World};

/// The component that ties a cosmetic entity to an entity of the simulation, its owner. It is
/// despawned when the owner is, and when a restore or a load takes the owner away.
///
/// Insert it again to change the owner. The companion that holds an entity's cosmetic components
/// has it too, so a query can join those with the owner's data.
///
/// ```
/// # use throng::{CosmeticOf, prelude::*};
/// let mut world = World::new();
/// let torch = world.spawn(());
/// let flame = world.cosmetic().spawn(CosmeticOf(torch));
/// world.despawn(torch)?;
/// assert!(!world.cosmetic().contains(flame));
/// # Ok::<(), EntityError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CosmeticOf(pub Entity);

impl Component for CosmeticOf {
    const DESCRIPTOR: DescriptorOf<Self> =
        crate::describe!(|| "throng::CosmeticOf".to_owned(), false, 1, None, |_, _| {});
    const MUTABLE: bool = false;
    const HOOKS: Hooks<Self> = Hooks {
        on_add: Some(note_owner),
        on_replace: Some(|world, entity, _| note_owner(world, entity)),
        on_remove: Some(|world, entity, _| note_owner(world, entity)),
    };
}

fn note_owner(world: &mut dyn Any, entity: Entity) {
    let world: &mut World = world.downcast_mut().expect("hooks are given the world");
    let (owner, origin) = (world.get::<CosmeticOf>(entity).map(|it| it.0), world.hooks.origin);
    let by = || origin.map_or("a change".to_owned(), |origin| format!("the change from {origin}"));
    assert!(
        !owner.is_some_and(Entity::is_cosmetic),
        "{} names a cosmetic entity in `CosmeticOf`, which takes one of the simulation; use `ChildOf`",
        by()
    );
    match world.get_resource_mut::<Owners>() {
        Some(owners) => owners.set_owner(entity, owner),
        None => assert!(
            owner.is_none(),
            "{} gives `CosmeticOf` to an entity of the simulation; spawn that entity through \
             `World::cosmetic` or `Cosmetic<Commands>`",
            by()
        ),
    }
}

impl World {
    /// The world of what only a client has, such as sparks and sprites. It is in no snapshot, fork,
    /// hash or save of this one, and changes nothing in it. It starts empty.
    ///
    /// Its entities are [cosmetic](Entity::is_cosmetic). They outlast restores and loads, unless
    /// they have an [owner](CosmeticOf) that is gone.
    ///
    /// Panics in a queued closure or a hook of the simulation, which must not depend on it, and if
    /// it has been replaced, restored or loaded.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Spark(f32);
    ///
    /// let mut world = World::new();
    /// let (hash, snapshot) = (world.state_hash()?, world.snapshot()?);
    /// let spark = world.cosmetic().spawn(Spark(0.5));
    /// assert_eq!(world.state_hash()?, hash);
    ///
    /// world.restore(&snapshot)?;
    /// assert!(world.cosmetic().contains(spark) && !world.contains(spark));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn cosmetic(&mut self) -> &mut World {
        self.refuse_simulation();
        assert!(
            !self.storage.entities.is_cosmetic(),
            "this is a cosmetic world, and has none of its own; use it directly, without `Cosmetic`"
        );
        let Cosmetics { world, identity, .. } = &mut **self.cosmetics.get_or_insert_with(|| {
            let mut world = World::new();
            world.storage.entities = Entities::cosmetic();
            world.insert_resource(Owners::default());
            let identity = world.storage.identity.clone();
            Box::new(Cosmetics { world, identity, version_offset: 0 })
        });
        assert!(
            world.storage.identity == *identity && world.storage.timeline == 0,
            "the cosmetic world has been replaced, restored or loaded; empty it with `clear` instead"
        );
        world.resource_mut::<Owners>().check(&mut self.storage.entities);
        // One at a time, so that a hook that panics leaves the rest for the next call.
        while let Some(orphan) = world.resource_mut::<Owners>().orphans.pop() {
            // It may have gone with an ancestor.
            _ = world.despawn(orphan);
        }
        world
    }

    /// Gives an entity of the simulation cosmetic components, dropping any values that it had for
    /// them. They live on its companion in the [cosmetic world](Self::cosmetic), and end with it.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Sprite(&'static str);
    ///
    /// let mut world = World::new();
    /// let hero = world.spawn(());
    /// world.insert_cosmetic(hero, Sprite("knight"))?;
    /// assert_eq!(world.get_cosmetic::<Sprite>(hero).unwrap().0, "knight");
    /// assert!(!world.has::<Sprite>(hero));
    /// # Ok::<(), EntityError>(())
    /// ```
    #[track_caller]
    pub fn insert_cosmetic<B: Bundle>(
        &mut self,
        entity: Entity,
        bundle: B,
    ) -> Result<(), EntityError> {
        let cosmetic = self.cosmetic_for(entity)?;
        let companion = Companions::find_or_spawn(cosmetic, entity);
        cosmetic.insert(companion, bundle)
    }

    /// Removes those of the bundle's cosmetic components that the entity has.
    #[track_caller]
    pub fn remove_cosmetic<B: Bundle>(&mut self, entity: Entity) -> Result<(), EntityError> {
        let cosmetic = self.cosmetic_for(entity)?;
        Companions::find(cosmetic, entity).map_or(Ok(()), |it| cosmetic.remove::<B>(it))
    }

    /// A cosmetic component of an entity of the simulation; `None` if it has none or is dead.
    #[track_caller]
    pub fn get_cosmetic<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.refuse_simulation();
        self.cosmetics.as_ref()?.world.get(Companions::new(self).of(entity)?)
    }

    /// Like [`get_cosmetic`](Self::get_cosmetic), and marks it as changed.
    #[track_caller]
    pub fn get_cosmetic_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let cosmetic = self.cosmetic_for(entity).ok()?;
        cosmetic.get_mut(Companions::find(cosmetic, entity)?)
    }

    #[track_caller]
    fn cosmetic_for(&mut self, owner: Entity) -> Result<&mut World, EntityError> {
        let is_alive = self.contains(owner);
        Some(self.cosmetic()).filter(|_| is_alive).ok_or(EntityError::NotAlive(owner))
    }

    #[track_caller]
    fn refuse_simulation(&self) {
        assert!(
            self.current_phase() != Phase::Running,
            "the simulation reaches for cosmetics, at {}; a server has none, so do that between \
             ticks or in a `Schedule::read_only`",
            self.journal.origin(Location::caller())
        );
    }

    fn owners(&mut self) -> Option<(&mut Owners, &mut Storage)> {
        Some((self.cosmetics.as_mut()?.world.get_resource_mut()?, &mut self.storage))
    }

    /// Before a restore to `next`. The cost is that of the chunks whose rows differ.
    pub(super) fn doubt_owners(&mut self, next: &Storage) {
        if let Some((owners, storage)) = self.owners().filter(|it| !it.0.is_empty()) {
            owners.check(&mut storage.entities);
            owners.doubt(storage.entities_at_risk(next));
        }
    }

    /// After a restore, before the id of an owner that it took away can be given out again.
    pub(super) fn check_owners(&mut self) {
        if let Some((owners, storage)) = self.owners() {
            owners.check(&mut storage.entities);
        }
    }

    /// For a load: an id in a save may mean any entity, so no owner outlasts it.
    #[cfg(feature = "serde")]
    pub(crate) fn disown_cosmetics(&mut self) {
        if let Some((owners, _)) = self.owners() {
            owners.disown_all();
        }
    }
}

/// Finds the companions of a simulation's entities.
#[derive(Clone, Copy)]
pub struct Companions<'w> {
    simulation: &'w World,
    owners: Option<&'w Owners>,
}

impl<'w> Companions<'w> {
    /// Those of this world's entities.
    pub fn new(simulation: &'w World) -> Self {
        let owners = simulation.cosmetics.as_ref().and_then(|it| it.world.get_resource());
        Self { simulation, owners }
    }

    /// `None` if the owner has none or is dead.
    pub fn of(self, owner: Entity) -> Option<Entity> {
        self.owners?.companions.get(&owner).copied().filter(|_| self.simulation.contains(owner))
    }

    /// Where an entity's cosmetic components are: on the companion of a living entity of the
    /// simulation, if it has one. Any other handle stands for itself.
    pub fn holder(self, entity: Entity) -> Option<Entity> {
        if self.simulation.contains(entity) { self.of(entity) } else { Some(entity) }
    }

    /// Looks the holder up in a query. An error names the entity that was asked for.
    pub fn look_up<T>(
        self,
        entity: Entity,
        get: impl FnOnce(Entity) -> Result<T, EntityError>,
    ) -> Result<T, EntityError> {
        let unmatched = EntityError::NotMatched(entity);
        let holder = self.holder(entity).ok_or(unmatched)?;
        get(holder).map_err(|error| if holder == entity { error } else { unmatched })
    }

    /// The companion of a living owner, in the cosmetic world.
    pub fn find(cosmetic: &World, owner: Entity) -> Option<Entity> {
        cosmetic.resource::<Owners>().companions.get(&owner).copied()
    }

    /// [`find`](Self::find), but it makes one if there is none.
    #[track_caller]
    pub fn find_or_spawn(cosmetic: &mut World, owner: Entity) -> Entity {
        if let Some(companion) = Self::find(cosmetic, owner) {
            return companion;
        }
        let companion = cosmetic.spawn(CosmeticOf(owner));
        cosmetic.resource_mut::<Owners>().companions.insert(owner, companion);
        companion
    }
}
