//! Tiled maps, in XML and in JSON.

mod buildings;
mod encodings;
mod faults;
mod isometric;
mod layers;
mod objects;
mod shapes;
mod tiles;
mod walls;

use throng_nav::{Cell, Level, MapOptions, Marker, MarkerClass};

use crate::samples::{NAMED_FILES, TMJ, TMX};
use crate::support::{Folder, picture, variants};

const COLLIDES: &str = "<properties><property name='collides' value='true'/></properties>";
const PASSABLE: &str = "<properties><property name='collides' value='false'/></properties>";

/// A map of 4 by 3 tiles of 16 by 8 pixels with the sample tileset. `body` begins on line 2.
fn tmx(body: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='4' height='3' tilewidth='16' tileheight='8'>\
         <tileset firstgid='1' source='parts/tiles.tsx'/>\n{body}</map>"
    )
}

/// The twin of [`tmx`].
fn tmj(layers: &str) -> String {
    format!(
        "{{'orientation':'orthogonal', 'width':4, 'height':3, 'tilewidth':16, 'tileheight':8, \
         'tilesets':[{{'firstgid':1, 'source':'parts/tiles.tsj'}}], 'layers':[\n{layers}]}}"
    )
    .replace('\'', "\"")
}

/// A tile layer with a digit for each tile.
fn layer(attributes: &str, digits: &str) -> String {
    let tiles: Vec<_> = digits.matches(char::is_numeric).collect();
    let data = format!("<data encoding='csv'>{}</data>", tiles.join(","));
    format!("<layer {attributes} width='4' height='3'>{data}</layer>")
}

fn read(map: &str) -> Result<Level, String> {
    Folder::new().level("a", map, &MapOptions::default())
}

#[track_caller]
fn check_picture(map: &str, expected: &str) {
    assert_eq!(picture(&read(map).unwrap().grid), expected, "{map}");
}

#[track_caller]
fn check_error(map: &str, start: &str) {
    let message = read(map).unwrap_err();
    assert!(message.starts_with(start), "{message}");
}

fn check_sample(level: Result<Level, String>, case: &str) {
    let level = level.unwrap_or_else(|error| panic!("{case}: {error}"));
    let mut chair = Marker::new(MarkerClass::Seat, "chair", Cell::new(2, 1));
    chair.capacity = Some(2);
    let mut gate = Marker::new(MarkerClass::Exit, "gate", Cell::new(0, 0));
    gate.corners.1 = Cell::new(1, 0);
    assert_eq!(picture(&level.grid), ".5# #..", "{case}");
    assert_eq!((level.markers, level.origin), (vec![chair, gate], (0, 0)), "{case}");
}

#[test]
fn a_map_and_the_files_that_it_names_read_the_same_however_they_were_saved() {
    let folder = Folder::new();
    for map in [TMX, TMJ] {
        for (index, (case, bytes)) in variants(map).into_iter().enumerate() {
            for (name, text) in NAMED_FILES {
                folder.write(name, &variants(text)[index].1);
            }
            check_sample(folder.level("a", bytes, &MapOptions::default()), case);
        }
    }
}

#[test]
fn the_contents_decide_the_format() {
    for name in ["a.tmx", "A.TMX", "a.tmj", "a.json", "a.xml", "a.map"] {
        for map in [TMX, TMJ] {
            check_sample(Folder::new().level(name, map, &MapOptions::default()), name);
        }
    }
    let outcome = Folder::new().level("A.TMJ", "\n..#", &MapOptions::default());
    assert_eq!(outcome, Err("A.TMJ:2: expected XML or JSON, found `..#`".into()));
}

#[test]
fn either_map_format_takes_tilesets_and_templates_of_the_other() {
    check_sample(read(&TMX.replace(".tsx", ".tsj").replace(".tx", ".tj")), "JSON in XML");
    check_sample(read(&TMJ.replace(".tsj", ".tsx").replace(".tj", ".tx")), "XML in JSON");
}

#[test]
fn a_file_is_found_relative_to_the_one_that_names_it() {
    let map = TMX.replace("parts/", "../parts/");
    check_sample(Folder::new().level("maps/a.tmx", map, &MapOptions::default()), "maps/");
}
