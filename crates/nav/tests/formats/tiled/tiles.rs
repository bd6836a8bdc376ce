//! The cells that tiles block, on tile layers and as objects. A cell is 16 by 8 pixels.

use throng_nav::MapOptions;

use super::{COLLIDES, PASSABLE, check_picture, layer, tmj, tmx};
use crate::support::{Folder, picture};

/// Tile 6, of 2 by 2 cells.
const LARGE: &str = "tilewidth='32' tileheight='16'";
const SMALL: &str = "tilewidth='16' tileheight='8'";
const TOP_LEFT: &str = "<objectgroup><object width='16' height='8'/></objectgroup>";

/// A tileset that begins at tile 6.
fn tileset(attributes: &str, extra: &str, tile: &str) -> String {
    format!("<tileset firstgid='6' {attributes}>{extra}<tile id='0'>{tile}</tile></tileset>")
}

/// Has tile 6 at (1, 2), with these flips.
#[track_caller]
fn check_on_layer(tileset: &str, flips: u32, expected: &str) {
    let layer = layer("", "0000 0000 0600").replace('6', &(flips << 29 | 6).to_string());
    check_picture(&tmx(&format!("{tileset}{layer}")), expected);
}

#[track_caller]
fn check_as_object(tileset: &str, attributes: &str, expected: &str) {
    let objects = format!("<objectgroup><object {attributes}/></objectgroup>");
    check_picture(&tmx(&format!("{tileset}{objects}")), expected);
}

#[test]
fn a_large_tile_extends_up_and_to_the_right() {
    check_on_layer(&tileset(LARGE, "", COLLIDES), 0, ".... .##. .##.");
    check_on_layer(&tileset("tilewidth='99' tileheight='99'", "", COLLIDES), 0, ".### .### .###");
    check_on_layer(&tileset("tilewidth='18' tileheight='10'", "", COLLIDES), 0, ".... .... .#..");
    let on_collision_layer = tileset(LARGE, "", "") + &layer("name='collision'", "0007 0000 7000");
    check_picture(&tmx(&on_collision_layer), "...# ##.. ##..");
}

#[test]
fn a_large_tile_has_its_cost_on_all_of_its_cells() {
    let mud = tileset(LARGE, "", "<properties><property name='cost' value='4'/></properties>");
    check_picture(&tmx(&(mud + &layer("", "3000 0000 0600"))), "#... .44. .44.");
}

#[test]
fn a_tile_of_a_collection_has_the_size_of_its_own_picture() {
    let tile = format!("<image source='a.png' width='16' height='24'/>{COLLIDES}");
    let collection = tileset("tilewidth='64' tileheight='64'", "", &tile);
    check_on_layer(&collection, 0, ".#.. .#.. .#..");
    let part = collection.replace("id='0'", "id='0' width='16' height='16'");
    check_on_layer(&part, 0, ".... .#.. .#..");
}

#[test]
fn a_tileset_can_move_its_tiles_or_fit_them_to_the_cells() {
    let offset = "<tileoffset x='-16' y='-8'/>";
    check_on_layer(&tileset(SMALL, offset, COLLIDES), 0, ".... #... ....");
    check_on_layer(&tileset(LARGE, offset, COLLIDES), 7, "#... #... ....");
    check_on_layer(&tileset(LARGE, offset, TOP_LEFT), 0, "#... .... ....");
    let fitted = format!("{LARGE} tilerendersize='grid'");
    check_on_layer(&tileset(&fitted, "", COLLIDES), 0, ".... .... .#..");
}

#[test]
fn collision_shapes_block_in_place_of_the_whole_tile() {
    check_on_layer(&tileset(LARGE, "", TOP_LEFT), 0, ".... .#.. ....");
    check_on_layer(&tileset(LARGE, "", &format!("{COLLIDES}{TOP_LEFT}")), 0, ".... .#.. ....");
}

#[test]
fn collision_shapes_are_flipped_with_their_tile() {
    let tileset = tileset(LARGE, "", TOP_LEFT);
    let [horizontal, vertical, diagonal] = [4, 2, 1];
    check_on_layer(&tileset, horizontal, ".... ..#. ....");
    check_on_layer(&tileset, vertical, ".... .... .#..");
    check_on_layer(&tileset, horizontal | vertical, ".... .... ..#.");
    // The picture is now 16 wide and 32 high, and the shape is its top half.
    check_on_layer(&tileset, diagonal | horizontal, ".#.. .... ....");
    check_on_layer(&tileset, diagonal | horizontal | vertical, ".... .#.. .#..");
}

#[test]
fn a_thin_shape_along_the_edge_of_a_tile_blocks_only_that_tile() {
    for shape in [
        "<object x='-0.3' y='-0.2' width='16.7' height='2'/>",
        "<object y='8'><polyline points='0,0 16,0 16,-8'/></object>",
    ] {
        let tile = format!("<objectgroup>{shape}</objectgroup>");
        check_on_layer(&tileset(SMALL, "", &tile), 0, ".... .... .#..");
    }
}

#[test]
fn specks_and_whatever_does_not_collide_are_no_collision_shapes() {
    let shapes = format!(
        "<objectgroup><object x='-3' y='3' width='0.2' height='0.4'/><object><point/></object>\
         <object width='16' height='8'>{PASSABLE}</object></objectgroup>"
    );
    for tile in [shapes, format!("{PASSABLE}{TOP_LEFT}")] {
        let body = tileset(SMALL, "", &tile) + &layer("", "3600 0000 0000");
        check_picture(&tmx(&body), "#... .... ....");
    }
}

#[test]
fn a_collision_shape_can_come_from_a_template_that_names_the_tileset_again() {
    let folder = Folder::new();
    let shapes = "<objectgroup><object template='box.tx' x='16'/></objectgroup>";
    folder.write("parts/tiles.tsx", tileset(LARGE, "", shapes));
    folder.write(
        "parts/box.tx",
        "<template><tileset firstgid='1' source='../parts/tiles.tsx'/>\
         <object width='16' height='16'/></template>",
    );
    let level = folder.level("a", tmx(&layer("", "0000 0000 0100")), &MapOptions::default());
    assert_eq!(picture(&level.unwrap().grid), ".... ..#. ..#.");
}

#[test]
fn a_tile_object_is_stretched_turned_and_aligned() {
    let small = tileset(SMALL, "", COLLIDES);
    check_as_object(&small, "gid='6' x='16' y='16'", ".... .#.. ....");
    check_as_object(&small, "gid='6' x='16' y='16' width='48' height='16'", ".### .### ....");
    check_as_object(
        &small,
        "gid='6' x='16' width='24' height='16' rotation='90'",
        ".#.. .#.. .#..",
    );
    for (alignment, expected) in [
        ("topleft", ".... ..## ..##"),
        ("center", ".##. .##. ...."),
        ("bottomright", "##.. .... ...."),
    ] {
        let aligned = tileset(&format!("{LARGE} objectalignment='{alignment}'"), "", COLLIDES);
        check_as_object(&aligned, "gid='6' x='32' y='8'", expected);
    }
}

#[test]
fn the_shapes_and_the_offset_of_a_tile_object_are_stretched_and_flipped_with_it() {
    let wide = "y='24' width='64' height='16'";
    let shaped = tileset(LARGE, "", TOP_LEFT);
    check_as_object(&shaped, &format!("gid='6' {wide}"), ".... ##.. ....");
    check_as_object(&shaped, &format!("gid='{}' {wide}", 6_u32 | 1 << 31), ".... ..## ....");
    let moved = tileset(LARGE, "<tileoffset x='8'/>", TOP_LEFT);
    check_as_object(&moved, &format!("gid='6' {wide}"), ".... .##. ....");
    let fitted = tileset(&format!("{LARGE} fillmode='preserve-aspect-fit'"), "", COLLIDES);
    check_as_object(&fitted, &format!("gid='6' {wide}"), ".... .##. .##.");
}

#[test]
fn json_has_offsets_pictures_and_shapes_in_old_and_new_layouts() {
    let picture = "'imagewidth':32, 'imageheight':16";
    let shape = "'objectgroup':{'type':'objectgroup', 'objects':[{'width':16, 'height':8}]}";
    let property = "[{'name':'collides', 'type':'bool', 'value':true}]";
    for tiles in [
        format!(
            "'tiles':[{{'id':0, {picture}, {shape}}}, {{'id':1, {picture}, 'properties':{property}}}]"
        ),
        format!(
            "'tiles':{{'0':{{{picture}, {shape}}}, '1':{{{picture}}}}}, \
             'tileproperties':{{'1':{{'collides':'true'}}}}"
        ),
    ] {
        let tileset = format!("{{'firstgid':6, 'tileoffset':{{'x':0, 'y':-8}}, {tiles}}}");
        let map =
            tmj("{'width':4, 'height':3, 'properties':{}, 'data':[0,0,0,0, 0,0,0,0, 6,0,7,0]}");
        let map = map.replace("}],", &format!("}}, {tileset}],").replace('\'', "\""));
        check_picture(&map, "#.## ..## ....");
    }
}
