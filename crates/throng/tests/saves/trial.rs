//! What has to hold after loading any bytes at all. The fuzz target runs this too.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use throng::prelude::*;
use throng::{LoadError, SaveContents, Schema};

use crate::game::{self, Gift, Name};

/// The schema here lists no schedule, so it is `prepare` that refuses state which suits no system.
pub const WRONG_STATE: &str = "cannot have its state";

pub struct Trial {
    /// Reads version 1 of `Friend` and knows two old names, so that damage reaches those paths.
    strict: Schema,
    roomy: Schema,
}

impl Trial {
    pub fn new() -> Self {
        let strict = game::schema()
            .migrate(1, game::Friend)
            .rename("Numbers", "Number")
            .discard("Tags")
            .memory_limit(8 << 20);
        Self { strict, roomy: game::schema() }
    }

    /// Returns whether the bytes loaded.
    pub fn run(&self, bytes: &[u8]) -> bool {
        let contents = SaveContents::read(bytes);
        contents.iter().for_each(look_through);

        let mut world = World::new();
        world.spawn(Name("resident".into()));
        world.outbox().send(Gift(1));
        let before = world.state_hash().unwrap();

        let outcome = world.load(bytes, &self.strict);
        world.check_invariants();
        match &outcome {
            Ok(()) => self.carry_on(&mut world),
            Err(error) => assert_eq!(world.state_hash().unwrap(), before, "after: {error}"),
        }
        outcome.is_ok()
    }

    fn carry_on(&self, world: &mut World) {
        let (hash, snapshot) = (world.state_hash().unwrap(), world.snapshot().unwrap());
        let Some(mut twin) = self.reloaded(world) else { return };
        let mut schedule = game::schedule();
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| schedule.prepare(world))) {
            if panic.downcast_ref::<String>().is_some_and(|it| it.contains(WRONG_STATE)) {
                return;
            }
            resume_unwind(panic);
        }
        let mut twin_schedule = game::schedule();
        for _ in 0..2 {
            schedule.tick(world);
            twin_schedule.tick(&mut twin);
        }
        world.check_invariants();
        assert_eq!(twin.state_hash(), world.state_hash(), "the reloaded world went another way");
        self.reloaded(world);

        world.restore(&snapshot).unwrap();
        world.check_invariants();
        assert_eq!(world.state_hash().unwrap(), hash, "the snapshot differs");
    }

    /// `None` if a counter began just under the format's limit of 2^62, and has passed it.
    fn reloaded(&self, world: &World) -> Option<World> {
        let (mut save, mut twin) = (Vec::new(), World::new());
        world.save(&mut save).unwrap();
        // In a varint, 2^62 and the numbers just above it end like this.
        let is_at_limit = || save.windows(6).any(|it| it == [0x80, 0x80, 0x80, 0x80, 0x80, 0x40]);
        match twin.load(&save[..], &self.roomy) {
            Err(LoadError::Corrupt(_)) if is_at_limit() => return None,
            outcome => outcome.unwrap(),
        }
        assert_eq!(twin.state_hash(), world.state_hash(), "the reloaded world differs");
        Some(twin)
    }
}

/// Once it has been read with no schema, nothing in it can fail.
fn look_through(contents: &SaveContents) {
    let in_archetypes: usize = contents.archetypes().iter().map(|it| it.entities).sum();
    assert_eq!(contents.entities().filter_map(|it| contents.entity(it)).count(), in_archetypes);
    if let Ok(mut differences) = contents.differences(contents) {
        assert_eq!(differences.next(), None);
    }
}
