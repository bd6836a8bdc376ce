//! Which entities of the simulation the entities of a cosmetic world belong to.
//!
//! The maps are only for look-up. Where order shows, it is that of the handles.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use crate::layout::entities::Entities;
use crate::types::descriptor::DescriptorOf;
use crate::{Entity, Resource};

/// It is a resource of the cosmetic world, where the hooks of `CosmeticOf` can reach it.
#[derive(Default)]
pub(crate) struct Owners {
    owner_of: HashMap<Entity, Entity>,
    /// Each owner with each entity that it owns.
    owned: BTreeSet<(Entity, Entity)>,
    /// By owner: the one of its entities that holds its cosmetic components.
    pub(crate) companions: HashMap<Entity, Entity>,
    /// The owners that may be dead, or that the simulation's entity table may not be watching.
    unchecked: Vec<Entity>,
    /// The entities whose owner is gone, until they are despawned.
    pub(crate) orphans: Vec<Entity>,
}

impl Resource for Owners {
    const DESCRIPTOR: DescriptorOf<Self> =
        crate::describe!(|| "throng::Owners".to_owned(), true, 1, None, |_, _| {});
}

impl Owners {
    pub(crate) fn is_empty(&self) -> bool {
        self.owned.is_empty()
    }

    pub(crate) fn set_owner(&mut self, entity: Entity, owner: Option<Entity>) {
        if self.owner_of.get(&entity) == owner.as_ref() {
            return;
        }
        if let Some(former) = self.owner_of.remove(&entity) {
            self.owned.remove(&(former, entity));
            if self.companions.get(&former) == Some(&entity) {
                self.companions.remove(&former);
            }
        }
        if let Some(owner) = owner {
            self.owner_of.insert(entity, owner);
            self.owned.insert((owner, entity));
            self.unchecked.push(owner);
        }
    }

    /// Has the next `check` look at these entities of the simulation.
    pub(crate) fn doubt(&mut self, entities: Vec<Entity>) {
        let is_owner = |&it: &Entity| self.owned.range(pairs_of(it)).next().is_some();
        self.unchecked.extend(entities.into_iter().filter(is_owner));
    }

    /// Makes orphans of the entities whose owner has gone since the last call.
    pub(crate) fn check(&mut self, simulation: &mut Entities) {
        simulation.take_released().into_iter().for_each(|owner| self.disown(owner));
        while let Some(owner) = self.unchecked.pop() {
            match simulation.location(owner) {
                Some(_) => simulation.watch(owner),
                None => self.disown(owner),
            }
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn disown_all(&mut self) {
        while let Some(&(owner, _)) = self.owned.first() {
            self.disown(owner);
        }
    }

    fn disown(&mut self, owner: Entity) {
        self.companions.remove(&owner);
        for (_, entity) in self.owned.extract_if(pairs_of(owner), |_| true) {
            self.owner_of.remove(&entity);
            self.orphans.push(entity);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.owner_of.shrink_to_fit();
        self.companions.shrink_to_fit();
        self.unchecked.shrink_to_fit();
        self.orphans.shrink_to_fit();
    }
}

/// No cosmetic entity is ordered before a first one of the simulation, or after the dangling one.
fn pairs_of(owner: Entity) -> std::ops::RangeInclusive<(Entity, Entity)> {
    (owner, Entity { index: 0, generation: std::num::NonZeroU32::MIN })..=(owner, Entity::DANGLING)
}
