//! How full the chunks of each archetype are.

use throng::{ArchetypeStats, World};

/// Each with what its entities are, such as `agents` or `sit intents`. The agents come first, so
/// that they stay put as kinds of intent come and go.
pub(crate) fn titled_archetypes(world: &World) -> Vec<(String, ArchetypeStats)> {
    let titled = world.stats().archetypes.into_iter().map(|it| (title_of(&it.components), it));
    let mut archetypes: Vec<_> = titled.collect();
    archetypes.sort_by_key(|(title, _)| title != "agents");
    archetypes
}

/// Saves hold these names, so they do not change.
fn title_of(components: &[String]) -> String {
    let telling = |name: &String| match name.strip_prefix("npc.Action<") {
        Some(action) => Some(format!("{} intents", action.strip_suffix('>')?)),
        None => (name == "npc.AgentId").then(|| "agents".to_owned()),
    };
    components.iter().find_map(telling).unwrap_or_else(|| components.join(", "))
}
