//! Playing commands back: in order, into one batch for each stretch between barriers.
//!
//! The order is buffer by buffer, lane by lane, and then as recorded.

use bumpalo::boxed::Box;
use throng_storage::__private::{Batch, DelayedPanic, Payload};
use throng_storage::{Entity, Origin, World};

use crate::command::{Barrier, BarrierContext, Builder, Command};
use crate::pending::{Spawns, TargetKind};
use crate::records::{Operation, Series, Unplayed};
use crate::{CommandKind, CommandReport, Ids, Pending, Recorder, SkipReason, Skipped, Target};

/// How many commands early a target's record is fetched.
const TARGETS_AHEAD: usize = 16;

/// The system that a buffer records for, if any.
#[derive(Clone, Copy, Default)]
pub(crate) struct Author {
    pub(crate) system: Option<&'static str>,
    pub(crate) last_run: u64,
    /// Whether `last_run` may be that of a system of the same name in another schedule.
    pub(crate) shares_last_run: bool,
}

/// Plays the lanes in order, and holds back a panic. The caller then restarts them.
#[inline]
pub(crate) fn play_lanes<'a>(
    world: &mut World,
    lanes: impl Iterator<Item = (Author, &'a mut Recorder)>,
    report: &'a mut CommandReport,
    panic: &mut DelayedPanic,
) {
    report.clear();
    let mut player = Player { lanes, lane: None, report };
    panic.catch(|| player.play_all(world));
    if let Some((_, unplayed)) = player.lane.take() {
        unplayed.discard(panic);
    }
}

struct Player<'a, Lanes> {
    lanes: Lanes,
    /// The rest of the lane that is being played.
    lane: Option<(Author, Unplayed<'a>)>,
    report: &'a mut CommandReport,
}

type PendingBarrier<'a> = (Box<'a, dyn Barrier>, BarrierContext);

impl<'a, Lanes: Iterator<Item = (Author, &'a mut Recorder)>> Player<'a, Lanes> {
    fn play_all(&mut self, world: &mut World) {
        while let Some((mut barrier, context)) = Batch::run(world, |batch| self.fill(batch)) {
            let refusals = context.origin.act(world, |world| barrier.run(world, context));
            self.report.applied += 1;
            let skip = |error| Skipped {
                kind: barrier.kind(),
                reason: SkipReason::Refused(error),
                origin: context.origin,
            };
            self.report.skipped.extend(refusals.into_iter().map(skip));
        }
    }

    /// Plays commands into the batch up to the next barrier, which it returns.
    fn fill<'s>(&mut self, batch: &mut Batch<'s, 'a>) -> Option<PendingBarrier<'a>> {
        let report = &mut *self.report;
        let played_before = report.applied + report.skipped.len();
        let barrier = 'lanes: loop {
            if let Some((author, unplayed)) = &mut self.lane {
                while let Some(series) = unplayed.series.next() {
                    let origin = Origin::new(author.system, series.location);
                    batch.origin = origin;
                    if let Some(barrier) = play_series(batch, series, unplayed, report) {
                        let last_run = (!author.shares_last_run).then_some(author.last_run);
                        let context = BarrierContext { origin, last_run };
                        break 'lanes Some((barrier, context));
                    }
                }
            }
            let Some((author, recorder)) = self.lanes.next() else { break None };
            if recorder.spawns > 0 {
                report.spawns.begin(recorder.recording);
            }
            self.lane = Some((author, recorder.list.drain()));
        };
        report.batches += usize::from(report.applied + report.skipped.len() > played_before);
        barrier
    }
}

/// Plays a series, unless it is a barrier, which it returns.
#[inline(always)]
fn play_series<'a>(
    batch: &mut Batch<'_, 'a>,
    Series { operation, len, .. }: Series,
    unplayed: &mut Unplayed<'a>,
    report: &mut CommandReport,
) -> Option<Box<'a, dyn Barrier>> {
    let CommandReport { skipped, spawns, .. } = report;
    let (origin, skipped_before) = (batch.origin, skipped.len());
    let mut skip = |kind, reason| skipped.push(Skipped { kind, reason, origin });
    let Unplayed { targets, payloads, others, .. } = unplayed;
    if let Some(&later) = targets.get(TARGETS_AHEAD) {
        batch.expect(later);
    }
    let mut take_targets = || targets.split_off(..len).expect("each command has a target");
    // Each loop plays one command, and lets those that are like it follow by a short cut.
    match operation {
        Operation::Spawn => {
            let end = spawns.entities.len() + len;
            while spawns.entities.len() < end {
                let payload = payloads.next().expect("each spawn has a payload");
                let bundle = payload.bundle_type();
                let spawned =
                    batch.spawn(payload).map_err(|it| skip(CommandKind::Spawn, it.into()));
                spawns.entities.push(spawned.ok());
                let left = end - spawns.entities.len();
                spawns.entities.extend(batch.repeat_spawn(bundle, left, payloads).map(Some));
            }
        }
        Operation::Insert => {
            let mut entities = take_targets();
            while let Some(entity) = next_target(batch, &mut entities) {
                let payload = payloads.next().expect("each insertion has a payload");
                let bundle = payload.bundle_type();
                batch
                    .insert(entity, payload)
                    .unwrap_or_else(|it| skip(CommandKind::Insert, it.into()));
                if !entities.is_empty() {
                    entities = &entities[batch.repeat_insert(bundle, entities, payloads)..];
                }
            }
        }
        Operation::Remove(bundle) => {
            let mut entities = take_targets();
            while let Some(entity) = next_target(batch, &mut entities) {
                batch
                    .remove(entity, bundle)
                    .unwrap_or_else(|it| skip(CommandKind::Remove, it.into()));
                if !entities.is_empty() {
                    entities = &entities[batch.repeat_remove(bundle, entities)..];
                }
            }
        }
        Operation::Despawn => {
            let mut entities = take_targets();
            while let Some(entity) = next_target(batch, &mut entities) {
                batch.despawn(entity).unwrap_or_else(|it| skip(CommandKind::Despawn, it.into()));
                if !entities.is_empty() {
                    entities = &entities[batch.repeat_despawn(entities)..];
                }
            }
        }
        Operation::Other => match others.next().expect("each such series has a command") {
            Command::Barrier(barrier) => return Some(barrier),
            command => {
                let kind = command.kind();
                play_one(batch, command, spawns).unwrap_or_else(|reason| skip(kind, reason));
            }
        },
    }
    report.applied += len - (report.skipped.len() - skipped_before);
    None
}

/// Takes the first of `entities`, and has the record of a later one fetched.
#[inline(always)]
fn next_target(batch: &Batch<'_, '_>, entities: &mut &[Entity]) -> Option<Entity> {
    if let Some(&later) = entities.get(TARGETS_AHEAD) {
        batch.expect(later);
    }
    entities.split_off_first().copied()
}

fn play_one<'s>(
    batch: &mut Batch<'s, '_>,
    command: Command<'s>,
    spawns: &mut Spawns,
) -> Result<(), SkipReason> {
    let outcome = match command {
        Command::Insert(pending, payload) => {
            return Ok(batch.insert(spawned(pending, spawns)?, payload)?);
        }
        Command::InsertWith(target, builder) => {
            let entity = resolve(target, spawns)?;
            let payload = build(builder, batch, spawns)?;
            return Ok(batch.insert(entity, payload)?);
        }
        Command::Remove(pending, bundle) => {
            return Ok(batch.remove(spawned(pending, spawns)?, bundle)?);
        }
        Command::SetEnabled(target, switch) => {
            return Ok(batch.set_enabled(resolve(target, spawns)?, switch)?);
        }
        Command::Despawn(pending) => return Ok(batch.despawn(spawned(pending, spawns)?)?),
        Command::EditPair(mut edit) => {
            let [source, target] = edit.ends();
            return Ok(edit.play(batch, [resolve(source, spawns)?, resolve(target, spawns)?])?);
        }
        #[cfg(feature = "serde")]
        Command::Merge(scene) => {
            let merged = batch.merge(&scene);
            let ids = (0..scene.len()).map(|nth| Some(merged.as_ref().ok()?[nth]));
            spawns.entities.extend(ids);
            return Ok(merged.map(drop)?);
        }
        Command::Barrier(_) => unreachable!("barriers run between batches"),
        Command::SpawnWith(builder) => {
            build(builder, batch, spawns).and_then(|it| Ok(batch.spawn(it)?))
        }
        Command::Instantiate(prefab, overrides) => {
            batch.instantiate(&prefab, overrides).map_err(Into::into)
        }
    };
    spawns.entities.push(outcome.ok());
    outcome.map(drop)
}

#[inline(always)]
fn resolve(target: Target, spawns: &Spawns) -> Result<Entity, SkipReason> {
    match target.0 {
        TargetKind::Entity(entity) => Ok(entity),
        TargetKind::Pending(pending) => spawned(pending, spawns),
    }
}

fn spawned(pending: Pending, spawns: &Spawns) -> Result<Entity, SkipReason> {
    spawns.get(pending).ok_or(SkipReason::UnresolvedPending)
}

fn build<'s>(
    mut builder: Box<'_, dyn Builder>,
    batch: &Batch<'s, '_>,
    spawns: &Spawns,
) -> Result<Payload<'s>, SkipReason> {
    let ids = Ids::new(spawns);
    let payload = builder.build(&ids, batch);
    if ids.has_refused() { Err(SkipReason::UnresolvedPending) } else { Ok(payload) }
}
