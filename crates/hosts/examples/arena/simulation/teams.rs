//! Fighters, with **required components**. **Hooks** list them, and a **changed resource** tells
//! when to look for a winner.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::bodies::{Radius, Solid};
use super::screens::Screen;

pub fn plugin(app: &mut App) {
    app.init_resource::<Survivors>().init_resource::<Wins>().add_systems(
        Tick,
        end_match.run_if(in_state(Screen::Match)).run_if(resource_changed::<Survivors>),
    );
}

/// A fighter of one team. It brings all else that it needs, so a level can name just this.
#[derive(Component, Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
#[component(on_add = join, on_remove = leave)]
#[require(Solid, Radius = Radius(160), Health = Health { now: 40, most: 40 })]
pub enum Fighter {
    Red,
    Blue,
}

#[derive(Component, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Health {
    pub now: i32,
    pub most: i32,
}

/// The fighters of each team.
#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
#[resource(track_changes)]
pub struct Survivors([BTreeSet<Entity>; 2]);

impl Survivors {
    pub fn counts(&self) -> [usize; 2] {
        self.0.each_ref().map(BTreeSet::len)
    }
}

/// How many matches each team has won.
#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Wins(pub [u32; 2]);

// A restore or a load runs no hook. It need not, because it brings the lists back too.
fn join(world: &mut DeferredWorld, fighter: Entity) {
    // Hooks run after their batch of commands, which may have despawned the fighter again.
    if let Some(&team) = world.get::<Fighter>(fighter) {
        world.resource_mut::<Survivors>().0[team as usize].insert(fighter);
    }
}

fn leave(world: &mut DeferredWorld, fighter: Entity, team: &Fighter) {
    world.resource_mut::<Survivors>().0[*team as usize].remove(&fighter);
}

fn end_match(
    survivors: Res<Survivors>,
    mut wins: ResMut<Wins>,
    mut next: ResMut<NextState<Screen>>,
) {
    if survivors.counts().contains(&0) {
        next.set(Screen::Menu);
        if let Some(winner) = survivors.counts().iter().position(|&count| count > 0) {
            wins.0[winner] += 1;
        }
    }
}
