//! The cache of flow fields. How warm it is decides when answers arrive, so it is state.
//!
//! A new field takes a free place, or that of a field which nobody has used for a while. If agents
//! can go on in no other way, it also takes the place of one that is a mere saving, or that has had
//! its turn. So with more goals than places, crowds take turns and none starves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, FlowField, Guidance, NavMap};

use crate::clock::Clock;
use crate::sites::Sites;
use crate::terrain::Terrain;
use crate::{Counters, Settings, SiteKind};

/// A field that nobody has asked or followed for this many ticks is idle.
const IDLE_TICKS: u64 = 90;

/// How long a field's crowd may walk before one that waits can displace it.
const TURN_TICKS: u64 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum FieldKey {
    Cell(Cell),
    Nearest(SiteKind),
}

/// An agent on `from` waits for a field to be made, or to reach it.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.FieldWanted")]
pub(crate) struct FieldWanted {
    pub(super) key: FieldKey,
    pub(super) from: Cell,
    pub(super) urgency: u32,
}

/// At most 64, so that a set of them is one word.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Fields")]
pub(crate) struct Fields(Vec<Cached>);

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct Cached {
    key: FieldKey,
    /// Snapshots share it while it does not change.
    field: Arc<FlowField>,
    last_used: u64,
    /// Whether it was made for agents that could not have searched.
    is_needed: bool,
    work: u64,
    /// The tick at which it had first caught up with its askers.
    ready_since: Option<u64>,
}

impl Fields {
    /// `None` if there is no such field.
    #[inline]
    pub(crate) fn guide(&self, key: FieldKey, map: &NavMap, cell: Cell) -> Option<Guidance> {
        self.place_of(key).map(|place| self.0[place].field.guide(map, cell))
    }

    /// The cost of the way from `cell`, if there is such a field and it has got that far.
    pub(super) fn distance(&self, key: FieldKey, cell: Cell) -> Option<u64> {
        self.0[self.place_of(key)?].field.distance(cell)
    }

    pub(super) fn covers(&self, goal: Cell) -> bool {
        self.place_of(FieldKey::Cell(goal)).is_some()
    }

    #[inline]
    pub(super) fn bit_of(&self, key: FieldKey) -> u64 {
        self.place_of(key).map_or(0, |place| 1 << place)
    }

    pub(super) fn note_followed(&mut self, bits: u64, tick: u64) {
        let followed = self.0.iter_mut().zip(0..).filter(|(_, place)| bits >> place & 1 == 1);
        followed.for_each(|(cached, _)| cached.last_used = tick);
    }

    /// Makes a field for a popular cell, if that displaces none that is in use.
    pub(super) fn offer_cell(&mut self, goal: Cell, map: &NavMap, limit: u32, tick: u64) {
        if !self.covers(goal) {
            let make = || FlowField::new(map, [goal]);
            self.admit(FieldKey::Cell(goal), false, (limit, tick), make);
        }
    }

    pub(crate) fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        self.0.iter_mut().for_each(|cached| Arc::make_mut(&mut cached.field).note_edit(map, cell));
    }

    pub(crate) fn forget(&mut self, kind: SiteKind) {
        self.0.retain(|cached| cached.key != FieldKey::Nearest(kind));
    }

    pub(crate) fn shrink_to(&mut self, limit: u32) {
        self.0.truncate(limit as usize);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn fit(&self, map: &NavMap, limit: u32) -> bool {
        self.len() <= limit as usize && self.0.iter().all(|cached| cached.field.fits(map))
    }

    #[inline]
    fn place_of(&self, key: FieldKey) -> Option<usize> {
        self.0.iter().position(|cached| cached.key == key)
    }

    fn admit(
        &mut self,
        key: FieldKey,
        is_needed: bool,
        (limit, tick): (u32, u64),
        make: impl FnOnce() -> FlowField,
    ) {
        let may_go = |cached: &&mut Cached| {
            let had_turn =
                cached.ready_since.is_some_and(|it| tick.saturating_sub(it) >= TURN_TICKS);
            tick.saturating_sub(cached.last_used) >= IDLE_TICKS
                || is_needed && (!cached.is_needed || had_turn)
        };
        let new = || {
            let field = Arc::new(make());
            Cached { key, field, last_used: tick, is_needed, work: 0, ready_since: None }
        };
        if self.len() < limit as usize {
            self.0.push(new());
        } else if let Some(old) =
            self.0.iter_mut().filter(may_go).min_by_key(|it| (it.last_used, it.ready_since))
        {
            *old = new();
        }
    }
}

/// Admits the most urgently wanted field that is missing, and spends the budget on all in turns.
pub(crate) fn grow_fields(
    mut wanted: EventReader<FieldWanted>,
    (terrain, sites): (Res<Terrain>, Res<Sites>),
    (settings, clock): (Res<Settings>, Res<Clock>),
    (mut fields, mut counters): (ResMut<Fields>, ResMut<Counters>),
) {
    let (map, budget) = (&*terrain.0, settings.budget);
    let mut missing: Option<FieldWanted> = None;
    for want in wanted.read() {
        if let Some(place) = fields.place_of(want.key) {
            let cached = &mut fields.0[place];
            cached.last_used = clock.tick;
            Arc::make_mut(&mut cached.field).request(want.from);
        } else if missing.is_none_or(|other| want.urgency > other.urgency) {
            missing = Some(**want);
        }
    }

    let (count, mut left) = (fields.len(), budget.fields);
    for turn in 0..count {
        let cached = &mut fields.0[(clock.tick as usize + turn) % count];
        if !cached.field.is_settled() {
            let work = Arc::make_mut(&mut cached.field).advance(map, left);
            left -= work;
            cached.work = cached.work.saturating_add(work.into());
        }
        // Under endless edits it may never settle, but by then it has covered the map.
        let has_caught_up =
            cached.field.is_settled() || cached.work > 8 * u64::from(map.open_count());
        if has_caught_up && cached.work > 0 {
            cached.ready_since.get_or_insert(clock.tick);
        }
    }
    counters.field_work += u64::from(budget.fields - left);

    if let Some(FieldWanted { key, .. }) = missing {
        fields.admit(key, true, (budget.field_count, clock.tick), || match key {
            FieldKey::Cell(goal) => FlowField::new(map, [goal]),
            FieldKey::Nearest(kind) => FlowField::new(map, sites.cells_of(kind)),
        });
    }
}
