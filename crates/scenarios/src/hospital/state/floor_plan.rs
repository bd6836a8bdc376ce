//! Where everything is. The grid holds the ground floor of all wings, and below it their upper floor.
//!
//! Wings stand in rows, each on a block with a street along its north and west sides.

use npc_sim::nav::Cell;
use serde::{Deserialize, Serialize};

const WIDTH: u16 = 44;
const HEIGHT: u16 = 35;

/// How many blocks away, in each direction, a wing has its samples tested.
const COURIER_RANGE: u32 = 3;

/// The way through the staff room is the shortest from the desks to the stairs. See [`Mark`].
const GROUND: [&[u8; WIDTH as usize]; HEIGHT as usize] = [
    b"............................................",
    b"............................................",
    b"............................................",
    b"...,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,",
    b"...,####################################,,,,",
    b"...,#.........#.o.o.o.o.o.o#...........#,,,,",
    b"...,#.k..k..k.K............S...U...V...#,,,,",
    b"...,#.........K............S...........#,,,,",
    b"...,#.k..k..k.#.....L......#...........#,,,,",
    b"...,#.........#.o.o.....o.o#...........#,,,,",
    b"...,###############SS#############....##,,,,",
    b"...,#...........................m......#,,,,",
    b"...,#..r..r..r..........m..............#,,,,",
    b"...,#....................w.w.w.........#,,,,",
    b"...,#.....R..................W..n......#,,,,",
    b"...,#....................w.w.w.........#,,,,",
    b"...,#...........................n..m...G....",
    b"...,#....................w.w.w.........G....",
    b"...,#.................m.........n......#,...",
    b"...,#..................................#,...",
    b"...,###############DDD##################,...",
    b"............................................",
    b"............................................",
    b"...,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,,,,",
    b"...,h,h,h,h,h,h,h,,...,h,h,h,h,h,h,h,h,h,,,,",
    b"...,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,~~,",
    b"...,h,h,h,h,h,h,h,,...,h,h,h,h,h,h,h,h,h,~~,",
    b"...,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,~~,",
    b"...,h,h,h,h,h,h,h,,...,h,h,h,h,h,h,h,h,h,,,,",
    b"...,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,,,,",
    b"...,h,h,h,h,h,h,h,,...,h,h,h,h,h,h,h,h,h,,,,",
    b"...,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,,,,",
    b"...,h,h,h,h,h,h,h,,...,h,h,h,h,h,h,h,h,h,,,,",
    b"...,,,,,,,,,,,,,,,,...,,,,,,,,,,,,,,,,,,,,,,",
    b"...,,,,~~~~~,,,,,,,...,,,,,,,,~~~~,,,,,,,,,,",
];

/// From the row of the building's north wall. All around it is closed.
const UPPER: [&[u8; WIDTH as usize]; 17] = [
    b"############################################",
    b"#####.........#.d.d.d.d.d.d#...........#####",
    b"#####..x......S............S...u...v...#####",
    b"#####.........S............S...........#####",
    b"#####.....y...#.....l.....d#...........#####",
    b"#####.........#.c.c.....c.c#...........#####",
    b"###################SSS############....######",
    b"#####..................................#####",
    b"#####..b...b...b...b...b...b...........#####",
    b"#####..................................#####",
    b"#####...........................e...e..#####",
    b"#####..b...b...b...b...b...b...........#####",
    b"#####...........................e...e..#####",
    b"#####..................................#####",
    b"#####..b...b...b...b...b...b...B.......#####",
    b"#####..................................#####",
    b"############################################",
];
const UPPER_TOP: u16 = 4;

/// The letters of the plans.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Mark {
    Wall = b'#',
    Lawn = b',',
    Mud = b'~',
    FrontDoor = b'D',
    SideDoor = b'G',
    StaffDoor = b'S',
    StoreDoor = b'K',
    FootOfStairsUp = b'U',
    TopOfStairsUp = b'u',
    FootOfStairsDown = b'V',
    TopOfStairsDown = b'v',
    LiftBelow = b'L',
    LiftAbove = b'l',
    Reception = b'R',
    Desk = b'r',
    WaitingRoom = b'W',
    WaitingSeat = b'w',
    Ward = b'B',
    WardEntrance = b'e',
    Bed = b'b',
    Bench = b'h',
    DoctorSeat = b'd',
    NurseSeat = b'n',
    StaffSeat = b'o',
    StoreShelf = b'k',
    CupboardShelf = b'c',
    SampleTray = b'x',
    Microscope = b'y',
    /// Where things get spilt, and where the cleaner looks on a round.
    Spill = b'm',
}

/// A rectangle of a wing, with its walls left out.
pub(crate) struct RoomPlan {
    pub(crate) name: &'static str,
    pub(crate) is_upstairs: bool,
    pub(crate) corners: [(u16, u16); 2],
}

pub(crate) const ROOMS: [RoomPlan; 6] = {
    const fn room(name: &'static str, is_upstairs: bool, corners: [(u16, u16); 2]) -> RoomPlan {
        RoomPlan { name, is_upstairs, corners }
    }
    [
        room("store", false, [(5, 5), (13, 9)]),
        room("staff room", false, [(15, 5), (26, 9)]),
        room("reception", false, [(5, 11), (38, 19)]),
        room("laboratory", true, [(5, 5), (13, 9)]),
        room("staff room", true, [(15, 5), (26, 9)]),
        room("ward", true, [(5, 11), (38, 19)]),
    ]
};

/// How many wings there are, which decides the whole map.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Campus {
    pub(crate) wings: u32,
}

impl Campus {
    fn columns(self) -> u32 {
        // Twice as many columns as rows make both floors together about square.
        (2 * self.wings).isqrt().clamp(1, self.wings.max(1))
    }

    fn rows(self) -> u32 {
        self.wings.div_ceil(self.columns()).max(1)
    }

    /// The width and the height of one floor, which ends in a row of walls.
    pub(crate) fn floor_size(self) -> (u32, u32) {
        (self.columns() * u32::from(WIDTH), self.rows() * u32::from(HEIGHT) + 1)
    }

    pub(crate) fn block(self, wing: u32) -> Block {
        let (column, row) = (wing % self.columns(), wing / self.columns());
        let [x, y, floor] =
            [column * u32::from(WIDTH), row * u32::from(HEIGHT), self.floor_size().1];
        Block { x: x as u16, y: y as u16, floor: floor as u16 }
    }

    /// The wing farthest away within a courier's range.
    pub(crate) fn far_wing(self, wing: u32) -> u32 {
        let farthest = |at: u32, count: u32| {
            let ends =
                [at.saturating_sub(COURIER_RANGE), (at + COURIER_RANGE).min(count.max(1) - 1)];
            if at.abs_diff(ends[0]) > at.abs_diff(ends[1]) { ends[0] } else { ends[1] }
        };
        let columns = self.columns();
        let far =
            farthest(wing / columns, self.rows()) * columns + farthest(wing % columns, columns);
        if far < self.wings { far } else { far.saturating_sub(columns) }
    }

    pub(crate) fn is_upstairs(self, cell: Cell) -> bool {
        u32::from(cell.y) >= self.floor_size().1
    }

    pub(crate) fn is(self, cell: Cell, mark: Mark) -> bool {
        self.letter(cell) == mark as u8
    }

    pub(crate) fn room(self, cell: Cell) -> Option<&'static str> {
        let (_, is_upstairs, (x, y)) = self.locate(cell);
        let contains = |room: &&RoomPlan| {
            let [min, max] = room.corners;
            room.is_upstairs == is_upstairs
                && (min.0..=max.0).contains(&x)
                && (min.1..=max.1).contains(&y)
        };
        ROOMS.iter().find(contains).filter(|_| !self.is(cell, Mark::Lawn)).map(|room| room.name)
    }

    fn letter(self, cell: Cell) -> u8 {
        let (wing, is_upstairs, (x, y)) = self.locate(cell);
        let is_on_floor = wing < self.rows() * self.columns();
        let row = match (is_upstairs, wing < self.wings) {
            (false, true) => Some(&GROUND[usize::from(y)]),
            (true, true) => y.checked_sub(UPPER_TOP).and_then(|y| UPPER.get(usize::from(y))),
            // A park fills the last row, with only the streets of the plan.
            (false, false) if is_on_floor => Some(&GROUND[usize::from(y.min(3))]),
            _ => None,
        };
        row.map_or(Mark::Wall as u8, |row| row[usize::from(x)])
    }

    /// The wing, whether it is upstairs, and the place within the block.
    fn locate(self, cell: Cell) -> (u32, bool, (u16, u16)) {
        let y = (u32::from(cell.y) % self.floor_size().1) as u16;
        let wing = u32::from(y / HEIGHT) * self.columns() + u32::from(cell.x / WIDTH);
        (wing, self.is_upstairs(cell), (cell.x % WIDTH, y % HEIGHT))
    }
}

/// The ground of one wing.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    x: u16,
    y: u16,
    /// From a cell to the one above it.
    floor: u16,
}

impl Block {
    pub(crate) fn cell(self, is_upstairs: bool, (x, y): (u16, u16)) -> Cell {
        Cell::new(self.x + x, self.y + y + u16::from(is_upstairs) * self.floor)
    }

    /// Row by row, the ground floor first.
    pub(crate) fn cells(self, mark: Mark) -> impl Iterator<Item = Cell> {
        let ground = GROUND.iter().zip(0..).map(|(row, y)| (false, row, y));
        let rows = ground.chain(UPPER.iter().zip(UPPER_TOP..).map(|(row, y)| (true, row, y)));
        rows.filter(move |(_, row, _)| row.contains(&(mark as u8))).flat_map(
            move |(is_upstairs, row, y)| {
                let columns = (0..).zip(*row).filter(move |(_, letter)| **letter == mark as u8);
                columns.map(move |(x, _)| self.cell(is_upstairs, (x, y)))
            },
        )
    }

    /// Any number picks one of the cells with this mark.
    pub(crate) fn pick(self, mark: Mark, number: u64) -> Cell {
        let index = number % self.cells(mark).count() as u64;
        self.cells(mark).nth(index as usize).expect("the index is below the count")
    }

    /// A circle that holds the cells with this mark, and those next to them.
    pub(crate) fn around(self, mark: Mark) -> (Cell, u32) {
        let (first, last) = (self.first(mark), self.cells(mark).last().expect("it has a first"));
        let centre = Cell::new(first.x.midpoint(last.x), first.y.midpoint(last.y));
        (centre, u32::from(last.x - centre.x) + 2)
    }

    pub(crate) fn first(self, mark: Mark) -> Cell {
        self.pick(mark, 0)
    }
}
