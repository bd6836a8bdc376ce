//! The generated campus: as many copies of one building as the crowd needs, side by side.
//!
//! It is a level like one from a map file, so the rest of the school cannot tell them apart.

use npc_sim::nav::{Cell, Grid, Level, Marker, MarkerClass};

use super::people::people_for;

const WIDTH: u16 = 45;
const HEIGHT: u16 = 32;

/// `#` is a wall, `s` a seat and `E` the assembly point.
const PLOT: [&[u8; WIDTH as usize]; HEIGHT as usize] = [
    b".............................................",
    b"..#########################################..",
    b"..#.........#.........#.........#ssss.ssss#..",
    b"..#.........#.........#.........#ssss.ssss#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#ssss.ssss#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#ssss.ssss#..",
    b"..#.........#.........#.........#.........#..",
    b"..#####.#########.#########.########...####..",
    b"..#.......................................#..",
    b".............................................",
    b"..#.......................................#..",
    b"..#####.#########.#########.#####.........#..",
    b"..#.........#.........#.........#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.sss.sss.#.sss.sss.#.sss.sss.#.........#..",
    b"..#.........#.........#.........#.........#..",
    b"..#.........#.........#.........#.........#..",
    b"..##################################...####..",
    b".............................................",
    b".............................................",
    b".............................................",
    b".............................................",
    b".............................................",
    b".............................................",
    b".............................................",
    b"......................E......................",
];

const CLASSROOMS: u32 = 6;
const DESKS_PER_CLASSROOM: u32 = 30;

type Point = (u16, u16);

/// The name, the corners and the cell of each place. Classes move round the rooms in this order.
const PLACES: [(&str, Point, Point, Point); 12] = [
    ("building", (0, 0), (44, 31), (22, 12)),
    ("classroom", (3, 2), (11, 9), (7, 2)),
    ("classroom", (13, 2), (21, 9), (17, 2)),
    ("classroom", (23, 2), (31, 9), (27, 2)),
    ("classroom", (23, 15), (31, 22), (27, 22)),
    ("classroom", (13, 15), (21, 22), (17, 22)),
    ("classroom", (3, 15), (11, 22), (7, 22)),
    ("canteen", (33, 2), (41, 9), (37, 5)),
    ("west yard", (2, 24), (21, 30), (12, 27)),
    ("corridor", (3, 11), (41, 13), (22, 12)),
    ("east yard", (23, 24), (42, 30), (32, 27)),
    ("hall", (33, 15), (41, 22), (37, 18)),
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
