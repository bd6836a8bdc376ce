//! Going back to an earlier state, in memory.

use std::fmt;
use std::sync::Arc;

use crate::saves::Fingerprints;
use crate::{Error, Game, Rules, Simulation, embed};

const COPYABLE: &str = "all of the simulation's state is `Clone`, or transient with a `Default`";

/// A copy of a simulation's state. It shares the map, the sites and the flow fields for as long as
/// they do not change.
///
/// For rollback, fill a ring with [`Simulation::snapshot`], and refill it with
/// [`snapshot_into`](Simulation::snapshot_into).
pub struct Snapshot<G: Game> {
    world: throng::Snapshot,
    rules: Arc<Rules<G>>,
}

impl<G: Game> Snapshot<G> {
    /// The number of ticks that had run when it was taken.
    pub fn ticks(&self) -> u64 {
        self.world.tick()
    }
}

impl<G: Game> Simulation<G> {
    /// Copies the state, with the orders and edits that wait for the next tick.
    pub fn snapshot(&self) -> Snapshot<G> {
        Snapshot { world: self.world().snapshot().expect(COPYABLE), rules: self.rules().clone() }
    }

    /// Copies the state over an earlier snapshot, reusing its pages.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<G>) {
        self.world().snapshot_into(&mut snapshot.world).expect(COPYABLE);
        snapshot.rules.clone_from(self.rules());
    }

    /// Takes on the state of a snapshot. Given the same calls, the future is then exactly that of the
    /// original.
    ///
    /// # Errors
    /// Refuses a snapshot of a simulation whose rules have other kinds, domains, needs or actions.
    pub fn restore(&mut self, snapshot: &Snapshot<G>) -> Result<(), Error> {
        if !Arc::ptr_eq(self.rules(), &snapshot.rules) && !are_alike(self.rules(), &snapshot.rules)
        {
            return Err(Error::OtherRules);
        }
        let world = self.world_mut();
        world.restore(&snapshot.world).expect(COPYABLE);
        embed::after_restore(world);
        Ok(())
    }
}

/// Whether plans, needs and intents mean the same under both.
fn are_alike<G: Game>(one: &Rules<G>, other: &Rules<G>) -> bool {
    let [actions, others] = [one, other].map(|rules| rules.actions.iter().map(|it| it.type_id));
    actions.eq(others) && Fingerprints::of(one) == Fingerprints::of(other)
}

impl<G: Game> fmt::Debug for Snapshot<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Snapshot").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}
