//! All that the inspector shows of one agent.

use npc_sim::{Animation, Game, IntentView, LinkId, Need, Simulation, Slots};
use throng_nav::Cell;
use throng_scenarios::{agent_id, agent_number};

/// These are listed even when they are free.
const USUAL_SLOTS: [Slots; 3] = [Slots::LEGS, Slots::HANDS, Slots::HEAD];

pub(crate) struct Details {
    pub(crate) number: u32,
    pub(crate) kind: &'static str,
    pub(crate) action: Animation,
    /// `None` while it is off the map or on a link.
    pub(crate) cell: Option<Cell>,
    pub(crate) link: Option<LinkId>,
    pub(crate) partner: Option<u32>,
    /// Names, and levels from 0 to 1.
    pub(crate) needs: Vec<(&'static str, f32)>,
    /// The methods that led to the current step, outermost first.
    pub(crate) methods: Vec<String>,
    pub(crate) steps: Vec<String>,
    pub(crate) steps_done: usize,
    /// Each slot with the named intents that hold or want it, by falling priority.
    pub(crate) slots: Vec<(Slots, Vec<(&'static str, IntentView)>)>,
    /// The cells ahead, as far as they are known.
    pub(crate) route: Vec<Cell>,
    pub(crate) goal: Option<Cell>,
    pub(crate) awaits_path: bool,
    pub(crate) explanation: String,
}

impl Details {
    /// `None` if there is no such agent.
    pub(crate) fn of<G: Game>(simulation: &Simulation<G>, number: u32) -> Option<Self> {
        let (id, rules) = (agent_id(number), simulation.rules());
        let (agent, plan) = (simulation.agent(id).ok()?, simulation.plan(id).ok()?);
        let intents: Vec<_> = simulation.intents(id).ok()?.collect();
        let intents_on = |slot| {
            let wanting = intents.iter().filter(|intent| intent.slots.overlaps(slot));
            wanting.map(|it| (rules.action_name(it.action).unwrap_or("unknown"), *it)).collect()
        };
        // In whole percent, rounded down as in the explanation.
        let level = |need| f32::from(agent.need(need) / (Need::FULL / 100)) / 100.0;
        let current_reasons = plan.reasons.iter().filter(|reason| reason.is_current);
        Some(Self {
            number,
            kind: rules.kind_name(agent.kind).unwrap_or("agent"),
            action: agent.animation,
            cell: agent.cell,
            link: agent.link,
            partner: agent.partner.map(agent_number),
            needs: rules.needs().map(|(need, name)| (name, level(need))).collect(),
            methods: current_reasons.map(|reason| reason.method.to_owned()).collect(),
            steps: plan.steps.iter().map(|&step| step.to_owned()).collect(),
            steps_done: plan.steps_done,
            slots: USUAL_SLOTS.map(|slot| (slot, intents_on(slot))).into(),
            route: simulation.route(id).ok()?.collect(),
            goal: agent.goal,
            awaits_path: agent.awaits_path,
            explanation: with_numbers(simulation.explain(id).ok()?, number, agent.partner),
        })
    }
}

/// The window knows agents by number, and a UUID would fill a line.
fn with_numbers(text: String, number: u32, partner: Option<npc_sim::Uuid>) -> String {
    let numbers = partner.map(agent_number).into_iter().chain([number]);
    numbers.fold(text, |text, it| text.replace(&agent_id(it).to_string(), &format!("#{it}")))
}
