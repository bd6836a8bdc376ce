//! Isometric maps. A cell is a diamond of 16 by 8 pixels, and 8 by 8 to objects.

use throng_nav::Cell;

use super::{COLLIDES, check_picture, layer, read, tmj, tmx};

fn isometric(body: &str) -> String {
    tmx(body).replace("orthogonal", "isometric")
}

/// Its tile 6 is three cells high.
fn tileset(extra: &str, tile: &str) -> String {
    format!(
        "<tileset firstgid='6' tilewidth='16' tileheight='24'>{extra}<tile id='0'>{tile}</tile></tileset>"
    )
}

#[test]
fn a_tall_tile_stands_on_its_own_cell_however_its_picture_is_lined_up() {
    for extra in ["", "<tileoffset y='4'/>"] {
        let body = tileset(extra, COLLIDES) + &layer("", "0000 0020 0006");
        check_picture(&isometric(&body), ".... ..5. ...#");
    }
}

#[test]
fn the_offset_of_a_layer_is_in_pixels_on_the_screen() {
    let moved = layer("name='collision' offsetx='16' offsety='8'", "1000 0100 0000");
    check_picture(&isometric(&moved), "..#. ...# ....");
}

#[test]
fn objects_lie_along_the_grid() {
    let objects = "{'type':'objectgroup', 'name':'collision', 'offsety':8, 'objects':[\
                   {'x':0, 'y':0, 'width':24, 'height':8}, {'type':'exit', 'x':12, 'y':12}]}";
    let map = tmj(objects).replace("orthogonal", "isometric");
    check_picture(&map, ".... .### ....");
    assert_eq!(read(&map).unwrap().markers[0].cell, Cell::new(2, 2));
}

#[test]
fn an_object_turns_on_the_screen() {
    // It points 16 pixels down the screen, and then as far to the right.
    let line = "<object x='4' y='20' rotation='-90'><polyline points='0,0 16,16'/></object>";
    let body = format!("<objectgroup name='collision'>{line}</objectgroup>");
    check_picture(&isometric(&body), ".... .#.. #...");
}

#[test]
fn a_tile_object_stands_on_the_cell_above_its_foot() {
    let check = |attributes, expected| {
        let objects = format!("<objectgroup><object gid='6' {attributes}/></objectgroup>");
        check_picture(&isometric(&(tileset("", COLLIDES) + &objects)), expected);
    };
    check("x='24' y='16'", ".... ..#. ....");
    check("x='24' y='16' width='32' height='48'", ".##. .##. ....");
}

#[test]
fn collision_shapes_lie_where_they_are_drawn_on_either_grid_of_the_tileset() {
    let check = |grid, shape, expected| {
        let tileset = tileset(grid, &format!("<objectgroup>{shape}</objectgroup>"));
        check_picture(&isometric(&(tileset + &layer("", "0000 0060 0000"))), expected);
    };
    let grid = "<grid orientation='isometric' width='16' height='8'/>";
    check(grid, "<object x='-8' width='16' height='8'/>", ".... .##. ....");
    check(grid, "<object width='1' height='8'/>", ".... ..#. ....");
    check("", "<object><polygon points='8,16 16,20 8,24 0,20'/></object>", ".... ..#. ....");
}
