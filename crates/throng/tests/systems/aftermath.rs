//! What is left after a panic does not depend on threads, and conditions do not hoard events.

use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::prelude::*;

#[derive(Component, Hash)]
struct Count(u32);
#[derive(Resource, Default, Hash)]
struct Runs(u32);
#[derive(Event, Hash)]
struct Bell;

#[test]
fn the_state_after_a_panic_is_the_same_inline_and_on_threads() {
    fn count(mut counts: Query<(Entity, &mut Count)>, tick: CurrentTick) {
        counts.par_for_each(|(entity, count)| {
            assert!(tick.0 != 3 || entity.index() != 300, "faulty row");
            count.0 += 1;
        });
    }
    let hash_on = |threads| {
        let mut world = World::new();
        world.insert_resource(Runs(0));
        world.spawn_batch((0..20_000).map(|_| Count(0)));
        let mut schedule = Schedule::new().add(count).add(|mut runs: ResMut<Runs>| runs.0 += 1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut tick = || catch_unwind(AssertUnwindSafe(|| _ = schedule.tick(&mut world))).is_ok();
        assert_eq!(pool.install(|| [tick(), tick(), tick()]), [true, true, false]);
        assert_eq!(world.resource::<Runs>().0, 3);
        world.state_hash().unwrap()
    };
    assert_eq!(hash_on(1), hash_on(3));
}

#[test]
fn a_condition_sees_an_event_once_even_if_it_does_not_read_it() {
    let on_bell = |bells: EventReader<Bell>| !bells.is_empty();
    let mut schedule = Schedule::new().add((|mut runs: ResMut<Runs>| runs.0 += 1).run_if(on_bell));
    let mut world = World::new();
    world.insert_resource(Runs(0));
    world.outbox().send(Bell);
    (0..5).for_each(|_| _ = schedule.tick(&mut world));
    assert_eq!(world.resource::<Runs>().0, 1);
}
