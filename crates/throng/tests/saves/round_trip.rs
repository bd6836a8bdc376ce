//! A loaded world goes on exactly as the saved one does.

use throng::prelude::*;
use throng::{Schema, Vanished};

use crate::game::{self, Gift, Height, Name, Number, Switch, Tag, Wide, played, schema};
use crate::support::{assert_yields, fresh_events, hash, loaded, saved};

type Game = (World, Schedule);

#[track_caller]
fn check_same_future((mut world, mut schedule): Game, (mut other, mut other_schedule): Game) {
    other.load(&saved(&world)[..], &schema()).unwrap();
    assert_eq!(hash(&other), hash(&world));
    for tick in 1..=7 {
        schedule.tick(&mut world);
        other_schedule.tick(&mut other);
        assert_eq!(other.spawn(Tag), world.spawn(Tag), "the next id, {tick} ticks later");
        assert!(other.query::<Entity>().iter().eq(world.query::<Entity>().iter()));
        assert_eq!(hash(&other), hash(&world), "{tick} ticks later");
    }
    other.check_invariants();
}

fn fresh() -> Game {
    (World::new(), game::schedule())
}

#[test]
fn a_fresh_world_continues_exactly_from_any_tick() {
    (0..8).for_each(|ticks| check_same_future(played(40, ticks), fresh()));
}

#[test]
fn a_used_world_with_a_live_schedule_continues_exactly() {
    check_same_future(played(40, 4), played(70, 11));
    check_same_future(played(40, 11), played(5, 1));
}

#[test]
fn an_empty_save_empties_the_world() {
    let (mut world, _schedule) = played(20, 3);
    world.load(&saved(&World::new())[..], &Schema::new()).unwrap();
    assert!(world.remove_resource::<game::Motto>().is_some(), "what the game set up stays");
    assert_eq!((world.len(), hash(&world)), (0, hash(&World::new())));
}

#[test]
fn free_windows_and_emptied_pages_are_refilled_in_the_same_order() {
    let (mut world, schedule) = played(1500, 2);
    world.spawn_batch((0..130).map(Wide::from));
    world.spawn(Height(1.0));
    world.all::<With<Wide>>().despawn();
    world.all::<With<Tag>>().despawn();
    world.shrink_to_fit();
    world.spawn(Wide::from(9));
    check_same_future((world, schedule), fresh());
}

#[test]
fn a_table_of_several_pages_keeps_its_rows_and_enable_bits() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..17_000).map(|number| (Number(number), Switch(0))));
    entities.iter().step_by(7).for_each(|&it| _ = world.set_enabled::<Switch>(it, false));
    entities.iter().step_by(100).for_each(|&it| world.despawn(it).unwrap());

    let other = loaded(&saved(&world), &schema());
    assert!(
        other.query::<(&Number, &Switch)>().iter().eq(world.query::<(&Number, &Switch)>().iter())
    );
    assert_eq!(hash(&other), hash(&world));
}

#[test]
fn floats_keep_their_bits() {
    let bits = [0x8000_0000, 0x7FC0_1234, 0xFF80_0000, 1];
    let mut world = World::new();
    world.spawn_batch(bits.map(|bits| Height(f32::from_bits(bits))));
    let world = loaded(&saved(&world), &schema());
    assert_yields(world.query::<&Height>().iter().map(|height| height.0.to_bits()), &bits);
}

#[test]
fn a_system_sees_just_the_changes_that_it_had_yet_to_see() {
    fn count(changed: Query<Entity, Changed<Number>>, mut total: ResMut<usize>) {
        *total = changed.iter().count();
    }
    let mut world = World::new();
    world.insert_resource(0usize);
    let entities = world.spawn_batch((0..300).map(Number));
    let mut schedule = Schedule::new().add(count);
    schedule.tick(&mut world);
    world.get_mut::<Number>(entities[299]).unwrap().0 = 0;

    let mut world = loaded(&saved(&world), &schema());
    let mut schedule = Schedule::new().add(count);
    for expected in [1, 0] {
        schedule.tick(&mut world);
        assert_eq!(*world.resource::<usize>(), expected);
    }
}

#[test]
fn the_order_in_which_types_were_first_used_does_not_reach_the_file() {
    let save_after = |meet_types: fn(&mut World)| {
        let mut world = World::new();
        meet_types(&mut world);
        world.insert_resource(1u8);
        world.insert_resource(2u64);
        world.outbox().send(Gift(3));
        world.spawn((Number(4), Name("five".into())));
        saved(&world)
    };
    let other_order = save_after(|world| {
        world.insert_resource(0u64);
        world.event_cursor::<Added<Name>>();
        world.all::<()>().remove::<Name>();
    });
    assert_eq!(other_order, save_after(|_| {}));
}

#[test]
fn neither_rust_paths_nor_the_order_of_the_schema_matter() {
    mod moved {
        #[derive(throng::Component, Hash, serde::Serialize, serde::Deserialize)]
        pub struct Number(pub u32);
        #[derive(throng::Component, serde::Serialize, serde::Deserialize)]
        #[component(name = "Height")]
        pub struct Tallness(pub f32);
    }
    let mut world = World::new();
    let oak = world.spawn((Number(4), Height(2.5)));
    let schema = Schema::new().component::<moved::Tallness>().component::<moved::Number>();
    let other = loaded(&saved(&world), &schema);
    assert_eq!(other.get::<moved::Number>(oak).unwrap().0, 4);
    assert_eq!(other.get::<moved::Tallness>(oak).unwrap().0, 2.5);
    assert_eq!(hash(&other), hash(&world));
}

#[test]
fn a_read_only_schedule_sees_everything_as_changed_and_learns_who_vanished() {
    type Screen = (usize, Vec<Entity>);
    fn draw(
        changed: Query<Entity, Changed<Number>>,
        mut vanished: EventReader<Vanished>,
        mut screen: NonSend<Screen>,
    ) {
        *screen = (changed.iter().count(), vanished.read().map(|it| it.entity).collect());
    }
    let mut render = Schedule::read_only().add(draw);
    let mut frame = |world: &mut World| {
        let mut screen = Screen::default();
        render.tick_with(world, &mut screen);
        screen
    };
    let mut world = World::new();
    let [_, replaced] = [world.spawn(Number(0)), world.spawn(Number(1))];
    let save = saved(&world);
    world.despawn(replaced).unwrap();
    let newcomers = world.spawn_batch([Number(2), Number(3)]);
    assert_eq!([frame(&mut world), frame(&mut world)], [(3, vec![]), (0, vec![])]);

    world.load(&save[..1], &schema()).unwrap_err();
    assert_eq!(frame(&mut world), (0, vec![]), "a failed load is no news");
    world.load(&save[..], &schema()).unwrap();
    assert_eq!([frame(&mut world), frame(&mut world)], [(2, newcomers), (0, vec![])]);
}

#[test]
fn loading_is_no_gain_or_loss_of_a_component() {
    let mut world = World::new();
    world.spawn(Name("saved".into()));
    (0..3).for_each(|_| _ = world.begin_tick());
    let save = saved(&world);
    world.spawn(Name("later".into()));

    world.load(&save[..], &schema()).unwrap();
    assert_eq!(fresh_events(&mut world, |it: &Added<Name>| it.entity), []);
    assert_eq!(fresh_events(&mut world, |it: &Removed<Name>| it.entity), []);
}
