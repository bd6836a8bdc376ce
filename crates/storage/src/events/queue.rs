//! The events of one type.

use std::any::type_name;

use super::ledger::Ledger;
use super::report::Lag;
use crate::Outbox;
use crate::panics::DelayedPanic;
use crate::parallel::lane_list::Blank;
use crate::systems::roster::Roster;

pub(crate) struct Queue<E> {
    pub(crate) events: Outbox<E>,
    pub(super) ledger: Ledger,
}

impl<E> Queue<E> {
    pub(super) fn empty(ledger: Ledger) -> Self {
        Self { events: Outbox::blank(), ledger }
    }

    #[inline]
    pub(super) fn sent(&self) -> u64 {
        self.ledger.first + self.events.0.len() as u64
    }

    pub(crate) fn append(&mut self, outbox: &mut Outbox<E>) {
        self.events.0.append(&mut outbox.0);
    }

    pub(super) fn expire(
        &mut self,
        name: &str,
        roster: &Roster,
        lag: &mut Lag,
        panic: &mut DelayedPanic,
    ) {
        if self.ledger.fresh_from == self.sent() && self.events.0.is_empty() {
            return;
        }
        let keep_from = self.ledger.expire(self.sent(), (type_name::<E>(), name), roster, lag);
        let expired =
            (keep_from.saturating_sub(self.ledger.first) as usize).min(self.events.0.len());
        self.ledger.first += expired as u64;
        for envelope in self.events.0.drain(..expired) {
            panic.catch(|| drop(envelope));
        }
    }
}
