//! Commands in recording order, packed so that a loop or a pass writes little for each.
//!
//! Commands of one kind from one call site form a series. Their targets and payloads stand in lists
//! of their own, from which each series takes as many as it has commands.

use std::panic::Location;
use std::vec::Drain;

use throng_storage::__private::{BundleType, DelayedPanic, Payload};
use throng_storage::Entity;

use crate::command::Command;

type CallSite = &'static Location<'static>;

#[derive(Default)]
pub(crate) struct Records<'a> {
    series: Vec<Series>,
    targets: Vec<Entity>,
    payloads: Vec<Payload<'a>>,
    others: Vec<Command<'a>>,
}

/// The records that a playback has not reached yet.
pub(crate) struct Unplayed<'a> {
    pub(crate) series: Drain<'a, Series>,
    pub(crate) targets: &'a [Entity],
    pub(crate) payloads: Drain<'a, Payload<'a>>,
    pub(crate) others: Drain<'a, Command<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Series {
    pub(crate) operation: Operation,
    pub(crate) location: CallSite,
    pub(crate) len: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    /// Takes a payload.
    Spawn,
    /// Takes a target and a payload.
    Insert,
    /// Takes a target.
    Remove(&'static BundleType),
    /// Takes a target.
    Despawn,
    /// Takes one of the other commands, and is always alone in its series.
    Other,
}

impl<'a> Records<'a> {
    #[inline(always)]
    pub(crate) fn spawn(&mut self, payload: Payload<'a>, location: CallSite) {
        self.payloads.push(payload);
        self.count(Operation::Spawn, location);
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, entity: Entity, payload: Payload<'a>, location: CallSite) {
        self.payloads.push(payload);
        self.targets.push(entity);
        self.count(Operation::Insert, location);
    }

    #[inline(always)]
    pub(crate) fn remove(
        &mut self,
        entity: Entity,
        bundle: &'static BundleType,
        location: CallSite,
    ) {
        self.targets.push(entity);
        self.count(Operation::Remove(bundle), location);
    }

    #[inline(always)]
    pub(crate) fn despawn(&mut self, entity: Entity, location: CallSite) {
        self.targets.push(entity);
        self.count(Operation::Despawn, location);
    }

    #[inline(always)]
    pub(crate) fn other(&mut self, make: impl FnOnce() -> Command<'a>, location: CallSite) {
        // Unlike `push`, this makes room first, so the command is built in its place.
        self.others.extend(std::iter::once_with(make));
        self.count(Operation::Other, location);
    }

    #[inline(always)]
    fn count(&mut self, operation: Operation, location: CallSite) {
        match self.series.last_mut() {
            Some(last)
                if std::ptr::eq(last.location, location) && operation.continues(last.operation) =>
            {
                last.len += 1;
            }
            _ => self.series.push(Series { operation, location, len: 1 }),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.series.iter().map(|series| series.len).sum()
    }

    /// Drops what is left, each payload and closure on its own.
    pub(crate) fn clear(&mut self, panic: &mut DelayedPanic) {
        if !self.series.is_empty() {
            self.drain().discard(panic);
        }
        self.targets.clear();
    }

    /// Call `clear` before recording again.
    pub(crate) fn drain(&mut self) -> Unplayed<'_> {
        Unplayed {
            series: self.series.drain(..),
            targets: &self.targets,
            payloads: self.payloads.drain(..),
            others: self.others.drain(..),
        }
    }
}

impl Operation {
    #[inline(always)]
    fn continues(self, last: Self) -> bool {
        match (self, last) {
            (Self::Remove(bundle), Self::Remove(last)) => std::ptr::eq(bundle, last),
            (Self::Spawn, Self::Spawn)
            | (Self::Insert, Self::Insert)
            | (Self::Despawn, Self::Despawn) => true,
            _ => false,
        }
    }
}

impl Unplayed<'_> {
    /// Drops each payload and closure on its own, so that a panic stops none of the others.
    pub(crate) fn discard(self, panic: &mut DelayedPanic) {
        self.payloads.for_each(|payload| _ = panic.catch(|| drop(payload)));
        self.others.for_each(|command| _ = panic.catch(|| drop(command)));
    }
}
