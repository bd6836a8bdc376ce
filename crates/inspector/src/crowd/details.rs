//! All that is shown of one agent.

use npc_sim::embed::AgentId;
use npc_sim::nav::Cell;
use npc_sim::{Animation, Game, Need, Simulation, Topic, Uuid};
use throng::{Entity, World};

/// What the text of a small id begins with.
const SMALL_ID: &str = "00000000-0000-0000-0000-0000";

pub(crate) struct Details {
    pub(crate) id: Uuid,
    pub(crate) kind: &'static str,
    pub(crate) animation: Animation,
    pub(crate) partner: Option<Uuid>,
    /// Names, and levels from 0 to 1.
    pub(crate) needs: Vec<(&'static str, f32)>,
    pub(crate) steps: Vec<String>,
    pub(crate) steps_done: usize,
    /// The cells ahead, as far as they are known.
    pub(crate) route: Vec<Cell>,
    pub(crate) goal: Option<Cell>,
    pub(crate) awaits_path: bool,
    pub(crate) explanation: Vec<(Topic, Vec<String>)>,
}

impl Details {
    pub(super) fn of<G: Game>(
        simulation: &Simulation<G, &mut World>,
        entity: Entity,
    ) -> Option<Self> {
        let (id, rules) = (simulation.world().get::<AgentId>(entity)?.uuid(), simulation.rules());
        let (agent, plan) = (simulation.agent(id).ok()?, simulation.plan(id).ok()?);
        // In whole percent, rounded down as in the explanation.
        let level = |need| f32::from(agent.need(need) / (Need::FULL / 100)) / 100.0;
        let mut explanation = simulation.explain_in_parts(id).ok()?;
        for line in explanation.iter_mut().flat_map(|(_, lines)| lines) {
            *line = with_short_ids(line);
        }
        Some(Self {
            id,
            kind: rules.kind_name(agent.kind).unwrap_or("agent"),
            animation: agent.animation,
            partner: agent.partner,
            needs: rules.needs().map(|(need, name)| (name, level(need))).collect(),
            steps: plan.steps.iter().map(|&step| step.to_owned()).collect(),
            steps_done: plan.steps_done,
            route: simulation.route(id).ok()?.collect(),
            goal: agent.goal,
            awaits_path: agent.awaits_path,
            explanation,
        })
    }
}

/// Games that count their agents get numbers, where a UUID would fill a line.
pub(crate) fn name_of(id: Uuid) -> String {
    u32::try_from(id.as_u128()).map_or_else(|_| id.to_string(), |number| format!("#{number}"))
}

fn with_short_ids(line: &str) -> String {
    let ids =
        line.match_indices(SMALL_ID).filter_map(|(at, _)| line.get(at..at + SMALL_ID.len() + 8));
    ids.fold(line.to_owned(), |line, text| match text.parse() {
        Ok(id) => line.replace(text, &name_of(id)),
        Err(_) => line,
    })
}
