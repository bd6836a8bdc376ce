//! The cache of flow fields. How warm it is decides when answers arrive, so it is state.
//!
//! A new field takes a free place, or that of a field which nobody has used for a while. One for the
//! nearest of many sites, where searching is dearest, also takes the place of one for a cell, or of one
//! that has had its turn. Agents that get no field search.

use throng_nav::{FlowField, Guidance};

use crate::map::Terrain;
use crate::prelude::*;
use crate::sites::{SiteKind, Sites};

/// A field that nobody has asked or followed for this many ticks is idle.
const IDLE_TICKS: u64 = 90;

/// How long a field's crowd may walk before one that waits can displace it.
const TURN_TICKS: u64 = 300;

/// How long a goal gets no new field after its last one outgrew the cache.
const BAN_TICKS: u64 = 900;

/// What a field or a search leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum FieldKey {
    Cell(Cell),
    Nearest(SiteKind),
}

/// An agent on `from` waits for a field to be made, or to reach it.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.FieldRequest")]
pub(crate) struct FieldRequest {
    pub(crate) key: FieldKey,
    pub(crate) from: Cell,
    pub(crate) urgency: u32,
}

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.FlowFields")]
pub(crate) struct FlowFields {
    /// At most 64, so that a set of them is one word.
    pub(crate) cached: Vec<CachedField>,
    /// The goals whose field was dropped for its size while in use, each with the tick of that.
    pub(crate) too_large: Vec<(FieldKey, u64)>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct CachedField {
    pub(crate) key: FieldKey,
    /// Snapshots share it while it does not change.
    pub(crate) field: Arc<FlowField>,
    pub(crate) last_used: u64,
    pub(crate) work: u64,
    /// The tick at which it had first caught up with those who asked for it.
    pub(crate) ready_since: Option<u64>,
}

impl CachedField {
    fn is_idle(&self, tick: u64) -> bool {
        tick.saturating_sub(self.last_used) >= IDLE_TICKS
    }
}

impl FlowFields {
    /// `None` if there is no such field.
    #[inline]
    pub(crate) fn guide(&self, key: FieldKey, map: &NavMap, cell: Cell) -> Option<Guidance> {
        self.index_of(key).map(|index| self.cached[index].field.guide(map, cell))
    }

    #[inline]
    pub(super) fn get(&self, key: FieldKey) -> Option<&FlowField> {
        self.index_of(key).map(|index| &*self.cached[index].field)
    }

    /// The cost of the way from `cell`, if there is such a field and it has got that far.
    pub(crate) fn distance(&self, key: FieldKey, cell: Cell) -> Option<u64> {
        self.cached[self.index_of(key)?].field.distance(cell)
    }

    pub(super) fn covers(&self, goal: Cell) -> bool {
        self.index_of(FieldKey::Cell(goal)).is_some()
    }

    #[inline]
    pub(crate) fn bit_of(&self, key: FieldKey) -> u64 {
        self.index_of(key).map_or(0, |index| 1 << index)
    }

    pub(crate) fn note_followed(&mut self, bits: u64, tick: u64) {
        let followed = self.cached.iter_mut().zip(0..).filter(|(_, index)| bits >> index & 1 == 1);
        followed.for_each(|(cached, _)| cached.last_used = tick);
    }

    /// Makes a field for a popular cell, if that displaces none that is in use.
    pub(super) fn offer_cell(&mut self, goal: Cell, map: &NavMap, budget: Budget, tick: u64) {
        if !self.covers(goal) {
            self.admit(FieldKey::Cell(goal), budget, tick, || FlowField::new(map, [goal]));
        }
    }

    pub(crate) fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        self.cached
            .iter_mut()
            .for_each(|cached| Arc::make_mut(&mut cached.field).note_edit(map, cell));
    }

    /// Drops fields until the rest fit the budget: idle ones first, and then the largest.
    pub(crate) fn shrink_to(&mut self, budget: Budget, tick: u64) {
        self.cached.truncate(budget.field_count as usize);
        while self.bytes() > budget.field_bytes
            && let Some((is_idle, _, index)) = (self.cached.iter().zip(0..))
                .map(|(cached, index)| (cached.is_idle(tick), cached.field.bytes(), index))
                .max()
        {
            let key = self.cached.remove(index).key;
            self.too_large.extend((!is_idle).then_some((key, tick)));
        }
    }

    /// The same on every platform.
    pub(crate) fn bytes(&self) -> u64 {
        self.cached.iter().map(|cached| cached.field.bytes() as u64).sum()
    }

    pub(crate) fn fit(&self, map: &NavMap, limit: u32) -> bool {
        self.cached.len() <= limit as usize
            && self.cached.iter().all(|cached| cached.field.fits(map))
    }

    #[inline]
    fn index_of(&self, key: FieldKey) -> Option<usize> {
        self.cached.iter().position(|cached| cached.key == key)
    }

    fn is_too_large(&self, key: FieldKey) -> bool {
        self.too_large.iter().any(|&(other, _)| other == key)
    }

    fn admit(
        &mut self,
        key: FieldKey,
        budget: Budget,
        tick: u64,
        make: impl FnOnce() -> FlowField,
    ) {
        if self.is_too_large(key) {
            return;
        }
        let is_for_sites = |key| matches!(key, FieldKey::Nearest(_));
        let may_go = |cached: &&mut CachedField| {
            let had_turn =
                cached.ready_since.is_some_and(|it| tick.saturating_sub(it) >= TURN_TICKS);
            cached.is_idle(tick) || is_for_sites(key) && (!is_for_sites(cached.key) || had_turn)
        };
        let new = || {
            let field = Arc::new(make());
            CachedField { key, field, last_used: tick, work: 0, ready_since: None }
        };
        if self.cached.len() < budget.field_count as usize {
            self.cached.push(new());
        } else if let Some(old) =
            self.cached.iter_mut().filter(may_go).min_by_key(|it| (it.last_used, it.ready_since))
        {
            *old = new();
        }
    }
}

/// Call it after a site of `kind` has come to `cell` or left it. The field is mended, not made anew,
/// so those who follow it walk on.
pub(crate) fn note_site_change(world: &mut World, kind: SiteKind, cell: Cell) {
    let Some(index) = world.resource::<FlowFields>().index_of(FieldKey::Nearest(kind)) else {
        return;
    };
    let is_goal = world.resource::<Sites>().is_any_near(kind, cell, 0);
    let map = world.resource::<Terrain>().0.clone();
    let field = Arc::make_mut(&mut world.resource_mut::<FlowFields>().cached[index].field);
    if is_goal { field.add_goal(&map, cell) } else { field.remove_goal(&map, cell) }
}

/// Admits the most urgently wanted field that is missing, and spends the budget on all in turns.
pub(crate) fn grow_fields(
    mut wanted: EventReader<FieldRequest>,
    (terrain, sites): (Res<Terrain>, Res<Sites>),
    (settings, clock): (Res<Settings>, Res<Clock>),
    (mut fields, mut counters): (ResMut<FlowFields>, ResMut<Counters>),
) {
    let (map, budget) = (&*terrain.0, settings.budget);
    fields.too_large.retain(|&(_, since)| clock.tick.saturating_sub(since) < BAN_TICKS);
    let mut missing: Option<FieldRequest> = None;
    for want in wanted.read() {
        if let Some(index) = fields.index_of(want.key) {
            let cached = &mut fields.cached[index];
            cached.last_used = clock.tick;
            Arc::make_mut(&mut cached.field).request(want.from);
        } else if missing.is_none_or(|other| want.urgency > other.urgency)
            && !fields.is_too_large(want.key)
        {
            missing = Some(**want);
        }
    }

    let (count, mut left) = (fields.cached.len(), budget.fields);
    for turn in 0..count {
        let cached = &mut fields.cached[((clock.tick + turn as u64) % count as u64) as usize];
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

    if let Some(FieldRequest { key, .. }) = missing {
        fields.admit(key, budget, clock.tick, || match key {
            FieldKey::Cell(goal) => FlowField::new(map, [goal]),
            FieldKey::Nearest(kind) => FlowField::new(map, sites.cells_of(kind)),
        });
    }
    fields.shrink_to(budget, clock.tick);
}
