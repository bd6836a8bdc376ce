//! The agents on the map, as they are drawn.

use std::time::Duration;

use egui::{Context, Pos2, Vec2, pos2, vec2};
use npc_sim::{Animation, Instance, Uuid};
use web_time::Instant;

use crate::crowd::Crowd;
use crate::data::Version;

/// A larger crowd is drawn at whole ticks, so that it is read once for each.
const MOST_INTERPOLATED: usize = 30_000;

/// After reading such a crowd it rests so many times as long, which leaves most frames quick.
const REST: u32 = 4;

/// Agents this close together, in cells, hide each other.
const STACK_CELLS: f32 = 0.2;

#[derive(Default)]
pub(super) struct Sprites {
    pub(super) all: Vec<Instance>,
    /// Every animation of the game, with its name and the number of agents at it.
    pub(super) legend: Vec<(Animation, &'static str, usize)>,
    /// The state that they are of, and the share of its tick.
    pub(super) moment: Option<(Version, f32)>,
    rests_until: Option<Instant>,
}

impl Sprites {
    pub(super) fn update(
        &mut self,
        context: &Context,
        crowd: &mut Crowd<'_>,
        (version, fraction): (Version, f32),
    ) {
        let (is_large, started) = (self.all.len() > MOST_INTERPOLATED, Instant::now());
        let fraction = if is_large { 1.0 } else { fraction };
        let rest = self.rests_until.map_or(Duration::ZERO, |it| it.duration_since(started));
        if self.moment == Some((version, fraction)) {
            return;
        } else if is_large && !rest.is_zero() {
            return context.request_repaint_after(rest);
        }
        crowd.0.fill_instances(fraction, &mut self.all);
        let mut counts = [0; 256];
        self.all.iter().for_each(|it| counts[it.animation.index()] += 1);
        let animations = crowd.0.animations().into_iter();
        self.legend = animations.map(|(it, name)| (it, name, counts[it.index()])).collect();
        self.moment = Some((version, fraction));
        self.rests_until = Some(Instant::now() + started.elapsed() * REST);
    }

    pub(super) fn find(&self, id: Uuid) -> Option<&Instance> {
        self.all.iter().find(|sprite| sprite.id == id)
    }

    pub(super) fn name_of(&self, animation: Animation) -> &'static str {
        self.legend.iter().find(|entry| entry.0 == animation).map_or("unnamed", |entry| entry.1)
    }

    /// The nearest within `reach` cells. Those that hide each other take turns after `selected`.
    pub(super) fn pick(
        &self,
        position: Pos2,
        reach: f32,
        selected: Option<Uuid>,
    ) -> Option<&Instance> {
        let distance = |sprite: &Instance, from: Pos2| position_of(sprite).distance_sq(from);
        let near =
            Vec::from_iter(self.all.iter().filter(|it| distance(it, position) <= reach * reach));
        let spot = position_of(
            near.iter().min_by(|a, b| distance(a, position).total_cmp(&distance(b, position)))?,
        );
        let stack =
            near.into_iter().filter(|sprite| distance(sprite, spot) <= STACK_CELLS * STACK_CELLS);
        stack.min_by_key(|sprite| (Some(sprite.id) <= selected, sprite.id))
    }
}

/// In cells.
pub(super) fn position_of(&Instance { position: [x, _, z], .. }: &Instance) -> Pos2 {
    pos2(x, z)
}

/// +X, turned by a quaternion about Y.
pub(super) fn facing_of(&Instance { rotation: [_, y, _, w], .. }: &Instance) -> Vec2 {
    vec2(1.0 - 2.0 * y * y, -2.0 * w * y)
}
