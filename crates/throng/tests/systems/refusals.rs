//! Mistakes in a program, and the messages that name the system, the type and the fix.

use throng::prelude::*;

use crate::support::{Awake, Number, Ping, Score, Tag, check_panic, numbers};

/// Checks that a system with these parameters is refused when it is added, in either order.
macro_rules! check_conflict {
    ($parts:expr, $one:ty $(, $other:ty)?) => {{
        fn culprit(_: $one $(, _: $other)?) {}
        fn reversed_culprit($(_: $other,)? _: $one) {}
        let parts = [&$parts[..], &["culprit`"]].concat();
        check_panic(&parts, || Schedule::new().add(culprit));
        check_panic(&parts, || Schedule::new().add(reversed_culprit));
    }};
}

const TWO_QUERIES: [&str; 2] = ["Number` in one query and uses it in another", "merge the two"];

#[test]
fn one_query_cannot_borrow_a_component_mutably_and_once_more() {
    let parts = ["Number` mutably and once more in one query", "keep only the mutable borrow"];
    check_conflict!(parts, Query<(&mut Number, &Number)>);
    check_conflict!(parts, Query<(&Number, &mut Number)>);
    check_conflict!(parts, Query<(Mut<Number>, (Entity, Option<&mut Number>))>);
}

#[test]
fn two_queries_cannot_share_a_component_that_one_writes() {
    check_conflict!(TWO_QUERIES, Query<&mut Number>, Query<&Number>);
    check_conflict!(TWO_QUERIES, Query<&mut Number>, Query<Mut<Number>>);
    check_conflict!(TWO_QUERIES, Query<&mut Number>, Query<Entity, Changed<Number>>);
    check_conflict!(TWO_QUERIES, (Commands, Query<&mut Number>), (Query<&Number>,));
}

#[test]
fn optional_and_either_or_terms_hide_no_conflict() {
    check_conflict!(TWO_QUERIES, Query<Option<&mut Number>>, Query<Option<&Number>>);
    check_conflict!(TWO_QUERIES, Query<(&mut Number, Option<&Tag>)>, Query<&Number, Without<Tag>>);
    check_conflict!(
        TWO_QUERIES,
        Query<&mut Number, Or<(With<Tag>, With<ChildOf>)>>,
        Query<&Number, Without<Tag>>
    );
    check_conflict!(TWO_QUERIES, Query<&mut Number>, Query<(), Or<(With<Tag>, Changed<Number>)>>);
}

#[test]
fn an_enableable_component_does_not_keep_two_queries_apart() {
    let parts = [TWO_QUERIES[0], "a component that is not enableable"];
    check_conflict!(parts, Query<&mut Number, With<Awake>>, Query<&mut Number, Without<Awake>>);
    check_conflict!(["Awake` in one query"], Query<Toggle<Awake>>, Query<Entity, Without<Awake>>);
}

#[test]
fn queries_over_disjoint_archetypes_are_accepted() {
    fn swap(
        mut marked: Query<&mut Number, Or<(With<Tag>, With<ChildOf>)>>,
        mut plain: Query<&mut Number, (Without<Tag>, Without<ChildOf>)>,
    ) {
        marked.for_each(|one| plain.for_each(|other| std::mem::swap(one, other)));
    }
    let mut world = World::new();
    world.spawn((Number(1), Tag));
    world.spawn(Number(2));
    Schedule::new().add(swap).tick(&mut world);
    assert_eq!(numbers(&world), [2, 1]);
}

#[test]
fn a_resource_cannot_be_borrowed_mutably_and_once_more() {
    let parts = ["Score` mutably and once more", "keep only the `ResMut`"];
    check_conflict!(parts, ResMut<Score>, Res<Score>);
    check_conflict!(parts, ResMut<Score>, ResMut<Score>);
    check_conflict!(parts, Option<ResMut<Score>>, Option<Res<Score>>);
}

#[test]
fn commands_and_the_host_are_taken_once() {
    check_conflict!(["takes `Commands` twice; use one"], Commands, Commands);
    check_conflict!(["takes `NonSend` twice; lend one struct"], NonSend<u8>, NonSend<u16>);
}

fn idle(name: &'static str) -> throng::SystemConfig {
    (|| {}).named(name)
}

#[track_caller]
fn check_tick(parts: &[&str], mut schedule: Schedule) {
    check_panic(parts, || _ = schedule.tick(&mut World::new()));
}

#[test]
fn a_cycle_is_refused_with_the_names_along_it() {
    let three = Schedule::new()
        .add(idle("bystander").after("a"))
        .add(idle("a").after("c"))
        .add(idle("b").after("a"))
        .add(idle("c").after("b"));
    check_tick(&["a cycle: `b` -> `c` -> `a` -> `b`; remove one of its"], three);
    check_tick(&["a cycle: `a` -> `a`;"], Schedule::new().add(idle("a").before("a")));
    check_tick(
        &["a cycle", "`a`", "`set`"],
        Schedule::new().add(idle("a").in_set("set").after("set")),
    );
}

#[test]
fn a_constraint_that_points_at_nothing_is_refused() {
    fn absent() {}
    let fix = "which is not in the schedule; add it, or remove the constraint";
    check_tick(&["`a` is ordered against `b`", fix], Schedule::new().add(idle("a").after("b")));
    check_tick(&["`a`", "absent`", fix], Schedule::new().add(idle("a").before(absent)));
    check_tick(&["`set`", "`b`", fix], Schedule::new().add_set(Set::new("set").after("b")));
}

#[test]
fn a_set_with_constraints_and_no_members_is_refused_unless_it_may_be_empty() {
    let with = |set| Schedule::new().add(idle("a").in_set("physics")).add(idle("b")).add_set(set);
    let parts = ["the set `phsyics` has constraints", "`Set::may_be_empty`"];
    check_tick(&parts, with(Set::new("phsyics").after("b")));
    check_tick(&parts, with(Set::new("phsyics").before("b")));
    check_tick(&parts, with(Set::new("phsyics").run_if(|| false)).add(idle("c").after("phsyics")));
    with(Set::new("mods").after("b").may_be_empty()).tick(&mut World::new());
    with(Set::new("link").after("b")).add(idle("c").after("link")).tick(&mut World::new());
}

#[test]
fn a_missing_resource_is_named_with_its_system() {
    fn reader(_: Res<Score>) {}
    fn writer(_: ResMut<Score>) {}
    fn condition(_: Res<Score>) -> bool {
        true
    }
    let check = |system, schedule| {
        check_tick(&[system, "Score`, which the world lacks", "insert_resource"], schedule);
    };
    check("reader`", Schedule::new().add(reader));
    check("writer`", Schedule::new().add(writer));
    check("condition`", Schedule::new().add(idle("a").run_if(condition)));
}

#[test]
fn a_host_that_is_missing_or_of_another_type_is_named_with_its_system() {
    fn draw(_: NonSend<String>) {}
    let parts = ["draw` needs a", "String`", "lend it with `Schedule::tick_with`"];
    check_tick(&parts, Schedule::new().add(draw));
    check_panic(&parts, || _ = Schedule::new().add(draw).tick_with(&mut World::new(), &mut 0));
}

#[test]
fn a_schedule_refuses_a_second_world_and_still_serves_its_first() {
    let (mut first, mut second) = (World::new(), World::new());
    let mut schedule = Schedule::new().add(idle("a"));
    schedule.tick(&mut first);
    check_panic(&["another world; make one for each"], || _ = schedule.tick(&mut second));
    assert_eq!((schedule.tick(&mut first).tick, second.current_tick()), (2, 0));
}

#[test]
fn an_event_cursor_refuses_a_second_world() {
    let mut cursor = World::new().event_cursor::<Ping>();
    check_panic(&["`EventCursor` belongs to another world"], || cursor.reader(&World::new()).len());
}

#[test]
fn read_only_schedules_and_run_conditions_refuse_every_write() {
    macro_rules! check {
        ($written:literal, $parameter:ty) => {{
            fn system(_: $parameter) {}
            fn condition(_: $parameter) -> bool {
                true
            }
            let parts = ["system` changes the world", $written, "move it to another schedule"];
            check_panic(&parts, || Schedule::read_only().add(system));
            check_panic(&parts, || Schedule::read_only().add(non_send(system)));
            let parts = ["condition` changes the world", $written, "move that into a system"];
            check_panic(&parts, || idle("a").run_if(condition));
            check_panic(&parts, || Set::new("set").run_if(condition));
        }};
    }
    check!("Number`", Query<&mut Number>);
    check!("Number`", Query<Option<Mut<Number>>>);
    check!("Awake`", Query<Toggle<Awake>>);
    check!("Score`", ResMut<Score>);
    check!("Score`", Option<ResMut<Score>>);
    check!("Ping`", EventWriter<Ping>);
    check!("`Commands`", Commands);
}

#[test]
fn a_period_of_zero_is_refused() {
    check_panic(&["the period must be at least 1"], || every(0));
}
