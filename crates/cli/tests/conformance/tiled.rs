//! Reads maps that the Tiled editor saved.

use serde_json::Value;

use crate::{data_files, throng};

/// For each map that must be present: its collision layer, width, height and blocked cells.
const MAPS: [(&str, &str, [u64; 3]); 5] = [
    ("tiled_base64_external", "Tile Layer 1", [100, 100, 161]),
    ("tiled_base64_gzip", "Tile Layer 1", [100, 100, 161]),
    ("tiled_base64_zlib", "Tile Layer 1", [100, 100, 161]),
    // Four chunks of 32 by 32. The walls and the cells with no tile were counted with Python.
    ("tiled_base64_zlib_infinite", "Ground", [64, 64, 273 + 1792]),
    ("tiled_csv", "Tile Layer 1", [100, 100, 161]),
];

#[test]
fn every_map_has_its_known_size_and_walls() {
    let files = data_files("tiled", "tmx");
    let names: Vec<_> = files.iter().map(|file| file.file_stem().unwrap()).collect();
    assert_eq!(names, MAPS.map(|(name, ..)| name), "a map is missing, or is not listed here");
    for (file, (name, layer, expected)) in files.iter().zip(MAPS) {
        let output = throng(&[&"map", file, &"--collision-layer", &layer]);
        let map: Value = serde_json::from_str(&output).unwrap();
        let [width, height, open] = ["width", "height", "open"].map(|it| map[it].as_u64().unwrap());
        assert_eq!([width, height, width * height - open], expected, "{name}");
        println!("{name}: {}", output.trim_end());
    }
}
