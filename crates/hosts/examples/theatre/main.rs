//! A headless Bevy app that drives npc-sim from `FixedUpdate`, and checks what Bevy then sees.
//! Start reading at [`plugin`].
//!
//! `cargo run -p throng-hosts --features bevy --example theatre`
//!
//! With `-- --inspect` it opens a window with the inspector instead.

mod audience;
mod inspection;
mod plugin;

use std::error::Error;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use npc_sim::{Animation, EventKind, Simulation};

use crate::audience::{CELLS_PER_SECOND, GUESTS, Theatre, id, seat_of};
use crate::plugin::{Crowd, Figure, Report};

/// Shorter than a tick, and no divisor of it.
const FRAME: Duration = Duration::from_millis(10);

#[derive(Resource, Default)]
struct Arrivals(usize);

fn count_arrivals(mut reports: MessageReader<Report<Theatre>>, mut arrivals: ResMut<Arrivals>) {
    let events = reports.read().map(|report| &report.0.kind);
    arrivals.0 += events.filter(|it| matches!(it, EventKind::Arrived { .. })).count();
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        // Without this line, the app follows the real clock.
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Arrivals>()
        .add_systems(Update, count_arrivals);
    plugin::add_crowd(&mut app, audience::open()?);
    if std::env::args().any(|argument| argument == "--inspect") {
        return Ok(inspection::show::<Theatre>(app)?);
    }

    play(&mut app, 50);
    check_that_a_walker_moves_in_every_frame(&mut app);
    play(&mut app, 4000);
    check_that_all_are_seated(&mut app);
    check_that_bevy_left_no_trace(&app)?;

    app.world_mut().resource_mut::<Crowd<Theatre>>().0.remove(id(0))?;
    play(&mut app, 1);
    assert!(figure(&mut app, 0).is_none(), "a figure outlived its agent");

    println!("{GUESTS} guests took their seats, and Bevy's transforms followed them.");
    Ok(())
}

fn play(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn theatre(app: &App) -> &Simulation<Theatre> {
    &app.world().resource::<Crowd<Theatre>>().0
}

fn figure(app: &mut App, guest: u16) -> Option<(Animation, Transform)> {
    let mut figures = app.world_mut().query::<(&Figure, &Transform)>();
    let (figure, transform) = figures.iter(app.world()).find(|it| it.0.agent == id(guest))?;
    Some((figure.animation, *transform))
}

/// Most frames have no tick. Guest 36 starts in line with the door, and is still walking up to it.
fn check_that_a_walker_moves_in_every_frame(app: &mut App) {
    for _ in 0..10 {
        let (_, before) = figure(app, 36).expect("every guest has a figure");
        app.update();
        let (animation, after) = figure(app, 36).expect("every guest has a figure");
        let step = after.translation - before.translation;
        let expected = after.rotation * Vec3::X * CELLS_PER_SECOND * FRAME.as_secs_f32();
        assert_eq!(animation, Animation::WALK);
        assert!(step.abs_diff_eq(expected, 1e-3), "it moved by {step}, and not by {expected}");
    }
}

fn check_that_all_are_seated(app: &mut App) {
    assert_eq!(app.world().resource::<Arrivals>().0, usize::from(GUESTS));
    for guest in 0..GUESTS {
        let seat = theatre(app).space().position_of(seat_of(guest));
        let (animation, transform) = figure(app, guest).expect("every guest has a figure");
        assert_eq!((animation, transform.translation), (Animation::SIT, seat.into()));
    }
}

fn check_that_bevy_left_no_trace(app: &App) -> Result<(), Box<dyn Error>> {
    let mut alone = audience::open()?;
    while alone.ticks() < theatre(app).ticks() {
        alone.tick();
    }
    assert_eq!(theatre(app).state_hash(), alone.state_hash());
    Ok(())
}
