//! Comparing a world with the model.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use throng::EventCursor;
use throng::prelude::*;

use crate::components::*;
use crate::model::{Cell, Kind, Model, Row, is_on};
use crate::run::Run;

type Masked = (Entity, &'static Plain, Option<&'static Switch>, Option<&'static Shared<Team>>);
type MaskedFilter = Or<(With<Flag>, Without<Boxed>)>;

/// Lives as long as the world, so that its caches have to follow every change.
pub struct Checker {
    masked: QueryState<Masked, MaskedFilter>,
    changed_plain: QueryState<Entity, Changed<Plain>>,
    changed_switch: QueryState<Entity, Changed<Switch>>,
    added: EventCursor<Added<Tracked>>,
    removed: EventCursor<Removed<Tracked>>,
}

impl Checker {
    pub fn new(world: &mut World) -> Self {
        Self {
            masked: QueryState::new(),
            changed_plain: QueryState::new(),
            changed_switch: QueryState::new(),
            added: world.event_cursor(),
            removed: world.event_cursor(),
        }
    }

    pub fn check(&mut self, run: &mut Run) {
        run.world.check_invariants();
        check_rows(run);
        self.check_queries(run);
        self.check_changes(run);
        check_drops(run);
    }

    fn check_queries(&mut self, run: &Run) {
        let value =
            |row: &Row, kind| row.get(&kind).filter(|it| it.enabled).map(|it| it.value as u32);
        let selected = run.select(|row| {
            is_on(row, Kind::Plain) && (is_on(row, Kind::Flag) || !is_on(row, Kind::Boxed))
        });
        let expected: Vec<_> = (selected.iter().map(|&entity| (entity, &run.model.rows[&entity])))
            .map(|(entity, row)| {
                (
                    entity,
                    value(row, Kind::Plain).unwrap(),
                    value(row, Kind::Switch),
                    value(row, Kind::Team),
                )
            })
            .collect();

        let mut query = self.masked.query(&run.world);
        let plain =
            |(entity, plain, switch, team): (Entity, &Plain, Option<&Switch>, Option<&Team>)| {
                (entity, plain.0, switch.map(|it| it.0), team.map(|it| it.0))
            };
        let in_order: Vec<_> = query.iter().map(plain).collect();
        let mut sorted = in_order.clone();
        sorted.sort();
        assert_eq!((&sorted, query.count()), (&expected, expected.len()));

        let mut by_chunk = Vec::new();
        query.for_each_chunk(|(entities, plains, switches, team)| {
            by_chunk.extend(
                (0..entities.len()).map(|it| {
                    plain((entities[it], &plains[it], switches.map(|all| &all[it]), team))
                }),
            );
        });
        let mut in_parallel = Reduction::new(Vec::new());
        query.par_for_each_with(&mut in_parallel, |seen, item| seen.push(plain(item)));
        assert_eq!(by_chunk, in_order);
        assert_eq!(in_parallel.finish(|a, b| [a, b].concat()), in_order);

        let by_handle = run.model.rows.keys().filter_map(|&entity| query.get(entity).ok());
        assert_eq!(by_handle.map(plain).collect::<Vec<_>>(), expected);
        let in_team = in_order.into_iter().filter(|row| row.3 == Some(1));
        assert!(query.sharing(&team(1)).iter().map(plain).eq(in_team));

        run.world.query::<(Entity, &PerChunk<IndexSum>)>().for_each_chunk(|(entities, sum)| {
            let actual = entities.iter().map(|it| u64::from(it.index())).sum();
            assert!(sum.is_none_or(|sum| sum.0 == actual), "a chunk value outlived its rows");
        });
    }

    fn check_changes(&mut self, run: &mut Run) {
        let Run { world, model, .. } = run;
        let (plain, switch) = (self.changed_plain.query(world), self.changed_switch.query(world));
        for (entity, kind) in std::mem::take(&mut model.written) {
            if model.rows.get(&entity).is_some_and(|row| row.contains_key(&kind)) {
                assert!(
                    kind != Kind::Plain || plain.contains(entity),
                    "missed a write to {entity}"
                );
                assert!(
                    kind != Kind::Switch || switch.contains(entity),
                    "missed a toggle of {entity}"
                );
            }
        }
        let added: Vec<_> = self.added.reader(world).read().map(|it| it.entity).collect();
        assert_eq!(added, std::mem::take(&mut model.added));
        let removed: Vec<_> = (self.removed.reader(world).read())
            .map(|it| (it.entity, u64::from(*it.value.0), it.despawned))
            .collect();
        assert_eq!(removed, std::mem::take(&mut model.removed));
    }
}

fn check_rows(run: &Run) {
    let mut rows: BTreeMap<_, _> =
        run.world.query::<Entity>().iter().map(|it| (it, Row::new())).collect();
    macro_rules! read {
        ($($kind:ident: $term:ty, |$item:pat_param| $value:expr, $enabled:expr;)*) => {$(
            for (entity, $item) in run.world.query::<(Entity, $term)>() {
                let cell = Cell { value: u64::from($value), enabled: $enabled };
                assert!(rows.get_mut(&entity).unwrap().insert(Kind::$kind, cell).is_none());
            }
        )*};
    }
    read! {
        Plain: &Plain, |it| it.0, true;
        Boxed: &Boxed, |it| *it.0, true;
        Tag: &Tag, |_| 0u32, true;
        Token: &Token, |_| 0u32, true;
        Wide: &Wide, |it| it.0[0], it.0[0] == it.0[1999];
        Switch: AnyState<Switch>, |(it, is_enabled)| it.0, is_enabled;
        Flag: AnyState<Flag>, |(_, is_enabled)| 0u32, is_enabled;
        Tracked: &Tracked, |it| *it.0, true;
        Team: &Shared<Team>, |it| it.0, true;
        Detail: &Shared<Detail>, |it| it.0, true;
        IndexSum: &PerChunk<IndexSum>, |_| 0u32, true;
        Link: &Link, |it| it.0.to_bits(), true;
        Parent: &ChildOf, |it| it.0.to_bits(), true;
    }
    assert_eq!(rows.len(), run.model.rows.len());
    for (actual, expected) in rows.iter().zip(&run.model.rows) {
        assert_eq!(actual, expected);
    }
    for entity in &run.model.known {
        let row = run.model.rows.get(entity);
        assert_eq!(run.world.contains(*entity), row.is_some());
        let expected = row.and_then(|row| row.get(&Kind::Boxed)).map(|cell| cell.value as u32);
        assert_eq!(run.world.get::<Boxed>(*entity).map(|it| *it.0), expected);
        assert!(
            run.world.children(*entity).eq(run
                .model
                .children
                .get(entity)
                .into_iter()
                .flatten()
                .copied())
        );
    }
}

fn check_drops(run: &mut Run) {
    // Removed values belong to their events, which last into the next tick but one.
    run.world.begin_tick();
    run.world.begin_tick();
    let counted =
        |row: &Row, kinds: &[Kind]| kinds.iter().filter(|kind| row.contains_key(kind)).count();
    let models = run.ring.iter().flatten().map(|(_, model, _)| model).chain([&run.model]);
    let in_rows: usize = models
        .flat_map(|it| it.rows.values())
        .map(|row| counted(row, &[Kind::Boxed, Kind::Token, Kind::Tracked]))
        .sum();
    let teams = |model: &Model| {
        model
            .rows
            .values()
            .filter_map(|row| Some(row.get(&Kind::Team)?.value))
            .collect::<BTreeSet<_>>()
            .len()
    };
    let in_snapshots: usize = run.ring.iter().flatten().map(|(_, model, _)| teams(model)).sum();
    let members = run.prefab.iter().flat_map(|(_, members)| members);
    let in_prefab: usize = members
        .map(|(_, row)| counted(row, &[Kind::Boxed, Kind::Token, Kind::Tracked, Kind::Team]))
        .sum();
    let least = in_rows + teams(&run.model) + in_prefab;
    // A snapshot shares its interned values with the world for as long as that has them too.
    let live = LIVE.load(Relaxed) as usize;
    assert!((least..=least + in_snapshots).contains(&live), "{live} live values for {least}");
}
