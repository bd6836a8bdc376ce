//! Making and ending pairs, and copying them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use throng::prelude::*;
use throng::{CommandKind, Difference, Relation, SkipReason, SnapshotError, StructuralChange};

use crate::types::{Bound, Counted, Follows, HeldBy, Likes, Needs, world_of};

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let (mut world, [a, b, c, dead]) = world_of();
    world.despawn(dead).unwrap();
    world.relate(a, HeldBy(1), b).unwrap();
    world.relate(b, HeldBy(2), c).unwrap();
    let hash = world.state_hash();
    let cycle = |source, target| Err(EntityError::RelationCycle { source, target });
    assert_eq!(world.relate(b, HeldBy(3), a), cycle(b, a));
    assert_eq!(world.relate(a, Needs(3), a), cycle(a, a));
    assert_eq!(world.relate(a, HeldBy(3), dead), Err(EntityError::NotAlive(dead)));
    assert_eq!(world.unrelate::<HeldBy>(dead, a), Err(EntityError::NotAlive(dead)));
    let unrelated = Err(EntityError::NotRelated { source: a, target: c });
    assert_eq!(world.move_source::<HeldBy>(a, c, 0), unrelated);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_despawn_goes_round_a_long_ring_and_down_a_long_chain() {
    let mut world = World::new();
    let ring = world.spawn_batch(vec![(); 20_000]);
    for (nth, &entity) in ring.iter().enumerate() {
        let next = ring[(nth + 1) % ring.len()];
        // The ring is closed through several relations.
        match nth % 3 {
            0 => world.relate(entity, Bound(0), next),
            1 => world.relate(entity, HeldBy(0), next),
            _ => world.insert(entity, ChildOf(next)),
        }
        .unwrap();
    }
    let onlooker = world.spawn(());
    world.relate(onlooker, Follows(0), ring[7]).unwrap();
    world.despawn(ring[5]).unwrap();
    assert!(world.query::<Entity>().iter().eq([onlooker]));
    assert!(world.relations::<Follows>().is_empty());
    world.check_invariants();
}

#[test]
fn a_target_takes_very_many_sources_and_gives_their_memory_back() {
    let (mut world, [idol]) = world_of();
    let fans = world.spawn_batch(vec![(); 100_000]);
    let bytes = world.stats().bytes;
    fans.iter().for_each(|&fan| world.relate(fan, Needs(0), idol).unwrap());
    let (odd, even) = (fans.iter().skip(1).step_by(2), fans.iter().step_by(2));
    odd.for_each(|&fan| world.unrelate::<Needs>(fan, idol).unwrap());
    assert!(world.relations::<Needs>().sources(idol).eq(even.copied()));
    world.despawn(idol).unwrap();
    assert!(world.stats().bytes < bytes + 400_000, "{}", world.stats().bytes - bytes);
}

#[test]
fn the_order_in_which_relations_were_first_used_changes_nothing() {
    let hash = |is_bound_first: bool| {
        let (mut world, [root, a, b]) = world_of();
        if is_bound_first {
            world.relate(a, Bound(0), root).unwrap();
        }
        world.relate(b, HeldBy(0), root).unwrap();
        world.relate(a, Bound(0), root).unwrap();
        world.despawn(root).unwrap();
        (world.state_hash().unwrap(), world.spawn_batch([(); 3]))
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn a_relation_with_no_pairs_leaves_no_trace_in_the_hash() {
    let (mut world, [a, b]) = world_of();
    let hash = world.state_hash();
    world.relate(a, Likes(1), b).unwrap();
    assert_ne!(world.state_hash(), hash);
    world.unrelate::<Likes>(a, b).unwrap();
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn the_hash_and_the_diff_see_data_and_both_orders() {
    let (mut world, [a, b]) = world_of();
    for (source, target) in [(a, a), (a, b), (b, a)] {
        world.relate(source, Likes(0), target).unwrap();
    }
    let changes: [&dyn Fn(&mut World); 3] = [
        &|it| it.relations_mut::<Likes>().get_mut(a, b).unwrap().0 = 1,
        &|it| it.move_source::<Likes>(b, a, 0).unwrap(),
        &|it| it.move_target::<Likes>(a, b, 0).unwrap(),
    ];
    for change in changes {
        let mut fork = world.fork().unwrap();
        change(&mut fork);
        assert_ne!(world.state_hash(), fork.state_hash());
        assert_eq!(world.diff(&fork), Ok(Some(Difference::Relation(a, "Likes".into()))));
    }
}

#[test]
fn commands_link_pending_entities_in_one_batch() {
    let (mut world, [menu]) = world_of();
    let quit = world.spawn(ChildOf(menu));
    let mut commands = CommandBuffer::new();
    let play = commands.spawn(ChildOf(menu));
    commands.move_source::<ChildOf>(play, menu, 0);
    commands.relate(quit, Likes(1), play);
    commands.relate(quit, Likes(2), CommandBuffer::new().spawn(()));
    let report = commands.apply(&mut world);
    let [skipped] = report.skipped() else { panic!("{report:?}") };
    assert_eq!(
        (skipped.kind, skipped.reason),
        (CommandKind::Relate, SkipReason::UnresolvedPending)
    );
    let play = report.entity(play).unwrap();
    assert_eq!(report.batches(), 1);
    assert!(world.children(menu).eq([play, quit]));
    assert!(world.relations::<Likes>().targets(quit).eq([play]));
}

#[test]
fn hooks_make_pairs_and_run_for_sources_that_go_with_their_target() {
    #[derive(Component)]
    #[component(on_add = enlist, on_remove = mourn)]
    struct Recruit(Entity);
    fn enlist(world: &mut DeferredWorld, recruit: Entity) {
        let captain = world.get::<Recruit>(recruit).unwrap().0;
        world.commands().relate(recruit, HeldBy(0), captain);
    }
    fn mourn(world: &mut DeferredWorld, _: Entity, _: &Recruit) {
        world.relations_mut::<Likes>().par_for_each(|_, it, _| it.0 += 1);
    }

    let (mut world, [captain, widow]) = world_of();
    world.relate(widow, Likes(0), widow).unwrap();
    let recruits = [(); 2].map(|()| world.spawn(Recruit(captain)));
    assert!(world.relations::<HeldBy>().sources(captain).eq(recruits));
    world.despawn(captain).unwrap();
    assert_eq!(world.relations::<Likes>().get(widow, widow), Some(&Likes(2)));
}

#[test]
fn each_value_is_dropped_as_its_pair_ends() {
    let (mut world, [a, b, c]) = world_of();
    let value = Counted::default();
    let alive = || Arc::strong_count(&value.0) - 1;
    for (source, target) in [(a, b), (a, b), (a, c), (b, c), (c, c), (a, Entity::DANGLING)] {
        _ = world.relate(source, value.clone(), target);
    }
    assert_eq!(alive(), 4);
    world.unrelate::<Counted>(a, b).unwrap();
    assert_eq!(alive(), 3);
    let mut commands = CommandBuffer::new();
    commands.relate(a, value.clone(), b);
    commands.clear();
    world.despawn(c).unwrap();
    assert_eq!(alive(), 0);
}

#[test]
fn a_drop_that_panics_leaves_the_pairs_whole() {
    #[derive(Relation)]
    struct Cursed;
    impl Drop for Cursed {
        fn drop(&mut self) {
            panic!("cursed");
        }
    }
    let (mut world, [a, b, c]) = world_of();
    [a, b].into_iter().for_each(|it| world.relate(it, Cursed, c).unwrap());
    assert!(catch_unwind(AssertUnwindSafe(|| world.despawn(c))).is_err());
    assert!(!world.contains(c) && world.relations::<Cursed>().is_empty());
    world.check_invariants();
}

#[test]
fn an_unchanged_relation_is_not_copied() {
    let (mut world, [a, b]) = world_of();
    let value = Counted::default();
    let clones = value.0.clone();
    world.relate(a, value, b).unwrap();
    let mut snapshot = world.snapshot().unwrap();
    assert_eq!(clones.load(Relaxed), 1);

    world.relate(a, Likes(0), b).unwrap();
    assert!(world.relations_mut::<Counted>().targets(a).eq([b]));
    world.snapshot_into(&mut snapshot).unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!(clones.load(Relaxed), 1);

    world.relations_mut::<Counted>().get_mut(a, b).unwrap();
    world.snapshot_into(&mut snapshot).unwrap();
    assert_eq!(clones.load(Relaxed), 2);
}

#[test]
fn data_that_cannot_be_copied_or_hashed_is_named() {
    #[derive(Relation)]
    struct Pull(#[expect(dead_code)] f32);
    let (mut world, [a, b]) = world_of();
    world.relate(a, Pull(1.0), b).unwrap();
    assert!(matches!(world.snapshot(), Err(SnapshotError::NotClone(it)) if it.ends_with("Pull")));
    assert!(world.state_hash().unwrap_err().to_string().contains("Pull"));
}

#[test]
#[should_panic(expected = "are both named `Likes`")]
fn two_relations_cannot_share_a_name() {
    #[derive(Relation)]
    #[relation(name = "Likes")]
    struct Loves;
    let (mut world, [a]) = world_of();
    world.relate(a, Likes(0), a).unwrap();
    _ = world.relate(a, Loves, a);
}

#[test]
fn the_journal_and_an_inspection_show_pairs() {
    let (mut world, [a, b]) = world_of();
    world.keep_journal(8);
    world.relate(a, Likes(3), b).unwrap();
    world.relate(b, Likes(4), a).unwrap();
    let text = world.inspect(a).unwrap().to_string();
    assert_eq!(text, "entity 0v1\n  Likes -> 1v1: Likes(3)\n  Likes <- 1v1");
    world.unrelate_all::<Likes>(a).unwrap();
    let changes: Vec<_> = world.journal().map(|it| (it.entity, it.change)).collect();
    let (relate, unrelate) = (StructuralChange::Relate, StructuralChange::Unrelate);
    assert_eq!(changes, [(a, relate), (b, relate), (a, unrelate)]);
}
