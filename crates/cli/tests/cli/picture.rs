//! `--png`. Overlaps with other files are tested with those of `--save`.

use std::io::Cursor;

use crate::harness::{FOREVER, Folder, YARD};

const MARGIN: usize = 16;
const WALL: [u8; 3] = [52, 57, 68];
const FLOOR: [u8; 3] = [240, 238, 232];
const IDLE: [u8; 3] = [125, 130, 140];
const WALK: [u8; 3] = [30, 110, 225];

struct Picture {
    width: usize,
    bytes: Vec<u8>,
}

impl Picture {
    fn of(folder: &Folder, name: &str) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(folder.bytes(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        Self { width: reader.next_frame(&mut bytes).unwrap().width as usize, bytes }
    }

    /// The colour in the middle of a square of `side` pixels.
    fn tile(&self, (column, row): (usize, usize), side: usize) -> [u8; 3] {
        let [x, y] = [column, row].map(|tile| MARGIN + tile * side + side / 2);
        self.bytes.as_chunks().0[y * self.width + x]
    }
}

#[test]
fn each_cell_shows_its_wall_its_floor_or_the_action_of_its_agent() {
    let folder = Folder::new().with("out.png", vec![7; 1 << 20]);
    for (ticks, action, colour) in [(1, "idle", IDLE), (4, "walk", WALK)] {
        folder.json(&format!(
            "--agents 1 --map yard.map --ticks {ticks} --dump out.csv --png out.png"
        ));
        let dump = folder.read("out.csv");
        let row: Vec<_> = dump.lines().last().unwrap().split(',').collect();
        assert_eq!(row[4], action);
        let agent = (row[2].parse().unwrap(), row[3].parse().unwrap());

        let picture = Picture::of(&folder, "out.png");
        for (y, line) in YARD.lines().skip(4).enumerate() {
            for (x, letter) in line.chars().enumerate() {
                let ground = if letter == '.' { FLOOR } else { WALL };
                let expected = if (x, y) == agent { colour } else { ground };
                assert_eq!(picture.tile((x, y), 24), expected, "({x}, {y}) after {ticks} ticks");
            }
        }
        assert!(folder.bytes("out.png").len() < 1 << 20, "the earlier file is left behind it");
    }
}

#[test]
fn doors_and_the_stops_of_links_show() {
    let object = |id, class, x: u32, property: &str| {
        let (name, value) = property.split_once('=').unwrap();
        let property =
            format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#);
        format!(r#"<object id="{id}" type="{class}" x="{}" y="20">{property}</object>"#, x * 8 + 4)
    };
    let objects = [
        object(1, "door", 0, "opening=1"),
        object(2, "door", 1, "keys=3"),
        object(3, "door", 2, "locked=true"),
        object(4, "stairs", 4, "to=5"),
        object(5, "stairs", 6, "to=0"),
    ];
    let size = r#"width="7" height="3" tilewidth="8" tileheight="8""#;
    let map = format!(
        r#"<map orientation="orthogonal" {size}><objectgroup>{}</objectgroup></map>"#,
        objects.concat()
    );
    let folder = Folder::new().with("a.tmx", map);
    folder.json("--agents 0 --ticks 0 --map a.tmx --collision-layer none --png out.png");
    let picture = Picture::of(&folder, "out.png");
    let doors = [[214, 170, 110], [245, 150, 20], [150, 25, 45], FLOOR];
    assert_eq!([0, 1, 2, 3].map(|x| picture.tile((x, 2), 24)), doors);
    assert_eq!([4, 6].map(|x| picture.tile((x * 24, 2 * 24), 1)), [[120, 50, 190]; 2]);
}

#[test]
fn a_map_too_long_for_a_pixel_a_cell_is_shrunk() {
    let row = format!("{}{}\n", "#".repeat(3000), ".".repeat(2000));
    let folder = Folder::new().with("long.txt", row);
    folder.json("--agents 0 --ticks 0 --map long.txt --png out.png");
    let picture = Picture::of(&folder, "out.png");
    assert_eq!(picture.width, 1667 + 2 * MARGIN);
    assert_eq!([999, 1000, 1666].map(|x| picture.tile((x, 0), 1)), [WALL, FLOOR, FLOOR]);
}

#[test]
fn a_picture_depends_on_the_state_alone() {
    let folder = Folder::new();
    folder.summary("school --agents 30 --ticks 20 --threads 1 --save game --png first.png");
    folder.summary("--load game --ticks 0 --threads 3 --png second.png");
    assert!(folder.bytes("first.png") == folder.bytes("second.png"));
}

#[test]
fn an_unwritable_picture_fails_before_the_run() {
    let folder = Folder::new().with("out.csv", "earlier");
    let stdout = cfg!(unix).then_some("/dev/stdout");
    for png in [".", "absent/out.png", "yard.map/out.png"].into_iter().chain(stdout) {
        let arguments = format!("run wander {FOREVER} --dump out.csv --png {png}");
        folder.check_refused(&arguments, 1, &format!("{png}: cannot write the picture"));
    }
    assert_eq!(folder.read("out.csv"), "earlier");
}

#[test]
fn a_run_that_fails_leaves_an_earlier_picture_and_makes_no_file() {
    let folder = Folder::new().with("old.png", "earlier");
    for png in ["old.png", "new.png"] {
        folder.check_refused(&format!("run school --map yard.map --png {png}"), 1, "no seats");
    }
    assert_eq!(folder.files(), ["old.png", "yard.map"]);
    assert_eq!(folder.read("old.png"), "earlier");
}

#[test]
fn jams_show_at_a_door_for_solid_agents_and_nowhere_for_ghosts() {
    let rooms =
        ["......#......", "......#......", ".............", "......#......", "......#......"];
    let folder = Folder::new().with("door.txt", rooms.join("\n"));
    let beside_door = |bodies| {
        let crowd = format!("--bodies {bodies} --agents 24 --radius 20 --ticks 300 --map door.txt");
        folder.json(&format!("{crowd} --png out.png --jams"));
        [5, 7].map(|x| Picture::of(&folder, "out.png").tile((x, 2), 24))
    };
    assert_eq!(beside_door("ghost"), [FLOOR; 2]);
    assert!(beside_door("solid").iter().all(|&[red, _, blue]| red > 170 && blue < 150));
    folder.check_refused("run wander --jams", 2, "--png");
}
