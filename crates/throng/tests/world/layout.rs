//! Alignment, size, and the borders of chunks and pages.

use throng::prelude::*;

use crate::support::*;

macro_rules! aligned {
    ($($test:ident: $align:literal, $field:ty;)*) => {$(
        #[test]
        fn $test() {
            #[derive(Component, SharedComponent, ChunkComponent, Clone, Default, PartialEq, Eq, Hash)]
            #[repr(align($align))]
            struct Aligned($field);

            // It runs wherever a value ends: in a row, an arena, a graveyard or shared storage.
            impl Drop for Aligned {
                fn drop(&mut self) {
                    check(self);
                }
            }

            fn check(value: &Aligned) {
                assert_eq!(std::hint::black_box(std::ptr::from_ref(value).addr()) % $align, 0);
            }

            let (mut world, entities) = numbered(CHUNK + 1);
            let mut commands = CommandBuffer::new();
            for &entity in &entities {
                commands.insert(entity, (Other(1), Aligned::default()));
            }
            commands.insert(entities[0], Aligned::default());
            commands.insert(Entity::DANGLING, Aligned::default());
            commands.apply(&mut world);
            assert_eq!(world.query::<&Aligned>().iter().map(check).count(), entities.len());
            check(world.get(entities[1]).unwrap());

            let mut world = World::new();
            let entity = world.spawn(Shared(Aligned::default()));
            check(world.get_shared(entity).unwrap());

            let mut world = World::new();
            world.spawn(PerChunk::<Aligned>::new());
            world.query_mut::<&mut PerChunk<Aligned>>().for_each_chunk(|it| check(it.insert(Aligned::default())));
        }
    )*};
}

aligned! {
    values_aligned_to_32_stay_aligned: 32, u8;
    values_aligned_to_256_stay_aligned: 256, u8;
    values_aligned_to_4096_stay_aligned: 4096, u8;
    empty_values_aligned_to_32_stay_aligned: 32, ();
    empty_values_aligned_to_256_stay_aligned: 256, ();
    empty_values_aligned_to_4096_stay_aligned: 4096, ();
}

#[test]
fn a_component_of_a_megabyte_works() {
    const SIZE: usize = 1 << 20;
    #[derive(Component)]
    struct Huge([u8; SIZE]);

    // An unoptimized build keeps a copy of the value in each frame that it is passed through.
    let roomy = std::thread::Builder::new().stack_size(64 * SIZE);
    let test = || {
        let mut world = World::new();
        let mut entities = world.spawn_batch((0..5).map(|fill| Huge([fill; SIZE])));
        entities.push(world.spawn(Huge([5; SIZE])));
        let mut commands = CommandBuffer::new();
        commands.insert(entities[1], Tag);
        commands.insert(entities[2], (Number(1), Huge([2; SIZE])));
        commands.despawn(entities[0]);
        commands.apply(&mut world);
        world.check_invariants();
        for (fill, &entity) in (0..).zip(&entities).skip(1) {
            let bytes = &world.get::<Huge>(entity).unwrap().0;
            assert_eq!((bytes[0], bytes[SIZE - 1]), (fill, fill));
        }
        assert_eq!(world.query::<&Huge>().iter().count(), 5);
        assert!(world.stats().bytes < 24 * SIZE);
    };
    roomy.spawn(test).unwrap().join().unwrap();
}

#[test]
fn columns_start_on_a_cache_line() {
    let mut world = World::new();
    world.spawn_batch((0..3 * CHUNK).map(|it| (Number(it), Other(it))));
    let mut offsets = Vec::new();
    world.query::<(&Number, &Other)>().for_each_chunk(|(numbers, others)| {
        offsets.push((numbers.as_ptr().addr() % 64, others.as_ptr().addr() % 64));
    });
    assert_eq!(offsets, [(0, 0); 3]);
}

#[test]
fn a_bundle_that_repeats_a_type_is_refused_before_anything_changes() {
    let (mut world, entities) = numbered(1);
    let (mut commands, hash) = (CommandBuffer::new(), world.state_hash());
    let refusal = ["Other` twice"];
    assert_panics(&refusal, || world.spawn((Other(1), Other(2))));
    assert_panics(&refusal, || world.spawn_batch([(Other(1), (Tag, (Other(2),)))]));
    assert_panics(&refusal, || world.insert(entities[0], ((Tag, Other(1)), Other(2))));
    assert_panics(&refusal, || world.remove::<(Number, Other, Other)>(entities[0]));
    assert_panics(&refusal, || world.all::<()>().insert((Other(1), Other(2))));
    assert_panics(&refusal, || commands.spawn((Other(1), Other(2))));
    assert_panics(&refusal, || commands.insert_with(entities[0], |_| (Other(1), Other(2))));
    assert_panics(&refusal, || commands.all::<()>().remove::<(Other, Other)>());
    assert_panics(&["Switch` twice"], || world.spawn((Switch(1), Disabled(Switch(2)))));
    assert!(commands.is_empty());
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn an_empty_bundle_does_nothing() {
    let (mut world, entities) = numbered(3);
    let hash = world.state_hash();
    world.insert(entities[0], ()).unwrap();
    world.remove::<((), ())>(entities[0]).unwrap();
    world.all::<()>().insert(());
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn every_entity_keeps_its_data_when_a_row_leaves() {
    let leavings: [fn(&mut World, Entity); 2] = [
        |world, entity| world.despawn(entity).unwrap(),
        |world, entity| world.remove::<Number>(entity).unwrap(),
    ];
    for count in [1, 2, 64, 65, CHUNK - 1, CHUNK, CHUNK + 1, PAGE - 1, PAGE, PAGE + 1] {
        let mut rows = vec![0, 63, 64, count / 2, count - 1];
        rows.retain(|&row| row < count && (count < PAGE - 1 || !(63..=64).contains(&row)));
        for (row, leave) in rows.into_iter().flat_map(|row| leavings.map(|leave| (row, leave))) {
            let mut world = World::new();
            let entities = world.spawn_batch((0..count).map(|it| (Number(it), Switch(it))));
            let is_on = |number: u32| !number.is_multiple_of(3);
            world.query_mut::<Toggle<Switch>>().for_each(|mut it| it.set_enabled(is_on(it.0)));

            leave(&mut world, entities[row as usize]);
            world.check_invariants();
            let query = world.query::<(&Number, AnyState<Switch>)>();
            for (number, &entity) in (0..).zip(&entities) {
                let expected = (&Number(number), (&Switch(number), is_on(number)));
                assert_eq!(
                    query.get(entity).ok(),
                    (number != row).then_some(expected),
                    "{row} of {count}"
                );
            }
        }
    }
}

#[test]
fn empty_pages_are_given_back_and_can_be_filled_again() {
    let (mut world, entities) = numbered(3 * PAGE);
    let mut cached = QueryState::<&Number>::new();
    assert_eq!(cached.query(&world).count(), entities.len());
    let mut commands = CommandBuffer::new();
    entities[10..].iter().for_each(|&entity| commands.despawn(entity));
    commands.apply(&mut world);

    let before = world.stats().bytes;
    world.shrink_to_fit();
    let row_bytes = size_of::<Number>() + size_of::<Entity>();
    assert!(before - world.stats().bytes >= (3 * PAGE - CHUNK) as usize * row_bytes);
    assert!(cached.query(&world).iter().map(|it| it.0).eq(0..10));

    world.spawn_batch((10..2 * PAGE).map(Number));
    assert!(cached.query(&world).iter().map(|it| it.0).eq(0..2 * PAGE));
}

#[test]
fn rows_as_large_as_a_page_end_up_in_the_same_order_with_the_journal_on_or_off() {
    #[derive(Component)]
    struct Vast(#[expect(dead_code)] [u8; 3 << 20]);

    let order_after_a_despawn = |journal| {
        let mut world = World::new();
        world.keep_journal(journal);
        let entities = [(); 3].map(|()| world.spawn(Vast([0; _])));
        world.despawn(entities[0]).unwrap();
        world.check_invariants();
        Vec::from_iter(world.query::<Entity>())
    };
    let roomy = std::thread::Builder::new().stack_size(128 << 20);
    let [off, on] = roomy.spawn(move || [0, 1].map(order_after_a_despawn)).unwrap().join().unwrap();
    assert_eq!(off, on);
}
