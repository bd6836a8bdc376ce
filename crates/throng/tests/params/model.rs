//! A client with cosmetics and a server without go through the same random history. Plain
//! collections say which cosmetics the client has, and which changes its systems see.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use throng::prelude::*;
use throng::{Cosmetic, CosmeticOf, Schema, Snapshot, resource_changed};

use crate::support::*;

/// The `Arc` counts the living values.
#[derive(Component)]
struct Sprite(u32, #[expect(dead_code)] Arc<()>);
#[derive(Component)]
struct Spark(#[expect(dead_code)] Arc<()>);

/// What the simulation's commands and the renderer's are to do in their next run.
#[derive(Resource, Default)]
#[resource(transient)]
struct Orders {
    kill: Vec<Entity>,
    spawns: u32,
    storm: bool,
    dress: Vec<(Entity, Sprite)>,
}

fn obey(mut orders: ResMut<Orders>, mut weather: ResMut<Weather>, mut commands: Commands) {
    orders.kill.drain(..).for_each(|it| commands.despawn(it));
    (0..std::mem::take(&mut orders.spawns)).for_each(|it| _ = commands.spawn(Health(it)));
    if std::mem::take(&mut orders.storm) {
        weather.0 += 1;
    }
}

fn early(weather: Res<Weather>, mut log: ResMut<Log>) {
    log.0 = vec![weather.is_changed().into(), 0];
}

fn late(mut log: ResMut<Log>) {
    log.0[1] = 1;
}

fn dress(mut orders: ResMut<Orders>, mut commands: Cosmetic<Commands>) {
    orders.dress.drain(..).for_each(|(owner, sprite)| commands.insert(owner, sprite));
}

fn animate(mut sprites: Cosmetic<Query<&mut Sprite>>) {
    sprites.par_for_each(|sprite| sprite.0 += 1);
}

struct Peer {
    world: World,
    schedule: Schedule,
    snapshots: [Snapshot; 3],
}

impl Peer {
    fn new(mut world: World) -> Self {
        world.insert_resource(Orders::default());
        let mut schedule =
            Schedule::new().add(early).add(obey).add(late.run_if(resource_changed::<Weather>));
        schedule.prepare(&mut world);
        let snapshots = [(); 3].map(|()| world.snapshot().unwrap());
        Self { world, schedule, snapshots }
    }
}

#[derive(Clone)]
struct Simulation {
    alive: BTreeSet<Entity>,
    /// Whether `early` and `late` have a change yet to see.
    unseen: [bool; 2],
}

struct Run {
    /// The client and the server.
    peers: [Peer; 2],
    render: Schedule,
    model: Simulation,
    copies: [Simulation; 3],
    sprites: BTreeMap<Entity, u32>,
    sparks: BTreeMap<Entity, Option<Entity>>,
    /// Dead ones too.
    seen: Vec<Entity>,
    values: Arc<()>,
    seed: u64,
}

impl Run {
    fn new(seed: u64) -> Self {
        let model = Simulation { alive: BTreeSet::new(), unseen: [true; 2] };
        Self {
            peers: [(); 2].map(|()| {
                let mut world = logging_world();
                world.insert_resource(Weather(0));
                Peer::new(world)
            }),
            render: Schedule::read_only().add(dress).add(animate),
            copies: [(); 3].map(|()| model.clone()),
            model,
            sprites: BTreeMap::new(),
            sparks: BTreeMap::new(),
            seen: vec![Entity::DANGLING],
            values: Arc::default(),
            seed,
        }
    }

    fn below(&mut self, end: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % end
    }

    fn any_entity(&mut self) -> Entity {
        let (nth, any) = (self.below(self.model.alive.len() + 2), self.below(self.seen.len()));
        self.model.alive.iter().copied().nth(nth).unwrap_or(self.seen[any])
    }

    fn on_both<T: PartialEq + std::fmt::Debug>(&mut self, act: impl Fn(&mut Peer) -> T) -> T {
        let [client, server] = self.peers.each_mut().map(act);
        assert_eq!(client, server);
        client
    }

    fn step(&mut self) {
        let (entity, slot) = (self.any_entity(), self.below(3));
        let (is_alive, value) = (self.model.alive.contains(&entity), self.values.clone());
        let (operation, is_heads) = (self.below(22), self.below(2) == 0);
        let client = &mut self.peers[0].world;
        match operation {
            0 | 1 => {
                let count = if slot == 0 && self.model.alive.len() < 50 { 300 } else { 2 };
                let spawned = self.on_both(|it| it.world.spawn_batch(vec![Health(1); count]));
                self.seen.extend(&spawned[..2]);
                self.model.alive.extend(spawned);
            }
            2 => {
                assert_eq!(self.on_both(|it| it.world.despawn(entity)).is_ok(), is_alive);
                self.model.alive.remove(&entity);
            }
            3 => _ = self.on_both(|it| it.world.remove::<Health>(entity)),
            4..=6 => self.tick(entity, slot as u32, is_heads),
            7 => {
                self.on_both(|it| it.world.resource_mut::<Weather>().0 += 1);
                self.model.unseen = [true; 2];
            }
            8 | 9 => {
                self.on_both(|it| it.world.snapshot_into(&mut it.snapshots[slot]).unwrap());
                self.copies[slot] = self.model.clone();
            }
            10 | 11 => {
                self.on_both(|it| it.world.restore(&it.snapshots[slot]).unwrap());
                self.model = self.copies[slot].clone();
            }
            12 if is_heads => self.reload(),
            12 => {
                let [client, server] = &mut self.peers;
                let mut fork = client.world.fork().unwrap();
                assert!(fork.cosmetic().is_empty());
                client.world.restore(&fork.snapshot().unwrap()).unwrap();
                let snapshots = std::mem::take(&mut server.snapshots);
                *server = Peer { snapshots, ..Peer::new(fork) };
            }
            13..=15 => {
                assert_eq!(client.insert_cosmetic(entity, Sprite(0, value)).is_ok(), is_alive);
                self.sprites.insert(entity, 0);
            }
            16 => {
                assert_eq!(client.remove_cosmetic::<Sprite>(entity).is_ok(), is_alive);
                self.sprites.remove(&entity);
            }
            17 | 18 => {
                let spark = client.cosmetic().spawn(Spark(value));
                if slot > 0 {
                    client.cosmetic().insert(spark, CosmeticOf(entity)).unwrap();
                }
                // An owner is first checked at the next borrow, and a dead id may be spawned again.
                if !is_alive {
                    client.cosmetic();
                }
                self.sparks.insert(spark, (slot > 0).then_some(entity));
            }
            19 if is_heads => client.shrink_to_fit(),
            _ => {
                client.resource_mut::<Orders>().dress.push((entity, Sprite(5, value)));
                assert_eq!(self.render.tick(client).commands.skipped().is_empty(), is_alive);
                self.sprites.values_mut().for_each(|it| *it += 1);
                self.sprites.insert(entity, 5);
            }
        }
        let alive = &self.model.alive;
        self.sprites.retain(|owner, _| alive.contains(owner));
        self.sparks.retain(|_, owner| owner.is_none_or(|it| alive.contains(&it)));
    }

    fn tick(&mut self, victim: Entity, spawns: u32, storm: bool) {
        let (seen, alive) = self.on_both(|Peer { world, schedule, .. }| {
            world.insert_resource(Orders { kill: vec![victim], spawns, storm, dress: Vec::new() });
            schedule.tick(world);
            (log(world).to_vec(), BTreeSet::from_iter(world.query::<Entity>()))
        });
        let Simulation { unseen: [early, late], alive: before } = &mut self.model;
        assert_eq!(seen, [u64::from(*early), u64::from(*late || storm)]);
        before.remove(&victim);
        assert!(alive.is_superset(before) && alive.len() == before.len() + spawns as usize);
        self.model = Simulation { alive, unseen: [storm, false] };
    }

    fn reload(&mut self) {
        let schema = Schema::new().component::<Health>().resource::<Weather>().resource::<Log>();
        self.on_both(|Peer { world, .. }| {
            let (hash, mut bytes) = (world.state_hash(), Vec::new());
            world.save(&mut bytes).unwrap();
            world.load(&*bytes, &schema).unwrap();
            assert_eq!(world.state_hash(), hash);
        });
        self.sprites.clear();
        self.sparks.retain(|_, owner| owner.is_none());
    }

    /// Borrowing the cosmetic world cleans it up, so most steps must go without that.
    fn check(&mut self) -> u64 {
        let is_thorough = self.below(8) == 0;
        let client = &mut self.peers[0].world;
        for entity in self.seen.iter().chain(&self.model.alive) {
            let sprite = client.get_cosmetic::<Sprite>(*entity).map(|it| &it.0);
            assert_eq!(sprite, self.sprites.get(entity));
        }
        if is_thorough {
            let sparks =
                client.cosmetic().query_filtered::<(Entity, Option<&CosmeticOf>), With<Spark>>();
            let sparks = sparks.into_iter().map(|(spark, owner)| (spark, owner.map(|it| it.0)));
            assert_eq!(BTreeMap::from_iter(sparks), self.sparks);
            assert_eq!(Arc::strong_count(&self.values) - 1, self.sprites.len() + self.sparks.len());
            client.cosmetic().check_invariants();
        }
        self.on_both(|it| it.world.state_hash().unwrap())
    }
}

fn hashes(seed: u64) -> Vec<u64> {
    let mut run = Run::new(seed);
    let step = |_| {
        run.step();
        run.check()
    };
    let (hashes, values) = ((0..250).map(step).collect(), run.values.clone());
    drop(run);
    assert_eq!(Arc::strong_count(&values), 1);
    hashes
}

#[test]
fn a_client_follows_the_model_and_keeps_the_servers_hash() {
    for seed in 0..6 {
        assert_eq!(on_threads(1, || hashes(seed)), on_threads(3, || hashes(seed)), "seed {seed}");
    }
}
