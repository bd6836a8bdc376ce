//! Inventories as a **relation** with data, the **top-down pass** that moves what is carried, and
//! a **`Single`** forge.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::bodies::{Point, Position, Radius};
use super::screens::{Input, Screen};
use super::teams::Fighter;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Tick,
        (forge.run_if(every(90)), drop_sword, pick_up, carry).run_if(in_state(Screen::Match)),
    );
}

/// Where a fighter holds things.
pub const HANDS: [Point; 2] = [Point { x: 210, y: 0 }, Point { x: -210, y: 0 }];

#[derive(Component, Clone, Copy, Hash, Serialize, Deserialize)]
#[require(Radius = Radius(80))]
pub struct Item {
    pub damage: i32,
}

/// From an item to its holder, with its offset from that. A fighter holds a sword, which may hold a
/// gem. The pair ends with the holder, so the dead drop their swords with no code of ours.
#[derive(Relation, Clone, Hash, Serialize, Deserialize)]
#[relation(exclusive, acyclic)]
pub struct CarriedBy(Point);

/// The filter for items that lie on the ground.
pub type Loose = (With<Item>, Without<Targets<CarriedBy>>);

#[derive(Component)]
pub struct Forge;

fn sword(at: Point) -> impl Bundle {
    (Item { damage: 2 }, Position(at.inside_arena()), DespawnOnExit(Screen::Match))
}

/// In a level with no forge, this does not run.
fn forge(forge: Single<&Position, With<Forge>>, mut commands: Commands) {
    commands.spawn(sword(forge.0));
}

fn drop_sword(input: Res<Input>, mut commands: Commands) {
    if let Some(at) = input.drop_sword {
        commands.spawn(sword(at));
    }
}

/// If two fighters grab one item in a tick, the later gets it, because the relation is exclusive.
fn pick_up(
    fighters: Query<(Entity, &Position, Sources<CarriedBy>), With<Fighter>>,
    items: Query<(Entity, &Position), Loose>,
    mut commands: Commands,
) {
    for (fighter, position, held) in &fighters {
        let in_reach = items.iter().filter(|(_, item)| (item.0 - position.0).length() < 240);
        for (&hand, (item, _)) in HANDS.iter().skip(held.len()).zip(in_reach) {
            commands.relate(item, CarriedBy(hand), fighter);
        }
    }
}

/// Holders come first, so a gem follows its sword in the tick in which that follows its fighter.
fn carry(mut bodies: Query<(Mut<Position>, Targets<CarriedBy>)>) {
    bodies.par_for_each_top_down::<CarriedBy>(|(mut position, pairs), holder| {
        if let (Some((holder, _)), Some((_, offset))) = (holder, pairs.with_data().next()) {
            position.0 = holder.0 + offset.0;
        }
    });
}
