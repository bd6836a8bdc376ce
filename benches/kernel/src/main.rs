//! `kernel PASSES` adds a velocity to 10,000 positions so many times. `measure.sh` runs it.

use throng::prelude::*;

const ROWS: u16 = 10_000;
const FLOATS: usize = if cfg!(feature = "four-floats") { 4 } else { 3 };

/// For wasm, which has no arguments.
const USUAL_PASSES: u32 = 50_000;

#[derive(Component)]
struct Position([f32; FLOATS]);

#[derive(Component)]
struct Velocity([f32; FLOATS]);

fn main() {
    let passes =
        std::env::args().nth(1).map_or(USUAL_PASSES, |it| it.parse().expect("a number of passes"));
    let mut world = World::new();
    let bodies = world.spawn_batch(
        (0..ROWS).map(|row| (Position([0.0; FLOATS]), Velocity([f32::from(row) / 7.0; FLOATS]))),
    );
    for _ in 0..passes {
        world.query_mut::<(&mut Position, &Velocity)>().for_each(|(position, velocity)| {
            position.0.iter_mut().zip(velocity.0).for_each(|(at, speed)| *at += speed);
        });
    }
    // Vectors must give the bits that one number at a time gives.
    let expected = (0..passes).fold(0.0, |at, _| at + 5001.0_f32 / 7.0);
    assert_eq!(world.get::<Position>(bodies[5001]).map(|it| it.0), Some([expected; FLOATS]));
}
