//! The cells that objects on a collision layer block. A cell is 16 by 8 pixels.

use throng_nav::{Cell, NavMap, NoPath, PathFinder};

use super::{check_picture, read, tmj, tmx};
use crate::common::Random;

fn on_collision_layer(objects: &str) -> String {
    tmx(&format!("<objectgroup name='Collisions'>{objects}</objectgroup>"))
}

#[track_caller]
fn check(attributes: &str, inside: &str, expected: &str) {
    check_picture(
        &on_collision_layer(&format!("<object {attributes}>{inside}</object>")),
        expected,
    );
}

/// A map of 40 by 40 cells of 10 by 10 pixels.
fn large(object: &str) -> String {
    on_collision_layer(object).replace(
        "width='4' height='3' tilewidth='16' tileheight='8'",
        "width='40' height='40' tilewidth='10' tileheight='10'",
    )
}

#[test]
fn an_area_blocks_the_cells_whose_centres_it_covers() {
    check("x='13' y='6' width='38' height='13'", "", ".... .##. ....");
    check("x='8' y='4' width='32' height='8'", "", "##.. .... ....");
    check("x='-1e30' y='16' width='2e30' height='1e30'", "", ".... .... ####");
    check("", "<polygon points='0,0 64,0 64,24 48,24 48,8 16,8 16,24 0,24'/>", "#### #..# #..#");
}

#[test]
fn a_wall_around_the_map_takes_no_cell_for_reaching_a_little_way_in() {
    check("x='-32' width='34' height='24'", "", ".... .... ....");
}

#[test]
fn an_area_that_covers_no_centre_blocks_the_cells_that_it_crosses() {
    check("x='16' y='8' width='32' height='2'", "", ".... .##. ....");
    check("x='30' width='4' height='16'", "", ".##. .##. ....");
    check("x='17' y='9' width='3' height='2'", "<ellipse/>", ".... .#.. ....");
    check("x='16' y='10' width='40'", "", ".... .### ....");
}

#[test]
fn a_point_blocks_its_cell_and_a_label_none() {
    check("x='32' y='8'", "<point/>", ".... ..#. ....");
    check("width='64' height='24'", "<text>walls</text>", ".... .... ....");
}

#[test]
fn a_polyline_has_no_inside_and_blocks_no_cell_that_it_only_touches() {
    check("x='8' y='4'", "<polyline points='0,0 48,0 48,16 0,16 0,0'/>", "#### #..# ####");
    check("", "<polyline points='0,0 48,24'/>", "#... .#.. ..#.");
    check("x='2' y='2'", "<polyline points='0,0 60,10'/>", "###. ..## ....");
}

#[test]
fn a_fence_between_two_cells_blocks_the_one_below_or_to_the_right() {
    check("x='32'", "<polyline points='0,0 0,16 32,16'/>", "..#. ..#. ..##");
    check("y='8' width='32'", "", ".... ##.. ....");
    check("", "<polyline points='0,0 64,0 64,24 0,24 0,0'/>", ".... .... ....");
}

#[test]
fn no_path_leads_through_a_fence() {
    let mut random = Random(7);
    for _ in 0..100 {
        // On half cells, so that many corners and edges lie on centres and borders.
        let mut coordinate = || 50 + 5 * random.below(60);
        let bends = (0..4).map(|_| format!("{},{}", coordinate(), coordinate()));
        let points = format!("200,0 {} 200,400", bends.collect::<Vec<_>>().join(" "));
        let level = read(&large(&format!("<object><polyline points='{points}'/></object>")));
        let map = NavMap::new(level.unwrap().grid);
        let path = PathFinder::new(&map)
            .find(&map, Cell::new(0, 20), Cell::new(39, 20))
            .map(|path| path.length());
        assert_eq!(path, Err(NoPath::Unreachable), "{points}");
    }
}

#[test]
fn round_and_turned_shapes_agree_with_their_equations() {
    /// How far outside a shape of 170 by 90 pixels a point is; below 0 if it is inside.
    type Excess = fn(f64, f64) -> f64;
    let forms: [(&str, Excess); 3] = [
        ("", |x, y| (x.abs() - 85.0).max(y.abs() - 45.0)),
        ("<ellipse/>", |x, y| 45.0 * ((x / 85.0).hypot(y / 45.0) - 1.0)),
        ("<capsule/>", |x, y| (x.abs() - 40.0).max(0.0).hypot(y) - 45.0),
    ];
    for (form, excess) in forms {
        for degrees in [0.0, 17.5, 90.0, 135.0, -60.0, 540.0_f64] {
            let attributes =
                format!("x='201' y='197' width='170' height='90' rotation='{degrees}'");
            let grid = read(&large(&format!("<object {attributes}>{form}</object>"))).unwrap().grid;
            let (sin, cos) = degrees.to_radians().sin_cos();
            for cell in (0..1600).map(|index| Cell::new(index % 40, index / 40)) {
                let (x, y) = (f64::from(cell.x) * 10.0 - 196.0, f64::from(cell.y) * 10.0 - 192.0);
                let excess = excess(x * cos + y * sin - 85.0, y * cos - x * sin - 45.0);
                let agrees = excess.abs() < 0.02 || grid.is_open(cell) == (excess > 0.0);
                assert!(agrees, "{form} at {degrees} degrees, {cell}");
            }
        }
    }
}

#[test]
fn json_has_every_shape() {
    let check = |object: String, expected| {
        let layer =
            format!("{{'type':'objectgroup', 'name':'collision', 'objects':[{{{object}}}]}}");
        check_picture(&tmj(&layer), expected);
    };
    let corner = "[{'x':8, 'y':4}, {'x':56, 'y':4}, {'x':56, 'y':23}]";
    check("'width':64, 'height':24, 'ellipse':false".into(), "#### #### ####");
    check("'width':64, 'height':24, 'ellipse':true".into(), ".##. #### .##.");
    check("'x':6, 'width':52, 'height':24, 'capsule':true".into(), ".##. #### .##.");
    check("'width':64, 'height':24, 'text':{'text':'hello'}".into(), ".... .... ....");
    check("'x':20, 'y':9, 'point':true".into(), ".... .#.. ....");
    check("'x':64, 'width':24, 'height':16, 'rotation':90".into(), "...# ...# ...#");
    check(format!("'polyline':{corner}"), "#### ...# ...#");
    check(format!("'polygon':{corner}"), "###. ..#. ....");
}
