//! `throng map`, and the map formats in the other commands.

use crate::harness::Folder;

/// The yard, with its walls in a layer that has to be named, and an exit.
const TILED_YARD: &str = r#"<map orientation="orthogonal" width="5" height="3" tilewidth="8" tileheight="8">
 <layer name="Walls" width="5" height="3">
  <data encoding="csv">0,0,0,1,0, 0,1,0,1,1, 0,0,0,1,1</data>
 </layer>
 <objectgroup name="Spots"><object type="exit" x="4" y="4"/></objectgroup>
</map>"#;

const SAME_YARDS: [&str; 3] = ["yard.map", "yard.txt", "YARD.TMX --collision-layer Walls"];

fn yards() -> Folder {
    Folder::new().with("yard.txt", "...#.\n.#.##\n...##\n").with("YARD.TMX", TILED_YARD)
}

#[test]
fn a_map_is_described_as_one_json_object() {
    for (map, exits) in SAME_YARDS.into_iter().zip([0, 0, 1]) {
        let expected = format!(
            r#"{{"width":5,"height":3,"open":9,"regions":2,"seats":0,"exits":{exits},"places":0}}"#
        );
        assert_eq!(yards().stdout(&format!("map {map}")), expected + "\n");
    }
}

#[test]
fn doors_links_and_floors_are_counted_where_a_map_has_any() {
    let map = TILED_YARD.replace(r#"type="exit""#, r#"type="door""#);
    let described = Folder::new().with("a.tmx", map).stdout("map a.tmx --collision-layer Walls");
    assert!(described.ends_with("\"doors\":1,\"links\":0,\"floors\":0}\n"), "{described}");
}

#[test]
fn every_command_takes_every_format() {
    let folder = yards().with("yard.scen", "0 any 5 3 0 0 2 2 0");
    // The hashes differ, as the exit becomes a site.
    let walks = |map| {
        folder.json(&format!("--agents 5 --ticks 40 --map {map} --dump out.csv"));
        folder.read("out.csv")
    };
    for map in SAME_YARDS {
        assert_eq!(folder.stdout(&format!("paths {map} yard.scen")), "4.0000\n");
        assert_eq!(walks(map), walks("yard.map"));
    }
}

#[test]
fn several_layers_can_hold_the_walls() {
    let map = TILED_YARD
        .replace("</map>", r#"<objectgroup name="Posts"><object x="12"/></objectgroup></map>"#);
    let folder = Folder::new().with("a.tmx", map);
    for (options, open) in
        [("Walls", 9), ("Posts", 14), ("Walls --collision-layer Posts", 8), ("none", 15)]
    {
        let description = folder.stdout(&format!("map a.tmx --collision-layer {options}"));
        assert!(description.contains(&format!(r#""open":{open},"#)), "{options}: {description}");
    }
}

#[test]
fn an_error_about_layers_names_the_option() {
    let folder = yards();
    folder.check_refused(
        "map YARD.TMX",
        1,
        "the layers are `Walls` (tiles), `Spots` (objects); pick one with --collision-layer NAME",
    );
    folder.check_refused(
        "map yard.txt --collision-layer Walls",
        1,
        "yard.txt: a collision layer was chosen, but only Tiled maps have layers; leave",
    );
    folder.check_refused("run wander --collision-layer Walls", 2, "--map");
    folder.check_refused("run --load a.save --collision-layer Walls", 2, "cannot be used with");
}
