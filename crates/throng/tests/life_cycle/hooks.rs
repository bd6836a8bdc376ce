use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use throng::prelude::*;
use throng::{CommandKind, MAX_HOOK_DEPTH};

#[derive(Resource, Clone, Default, Hash)]
#[resource(transient)]
struct Log(Vec<String>);

#[derive(Component, Clone, Hash)]
#[component(on_add = added, on_replace = replaced, on_remove = removed)]
struct Name(String);

fn name(text: &str) -> Name {
    Name(text.to_owned())
}

fn note(world: &mut DeferredWorld, what: &str, entity: Entity) {
    let now = world.get::<Name>(entity).map_or("-", |it| &it.0).to_owned();
    world.resource_mut::<Log>().0.push(format!("{what} {entity} now {now}"));
}

fn added(world: &mut DeferredWorld, entity: Entity) {
    note(world, "add", entity);
}

fn replaced(world: &mut DeferredWorld, entity: Entity, old: &Name) {
    note(world, &format!("replace {}", old.0), entity);
}

fn removed(world: &mut DeferredWorld, entity: Entity, old: &Name) {
    note(world, &format!("remove {}", old.0), entity);
}

fn world() -> World {
    let mut world = World::new();
    world.insert_resource(Log::default());
    world
}

fn log(world: &mut World) -> Vec<String> {
    world.check_invariants();
    std::mem::take(&mut world.resource_mut::<Log>().0)
}

fn panic_of(run: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(run)).unwrap_err();
    let literal = payload.downcast_ref::<&str>().map(|it| it.to_string());
    literal.or(payload.downcast_ref::<String>().cloned()).unwrap()
}

#[test]
fn an_immediate_call_runs_its_hooks_before_it_returns_also_on_a_known_transition() {
    let mut world = world();
    for generation in 1..=3 {
        let entity = world.spawn(name("a"));
        world.insert(entity, name("b")).unwrap();
        world.remove::<Name>(entity).unwrap();
        world.insert(entity, name("c")).unwrap();
        assert_eq!(world.take::<Name>(entity).unwrap().0, "c");
        world.insert(entity, name("d")).unwrap();
        world.despawn(entity).unwrap();
        let expected = [
            "add # now a",
            "replace a # now b",
            "remove b # now -",
            "add # now c",
            "remove c # now -",
            "add # now d",
            "remove d # now -",
        ];
        assert_eq!(log(&mut world), expected.map(|it| it.replace('#', &format!("0v{generation}"))));
    }
}

#[test]
fn folded_commands_fire_once_each_and_see_the_state_after_the_batch() {
    let (mut world, mut commands) = (world(), CommandBuffer::new());
    let [first, second] = ["a", "x"].map(|it| commands.spawn(name(it)));
    commands.insert(first, name("b"));
    commands.despawn(second);
    commands.remove::<Name>(first);
    commands.insert(first, name("c"));
    assert_eq!(commands.apply(&mut world).batches(), 1);
    let expected = [
        "add 0v1 now c",
        "add 1v1 now -",
        "replace a 0v1 now c",
        "remove x 1v1 now -",
        "remove b 0v1 now c",
        "add 0v1 now c",
    ];
    assert_eq!(log(&mut world), expected);
}

#[test]
fn batches_of_spawns_selections_prefabs_and_families_fire_for_every_entity() {
    #[derive(Component, Clone)]
    #[component(on_add = |world, entity| note(world, "tag", entity))]
    #[component(on_remove = |world, entity, _| note(world, "untag", entity))]
    struct Tag;

    let mut world = world();
    let all = world.spawn_batch((0..600).map(|_| name("a")));
    world.all::<()>().insert(Tag);
    world.all::<()>().remove::<Tag>();
    assert_eq!(log(&mut world).len(), 3 * 600);

    world.insert(all[1], ChildOf(all[0])).unwrap();
    let prefab = world.prefab(all[0]).unwrap();
    let root = world.instantiate(&prefab, ()).unwrap();
    world.despawn(root).unwrap();
    let expected =
        ["add 600v1 now a", "add 601v1 now a", "remove a 601v1 now -", "remove a 600v1 now -"];
    assert_eq!(log(&mut world), expected);
    assert_eq!(world.all::<()>().despawn(), 600);
    assert_eq!(log(&mut world).len(), 600);
}

#[test]
fn a_restore_and_a_fork_run_no_hook() {
    let mut world = world();
    let entity = world.spawn(name("a"));
    let snapshot = world.snapshot().unwrap();
    world.despawn(entity).unwrap();
    world.spawn(name("b"));
    log(&mut world);
    world.restore(&snapshot).unwrap();
    assert_eq!([log(&mut world.fork().unwrap()), log(&mut world)], [[""; 0]; 2]);
}

#[derive(Component)]
#[component(on_add = burn_down)]
struct Fuse(usize);

fn burn_down(world: &mut DeferredWorld, entity: Entity) {
    if let Some(left) = world.get::<Fuse>(entity).unwrap().0.checked_sub(1) {
        world.commands().spawn(Fuse(left));
    }
}

#[test]
fn the_commands_of_hooks_play_in_the_same_sync_point_and_are_in_its_report() {
    #[derive(Component)]
    #[component(on_add = |world, _| world.commands().despawn(Entity::DANGLING))]
    struct Dud;

    let mut world = world();
    world.spawn(Dud);
    let mut schedule =
        Schedule::new().add(|mut commands: Commands| _ = commands.spawn((Fuse(3), Dud)));
    let report = &schedule.tick(&mut world).commands;
    assert_eq!((report.applied(), report.batches()), (4, 4));
    assert!(report.skipped().iter().map(|it| it.kind).eq([CommandKind::Despawn]));
    assert_eq!((world.len(), world.stats().sync_points), (5, 1));
}

#[test]
fn a_hook_that_feeds_itself_ends_at_the_stated_depth() {
    fn light(mut commands: Commands) {
        commands.spawn(Fuse(usize::MAX));
    }
    let mut world = world();
    world.spawn(Fuse(MAX_HOOK_DEPTH));
    assert_eq!(world.all::<()>().despawn(), MAX_HOOK_DEPTH + 1);

    let message = panic_of(|| _ = Schedule::new().add(light).tick(&mut world));
    assert!(
        ["Fuse` feeds itself", "::light`", "send an event"].iter().all(|it| message.contains(it)),
        "{message}"
    );
    assert_eq!(world.all::<()>().despawn(), MAX_HOOK_DEPTH + 1);
    world.spawn(Fuse(2));
    assert_eq!(world.len(), 3);
}

#[test]
fn a_hook_that_multiplies_ends_before_the_memory_does() {
    #[derive(Component)]
    #[component(on_add = |world, _| (0..33).for_each(|_| _ = world.commands().spawn(Hydra)))]
    struct Hydra;

    let mut world = world();
    assert!(panic_of(|| _ = world.spawn(Hydra)).contains("Hydra` feeds itself"));
    assert!(world.len() < 1_300_000);
}

#[test]
fn a_panicking_hook_stops_no_other_and_loses_no_value() {
    #[derive(Component)]
    #[component(track_removed, on_remove = explode)]
    struct Bomb(#[expect(dead_code)] Arc<()>);

    fn explode(world: &mut DeferredWorld, _: Entity, _: &Bomb) {
        world.commands().spawn(());
        panic!("bang");
    }

    let (mut world, count) = (world(), Arc::new(()));
    let mut removals = world.event_cursor::<Removed<Bomb>>();
    world.spawn_batch([(); 2].map(|()| (Bomb(count.clone()), name("a"))));
    log(&mut world);
    assert_eq!(panic_of(|| world.clear()), "bang");
    assert_eq!((log(&mut world).len(), world.len()), (2, 0));
    assert_eq!((removals.reader(&world).read().count(), Arc::strong_count(&count)), (2, 3));
    drop((world, removals));
    assert_eq!(Arc::strong_count(&count), 1);
}
