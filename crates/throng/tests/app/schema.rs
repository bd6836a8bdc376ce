//! What enters an app's schema by itself, and what happens to the rest.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{ComponentDescription, DynamicQuery, FieldType, QueryBuilder, with_query};
use throng::{Cosmetic, ParamSet, Relation, Relations, Single, Sources, SystemParam, Targets};
use throng::{SaveError, SaveFile, Schema};

macro_rules! saved_types {
    ($($(#[$option:meta])* $name:ident: $kind:ident;)*) => {$(
        #[derive($kind, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        $(#[$option])*
        struct $name(u32);
    )*};
}

saved_types! {
    #[require(Required)] #[component(track_added, track_removed)] Queried: Component;
    #[require(Deep)] Required: Component;
    #[require(Queried)] Deep: Component;
    Filtered: Component;
    Excluded: Component;
    Drawn: Component;
    Unnamed: Component;
    Team: SharedComponent;
    Bounds: ChunkComponent;
    Optional: Resource;
    InCondition: Resource;
    Inserted: Resource;
    Memory: Resource;
    Sent: Event;
    Heard: Event;
}

fn game(app: &mut App) {
    type Filter = (With<Filtered>, Without<Excluded>, With<PerChunk<Bounds>>);
    app.insert_resource(Inserted(1))
        .add_systems(
            Tick,
            |_: Query<(&Queried, &Shared<Team>), Filter>, _: Option<Res<Optional>>| {},
        )
        .add_systems(
            Tick,
            (|_: EventWriter<Sent>, _: EventReader<Heard>| {}, remember).in_set("set"),
        )
        .configure_sets(Tick, Set::new("set").run_if(|_: Option<Res<InCondition>>| true))
        .add_systems(Frame, |_: Query<&Drawn>| {});
}

fn remember(mut memory: Local<Memory>) {
    memory.0 += 1;
}

fn saved(app: &App) -> Vec<u8> {
    let mut save = Vec::new();
    app.save(&mut save).unwrap();
    save
}

#[test]
fn whatever_a_system_names_is_saved_and_loaded() {
    let (mut app, mut loaded) = (App::new(), App::new());
    app.add_plugin(game).tick();
    let world = app.world_mut();
    world.spawn((Queried(1), Filtered(2), Excluded(3), Drawn(4), Shared(Team(5))));
    world.spawn(PerChunk::<Bounds>::new());
    let gone = world.spawn(Queried(6));
    world.despawn(gone).unwrap();
    world.insert_resource(Optional(7));
    world.insert_resource(InCondition(8));
    world.outbox().send(Sent(9));
    world.outbox().send(Heard(10));

    loaded.add_plugin(game).load(&saved(&app)[..]).unwrap();
    assert_eq!(loaded.world().state_hash().unwrap(), app.world().state_hash().unwrap());
    assert_eq!(loaded.world().query::<&Deep>().count(), 1);
}

#[test]
fn relations_reach_the_schema_through_parameters_terms_and_filters() {
    saved_types! { Likes: Relation; Owes: Relation; Knows: Relation; Fears: Relation; }
    fn social(app: &mut App) {
        app.add_systems(Tick, |_: Relations<Likes>, _: Relations<ChildOf>| {});
        app.add_systems(Tick, |_: Query<Targets<Owes>, With<Sources<Knows>>>| {});
    }
    let (mut app, mut loaded) = (App::new(), App::new());
    let world = app.add_plugin(social).world_mut();
    let ann = world.spawn(());
    let bob = world.spawn(ChildOf(ann));
    world.relate(ann, Likes(1), bob).unwrap();
    world.relate(ann, Owes(2), bob).unwrap();
    world.relate(ann, Knows(3), bob).unwrap();
    loaded.add_plugin(social).load(&saved(&app)[..]).unwrap();
    assert_eq!(loaded.world().state_hash().unwrap(), app.world().state_hash().unwrap());

    app.world_mut().relate(bob, Fears(4), ann).unwrap();
    let message = app.save(Vec::new()).unwrap_err().to_string();
    assert!(message.ends_with(":\n    app.register_relation::<Fears>();"), "{message}");
    let save = saved(app.register_relation::<Fears>());
    loaded.register_relation::<Fears>().load(&save[..]).unwrap();
    assert!(loaded.world().relations::<Fears>().sources(ann).eq([bob]));
}

#[test]
fn a_mod_brings_its_run_time_components() {
    let mana = ComponentDescription::new("Mana").field("now", FieldType::U8, 9);
    let (mut app, mut foreign) = (App::new(), Schema::new());
    let component = foreign.define(&mana).unwrap();
    let wizard = app.world_mut().spawn(());
    app.world_mut().insert_by_name(&foreign, wizard, "Mana", ()).unwrap();
    let message = app.save(Vec::new()).unwrap_err().to_string();
    assert!(message.contains("app.define_component(") && message.contains("`Mana`"), "{message}");

    assert_eq!(app.define_component(&mana).unwrap(), component);
    let other = ComponentDescription::new("Mana").field("left", FieldType::U8, 0);
    assert!(app.define_component(&other).is_err());
    let save = saved(&app);

    // A run-time query names its components as any other does.
    let (mut loaded, query) = (App::new(), QueryBuilder::new().read(component).build().unwrap());
    loaded.add_systems(Tick, with_query(query, |_: DynamicQuery| {})).load(&save[..]).unwrap();
    assert_eq!(loaded.world().get_value(wizard, "Mana", "now").unwrap().as_u64(), Some(9));

    let mut mismatched = App::new();
    mismatched.define_component(&other).unwrap();
    mismatched.restore(&app.snapshot().unwrap()).unwrap();
    assert!(matches!(mismatched.save(Vec::new()), Err(SaveError::NotInSchema(_))));
}

#[test]
fn wrapped_parameters_name_their_types_too() {
    #[derive(SystemParam)]
    struct Wrapped<'a> {
        _both: ParamSet<'a, (Query<'a, &'static Drawn>, Option<Res<'a, Optional>>)>,
    }
    let mut app = App::new();
    app.add_systems(Tick, |_: Wrapped, _: Single<&Filtered>| {});
    app.world_mut().spawn((Drawn(1), Filtered(2)));
    app.world_mut().insert_resource(Optional(3));
    app.save(Vec::new()).unwrap();
}

#[test]
fn what_only_frames_keep_stays_out_of_the_schema() {
    mod other {
        #[derive(throng::Resource, Default)]
        pub struct Memory;
        #[derive(throng::Component)]
        pub struct Drawn;
    }
    let mut app = App::new();
    app.add_plugin(game)
        .add_systems(Frame, |_: Local<other::Memory>, _: Cosmetic<Query<&other::Drawn>>| {});
    app.tick();
    app.frame();
    app.world_mut().cosmetic().spawn(other::Drawn);
    app.save(Vec::new()).unwrap();
}

#[test]
fn a_schedule_gives_its_types_to_a_plain_schema() {
    let (mut world, mut save) = (World::new(), Vec::new());
    let mut schedule = Schedule::new().add((remember, |_: Query<&Drawn>| {}));
    world.spawn(Drawn(1));
    schedule.tick(&mut world);
    world.save(&mut save).unwrap();
    assert!(
        Schema::new()
            .component::<Drawn>()
            .check(&world)
            .unwrap_err()
            .to_string()
            .contains("Memory")
    );
    let mut loaded = World::new();
    loaded.load(&save[..], &Schema::new().schedule(&schedule)).unwrap();
    assert_eq!(loaded.state_hash().unwrap(), world.state_hash().unwrap());
}

#[test]
fn a_save_that_would_not_load_is_refused_with_the_lines_to_add() {
    let mut app = App::new();
    app.world_mut().spawn((Unnamed(1), Shared(Team(2))));
    app.world_mut().insert_resource(Optional(3));
    app.world_mut().outbox().send(Sent(4));

    let mut written = Vec::new();
    let message = app.save(&mut written).unwrap_err().to_string();
    for line in [
        "app.register_component::<Unnamed>();",
        "app.register_component::<Shared<Team>>();",
        "app.register_resource::<Optional>();",
        "app.register_event::<Sent>();",
    ] {
        assert!(message.contains(line), "{line} is missing from {message}");
    }
    assert!(written.is_empty());
    let path = std::env::temp_dir().join(format!("throng-app-{}.save", std::process::id()));
    let error = SaveFile::create(&path).unwrap().write(app.world()).unwrap_err();
    assert!(matches!(error, SaveError::NotInSchema(_)) && !path.exists());

    app.register_component::<Unnamed>().register_component::<Shared<Team>>();
    let save = saved(app.register_resource::<Optional>().register_event::<Sent>());
    app.load(&save[..]).unwrap();
}

#[test]
fn what_a_save_would_not_hold_needs_no_entry() {
    #[derive(Resource)]
    #[resource(transient)]
    struct Window;
    let mut app = App::new();
    let gone = app.world_mut().spawn(Unnamed(1));
    app.world_mut().despawn(gone).unwrap();
    app.world_mut().insert_resource(Window);
    app.world_mut().outbox().send(Sent(2));
    (0..3).for_each(|_| _ = app.tick());
    App::new().load(&saved(&app)[..]).unwrap();
}

#[derive(States, Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Screen {
    Menu,
    Match(u8),
}

#[test]
fn a_plugin_renames_and_migrates_its_states() {
    #[derive(States, Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[resource(name = "Place", version = 2)]
    struct Room(u8);

    let (mut old, mut new) = (App::new(), App::new());
    old.insert_state(Screen::Match(4)).tick();
    old.world_mut().spawn(DespawnOnExit(Screen::Match(4)));
    old.world_mut().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    new.insert_state(Room(9)).edit_schema(|it| it.rename("Screen", "Place"));
    new.migrate_state(1, |old| if let Screen::Match(map) = old { Room(map) } else { Room(0) });
    new.load(&saved(&old)[..]).unwrap();
    assert_eq!((new.world().resource::<State<Room>>().get(), new.world().len()), (&Room(4), 1));
    new.tick();
    assert_eq!((new.world().resource::<State<Room>>().get(), new.world().len()), (&Room(0), 0));
}

#[test]
fn a_state_that_the_save_lacks_starts_anew_and_a_failed_load_leaves_it_alone() {
    let mut app = App::new();
    app.insert_state(Screen::Menu);
    app.add_systems(OnEnter(Screen::Menu), |mut it: Commands| _ = it.spawn(())).tick();
    assert!(app.load(&b"junk"[..]).is_err());
    app.tick();
    assert_eq!(app.world().len(), 1);
    app.load(&saved(&App::new())[..]).unwrap();
    assert_eq!(app.world().len(), 0);
    (0..2).for_each(|_| _ = app.tick());
    assert_eq!(app.world().len(), 1);
}

#[test]
fn a_fresh_app_refuses_a_local_of_another_type_when_it_loads() {
    let (mut old, mut new) = (App::new(), App::new());
    old.add_systems(Tick, (|_: Local<u32>| {}).named("count")).tick();
    new.add_systems(Tick, (|_: Local<bool>| {}).named("count"));
    for _ in 0..2 {
        assert!(new.load(&saved(&old)[..]).unwrap_err().to_string().contains("`count`"));
    }
}
