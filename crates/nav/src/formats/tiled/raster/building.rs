//! From objects to doors, links and floors.
//!
//! Many maps have objects of these classes that mean something else to their game, such as stairs
//! that lead to another map. Those lack what would make them count here, and are passed over.

use std::collections::{BTreeMap, BTreeSet};

use super::markers::{central_open_cell, corners, for_each_open_cell};
use super::rasterizer::Rasterizer;
use crate::building::{Building, BuildingError, Door, Floor, Link, LinkKind};
use crate::formats::input::{ReadCause, ReadError, Result, TiledFault, excerpt};
use crate::formats::tiled::model::{Content, Layer, Object, Part};
use crate::geometry::Cell;
use crate::grid::Grid;

#[derive(Clone, Copy)]
struct Placed<'a> {
    object: &'a Object,
    layer: &'a Layer<'a>,
}

struct Reader<'a> {
    rasterizer: &'a Rasterizer<'a>,
    grid: &'a Grid,
    /// In the order of the file.
    objects: Vec<Placed<'a>>,
}

pub(crate) fn collect(rasterizer: &Rasterizer, grid: &Grid) -> Result<Building> {
    let mut objects = Vec::new();
    for layer in &rasterizer.layers {
        if let Content::Objects(on_layer) = &layer.content {
            objects.extend(on_layer.iter().map(|object| Placed { object, layer }));
        }
    }
    let reader = Reader { rasterizer, grid, objects };
    let mut building = Building { floors: reader.floors()?, ..Building::default() };
    reader.add_doors(&mut building)?;
    reader.add_links(&mut building)?;
    Ok(building)
}

impl<'a> Reader<'a> {
    fn add_doors(&self, building: &mut Building) -> Result<()> {
        for placed in self.of_part(Part::Door) {
            let (properties, outline) =
                (placed.object.properties(), self.rasterizer.outline(placed.object, placed.layer));
            let mut cells = Vec::new();
            if let Some(corners) = corners(&outline, self.grid) {
                for_each_open_cell(&outline, corners, self.grid, |cell| cells.push(cell));
            }
            if cells.is_empty() {
                if properties.describe_a_door() {
                    return Err(self.fault(placed, TiledFault::PartBlocked));
                }
                continue;
            }
            let door = Door::new().for_keys(properties.keys()?).opening(properties.opening()?);
            let door = door.locked(properties.is_locked()?);
            building.doors.extend(cells.into_iter().map(|cell| (cell, door)));
        }
        Ok(())
    }

    /// Each object names the next stop. A link begins at one that no other names, or else, where they
    /// name each other in a ring, at the first in the file.
    fn add_links(&self, building: &mut Building) -> Result<()> {
        let ids =
            self.objects.iter().enumerate().filter_map(|(index, it)| Some((it.object.id?, index)));
        let by_id = BTreeMap::from_iter(ids);
        let mut next = BTreeMap::new();
        for (index, &placed) in self.objects.iter().enumerate() {
            if let Some(Part::Link(kind)) = placed.object.part()
                && let Some(id) = placed.object.properties().next_stop()
            {
                let missing = || self.fault(placed, |name| TiledFault::NoSuchObject(name, id));
                next.insert(index, (kind, *by_id.get(&id).ok_or_else(missing)?));
            }
        }
        let named = BTreeSet::from_iter(next.values().map(|&(_, stop)| stop));
        let (firsts, others): (Vec<_>, Vec<_>) = next.iter().partition(|it| !named.contains(it.0));
        let mut used = BTreeSet::new();
        for (&first, &(kind, second)) in firsts.into_iter().chain(others) {
            if used.contains(&first) {
                continue;
            }
            let mut stops = vec![first, second];
            while let Some(&(_, stop)) = stops.last().and_then(|last| next.get(last))
                && !stops.contains(&stop)
                && stops.len() <= Link::MAX_STOPS
            {
                stops.push(stop);
            }
            used.extend(stops.iter().copied());
            let link = self.link(kind, &stops)?;
            let refusal = |error| self.refusal(self.objects[first], error);
            link.check(self.grid).map_err(refusal)?;
            let id = building.next_link_id().map_err(refusal)?;
            building.links.insert(id, link);
        }
        Ok(())
    }

    /// The first stop that states a property decides it.
    fn link(&self, kind: LinkKind, stops: &[usize]) -> Result<Link> {
        let stops = || stops.iter().map(|&index| self.objects[index]);
        let properties = stops().map(|it| it.object.properties()).reduce(|first, it| first.or(&it));
        let properties = properties.unwrap_or_default();
        let cell_of = |stop: Placed| {
            let outline = self.rasterizer.outline(stop.object, stop.layer);
            let cell = corners(&outline, self.grid)
                .and_then(|it| central_open_cell(&outline, it, self.grid));
            cell.ok_or_else(|| self.fault(stop, TiledFault::PartBlocked))
        };
        let usual = Link::of_kind(kind, stops().map(cell_of).collect::<Result<Vec<Cell>>>()?);
        Ok(Link {
            cost: properties.cost()?.map_or(usual.cost, u8::from),
            capacity: properties
                .capacity()?
                .map_or(usual.capacity, |it| it.try_into().unwrap_or(u16::MAX)),
            is_one_way: properties.is_one_way()?,
            keys: properties.keys()?,
            is_locked: properties.is_locked()?,
            ..usual
        })
    }

    fn floors(&self) -> Result<Vec<Floor>> {
        let mut marked = Vec::new();
        for placed in self.of_part(Part::Floor) {
            marked.extend(placed.object.properties().level()?.map(|level| (level, placed)));
        }
        marked.sort_by_key(|&(level, _)| level);
        let mut floors = Vec::new();
        for (_, placed) in marked {
            let outline = self.rasterizer.outline(placed.object, placed.layer);
            let off_map = || self.fault(placed, TiledFault::PartOffMap);
            let (min, max) = corners(&outline, self.grid).ok_or_else(off_map)?;
            floors.push(Floor::new(&*placed.object.name, min, max));
            Building::check_floors_from(&floors, floors.len() - 1, self.grid)
                .map_err(|error| self.refusal(placed, error))?;
        }
        Ok(floors)
    }

    fn of_part(&self, part: Part) -> impl Iterator<Item = Placed<'a>> {
        self.objects.iter().copied().filter(move |placed| placed.object.part() == Some(part))
    }

    fn refusal(&self, placed: Placed, error: BuildingError) -> ReadError {
        self.fault(placed, |name| TiledFault::PartRefused(name, error))
    }

    /// `fault` takes words for the object.
    fn fault(
        &self,
        Placed { object, .. }: Placed,
        fault: impl Fn(String) -> TiledFault,
    ) -> ReadError {
        let class = object.part().map_or_else(|| "stop".to_owned(), |part| part.to_string());
        let name = match &*object.name {
            "" => class,
            name => format!("{class} `{}`", excerpt(name)),
        };
        ReadCause::Tiled(fault(name)).at(self.rasterizer.file, object.line)
    }
}
