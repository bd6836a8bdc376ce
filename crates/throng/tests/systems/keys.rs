//! What a system keeps is the world's, and stays with that system.

use throng::SnapshotError;
use throng::prelude::*;

use crate::support::{Log, Number, Ping, check_panic, listener, numbers, run};

#[derive(Resource, Clone, Debug, Default, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shown(pub [u32; 2]);

/// A module with an `update` that counts in steps, and shows its count in one place.
macro_rules! counting_module {
    ($module:ident, $place:literal, $step:literal) => {
        pub mod $module {
            pub fn update(
                mut count: throng::Local<u32>,
                mut shown: throng::ResMut<crate::keys::Shown>,
            ) {
                *count += $step;
                shown.0[$place] = *count;
            }
        }
    };
}
#[cfg(feature = "serde")]
pub(crate) use counting_module;

counting_module!(weather, 0, 1);
counting_module!(economy, 1, 100);

pub fn new_game() -> World {
    let mut world = World::new();
    world.insert_resource(Shown::default());
    world
}

pub fn shown_after(mut schedule: Schedule, world: &mut World) -> [u32; 2] {
    schedule.tick(world);
    world.resource::<Shown>().0
}

#[test]
fn a_rebuilt_schedule_carries_on_with_its_locals_events_changes_and_conditions() {
    let (events, changes) = (Log::new(), Log::new());
    let build = || {
        let changes = changes.clone();
        let watch = move |changed: Query<(), Changed<Number>>| changes.push(changed.count());
        Schedule::new().add(weather::update.run_if(every(2))).add(listener(&events)).add(watch)
    };
    let mut world = new_game();
    world.spawn(Number(0));
    for tick in 0..5 {
        world.outbox().send(Ping(tick));
        build().tick(&mut world);
    }
    assert_eq!(world.resource::<Shown>().0[0], 3);
    assert_eq!((events.take(), changes.take()), (vec![0, 1, 2, 3, 4], vec![1, 0, 0, 0, 0]));
}

#[test]
fn dropping_a_schedule_changes_no_hash() {
    let (mut world, mut schedule) = (new_game(), Schedule::new().add(weather::update));
    schedule.tick(&mut world);
    let hash = world.state_hash();
    drop(schedule);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn namesakes_keep_their_state_in_any_order_and_company() {
    let mut world = new_game();
    let mut tick = |schedule| shown_after(schedule, &mut world);
    assert_eq!(tick(Schedule::new().add(weather::update)), [1, 0]);
    assert_eq!(tick(Schedule::new().add(economy::update)), [1, 100]);
    assert_eq!(tick(Schedule::new().add(economy::update).add(weather::update)), [2, 200]);
    assert_eq!(tick(Schedule::new().add(weather::update).add(economy::update)), [3, 300]);
}

#[test]
fn closures_of_one_function_keep_their_state_in_any_order() {
    let ones = |mut count: Local<u32>, mut shown: ResMut<Shown>| {
        *count += 1;
        shown.0[0] = *count;
    };
    let tens = |mut count: Local<u32>, mut shown: ResMut<Shown>| {
        *count += 10;
        shown.0[1] = *count;
    };
    let mut world = new_game();
    shown_after(Schedule::new().add(ones).add(tens), &mut world);
    assert_eq!(
        shown_after(Schedule::new().add(tens).add(ones), &mut world.fork().unwrap()),
        [2, 20]
    );
}

#[test]
fn the_hash_depends_on_neither_a_module_nor_the_order_of_adding() {
    counting_module!(climate, 0, 1);
    let hash = |mut schedule: Schedule| {
        let mut world = new_game();
        schedule.tick(&mut world);
        world.state_hash().unwrap()
    };
    let new = Schedule::new;
    assert_eq!(hash(new().add(weather::update)), hash(new().add(climate::update)));
    let both = hash(new().add(weather::update).add(economy::update));
    assert_eq!(hash(new().add(economy::update).add(weather::update)), both);
}

#[test]
fn two_live_schedules_cannot_claim_one_key() {
    let build = || Schedule::new().add(weather::update);
    let (mut world, mut first, mut second) = (new_game(), build(), build());
    first.tick(&mut world);
    let hash = world.state_hash();
    check_panic(&["weather::update`", "`Schedule::named`"], || _ = second.tick(&mut world));
    assert_eq!(world.state_hash(), hash);
    assert_eq!(shown_after(build().named("other"), &mut world), [1, 0]);
    drop(first);
    assert_eq!(shown_after(second, &mut world), [2, 0]);
}

#[test]
fn systems_with_no_state_never_clash() {
    fn spawn(_: Res<Shown>, mut commands: Commands) {
        commands.spawn(Number(0));
        commands.all::<With<Number>>().insert(Number(1));
    }
    let mut world = new_game();
    let mut schedules = [(); 2].map(|()| Schedule::new().add(spawn).add(spawn));
    schedules.iter_mut().for_each(|schedule| _ = schedule.tick(&mut world));
    assert_eq!(numbers(&world.fork().unwrap()), [1; 4]);
}

#[test]
fn a_command_that_needs_a_last_run_which_two_schedules_share_is_refused() {
    fn sweep(mut commands: Commands) {
        commands.all::<Changed<Number>>().despawn();
    }
    let mut world = World::new();
    let [mut first, mut second] = [(); 2].map(|()| Schedule::new().add(sweep));
    first.tick(&mut world);
    check_panic(&["sweep", "`Schedule::named`"], || _ = second.tick(&mut world));
}

#[test]
fn state_ends_by_an_explicit_call_which_a_restore_undoes() {
    let mut world = new_game();
    let mut game = Schedule::new().named("game").add(weather::update).add(economy::update);
    run(&mut game, &mut world, 2);
    let snapshot = world.snapshot().unwrap();
    let mut check = |end: &dyn Fn(&mut World, &Schedule), expected| {
        world.restore(&snapshot).unwrap();
        end(&mut world, &game);
        game.tick(&mut world);
        assert_eq!(world.resource::<Shown>().0, expected);
    };
    check(&|world, game| game.discard_state(world), [1, 100]);
    check(&|world, _| assert!(world.discard_system_state("game.")), [1, 100]);
    check(&|world, _| assert!(world.discard_system_state("game.update@keys::economy")), [3, 100]);
    check(&|world, _| assert!(!world.discard_system_state("update")), [3, 300]);
}

#[test]
fn a_discarded_schedule_leaves_nothing_behind() {
    let hash = |mut schedule: Schedule| {
        let mut world = World::new();
        world.spawn(Number(0));
        schedule.tick(&mut world);
        schedule.discard_state(&mut world);
        world.state_hash().unwrap()
    };
    let keeper = |_: Local<u8>, _: EventReader<Ping>, _: Query<(), Changed<Number>>| {};
    let full = Schedule::new().add(keeper.run_if(every(2))).add(|_: Commands| {});
    assert_eq!(hash(full), hash(Schedule::new()));
}

#[test]
fn a_snapshot_with_a_local_of_another_type_is_refused_by_name() {
    let mut other = new_game();
    Schedule::new().add(weather::update.named("count")).tick(&mut other);
    let (mut world, mut schedule) =
        (World::new(), Schedule::new().add((|_: Local<bool>| {}).named("count")));
    schedule.prepare(&mut world);
    let hash = world.state_hash();
    assert_eq!(world.restore(&other.snapshot().unwrap()), Err(SnapshotError::SystemState("count")));
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn two_types_of_one_stable_name_are_refused_before_any_system_runs() {
    mod other {
        #[derive(throng::Component)]
        pub struct Number;
        #[derive(throng::Resource, Default)]
        pub struct Shown;
        #[derive(throng::Event)]
        pub struct Ping;
    }
    fn check<M>(name: &str, system: impl IntoSystem<M>) {
        let first = |_: Query<&Number>, _: Res<Shown>, _: EventWriter<Ping>| {};
        let mut schedule = Schedule::new().add(first).add(system.run_if(|| false));
        check_panic(&[&format!("both named `{name}`")], || schedule.prepare(&mut World::new()));
    }
    check("Number", |_: Query<Option<&other::Number>>| {});
    check("Number", |_: Query<(), With<other::Number>>| {});
    check("Number", |_: Query<(), Without<other::Number>>| {});
    check("Shown", |_: Option<Res<other::Shown>>| {});
    check("Shown", |_: Local<other::Shown>| {});
    check("Ping", |_: EventReader<other::Ping>| {});
}

#[test]
fn copies_of_a_closure_that_only_their_order_tells_apart_are_not_rebuilt() {
    fn spawners(steps: &[u32]) -> Schedule {
        let spawner = |step: u32| move |mut total: Local<u32>| *total += step;
        steps.iter().fold(Schedule::new(), |schedule, &step| schedule.add(spawner(step)))
    }
    for (old, new) in [(&[9, 1][..], &[1][..]), (&[9, 1], &[1, 9]), (&[1], &[9, 1])] {
        let mut world = World::new();
        spawners(old).tick(&mut world);
        check_panic(&["spawners", "order of adding", "`named`"], || {
            _ = spawners(new).tick(&mut world)
        });
        spawners(old).discard_state(&mut world);
        spawners(new).tick(&mut world);
    }
}
