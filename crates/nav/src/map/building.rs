//! The doors, links and floors of a map, and the views that they give to the holders of keys.

use super::history::Touched;
use super::nav_map::NavMap;
use crate::building::{Building, BuildingError, Door, Floor, Hops, Keys, Link, LinkId};
use crate::geometry::Cell;
use crate::grid::Grid;

impl NavMap {
    /// A map with the doors, links and floors that [`NavMap::building`] or a map file gave.
    ///
    /// # Errors
    /// Refuses a building that does not fit the grid.
    pub fn with_building(grid: Grid, building: Building) -> Result<Self, BuildingError> {
        building.check(&grid)?;
        let mut map = Self::new(grid);
        building.guards().for_each(|keys| map.guards.replace(None, Some(keys)));
        map.set_hops(Hops::of(building.links.iter().map(|(&id, link)| (id, link))));
        map.building = building;
        Ok(map)
    }

    /// The doors, links and floors, to be saved beside the [grid](NavMap::grid).
    pub fn building(&self) -> &Building {
        &self.building
    }

    /// The map as the holder of `keys` sees it. Searches and fields respect doors by running on it.
    ///
    /// A door that does not admit the keys is a blocked cell there, and the time to open any other is
    /// in its cell's cost. Of the links it has only [hops](NavMap::hops), for those that admit the keys.
    /// The map itself ignores keys and locks, and is its own view if it has none.
    ///
    /// The first call for a set of keys copies the map. Edits then keep that copy up to date.
    ///
    /// ```
    /// # use throng_nav::{Cell, Door, Grid, Keys, NavMap};
    /// const STAFF: Keys = Keys::key(0);
    /// let mut map = NavMap::new(Grid::from_fn(3, 1, |_| true)?);
    /// map.set_door(Cell::new(1, 0), Door::new().for_keys(STAFF))?;
    ///
    /// let (hall, office) = (Cell::new(0, 0), Cell::new(2, 0));
    /// assert!(map.view(STAFF).are_connected(hall, office));
    /// assert!(!map.view(Keys::NONE).are_connected(hall, office));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn view(&self, keys: Keys) -> &Self {
        if self.guards.is_empty() { self } else { self.guarded_view(self.keys_that_fit(keys)) }
    }

    /// Those of `keys` that fit some door or link. Sets that agree in them have one view.
    #[inline]
    pub fn keys_that_fit(&self, keys: Keys) -> Keys {
        keys & self.guards.keys
    }

    /// The door on `cell`.
    #[inline]
    pub fn door(&self, cell: Cell) -> Option<Door> {
        self.building.doors.get(&cell).copied()
    }

    /// All doors, in reading order.
    pub fn doors(&self) -> impl ExactSizeIterator<Item = (Cell, Door)> {
        self.building.doors.iter().map(|(&cell, &door)| (cell, door))
    }

    /// Puts a door on `cell`, or replaces the one there. It stays if the cell is blocked later.
    ///
    /// # Errors
    /// Refuses a cell outside the map, and a blocked one that has no door yet.
    pub fn set_door(&mut self, cell: Cell, door: Door) -> Result<(), BuildingError> {
        if self.door(cell).is_none() {
            self.check_open(cell)?;
        }
        self.replace_door(cell, Some(door));
        Ok(())
    }

    /// Takes the door from `cell`.
    ///
    /// # Errors
    /// Refuses a cell that has none.
    pub fn remove_door(&mut self, cell: Cell) -> Result<Door, BuildingError> {
        let door = self.door(cell).ok_or(BuildingError::NoDoor(cell))?;
        self.replace_door(cell, None);
        Ok(door)
    }

    /// One link.
    pub fn link(&self, id: LinkId) -> Option<&Link> {
        self.building.links.get(&id)
    }

    /// All links, oldest first.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, &Link)> {
        self.building.links.iter().map(|(&id, link)| (id, link))
    }

    /// Adds stairs, a ladder or a lift.
    ///
    /// # Errors
    /// Refuses a stop that is not open, and a link that breaks the rules of its fields.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, BuildingError> {
        link.check(self.grid())?;
        link.stops.iter().try_for_each(|&stop| self.check_open(stop))?;
        let id = self.building.next_link_id()?;
        self.replace_link(id, Some(link));
        Ok(id)
    }

    /// Locks or unlocks a link.
    ///
    /// # Errors
    /// Refuses an unknown link.
    pub fn set_link_locked(&mut self, id: LinkId, is_locked: bool) -> Result<(), BuildingError> {
        let link = self.link(id).ok_or(BuildingError::UnknownLink(id))?;
        self.replace_link(id, Some(link.clone().locked(is_locked)));
        Ok(())
    }

    /// Removes a link.
    ///
    /// # Errors
    /// Refuses an unknown link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, BuildingError> {
        let link = self.link(id).cloned().ok_or(BuildingError::UnknownLink(id))?;
        self.replace_link(id, None);
        Ok(link)
    }

    /// The floors, from the lowest up. A map need not have any.
    #[inline]
    pub fn floors(&self) -> &[Floor] {
        &self.building.floors
    }

    /// The index of the floor that `cell` lies on.
    #[inline]
    pub fn floor_of(&self, cell: Cell) -> Option<usize> {
        self.floors().iter().position(|floor| floor.contains(cell))
    }

    /// Names the floors, from the lowest up.
    ///
    /// # Errors
    /// Refuses more than 256 floors, and ones that overlap, are empty or leave the map.
    pub fn set_floors(&mut self, floors: Vec<Floor>) -> Result<(), BuildingError> {
        Building::check_floors_from(&floors, 0, self.grid())?;
        self.building.floors = floors;
        self.history.note(Touched::Floors);
        Ok(())
    }

    pub(super) fn replace_door(&mut self, cell: Cell, door: Option<Door>) {
        let doors = &mut self.building.doors;
        let old = match door {
            Some(door) => doors.insert(cell, door),
            None => doors.remove(&cell),
        };
        if old != door {
            self.guards.replace(old.map(|it| it.keys), door.map(|it| it.keys));
            self.note_edit(cell);
        }
    }

    pub(super) fn replace_link(&mut self, id: LinkId, link: Option<Link>) {
        let old = self.building.links.remove(&id);
        self.guards.replace(old.and_then(|it| it.guard()), link.as_ref().and_then(Link::guard));
        self.replace_hops(id, link.as_ref());
        self.views.edit(self.patience(), &mut |keys, view| {
            view.replace_hops(id, link.as_ref().filter(|link| link.admits(keys)));
        });
        self.building.links.extend(link.map(|link| (id, link)));
    }

    /// Passes a change of `cell` on to the views.
    #[inline]
    pub(super) fn note_edit(&mut self, cell: Cell) {
        self.history.note(Touched::Cell(cell));
        if self.guards.is_empty() {
            return self.views = Default::default();
        }
        let (door, patience) = (self.door(cell).unwrap_or_default(), self.patience());
        let grid = &self.grid;
        self.views.edit(patience, &mut |keys, view| view.show(grid, cell, door, keys));
    }

    fn guarded_view(&self, keys: Keys) -> &Self {
        self.views.get_or_make(keys, || {
            let mut view = self.ground();
            view.set_hops(Hops::of(self.links().filter(|(_, link)| link.admits(keys))));
            self.doors().for_each(|(cell, door)| view.show(self.grid(), cell, door, keys));
            view
        })
    }

    /// Makes `cell` of this view what it is on `grid` with `door`, to the holder of `keys`.
    fn show(&mut self, grid: &Grid, cell: Cell, door: Door, keys: Keys) {
        let is_open = grid.is_open(cell) && door.admits(keys);
        let opening_steps = if is_open { door.opening_steps } else { 0 };
        self.set_open(cell, is_open)
            .and(self.set_cost(cell, grid.cost(cell).saturating_add(opening_steps)))
            .expect("a view is as large as its map");
    }

    /// After this many edits, keeping up a view that nobody uses has cost more than making it anew.
    fn patience(&self) -> u32 {
        (self.grid().cell_count() / 256 + self.building.doors.len()) as u32 + 256
    }

    fn check_open(&self, cell: Cell) -> Result<(), BuildingError> {
        self.grid().check_contains(cell)?;
        self.grid().is_open(cell).then_some(()).ok_or(BuildingError::Blocked(cell))
    }
}
