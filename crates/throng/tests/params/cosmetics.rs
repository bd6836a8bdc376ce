use throng::prelude::*;
use throng::{Cosmetic, CosmeticOf, Single};

use crate::support::*;

#[derive(Component, Debug, PartialEq)]
struct Sprite(u32);

#[test]
fn an_id_that_a_replay_spawns_again_has_none_of_the_old_cosmetics() {
    let mut world = World::new();
    let kept = world.spawn(Health(1));
    let snapshot = world.snapshot().unwrap();
    let lost = world.spawn(Health(2));
    let sparks = [kept, lost].map(|owner| {
        world.insert_cosmetic(owner, Sprite(1)).unwrap();
        world.cosmetic().spawn(CosmeticOf(owner))
    });
    world.restore(&snapshot).unwrap();
    assert_eq!(world.spawn(Health(3)), lost);
    assert_eq!([kept, lost].map(|it| world.get_cosmetic(it)), [Some(&Sprite(1)), None]);
    assert_eq!(sparks.map(|it| world.cosmetic().contains(it)), [true, false]);
}

#[test]
fn the_handles_of_one_world_are_dead_in_the_other() {
    let mut world = World::new();
    let (unit, spark) = (world.spawn(()), world.cosmetic().spawn_batch([(); 3])[2]);
    assert!(spark.is_cosmetic() && !unit.is_cosmetic() && !Entity::DANGLING.is_cosmetic());
    assert_eq!(world.cosmetic().despawn(unit), Err(EntityError::NotAlive(unit)));
    assert_eq!(world.insert_cosmetic(spark, Sprite(0)), Err(EntityError::NotAlive(spark)));
}

#[test]
fn the_simulation_is_refused_by_name() {
    fn peek(_: Cosmetic<Query<&Sprite>>) {}
    fn ask(_: Cosmetic<Res<Log>>) -> bool {
        true
    }
    fn sneak(mut commands: Commands) {
        commands.queue(|world| _ = world.cosmetic());
    }
    #[derive(Component)]
    #[component(on_add = |world: &mut DeferredWorld, it| _ = world.get_cosmetic::<Sprite>(it))]
    struct Nosy;

    let tick = |mut schedule: Schedule| _ = schedule.tick(&mut World::new());
    assert_panics(&["peek", "Sprite", "read_only"], || tick(Schedule::new().add(peek)));
    assert_panics(&["ask", "Log", "read_only"], || tick(Schedule::new().add((|| {}).run_if(ask))));
    assert_panics(&["sneak", "read_only"], || tick(Schedule::new().add(sneak)));
    assert_panics(&["cosmetics.rs", "read_only"], || World::new().spawn(Nosy));
}

#[test]
fn other_mistakes_name_their_fix() {
    let mut world = World::new();
    let (unit, spark) = (world.spawn(()), world.cosmetic().spawn(()));
    assert_panics(&["CosmeticOf", "World::cosmetic"], || world.spawn(CosmeticOf(unit)));
    assert_panics(&["CosmeticOf", "ChildOf"], || world.cosmetic().spawn(CosmeticOf(spark)));
    assert_panics(&["has none of its own"], || _ = world.cosmetic().cosmetic());
    assert_panics(&["nests"], || Schedule::read_only().add(|_: Cosmetic<Cosmetic<Commands>>| {}));
    let mut render = Schedule::read_only().add(|_: Cosmetic<Res<Log>>| {});
    assert_panics(&["Log", "cosmetic().insert_resource"], || _ = render.tick(&mut logging_world()));
    *world.cosmetic() = World::new();
    assert_panics(&["replaced", "clear"], || _ = world.cosmetic());
}

#[test]
fn commands_reach_one_companion_in_their_order_and_a_dead_owner_is_reported() {
    let mut world = World::new();
    let [unit, dead] = [(); 2].map(|()| world.spawn(()));
    world.despawn(dead).unwrap();
    let first = move |mut commands: Cosmetic<Commands>| {
        commands.insert(unit, (Sprite(1), Health(1)));
        commands.insert(dead, Sprite(1));
        commands.spawn(CosmeticOf(dead));
    };
    let second = move |mut commands: Cosmetic<Commands>| {
        commands.remove::<Health>(unit);
        commands.insert(unit, Sprite(2));
    };
    let mut render = Schedule::read_only().add(first).add(second);
    for _ in 0..2 {
        assert_eq!(render.tick(&mut world).commands.skipped().len(), 1);
        assert_eq!(world.get_cosmetic(unit), Some(&Sprite(2)));
        assert_eq!((world.get_cosmetic::<Health>(unit), world.len()), (None, 1));
        assert_eq!(world.cosmetic().len(), 1);
    }
}

#[test]
fn a_rollback_is_no_change_to_them() {
    fn watch(changed: Cosmetic<Query<(), Changed<Sprite>>>, mut log: Cosmetic<ResMut<Log>>) {
        log.0.push(changed.count() as u64);
    }
    fn write(mut sprite: Cosmetic<Single<&mut Sprite>>) {
        sprite.0 += 1;
    }
    let mut world = World::new();
    world.cosmetic().insert_resource(Log::default());
    let (spark, snapshot) = (world.cosmetic().spawn(Sprite(0)), world.snapshot().unwrap());
    let is_third = |log: Cosmetic<Res<Log>>| log.0.len() == 3;
    let mut render = Schedule::read_only().add(watch).add(write.run_if(is_third));
    for frame in 0..7 {
        if frame == 5 {
            world.cosmetic().get_mut::<Sprite>(spark).unwrap().0 += 1;
        }
        render.tick(&mut world);
        world.restore(&snapshot).unwrap();
    }
    assert_eq!(log(world.cosmetic()), [1, 0, 0, 1, 0, 1, 0]);
}

#[test]
fn events_and_parallel_commands_stay_in_the_cosmetic_world() {
    fn emit(
        mut units: Query<Entity>,
        mut commands: Cosmetic<Commands>,
        mut pings: Cosmetic<EventWriter<Ping>>,
    ) {
        units.par_for_each_with((&mut commands, &mut pings), |(commands, pings), unit| {
            commands.spawn(CosmeticOf(unit));
            pings.send(Ping(unit.index().into()));
        });
    }
    fn receive(mut pings: Cosmetic<EventReader<Ping>>, mut log: Cosmetic<ResMut<Log>>) {
        log.0.extend(pings.read().map(|it| it.0));
    }
    let mut world = World::new();
    world.spawn_batch([Health(1); 600]);
    world.cosmetic().insert_resource(Log::default());
    let hash = world.state_hash();
    on_threads(3, || _ = Schedule::read_only().add(emit).add(receive).tick(&mut world));
    assert!(log(world.cosmetic()).iter().copied().eq(0..600));
    assert_eq!((world.state_hash(), world.cosmetic().len()), (hash, 600));
    world.clear();
    assert!(world.cosmetic().is_empty());
}

#[test]
fn an_ended_entity_runs_its_hooks_and_takes_its_children_along() {
    #[derive(Component)]
    #[component(on_remove = |world: &mut DeferredWorld, _, _: &Bomb| _ = world.commands().spawn(Sprite(9)))]
    struct Bomb;

    let mut world = World::new();
    let ship = world.spawn(());
    let turret = world.spawn(ChildOf(ship));
    world.insert_cosmetic(turret, Bomb).unwrap();
    let smoke = world.cosmetic().spawn(CosmeticOf(turret));
    world.cosmetic().spawn((ChildOf(smoke), CosmeticOf(ship)));
    world.cosmetic().spawn(ChildOf(smoke));
    world.despawn(ship).unwrap();
    assert_eq!(world.cosmetic().query::<Option<&Sprite>>().single().unwrap(), Some(&Sprite(9)));
}

#[test]
fn a_new_owner_replaces_the_old_one() {
    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn(()));
    let [moved, freed] = [(); 2].map(|()| world.cosmetic().spawn(CosmeticOf(old)));
    world.cosmetic().insert(moved, CosmeticOf(new)).unwrap();
    world.cosmetic().remove::<CosmeticOf>(freed).unwrap();
    world.despawn(old).unwrap();
    assert_eq!(world.cosmetic().len(), 2);
    world.despawn(new).unwrap();
    assert_eq!([moved, freed].map(|it| world.cosmetic().contains(it)), [false, true]);
}

#[test]
fn a_write_through_a_look_up_changes_one_companion() {
    fn watch(changed: Cosmetic<Query<(), Changed<Sprite>>>, mut log: Cosmetic<ResMut<Log>>) {
        log.0.push(changed.count() as u64);
    }
    let mut world = World::new();
    world.cosmetic().insert_resource(Log::default());
    let units = world.spawn_batch([(); 10]);
    units.iter().for_each(|&it| world.insert_cosmetic(it, Sprite(0)).unwrap());
    let mut render = Schedule::read_only().add(watch);
    render.tick(&mut world);
    world.get_cosmetic_mut::<Sprite>(units[3]).unwrap().0 = 1;
    render.tick(&mut world);
    assert_eq!(log(world.cosmetic()), [10, 1]);
}

#[test]
fn an_app_keeps_them_out_of_its_saves_and_tracks_them() {
    fn dress(units: Query<Entity>, mut commands: Cosmetic<Commands>) {
        units.iter().for_each(|unit| commands.insert(unit, Sprite(1)));
    }
    fn watch(sprites: Cosmetic<throng::Changes<&Sprite>>, mut counts: NonSend<Vec<[usize; 2]>>) {
        counts.push([sprites.entered().count(), sprites.left().count()]);
    }
    let (mut app, mut counts) = (App::new(), Vec::<[usize; 2]>::new());
    app.add_systems(Frame, (dress, watch));
    let unit = app.world_mut().spawn(());
    (0..2).for_each(|_| _ = app.frame_with(&mut counts));
    #[cfg(feature = "serde")]
    {
        let mut save = Vec::new();
        app.save(&mut save).unwrap();
        assert_eq!(throng::SaveContents::read(&*save).unwrap().entities().len(), 1);
    }
    app.world_mut().despawn(unit).unwrap();
    app.frame_with(&mut counts);
    assert_eq!(counts, [[0, 0], [1, 0], [0, 1]]);
}
