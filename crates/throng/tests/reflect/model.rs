//! Random operations on run-time and Rust components, against a map of plain structs.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{
    ComponentDescription, ComponentType, DynamicBundle, DynamicQuery, DynamicValue, QueryBuilder,
    Schema, Snapshot, with_query,
};

use crate::counted::{LIVE, count_instances};
use crate::support::{book, mana, saved};

/// A Rust component that counts its values.
#[derive(Component, Serialize, Deserialize)]
#[serde(from = "u8")]
struct Counted(u8);

count_instances!(Counted(u8));

/// The components by ascending name, each with the path of the one number that the model follows.
const KINDS: [(&str, &str); 4] =
    [("Book", "pages[0]"), ("Counted", ""), ("Mana", "rank"), ("Tag", "")];
const BOOK: usize = 0;
const MANA: usize = 2;
const TAG: usize = 3;

type Row = [Option<u8>; 4];
type Model = BTreeMap<Entity, Row>;

struct Game {
    world: World,
    schedule: Schedule,
    schema: Schema,
    types: [ComponentType; 4],
    model: Model,
    kept: Option<(Snapshot, Model)>,
    random: u64,
}

/// Adds the first page, or else 1, to each untagged rank, and tags those that reach a multiple of 16.
fn schedule(types: [ComponentType; 4]) -> Schedule {
    let query =
        QueryBuilder::new().write(types[MANA]).read_optional(types[BOOK]).without(types[TAG]);
    let study = move |mut query: DynamicQuery, mut commands: Commands| {
        query.par_for_each_chunk_with(&mut commands, |commands, mut chunk| {
            let (entities, [mut mana, book]) = (chunk.entities(), chunk.split());
            let mut pages = book.field::<Vec<u16>>("pages").ok();
            for (rank, &entity) in mana.field_mut::<u8>("rank").unwrap().zip(entities) {
                *rank =
                    rank.wrapping_add(pages.as_mut().map_or(1, |it| it.next().unwrap()[0] as u8));
                if *rank % 16 == 0 {
                    commands.insert_dynamic(
                        entity,
                        DynamicBundle::new().with_default(types[TAG]).unwrap(),
                    );
                }
            }
        });
    };
    Schedule::new().add(with_query(query.build().unwrap(), study).named("study"))
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut schema = Schema::new().component::<Counted>();
        for description in [mana(), ComponentDescription::new("Tag"), book()] {
            schema.define(&description).unwrap();
        }
        let types = KINDS.map(|(name, _)| schema.component_type(name).unwrap());
        let (world, schedule) = (World::new(), schedule(types));
        Self { world, schedule, schema, types, model: Model::new(), kept: None, random: seed }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) as usize % limit
    }

    /// A living entity, mostly.
    fn entity(&mut self) -> Entity {
        let nth = self.below(self.model.len() * 9 / 8 + 1);
        self.model.keys().nth(nth).copied().unwrap_or(Entity::DANGLING)
    }

    fn row(&mut self) -> Row {
        std::array::from_fn(|kind| {
            (self.below(2) == 0).then(|| if kind == TAG { 0 } else { self.below(256) as u8 })
        })
    }

    fn bundle(&self, row: Row) -> DynamicBundle {
        let values = [
            row[0].map(|it| DynamicValue::fields([("pages", [it])])),
            row[1].map(Into::into),
            row[2].map(|it| DynamicValue::fields([("rank", it)])),
            row[3].map(|_| ().into()),
        ];
        let parts = self.types.into_iter().zip(values).filter_map(|(of, value)| Some((of, value?)));
        parts.fold(DynamicBundle::new(), |all, (of, value)| all.with_value(of, value).unwrap())
    }

    /// Inserts, removes or despawns, at once or by a command.
    fn edit(&mut self, commands: Option<&mut CommandBuffer>) {
        let (entity, row, choice) = (self.entity(), self.row(), self.below(5));
        let types: Vec<_> =
            (0..4).filter(|&it| row[it].is_some()).map(|it| self.types[it]).collect();
        let (bundle, is_alive) = (self.bundle(row), self.model.contains_key(&entity));
        match (choice, commands) {
            (0 | 1, Some(commands)) => commands.insert_dynamic(entity, bundle),
            (2 | 3, Some(commands)) => commands.remove_dynamic(entity, &types),
            (_, Some(commands)) => commands.despawn(entity),
            (0 | 1, None) => {
                assert_eq!(self.world.insert_dynamic(entity, bundle).is_ok(), is_alive)
            }
            (2 | 3, None) => {
                assert_eq!(self.world.remove_dynamic(entity, &types).is_ok(), is_alive)
            }
            (_, None) => assert_eq!(self.world.despawn(entity).is_ok(), is_alive),
        }
        for (old, new) in self.model.get_mut(&entity).into_iter().flatten().zip(row) {
            *old = if choice < 2 { new.or(*old) } else { old.filter(|_| new.is_none()) };
        }
        if choice == 4 {
            self.model.remove(&entity);
        }
    }

    fn step(&mut self) {
        match self.below(16) {
            0 | 1 => {
                let row = self.row();
                let count = if self.below(8) == 0 && self.model.len() < 300 { 300 } else { 1 };
                for _ in 0..count {
                    self.model.insert(self.world.spawn_dynamic(self.bundle(row)).unwrap(), row);
                }
            }
            2..=4 => self.edit(None),
            5 | 6 => {
                let (mut commands, row) = (CommandBuffer::new(), self.row());
                let pending = commands.spawn_dynamic(self.bundle(row));
                (0..12).for_each(|_| self.edit(Some(&mut commands)));
                self.model.insert(commands.apply(&mut self.world).entity(pending).unwrap(), row);
                // These are never played.
                commands.spawn_dynamic(self.bundle(row));
            }
            7 | 8 => {
                let (entity, kind, number) = (self.entity(), self.below(3), self.below(300));
                let number = if kind == BOOK { number % 256 } else { number };
                let result = self.world.set_value(entity, KINDS[kind].0, KINDS[kind].1, number);
                let place = self.model.get_mut(&entity).and_then(|row| row[kind].as_mut());
                let written = place.zip(u8::try_from(number).ok()).map(|(old, new)| *old = new);
                assert_eq!(result.is_ok(), written.is_some());
            }
            9 | 10 => {
                self.schedule.tick(&mut self.world);
                for row in self.model.values_mut() {
                    if let [book, _, Some(rank), tag @ None] = row {
                        *rank = rank.wrapping_add(book.unwrap_or(1));
                        *tag = (*rank % 16 == 0).then_some(0);
                    }
                }
            }
            11 => {
                let (snapshot, model) = self.kept.get_or_insert_default();
                self.world.snapshot_into(snapshot).unwrap();
                model.clone_from(&self.model);
            }
            12 => {
                if let Some((snapshot, model)) = &self.kept {
                    self.world.restore(snapshot).unwrap();
                    self.model.clone_from(model);
                }
            }
            13 => (self.world, self.schedule) = (self.world.fork().unwrap(), schedule(self.types)),
            14 => {
                let hash = self.world.state_hash();
                self.world.load(&saved(&self.world)[..], &self.schema).unwrap();
                assert_eq!(self.world.state_hash(), hash);
            }
            _ => {
                let original = self.entity();
                if let Ok(prefab) = self.world.prefab(original) {
                    self.model.insert(
                        self.world.instantiate(&prefab, ()).unwrap(),
                        self.model[&original],
                    );
                }
            }
        }
    }

    fn check(&mut self) {
        self.world.check_invariants();
        let query = self.types.into_iter().fold(QueryBuilder::new(), QueryBuilder::read_optional);
        let mut found = Model::new();
        for mut chunk in query.build().unwrap().query(&self.world).chunks() {
            let (entities, [books, counted, mana, tags]) = (chunk.entities(), chunk.split());
            let mut pages =
                books.field::<Vec<u16>>("pages").into_iter().flatten().map(|it| it[0] as u8);
            let mut numbers = counted.slice::<Counted>().into_iter().flatten().map(|it| it.0);
            let mut ranks = mana.field::<u8>("rank").into_iter().flatten().copied();
            for &entity in entities {
                found.insert(
                    entity,
                    [pages.next(), numbers.next(), ranks.next(), tags.is_present().then_some(0)],
                );
            }
        }
        assert_eq!(found, self.model);

        let entity = self.entity();
        let value = |(name, path)| {
            Some(self.world.get_value(entity, name, path).ok()?.as_u64().unwrap_or(0) as u8)
        };
        assert_eq!(KINDS.map(value), self.model.get(&entity).copied().unwrap_or_default());
        let models = self.kept.iter().map(|it| &it.1).chain([&self.model]);
        let counted = models.flat_map(Model::values).filter(|row| row[1].is_some()).count();
        assert_eq!(LIVE.load(Relaxed), counted as isize);
    }
}

fn hashes(seed: u64, threads: usize) -> Vec<u64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut game = Game::new(seed);
        let step = |_| {
            game.step();
            game.check();
            game.world.state_hash().unwrap()
        };
        (0..150).map(step).collect()
    })
}

#[test]
fn the_world_follows_the_model_on_any_number_of_threads() {
    for seed in 0..3 {
        assert_eq!(hashes(seed, 1), hashes(seed, 3), "seed {seed}");
        assert_eq!(LIVE.load(Relaxed), 0);
    }
}
