//! Hooks, states, relations and cosmetics, when one sets off another.

use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::{SaveError, SnapshotError, prelude::*};

use crate::game::*;

fn panic_of(action: impl FnOnce()) -> String {
    let panic = catch_unwind(AssertUnwindSafe(action)).expect_err("it should panic");
    panic.downcast_ref::<String>().cloned().unwrap_or_default()
}

#[test]
fn a_state_ends_with_its_riders_their_cosmetics_and_what_their_hooks_spawn_for_it() {
    let mut app = game();
    let world = app.world_mut();
    let [horse, knight] = [world.spawn(DespawnOnExit(Screen::Match)), world.spawn(Health(4))];
    world.relate(knight, Rides(0), horse).unwrap();
    world.insert_cosmetic(knight, Armor(1)).unwrap();
    go_to(&mut app, Screen::Menu);
    app.tick();
    assert_eq!(app.world().resource::<Census>().living, 0);
    assert_eq!([app.world().len(), app.world_mut().cosmetic().len()], [0, 0]);
}

#[test]
fn a_hook_that_keeps_an_ended_state_alive_is_stopped() {
    #[derive(Component)]
    #[component(on_remove = regrow)]
    struct Hydra;

    fn regrow(world: &mut DeferredWorld, _: Entity, _: &Hydra) {
        world.commands().spawn((Hydra, DespawnOnExit(Screen::Match)));
    }

    let mut app = game();
    app.world_mut().spawn((Hydra, DespawnOnExit(Screen::Match)));
    go_to(&mut app, Screen::Menu);
    let message = panic_of(|| _ = app.tick());
    assert!(message.contains("`DespawnOnExit(Match)`"), "{message}");
}

#[test]
fn a_tracked_state_has_changed_once_after_each_transition() {
    let mut app = game();
    let mark = |mut commands: Commands| _ = commands.spawn(());
    app.add_systems(Tick, mark.run_if(resource_changed::<State<Screen>>)).tick();
    go_to(&mut app, Screen::Menu);
    for marks in [1, 2, 2, 2] {
        app.tick();
        assert_eq!(app.world().len(), marks);
    }
}

#[test]
fn an_error_on_entering_a_state_leaves_a_whole_tick() {
    fn open_menu(mut commands: Commands) -> Result<(), &'static str> {
        commands.spawn(DespawnOnExit(Screen::Menu));
        Err("no font")
    }

    let mut app = game();
    go_to(app.add_systems(OnEnter(Screen::Menu), open_menu), Screen::Menu);
    let message = panic_of(|| _ = app.tick());
    assert!(message.contains("open_menu") && message.contains("no font"), "{message}");
    let save = saved(&app);
    app.load(&save[..]).unwrap();
    app.tick();
    assert_eq!(app.world().len(), 1);
}

#[test]
fn a_hook_that_panics_as_a_state_ends_leaves_the_app_usable() {
    #[derive(Component)]
    #[component(on_remove = explode)]
    struct Bomb;

    fn explode(_: &mut DeferredWorld, bomb: Entity, _: &Bomb) {
        panic!("{bomb} explodes");
    }

    let mut app = game();
    let snapshot = app.snapshot().unwrap();
    let bomb = app.world_mut().spawn((Bomb, DespawnOnExit(Screen::Match)));
    app.world_mut().insert_cosmetic(bomb, Armor(1)).unwrap();
    go_to(&mut app, Screen::Menu);
    assert!(panic_of(|| _ = app.tick()).contains("explodes"));
    assert!(app.world_mut().cosmetic().is_empty());
    app.restore(&snapshot).unwrap();
    app.tick();
    assert_eq!(app.world().resource::<State<Screen>>().get(), &Screen::Match);
}

#[test]
fn the_hooks_of_an_immediate_call_cannot_copy_or_replace_half_a_change() {
    #[derive(Component)]
    #[component(on_add = autosave)]
    struct Checkpoint;

    fn autosave(world: &mut DeferredWorld, _: Entity) {
        assert_eq!(world.snapshot().unwrap_err(), SnapshotError::MidTick);
        assert!(matches!(world.save(Vec::new()), Err(SaveError::MidTick)));
        let empty = World::new().snapshot().unwrap();
        let restore = move |it: &mut World| assert!(it.restore(&empty).is_err());
        world.commands().queue(restore);
    }

    let mut app = game();
    app.world_mut().spawn((Checkpoint, Health(1)));
    assert!(app.snapshot().is_ok());
}

#[test]
fn a_cosmetic_prefab_keeps_its_links_into_the_simulation() {
    #[derive(Component, Clone)]
    struct Aim(#[entities] Entity);

    let mut world = World::new();
    let target = world.spawn_batch([(); 10])[9];
    let cosmetic = world.cosmetic();
    let model = cosmetic.spawn(Aim(target));
    let prefab = cosmetic.prefab(model).unwrap();
    let beam = cosmetic.instantiate(&prefab, ()).unwrap();
    assert_eq!(cosmetic.get::<Aim>(beam).unwrap().0, target);
}
