//! A later version of a game renames, discards and migrates what an earlier one saved.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{LoadError, Schema};

use crate::game::{self, Gift, Greatest, Motto, Name, Number, Seen, Switch, Team};
use crate::support::{check_refused, fresh_events, hash, loaded, saved};

/// Stands in for a type of any kind, under a new name and in a new version.
#[derive(
    Component,
    SharedComponent,
    ChunkComponent,
    Resource,
    Event,
    Clone,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
)]
#[component(version = 2)]
#[resource(version = 2)]
#[event(version = 2)]
struct Text(String);

fn text(of: impl ToString) -> Text {
    Text(of.to_string())
}

fn save_of<R>(build: impl FnOnce(&mut World) -> R) -> (Vec<u8>, R) {
    let mut world = World::new();
    let result = build(&mut world);
    (saved(&world), result)
}

/// Loads what was saved as `old` as a `Text`, and checks the errors on the way there.
#[track_caller]
fn migrated<Old: serde::de::DeserializeOwned + ToString + 'static>(
    save: &[u8],
    kind: &str,
    old: &str,
    schema: Schema,
) -> World {
    check_refused(save, &schema, &format!("unknown {kind}, `{old}`"));
    let schema = schema.rename(old, "Text");
    check_refused(save, &schema, &format!("version 1 of `{old}`, which is now at 2"));
    loaded(save, &schema.migrate(1, |old: Old| text(old)))
}

#[test]
fn a_component_is_renamed_and_migrated() {
    let (save, entity) = save_of(|world| world.spawn(Number(4)));
    let world = migrated::<u32>(&save, "component", "Number", Schema::new().component::<Text>());
    assert_eq!(world.get(entity), Some(&text(4)));
}

#[test]
fn a_shared_component_is_renamed_and_migrated() {
    let (save, entity) = save_of(|world| world.spawn(Shared(Team("red".into()))));
    let world = migrated::<String>(&save, "component", "Team", Schema::new().shared::<Text>());
    assert_eq!(world.get_shared(entity), Some(&text("red")));
}

#[test]
fn a_chunk_component_is_renamed_and_migrated() {
    let (save, entity) = save_of(|world| {
        let entity = world.spawn(PerChunk::<Greatest>::new());
        world.query_mut::<&mut PerChunk<Greatest>>().for_each_chunk(|it| *it = Some(Greatest(9)));
        entity
    });
    let world = migrated::<u32>(&save, "component", "Greatest", Schema::new().chunk::<Text>());
    assert_eq!(world.query::<&PerChunk<Text>>().get(entity), Ok(Some(&text(9))));
}

#[test]
fn a_resource_is_renamed_and_migrated() {
    let (save, _) = save_of(|world| world.insert_resource(Seen(5)));
    let world = migrated::<u64>(&save, "resource", "Seen", Schema::new().resource::<Text>());
    assert_eq!(world.resource::<Text>(), &text(5));
}

#[test]
fn an_event_is_renamed_and_migrated() {
    let (save, ()) = save_of(|world| (6..8).for_each(|it| _ = world.outbox().send(Gift(it))));
    let mut world = migrated::<u32>(&save, "event", "Gift", Schema::new().event::<Text>());
    assert_eq!(fresh_events(&mut world, Text::clone), [text(6), text(7)]);
}

#[test]
fn gains_and_losses_follow_their_component() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(version = 2, track_added, track_removed)]
    struct Letters(usize);

    let (save, entity) = save_of(|world| {
        let entity = world.spawn(Name("four".into()));
        world.despawn(entity).map(|()| entity).unwrap()
    });
    let schema = Schema::new().component::<Letters>().rename("Name", "Letters");
    let mut world = loaded(&save, &schema.migrate(1, |name: String| Letters(name.len())));
    assert_eq!(fresh_events(&mut world, |it: &Added<Letters>| it.entity), [entity]);
    let view = |it: &Removed<Letters>| (it.entity, it.value.0, it.despawned);
    assert_eq!(fresh_events(&mut world, view), [(entity, 4, true)]);
}

#[test]
fn a_rename_alone_needs_no_migration_and_two_names_can_be_swapped() {
    let (save, _) = save_of(|world| (world.insert_resource(1u32), world.insert_resource(2u64)));
    let world = loaded(&save, &Schema::new().rename("u32", "u64").rename("u64", "u32"));
    assert_eq!((*world.resource::<u32>(), *world.resource::<u64>()), (2, 1));
}

#[test]
fn discarded_types_of_every_kind_leave_only_the_entities() {
    let (mut world, schedule) = game::played(30, 4);
    schedule.discard_state(&mut world);
    let names = "Number Height Name Switch game::Friend Tag Sprite Team Greatest Motto Gift \
                 Order throng::ChildOf";
    let schema = names.split(' ').fold(Schema::new(), Schema::discard);
    let mut bare = loaded(&saved(&world), &schema);

    assert_eq!(bare.len(), world.len());
    for entity in world.query::<Entity>().iter() {
        assert!(bare.inspect(entity).unwrap().components.is_empty());
        assert_eq!(bare.parent(entity), None);
    }
    assert_eq!(bare.get_resource::<Motto>(), None);
    assert_eq!(fresh_events(&mut bare, Gift::clone), []);
    assert_eq!(fresh_events(&mut bare, |it: &Removed<Name>| it.entity), []);
}

#[test]
fn a_shared_component_can_become_an_ordinary_one_but_not_the_reverse() {
    let (save, entities) = save_of(|world| world.spawn_batch([text(1), text(1)].map(Shared)));
    let world = loaded(&save, &Schema::new().component::<Text>());
    assert!(entities.iter().all(|&entity| world.get(entity) == Some(&text(1))));

    let save = saved(&world);
    check_refused(&save[..], &Schema::new().shared::<Text>(), "not saved as a shared component");
    check_refused(&save[..], &Schema::new().chunk::<Text>(), "not saved as a chunk component");
}

#[test]
fn a_component_that_is_no_longer_enableable_is_on_everywhere() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(name = "Switch")]
    struct Fixed(u8);

    let (save, _) = save_of(|world| world.spawn(Disabled(Switch(1))));
    assert_eq!(loaded(&save, &Schema::new().component::<Fixed>()).query::<&Fixed>().count(), 1);
}

#[test]
fn a_newer_version_of_a_component_is_refused() {
    let (save, _) = save_of(|world| world.spawn(text(1)));
    let schema = game::schema().rename("Text", "Number");
    let error = check_refused(&save[..], &schema, "version 2 of `Text`, which is newer");
    assert!(matches!(error, LoadError::Version { saved: 2, current: 1, .. }));
}

#[test]
fn a_value_that_its_new_type_cannot_hold_is_refused() {
    let (save, _) = save_of(|world| world.spawn(Number(u32::MAX)));
    for new in ["Height", "Switch", "Name"] {
        check_refused(&save[..], &game::schema().rename("Number", new), "raise its `version`");
    }
}

#[test]
fn a_rename_onto_a_name_that_is_saved_too_is_refused() {
    let (save, _) = save_of(|world| {
        world.insert_resource(1u32);
        world.insert_resource(2u64);
        world.outbox().send(Gift(1));
        world.spawn((Number(1), Switch(1), Name(String::new())))
    });
    for (old, new) in [("Switch", "Number"), ("u32", "u64"), ("Added<Name>", "Gift")] {
        check_refused(&save[..], &game::schema().rename(old, new), &format!("`{new}` twice"));
    }
}

/// Reports its runs so far, the gifts that it had not read, and the rows that were news to it.
fn tally(
    mut runs: Local<u32>,
    mut gifts: EventReader<Gift>,
    changed: Query<Entity, Changed<Number>>,
    mut report: ResMut<Motto>,
) {
    *runs += 1;
    report.0 = format!("{} {} {}", *runs, gifts.read().count(), changed.iter().count());
}

#[track_caller]
fn check_tally_of_renamed_system(schema: Schema, expected: &str) {
    let mut world = World::new();
    world.insert_resource(Motto(String::new()));
    world.spawn(Number(0));
    let mut schedule = Schedule::new().add(tally);
    schedule.tick(&mut world);
    world.outbox().send(Gift(0));
    world.begin_tick();
    world.begin_tick();
    world.begin_tick();

    let mut world = loaded(&saved(&world), &schema);
    Schedule::new().add(tally.named("census")).tick(&mut world);
    assert_eq!(world.resource::<Motto>().0, expected);
}

#[test]
fn a_system_with_a_new_name_starts_afresh_unless_the_schema_renames_it() {
    check_tally_of_renamed_system(game::schema(), "1 0 1");
    check_tally_of_renamed_system(game::schema().rename("tally", "census"), "2 1 0");
}

#[test]
fn run_conditions_follow_their_renamed_system() {
    fn breed(mut commands: Commands) {
        commands.spawn(());
    }
    let schedule = |name| Schedule::new().add(breed.named(name).run_if(every(2)).run_if(every(3)));
    let (mut world, mut old) = (World::new(), schedule("old"));
    old.tick(&mut world);

    let mut other = loaded(&saved(&world), &Schema::new().rename("old", "new"));
    let mut new = schedule("new");
    for _ in 0..7 {
        old.tick(&mut world);
        new.tick(&mut other);
        assert_eq!(other.len(), world.len());
    }
}

#[test]
fn a_discarded_system_leaves_no_state_behind() {
    fn idle(_: Local<Seen>, _: EventReader<Gift>) {}
    let after = |mut schedule: Schedule| {
        let mut world = World::new();
        world.outbox().send(Gift(0));
        (0..4).for_each(|_| _ = schedule.tick(&mut world));
        hash(&loaded(&saved(&world), &Schema::new().event::<Gift>().discard("idle")))
    };
    assert_eq!(after(Schedule::new().add(idle.run_if(every(2)))), after(Schedule::new()));
}

#[test]
fn a_local_is_migrated_like_a_resource() {
    #[derive(Resource, Default, Serialize, Deserialize)]
    #[resource(name = "Seen", version = 2)]
    struct Diary(String);
    fn old(mut seen: Local<Seen>) {
        seen.0 = 8;
    }
    fn new(diary: Local<Diary>, mut commands: Commands) {
        commands.spawn(text(&diary.0));
    }
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(old));
    schedule.tick(&mut world);
    let schema = Schema::new().resource::<Diary>().rename("old", "new");
    let mut world = loaded(&saved(&world), &schema.migrate(1, |it: u64| Diary(it.to_string())));
    Schedule::new().add(new).tick(&mut world);
    assert_eq!(world.query::<&Text>().iter().next(), Some(&text(8)));
}
