//! Seeing inside: inspection, statistics, the journal and the tick's report.

use throng::prelude::*;
use throng::{CommandKind, SkipReason, StructuralChange};

use crate::support::{Awake, Number, Ping, Tag, run};

#[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash)]
struct Team(u32);

#[test]
fn inspect_prints_every_kind_of_component_by_name() {
    #[derive(Component)]
    #[component(name = "game::Secret")]
    struct WithoutDebug;
    #[derive(ChunkComponent, Debug)]
    struct Bounds(#[expect(dead_code, reason = "it is only printed")] u8);

    let mut world = World::new();
    let entity = world.spawn((
        WithoutDebug,
        Shared(Team(2)),
        Number(7),
        Disabled(Awake),
        PerChunk::<Bounds>::new(),
    ));
    world.query_mut::<&mut PerChunk<Bounds>>().for_each_chunk(|bounds| *bounds = Some(Bounds(3)));
    let text = world.inspect(entity).unwrap().to_string();
    let expected = [
        "entity 0v1",
        "Awake (disabled)",
        "Bounds: Bounds(3)",
        "Number: Number(7)",
        "Team: Team(2)",
        "game::Secret",
    ];
    assert_eq!(Vec::from_iter(text.lines().map(str::trim)), expected);

    world.despawn(entity).unwrap();
    assert_eq!(world.inspect(entity), Err(EntityError::NotAlive(entity)));
}

#[test]
fn stats_give_archetypes_chunks_occupancy_and_bytes() {
    let mut world = World::new();
    world.spawn_batch((0..384).map(Number));
    world.spawn_batch((0..128).map(|number| (Number(number), Shared(Team(number % 2)))));
    let gone = world.spawn(Tag);
    world.despawn(gone).unwrap();

    let stats = world.stats();
    assert_eq!((stats.entities, stats.entity_slots, stats.chunks), (512, 513, 4));
    assert_eq!(stats.shared_values, 2);
    let rows =
        stats.archetypes.iter().map(|it| (it.components.join(" "), it.occupancy(), it.bytes));
    let bytes = 512 * (size_of::<Entity>() + size_of::<Number>());
    assert_eq!(
        Vec::from_iter(rows),
        [("Number".into(), 0.75, bytes), ("Number Team".into(), 0.25, bytes)]
    );
    assert!(stats.bytes >= 2 * bytes);
    assert!(stats.to_string().contains("75%") && stats.to_string().contains("(Number, Team)"));
}

/// The line of the first command in `meddle`; the others follow it.
const FIRST_COMMAND: u32 = line!() + 3;
fn meddle(mut all: Query<Entity, With<Number>>, mut commands: Commands) {
    all.par_for_each_with(&mut commands, |commands, entity| {
        commands.insert(entity, Tag);
        commands.remove::<Number>(entity);
        commands.queue(move |world| world.insert(entity, Awake).unwrap());
        commands.all::<With<Awake>>().insert(Shared(Team(1)));
        commands.despawn(entity);
        commands.insert(entity, Tag);
    });
}

#[test]
fn the_journal_names_the_system_and_call_site_of_each_change() {
    let mut world = World::new();
    world.keep_journal(100);
    let (entity, spawned_at) = (world.spawn(Number(0)), line!());
    Schedule::new().add(meddle.named("meddle")).tick(&mut world);

    let entries = world.journal().map(|entry| {
        assert_eq!((entry.entity, entry.origin.location.file()), (entity, file!()));
        (entry.tick, entry.change, entry.origin.system, entry.origin.location.line())
    });
    let by_system = |change, command| (1, change, Some("meddle"), FIRST_COMMAND + command);
    let expected = [
        (0, StructuralChange::Spawn, None, spawned_at),
        by_system(StructuralChange::Insert, 0),
        by_system(StructuralChange::Remove, 1),
        by_system(StructuralChange::Insert, 2),
        by_system(StructuralChange::Insert, 3),
        by_system(StructuralChange::Despawn, 4),
    ];
    assert_eq!(Vec::from_iter(entries), expected);

    let text = world.journal().nth(2).unwrap().to_string();
    for part in ["tick 1", "Remove", "Number`", "meddle", file!()] {
        assert!(text.contains(part), "{part:?} is missing from {text:?}");
    }
}

#[test]
fn the_journal_is_off_by_default_and_keeps_only_the_latest() {
    let mut world = World::new();
    world.spawn(());
    assert_eq!(world.journal().count(), 0);
    world.keep_journal(3);
    let entities = world.spawn_batch((0..5).map(Number));
    assert_eq!(Vec::from_iter(world.journal().map(|entry| entry.entity)), entities[2..]);
    world.keep_journal(0);
    world.spawn(());
    assert_eq!(world.journal().count(), 0);
}

#[test]
fn the_report_lists_systems_in_order_and_skipped_commands_with_their_origin() {
    let mut world = World::new();
    let entity = world.spawn(Number(0));
    let mut schedule = Schedule::new()
        .add((|| {}).named("rare").after("meddle").run_if(every(2)))
        .add(meddle.named("meddle"))
        .timed();

    let report = schedule.tick(&mut world);
    let [skipped] = report.commands.skipped() else { panic!("one should be skipped: {report}") };
    assert_eq!((report.tick, report.commands.applied()), (1, 5));
    assert_eq!(skipped.kind, CommandKind::Insert);
    assert_eq!(skipped.reason, SkipReason::Refused(EntityError::NotAlive(entity)));
    assert_eq!(skipped.origin.system, Some("meddle"));
    assert_eq!(skipped.origin.location.line(), FIRST_COMMAND + 5);
    assert!(
        report.systems.iter().all(|system| system.time.is_some()) && report.sync_time.is_some()
    );
    for part in ["tick 1", "meddle", "rare", "sync point, 5 commands", "skipped Insert"] {
        assert!(report.to_string().contains(part), "{part:?} is missing from {report}");
    }

    let report = schedule.tick(&mut world);
    let ran = report.systems.iter().map(|system| (system.name, system.time.is_some()));
    assert_eq!(Vec::from_iter(ran), [("meddle", true), ("rare", false)]);
    assert_eq!(
        (report.tick, report.commands.applied(), report.commands.skipped()),
        (2, 0, &[][..])
    );
}

/// A population that swells to more than a page, collapses, and swells again.
fn churn(
    all: Query<(Entity, &Number)>,
    tick: CurrentTick,
    mut pings: EventWriter<Ping>,
    mut commands: Commands,
) {
    let now = tick.0 as u32;
    pings.send(Ping(now));
    match now % 4 {
        1 => (0..17_000).for_each(|number| _ = commands.spawn(Number(number))),
        2 => {
            all.iter().step_by(40).for_each(|(id, it)| commands.insert(id, Shared(Team(it.0 % 3))))
        }
        3 => commands.all::<Without<Shared<Team>>>().despawn(),
        _ => commands.all::<()>().sharing(&Team(now % 3)).despawn(),
    }
}

/// Makes what it takes for changed, and the events that it lags behind, a part of the state.
fn lag(changed: Query<(), Changed<Number>>, mut pings: EventReader<Ping>, mut total: Local<usize>) {
    *total += changed.count() + pings.at_most(1).read().map(|ping| ping.0 as usize).sum::<usize>();
}

#[test]
fn looking_inside_and_shrinking_change_no_hash_now_or_later() {
    let game = || (World::new(), Schedule::new().add(churn).add(lag.run_if(every(2))));
    let ((mut world, mut schedule), (mut untouched, mut its_schedule)) = (game(), game());
    world.keep_journal(10);
    for tick in 1..=7 {
        schedule.tick(&mut world);
        its_schedule.tick(&mut untouched);
        world.inspect(world.query::<Entity>().iter().next().unwrap()).unwrap();
        world.shrink_to_fit();
        assert_eq!(world.state_hash().unwrap(), untouched.state_hash().unwrap(), "tick {tick}");
    }
}

#[test]
fn shrinking_gives_back_the_memory_of_a_population_that_is_gone() {
    let mut world = World::new();
    run(&mut Schedule::new().add(churn), &mut world, 3);
    let before = world.stats();
    world.shrink_to_fit();
    let after = world.stats();
    assert!(after.bytes < before.bytes, "{after}");
    assert_eq!(after.archetypes, before.archetypes);
}
