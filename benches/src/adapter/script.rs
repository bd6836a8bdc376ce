//! Random commands for a tenth of a world of bodies, drawn anew for each step and off the clock.
//!
//! Every body that is despawned comes back in the same step, so the world keeps its size. The
//! number of commands is the same in every step.

use super::ecs::Ecs;
use crate::components::{Body, Velocity, body};
use crate::random::{scramble, shuffled};

/// The commands of one step.
pub(crate) struct Script<World: Ecs> {
    pub(crate) edits: Vec<(World::Entity, Edit)>,
    pub(crate) spawns: Vec<Body>,
    step: u64,
}

/// A command for an entity. An insertion may overwrite, and a removal may find nothing.
#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Insert(Extra, u32),
    Remove(Extra),
    Despawn,
}

/// The components that make up the 16 archetypes of the mix.
#[derive(Clone, Copy)]
pub(crate) enum Extra {
    A,
    B,
    C,
    D,
}

/// Evaluates `$action` with `$T` naming the component of `$extra`.
macro_rules! with_type {
    ($extra:expr, $T:ident => $action:expr) => {
        with_type!($extra, $T => $action, A B C D)
    };
    ($extra:expr, $T:ident => $action:expr, $($name:ident)*) => {
        match $extra {
            $($crate::adapter::script::Extra::$name => {
                use $crate::components::$name as $T;
                _ = $action;
            })*
        }
    };
}
pub(crate) use with_type;

impl<World: Ecs> Script<World> {
    pub(crate) fn new() -> Self {
        Self { edits: Vec::new(), spawns: Vec::new(), step: 0 }
    }

    /// Starts the next step, and returns its rows with their present handles.
    fn draw_targets(&mut self, world: &mut World) -> Vec<(usize, World::Entity)> {
        self.step += 1;
        self.edits.clear();
        self.spawns.clear();
        let mut by_row = Vec::new();
        world.each::<Velocity>(|entity, position, _| {
            let row = position.0.x as usize;
            by_row.resize(by_row.len().max(row + 1), entity);
            by_row[row] = entity;
        });
        let rows = shuffled(by_row.len(), self.step).into_iter().take(by_row.len() / 10);
        rows.map(|row| (row, by_row[row])).collect()
    }

    fn replace(&mut self, row: usize, entity: World::Entity) {
        self.edits.push((entity, Edit::Despawn));
        let mut successor = body(row);
        successor.3.0.z = self.step as f32;
        self.spawns.push(successor);
    }
}

/// Replaces every target.
pub(crate) fn write_turnover<World: Ecs>(world: &mut World, script: &mut Script<World>) {
    for (row, entity) in script.draw_targets(world) {
        script.replace(row, entity);
    }
}

/// Gives each target one to four commands: insertions and removals, and now and then a despawn.
pub(crate) fn write_mix<World: Ecs>(world: &mut World, script: &mut Script<World>) {
    for (nth, (row, entity)) in script.draw_targets(world).into_iter().enumerate() {
        let (commands, is_replaced) = mix_shape(nth);
        let mut random = script.step << 32 | row as u64;
        for _ in usize::from(is_replaced)..commands {
            random = scramble(random);
            let extra = [Extra::A, Extra::B, Extra::C, Extra::D][random as usize % 4];
            let edit = match random & 4 {
                0 => Edit::Insert(extra, (random >> 32) as u32),
                _ => Edit::Remove(extra),
            };
            script.edits.push((entity, edit));
        }
        if is_replaced {
            script.replace(row, entity);
        }
    }
}

/// The commands in a step of the mix, spawns included.
pub(crate) fn mix_commands(rows: usize) -> usize {
    let shapes = (0..rows / 10).map(mix_shape);
    shapes.map(|(commands, is_replaced)| commands + usize::from(is_replaced)).sum()
}

/// How many commands the `nth` target gets, and whether the last is a despawn.
fn mix_shape(nth: usize) -> (usize, bool) {
    let random = scramble(nth as u64 + 1) as usize;
    (1 + random % 4, (random / 4).is_multiple_of(10))
}
