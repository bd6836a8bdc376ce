//! Seats, exits and places.

use throng_nav::{MapOptions, Marker, MarkerClass};

use super::{check_error, layer, read, tmj, tmx};
use crate::support::Folder;

/// A map with a wall at (1, 1), and `objects` from line 3.
fn map_with(objects: &str) -> String {
    let walls = layer("name='collision'", "0000 0100 0000");
    tmx(&format!("{walls}<objectgroup>\n{objects}</objectgroup>"))
}

fn markers(objects: &str) -> Vec<Marker> {
    read(&map_with(objects)).unwrap().markers
}

fn place_of(marker: &Marker) -> String {
    format!("{} in {}-{}", marker.cell, marker.corners.0, marker.corners.1)
}

#[track_caller]
fn check_place(attributes: &str, inside: &str, expected: &str) {
    let object = format!("<object type='place' {attributes}>{inside}</object>");
    assert_eq!(place_of(&markers(&object)[0]), expected);
}

fn capacity(value: &str) -> String {
    format!("<properties>\n<property name='capacity' value='{value}'/></properties>")
}

#[test]
fn objects_of_the_three_classes_become_markers_in_the_order_of_the_file() {
    let found = markers(&format!(
        "<object id='9' name='a &lt; b' class='EXIT'/><object type='chest'>{}</object><object/>\
         <object id='1' type='Place' visible='0'>{}</object><object class='seat'/>",
        capacity("large"),
        capacity("30"),
    ));
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| (it.class, &*it.name, it.capacity))),
        [
            (MarkerClass::Exit, "a < b", None),
            (MarkerClass::Place, "", Some(30)),
            (MarkerClass::Seat, "", None)
        ]
    );
}

#[test]
fn an_object_overrides_what_it_inherits_from_a_tile_or_a_template() {
    let found = markers(&format!(
        "<object gid='2415919108' y='8'/><object gid='4' y='8' type='exit'>{}</object>\
         <object template='parts/chair.tx' y='8' class='place' name='stool'/>\
         <object gid='4' y='8' type='prop'/>",
        capacity("5"),
    ));
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| (it.class, &*it.name, it.capacity))),
        [
            (MarkerClass::Seat, "", Some(2)),
            (MarkerClass::Exit, "", Some(5)),
            (MarkerClass::Place, "stool", Some(2))
        ]
    );
}

#[test]
fn a_point_is_in_the_cell_beneath_it_even_on_the_edge_of_the_map() {
    check_place("x='47.9' y='8'", "<point/>", "(2, 1) in (2, 1)-(2, 1)");
    check_place("x='64' y='24'", "<point/>", "(3, 2) in (3, 2)-(3, 2)");
}

#[test]
fn a_shape_covers_the_cells_whose_centres_it_holds() {
    check_place("x='14' y='15' width='52' height='10'", "", "(2, 2) in (1, 2)-(3, 2)");
    check_place("x='-99' y='0' width='131' height='8'", "", "(0, 0) in (0, 0)-(1, 0)");
    check_place("x='50' y='0' width='2' height='24'", "", "(3, 1) in (3, 0)-(3, 2)");
    check_place("x='32' width='32' height='24'", "<ellipse/>", "(2, 1) in (2, 0)-(3, 2)");
    // The middle of this hook's box is not on the hook.
    let hook = "<polygon points='0,0 48,0 48,24 32,24 32,8 0,8'/>";
    check_place("x='16'", hook, "(2, 0) in (1, 0)-(3, 2)");
}

#[test]
fn a_blocked_centre_gives_way_to_the_nearest_open_cell() {
    check_place("width='48' height='24'", "", "(1, 0) in (0, 0)-(2, 2)");
}

#[test]
fn an_object_turns_clockwise_about_its_anchor() {
    check_place("x='64' width='24' height='16' rotation='90'", "", "(3, 1) in (3, 0)-(3, 2)");
    check_place("x='48' width='16' height='16' rotation='45'", "", "(2, 1) in (2, 0)-(3, 2)");
}

#[test]
fn a_tile_object_hangs_from_its_bottom_left_unless_the_tileset_says_otherwise() {
    check_place("gid='1' x='32' y='24' width='32' height='16'", "", "(2, 1) in (2, 1)-(3, 2)");
    check_place("gid='1' x='32' y='16' rotation='180'", "", "(1, 2) in (1, 2)-(1, 2)");
    let map = map_with("<object type='seat' gid='1' x='48' y='8' width='16' height='8'/>")
        .replace("source='parts/tiles.tsx'", "objectalignment='topright'");
    assert_eq!(place_of(&read(&map).unwrap().markers[0]), "(2, 1) in (2, 1)-(2, 1)");
}

#[test]
fn offsets_move_objects() {
    let map = tmj("{'type':'group', 'offsetx':32, 'layers':[{'type':'objectgroup', 'offsety':16, \
                   'name':'collision', 'objects':[{'class':'seat', 'type':'', 'x':1, 'y':1}]}]}");
    assert_eq!(place_of(&read(&map).unwrap().markers[0]), "(2, 2) in (2, 2)-(2, 2)");
}

#[test]
fn a_marker_that_cannot_be_used_is_reported_with_its_line() {
    let check = |object: &str, start| check_error(&map_with(object), start);
    check("<object type='exit' name='gate' x='-1'/>", "a:3: the exit `gate` is outside the map");
    check("<object type='exit' x='64' width='9'/>", "a:3: the exit is outside the map");
    check("\n<object type='seat' x='20' y='10'/>", "a:4: the seat covers no open cell");
    check("<object type='seat' x='NaN'/>", "a:3: the x is `NaN`, but must be a number");
    for value in ["0", "-1", "2.5", "many", "4294967296"] {
        let expected = format!("a:4: the capacity is `{value}`, but must be a whole number from 1");
        let object = format!("<object type='seat'>{}</object>", capacity(value));
        assert_eq!(read(&map_with(&object)), Err(expected));
    }
}

#[test]
fn a_template_that_names_itself_is_read_once() {
    let folder = Folder::new();
    folder.write("loop.tx", "<template><object template='loop.tx' type='exit'/></template>");
    let level = folder.level("a", map_with("<object template='loop.tx'/>"), &MapOptions::default());
    assert_eq!(level.unwrap().markers[0].class, MarkerClass::Exit);
}
