//! Fighters, with **required components**. **Hooks** count them, and a **changed resource** tells
//! when to look for a winner.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::resource_changed;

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

/// How many fighters each team has.
#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
#[resource(track_changes)]
pub struct Survivors(pub [u32; 2]);

/// How many matches each team has won.
#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Wins(pub [u32; 2]);

// A restore or a load runs no hook. It need not, because it brings the counts back too.
fn join(world: &mut DeferredWorld, fighter: Entity) {
    let team = *world.get::<Fighter>(fighter).expect("no fighter ends in the tick of its spawn");
    world.resource_mut::<Survivors>().0[team as usize] += 1;
}

fn leave(world: &mut DeferredWorld, _fighter: Entity, team: &Fighter) {
    world.resource_mut::<Survivors>().0[*team as usize] -= 1;
}

fn end_match(
    survivors: Res<Survivors>,
    mut wins: ResMut<Wins>,
    mut next: ResMut<NextState<Screen>>,
) {
    if survivors.0.contains(&0) {
        next.set(Screen::Menu);
        if let Some(winner) = survivors.0.iter().position(|&count| count > 0) {
            wins.0[winner] += 1;
        }
    }
}
