//! Living in someone's engine: data that is not `Send`, several schedules, several worlds.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use throng::prelude::*;

use crate::overlap::Rendezvous;
use crate::support::{Log, Number, Ping, Score, check_panic, listener, numbers, on_threads, run};

/// Not `Send`. It notes who used it, and the score at the time.
type Window = Rc<RefCell<Vec<(ThreadId, u32)>>>;

fn score(mut score: ResMut<Score>) {
    score.0 += 1;
}

fn check_thread_bound_systems() {
    fn borrowing(window: NonSend<Window>, score: Res<Score>) {
        window.borrow_mut().push((thread::current().id(), score.0));
    }
    let mut window = Window::default();
    let held = window.clone();
    let holding =
        move |score: Res<Score>| held.borrow_mut().push((thread::current().id(), score.0));
    let mut schedule = Schedule::new().add(score).add(non_send(holding)).add(score).add(borrowing);
    let mut world = World::new();
    world.insert_resource(Score(0));
    for _ in 0..3 {
        schedule.tick_with(&mut world, &mut window);
    }
    assert_eq!(*window.borrow(), [1, 2, 3, 4, 5, 6].map(|score| (thread::current().id(), score)));
}

#[test]
fn thread_bound_systems_run_in_their_place_on_the_thread_that_called_tick() {
    check_thread_bound_systems();
    on_threads(4, check_thread_bound_systems);
}

#[test]
fn a_thread_bound_system_overlaps_with_the_pools() {
    let (here, there) = Rendezvous::pair();
    let mut schedule = Schedule::new()
        .add(move |mut met: NonSend<bool>| *met = here.meet())
        .add(move || assert!(there.meet(), "it ran alone"));
    let mut met = false;
    schedule.tick_with(&mut World::new(), &mut met);
    assert!(met);
}

#[test]
fn a_system_that_holds_such_data_refuses_another_thread() {
    let window = Window::default();
    let held = window.clone();
    let mut schedule = Schedule::new().add(non_send(move || {
        held.borrow_mut().push((thread::current().id(), 0));
    }));
    let mut world = World::new();
    on_threads(1, || check_panic(&["thread"], || _ = schedule.tick(&mut world)));
    schedule.tick(&mut world);
    assert_eq!(*window.borrow(), [(thread::current().id(), 0)]);
}

#[test]
fn what_the_host_holds_is_outside_the_hash_and_a_local_is_inside() {
    let hash = |mut host: u32, step: u32| {
        let mut world = World::new();
        let mut schedule = Schedule::new()
            .add(|mut host: NonSend<u32>| *host += 1)
            .add(move |mut total: Local<u32>| *total += step);
        schedule.tick_with(&mut world, &mut host);
        world.state_hash().unwrap()
    };
    assert_eq!(hash(1, 1), hash(2, 1));
    assert_ne!(hash(1, 1), hash(1, 2));
}

#[test]
fn the_owner_sends_events_to_systems_and_reads_their_answers() {
    #[derive(Event)]
    struct Pong(u32);
    fn answer(mut pings: EventReader<Ping>, mut pongs: EventWriter<Pong>) {
        pings.read().for_each(|ping| _ = pongs.send(Pong(2 * ping.0)));
    }
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(answer));
    let mut pongs = world.event_cursor::<Pong>();
    for number in 1..=5 {
        world.outbox().send(Ping(number));
        schedule.tick(&mut world);
    }
    assert_eq!(Vec::from_iter(pongs.reader(&world).read().map(|pong| pong.0)), [2, 4, 6, 8, 10]);
}

#[test]
fn two_simulation_schedules_share_a_world_and_its_events() {
    fn tell(tick: CurrentTick, mut pings: EventWriter<Ping>) {
        pings.send(Ping(tick.0 as u32));
    }
    let (mut world, log) = (World::new(), Log::new());
    let (mut fast, mut slow) = (Schedule::new().add(tell), Schedule::new().add(listener(&log)));
    slow.prepare(&mut world);
    for _ in 0..2 {
        run(&mut fast, &mut world, 4);
        slow.tick(&mut world);
    }
    assert_eq!(log.take(), [1, 2, 3, 4, 6, 7, 8, 9]);
}

#[test]
fn a_foreign_type_is_a_component_inside_a_newtype() {
    #[derive(Component)]
    struct Cooldown(Duration);

    let mut world = World::new();
    let sword = world.spawn(Cooldown(Duration::from_secs(4)));
    Schedule::new()
        .add(|mut all: Query<&mut Cooldown>| all.for_each(|it| it.0 /= 2))
        .tick(&mut world);
    assert_eq!(world.get::<Cooldown>(sword).unwrap().0, Duration::from_secs(2));
}

#[test]
fn worlds_in_one_process_do_not_affect_each_other() {
    fn grow(mut runs: Local<u32>, mut commands: Commands, mut pings: EventWriter<Ping>) {
        *runs += 1;
        commands.spawn(Number(*runs));
        pings.send(Ping(*runs));
    }
    let game = || (World::new(), Schedule::new().add(grow));
    let (mut alone, mut schedule) = game();
    run(&mut schedule, &mut alone, 3);

    let mut games = [game(), game()];
    for _ in 0..3 {
        games.iter_mut().for_each(|(world, schedule)| _ = schedule.tick(world));
    }
    for (world, _) in &games {
        assert_eq!(numbers(world), [1, 2, 3]);
        assert_eq!(world.state_hash().unwrap(), alone.state_hash().unwrap());
    }
}
