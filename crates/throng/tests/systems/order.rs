//! The order of systems: by addition, by constraints and by sets.

use throng::SystemConfig;
use throng::prelude::*;

use crate::support::{run, same_on_any_pool};

#[derive(Resource, Default)]
struct Trace(String);

#[derive(Component)]
struct Letter(char);

/// Each is a function of its own, and all conflict with each other.
fn writes<const LETTER: char>(mut trace: ResMut<Trace>, mut commands: Commands) {
    trace.0.push(LETTER);
    commands.spawn(Letter(LETTER));
}

fn named(name: &'static str) -> SystemConfig {
    let system = move |mut trace: ResMut<Trace>, mut commands: Commands| {
        trace.0 += name;
        commands.spawn(Letter(name.chars().next().unwrap()));
    };
    system.named(name)
}

/// Checks the order of the systems and of their commands, in a first tick and in a later one.
#[track_caller]
fn check(expected: &str, schedule: impl Fn() -> Schedule + Sync) {
    let (systems, commands) = same_on_any_pool(|| {
        let mut world = World::new();
        world.insert_resource(Trace::default());
        run(&mut schedule(), &mut world, 2);
        let spawned: String = world.query::<&Letter>().iter().map(|letter| letter.0).collect();
        (world.resource::<Trace>().0.clone(), spawned)
    });
    assert_eq!(systems, expected.repeat(2));
    assert_eq!(commands, systems);
}

#[test]
fn systems_run_in_the_order_of_addition() {
    check("cab", || Schedule::new().add(writes::<'c'>).add(writes::<'a'>).add(writes::<'b'>));
}

#[test]
fn constraints_override_the_order_of_addition() {
    check("ba", || Schedule::new().add(writes::<'a'>.after(writes::<'b'>)).add(writes::<'b'>));
    check("ba", || Schedule::new().add(writes::<'a'>).add(writes::<'b'>.before(writes::<'a'>)));
    check("cba", || {
        Schedule::new().add(named("a")).add(named("b").after("c").before("a")).add(named("c"))
    });
}

#[test]
fn unconstrained_systems_keep_their_order() {
    check("bcad", || {
        Schedule::new().add(named("a").after("c")).add(named("b")).add(named("c")).add(named("d"))
    });
}

fn of(systems: impl IntoIterator<Item = SystemConfig>) -> Schedule {
    systems.into_iter().fold(Schedule::new(), Schedule::add)
}

#[test]
fn a_constraint_moves_only_the_system_that_it_is_attached_to() {
    let n = named;
    check("wabc", || of([n("a"), n("b"), n("c"), n("w").before("a")]));
    check("awbc", || of([n("a"), n("b"), n("c"), n("w").before("c").before("b")]));
    check("uvwab", || {
        of([n("a"), n("b"), n("u").before("w"), n("v").before("a"), n("w").before("a")])
    });
    check("vwuab", || {
        of([n("a"), n("b"), n("u").after("w").before("a"), n("v").before("a"), n("w").before("a")])
    });
}

#[test]
fn a_system_stays_where_the_move_of_another_has_met_its_constraint() {
    let n = named;
    check("waxb", || of([n("a"), n("x").after("w"), n("b"), n("w").before("a")]));
    check("xwza", || of([n("a").after("z"), n("x"), n("w").before("a"), n("z")]));
}

#[test]
fn a_set_that_goes_before_another_system_moves_only_its_members() {
    check("xyabc", || {
        of([
            named("a"),
            named("x").in_set("early"),
            named("b"),
            named("y").in_set("early"),
            named("c"),
        ])
        .add_set(Set::new("early").before("a"))
    });
}

#[test]
fn a_constraint_holds_against_every_copy_of_a_function() {
    check("aab", || {
        Schedule::new().add(named("b").after(writes::<'a'>)).add(writes::<'a'>).add(writes::<'a'>)
    });
}

#[test]
fn a_set_orders_all_its_members_whenever_it_is_added() {
    let members = |schedule: Schedule| {
        schedule
            .add(named("x").in_set("late"))
            .add(named("a").in_set("early"))
            .add(named("y").in_set("late"))
            .add(named("b").in_set("early"))
    };
    check("abxy", || members(Schedule::new().add_set(Set::new("late").after("early"))));
    check("abxy", || members(Schedule::new()).add_set(Set::new("early").before("late")));
    check("xaybz", || members(Schedule::new().add(named("z").after("early").after("late"))));
}

#[test]
fn a_member_of_two_sets_obeys_both() {
    check("amz", || {
        Schedule::new()
            .add_set(Set::new("one").after("a"))
            .add_set(Set::new("two").before("z"))
            .add(named("z"))
            .add(named("m").in_set("one").in_set("two"))
            .add(named("a"))
    });
}

#[test]
fn an_empty_set_still_links_its_neighbours() {
    check("ab", || {
        Schedule::new()
            .add_set(Set::new("empty"))
            .add(named("b").after("empty"))
            .add(named("a").before("empty"))
    });
}

#[test]
fn a_system_added_after_a_tick_takes_its_place_and_the_others_keep_their_state() {
    fn count(mut runs: Local<u32>, mut trace: ResMut<Trace>) {
        *runs += 1;
        trace.0 += &runs.to_string();
    }
    let mut world = World::new();
    world.insert_resource(Trace::default());
    let mut schedule = Schedule::new().add(count);
    run(&mut schedule, &mut world, 2);
    schedule.add(named("a").before(count)).add(count.after("a")).tick(&mut world);
    assert_eq!(world.resource::<Trace>().0, "12a31", "each copy has its own `Local`");
}
