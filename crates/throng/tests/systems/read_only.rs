//! A render schedule beside the simulation's.

use std::collections::BTreeMap;

use throng::prelude::*;

use crate::support::{Log, Number, Ping, listener, run};

#[derive(Component, Hash)]
#[component(track_added, track_removed)]
struct Sprite(u32);

#[derive(Component)]
#[component(transient)]
struct Drawn(u32);

#[derive(Resource)]
#[resource(transient)]
struct Frames(u32);

/// Changes a few sprites, replaces one and sends an event.
fn simulate(
    mut sprites: Query<(Entity, Mut<Sprite>)>,
    tick: CurrentTick,
    mut pings: EventWriter<Ping>,
    mut commands: Commands,
) {
    let now = tick.0 as u32;
    sprites.for_each(|(entity, mut sprite)| {
        if entity.index() == now * 97 % 1000 {
            sprite.0 += now;
        }
        if entity.index() == now * 331 % 1000 && now.is_multiple_of(3) {
            commands.despawn(entity);
            commands.spawn((Sprite(now), Drawn(0)));
        }
    });
    pings.send(Ping(now));
}

/// Makes what the simulation takes for changed a part of its state.
fn count_changes(changed: Query<(), Changed<Sprite>>, mut total: Local<usize>) {
    *total += changed.count();
}

/// A copy of the world that is kept up from changes and events alone.
#[derive(Default)]
struct Screen {
    sprites: BTreeMap<Entity, u32>,
    added: usize,
    removed: usize,
    pings: Vec<u32>,
}

fn mirror(
    changed: Query<(Entity, &Sprite), Changed<Sprite>>,
    mut added: EventReader<Added<Sprite>>,
    mut removed: EventReader<Removed<Sprite>>,
    mut pings: EventReader<Ping>,
    mut screen: NonSend<Screen>,
) {
    screen.sprites.extend(changed.iter().map(|(entity, sprite)| (entity, sprite.0)));
    screen.added += added.read().count();
    for removal in removed.read() {
        screen.sprites.remove(&removal.entity);
        screen.removed += 1;
    }
    screen.pings.extend(pings.read().map(|ping| ping.0));
}

fn draw(mut drawn: Query<&mut Drawn>, mut frames: ResMut<Frames>, mut runs: Local<u32>) {
    *runs += 1;
    frames.0 = *runs;
    drawn.par_for_each(|drawn| drawn.0 = frames.0);
}

fn game() -> (World, Schedule) {
    let mut world = World::new();
    world.insert_resource(Frames(0));
    world.spawn_batch((0..1000).map(|number| (Sprite(number), Drawn(0))));
    (world, Schedule::new().add(count_changes).add(simulate))
}

#[test]
fn zero_to_five_frames_a_tick_miss_nothing_and_leave_the_hash_alone() {
    let ((mut world, mut schedule), (mut headless, mut headless_schedule)) = (game(), game());
    let (mut render, mut screen) = (Schedule::read_only().add(mirror).add(draw), Screen::default());
    render.prepare(&mut world);

    let frames_per_tick = [0, 0, 0, 1, 5, 0, 2, 0, 0, 0, 0, 0, 3, 1, 1, 0, 4, 1];
    for (frames, tick) in frames_per_tick.into_iter().zip(1..) {
        schedule.tick(&mut world);
        headless_schedule.tick(&mut headless);
        for _ in 0..frames {
            render.tick_with(&mut world, &mut screen);
            let sprites = world.query::<(Entity, &Sprite)>();
            assert_eq!(screen.sprites, sprites.iter().map(|(id, sprite)| (id, sprite.0)).collect());
            assert_eq!(screen.pings, Vec::from_iter(1..=tick));
            assert_eq!(
                (screen.added, screen.removed),
                (1000 + tick as usize / 3, tick as usize / 3)
            );
        }
        assert_eq!(world.state_hash().unwrap(), headless.state_hash().unwrap(), "tick {tick}");
    }
    assert_eq!(world.resource::<Frames>().0, frames_per_tick.into_iter().sum());
    assert_eq!(world.stats().sync_points, headless.stats().sync_points);
}

#[test]
fn a_second_frame_in_one_tick_sees_no_change() {
    let (mut world, log) = (World::new(), Log::new());
    world.spawn(Number(0));
    let seen = log.clone();
    let mut render = Schedule::read_only()
        .add(move |changed: Query<(), Changed<Number>>| seen.push(changed.count()));
    let mut schedule =
        Schedule::new().add(|mut all: Query<&mut Number>| all.for_each(|it| it.0 += 1));
    for _ in 0..2 {
        schedule.tick(&mut world);
        run(&mut render, &mut world, 2);
    }
    assert_eq!((log.take(), world.current_tick()), (vec![1, 0, 1, 0], 2));
}

#[test]
fn a_renderer_that_stalls_until_it_overflows_does_not_show_in_the_simulation() {
    let hash = |has_renderer: bool| {
        let (mut world, mut schedule) = game();
        world.set_event_backlog::<Ping>(2);
        let mut render = Schedule::read_only().add(listener(&Log::new()));
        if has_renderer {
            render.prepare(&mut world);
        }
        (0..10).for_each(|_| assert_eq!(schedule.tick(&mut world).overflows, []));
        world.state_hash().unwrap()
    };
    assert_eq!(hash(true), hash(false));
}
