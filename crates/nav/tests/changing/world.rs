//! Random maps and edits, and a map together with a field that hears of them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU8;

use proptest::prelude::*;
use throng_nav::{Cell, FlowField, Grid, Guidance, NavMap};

use crate::common::{Random, cells, distances_to, index, is_legal_step, map_from_fn};

/// Two numbers that name a cell on a map of any size.
#[derive(Clone, Copy, Debug)]
pub struct Spot(u16, u16);

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Toggle(Spot),
    ToggleGoal(usize),
    AddGoal(Spot),
    RemoveGoal(usize),
    SetCost(Spot, u8),
    Request(Spot),
    Advance(u32),
}

#[derive(Clone)]
pub struct World {
    pub map: NavMap,
    pub field: FlowField,
}

impl Spot {
    pub fn on(self, grid: &Grid) -> Cell {
        Cell::new(self.0 % grid.width(), self.1 % grid.height())
    }
}

pub fn cost(cost: u8) -> NonZeroU8 {
    NonZeroU8::new(cost).unwrap()
}

pub fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() }
}

pub fn spots() -> impl Strategy<Value = Spot> {
    (0..1000u16, 0..1000u16).prop_map(|(x, y)| Spot(x, y))
}

/// Small maps, some across the edge of a word or a tile, from open to broken up.
pub fn grids() -> impl Strategy<Value = Grid> {
    let sizes = prop_oneof![(1..9u16, 1..9u16), (60..135u16, 1..5u16), (2..12u16, 30..40u16)];
    let greatest_costs = prop::sample::select(vec![1, 1, 3, 255]);
    (sizes, 0..45u16, greatest_costs, any::<u64>()).prop_map(|(size, blocked, greatest, seed)| {
        let mut random = Random(seed);
        let mut grid = map_from_fn(size.0, size.1, |_| random.below(100) >= blocked).grid().clone();
        for _ in 0..random.below(size.0 * size.1) {
            grid.set_cost(random.cell(&grid), cost(1 + random.below(greatest) as u8)).unwrap();
        }
        grid
    })
}

pub fn worlds() -> impl Strategy<Value = (Grid, Vec<Spot>, Vec<Action>)> {
    let action = prop_oneof![
        6 => spots().prop_map(Action::Toggle),
        1 => (0..4usize).prop_map(Action::ToggleGoal),
        2 => spots().prop_map(Action::AddGoal),
        2 => (0..4usize).prop_map(Action::RemoveGoal),
        2 => (spots(), prop_oneof![1..4u8, 1..=255u8]).prop_map(|(spot, cost)| Action::SetCost(spot, cost)),
        3 => spots().prop_map(Action::Request),
        6 => prop_oneof![0..8u32, 0..80u32, 0..1500u32].prop_map(Action::Advance),
    ];
    (grids(), prop::collection::vec(spots(), 0..5), prop::collection::vec(action, 0..70))
}

impl World {
    pub fn new(map: NavMap, goals: impl IntoIterator<Item = Cell>) -> Self {
        Self { field: FlowField::new(&map, goals), map }
    }

    pub fn from_spots(grid: &Grid, goals: &[Spot]) -> Self {
        Self::new(NavMap::new(grid.clone()), goals.iter().map(|goal| goal.on(grid)))
    }

    pub fn toggle(&mut self, cell: Cell) {
        self.map.set_open(cell, !self.map.grid().is_open(cell)).unwrap();
        self.field.note_edit(&self.map, cell);
    }

    /// Returns the work used.
    pub fn apply(&mut self, action: Action) -> u32 {
        match action {
            Action::Toggle(spot) => self.toggle(spot.on(self.map.grid())),
            Action::ToggleGoal(index) => {
                let goal = self.field.goals().get(index).copied();
                self.toggle(
                    goal.filter(|&goal| self.map.grid().contains(goal)).unwrap_or_default(),
                );
            }
            Action::AddGoal(spot) => self.field.add_goal(&self.map, spot.on(self.map.grid())),
            Action::RemoveGoal(index) => {
                let goal = self.field.goals().get(index).copied();
                self.field.remove_goal(&self.map, goal.unwrap_or_default());
            }
            Action::SetCost(spot, new) => {
                let cell = spot.on(self.map.grid());
                self.map.set_cost(cell, cost(new)).unwrap();
                self.field.note_edit(&self.map, cell);
            }
            Action::Request(spot) => self.field.request(spot.on(self.map.grid())),
            Action::Advance(max_work) => return self.advance(max_work),
        }
        0
    }

    pub fn advance(&mut self, max_work: u32) -> u32 {
        let work = self.field.advance(&self.map, max_work);
        assert!(work == max_work || work < max_work && self.field.is_settled());
        work
    }

    pub fn settle(&mut self) -> u32 {
        let work = self.advance(5_000_000);
        assert!(self.field.is_settled());
        work
    }

    pub fn request_all(&mut self) {
        cells(self.map.grid()).for_each(|cell| self.field.request(cell));
    }

    pub fn guide(&self, cell: Cell) -> Guidance {
        self.field.guide(&self.map, cell)
    }

    /// Compares with Dijkstra what must hold at any time, and what must once settled.
    pub fn check(&self) {
        let (grid, field) = (self.map.grid(), &self.field);
        assert!(field.fits(&self.map));
        let distances = distances_to(grid, field.goals());
        for (cell, &expected) in cells(grid).zip(&distances) {
            let guidance = self.guide(cell);
            assert_eq!(guidance == Guidance::Unreachable, expected.is_none(), "{cell}");
            assert_eq!(guidance == Guidance::Arrived, expected == Some(0), "{cell}");
            if let Guidance::Step(step) = guidance {
                assert!(is_legal_step(grid, cell, step), "{cell}");
                if field.is_settled() {
                    let rest = distances[index(grid, cell.step(step))];
                    assert_eq!(
                        rest.map(|rest| rest + u64::from(grid.step_cost(cell, step))),
                        expected
                    );
                    assert_eq!(field.distance(cell), expected, "{cell}");
                }
            }
            if field.is_settled() && field.distance(cell).is_some() {
                assert_eq!(field.distance(cell), expected, "{cell}");
                assert_ne!(guidance, Guidance::Pending, "{cell}");
            }
        }
    }
}
