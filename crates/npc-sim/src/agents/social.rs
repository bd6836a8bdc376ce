//! Social zones: who was near whom at the latest update.

use std::hash::{Hash, Hasher};

use serde::{Deserializer, Serializer};
use throng_nav::Quadtree;

use super::position::{OnMap, Position};
use crate::prelude::*;

/// It shows an earlier tick, so it is state. `None` until an agent has a social zone.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.SocialZones")]
pub(crate) struct SocialZones(Option<Positions>);

#[derive(Clone, Debug, Default)]
struct Positions(Arc<Quadtree<Entity>>);

impl SocialZones {
    pub(crate) fn switch_on(&mut self) {
        self.0.get_or_insert_default();
    }

    /// In the quadtree's order, then in query order.
    pub(crate) fn around(&self, cell: Cell, radius: u8) -> impl Iterator<Item = Entity> {
        let positions = self.0.iter().filter(move |_| radius > 0);
        positions
            .flat_map(move |it| it.0.within_radius(cell, radius.into()))
            .map(|(_, agent)| agent)
    }
}

pub(crate) fn update_social_zones(
    agents: Query<(&Position, Entity), With<OnMap>>,
    (clock, settings): (Res<Clock>, Res<Settings>),
    mut zones: ResMut<SocialZones>,
) {
    let is_due = (clock.tick - 1).is_multiple_of(settings.sensing_period.into());
    if let Some(Positions(tree)) = zones.0.as_mut().filter(|_| is_due) {
        Arc::make_mut(tree).rebuild(agents.iter().map(|(position, entity)| (position.0, entity)));
    }
}

impl Positions {
    /// A tree that is rebuilt from these answers every query as this one does.
    fn entries(&self) -> impl Iterator<Item = (Cell, Entity)> {
        self.0.within_rectangle(Cell::new(0, 0), Cell::new(u16::MAX, u16::MAX))
    }
}

impl Hash for Positions {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.entries().for_each(|entry| entry.hash(hasher));
    }
}

impl Serialize for Positions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.entries().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Positions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tree = Quadtree::new();
        tree.rebuild(Vec::<(Cell, Entity)>::deserialize(deserializer)?);
        Ok(Self(Arc::new(tree)))
    }
}
