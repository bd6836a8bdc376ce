//! Faults in a file as a whole, and in the files that it names.

use throng_nav::MapOptions;

use super::{check_error, check_picture, layer, tmj, tmx};
use crate::samples::{NAMED_FILES, TMJ, TMX};
use crate::support::Folder;

#[test]
fn a_map_that_is_not_a_grid_of_four_sided_cells_is_reported_with_its_line() {
    let cause =
        "the orientation is `hexagonal`, but only `orthogonal` and `isometric` are supported";
    for end in ["\n", "\r\n", "\r"] {
        for (map, line) in [(TMX, 3), (TMJ, 13)] {
            let map = format!("\n{map}").replace("orthogonal", "hexagonal").replace('\n', end);
            check_error(&map, &format!("a:{line}: {cause}"));
        }
    }
}

#[test]
fn a_header_that_disagrees_with_a_layer_is_reported_at_the_layer() {
    check_error(
        &TMX.replacen("width=\"3\"", "width=\"4\"", 1),
        "a:4: the layer is 3 by 2 tiles, but the map is 4 by 2",
    );
}

#[test]
fn broken_syntax_is_reported_with_its_line() {
    let check = |map: &str, line, reason| {
        check_error(map, &format!("a:{line}: malformed Tiled file: {reason}"));
    };
    check(&TMX.replace("</group>", "</grope>"), 20, "Expecting </group> found </grope>");
    check(&TMX.replace("</map>", ""), 20, "it ends too early");
    check(&format!("{TMX}<map/>"), 22, "there is more after its end");
    check(&TMX.replace("tilewidth", "wide"), 2, "the map has no `tilewidth`");
    check(&TMJ.replace("\"Rules\",", "\"Rules\""), 5, "expected `,` or `}`");
    check(&tmj("3"), 2, "the layer is not an object");
    check(&tmj("{'properties':3}"), 2, "`properties` is not a list");
    check(NAMED_FILES[1].1, 2, "it holds a `tileset`, not a `map`");
    check(NAMED_FILES[2].1, 1, "it holds a `tileset`, not a `map`");
    check_error(&TMX.replace("\"16\"", "\"0\""), "a:2: the tilewidth is `0`, but must be a whole");
}

#[test]
fn a_message_is_the_same_with_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let check = |map: &str, expected| check_error(&map.replace('\n', end), expected);
        check("{\n\"layers\":[\n", "a:3: malformed Tiled file: EOF while parsing a list");
        let layer = "<layer width='4' height='3'><data>\n1\n1</data></layer>";
        check(&tmx(layer), "a:3: the tile is `1\\n1`");
    }
}

#[test]
fn nesting_has_a_limit_and_never_overflows_the_stack() {
    let nest = |depth, open: &str, close: &str| open.repeat(depth) + &close.repeat(depth);
    let deepest = nest(64, "<group>", "</group>") + "<objectgroup name='collision'/>";
    check_picture(&tmx(&deepest), ".... .... ....");
    let expected = "a:2: malformed Tiled file: it nests more than 64 deep";
    check_error(&tmx(&nest(50_000, "<group>", "</group>")), expected);
    check_error(&tmj(&nest(1000, "{'type':'group','layers':[", "]}")), expected);
}

#[test]
fn a_missing_tileset_or_template_is_reported_where_it_is_named() {
    check_error(&TMX.replace("tiles.tsx", "no.tsx"), "a:3: cannot read `parts/no.tsx`: ");
    check_error(&TMJ.replace("chair.tj", "no.tj"), "a:9: cannot read `parts/no.tj`: ");
}

#[test]
fn a_faulty_tile_property_is_reported_in_its_tileset_once_the_tile_is_used() {
    let cost = "but must be a whole number from 1 to 255";
    let options = MapOptions::default().collision_layer("none");
    for (from, to, expected) in [
        ("5", "0", format!("4: the cost is `0`, {cost}")),
        ("5", "256", format!("4: the cost is `256`, {cost}")),
        ("5", "1.5", format!("4: the cost is `1.5`, {cost}")),
        ("true", "maybe", "5: the collides is `maybe`, but must be true or false".into()),
    ] {
        let (folder, (name, tileset)) = (Folder::new(), NAMED_FILES[1]);
        folder.write(name, tileset.replace(from, to));
        let read = |tiles| folder.level("a", tmx(&layer("", tiles)), &options);
        assert_eq!(read("2300 0000 0000"), Err(format!("{name}:{expected}")));
        assert!(read("1111 0000 0000").is_ok());
    }
}
