//! One round, with its last seconds kept as snapshots.

use std::collections::VecDeque;

use throng::Snapshot;
use throng::prelude::*;
use throng_inspector::Subject;

use crate::rules::{self, Controls, Player, Score, TICKS_PER_SECOND};

const KEPT_TICKS: usize = 5 * TICKS_PER_SECOND as usize;

pub struct Game {
    pub world: World,
    schedule: Schedule,
    /// The world before each recent tick, oldest first.
    past: VecDeque<Snapshot>,
}

impl Game {
    pub fn new() -> Self {
        Self { world: rules::world(), schedule: rules::schedule(), past: VecDeque::new() }
    }

    /// Plays one tick, unless the round is over.
    pub fn play(&mut self, controls: Controls) {
        if self.is_over() {
            return;
        }
        // Refilling the oldest snapshot reuses its memory.
        let oldest = if self.past.len() == KEPT_TICKS { self.past.pop_front() } else { None };
        let mut snapshot = oldest.unwrap_or_default();
        self.world.snapshot_into(&mut snapshot).expect("all of the state is `Clone`");
        self.past.push_back(snapshot);

        self.world.insert_resource(controls);
        self.schedule.tick(&mut self.world);
    }

    /// Takes back one tick, if any is still kept.
    pub fn rewind(&mut self) {
        if let Some(snapshot) = self.past.pop_back() {
            self.world.restore(&snapshot).expect("the snapshot is of this world");
        }
    }

    pub fn is_over(&self) -> bool {
        self.world.query::<&Player>().is_empty()
    }

    pub fn score(&self) -> usize {
        self.world.resource::<Score>().0
    }
}

/// The inspector keeps a past of its own.
impl Subject for Game {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn schedule_mut(&mut self) -> &mut Schedule {
        &mut self.schedule
    }

    fn tick(&mut self) {
        self.past.clear();
        self.schedule.tick(&mut self.world);
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::Vec2;

    use super::*;
    use crate::rules::{Body, Wasp};

    #[test]
    fn a_player_who_is_stung_can_go_back_and_shoot_first() {
        let mut game = Game::new();
        (0..1000).for_each(|_| game.play(Controls::default()));
        let stung_at = game.world.current_tick();
        assert!(game.is_over() && game.score() == 0 && stung_at < 1000);

        (0..1000).for_each(|_| game.rewind());
        assert_eq!(
            (game.is_over(), game.world.current_tick()),
            (false, stung_at - KEPT_TICKS as u64)
        );

        for _ in 0..KEPT_TICKS + 30 {
            game.play(Controls { heading: Vec2::ZERO, target: nearest_wasp(&game.world) });
        }
        assert!(!game.is_over() && game.score() > 0);
    }

    fn nearest_wasp(world: &World) -> Option<Vec2> {
        let distance = |position: &Vec2| position.distance(rules::ARENA / 2.0) as u32;
        let wasps = world.query::<(&Body, &Wasp)>();
        wasps.iter().map(|(body, _)| body.position).min_by_key(distance)
    }
}
