//! Systems of one name in several plugins keep their own state, in any order of adding.

use throng::prelude::*;

use crate::support::Log;

/// The same function under the same name in each plugin, counting in steps of `N`.
struct Counter<const N: u32>(Log<u32>);

fn count(step: u32, log: &Log<u32>) -> impl FnMut(Local<u32>) + Send + use<> {
    let log = log.clone();
    move |mut total| {
        *total += step;
        log.push(*total);
    }
}

impl<const N: u32> Plugin for Counter<N> {
    fn build(&self, app: &mut App) {
        app.add_systems(Tick, (count(N, &self.0), count(10 * N, &self.0).named("update")));
    }
}

fn saved(app: &App) -> Vec<u8> {
    let mut save = Vec::new();
    app.save(&mut save).unwrap();
    save
}

fn tick(app: &mut App, log: &Log<u32>) -> Vec<u32> {
    log.take();
    app.tick();
    let mut totals = log.take();
    totals.sort_unstable();
    totals
}

#[test]
fn the_order_of_plugins_changes_no_key() {
    let (log, mut first, mut second) = (Log::new(), App::new(), App::new());
    first.add_plugin(Counter::<1>(log.clone())).add_plugin(Counter::<3>(log.clone())).tick();
    second.add_plugin(Counter::<3>(log.clone())).add_plugin(Counter::<1>(log.clone())).tick();
    assert_eq!(first.world().state_hash(), second.world().state_hash());
    assert_eq!(saved(&first), saved(&second));

    let (save, snapshot) = (saved(&first), first.snapshot().unwrap());
    second.tick();
    second.load(&save[..]).unwrap();
    assert_eq!(tick(&mut second, &log), [2, 6, 20, 60]);
    second.restore(&snapshot).unwrap();
    assert_eq!(tick(&mut second, &log), [2, 6, 20, 60]);
}

#[test]
fn a_new_plugin_takes_nothing_from_an_old_one() {
    let (log, mut old, mut new) = (Log::new(), App::new(), App::new());
    old.add_plugin(Counter::<1>(log.clone())).tick();
    new.add_plugin(Counter::<3>(log.clone())).add_plugin(Counter::<1>(log.clone()));
    new.load(&saved(&old)[..]).unwrap();
    assert_eq!(tick(&mut new, &log), [2, 3, 20, 30]);
}

#[test]
fn a_system_that_moves_from_a_schedule_into_a_plugin_keeps_its_state() {
    let (log, mut world, mut app, mut save) = (Log::new(), World::new(), App::new(), Vec::new());
    Schedule::new().add(count(1, &log)).add(count(10, &log).named("update")).tick(&mut world);
    world.save(&mut save).unwrap();
    app.add_plugin(Counter::<1>(log.clone())).load(&save[..]).unwrap();
    assert_eq!(tick(&mut app, &log), [2, 20]);
}

fn update(mut total: Local<u32>, mut seen: NonSend<Vec<u32>>) {
    *total += 1;
    seen.push(*total);
}

mod one {
    pub fn plugin(app: &mut throng::App) {
        app.add_systems(throng::Tick, super::update);
    }
}

mod two {
    pub fn plugin(app: &mut throng::App) {
        app.add_systems(throng::Tick, super::update);
    }
}

#[test]
fn functions_that_are_all_called_plugin_go_by_their_modules() {
    let (mut old, mut new, mut seen) = (App::new(), App::new(), Vec::<u32>::new());
    old.add_plugin(one::plugin).add_plugin(two::plugin).tick_with(&mut seen);
    new.add_plugin(one::plugin).add_plugin(two::plugin);
    new.edit_schema(|it| it.discard("update@keys::one::keys")).load(&saved(&old)[..]).unwrap();
    new.tick_with(&mut seen);
    assert_eq!(seen, [1, 1, 1, 2]);
}

#[test]
fn plugins_of_one_name_in_two_modules_do_not_clash() {
    macro_rules! modules {
        ($($name:ident)*) => {$(mod $name {
            pub fn setup(app: &mut throng::App) {
                app.add_systems(throng::Tick, crate::keys::update);
            }
        })*};
    }
    modules!(left right);
    let (mut old, mut new, mut seen) = (App::new(), App::new(), Vec::<u32>::new());
    old.add_plugin(left::setup).tick_with(&mut seen);
    old.add_plugin(right::setup).tick_with(&mut seen);
    new.add_plugin(right::setup).add_plugin(left::setup).load(&saved(&old)[..]).unwrap();
    new.tick_with(&mut seen);
    assert_eq!(seen, [1, 2, 1, 2, 3]);
}

#[test]
fn conditions_that_two_plugins_give_one_set_keep_their_own_counts() {
    struct Every<const N: u64>;
    impl<const N: u64> Plugin for Every<N> {
        fn build(&self, app: &mut App) {
            app.configure_sets(Tick, Set::new("set").run_if(every(N)));
            app.add_systems(Tick, (|| {}).in_set("set"));
        }
    }
    let (mut first, mut second) = (App::new(), App::new());
    first.add_plugin(Every::<2>).add_plugin(Every::<3>);
    second.add_plugin(Every::<3>).add_plugin(Every::<2>);
    (0..2).for_each(|_| _ = (first.tick(), second.tick()));
    assert_eq!(first.world().state_hash(), second.world().state_hash());
}

#[test]
fn one_function_keeps_a_state_for_each_transition() {
    #[derive(States, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Room(u32);
    let log = Log::new();
    let build = |rooms: [u32; 2]| {
        let mut app = App::new();
        for room in rooms {
            app.insert_state(Room(1)).add_systems(OnEnter(Room(room)), count(room, &log));
        }
        app
    };
    let (mut old, mut new) = (build([1, 10]), build([10, 1]));
    old.tick();
    new.load(&saved(&old)[..]).unwrap();
    for (room, total) in [(10, 10), (1, 2)] {
        new.world_mut().resource_mut::<NextState<Room>>().set(Room(room));
        assert_eq!(tick(&mut new, &log), [total]);
    }
}
