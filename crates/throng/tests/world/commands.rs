//! The order of commands, pending handles, and reports.

use throng::prelude::*;
use throng::{CommandKind, Pending, SkipReason};

use crate::support::*;

fn play(world: &mut World, record: impl FnOnce(&mut CommandBuffer)) -> Vec<SkipReason> {
    let mut commands = CommandBuffer::new();
    record(&mut commands);
    let skipped = commands.apply(world).skipped().iter().map(|it| it.reason).collect();
    world.check_invariants();
    skipped
}

#[test]
fn the_later_of_an_insertion_and_a_removal_wins() {
    let (mut world, entities) = numbered(2);
    play(&mut world, |commands| {
        commands.remove::<Number>(entities[0]);
        commands.insert(entities[0], Number(7));
        commands.insert(entities[1], Number(7));
        commands.remove::<Number>(entities[1]);
    });
    assert_eq!(
        (world.get(entities[0]), world.get::<Number>(entities[1])),
        (Some(&Number(7)), None)
    );
}

#[test]
fn a_command_on_a_dead_entity_is_reported_with_its_call_site() {
    let (ledger, (mut world, entities)) = (Ledger::default(), numbered(1));
    let mut commands = CommandBuffer::new();
    commands.insert(entities[0], ledger.value());
    commands.despawn(entities[0]);
    let line = line!() + 1;
    commands.insert(entities[0], ledger.value());

    let report = commands.apply(&mut world);
    let [skipped] = report.skipped() else { panic!("{report:?}") };
    assert_eq!((report.applied(), skipped.kind), (2, CommandKind::Insert));
    assert_eq!(skipped.reason, EntityError::NotAlive(entities[0]).into());
    assert!(skipped.to_string().contains(&format!("{}:{line}", file!())), "{skipped}");
    ledger.assert_each_dropped_once();
}

#[test]
fn an_index_can_be_freed_and_reused_within_one_batch() {
    let (mut world, entities) = numbered(1);
    let mut commands = CommandBuffer::new();
    commands.insert(entities[0], Other(1));
    commands.despawn(entities[0]);
    let brief = commands.spawn(Other(2));
    commands.despawn(brief);
    let lasting = commands.spawn(Tag);
    commands.insert(entities[0], Other(3));
    commands.insert(brief, Other(4));

    let report = commands.apply(&mut world);
    let lasting = report.entity(lasting).unwrap();
    assert_eq!((lasting.index(), lasting.generation()), (0, 3));
    assert_eq!((report.batches(), report.skipped().len()), (1, 2));
    assert_eq!(world.inspect(lasting).unwrap().to_string(), "entity 0v3\n  Tag");
}

#[test]
fn commands_that_cancel_out_do_not_move_the_entity() {
    let (mut world, entities) = numbered(3);
    play(&mut world, |commands| {
        commands.insert(entities[0], (Other(1), Shared(Team(1))));
        commands.remove::<(Other, Shared<Team>)>(entities[0]);
    });
    assert!(world.query::<Entity>().iter().eq(entities));
}

#[test]
fn a_closure_sees_earlier_commands_and_later_ones_see_it() {
    let (mut world, entities) = numbered(1);
    let (mut commands, entity) = (CommandBuffer::new(), entities[0]);
    commands.insert(entity, Other(1));
    commands
        .queue(move |world| _ = world.take::<Other>(entity).and_then(|_| world.despawn(entity)));
    commands.insert(entity, Tag);
    let report = commands.apply(&mut world);
    assert_eq!((report.applied(), report.skipped().len(), report.batches()), (2, 1, 2));
}

#[test]
fn an_existing_entity_can_link_to_a_new_one_with_no_barrier() {
    #[derive(Component)]
    struct Follows(Entity);
    let (mut world, entities) = numbered(1);
    let mut commands = CommandBuffer::new();
    let leader = commands.spawn(Follows(entities[0]));
    commands.insert_with(entities[0], move |ids| Follows(ids.get(leader)));
    let report = commands.apply(&mut world);
    assert_eq!(
        (world.get::<Follows>(entities[0]).map(|it| it.0), report.batches()),
        (report.entity(leader), 1)
    );
}

fn use_in_every_way(commands: &mut throng::Recorder, pending: Pending, living: Entity) {
    commands.insert(pending, Tag);
    commands.despawn(pending);
    commands.insert_with(living, move |ids| ChildOf(ids.get(pending)));
    let dependent = commands.spawn_with(move |ids| Number(ids.get(pending).index()));
    commands.insert(dependent, Tag);
}

#[test]
fn a_pending_handle_is_refused_in_any_other_playback() {
    let (mut world, entities) = numbered(1);
    let (mut commands, mut unplayed) = (CommandBuffer::new(), CommandBuffer::new());
    let of_cleared = commands.spawn(());
    commands.clear();
    let of_other_world = commands.spawn(());
    commands.apply(&mut World::new());
    let of_last_tick = commands.spawn(());
    commands.apply(&mut world);

    for stale in [of_cleared, of_other_world, of_last_tick, unplayed.spawn(())] {
        // A fresh spawn with the same number, for a stale handle to be mistaken for.
        commands.spawn(());
        use_in_every_way(&mut commands, stale, entities[0]);
        let report = commands.apply(&mut world);
        assert!(report.skipped().iter().map(|it| it.reason).eq([SkipReason::UnresolvedPending; 5]));
        assert_eq!((report.applied(), report.entity(stale)), (1, None));
    }
}

#[test]
fn a_pending_handle_is_refused_before_its_spawn() {
    let (mut world, entities) = numbered(1);
    let skipped = play(&mut world, |commands| {
        let handle = std::sync::Arc::new(std::sync::OnceLock::new());
        let early = handle.clone();
        commands.insert_with(entities[0], move |ids| ChildOf(ids.get(*early.get().unwrap())));
        handle.set(commands.spawn(())).unwrap();
    });
    assert_eq!((skipped, world.len()), (vec![SkipReason::UnresolvedPending], 2));
}

#[test]
fn parallel_recording_equals_serial_recording_on_any_number_of_threads() {
    fn record(commands: &mut throng::Recorder, (entity, number): (Entity, &Number)) {
        let spawned = commands.spawn(Other(number.0));
        match number.0 % 5 {
            0 => commands.despawn(entity),
            1 => commands.insert(entity, Shared(Team(number.0 % 3))),
            2 => commands.insert_with(entity, move |ids| ChildOf(ids.get(spawned))),
            3 => commands.despawn(spawned),
            _ => std::thread::yield_now(),
        }
    }
    let hash = |pass: &(dyn Fn(&World, &mut CommandBuffer) + Sync)| {
        let (mut commands, (mut world, _)) = (CommandBuffer::new(), numbered(PAGE + 1000));
        commands.spawn(Other(0));
        pass(&world, &mut commands);
        commands.spawn(Other(1));
        pass(&world, &mut commands);
        commands.apply(&mut world);
        world.state_hash().unwrap()
    };
    let expected = hash(&|world, commands| {
        world.query::<(Entity, &Number)>().for_each(|it| record(commands, it))
    });
    for threads in [1, 2, 3, 16] {
        let parallel = || {
            hash(&|world, commands| {
                world.query::<(Entity, &Number)>().par_for_each_with(commands, record)
            })
        };
        assert_eq!(on_threads(threads, parallel), expected, "{threads} threads");
    }
}
