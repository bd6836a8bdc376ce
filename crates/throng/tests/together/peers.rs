//! A server that only ticks, and a client that also draws, mispredicts, saves and shrinks.

use std::collections::BTreeMap;

use throng::{SaveContents, prelude::*};

use crate::game::*;

#[derive(Component)]
struct Sprite;

type Drawn<'a> = (&'a Armor, Option<&'a Health>, Option<&'a Shared<Team>>, Option<&'a ChildOf>);
type Picture = (u32, Option<u32>, Option<u32>, Option<Entity>);
type Canvas = BTreeMap<Entity, Picture>;

fn picture(
    (armor, health, team, parent): (&Armor, Option<&Health>, Option<&Team>, Option<&ChildOf>),
) -> Picture {
    (armor.0, health.map(|it| it.0), team.map(|it| it.0), parent.map(|it| it.0))
}

fn draw(units: Changes<Drawn<'static>>, mut canvas: NonSend<Canvas>) {
    units.left().for_each(|unit| assert!(canvas.remove(&unit).is_some()));
    canvas.extend(units.entered().chain(units.changed()).map(|(unit, it)| (unit, picture(it))));
}

fn dress(units: Query<Entity>, sprites: Cosmetic<Query<&Sprite>>, mut to: Cosmetic<Commands>) {
    units.iter().filter(|&it| !sprites.contains(it)).for_each(|it| to.insert(it, Sprite));
}

fn random(seed: u64) -> impl FnMut(usize) -> usize {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    move |below| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    }
}

/// One tick, after inputs that depend only on the seed and the state. Many of them are refused.
fn play(app: &mut App, seed: u64) {
    let mut random = random(seed);
    for _ in 0..random(5) {
        let (world, schema) = app.world_and_schema();
        let mut all: Vec<_> = world.query::<Entity>().iter().collect();
        all.push(Entity::DANGLING);
        let ([one, other], n) = ([(); 2].map(|()| all[random(all.len())]), random(9) as u32);
        let unit = |n| (Health(n), Shared(Team(n % 2)), DespawnOnExit(Screen::Match));
        match random(20) {
            0 => _ = world.spawn_batch((0..n * n * n / 2).map(unit)),
            1 | 2 => _ = world.spawn(Health(n)),
            3 => _ = world.despawn(one),
            4 | 5 => _ = world.relate(one, Rides(n), other),
            6 => _ = world.insert(one, ChildOf(other)),
            7 => _ = world.insert_by_name(schema, one, "Health", n),
            8 => _ = world.set_value(one, "Armor", "", n),
            9 => _ = world.set_value(one, "Team", "", n % 3),
            10 => _ = world.set_enabled::<Armor>(one, n > 4),
            11 => all.iter().step_by(2).for_each(|&it| {
                let mana = schema.component_type("Mana").unwrap().default_value().unwrap();
                _ = world.insert_by_name(schema, it, "Mana", mana);
            }),
            12 => _ = world.set_value(one, "Mana", "now", n),
            13 => _ = world.take::<Armor>(one),
            14 => _ = world.all::<With<Armor>>().sharing(&Team(n % 3)).insert(Shared(Team(n / 3))),
            15 => _ = world.prefab(one).map(|it| world.instantiate(&it, ())),
            16 => _ = world.scene([one, other]).map(|it| world.merge(&it)),
            17 => world.all::<()>().sharing(&Team(n % 3)).set_enabled::<Armor>(n > 3),
            18 if n == 0 => world.clear(),
            19 if n < 3 => go_to(app, if n == 0 { Screen::Menu } else { Screen::Match }),
            _ => _ = world.remove::<ChildOf>(one),
        }
    }
    app.tick();
}

fn check_frame(client: &mut App, canvas: &mut Canvas) {
    client.frame_with(canvas);
    let world = client.world_mut();
    assert_eq!(world.cosmetic().len(), world.len());
    let units = world.query::<(Entity, Drawn)>();
    assert_eq!(*canvas, units.iter().map(|(unit, it)| (unit, picture(it))).collect());
    assert_eq!(world.resource::<Census>().living, world.query::<&Health>().count());
}

#[test]
fn a_client_keeps_the_servers_hash_and_a_true_picture_whatever_else_it_does() {
    for seed in 0..10 {
        let (mut server, mut client, mut canvas) = (game(), game(), Canvas::new());
        client.add_systems(Frame, (draw, dress)).world_mut().keep_journal(16);
        let (mut ring, mut random) = (<[throng::Snapshot; 4]>::default(), random(seed));
        let input = |tick: usize| seed * 1000 + tick as u64;
        for tick in 0..40 {
            client.world().snapshot_into(&mut ring[tick % 4]).unwrap();
            play(&mut server, input(tick));
            let is_mispredicted = random(3) == 0;
            play(&mut client, input(tick + 500 * usize::from(is_mispredicted)));
            if random(4) == 0 {
                client.world_mut().shrink_to_fit();
            }
            if is_mispredicted {
                check_frame(&mut client, &mut canvas);
                let from = tick.saturating_sub(random(4));
                client.restore(&ring[from % 4]).unwrap();
                for tick in from..=tick {
                    client.world().snapshot_into(&mut ring[tick % 4]).unwrap();
                    play(&mut client, input(tick));
                }
            }
            match random(12) {
                0 => client.load(&saved(&server)[..]).unwrap(),
                1 => server.load(&saved(&client)[..]).unwrap(),
                2 => client.restore(&server.snapshot().unwrap()).unwrap(),
                3..8 => check_frame(&mut client, &mut canvas),
                _ => {}
            }
            let (ours, theirs) = (client.world(), server.world());
            let is_equal = ours.state_hash().unwrap() == theirs.state_hash().unwrap();
            assert!(is_equal, "seed {seed}, tick {tick}: {:?}", ours.diff(theirs));
        }
        let [ours, theirs] =
            [client, server].map(|it| SaveContents::read(&saved(&it)[..]).unwrap());
        assert_eq!(
            ours.differences(&theirs).unwrap().next().map(|it| it.to_string()),
            None,
            "seed {seed}"
        );
    }
}
