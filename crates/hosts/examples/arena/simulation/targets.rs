//! Whom or what each fighter is after, as a **relation**, with a **derived system parameter**.

use throng::prelude::*;

use super::bodies::{Point, Position};
use super::items::{CarriedBy, HANDS, Loose};
use super::teams::Fighter;

pub fn plugin(app: &mut App) {
    app.add_systems(Tick, (choose_targets.run_if(every(10)), chase));
}

const SPEED: i32 = 36;

/// From a fighter to an enemy or an item. Unlike an `Entity` in a component, it never dangles.
#[derive(Relation)]
#[relation(exclusive)]
pub struct Chases;

#[derive(SystemParam)]
struct Surroundings<'w> {
    fighters: Query<'w, (Entity, &'static Position, &'static Fighter)>,
    items: Query<'w, (Entity, &'static Position), Loose>,
}

impl Surroundings<'_> {
    fn nearest_target(&self, from: Point, team: Fighter, wants_item: bool) -> Option<Entity> {
        let enemies = self.fighters.iter().filter(|(.., other)| **other != team);
        let items = self.items.iter().filter(|_| wants_item);
        // The order of a query is part of the state, so a tie ends the same way everywhere.
        enemies
            .map(|(enemy, position, _)| (enemy, position))
            .chain(items)
            .min_by_key(|(_, position)| (position.0 - from).length())
            .map(|(target, _)| target)
    }
}

fn choose_targets(
    mut fighters: Query<(Entity, &Position, &Fighter, Sources<CarriedBy>)>,
    surroundings: Surroundings,
    mut commands: Commands,
) {
    fighters.par_for_each_with(&mut commands, |commands, (fighter, position, team, held)| {
        let has_free_hand = held.len() < HANDS.len();
        if let Some(target) = surroundings.nearest_target(position.0, *team, has_free_hand) {
            commands.relate(fighter, Chases, target);
        }
    });
}

fn chase(
    fighters: Query<Entity, With<Fighter>>,
    chases: Relations<Chases>,
    mut positions: Query<Mut<Position>>,
) -> Result<(), EntityError> {
    for fighter in &fighters {
        if let Some(target) = chases.target(fighter) {
            let [mut position, goal] = positions.get_many_mut([fighter, target])?;
            position.0 = position.0 + (goal.0 - position.0).with_length(SPEED);
        }
    }
    Ok(())
}
