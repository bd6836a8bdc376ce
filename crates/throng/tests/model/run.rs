//! Applying a script to a world and to the model.

use std::collections::BTreeMap;

use throng::prelude::*;
use throng::{Pending, QueryFilter, SkipReason, Snapshot, Target};

use crate::components::*;
use crate::model::{Kind, Model, Row, is_on, link};
use crate::script::{Change, Operation, RING, Step, Targets};

#[derive(Default)]
pub struct Run {
    pub world: World,
    pub model: Model,
    pub prefab: Option<(Prefab, Vec<(Entity, Row)>)>,
    /// Each with the model and the state hash of its time.
    pub ring: [Option<(Snapshot, Model, u64)>; RING],
    commands: CommandBuffer,
    /// `Some` while operations are recorded instead of applied.
    playback: Option<Expected>,
}

/// What the model says that a playback will report.
#[derive(Default)]
struct Expected {
    applied: usize,
    skipped: Vec<SkipReason>,
    pending: BTreeMap<Entity, Pending>,
}

impl Run {
    pub fn step(&mut self, step: &Step) {
        match *step {
            Step::Immediate(operation) => self.operate(operation),
            Step::Deferred(ref operations) => {
                self.playback = Some(Expected::default());
                operations.iter().for_each(|&operation| self.operate(operation));
                let expected = self.playback.take().unwrap();
                let report = self.commands.apply(&mut self.world);
                let skipped: Vec<_> = report.skipped().iter().map(|it| it.reason).collect();
                assert_eq!((report.applied(), skipped), (expected.applied, expected.skipped));
                for (entity, pending) in expected.pending {
                    assert_eq!(report.entity(pending), Some(entity));
                }
            }
            Step::Write(divisor) => {
                self.world.query_mut::<(Entity, Mut<Plain>)>().par_for_each(
                    |(entity, mut plain)| {
                        if entity.index().is_multiple_of(divisor) {
                            plain.0 += 1;
                        }
                    },
                );
                for (&entity, row) in
                    self.model.rows.iter_mut().filter(|it| it.0.index().is_multiple_of(divisor))
                {
                    if let Some(cell) = row.get_mut(&Kind::Plain) {
                        cell.value += 1;
                        self.model.written.insert((entity, Kind::Plain));
                    }
                }
            }
            Step::Toggle(divisor) => {
                self.world.query_mut::<(Entity, Toggle<Switch>)>().par_for_each(
                    |(entity, mut switch)| {
                        switch.set_enabled(
                            switch.is_enabled() != entity.index().is_multiple_of(divisor),
                        );
                    },
                );
                for entity in self.select(|row| row.contains_key(&Kind::Switch)) {
                    let was_on = is_on(&self.model.rows[&entity], Kind::Switch);
                    self.model
                        .set_switch(entity, was_on != entity.index().is_multiple_of(divisor))
                        .unwrap();
                }
            }
            Step::SumChunks => self
                .world
                .query_mut::<(Entity, &mut PerChunk<IndexSum>)>()
                .par_for_each_chunk(|(entities, sum)| {
                    *sum = Some(IndexSum(entities.iter().map(|it| u64::from(it.index())).sum()));
                }),
            Step::Snapshot(place) => {
                let mut snapshot = self.ring[place].take().map(|it| it.0).unwrap_or_default();
                self.world.snapshot_into(&mut snapshot).unwrap();
                self.ring[place] =
                    Some((snapshot, self.model.clone(), self.world.state_hash().unwrap()));
            }
            Step::Restore(place) => {
                let Some((snapshot, model, hash)) = &self.ring[place] else { return };
                self.world.restore(snapshot).unwrap();
                assert_eq!(self.world.state_hash().unwrap(), *hash);
                self.model = model.clone();
                // Onlookers have to see all of it as changed.
                for (&entity, row) in &model.rows {
                    self.model.written.extend(row.keys().map(|&kind| (entity, kind)));
                }
            }
            Step::CapturePrefab(targets) => {
                for root in self.targets(targets) {
                    let (prefab, members) =
                        (self.world.prefab(root).ok(), self.model.capture(root));
                    assert_eq!(prefab.is_some(), members.is_some());
                    self.prefab = prefab.zip(members).or(self.prefab.take());
                }
            }
        }
    }

    fn operate(&mut self, operation: Operation) {
        match operation {
            Operation::Spawn { bundle, value, count } => {
                with_bundle!(bundle, B => self.spawn::<B>(value, count))
            }
            Operation::Instantiate { bundle, value } => {
                with_bundle!(bundle, B => self.instantiate::<B>(value))
            }
            Operation::SpawnChild(targets) => {
                for parent in self.targets(targets) {
                    let (expected, resolve) =
                        (self.model.spawn(link(Kind::Parent, parent)), self.resolver(parent));
                    self.spawned(
                        expected,
                        |world| world.try_spawn(ChildOf(parent)),
                        |commands| commands.spawn_with(move |ids| ChildOf(resolve(ids))),
                    );
                }
            }
            Operation::Each(targets, change) => {
                self.targets(targets)
                    .into_iter()
                    .for_each(|entity| self.change_one(entity, change));
            }
            Operation::Chain { targets, as_parent } => {
                for pair in self.targets(targets).windows(2) {
                    if as_parent {
                        self.link(pair[0], pair[1], Kind::Parent, ChildOf);
                    } else {
                        self.link(pair[0], pair[1], Kind::Link, Link);
                    }
                }
            }
            Operation::Orphan(targets) => {
                for it in self.targets(targets) {
                    let expected = self.model.remove(it, link(Kind::Parent, it));
                    self.changed(
                        it,
                        expected,
                        |world| world.remove::<ChildOf>(it),
                        |commands, it| commands.remove::<ChildOf>(it),
                    );
                }
            }
            Operation::DespawnInClosure(targets) => {
                for it in self.targets(targets) {
                    let expected = self.model.despawn(it);
                    let despawn = move |world: &mut World| assert_eq!(world.despawn(it), expected);
                    self.changed(
                        it,
                        Ok(()),
                        |world| {
                            despawn(world);
                            Ok(())
                        },
                        |commands, _| commands.queue(despawn),
                    );
                }
            }
            Operation::All { filter, team, change } => match filter {
                0 => self.change_all::<()>(|_| true, team, change),
                1 => self.change_all::<With<Plain>>(|row| is_on(row, Kind::Plain), team, change),
                2 => self.change_all::<Without<Switch>>(
                    |row| !is_on(row, Kind::Switch),
                    team,
                    change,
                ),
                _ => self.change_all::<Or<(With<Flag>, With<Tag>)>>(
                    |row| is_on(row, Kind::Flag) || is_on(row, Kind::Tag),
                    team,
                    change,
                ),
            },
        }
    }

    fn spawn<B: Sample>(&mut self, value: u32, count: u32) {
        // Large batches keep to one group, where they cross the borders of chunks and pages.
        let values = (0..count).map(|nth| value + nth * 6);
        if self.playback.is_none() && count > 1 {
            let expected: Vec<_> =
                values.clone().map(|it| self.model.spawn(B::cells(it)).unwrap()).collect();
            return assert_eq!(self.world.spawn_batch(values.map(B::make)), expected);
        }
        for value in values {
            let expected = self.model.spawn(B::cells(value));
            self.spawned(
                expected,
                |world| Ok(world.spawn(B::make(value))),
                |commands| commands.spawn(B::make(value)),
            );
        }
    }

    fn instantiate<B: Sample>(&mut self, value: u32) {
        let Some((prefab, members)) = self.prefab.clone() else { return };
        let expected = self.model.instantiate(&members, B::cells(value));
        self.spawned(
            Ok(expected),
            |world| world.instantiate(&prefab, B::make(value)),
            |commands| commands.instantiate(&prefab, B::make(value)),
        );
    }

    fn link<T: Component>(&mut self, from: Entity, to: Entity, kind: Kind, make: fn(Entity) -> T) {
        let (expected, resolve) = (self.model.insert(from, link(kind, to)), self.resolver(to));
        self.changed(
            from,
            expected,
            |world| world.insert(from, make(to)),
            |commands, from| {
                commands.insert_with(from, move |ids| make(resolve(ids)));
            },
        );
    }

    fn change_model(&mut self, entity: Entity, change: Change) -> Result<(), EntityError> {
        match change {
            Change::Insert { bundle, value } => {
                self.model.insert(entity, with_bundle!(bundle, B => B::cells(value)))
            }
            Change::Remove { bundle } => {
                self.model.remove(entity, with_bundle!(bundle, B => B::cells(0)))
            }
            Change::SetSwitch(enabled) => self.model.set_switch(entity, enabled),
            Change::Despawn => self.model.despawn(entity),
        }
    }

    fn change_one(&mut self, entity: Entity, mut change: Change) {
        if let Change::Insert { value, .. } = &mut change {
            *value += entity.index() * 6;
        }
        let expected = self.change_model(entity, change);
        self.changed(
            entity,
            expected,
            |world| match change {
                Change::Insert { bundle, value } => {
                    with_bundle!(bundle, B => world.insert(entity, B::make(value)))
                }
                Change::Remove { bundle } => with_bundle!(bundle, B => world.remove::<B>(entity)),
                Change::SetSwitch(enabled) => world.set_enabled::<Switch>(entity, enabled),
                Change::Despawn => world.despawn(entity),
            },
            |commands, target| match change {
                Change::Insert { bundle, value } => {
                    with_bundle!(bundle, B => commands.insert(target, B::make(value)))
                }
                Change::Remove { bundle } => {
                    with_bundle!(bundle, B => commands.remove::<B>(target))
                }
                Change::SetSwitch(enabled) => commands.set_enabled::<Switch>(target, enabled),
                Change::Despawn => commands.despawn(target),
            },
        );
    }

    fn change_all<F: QueryFilter + 'static>(
        &mut self,
        filter: fn(&Row) -> bool,
        in_team: Option<u32>,
        change: Change,
    ) {
        let is_in_team = |row: &Row| {
            in_team.is_none_or(|it| {
                row.get(&Kind::Team).is_some_and(|cell| cell.value == u64::from(it))
            })
        };
        for entity in self.select(|row| filter(row) && is_in_team(row)) {
            // It may have gone with its parent, or have no switch.
            self.change_model(entity, change).ok();
        }
        macro_rules! apply {
            ($all:expr) => {{
                let all = in_team.into_iter().fold($all, |all, it| all.sharing(&team(it)));
                match change {
                    Change::Insert { bundle, value } => with_bundle!(bundle, B => _ = all.insert(B::make(value))),
                    Change::Remove { bundle } => with_bundle!(bundle, B => all.remove::<B>()),
                    Change::SetSwitch(enabled) => all.set_enabled::<Switch>(enabled),
                    Change::Despawn => _ = all.despawn(),
                }
            }};
        }
        match &mut self.playback {
            Some(expected) => {
                expected.applied += 1;
                apply!(self.commands.all::<F>());
            }
            None => apply!(self.world.all::<F>()),
        }
    }

    fn spawned(
        &mut self,
        expected: Result<Entity, EntityError>,
        now: impl FnOnce(&mut World) -> Result<Entity, EntityError>,
        later: impl FnOnce(&mut CommandBuffer) -> Pending,
    ) {
        let Some(playback) = &mut self.playback else {
            return assert_eq!(now(&mut self.world), expected);
        };
        let pending = later(&mut self.commands);
        playback.pending.extend(expected.ok().map(|entity| (entity, pending)));
        playback.count(expected.map(drop));
    }

    fn changed(
        &mut self,
        entity: Entity,
        expected: Result<(), EntityError>,
        now: impl FnOnce(&mut World) -> Result<(), EntityError>,
        later: impl FnOnce(&mut CommandBuffer, Target),
    ) {
        let Some(playback) = &mut self.playback else {
            return assert_eq!(now(&mut self.world), expected);
        };
        later(
            &mut self.commands,
            playback.pending.get(&entity).map_or(entity.into(), |&it| it.into()),
        );
        playback.count(expected);
    }

    /// How a builder finds the entity: through its pending handle, if it has one.
    fn resolver(&self, entity: Entity) -> impl Fn(&throng::Ids<'_>) -> Entity + use<> {
        let pending = self.playback.as_ref().and_then(|it| it.pending.get(&entity).copied());
        move |ids| pending.map_or(entity, |pending| ids.get(pending))
    }

    fn targets(&self, targets: Targets) -> Vec<Entity> {
        targets
            .positions(self.model.known.len())
            .map(|position| self.model.known[position])
            .collect()
    }

    /// By ascending index.
    pub fn select(&self, filter: impl Fn(&Row) -> bool) -> Vec<Entity> {
        self.model.rows.iter().filter(|(_, row)| filter(row)).map(|(&entity, _)| entity).collect()
    }
}

impl Expected {
    fn count(&mut self, outcome: Result<(), EntityError>) {
        match outcome {
            Ok(()) => self.applied += 1,
            Err(error) => self.skipped.push(error.into()),
        }
    }
}
