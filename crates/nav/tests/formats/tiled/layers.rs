//! What tiles cost, where they land, and how large the map is.

use throng_nav::Cell;

use super::{check_error, check_picture, layer, read, tmj, tmx};
use crate::support::picture;

/// An infinite map with chunks of a wall and a floor, one on each line from 3.
fn infinite(corners: &[(i32, i32)], more: &str) -> String {
    let chunk = |(x, y): &_| format!("\n<chunk x='{x}' y='{y}' width='2' height='1'>3,1</chunk>");
    let chunks: String = corners.iter().map(chunk).collect();
    tmx(&format!("<layer><data encoding='csv'>{chunks}</data></layer>{more}"))
        .replace("<map", "<map infinite='1'")
}

#[test]
fn the_topmost_tile_with_a_cost_decides() {
    let body = layer("", "2225 0000 0000") + &layer("", "0152 0000 0003");
    check_picture(&tmx(&body), "55.5 .... ...#");
}

#[test]
fn a_tile_belongs_to_the_last_tileset_that_begins_at_or_before_it() {
    let second = "<tileset firstgid='3' tilecount='4000000000'><image source='missing.png'/>\
                  <tile id='1'><properties><property name='Cost' value='7'/></properties></tile>\
                  </tileset><tileset firstgid='9' source=':/automap-tiles.tsx'/>";
    check_picture(
        &tmx(&(second.to_owned()
            + &layer("name='collision'", "0000 0000 0000")
            + &layer("", "2349 0000 0000"))),
        "5.7. .... ....",
    );
}

#[test]
fn offsets_add_up_and_move_a_tile_to_the_cell_under_its_centre() {
    let moved = layer("name='collision' offsetx='-7' offsety='5'", "1001 0000 0100");
    check_picture(&tmx(&format!("<group offsetx='32'>{moved}</group>")), ".... ..#. ....");
    let json = "{'type':'group', 'offsety':-8, 'layers':[{'type':'tilelayer', 'name':'collision', \
                'offsetx':-16.5, 'width':4, 'height':3, 'data':[0,1,0,0, 1,0,1,0, 0,0,0,0]}]}";
    check_picture(&tmj(json), ".#.. .... ....");
}

#[test]
fn an_infinite_map_is_the_rectangle_around_its_chunks_and_its_void_is_blocked() {
    let exit = "<objectgroup><object type='exit' x='-40' y='-12'/></objectgroup>";
    let chunk = |x, y| format!("{{'x':{x}, 'y':{y}, 'width':2, 'height':1, 'data':[3,1]}}");
    let json = tmj(&format!(
        "{{'type':'tilelayer', 'chunks':[{}, {}]}}, \
         {{'type':'objectgroup', 'objects':[{{'type':'exit', 'x':-40, 'y':-12, 'point':true}}]}}",
        chunk(0, 0),
        chunk(-4, -2)
    ));
    for map in [infinite(&[(0, 0), (-4, -2)], exit), json.replacen('{', "{\"infinite\":true,", 1)] {
        let level = read(&map).unwrap();
        assert_eq!(picture(&level.grid), "#.#### ###### #####.");
        assert_eq!((level.origin, level.markers[0].cell), ((-4, -2), Cell::new(1, 0)));
    }
    check_error(&infinite(&[], ""), "a:1: the map is infinite and has no tiles");
}

#[test]
fn a_tile_on_any_layer_fills_the_void_and_walls_count_from_the_origin() {
    let more = "<layer offsetx='-16' offsety='8'><data encoding='csv'>\
                <chunk x='-2' y='-1' width='4' height='1'>1,0,1,1</chunk></data></layer>\
                <objectgroup name='collision'><object x='-16' width='16' height='8'/></objectgroup>";
    let level = read(&infinite(&[(-2, -1)], more)).unwrap();
    assert_eq!((&*picture(&level.grid), level.origin), ("##.# .##.", (-3, -1)));
}

#[test]
fn a_side_over_the_limit_is_refused_before_the_grid_is_allocated() {
    let huge = "width='16384' height='16385'";
    let cases = [
        (tmx("").replace("width='4' height='3'", huge), "a:1: the map is 16384 by 16385 cells"),
        (tmj("").replace(":4,", ":4000000000,"), "a:1: the map is 4000000000 by 3 cells"),
        (tmx(&format!("<layer {huge}><data/></layer>")), "a:2: the map is 16384 by 16385 cells"),
        (infinite(&[(0, 0), (16_383, 16_000)], ""), "a:4: the map is 16385 by 16001 cells"),
        (infinite(&[(i32::MIN, 0), (i32::MAX, 0)], ""), "a:4: the map is 4294967295 by 1 cells"),
    ];
    for (map, start) in cases {
        let memory = allocation_counter::measure(|| check_error(&map, start));
        assert!(memory.bytes_max < 1 << 20, "{memory:?}");
    }
}
