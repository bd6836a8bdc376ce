//! One engine's side of a workload: its world, and its ways of taking a step.

use std::time::{Duration, Instant};

use crate::Engine;

type Phase<World, Input> = Box<dyn FnMut(&mut World, &mut Input)>;

/// The code that is timed. Each closure keeps what it caches, such as a query or a buffer.
pub(crate) struct Ways<World, Input = ()> {
    names: Vec<&'static str>,
    phases: Vec<Vec<Phase<World, Input>>>,
}

impl<World, Input> Ways<World, Input> {
    /// Left empty, it means that the engine has no such feature.
    pub(crate) fn new() -> Self {
        Self { names: Vec::new(), phases: Vec::new() }
    }

    pub(crate) fn way(
        mut self,
        name: &'static str,
        step: impl FnMut(&mut World, &mut Input) + 'static,
    ) -> Self {
        self.names.push(name);
        self.phases.push(vec![Box::new(step)]);
        self
    }

    /// A step that does something and undoes it. The result is checked in between, too.
    pub(crate) fn round_trip(
        mut self,
        name: &'static str,
        there: impl FnMut(&mut World, &mut Input) + 'static,
        back: impl FnMut(&mut World, &mut Input) + 'static,
    ) -> Self {
        self.names.push(name);
        self.phases.push(vec![Box::new(there), Box::new(back)]);
        self
    }
}

/// An engine, ready to do a workload.
pub struct Side {
    engine: Engine,
    names: Vec<&'static str>,
    run: Box<dyn Run>,
}

impl Side {
    /// The checksum must not depend on the order of rows.
    pub(crate) fn new<World: 'static, Input: 'static>(
        engine: Engine,
        ways: Ways<World, Input>,
        world: World,
        input: Input,
        checksum: fn(&mut World, &Input) -> u64,
    ) -> Self {
        let run = Running { ways: ways.phases, world, input, prepare: None, checksum };
        Self { engine, names: ways.names, run: Box::new(run) }
    }

    /// A side that calls `prepare` before each step, off the clock.
    pub(crate) fn prepared<World: 'static, Input: 'static>(
        engine: Engine,
        ways: Ways<World, Input>,
        world: World,
        input: Input,
        prepare: fn(&mut World, &mut Input),
        checksum: fn(&mut World, &Input) -> u64,
    ) -> Self {
        let run = Running { ways: ways.phases, world, input, prepare: Some(prepare), checksum };
        Self { engine, names: ways.names, run: Box::new(run) }
    }

    /// Whose side it is.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The APIs with which it can do the workload.
    pub fn ways(&self) -> &[&'static str] {
        &self.names
    }

    /// Takes `steps` steps in the way with this index, and returns their total time.
    pub fn time(&mut self, way: usize, steps: u64) -> Duration {
        self.run.time(way, steps)
    }

    /// The checksums after each phase of two steps. The second step meets warm caches.
    pub(crate) fn outcome(&mut self, way: usize) -> [Vec<u64>; 2] {
        [self.run.checked_step(way), self.run.checked_step(way)]
    }
}

trait Run {
    fn time(&mut self, way: usize, steps: u64) -> Duration;
    fn checked_step(&mut self, way: usize) -> Vec<u64>;
}

struct Running<World, Input> {
    // Before the world, because flecs requires its queries to be dropped first.
    ways: Vec<Vec<Phase<World, Input>>>,
    world: World,
    input: Input,
    prepare: Option<fn(&mut World, &mut Input)>,
    checksum: fn(&mut World, &Input) -> u64,
}

impl<World, Input> Run for Running<World, Input> {
    fn time(&mut self, way: usize, steps: u64) -> Duration {
        let Self { ways, world, input, prepare, .. } = self;
        let mut time = |steps, world: &mut World, input: &mut Input| {
            let started = Instant::now();
            for _ in 0..steps {
                ways[way].iter_mut().for_each(|phase| phase(world, input));
            }
            started.elapsed()
        };
        let Some(prepare) = prepare else { return time(steps, world, input) };
        let prepared_step = |_| {
            prepare(world, input);
            time(1, world, input)
        };
        (0..steps).map(prepared_step).sum()
    }

    fn checked_step(&mut self, way: usize) -> Vec<u64> {
        let Self { ways, world, input, prepare, checksum } = self;
        if let Some(prepare) = prepare {
            prepare(world, input);
        }
        let checked_phase = |phase: &mut Phase<World, Input>| {
            phase(world, input);
            checksum(world, input)
        };
        ways[way].iter_mut().map(checked_phase).collect()
    }
}
