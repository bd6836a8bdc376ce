//! Going back to an earlier state, in memory.

use crate::Simulation;
use crate::stages::presentation::redraw_all;

const COPYABLE: &str = "all of the simulation's state is `Clone`, or transient with a `Default`";

/// A copy of a simulation's state, which shares its map. Keep a ring of them for rollback.
///
/// ```
/// use npc_sim::{Simulation, Wander, town_map};
///
/// let mut simulation = Simulation::wander(town_map(), Wander { agents: 9, seed: 1, radius: 5 })?;
/// let mut snapshot = simulation.snapshot();
/// simulation.tick();
/// simulation.snapshot_into(&mut snapshot);
/// simulation.tick();
/// let hash = simulation.state_hash();
///
/// simulation.restore(&snapshot);
/// assert_eq!(simulation.world().tick(), 1);
/// simulation.tick();
/// assert_eq!(simulation.state_hash(), hash);
/// # Ok::<(), npc_sim::SetupError>(())
/// ```
#[derive(Debug)]
pub struct Snapshot(throng::Snapshot);

impl Snapshot {
    /// The number of ticks that had run when it was taken.
    pub fn tick(&self) -> u64 {
        self.0.tick()
    }
}

impl Simulation {
    /// Copies the state, with the orders that wait for the next tick.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.world.snapshot().expect(COPYABLE))
    }

    /// Copies the state over an earlier snapshot, reusing its pages.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        self.world.snapshot_into(&mut snapshot.0).expect(COPYABLE);
    }

    /// Takes on the state of a snapshot of this or any other simulation, drawn positions included.
    /// Given the same orders, the future is then exactly that of the original.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(&snapshot.0).expect(COPYABLE);
        redraw_all(&mut self.world);
    }
}
