//! The cache of flow fields. How warm it is decides when answers arrive, so it is state.
//!
//! A new field takes a free place, or that of a field which nobody has used for a while. One for the
//! nearest of many sites, where searching is dearest, also takes the place of one for a cell, or of one
//! that has had its turn. Agents that get no field search.

use smallvec::SmallVec;
use throng::par_jobs;
use throng_nav::{FieldJob, FlowField};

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
    #[serde(default)]
    pub(crate) keys: Keys,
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
    /// It leads over the view of the map that these give.
    #[serde(default)]
    pub(crate) keys: Keys,
    /// Snapshots share it while it does not change, and most of it when it does.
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
    /// The field for the holders of `keys`, which must be only those that fit anything.
    #[inline]
    pub(super) fn get(&self, key: FieldKey, keys: Keys) -> Option<&FlowField> {
        self.index_of(key, keys).map(|index| &*self.cached[index].field)
    }

    pub(super) fn covers(&self, (goal, keys): (Cell, Keys)) -> bool {
        self.index_of(FieldKey::Cell(goal), keys).is_some()
    }

    pub(crate) fn note_followed(&mut self, bits: u64, tick: u64) {
        let followed = self.cached.iter_mut().zip(0..).filter(|(_, index)| bits >> index & 1 == 1);
        followed.for_each(|(cached, _)| cached.last_used = tick);
    }

    /// Makes a field for a popular cell, if that displaces none that is in use.
    pub(super) fn offer_cell(
        &mut self,
        (goal, keys): (Cell, Keys),
        map: &NavMap,
        budget: Budget,
        tick: u64,
    ) {
        if !self.covers((goal, keys)) {
            self.admit((FieldKey::Cell(goal), keys), budget, tick, || {
                FlowField::new(map.view(keys), [goal])
            });
        }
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
            && self.cached.iter().all(|cached| cached.field.fits(map.view(cached.keys)))
    }

    #[inline]
    pub(super) fn index_of(&self, key: FieldKey, keys: Keys) -> Option<usize> {
        self.cached.iter().position(|cached| cached.key == key && cached.keys == keys)
    }

    fn is_too_large(&self, key: FieldKey) -> bool {
        self.too_large.iter().any(|&(other, _)| other == key)
    }

    fn admit(
        &mut self,
        (key, keys): (FieldKey, Keys),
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
            CachedField { key, keys, field, last_used: tick, work: 0, ready_since: None }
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

/// Call it after a site of `kind` has come to `cell` or left it. Its fields are mended, not made anew,
/// so those who follow them walk on.
pub(crate) fn note_site_change(world: &mut World, kind: SiteKind, cell: Cell) {
    let key = FieldKey::Nearest(kind);
    if world.resource::<FlowFields>().cached.iter().any(|cached| cached.key == key) {
        let is_goal = world.resource::<Sites>().is_any_near(kind, cell, 0);
        mend(world, Some(key), |field, view| {
            if is_goal { field.add_goal(view, cell) } else { field.remove_goal(view, cell) }
        });
    }
}

/// Changes the fields that have `key`, or all, each with its view of the map.
pub(super) fn mend(
    world: &mut World,
    key: Option<FieldKey>,
    change: impl Fn(&mut FlowField, &NavMap),
) {
    let map = world.resource::<Terrain>().0.clone();
    let fields = world.resource_mut::<FlowFields>().cached.iter_mut();
    for cached in fields.filter(|cached| key.is_none_or(|key| key == cached.key)) {
        change(Arc::make_mut(&mut cached.field), map.view(cached.keys));
    }
}

/// Admits the most urgently wanted field that is missing, and spends the budget on all.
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
        if let Some(index) = fields.index_of(want.key, want.keys) {
            let cached = &mut fields.cached[index];
            cached.last_used = clock.tick;
            Arc::make_mut(&mut cached.field).request(want.from);
        } else if missing.is_none_or(|other| want.urgency > other.urgency)
            && !fields.is_too_large(want.key)
        {
            missing = Some(**want);
        }
    }

    counters.field_work += u64::from(advance(&mut fields.cached, map, budget.fields, clock.tick));
    for cached in &mut fields.cached {
        // Under endless edits it may never settle, but by then it has covered the map.
        let has_caught_up =
            cached.field.is_settled() || cached.work > 8 * u64::from(map.open_count());
        if has_caught_up && cached.work > 0 {
            cached.ready_since.get_or_insert(clock.tick);
        }
    }

    if let Some(FieldRequest { key, keys, .. }) = missing {
        let map = map.view(keys);
        fields.admit((key, keys), budget, clock.tick, || match key {
            FieldKey::Cell(goal) => FlowField::new(map, [goal]),
            FieldKey::Nearest(kind) => FlowField::new(map, sites.cells_of(kind)),
        });
    }
    fields.shrink_to(budget, clock.tick);
}

/// Shares `budget` evenly among the fields that have work to do, and returns how much they used. They
/// grow side by side, and a large one on several threads itself.
fn advance(fields: &mut [CachedField], map: &NavMap, budget: u32, tick: u64) -> u32 {
    let mut left = budget;
    // What one that settles leaves over goes to the others.
    while left > 0 {
        let unsettled = fields.iter_mut().filter(|cached| !cached.field.is_settled());
        let mut jobs = SmallVec::<[_; 8]>::from_iter(unsettled.map(|cached| (cached, 0)));
        let count = jobs.len() as u32;
        if count == 0 {
            break;
        }
        for ((_, share), index) in jobs.iter_mut().zip(0..) {
            let turn = ((tick + index) % u64::from(count)) as u32;
            *share = left / count + u32::from(turn < left % count);
        }
        par_jobs(&mut jobs, (), |(), (cached, work)| {
            let view = map.view(cached.keys);
            let workers = &mut |jobs: &mut [FieldJob]| par_jobs(jobs, (), |(), job| job.run(view));
            *work = Arc::make_mut(&mut cached.field).advance_with(view, *work, workers);
            cached.work = cached.work.saturating_add((*work).into());
        });
        left -= jobs.iter().map(|&(_, work)| work).sum::<u32>();
    }
    budget - left
}
