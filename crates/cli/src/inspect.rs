//! `throng inspect`: says how a save fills the storage.

use std::fmt;

use npc_sim::Simulation;
use serde::Serialize;
use throng::ArchetypeStats;
use throng_scenarios::{Scenario, Visitor};

use crate::arguments::InspectArguments;
use crate::error::Error;
use crate::output::print;
use crate::saves;
use crate::summary::hash_in_hex;

/// The most columns that the names of components take on a line.
const NAMES_WIDTH: usize = 60;

/// The field names are the JSON keys, which scripts rely on.
#[derive(Serialize)]
struct Contents {
    scenario: &'static str,
    agents: usize,
    tick: u64,
    seed: u64,
    state_hash: String,
    width: u16,
    height: u16,
    entities: usize,
    entity_slots: usize,
    chunks: usize,
    archetypes: Vec<Archetype>,
}

#[derive(Serialize)]
struct Archetype {
    entities: usize,
    chunks: usize,
    capacity: usize,
    occupancy: f64,
    bytes: usize,
    components: Vec<String>,
}

pub(crate) fn inspect(arguments: &InspectArguments) -> Result<(), Error> {
    let contents = saves::load(&arguments.save)?.visit(Survey);
    if arguments.json {
        print(serde_json::to_string(&contents).expect("it holds only numbers and strings"))
    } else {
        print(contents)
    }
}

struct Survey;

impl Visitor for Survey {
    type Output = Contents;

    fn visit<S: Scenario>(self, simulation: Simulation<S>) -> Contents {
        let (stats, grid) = (simulation.world().stats(), simulation.map().grid());
        let mut archetypes: Vec<_> = stats.archetypes.into_iter().map(Archetype::of).collect();
        archetypes.sort_by_key(|archetype| std::cmp::Reverse(archetype.entities));
        Contents {
            scenario: S::NAME,
            agents: simulation.agent_count(),
            tick: simulation.ticks(),
            seed: simulation.settings().seed,
            state_hash: hash_in_hex(&simulation),
            width: grid.width(),
            height: grid.height(),
            entities: stats.entities,
            entity_slots: stats.entity_slots,
            chunks: stats.chunks,
            archetypes,
        }
    }
}

impl Archetype {
    fn of(stats: ArchetypeStats) -> Self {
        let occupancy = stats.occupancy();
        let ArchetypeStats { entities, chunks, capacity, bytes, components, .. } = stats;
        Self { entities, chunks, capacity, occupancy, bytes, components }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scenario, agents, tick, seed, width, height, .. } = self;
        let Self { entities, entity_slots, chunks, state_hash, .. } = self;
        writeln!(f, "{scenario:<10}  agents {agents}, ticks {tick}, seed {seed}")?;
        writeln!(f, "map         {width} by {height}")?;
        writeln!(f, "world       entities {entities}, slots {entity_slots}, chunks {chunks}")?;
        writeln!(f, "state hash  {state_hash}\n")?;
        write!(
            f,
            "{:>8} {:>6} {:>9} {:>11}  archetype",
            "entities", "chunks", "occupancy", "bytes"
        )?;
        self.archetypes.iter().try_for_each(|archetype| write!(f, "\n{archetype}"))
    }
}

impl fmt::Display for Archetype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entities, chunks, bytes, .. } = self;
        let figures =
            format!("{entities:>8} {chunks:>6} {:>8.1}% {bytes:>11} ", self.occupancy * 100.0);
        f.write_str(&figures)?;
        let mut used = 0;
        for (index, name) in self.components.iter().enumerate() {
            if used > 0 && used + name.len() > NAMES_WIDTH {
                write!(f, "\n{:1$}", "", figures.len())?;
                used = 0;
            }
            let comma = if index + 1 < self.components.len() { "," } else { "" };
            write!(f, " {name}{comma}")?;
            used += name.len() + ", ".len();
        }
        Ok(())
    }
}
