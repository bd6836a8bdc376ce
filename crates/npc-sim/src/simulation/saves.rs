//! Going back to an earlier state: save files, and snapshots in memory.

use std::io::{Read, Write};

use throng::{SaveError, SaveFile, Schema};

use super::facade::Simulation;
use crate::behaviour::Rules;
use crate::embed;
use crate::prelude::*;
use crate::saves::SavedRules;

/// A copy of a simulation's state. It shares the map, the sites and the flow fields for as long as
/// they do not change.
///
/// For rollback, fill a ring with [`Simulation::snapshot`], and refill it with
/// [`snapshot_into`](Simulation::snapshot_into).
#[derive(derive_more::Debug)]
#[debug("Snapshot {{ ticks: {}, .. }}", self.ticks())]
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
    /// Writes the state, with the map, the settings and the game's own data, but not the rules.
    ///
    /// # Errors
    /// Fails if the writer does, or if one of the game's values cannot be serialized.
    pub fn save(&self, writer: impl Write) -> Result<(), SaveError> {
        self.world().save(writer)
    }

    /// Saves to a path, which holds the earlier file or the new one, whole, at every moment.
    ///
    /// # Errors
    /// Fails as [`save`](Self::save) does, and then leaves the earlier file.
    pub fn save_to(&self, file: SaveFile) -> Result<(), SaveError> {
        file.write(self.world())
    }

    /// Reads a [save](Self::save). Under the same rules, it continues exactly as the original
    /// would.
    ///
    /// Tasks, actions and the fields of the game's types go by name. A kind or a need goes by its
    /// name, or by its number if the name is new. Animations, body slots and kinds of site go by
    /// number, and so does a `Need` or an `AgentKind` inside the game's types. Needs keep their
    /// levels, and a new one starts full. Agents whose domain has changed cancel their task, lose
    /// its claim and their reservations, may lose their tasks' places in queues, and plan again.
    /// Orders go on.
    ///
    /// A kind goes on by the file that it had [reloaded](Self::reload), unless the rules now have
    /// another domain for it, or cannot read that file.
    ///
    /// # Errors
    /// Refuses a save that is damaged, is of another game, or holds a state that the simulation
    /// cannot go on from. A forged one that passes may behave oddly. The game's own values are not
    /// checked.
    pub fn load(rules: impl Into<Arc<Rules<G>>>, reader: impl Read) -> Result<Self, LoadError> {
        let (rules, mut world) = (rules.into(), World::new());
        world.load(reader, &embed::add_to_schema(Schema::new(), &rules))?;
        embed::after_load(&mut world, rules)?;
        Ok(Self::owning(world))
    }

    /// Copies the state, with the orders and edits that wait for the next tick.
    ///
    /// # Panics
    /// If a panic in the game's code cut the last tick short.
    pub fn snapshot(&self) -> Snapshot<G> {
        Snapshot { world: copied(self.world().snapshot()), rules: self.rules().clone() }
    }

    /// Copies the state over an earlier snapshot, reusing its pages. Panics as `snapshot` does.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<G>) {
        copied(self.world().snapshot_into(&mut snapshot.world));
        snapshot.rules.clone_from(self.rules());
    }

    /// Takes on the state of a snapshot. Given the same calls, the future is then exactly that of the
    /// original. Each kind runs by the domain that it had then, whatever has been
    /// [reloaded](Self::reload) since.
    ///
    /// # Errors
    /// Refuses a snapshot of a simulation whose rules were built with other kinds, domains, needs, rates of
    /// needs, actions or limits on planning.
    pub fn restore(&mut self, snapshot: &Snapshot<G>) -> Result<(), Error> {
        if !Arc::ptr_eq(self.rules(), &snapshot.rules) && !are_alike(self.rules(), &snapshot.rules)
        {
            return Err(Error::OtherRules);
        }
        let world = self.world_mut();
        copied(world.restore(&snapshot.world));
        embed::after_restore(world);
        Ok(())
    }
}

/// All of the simulation's state can be copied, so only a tick that a panic cut short is refused.
#[track_caller]
fn copied<T>(outcome: Result<T, throng::SnapshotError>) -> T {
    outcome.unwrap_or_else(|error| panic!("{error}"))
}

/// Whether plans, needs and intents mean the same under both.
fn are_alike<G: Game>(one: &Rules<G>, other: &Rules<G>) -> bool {
    let [actions, others] =
        [one, other].map(|rules| rules.actions.types.iter().map(|it| it.type_id));
    actions.eq(others)
        && one.plan_limits == other.plan_limits
        && one.vocabulary.is_some() == other.vocabulary.is_some()
        && SavedRules::of(one).is_like(&SavedRules::of(other))
}
