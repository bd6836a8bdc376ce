use npc_sim::Simulation;
use npc_sim::nav::{Cell, Grid, Level};
use throng_scenarios::{Scenario, Setup};

/// `#` is a wall.
pub fn drawn(rows: &[&str]) -> Level {
    let is_wall = |Cell { x, y }| rows[usize::from(y)].as_bytes()[usize::from(x)] == b'#';
    Grid::from_fn(rows[0].len() as u32, rows.len() as u32, |cell| !is_wall(cell)).unwrap().into()
}

pub fn setup(agents: u32, radius: u32, level: impl Into<Level>) -> Setup {
    Setup::new(agents).radius(radius).level(level)
}

pub fn after<S: Scenario>(ticks: u32, setup: Setup) -> Simulation<S> {
    let mut simulation = S::set_up(setup).unwrap();
    (0..ticks).for_each(|_| S::tick(&mut simulation));
    simulation
}

/// The length of a move between two ticks. Panics unless it is no move or one legal step.
#[track_caller]
pub fn length_of_move(grid: &Grid, from: Cell, to: Cell) -> f64 {
    let (dx, dy) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    assert!(dx <= 1 && dy <= 1, "a jump from {from} to {to}");
    let touched = [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
    assert!(touched.iter().all(|&cell| grid.is_open(cell)), "a wall between {from} and {to}");
    f64::from(dx + dy).sqrt()
}
