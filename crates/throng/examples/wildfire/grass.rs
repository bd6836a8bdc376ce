//! The blades of grass, and the graph that joins them.

use throng::prelude::*;

#[derive(Component, Hash)]
pub struct Blade {
    /// Fire follows these links and knows nothing of the grid, so any graph would do.
    pub neighbours: [Option<Entity>; 4],
    /// For how many ticks it burns before it lights its neighbours.
    pub delay: u8,
}

/// Switched off when the blade catches fire. A bit moves no row, so the field's chunks stay as they
/// are, and a second spark in the same tick already finds it off.
#[derive(Component)]
#[component(enableable)]
pub struct Fuel;

/// A square of blades, with (0, 0) in the middle.
pub struct Field {
    side: i32,
    blades: Vec<Entity>,
}

impl Field {
    pub fn sow(world: &mut World, side: i32) -> Self {
        let mut field = Self { side, blades: Vec::new() };
        let unlinked = |(x, y)| (Blade { neighbours: [None; 4], delay: delay_at(x, y) }, Fuel);
        field.blades = world.spawn_batch(field.spots().map(unlinked));

        let mut blades = world.query_mut::<&mut Blade>();
        for ((x, y), &blade) in field.spots().zip(&field.blades) {
            let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            blades.get_mut(blade).expect("it was just spawned").neighbours =
                around.map(|(x, y)| field.blade(x, y));
        }
        field
    }

    /// Row by row.
    pub fn blades(&self) -> &[Entity] {
        &self.blades
    }

    /// The coordinates of [`blades`](Self::blades).
    pub fn spots(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let side = self.side;
        (0..side * side).map(move |index| (index % side - side / 2, index / side - side / 2))
    }

    pub fn blade(&self, x: i32, y: i32) -> Option<Entity> {
        let (column, row) = (x + self.side / 2, y + self.side / 2);
        let is_inside = (0..self.side).contains(&column) && (0..self.side).contains(&row);
        is_inside.then(|| self.blades[(row * self.side + column) as usize])
    }
}

/// From 2 to 5, unevenly, which makes the front ragged. It depends on the spot alone, so fields
/// of all sizes burn alike.
fn delay_at(x: i32, y: i32) -> u8 {
    2 + (x * x + 3 * x * y + 7 * y).rem_euclid(13) as u8 % 4
}
