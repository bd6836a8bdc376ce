//! What a save holds, in outline.

use std::fmt;

use npc_sim::Simulation;
use serde::Serialize;
use throng::{ArchetypeStats, GlobalKind, MAX_CHUNK_ROWS, SaveContents, SavedArchetype};
use throng_scenarios::{Crowd, Scenario, Visitor};

use crate::output::hash_in_hex;

/// The most columns that the names of components take on a line.
const NAMES_WIDTH: usize = 60;

/// The field names are the JSON keys, which scripts rely on.
#[derive(Serialize)]
pub(super) struct Outline<'a> {
    #[serde(flatten)]
    crowd: Option<CrowdFigures>,
    format: u32,
    tick: u64,
    entities: usize,
    entity_slots: usize,
    chunks: usize,
    archetypes: Vec<Archetype>,
    resources: Vec<&'a str>,
    events: Vec<&'a str>,
    locals: Vec<&'a str>,
}

/// What only a save of one of the scenarios can tell, as it can be loaded.
#[derive(Serialize)]
struct CrowdFigures {
    scenario: &'static str,
    agents: usize,
    seed: u64,
    state_hash: String,
    width: u16,
    height: u16,
}

#[derive(Serialize)]
struct Archetype {
    entities: usize,
    chunks: usize,
    capacity: usize,
    occupancy: f64,
    bytes: Option<usize>,
    components: Vec<String>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(contents: &'a SaveContents, format: u32, crowd: Option<Crowd>) -> Self {
        let (crowd, mut archetypes) = match crowd.map(|crowd| crowd.visit(Describe)) {
            Some((figures, archetypes)) => (Some(figures), archetypes),
            None => (None, contents.archetypes().into_iter().map(Archetype::saved).collect()),
        };
        archetypes.sort_by_key(|archetype| std::cmp::Reverse(archetype.entities));
        let names = |kind| contents.globals().filter(|it| it.0 == kind).map(|it| it.1).collect();
        Self {
            crowd,
            format,
            tick: contents.tick(),
            entities: contents.entities().len(),
            entity_slots: contents.entity_indices(),
            chunks: archetypes.iter().map(|archetype| archetype.chunks).sum(),
            archetypes,
            resources: names(GlobalKind::Resource),
            events: names(GlobalKind::Events),
            locals: names(GlobalKind::Local),
        }
    }
}

struct Describe;

impl Visitor for Describe {
    type Output = (CrowdFigures, Vec<Archetype>);

    fn visit<S: Scenario>(self, simulation: Simulation<S>) -> Self::Output {
        let grid = simulation.map().grid();
        let figures = CrowdFigures {
            scenario: S::NAME,
            agents: simulation.agent_count(),
            seed: simulation.settings().seed,
            state_hash: hash_in_hex(&simulation),
            width: grid.width(),
            height: grid.height(),
        };
        let archetypes = simulation.world().stats().archetypes;
        (figures, archetypes.into_iter().map(Archetype::loaded).collect())
    }
}

impl Archetype {
    fn loaded(stats: ArchetypeStats) -> Self {
        let occupancy = stats.occupancy();
        let ArchetypeStats { entities, chunks, capacity, bytes, components, .. } = stats;
        Self { entities, chunks, capacity, occupancy, bytes: Some(bytes), components }
    }

    fn saved(SavedArchetype { entities, chunks, components, .. }: SavedArchetype<'_>) -> Self {
        let capacity = chunks * MAX_CHUNK_ROWS;
        let components = components.into_iter().map(str::to_owned).collect();
        let occupancy = entities as f64 / capacity as f64;
        Self { entities, chunks, capacity, occupancy, bytes: None, components }
    }
}

impl fmt::Display for Outline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, tick, entities, entity_slots, chunks, .. } = self;
        if let Some(CrowdFigures { scenario, agents, seed, state_hash, width, height }) =
            &self.crowd
        {
            writeln!(f, "{scenario:<10}  agents {agents}, ticks {tick}, seed {seed}")?;
            writeln!(f, "map         {width} by {height}")?;
            writeln!(f, "state hash  {state_hash}")?;
        }
        writeln!(f, "save        format {format}, ticks {tick}")?;
        write!(f, "world       entities {entities}, slots {entity_slots}, chunks {chunks}")?;
        let lists =
            [("resources", &self.resources), ("events", &self.events), ("locals", &self.locals)];
        for (heading, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            write_list(f, &format!("{heading:<11}"), names)?;
        }
        write!(
            f,
            "\n\n{:>8} {:>6} {:>9} {:>11}  archetype",
            "entities", "chunks", "occupancy", "bytes"
        )?;
        for Archetype { entities, chunks, occupancy, bytes, components, .. } in &self.archetypes {
            let bytes = bytes.map_or("-".to_owned(), |bytes| bytes.to_string());
            let figures =
                format!("{entities:>8} {chunks:>6} {:>8.1}% {bytes:>11} ", occupancy * 100.0);
            write_list(f, &figures, components)?;
        }
        Ok(())
    }
}

/// Starts a line with `lead`, and wraps the names beside it.
fn write_list(f: &mut fmt::Formatter<'_>, lead: &str, names: &[impl AsRef<str>]) -> fmt::Result {
    write!(f, "\n{lead}")?;
    let mut used = 0;
    for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
        if used > 0 && used + name.len() > NAMES_WIDTH {
            write!(f, "\n{:1$}", "", lead.len())?;
            used = 0;
        }
        let comma = if index + 1 < names.len() { "," } else { "" };
        write!(f, " {}{comma}", name.escape_debug())?;
        used += name.len() + ", ".len();
    }
    Ok(())
}
