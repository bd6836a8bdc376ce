//! A simulation without the type of its game.

use npc_sim::nav::{Cell, NavMap};
use npc_sim::{Animation, Error, Game, Instance, Simulation, SiteKind, Space, Uuid};
use throng::{Entity, World};

use super::details::Details;

/// Snapshots share the map only until it is edited.
const MAP_BYTES_PER_CELL: usize = 4;

/// The simulation in a world, for [`Subject::crowd`](crate::Subject::crowd).
pub struct Crowd<'a>(pub(crate) Box<dyn AnyCrowd + 'a>);

impl<'a> Crowd<'a> {
    /// Panics if the world holds no simulation of `G`.
    #[track_caller]
    pub fn of<G: Game>(world: &'a mut World) -> Self {
        Self(Box::new(Simulation::<G, _>::within(world)))
    }

    pub(crate) fn map_bytes(&self) -> usize {
        let grid = self.0.map().grid();
        usize::from(grid.width()) * usize::from(grid.height()) * MAP_BYTES_PER_CELL
    }
}

impl std::fmt::Debug for Crowd<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Crowd").finish_non_exhaustive()
    }
}

pub(crate) trait AnyCrowd {
    fn map(&self) -> &NavMap;
    fn cells_of(&self, kind: SiteKind) -> Vec<Cell>;
    /// In reading order.
    fn open_doors(&self) -> Vec<Cell>;
    fn animations(&self) -> Vec<(Animation, &'static str)>;
    /// Their positions are in cells, with Y up and the floors side by side.
    fn fill_instances(&mut self, fraction: f32, instances: &mut Vec<Instance>);
    fn entity_of(&self, agent: Uuid) -> Option<Entity>;
    /// `None` if the entity is no agent.
    fn details(&self, entity: Entity) -> Option<Details>;
    fn set_open(&mut self, cell: Cell, is_open: bool) -> Result<(), Error>;
    fn set_locked(&mut self, cell: Cell, is_locked: bool) -> Result<(), Error>;
}

impl<G: Game> AnyCrowd for Simulation<G, &mut World> {
    fn map(&self) -> &NavMap {
        self.map()
    }

    fn cells_of(&self, kind: SiteKind) -> Vec<Cell> {
        self.sites().filter(|(_, site)| site.kind == kind).map(|(_, site)| site.cell).collect()
    }

    fn open_doors(&self) -> Vec<Cell> {
        self.open_doors().collect()
    }

    fn animations(&self) -> Vec<(Animation, &'static str)> {
        self.rules().animations().collect()
    }

    fn fill_instances(&mut self, fraction: f32, instances: &mut Vec<Instance>) {
        let own = self.space();
        self.set_space(Space::default());
        Simulation::fill_instances(self, fraction, instances);
        self.set_space(own);
    }

    fn entity_of(&self, agent: Uuid) -> Option<Entity> {
        self.entity_of(agent).ok()
    }

    fn details(&self, entity: Entity) -> Option<Details> {
        Details::of(self, entity)
    }

    fn set_open(&mut self, cell: Cell, is_open: bool) -> Result<(), Error> {
        self.set_open(cell, is_open)
    }

    fn set_locked(&mut self, cell: Cell, is_locked: bool) -> Result<(), Error> {
        self.set_locked(cell, is_locked)
    }
}
