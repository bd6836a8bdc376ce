//! Adding plugins once, and their dependencies.

use throng::prelude::*;

use crate::support::{Log, Number, Score, check_panic};
use crate::tuples::say;

/// Counts how often it is built.
fn base(app: &mut App) {
    app.init_resource::<Score>().world_mut().resource_mut::<Score>().0 += 1;
}

fn dependent(app: &mut App) {
    app.require_plugin(base);
}

struct Start(u32);

impl Plugin for Start {
    fn build(&self, app: &mut App) {
        app.insert_resource(Score(self.0));
    }
}

struct Named(&'static str);

impl Plugin for Named {
    fn build(&self, app: &mut App) {
        app.world_mut().spawn(());
    }

    fn name(&self) -> &str {
        self.0
    }
}

fn score(app: &App) -> u32 {
    app.world().resource::<Score>().0
}

#[test]
fn a_plugin_that_is_added_twice_is_refused_by_name() {
    check_panic(&["plugins::base", "twice"], || _ = App::new().add_plugin(base).add_plugin(base));
    check_panic(&["Start", "twice"], || _ = App::new().add_plugin(Start(1)).add_plugin(Start(2)));
    check_panic(&["`mod`"], || _ = App::new().add_plugin(Named("mod")).add_plugin(Named("mod")));
    check_panic(&["base", "twice"], || {
        App::new().add_plugin(dependent).add_plugin(base).add_plugin(base);
    });
}

#[test]
fn closures_and_plugins_with_names_of_their_own_are_not_duplicates() {
    let mut app = App::new();
    app.add_plugin(Named("one")).add_plugin(Named("two"));
    app.add_plugin(|app: &mut App| _ = app.world_mut().spawn(()));
    app.add_plugin(|app: &mut App| _ = app.world_mut().spawn(()));
    assert_eq!(app.world().len(), 4);
    assert!(app.has_plugin(&Named("one")) && !app.has_plugin(&Named("three")));
}

#[test]
fn a_dependency_is_built_once_in_any_order() {
    assert_eq!(score(App::new().add_plugin(dependent)), 1);
    assert_eq!(score(App::new().add_plugin(dependent).add_plugin(base)), 1);
    assert_eq!(score(App::new().add_plugin(base).add_plugin(dependent)), 1);
}

#[test]
fn plugins_may_depend_on_each_other() {
    fn hen(app: &mut App) {
        app.require_plugin(egg).world_mut().spawn(());
    }
    fn egg(app: &mut App) {
        app.require_plugin(hen).world_mut().spawn(());
    }
    assert_eq!(App::new().add_plugin(hen).world().len(), 2);
}

#[test]
fn settings_that_come_too_late_are_refused() {
    fn level(app: &mut App) {
        app.require_plugin(Start(1));
    }
    assert_eq!(score(App::new().add_plugin(Start(2)).add_plugin(level)), 2);
    check_panic(&["Start", "level", "before"], || {
        App::new().add_plugin(level).add_plugin(Start(2));
    });
}

#[test]
fn frames_see_the_simulation_and_leave_it_alone() {
    let mut app = App::new();
    app.add_systems(Tick, |mut commands: Commands| _ = commands.spawn(Number(1)));
    app.add_systems(Frame, |all: Query<&Number>, mut seen: NonSend<usize>| *seen += all.count());
    app.tick();
    let (hash, mut seen) = (app.world().state_hash(), 0_usize);
    app.frame_with(&mut seen);
    app.frame_with(&mut seen);
    assert_eq!((seen, app.world().state_hash()), (2, hash));
    check_panic(&["read-only"], || _ = app.add_systems(Frame, |_: Query<&mut Number>| {}));
}

#[test]
fn a_schedule_of_an_app_can_be_timed() {
    let mut app = App::new();
    app.add_systems(Tick, say(&Log::new(), "a")).edit_schedule(Tick, Schedule::timed);
    assert_eq!(app.tick().systems[0].name, "a");
}
