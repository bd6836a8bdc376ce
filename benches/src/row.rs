//! A row of the table: a workload, its sides and its baseline.

use std::error::Error;

use crate::{Engine, Side};

/// A workload. Nothing is built until its sides are asked for, so one is in memory at a time.
pub struct Row {
    /// The name in the table, which filters match.
    pub name: String,
    /// What the times are for: a row, a command, a query.
    pub unit: &'static str,
    /// How many of those one step does.
    pub operations: usize,
    /// Whose time is divided by ours.
    pub baseline: Baseline,
    /// The name of a line with the geometric mean of all rows that give this name.
    pub mean: Option<&'static str>,
    /// A second baseline, which gets a line of this name.
    pub aside: Option<(String, Baseline)>,
    build: Box<dyn Fn() -> CheckedSides>,
}

type CheckedSides = Result<Vec<Side>, Box<dyn Error>>;

/// Whose time is divided by Throng's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// That of the fastest of bevy_ecs, hecs, legion and flecs_ecs.
    ArchetypePeers,
    /// That of the fastest of these.
    Engines(&'static [Engine]),
}

impl Baseline {
    pub(crate) fn counts(self, engine: Engine) -> bool {
        match self {
            Self::ArchetypePeers => {
                matches!(engine, Engine::Bevy | Engine::Hecs | Engine::Legion | Engine::Flecs)
            }
            Self::Engines(engines) => engines.contains(&engine),
        }
    }
}

/// How large the workloads are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// As their names say.
    Full,
    /// A few chunks and no public data, for tests.
    Small,
}

impl Scale {
    pub(crate) fn of(self, count: usize) -> usize {
        match self {
            Self::Full => count,
            Self::Small => (count / 10).clamp(20, 600),
        }
    }
}

/// The sides of a row, and the reference that they have to agree with.
pub(crate) struct Contest {
    pub(crate) reference: Side,
    pub(crate) sides: Vec<Side>,
}

impl Contest {
    pub(crate) fn and(mut self, side: Side) -> Self {
        self.sides.push(side);
        self
    }

    pub(crate) fn check(self, row: &str) -> Vec<Side> {
        let Self { mut reference, mut sides } = self;
        // The ways of a side share its world, so each carries on from the one before.
        let most_ways = sides.iter().map(|side| side.ways().len()).max().unwrap_or(0);
        let expected: Vec<_> = (0..most_ways).map(|_| reference.outcome(0)).collect();
        for side in &mut sides {
            for (way, expected) in (0..side.ways().len()).zip(&expected) {
                let (engine, name) = (side.engine().name(), side.ways()[way]);
                assert!(
                    side.outcome(way) == *expected,
                    "{engine} ({name}) gets another result than the reference in `{row}`"
                );
            }
        }
        sides
    }
}

impl Row {
    /// A row against the fastest archetype peer.
    pub(crate) fn new(
        name: impl Into<String>,
        step: (usize, &'static str),
        build: impl Fn() -> Result<Contest, Box<dyn Error>> + 'static,
    ) -> Self {
        let name = name.into();
        Self::with_own_check(name.clone(), step, move || Ok(build()?.check(&name)))
    }

    /// The same for results that agree only within a tolerance, which `build` has to check.
    pub(crate) fn with_own_check(
        name: String,
        (operations, unit): (usize, &'static str),
        build: impl Fn() -> CheckedSides + 'static,
    ) -> Self {
        let baseline = Baseline::ArchetypePeers;
        Self { name, unit, operations, baseline, mean: None, aside: None, build: Box::new(build) }
    }

    pub(crate) fn against(self, engines: &'static [Engine]) -> Self {
        Self { baseline: Baseline::Engines(engines), ..self }
    }

    pub(crate) fn in_mean(self, line: &'static str) -> Self {
        Self { mean: Some(line), ..self }
    }

    pub(crate) fn also_against(self, line: String, engines: &'static [Engine]) -> Self {
        Self { aside: Some((line, Baseline::Engines(engines))), ..self }
    }

    /// Whether the name contains any of the parts that `+` separates in `filter`, in any case.
    pub fn matches(&self, filter: &str) -> bool {
        let name = self.name.to_lowercase();
        filter.to_lowercase().split('+').any(|part| name.contains(part.trim()))
    }

    /// Builds the sides. An error says which input is missing or bad.
    ///
    /// Panics if any way of any side gets another result than the reference.
    pub fn checked_sides(&self) -> Result<Vec<Side>, Box<dyn Error>> {
        (self.build)()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::side::Ways;

    fn counter(ways: Ways<u64>) -> Side {
        Side::new(Engine::Other("counter"), ways, 0, (), |count, ()| *count)
    }

    fn check(ways: fn() -> Ways<u64>) {
        let row = Row::new("Count", (1, "step"), move || {
            let there_and_back = Ways::new().round_trip("right", add_one, subtract_one);
            Ok(Contest { reference: counter(there_and_back), sides: vec![counter(ways())] })
        });
        row.checked_sides().unwrap();
    }

    fn add_one(count: &mut u64, (): &mut ()) {
        *count += 1;
    }

    fn subtract_one(count: &mut u64, (): &mut ()) {
        *count -= 1;
    }

    #[test]
    #[should_panic = "counter (idle) gets another result than the reference in `Count`"]
    fn a_way_that_skips_a_round_trip_is_caught() {
        check(|| {
            let right = Ways::new().round_trip("right", add_one, subtract_one);
            right.round_trip("idle", |_, ()| {}, |_, ()| {})
        });
    }
}
