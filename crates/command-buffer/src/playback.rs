//! Playing commands back: in order, into one batch for each stretch between barriers.
//!
//! The order is buffer by buffer, lane by lane, and then as recorded.

use std::vec::Drain;

use bumpalo::boxed::Box;
use throng_storage::__private::{
    Batch, DelayedPanic, Payload, batch, count_sync_point, set_acting_system,
};
use throng_storage::{Entity, Origin, World};

use crate::buffer::Author;
use crate::command::{Barrier, BarrierContext, Builder, Command, Record};
use crate::pending::{Spawns, TargetKind};
use crate::{
    CommandBuffer, CommandKind, CommandReport, Ids, Recorder, SkipReason, Skipped, Target,
};

/// Plays the buffers as one sync point. They are empty afterwards, even after a panic.
pub fn play(world: &mut World, buffers: &mut [CommandBuffer], report: &mut CommandReport) {
    count_sync_point(world);
    report.clear();
    let mut panic = DelayedPanic::default();
    let lanes = buffers.iter_mut().flat_map(|buffer| {
        let author = buffer.author;
        buffer.recorders.iter_mut().map(move |recorder| (author, recorder))
    });
    let mut player = Player { lanes, lane: None, report };
    panic.catch(|| player.play_all(world));
    for record in player.lane.take().into_iter().flat_map(|(_, records)| records) {
        panic.catch(|| drop(record));
    }
    drop(player);
    buffers.iter_mut().for_each(|buffer| buffer.restart(&mut panic));
    panic.resume();
}

struct Player<'a, Lanes> {
    lanes: Lanes,
    /// The rest of the lane that is being played.
    lane: Option<(Author, Drain<'a, Record<'a>>)>,
    report: &'a mut CommandReport,
}

type PendingBarrier<'a> = (CommandKind, Box<'a, dyn Barrier>, BarrierContext);

impl<'a, Lanes: Iterator<Item = (Author, &'a mut Recorder)>> Player<'a, Lanes> {
    fn play_all(&mut self, world: &mut World) {
        while let Some((kind, mut barrier, context)) = batch(world, |batch| self.fill(batch)) {
            let outer = set_acting_system(world, context.origin.system);
            let mut panic = DelayedPanic::default();
            let refusals = panic.catch(|| barrier.run(world, context));
            set_acting_system(world, outer);
            panic.resume();
            self.report.applied += 1;
            let skip = |error| Skipped {
                kind,
                reason: SkipReason::Refused(error),
                origin: context.origin,
            };
            self.report.skipped.extend(refusals.into_iter().flatten().map(skip));
        }
    }

    /// Plays commands into the batch up to the next barrier, which it returns.
    fn fill<'s>(&mut self, batch: &mut Batch<'s, 'a>) -> Option<PendingBarrier<'a>> {
        let report = &mut *self.report;
        let played_before = report.applied + report.skipped.len();
        let barrier = 'lanes: loop {
            if let Some((author, records)) = &mut self.lane {
                for Record { command, location } in records {
                    let (kind, origin) = (command.kind(), Origin::new(author.system, location));
                    if let Command::Barrier(kind, barrier) = command {
                        break 'lanes Some((
                            kind,
                            barrier,
                            BarrierContext { origin, last_run: author.last_run },
                        ));
                    }
                    batch.origin = origin;
                    match play_one(batch, command, &mut report.spawns) {
                        Ok(()) => report.applied += 1,
                        Err(reason) => report.skipped.push(Skipped { kind, reason, origin }),
                    }
                }
            }
            let Some((author, recorder)) = self.lanes.next() else { break None };
            if recorder.spawns > 0 {
                report.spawns.begin(recorder.recording);
            }
            self.lane = Some((author, recorder.tape.drain()));
        };
        report.batches += usize::from(report.applied + report.skipped.len() > played_before);
        barrier
    }
}

#[inline(always)]
fn play_one<'s>(
    batch: &mut Batch<'s, '_>,
    command: Command<'s>,
    spawns: &mut Spawns,
) -> Result<(), SkipReason> {
    let spawned = match command {
        Command::Insert(target, payload) => {
            return Ok(batch.insert(resolve(target, spawns)?, payload)?);
        }
        Command::InsertWith(target, builder) => {
            let entity = resolve(target, spawns)?;
            let payload = build(builder, batch, spawns)?;
            return Ok(batch.insert(entity, payload)?);
        }
        Command::Remove(target, bundle) => {
            return Ok(batch.remove(resolve(target, spawns)?, bundle)?);
        }
        Command::SetEnabled(target, switch) => {
            return Ok(batch.set_enabled(resolve(target, spawns)?, switch)?);
        }
        Command::Despawn(target) => return Ok(batch.despawn(resolve(target, spawns)?)?),
        Command::Barrier(..) => unreachable!("barriers run between batches"),
        Command::Spawn(payload) => batch.spawn(payload).map_err(Into::into),
        Command::SpawnWith(builder) => {
            build(builder, batch, spawns).and_then(|it| Ok(batch.spawn(it)?))
        }
        Command::Instantiate(prefab, overrides) => {
            batch.instantiate(&prefab, overrides).map_err(Into::into)
        }
    };
    spawns.entities.push(spawned.ok());
    spawned.map(drop)
}

#[inline(always)]
fn resolve(target: Target, spawns: &Spawns) -> Result<Entity, SkipReason> {
    match target.0 {
        TargetKind::Entity(entity) => Ok(entity),
        TargetKind::Pending(pending) => spawns.get(pending).ok_or(SkipReason::UnresolvedPending),
    }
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
