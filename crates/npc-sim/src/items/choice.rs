//! Which item an agent asks for, and which it gets.

use smallvec::SmallVec;

use super::table::Items;
use crate::cell_tries::Circle;
use crate::map::Terrain;
use crate::prelude::*;

/// The items that a request would take. An id converts to it, and so does a kind, for one at any
/// distance. An item of the kind that the agent holds already will do wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ItemChoice {
    /// This one.
    This(ItemId),
    /// The nearest on foot of this kind, among those within so many cells of the agent, or of where
    /// nearby links take it.
    AnyNear(ItemKind, u32),
    /// One of this kind within so many cells of this cell, as from a store: the nearest to the cell.
    AnyAround(ItemKind, Cell, u32),
}

impl From<ItemId> for ItemChoice {
    fn from(item: ItemId) -> Self {
        Self::This(item)
    }
}

impl From<ItemKind> for ItemChoice {
    fn from(kind: ItemKind) -> Self {
        Self::AnyNear(kind, u32::MAX)
    }
}

impl ItemChoice {
    /// Whether it means this item, wherever that is.
    pub(crate) fn means(self, item: ItemId, kind: ItemKind) -> bool {
        match self {
            Self::This(wanted) => wanted == item,
            Self::AnyNear(wanted, _) | Self::AnyAround(wanted, ..) => wanted == kind,
        }
    }
}

impl Items {
    /// An item that nobody holds and the agent can reach. Adds what the search took to `work`.
    pub(crate) fn choose(
        &mut self,
        choice: ItemChoice,
        (terrain, keys, from): (&Terrain, Keys, Cell),
        work: &mut u64,
    ) -> Result<ItemId, Failure> {
        let map = terrain.0.view(keys);
        let (kind, centre, radius) = match choice {
            ItemChoice::This(item) => {
                let record = self.get(item).ok().filter(|it| it.holder.is_none());
                let is_in_reach = map.are_connected(from, record.ok_or(Failure::NoItem)?.cell);
                return is_in_reach.then_some(item).ok_or(Failure::Unreachable);
            }
            ItemChoice::AnyNear(kind, radius) => (kind, None, radius),
            ItemChoice::AnyAround(kind, centre, radius) => (kind, Some(centre), radius),
        };
        if let Some(centre) = centre {
            let index = self.free_by_region(terrain, keys);
            if let Some(mut origin) = index.sole_origin(map, from) {
                origin.cell = centre;
                if let Some(find) = index.nearest_in_line(&[(origin, kind)], radius, &|_| true) {
                    return Ok(ItemId(find.thing));
                } else if !self.is_any_free(kind, Circle { centre, radius }) {
                    return Err(Failure::NoItem);
                }
            }
        }
        let index = self.free_by_region(terrain, keys);
        let mut leads: SmallVec<[_; 8]> =
            index.origins(map, from).into_iter().map(|origin| (origin, kind)).collect();
        if let Some(centre) = centre {
            leads.iter_mut().for_each(|(origin, _)| (origin.cell, origin.cost) = (centre, 0));
        } else if radius < u32::MAX {
            let most = u64::from(radius) * u64::from(throng_nav::STRAIGHT_COST);
            leads.retain(|(origin, _)| origin.cost <= most);
        }
        match index.nearest_in_line(&leads, radius, &|_| true) {
            Some(find) if centre.is_some() => Ok(ItemId(find.thing)),
            Some(find) => {
                let among = (&leads[..], radius, &|_| true);
                Ok(ItemId(index.nearest_on_foot((map, from), among, find, work).thing))
            }
            None if self.is_any_free(kind, Circle { centre: centre.unwrap_or(from), radius }) => {
                Err(Failure::Unreachable)
            }
            None => Err(Failure::NoItem),
        }
    }
}
