//! How full the chunks of each archetype are.

use npc_sim::{Game, Simulation};

pub(crate) struct Archetype {
    /// What its entities are, such as `agents` or `sit intents`.
    pub(crate) title: String,
    pub(crate) components: Vec<String>,
    pub(crate) entities: usize,
    pub(crate) chunks: usize,
    pub(crate) bytes: usize,
    /// From 0 to 1.
    pub(crate) occupancy: f32,
}

impl Archetype {
    /// The agents come first, so that they stay put as kinds of intent come and go.
    pub(crate) fn all_of<G: Game>(simulation: &Simulation<G>) -> Vec<Self> {
        let described = simulation.world().stats().archetypes.into_iter().map(|stats| Self {
            title: title_of(&stats.components),
            entities: stats.entities,
            chunks: stats.chunks,
            bytes: stats.bytes,
            occupancy: stats.occupancy() as f32,
            components: stats.components,
        });
        let mut archetypes: Vec<_> = described.collect();
        archetypes.sort_by_key(|archetype| archetype.title != "agents");
        archetypes
    }
}

/// Saves hold these names, so they do not change.
fn title_of(components: &[String]) -> String {
    let telling = |name: &String| match name.strip_prefix("npc.Action<") {
        Some(action) => Some(format!("{} intents", action.strip_suffix('>')?)),
        None => (name == "npc.AgentId").then(|| "agents".to_owned()),
    };
    components.iter().find_map(telling).unwrap_or_else(|| components.join(", "))
}
