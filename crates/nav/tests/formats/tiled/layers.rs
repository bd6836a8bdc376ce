//! Which tiles block, what they cost, and where they land.

use throng_nav::{Cell, MapOptions};

use super::{check_error, check_picture, layer, read, tmj, tmx};
use crate::support::{Folder, picture};

const CORNER: &str = "1000 0000 0000";

fn with_chosen(name: &str, body: &str) -> Result<String, String> {
    let level = Folder::new().level("a", tmx(body), &MapOptions::default().collision_layer(name));
    level.map(|level| picture(&level.grid))
}

/// An infinite map whose collision layer has these chunks of 2 by 1, one on each line from 3.
fn infinite(corners: &[(i32, i32)], more: &str) -> String {
    let chunk = |(x, y): &_| format!("\n<chunk x='{x}' y='{y}' width='2' height='1'>1,0</chunk>");
    let chunks: String = corners.iter().map(chunk).collect();
    tmx(&format!("<layer name='collision'><data encoding='csv'>{chunks}</data></layer>{more}"))
        .replace("<map", "<map infinite='1'")
}

#[test]
fn every_collision_layer_blocks_even_if_hidden_or_in_groups() {
    let hidden = layer("name='COLLISIONS' visible='0'", "0100 0000 0000");
    let body = layer("name='Collision'", CORNER)
        + &format!("<group visible='0'><group>{hidden}</group></group>")
        + &layer("name='collision notes'", "0010 0000 0003");
    check_picture(&tmx(&body), "##.. .... ...#");
}

#[test]
fn a_chosen_layer_replaces_the_usual_names_but_not_colliding_tiles() {
    let body = layer("name='collision'", "1000 0000 0003")
        + &layer("name='Walls'", "0100 0000 0000")
        + &layer("name='walls'", "0010 0000 0000");
    assert_eq!(with_chosen("Walls", &body).unwrap(), ".#.. .... ...#");
    assert_eq!(with_chosen("WALLS", &body).unwrap(), ".##. .... ...#");
}

#[test]
fn a_map_with_no_source_of_walls_lists_its_layers() {
    let body = format!(
        "<imagelayer name='sky'/><group name='g'>{}</group><objectgroup name='collision'/>",
        layer("name='a &amp; b'", CORNER)
    );
    let list = "the layers are `sky` (image), `g` (group), `a & b` (tiles), `collision` (objects)";
    for name in ["walls", "collision", "g"] {
        let expected = format!("a: no tile layer is named `{name}`; {list}");
        assert_eq!(with_chosen(name, &body), Err(expected));
    }
    let expected = format!(
        "a: no tile layer is named `collision` or `collisions`, and no tile has a true \
         `collides` property; {list}"
    );
    assert_eq!(read(&tmx(&body).replace("source='parts/tiles.tsx'", "")), Err(expected));
}

#[test]
fn the_topmost_tile_with_a_cost_decides() {
    let body = layer("", "2225 0000 0000") + &layer("", "0152 0000 0000");
    check_picture(&tmx(&body), "55.5 .... ....");
}

#[test]
fn a_tile_belongs_to_the_last_tileset_that_begins_at_or_before_it() {
    let second = "<tileset firstgid='3' tilecount='4000000000'><image source='missing.png'/>\
                  <tile id='1'><properties><property name='Cost' value='7'/></properties></tile>\
                  </tileset><tileset firstgid='9' source=':/automap-tiles.tsx'/>";
    check_picture(&tmx(&(second.to_owned() + &layer("", "2349 0000 0000"))), "5.7. .... ....");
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
fn an_infinite_map_is_the_smallest_rectangle_around_its_chunks() {
    let exit = "<objectgroup><object type='exit' x='-40' y='-12'/></objectgroup>";
    let chunk = |x, y| format!("{{'x':{x}, 'y':{y}, 'width':2, 'height':1, 'data':[1,0]}}");
    let json = tmj(&format!(
        "{{'type':'tilelayer', 'name':'collision', 'chunks':[{}, {}]}}, \
         {{'type':'objectgroup', 'objects':[{{'type':'exit', 'x':-40, 'y':-12, 'point':true}}]}}",
        chunk(0, 0),
        chunk(-4, -2)
    ));
    for map in [infinite(&[(0, 0), (-4, -2)], exit), json.replacen('{', "{\"infinite\":true,", 1)] {
        let level = read(&map).unwrap();
        assert_eq!(picture(&level.grid), "#..... ...... ....#.");
        assert_eq!((level.origin, level.markers[0].cell), ((-4, -2), Cell::new(1, 0)));
    }
    check_error(&infinite(&[], ""), "a:1: the map is infinite and has no tiles");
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
