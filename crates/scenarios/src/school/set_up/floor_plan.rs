//! The generated campus: as many copies of one building as the crowd needs, side by side.
//!
//! It is a level like one from a map file, so the rest of the school cannot tell them apart.

use npc_sim::nav::{Cell, Grid, Level, Marker, MarkerClass};

use super::people::people_for;

const WIDTH: u16 = 58;
const HEIGHT: u16 = 46;

/// `#` is a wall or a table, `s` a seat and `E` the assembly point. Every seat is on an aisle, and the
/// south of the canteen is for its queue. A classroom has two doors, so that one class can leave while
/// the next comes in. The canteen has several, so that the fed need not pass the hungry.
const PLOT: [&[u8; WIDTH as usize]; HEIGHT as usize] = [
    b"..........................................................",
    b"..##################################...#################..",
    b"..#..........#..........#..........#...#...............#..",
    b"..#..........#..........#..........#...#...............#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...#...ssssssssss..#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...#...##########..#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#.......ssssssssss..#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#......................",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#......................",
    b"..#..........#..........#..........#...#...ssssssssss..#..",
    b"..#...####...#...####...#...####...#####...##########..#..",
    b"...........................................ssssssssss.....",
    b"..........................................................",
    b"..........................................................",
    b"..#...####...#...####...#...####...#...#...............#..",
    b"..#..........#..........#..........#...#...............#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...#...............#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...#...............#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...#...............#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...#...............#..",
    b"..#.ss.ss.ss.#.ss.ss.ss.#.ss.ss.ss.#...................#..",
    b"..#..........#..........#..........#...................#..",
    b"..#..........#..........#..........#...................#..",
    b"..##################################...#...............#..",
    b".......................................#...............#..",
    b".......................................................#..",
    b".......................................................#..",
    b".......................................................#..",
    b".......................................................#..",
    b".......................................#...............#..",
    b".......................................#################..",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"....................E.....................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
    b"..........................................................",
];

const CLASSROOMS: u32 = 6;
const DESKS_PER_CLASSROOM: u32 = 30;

type Point = (u16, u16);

/// The name, the corners and the cell of each place. Classes move round the rooms in this order.
const PLACES: [(&str, Point, Point, Point); 12] = [
    ("building", (0, 0), (57, 45), (19, 12)),
    ("classroom", (3, 2), (12, 9), (7, 2)),
    ("classroom", (14, 2), (23, 9), (18, 2)),
    ("classroom", (25, 2), (34, 9), (29, 2)),
    ("classroom", (25, 15), (34, 22), (30, 22)),
    ("classroom", (14, 15), (23, 22), (19, 22)),
    ("classroom", (3, 15), (12, 22), (8, 22)),
    ("canteen", (40, 2), (54, 29), (40, 15)),
    ("west yard", (2, 25), (18, 35), (10, 30)),
    ("east yard", (20, 25), (36, 35), (28, 30)),
    ("corridor", (3, 11), (35, 13), (19, 12)),
    ("lawn", (10, 37), (30, 42), (20, 39)),
];

/// `agents` is at most [`MAX_AGENTS`](crate::MAX_AGENTS).
pub(super) fn campus_for(agents: u32) -> Level {
    let plots = agents.div_ceil(people_for(CLASSROOMS, DESKS_PER_CLASSROOM)).max(1);
    let columns = (plots - 1).isqrt() + 1;
    let is_open = |Cell { x, y }| {
        let plot = u32::from(y / HEIGHT) * columns + u32::from(x / WIDTH);
        plot < plots && symbol((x % WIDTH, y % HEIGHT)) != b'#'
    };
    let (width, height) = (columns * u32::from(WIDTH), plots.div_ceil(columns) * u32::from(HEIGHT));
    let grid = Grid::from_fn(width, height, is_open).expect("the largest crowd's campus fits");

    let mut level = Level::from(grid);
    for plot in 0..plots {
        let origin = ((plot % columns) as u16 * WIDTH, (plot / columns) as u16 * HEIGHT);
        level.markers.extend(markers(origin));
    }
    level
}

fn markers(origin: Point) -> impl Iterator<Item = Marker> {
    let cell = move |(x, y): Point| Cell::new(origin.0 + x, origin.1 + y);
    let places = PLACES.into_iter().map(move |(name, first, last, middle)| {
        let mut place = Marker::new(MarkerClass::Place, name, cell(middle));
        place.corners = (cell(first), cell(last));
        place
    });
    let points = (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y)));
    places.chain(points.filter_map(move |point| match symbol(point) {
        b's' => Some(Marker::new(MarkerClass::Seat, "", cell(point))),
        b'E' => Some(Marker::new(MarkerClass::Exit, "", cell(point))),
        _ => None,
    }))
}

fn symbol((x, y): Point) -> u8 {
    PLOT[usize::from(y)][usize::from(x)]
}
