//! Every value is dropped once, whatever panics.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use throng::prelude::*;

use crate::support::*;

/// Two of five values panic in `Drop`; `act` has to drop at least the second entity's.
#[track_caller]
fn check_faulty_drop(survivors: usize, act: impl FnOnce(&mut World, Entity, &Ledger)) {
    let (ledger, mut world) = (Ledger::default(), World::new());
    let fault = |number| {
        if number == 1 || (number == 3 && survivors == 0) { Fault::InDrop } else { Fault::None }
    };
    let entities = world.spawn_batch((0..5).map(|it| (Number(it), ledger.faulty(fault(it)))));

    assert_panics(&["faulty drop"], || act(&mut world, entities[1], &ledger));
    world.check_invariants();
    assert_eq!(ledger.drops()[1], 1);
    assert_eq!(world.query::<&Counted>().count(), survivors);
    for (entity, number) in world.query::<(Entity, &Number)>() {
        assert_eq!(entity, entities[number.0 as usize]);
    }
    world.spawn(ledger.value());
    drop(world);
    ledger.assert_each_dropped_once();
}

#[test]
fn a_panicking_drop_leaves_the_world_consistent() {
    check_faulty_drop(5, |world, entity, ledger| _ = world.insert(entity, ledger.value()));
    check_faulty_drop(5, |world, entity, ledger| {
        _ = world.insert(entity, (ledger.value(), Other(1)))
    });
    check_faulty_drop(4, |world, entity, _| _ = world.remove::<Counted>(entity));
    check_faulty_drop(4, |world, entity, _| _ = world.despawn(entity));
    check_faulty_drop(0, |world, _, _| world.clear());
    check_faulty_drop(0, |world, _, _| world.all::<()>().remove::<Counted>());
    check_faulty_drop(0, |world, _, _| drop(std::mem::take(world)));
}

#[test]
fn a_panicking_drop_in_a_playback_leaves_the_world_consistent() {
    check_faulty_drop(4, |world, entity, ledger| {
        let mut commands = CommandBuffer::new();
        commands.insert(entity, ledger.value());
        commands.despawn(entity);
        commands.insert(entity, ledger.value());
        commands.apply(world);
    });
}

#[test]
fn an_iterator_that_panics_leaves_the_rows_that_it_yielded() {
    let (ledger, mut world) = (Ledger::default(), World::new());
    assert_panics(&["no more"], || {
        world.spawn_batch((0..1000).map(|number| {
            assert!(number < 300, "no more");
            (Number(number), ledger.value())
        }))
    });
    world.check_invariants();
    assert!(world.query::<&Number>().iter().map(|it| it.0).eq(0..300));
    drop(world);
    ledger.assert_each_dropped_once();
}

#[test]
fn an_iterator_may_lie_about_its_length() {
    struct Liar(std::ops::Range<u32>, usize);
    impl Iterator for Liar {
        type Item = Number;
        fn next(&mut self) -> Option<Number> {
            self.0.next().map(Number)
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.1, Some(self.1))
        }
    }
    for claimed in [0, 1, 299, 301, 1 << 40, usize::MAX] {
        let mut world = World::new();
        assert_eq!(world.spawn_batch(Liar(0..300, claimed)).len(), 300);
        assert!(world.query::<&Number>().iter().map(|it| it.0).eq(0..300));
    }
}

#[test]
fn a_clone_that_panics_leaves_only_whole_rows() {
    let (ledger, (mut world, _)) = (Ledger::default(), numbered(10));
    assert_panics(&["faulty clone"], || world.all::<()>().insert(ledger.faulty(Fault::InClone(6))));
    world.check_invariants();
    assert!((1..10).contains(&world.query::<(&Number, &Counted)>().count()));
    drop(world);
    ledger.assert_each_dropped_once();
}

#[test]
fn an_instance_whose_clone_panics_does_not_exist_at_all() {
    let (ledger, mut world) = (Ledger::default(), World::new());
    let root = world.spawn(Number(1));
    world.spawn((ChildOf(root), ledger.faulty(Fault::InClone(3))));
    let prefab = world.prefab(root).unwrap();
    assert_panics(&["faulty clone"], || world.instantiate_batch(&prefab, [(), (), ()]));
    world.check_invariants();
    assert_eq!(world.len(), 4);
    drop((world, prefab));
    ledger.assert_each_dropped_once();
}

#[test]
fn a_shared_value_whose_hash_panics_changes_nothing() {
    #[derive(SharedComponent, Clone, PartialEq, Eq)]
    struct Grumpy;
    impl std::hash::Hash for Grumpy {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {
            panic!("faulty hash");
        }
    }
    let (ledger, (mut world, entities)) = (Ledger::default(), numbered(1));
    assert_panics(&["faulty hash"], || {
        world.insert(entities[0], (ledger.value(), Shared(Team(1)), Shared(Grumpy)))
    });
    world.check_invariants();
    assert_eq!(world.inspect(entities[0]).unwrap().components.len(), 1);
    ledger.assert_each_dropped_once();
}

fn record_one_of_each(commands: &mut CommandBuffer, ledger: &Ledger) {
    let pending = commands.spawn(ledger.value());
    commands.insert(pending, ledger.value());
    let [first, second, third] = [(); 3].map(|()| ledger.value());
    commands.spawn_with(|_| first);
    commands.insert_with(pending, |_| second);
    commands.queue(|world| _ = world.spawn(third));
    commands.all::<()>().insert(ledger.value());
}

#[test]
fn a_buffer_that_is_never_played_drops_each_payload_once() {
    for finish in [drop, |mut commands: CommandBuffer| commands.clear()] {
        let (ledger, mut commands) = (Ledger::default(), CommandBuffer::new());
        commands.spawn(ledger.faulty(Fault::InDrop));
        commands.spawn(ledger.faulty(Fault::InDrop));
        record_one_of_each(&mut commands, &ledger);
        assert_panics(&["faulty drop"], || finish(commands));
        ledger.assert_each_dropped_once();
    }
}

#[test]
fn a_playback_that_panics_keeps_what_came_before_and_drops_the_rest() {
    let faults: [fn(&mut CommandBuffer); 2] = [
        |commands| commands.queue(|_| panic!("faulty command")),
        |commands| _ = commands.spawn_with::<Tag>(|_| panic!("faulty command")),
    ];
    for record_fault in faults {
        let (ledger, mut commands, mut world) =
            (Ledger::default(), CommandBuffer::new(), World::new());
        commands.spawn(Number(1));
        record_fault(&mut commands);
        commands.spawn(ledger.faulty(Fault::InDrop));
        record_one_of_each(&mut commands, &ledger);
        throng::par_jobs(&mut [(); 100], &mut commands, |commands, ()| {
            _ = commands.spawn(ledger.value())
        });

        assert_panics(&["faulty command"], || _ = commands.apply(&mut world));
        ledger.assert_each_dropped_once();
        world.check_invariants();
        assert_eq!(commands.apply(&mut world).applied(), 0);
        assert_eq!(world.len(), 1);
    }
}

#[test]
fn inserting_over_a_component_drops_the_old_value_once() {
    let (ledger, mut world) = (Ledger::default(), World::new());
    let entity = world.spawn(ledger.value());
    world.insert(entity, ledger.value()).unwrap();
    assert_eq!(ledger.drops(), [1, 0]);

    let mut commands = CommandBuffer::new();
    commands.insert(entity, (ledger.value(), Tag));
    commands.insert(entity, ledger.value());
    commands.apply(&mut world);
    assert_eq!(ledger.drops(), [1, 1, 1, 0]);

    let taken = world.take::<Counted>(entity).ok().unwrap();
    assert!(matches!(world.take::<Counted>(entity), Err(EntityError::MissingComponent(..))));
    drop(world);
    assert_eq!(ledger.drops(), [1, 1, 1, 0]);
    drop(taken);
    ledger.assert_each_dropped_once();
}

#[test]
fn a_zero_sized_type_is_dropped_as_often_as_it_was_made() {
    static DROPS: AtomicU32 = AtomicU32::new(0);
    #[derive(Component)]
    struct Token;
    impl Drop for Token {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }
    let mut world = World::new();
    let entities = world.spawn_batch((0..300).map(|_| Token));
    world.insert(entities[0], Token).unwrap();
    world.insert(entities[1], Number(1)).unwrap();
    world.remove::<Token>(entities[2]).unwrap();
    assert_eq!(DROPS.load(Relaxed), 2);
    drop(world);
    assert_eq!(DROPS.load(Relaxed), 301);
}

/// Notes its number when it is dropped.
#[derive(Component)]
struct Noted<const KIND: u32>(u32, Arc<Mutex<Vec<(u32, u32)>>>);

impl<const KIND: u32> Drop for Noted<KIND> {
    fn drop(&mut self) {
        self.1.lock().unwrap().push((self.0, KIND));
    }
}

#[test]
fn long_series_drop_in_the_same_order_with_and_without_the_journal() {
    let play = |journal| {
        let (mut world, log) = (World::new(), Arc::<Mutex<Vec<_>>>::default());
        if journal {
            world.keep_journal(4);
        }
        let both = |it| (Noted::<0>(it, log.clone()), Noted::<1>(it, log.clone()));
        let all = world.spawn_batch((0..600).map(both));
        // Other archetypes and a family interrupt the series.
        all.iter().step_by(41).for_each(|&it| world.remove::<Noted<0>>(it).unwrap());
        world.insert(all[301], ChildOf(all[350])).unwrap();

        let mut commands = CommandBuffer::new();
        let scattered = |from: usize, count| (0..count).map(move |it| from + it * 7 % 300);
        scattered(0, 100).for_each(|it| commands.remove::<(Noted<1>, Noted<0>)>(all[it]));
        scattered(300, 320).for_each(|it| commands.despawn(all[it]));
        let skipped = commands.apply(&mut world).skipped().len();
        world.despawn(all[299]).unwrap();
        world.check_invariants();

        let order = Vec::from_iter(world.query::<Entity>());
        drop(world);
        (std::mem::take(&mut *log.lock().unwrap()), order, skipped)
    };
    let (mut drops, order, skipped) = play(false);
    assert_eq!((drops.clone(), order, skipped), play(true));
    drops.sort_unstable();
    assert!(drops.into_iter().eq((0..600).flat_map(|it| [(it, 0), (it, 1)])));
}
