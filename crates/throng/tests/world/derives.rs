//! What can derive the traits, and the names that it gets.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Mutex;

use throng::prelude::*;

use crate::support::*;

#[test]
fn any_send_and_sync_type_can_be_a_component_under_a_name_with_no_path() {
    #[derive(Component)]
    struct Timer<T, const TICKS: usize = 3>(PhantomData<T>);
    #[derive(Component)]
    #[component(name = "game.lock")]
    struct Lock<T>(Mutex<T>)
    where
        T: Default;
    #[derive(Component)]
    struct Label<'a>(&'a str);
    #[derive(Component)]
    union Word {
        _bits: u32,
    }

    let mut world = World::new();
    let timers = (Timer::<Number>(PhantomData), Timer::<Option<String>, 9>(PhantomData));
    let entity = world.spawn((timers, Lock(Mutex::new(1u8)), Label("a"), Word { _bits: 0 }));
    let names: Vec<_> =
        world.inspect(entity).unwrap().components.into_iter().map(|it| it.name).collect();
    assert_eq!(
        names,
        ["Label", "Timer<Number, 3>", "Timer<Option<String>, 9>", "Word", "game.lock<u8>"]
    );
    assert_eq!(
        (
            world.get::<Label>(entity).unwrap().0,
            *world.get::<Lock<u8>>(entity).unwrap().0.lock().unwrap()
        ),
        ("a", 1)
    );
}

#[test]
fn two_types_with_one_name_are_refused() {
    #[derive(Component, Resource, Event)]
    struct Tag;
    #[derive(Resource, Event)]
    #[resource(name = "Tag")]
    #[event(name = "Tag")]
    struct Impostor;

    let mut world = World::new();
    world.spawn(crate::support::Tag);
    assert_panics(&["support::Tag", "both named `Tag`", "#[component(name"], || world.spawn(Tag));
    world.insert_resource(Tag);
    assert_panics(&["Impostor", "#[resource(name"], || world.insert_resource(Impostor));
    world.outbox().send(Tag);
    assert_panics(&["Impostor", "#[event(name"], || _ = world.outbox::<Impostor>());
    world.check_invariants();
    assert_eq!(world.len(), 1);
}

#[test]
fn resources_are_replaced_removed_and_missed_by_name() {
    #[derive(Resource, Debug, PartialEq)]
    struct Gravity(u8);
    let mut world = World::new();
    assert_eq!(world.insert_resource(Gravity(9)), None);
    assert_eq!(world.insert_resource(Gravity(1)), Some(Gravity(9)));
    assert_eq!(world.remove_resource(), Some(Gravity(1)));
    assert_panics(&["Gravity", "insert_resource"], || world.resource::<Gravity>().0);
}

#[test]
fn a_generic_type_that_lacks_a_bound_is_told_what_to_write() {
    #[derive(Component, Clone, Hash)]
    #[allow(deprecated)]
    struct Timer<T>(T);

    let mut world = World::new();
    let entity = world.spawn(Timer(3u8));
    let copying =
        [world.snapshot().unwrap_err().to_string(), world.prefab(entity).unwrap_err().to_string()];
    assert!(copying.iter().all(|it| it.contains("`struct Timer<T: Clone>`")), "{copying:?}");
    assert!(world.state_hash().unwrap_err().to_string().contains("`struct Timer<T: Hash>`"));
}

#[test]
#[deny(deprecated)]
fn a_generic_type_with_its_bounds_is_copied_and_hashed_with_no_warning() {
    #[derive(Resource, Clone, Hash)]
    struct Queue<'a, I: Iterator<Item = Item> + Clone + Hash, Item, const N: usize = 2>
    where
        Item: Clone + Hash,
    {
        rest: I,
        ahead: [Option<Item>; N],
        label: &'a str,
    }

    let mut world = World::new();
    world.insert_resource(Queue { rest: 0..3u8, ahead: [None; 2], label: "" });
    assert_eq!(world.fork().unwrap().state_hash().unwrap(), world.state_hash().unwrap());
}
