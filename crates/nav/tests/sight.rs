//! Lines of sight against plane geometry, and fields of view against lines of sight.

use proptest::prelude::*;
use throng_nav::{Cell, Direction, Grid, Sight, field_of_view, line_of_sight, parse_grid};

const SIDE: u16 = 19;

fn cells() -> impl Iterator<Item = Cell> + Clone {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| Cell::new(x, y)))
}

fn any_cell() -> impl Strategy<Value = Cell> {
    (0..SIDE, 0..SIDE).prop_map(|(x, y)| Cell::new(x, y))
}

fn any_grid() -> impl Strategy<Value = Grid> {
    (0..40u8, proptest::collection::vec(0..100u8, usize::from(SIDE * SIDE))).prop_map(
        |(walls, draws)| {
            let is_open = |cell: Cell| draws[usize::from(cell.y * SIDE + cell.x)] >= walls;
            Grid::from_fn(SIDE.into(), SIDE.into(), is_open).unwrap()
        },
    )
}

/// Tries each wall between the two cells by the sides of the line on which its corners lie.
fn is_seen_by_geometry(grid: &Grid, from: Cell, to: Cell) -> bool {
    let is_between =
        |at: u16, one: u16, other: u16| (one.min(other)..=one.max(other)).contains(&at);
    let doubled = |cell: Cell| {
        [2 * (i32::from(cell.x) - i32::from(from.x)), 2 * (i32::from(cell.y) - i32::from(from.y))]
    };
    let (mut left, mut right) = (false, false);
    for wall in cells().filter(|&it| !grid.is_open(it) && it != from && it != to) {
        if is_between(wall.x, from.x, to.x) && is_between(wall.y, from.y, to.y) {
            let ([x, y], [dx, dy]) = (doubled(wall), doubled(to));
            let sides = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
                .map(|(across, down)| (x + across) * dy - (y + down) * dx);
            if sides.iter().any(|&side| side >= 0) && sides.iter().any(|&side| side <= 0) {
                left |= sides.iter().any(|&side| side < 0);
                right |= sides.iter().any(|&side| side > 0);
            }
        }
    }
    !(left && right)
}

proptest! {
    #[test]
    fn sight_is_symmetric_and_follows_the_geometry(grid in any_grid(), from in any_cell()) {
        let is_clear = |cell| grid.is_open(cell);
        for to in cells() {
            let is_seen = line_of_sight(from, to, is_clear);
            prop_assert_eq!(is_seen, line_of_sight(to, from, is_clear), "to {}", to);
            if to.x % 3 == from.y % 3 {
                prop_assert_eq!(is_seen, is_seen_by_geometry(&grid, from, to), "to {}", to);
            }
        }
    }

    #[test]
    fn a_field_of_view_has_each_cell_with_a_line_of_sight_once(
        grid in any_grid(),
        from in any_cell(),
        range in prop_oneof![0..20u32, Just(u32::MAX)],
    ) {
        let is_clear = |cell| grid.is_open(cell);
        let mut field = field_of_view(from, range, is_clear);
        field.retain(|&cell| grid.contains(cell));
        field.sort_unstable();
        let is_seen = |&to: &Cell| {
            Sight::new(range).covers(from, Direction::East, to) && line_of_sight(from, to, is_clear)
        };
        prop_assert_eq!(field, Vec::from_iter(cells().filter(is_seen)));
    }
}

#[test]
fn a_diagonal_wall_has_no_gaps_but_one_corner_hides_nothing() {
    let is_seen = |rows: &[u8]| {
        let grid = parse_grid(rows, "room").unwrap();
        line_of_sight(Cell::new(0, 0), Cell::new(1, 1), |cell| grid.is_open(cell))
    };
    assert!(!is_seen(b".#\n#."));
    assert!(is_seen(b".#\n.."));
}

#[test]
fn a_cone_has_the_cells_within_half_its_angle_and_those_on_its_edges() {
    let from = Cell::new(9, 9);
    for (degrees, facing) in (0..=365).zip(Direction::ALL.into_iter().cycle()) {
        let sight = Sight::new(99).cone(degrees);
        for to in cells() {
            let [dx, dy] = [to.x, to.y].map(|it| f64::from(it) - 9.0);
            let turn =
                (dy.atan2(dx).to_degrees() - 45.0 * f64::from(facing as u8)).rem_euclid(360.0);
            let is_inside = to == from || turn.min(360.0 - turn) <= f64::from(degrees) / 2.0 + 1e-9;
            assert_eq!(sight.covers(from, facing, to), is_inside, "{degrees}° {facing:?} {to}");
        }
    }
}

#[test]
fn sight_spans_the_widest_coordinates() {
    let (near, far) = (Cell::new(0, 0), Cell::new(u16::MAX, u16::MAX));
    assert!(line_of_sight(near, far, |_| true) && line_of_sight(far, near, |_| true));
    assert!(Sight::new(u32::MAX).cone(0).covers(near, Direction::SouthEast, far));
    assert_eq!(field_of_view(far, 1, |_| true).len(), 3);
}
