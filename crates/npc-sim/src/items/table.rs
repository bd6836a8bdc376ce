//! Which items there are, and who holds each.
//!
//! Invariants: an item has one record from its making to its end, and at most one hold, whose agent
//! the record names. It lies on an open cell unless that hold says that it is carried.

use std::collections::BTreeMap;

use super::item::{Item, ItemTotals};
use crate::cell_tries::Circle;
use crate::map::Terrain;
use crate::places::{ByRegion, Piles, RegionIndex};
use crate::prelude::*;

/// Snapshots share each part until it changes. The holds do with every step of a carrier.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Items")]
pub(crate) struct Items {
    table: Arc<Table>,
    holds: Arc<BTreeMap<(Entity, ItemId), Hold>>,
    /// Whether an item has become free since those who wait for one last looked.
    pub(crate) has_news: bool,
}

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
struct Table {
    records: BTreeMap<ItemId, Record>,
    made: u64,
    used_up: u64,
    #[serde(skip)]
    indexes: Unhashed<Indexes>,
}

#[derive(Clone, Debug, Default)]
struct Indexes {
    lying: Piles<()>,
    free: Piles<ItemKind>,
    free_by_region: ByRegion<ItemKind>,
}

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) kind: ItemKind,
    /// Where it lies, or last lay.
    pub(crate) cell: Cell,
    pub(crate) holder: Option<Entity>,
}

/// An agent's reservation of an item, or its grip on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hold {
    pub(crate) agent: Uuid,
    /// If the item is carried, where the agent was last seen. An engine can despawn it at any time.
    pub(crate) carried_at: Option<Cell>,
    /// How long it is reserved, besides for `intent`.
    pub(crate) term: Option<Term>,
    /// The request that fetches it, or has fetched it and must not end with it in hand.
    pub(crate) intent: Option<Entity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Term {
    Plan,
    UntilReleased,
}

impl Hold {
    pub(crate) fn reserved(agent: Uuid, term: Option<Term>) -> Self {
        Self { agent, carried_at: None, term, intent: None }
    }

    pub(crate) fn carried(agent: Uuid, cell: Cell) -> Self {
        Self { agent, carried_at: Some(cell), term: None, intent: None }
    }
}

impl Items {
    pub(crate) fn get(&self, item: ItemId) -> Result<Record, Error> {
        self.table.records.get(&item).copied().ok_or(Error::UnknownItem(item))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ItemId> {
        self.table.records.keys().copied()
    }

    pub(crate) fn totals(&self) -> ItemTotals {
        let Table { made, used_up, .. } = *self.table;
        ItemTotals { made, used_up, present: self.table.records.len() as u64 }
    }

    pub(crate) fn hold(&self, agent: Entity, item: ItemId) -> Option<Hold> {
        self.holds.get(&(agent, item)).copied()
    }

    pub(crate) fn holds(&self) -> impl Iterator<Item = (Entity, ItemId, Hold)> {
        self.holds.iter().map(|(&(agent, item), &hold)| (agent, item, hold))
    }

    /// The oldest item first.
    pub(crate) fn held_by(&self, agent: Entity) -> impl Iterator<Item = (ItemId, Hold)> {
        let holds = self.holds.range((agent, ItemId(0))..=(agent, ItemId(u64::MAX)));
        holds.map(|(&(_, item), &hold)| (item, hold))
    }

    /// `cell_of` gives the cell of an agent on the map. What any other holds is as good as let go.
    pub(crate) fn view(
        &self,
        id: ItemId,
        cell_of: impl Fn(Entity) -> Option<Cell>,
    ) -> Option<Item> {
        let Record { kind, cell, holder } = self.get(id).ok()?;
        let item = Item { id, kind, cell, carrier: None, reserved_by: None };
        let Some(hold) = holder.and_then(|agent| self.hold(agent, id)) else { return Some(item) };
        Some(match (hold.carried_at, holder.and_then(cell_of)) {
            (Some(_), Some(cell)) => Item { cell, carrier: Some(hold.agent), ..item },
            (None, Some(_)) => Item { reserved_by: Some(hold.agent), ..item },
            (last_seen, None) => Item { cell: last_seen.unwrap_or(cell), ..item },
        })
    }

    /// Those on the ground within a circle, the nearest first.
    pub(crate) fn lying_near(&self, centre: Cell, radius: u32) -> Vec<(ItemId, Cell)> {
        let (lying, mut cells) = (&self.table.indexes.lying, Vec::new());
        lying.search((), Circle { centre, radius }, |cost, cell| {
            cells.push((cost, cell));
            u32::MAX
        });
        cells.sort_unstable();
        let pile = |(_, cell)| lying.on((), cell).map(move |item| (ItemId(item), cell));
        cells.into_iter().flat_map(pile).collect()
    }

    pub(super) fn is_any_free(&self, kind: ItemKind, area: Circle) -> bool {
        let mut is_any = false;
        self.table.indexes.free.search(kind, area, |_, _| {
            is_any = true;
            0
        });
        is_any
    }

    pub(super) fn free_by_region(
        &mut self,
        terrain: &Terrain,
        keys: Keys,
    ) -> &RegionIndex<ItemKind> {
        if self.table.indexes.free_by_region.get(terrain, keys).is_none() {
            let Table { records, indexes, .. } = Arc::make_mut(&mut self.table);
            let free = records.iter().filter(|(_, it)| it.holder.is_none());
            indexes.free_by_region.update(
                terrain,
                keys,
                free.map(|(id, it)| (it.kind, it.cell, id.0)),
            );
        }
        self.table.indexes.free_by_region.get(terrain, keys).expect("it was just updated")
    }

    pub(crate) fn add(&mut self, kind: ItemKind, cell: Cell) -> ItemId {
        let table = Arc::make_mut(&mut self.table);
        let item = ItemId(table.made);
        table.made += 1;
        self.put_in(item, Record { kind, cell, holder: None }, None);
        item
    }

    pub(crate) fn remove(&mut self, item: ItemId) {
        if self.take_out(item).is_some() {
            Arc::make_mut(&mut self.table).used_up += 1;
        }
    }

    /// Replaces any hold on the item, and gives it another cell to lie on, or leaves it its own.
    pub(crate) fn set(&mut self, item: ItemId, cell: Option<Cell>, hold: Option<(Entity, Hold)>) {
        if let Some(record) = self.take_out(item) {
            let (cell, holder) = (cell.unwrap_or(record.cell), hold.map(|it| it.0));
            self.put_in(item, Record { cell, holder, ..record }, hold.map(|it| it.1));
        }
    }

    /// Replaces the agent's hold with one that carries the item, or does not, as before.
    pub(crate) fn amend(&mut self, agent: Entity, item: ItemId, hold: Hold) {
        Arc::make_mut(&mut self.holds).entry((agent, item)).and_modify(|old| *old = hold);
    }

    /// How many items are missing, in excess, in a wall, or not held by the one agent that they name.
    pub(crate) fn count_faults(&self, grid: &Grid) -> u64 {
        let ItemTotals { made, used_up, present } = self.totals();
        let is_astray = |&(&item, record): &(&ItemId, &Record)| {
            let hold = record.holder.map(|agent| self.hold(agent, item));
            item.0 >= made
                || match hold {
                    Some(None) => true,
                    Some(Some(Hold { carried_at: Some(cell), .. })) => !grid.contains(cell),
                    _ => !grid.is_open(record.cell),
                }
        };
        let is_stray =
            |&(agent, item, _): &_| !self.get(item).is_ok_and(|it| it.holder == Some(agent));
        let faults = self.table.records.iter().filter(is_astray).count()
            + self.holds().filter(is_stray).count();
        made.abs_diff(used_up.saturating_add(present)).saturating_add(faults as u64)
    }

    /// Checks a loaded table, and makes its indexes.
    pub(crate) fn complete(&mut self, grid: &Grid) -> LoadResult {
        require(self.table.made < 1 << 62, "a counter is higher than any run can count")?;
        require(self.count_faults(grid) == 0, "an item is missing, in a wall or held twice")?;
        for (item, record) in self.table.records.clone() {
            let hold = record.holder.and_then(|agent| self.hold(agent, item));
            Arc::make_mut(&mut self.table).indexes.note(true, item, record, hold);
        }
        Ok(())
    }

    fn take_out(&mut self, item: ItemId) -> Option<Record> {
        let table = Arc::make_mut(&mut self.table);
        let record = table.records.remove(&item)?;
        let hold = record.holder.and_then(|it| Arc::make_mut(&mut self.holds).remove(&(it, item)));
        table.indexes.note(false, item, record, hold);
        Some(record)
    }

    fn put_in(&mut self, item: ItemId, record: Record, hold: Option<Hold>) {
        let table = Arc::make_mut(&mut self.table);
        table.records.insert(item, record);
        table.indexes.note(true, item, record, hold);
        match record.holder.zip(hold) {
            Some((agent, hold)) => _ = Arc::make_mut(&mut self.holds).insert((agent, item), hold),
            None => self.has_news = true,
        }
    }
}

impl Indexes {
    fn note(&mut self, has_come: bool, item: ItemId, record: Record, hold: Option<Hold>) {
        let Record { kind, cell, .. } = record;
        if hold.is_none_or(|hold| hold.carried_at.is_none()) {
            self.lying.note(has_come, (), cell, item.0);
        }
        if hold.is_none() {
            self.free.note(has_come, kind, cell, item.0);
            self.free_by_region.note(has_come, kind, cell, item.0);
        }
    }
}
