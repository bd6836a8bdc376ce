//! The game with no window: a server that plays straight on, and a client that is disturbed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use macroquad::math::Vec2;
use macroquad::rand::RandGenerator;
use throng::Snapshot;
use throng::prelude::*;

use crate::client::effects::{Debris, Spark};
use crate::client::frame::{FrameInput, UNITS_PER_PIXEL, to_pixels};
use crate::client::physics::Physics;
use crate::client::{self, picking};
use crate::simulation;
use crate::simulation::bodies::{ARENA, Pillar, Point, Position, Radius, Solid};
use crate::simulation::combat::{Death, Hit};
use crate::simulation::items::{CarriedBy, Item};
use crate::simulation::screens::{Input, Screen};
use crate::simulation::teams::{Fighter, Survivors, Wins};

/// Enough for a whole match and the start of the next.
const TICKS: usize = 500;

#[test]
fn a_disturbed_client_keeps_the_hash_of_a_server_on_one_thread() {
    check_disturbed_client(1, 1);
}

#[test]
fn a_disturbed_client_keeps_the_hash_of_a_server_on_three_threads() {
    check_disturbed_client(2, 3);
}

#[test]
fn a_match_has_fights_pick_ups_and_deaths_and_ends_in_the_menu() {
    let mut app = started(server());
    let mut hits = app.world_mut().event_cursor::<Hit>();
    let mut deaths = app.world_mut().event_cursor::<Death>();
    let (mut hit_count, mut death_count, mut bandages_left) = (0, 0, BTreeSet::new());
    let mut holders = BTreeMap::<Entity, BTreeSet<Entity>>::new();
    while app.world().resource::<State<Screen>>().get() == &Screen::Match {
        assert!(app.tick().tick < TICKS as u64, "the match does not end");
        let world = app.world();
        hit_count += hits.reader(world).read().count();
        death_count += deaths.reader(world).read().count();
        for (item, holder) in &world.query::<(Entity, Targets<CarriedBy>)>() {
            holders.entry(item).or_default().extend(holder);
        }
        for fighter in &world.query_filtered::<Entity, With<Fighter>>() {
            let left = world.get_value(fighter, "Bandages", "left").expect("the mod gives them");
            bandages_left.insert(left.as_u64().unwrap());
        }
    }
    assert!(hit_count > 40 && death_count >= 4, "{hit_count} hits, {death_count} deaths");
    assert!(holders.values().any(|all| all.len() > 1), "nobody picked up a dead fighter's sword");
    assert!(bandages_left.into_iter().eq(0..=12), "nobody used all the mod's bandages");
    assert_eq!(app.world().resource::<Wins>().0.iter().sum::<u32>(), 1);
    assert_eq!((app.world().len(), app.world().resource::<Survivors>().counts()), (0, [0, 0]));
}

#[test]
fn a_gem_keeps_up_with_the_fighter_who_holds_its_sword() {
    let mut app = started(server());
    (0..30).for_each(|_| _ = app.tick());
    let world = app.world();
    let carried = world.relations::<CarriedBy>();
    let items = world.query_filtered::<Entity, With<Item>>();
    let gem = items.iter().find(|&item| carried.ancestors(item).count() == 2).unwrap();
    let captain = carried.ancestors(gem).last().unwrap();
    let [gem, captain] = [gem, captain].map(|it| world.get::<Position>(it).unwrap().0);
    assert!(captain.x > 1000, "the captain has not moved");
    assert_eq!(gem - captain, Point { x: 250, y: -120 });
}

#[test]
fn a_click_shows_a_fighter_with_the_mods_component() {
    let mut app = started(client());
    app.tick();
    frame(&mut app, Some(Vec2::new(80.0, 310.0)));
    let lines = picking::describe_picked(app.world_mut()).unwrap();
    for line in ["Bandages: {left: 12}", "Health: {now: 70, most: 70}"] {
        assert!(lines.iter().any(|it| it == line), "{lines:?}");
    }
    frame(&mut app, Some(Vec2::ZERO));
    assert!(picking::describe_picked(app.world_mut()).unwrap().is_empty());
}

#[test]
fn a_body_changes_shape_when_a_rollback_gives_its_id_to_another() {
    let mut app = client();
    let snapshot = app.snapshot().unwrap();
    let pillar = app.world_mut().spawn((Pillar, Radius(400)));
    frame(&mut app, None);
    app.restore(&snapshot).unwrap();
    assert_eq!(app.world_mut().spawn(Item { damage: 1 }), pillar);
    frame(&mut app, None);
}

#[test]
fn debris_leaves_the_physics_world_with_the_match() {
    let mut app = started(client());
    frame(&mut app, None);
    app.world_mut().outbox().send(Death { at: ARENA });
    app.tick();
    frame(&mut app, None);
    assert!(!app.world_mut().cosmetic().query::<&Debris>().is_empty());

    app.world_mut().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    app.tick();
    frame(&mut app, None);
    assert!(app.world_mut().cosmetic().resource::<Physics>().world.bodies.is_empty());
}

fn check_disturbed_client(seed: u64, threads: usize) {
    let random = RandGenerator::new();
    random.srand(seed);
    let inputs: Vec<Input> = (0..TICKS).map(|_| random_input(&random, 40)).collect();
    let mut server = server();
    let hashes: Vec<_> = on_threads(1, || inputs.iter().map(|it| play(&mut server, *it)).collect());
    assert_ne!(server.world().resource::<Wins>().0, [0, 0], "no match has ended");

    on_threads(threads, || {
        let mut app = client();
        let mut past = VecDeque::<Snapshot>::new();
        let (mut rollbacks, mut loads, mut sparks, mut debris) = (0, 0, 0, 0);
        while let tick @ ..TICKS = app.world().current_tick() as usize {
            past.push_front(app.snapshot().unwrap());
            past.truncate(8);
            assert_eq!(play(&mut app, inputs[tick]), hashes[tick], "tick {}", tick + 1);

            match random.gen_range(0, 60) {
                // Guess the next inputs wrongly and show the result, as a networked game does.
                0..4 => {
                    for _ in 0..random.gen_range(0, 5) {
                        play(&mut app, random_input(&random, 2));
                        frame(&mut app, None);
                    }
                    past.drain(..random.gen_range(0, past.len()));
                    app.restore(&past.pop_front().unwrap()).unwrap();
                    rollbacks += 1;
                }
                choice @ 4..6 => {
                    let mut save = Vec::new();
                    app.save(&mut save).unwrap();
                    if choice == 4 {
                        app = client();
                    } else {
                        play(&mut app, random_input(&random, 1));
                        frame(&mut app, None);
                    }
                    app.load(&save[..]).unwrap();
                    loads += 1;
                }
                _ => {}
            }

            // Frames and ticks do not keep pace with each other.
            for _ in 0..[0, 0, 1, 2][random.gen_range(0, 4)] {
                let bodies: Vec<_> = app.world().query::<&Position>().iter().copied().collect();
                let click = bodies.get(random.gen_range(0, 100)).map(|body| to_pixels(body.0));
                frame(&mut app, click);
                sparks += app.world_mut().cosmetic().query::<&Spark>().count();
                debris += app.world_mut().cosmetic().query::<&Debris>().count();
            }
        }
        assert_eq!(app.world().state_hash().unwrap(), hashes[TICKS - 1]);
        assert!(rollbacks > 20 && loads > 10 && sparks > 0 && debris > 0);
    });
}

/// Runs a frame, and checks that rapier has just the simulation's bodies and the debris.
fn frame(app: &mut App, click: Option<Vec2>) {
    app.world_mut().cosmetic().insert_resource(FrameInput { seconds: 1.0 / 30.0, click });
    app.frame();

    let mut expected = BTreeMap::new();
    for (entity, at, radius, is_solid) in
        &app.world().query::<(Entity, &Position, &Radius, Has<Solid>)>()
    {
        let radius = radius.0 as f32 / UNITS_PER_PIXEL;
        expected.insert(entity, (to_pixels(at.0).to_array(), radius, is_solid));
    }
    let cosmetic = app.world_mut().cosmetic();
    let physics = &cosmetic.resource::<Physics>().world;
    let mut actual = BTreeMap::new();
    for (_, body) in physics.bodies.iter().filter(|(_, body)| body.is_kinematic()) {
        let collider = &physics.colliders[body.colliders()[0]];
        let entity = Entity::from_bits(collider.user_data as u64).unwrap();
        let radius = collider.shape().as_ball().unwrap().radius;
        actual.insert(entity, (body.translation().to_array(), radius, !collider.is_sensor()));
    }
    assert_eq!(actual, expected);
    let total = expected.len() + cosmetic.query::<&Debris>().count();
    assert_eq!((physics.bodies.len(), physics.colliders.len()), (total, total));
}

fn server() -> App {
    let mut app = App::new();
    app.add_plugin(simulation::plugin);
    app
}

fn client() -> App {
    let mut app = server();
    app.add_plugin(client::plugin);
    app
}

/// The first tick enters the menu, and the second leaves it.
fn started(mut app: App) -> App {
    for start in [false, true] {
        play(&mut app, Input { start, drop_sword: None });
    }
    app
}

fn play(app: &mut App, input: Input) -> u64 {
    app.insert_resource(input).tick();
    app.world().state_hash().unwrap()
}

fn random_input(random: &RandGenerator, ticks_per_sword: u32) -> Input {
    let at = Point { x: random.gen_range(0, ARENA.x), y: random.gen_range(0, ARENA.y) };
    let drop_sword = (random.gen_range(0, ticks_per_sword) == 0).then_some(at);
    Input { start: random.gen_range(0, 6) == 0, drop_sword }
}

fn on_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}
