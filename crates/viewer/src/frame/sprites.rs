//! The agents on the map, as they are drawn.

use macroquad::math::{Vec2, vec2};
use npc_sim::{Animation, Game, Instance, Simulation};
use throng_scenarios::agent_number;

pub(crate) struct Sprites {
    pub(crate) all: Vec<Sprite>,
    /// Every action of the scenario, with its name and the number of agents at it.
    pub(crate) legend: Vec<(Animation, &'static str, usize)>,
}

/// One agent. Positions are in cells.
#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    pub(crate) number: u32,
    pub(crate) action: Animation,
    /// A unit vector.
    pub(crate) facing: Vec2,
    /// Where it was after the tick before the latest, and after the latest.
    ends: [Vec2; 2],
}

impl Sprites {
    /// `instances` is room to work in.
    pub(crate) fn of<G: Game>(simulation: &Simulation<G>, instances: &mut Vec<Instance>) -> Self {
        simulation.fill_instances(1.0, instances);
        let mut all: Vec<_> = instances.iter().map(Sprite::standing).collect();
        simulation.fill_instances(0.0, instances);
        let mut counts = [0; 256];
        for (sprite, earlier) in all.iter_mut().zip(instances) {
            sprite.ends[0] = position_of(earlier);
            counts[sprite.action.index()] += 1;
        }
        let actions = simulation.rules().animations();
        let legend = actions.map(|(action, name)| (action, name, counts[action.index()])).collect();
        Self { all, legend }
    }

    pub(crate) fn find(&self, number: u32) -> Option<&Sprite> {
        self.all.iter().find(|sprite| sprite.number == number)
    }

    pub(crate) fn name_of(&self, action: Animation) -> &'static str {
        self.legend.iter().find(|entry| entry.0 == action).map_or("unnamed", |entry| entry.1)
    }
}

impl Sprite {
    /// Where it is when `fraction` of the latest tick has been shown.
    pub(crate) fn position(&self, fraction: f32) -> Vec2 {
        self.ends[0].lerp(self.ends[1], fraction)
    }

    fn standing(instance: &Instance) -> Self {
        let [_, y, _, w] = instance.rotation;
        Self {
            number: agent_number(instance.id),
            action: instance.animation,
            // +X, turned by a quaternion about Y.
            facing: vec2(1.0 - 2.0 * y * y, -2.0 * w * y),
            ends: [position_of(instance); 2],
        }
    }
}

/// Scenarios keep the default space: cells of size 1, with Y up.
fn position_of(&Instance { position: [x, _, z], .. }: &Instance) -> Vec2 {
    vec2(x, z)
}
