//! Reading from disk, and telling the formats apart.

use std::fs::File;

use throng_nav::{MapOptions, read_map, read_scenario};

use crate::samples::{MAP, PLAIN, SCENARIO};
use crate::support::{Folder, picture};

#[test]
fn the_contents_decide_between_the_text_formats() {
    let folder = Folder::new();
    for name in ["a.map", "A.MAP", "a.txt", "a"] {
        for text in [MAP, PLAIN] {
            let level = folder.level(name, text, &MapOptions::default()).unwrap();
            assert_eq!(picture(&level.grid), "...# ###.");
            assert_eq!((level.markers, level.origin), (vec![], (0, 0)));
        }
    }
    assert_eq!(read_scenario(folder.write("A.SCEN", SCENARIO)).unwrap().len(), 2);
}

#[test]
fn a_text_map_has_no_collision_layer_to_choose() {
    assert_eq!(
        Folder::new().level("a.map", MAP, &MapOptions::default().collision_layer("Walls")),
        Err("a.map: a collision layer was chosen, but only Tiled maps have layers".into())
    );
}

#[test]
fn a_missing_file_a_folder_and_a_huge_file_are_refused() {
    let folder = Folder::new();
    let huge = folder.write("huge.map", "");
    File::options().write(true).open(&huge).unwrap().set_len((1 << 30) + 1).unwrap();
    for (name, expected) in [
        ("absent", "absent: cannot read the file: "),
        ("parts", "parts: cannot read the file: "),
        ("huge.map", "huge.map: the file is larger than 1 GiB"),
    ] {
        let error = read_map(huge.with_file_name(name), &MapOptions::default()).unwrap_err();
        assert!(folder.message(&error).starts_with(expected), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn an_endless_input_is_refused_after_its_first_block() {
    let memory = allocation_counter::measure(|| {
        let error = read_map("/dev/zero", &MapOptions::default()).unwrap_err();
        assert!(error.to_string().starts_with("/dev/zero: the file is not text"), "{error}");
    });
    assert!(memory.bytes_max < 1 << 20, "{memory:?}");
}

#[cfg(not(feature = "tiled"))]
#[test]
fn a_tiled_map_asks_for_the_feature() {
    assert_eq!(
        Folder::new().level("a", crate::samples::TMX, &MapOptions::default()),
        Err("a: it is a Tiled map; to read it, enable the feature `tiled` of `throng-nav`".into())
    );
}
