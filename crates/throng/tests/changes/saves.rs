//! Row marks in saves.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{SaveContents, Schema};

use crate::support::*;

fn watcher<T: Component>() -> Schedule {
    Schedule::new().add(watch::<T>.named("watch"))
}

/// A save in which `watch` has yet to see one entity. Some entities have a `Tag`.
fn save_with_change(row: usize) -> (Vec<u8>, Entity) {
    let (mut world, all) = numbered(600);
    all[500..].iter().for_each(|&it| world.insert(it, Tag).unwrap());
    seen_by(&mut watcher::<Number>(), &mut world);
    _ = world.get_mut::<Number>(all[row]);
    (saved(&world), all[row])
}

#[test]
fn marks_follow_a_renamed_component_into_chunks_that_are_packed_anew() {
    #[derive(Component, Serialize, Deserialize)]
    struct Count(u32);

    let (save, entity) = save_with_change(550);
    let schema = Schema::new().component::<Count>().component::<Switch>();
    let mut world = World::new();
    world.load(&save[..], &schema.rename("Number", "Count").discard("Tag")).unwrap();
    world.check_invariants();
    assert_eq!(seen_by(&mut watcher::<Count>(), &mut world), [entity]);
}

#[test]
fn marks_go_with_a_discarded_component() {
    let schema = Schema::new().component::<Switch>().component::<Tag>().discard("Number");
    let mut world = World::new();
    world.load(&save_with_change(1).0[..], &schema).unwrap();
    assert_eq!(world.len(), 600);
}

#[test]
fn two_saves_that_differ_only_in_marks_differ() {
    let [one, same, other] = [1, 1, 2].map(|row| SaveContents::read(&save_with_change(row).0[..]));
    let one = one.unwrap();
    assert_eq!(one.differences(&same.unwrap()).unwrap().count(), 0);
    let differences = Vec::from_iter(one.differences(&other.unwrap()).unwrap());
    assert!(format!("{differences:?}").contains("Number of 1v1"), "{differences:?}");
}
