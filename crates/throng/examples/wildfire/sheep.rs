//! The units that stand in the grass.

use throng::prelude::*;

use crate::fire::Flame;
use crate::meadow::Visits;

/// A sheep is a child of the blade on which it stands, and moves by getting another `ChildOf`.
#[derive(Component)]
pub struct Sheep;

/// Goes from the flames to the sheep and not the other way, so a sheep far away costs nothing.
pub fn perish(
    mut flames: Query<&Flame>,
    sheep: Query<(), With<Sheep>>,
    hierarchy: Hierarchy,
    mut commands: Commands,
    mut visits: ResMut<Visits>,
) {
    let mut visited = Reduction::new(0);
    flames.par_for_each_with((&mut commands, &mut visited), |(commands, visited), flame| {
        *visited += 1;
        for victim in hierarchy.children(flame.blade).filter(|&child| sheep.contains(child)) {
            commands.despawn(victim);
        }
    });
    visits.add(visited);
}
