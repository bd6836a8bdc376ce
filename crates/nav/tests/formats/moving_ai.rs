//! Moving AI maps and scenarios.

use throng_nav::{Cell, Grid, MapOptions, parse_grid, parse_scenario};

use crate::samples::{MAP, SCENARIO};
use crate::support::{Folder, picture, variants};

fn check_map_error(bytes: impl AsRef<[u8]>, expected: &str) {
    let error = parse_grid(bytes.as_ref(), "a.map").unwrap_err();
    assert_eq!(error.to_string(), expected);
}

fn check_row_error(row: &str, expected: &str) {
    let error = parse_scenario(format!("version 1\n{row}").as_bytes(), "a.scen").unwrap_err();
    assert_eq!(error.to_string(), format!("a.scen:2: {expected}"));
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let expected = Grid::from_fn(4, 2, |cell| (cell.y == 0) == (cell.x < 3)).unwrap();
    let reordered = "WIDTH 4\nType OCTILE\nHeight 2\nMAP\n.GS@\nOTW.\n";
    let untyped = MAP.replace("type octile\n", "");
    for (name, bytes) in [MAP, reordered, &untyped].into_iter().flat_map(variants) {
        assert_eq!(parse_grid(&bytes, name).unwrap(), expected, "{name}");
    }
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let other_version = SCENARIO.replace("version 1", "VERSION 1.0");
    let no_version = SCENARIO.replace("version 1\n", "");
    let texts = [SCENARIO, &other_version, &no_version];
    for (name, bytes) in texts.into_iter().flat_map(variants) {
        let rows = parse_scenario(&bytes, name).unwrap();
        let [_, row] = &rows[..] else {
            panic!("{name} gave {rows:?}");
        };
        assert_eq!((row.bucket, &*row.map_name), (3, "yard.map"), "{name}");
        assert_eq!((row.map_width, row.map_height), (4, 2), "{name}");
        assert_eq!((row.start, row.goal), (Cell::new(1, 0), Cell::new(3, 1)), "{name}");
        assert_eq!(row.optimal_length, 2.5, "{name}");
    }
}

#[test]
fn water_is_a_grid_of_its_own() {
    let water = |map: &str| Folder::new().level("a", map, &MapOptions::default()).unwrap().water;
    assert_eq!(picture(&water(MAP).unwrap()), "#### ##.#");
    assert_eq!(water(&MAP.replace('W', "T")), None);
}

#[test]
fn version_0_states_no_map_size() {
    let old = SCENARIO.replace("\t4\t2\t", "\t").replace("version 1", "version 0");
    for (name, bytes) in [&*old, &old.replace("version 0", "")].into_iter().flat_map(variants) {
        let row = &parse_scenario(&bytes, name).unwrap()[1];
        assert_eq!(
            (row.bucket, &*row.map_name, row.map_width, row.map_height),
            (3, "yard.map", 0, 0)
        );
        assert_eq!(
            (row.start, row.goal, row.optimal_length),
            (Cell::new(1, 0), Cell::new(3, 1), 2.5)
        );
    }
}

#[test]
fn a_row_of_the_other_version_is_refused() {
    let (old, new) = ("0 m 0 0 2 0 2\n", "0 m 4 2 0 0 2 0 2\n");
    for (text, start) in [
        ([old, new], "a:2: expected the 7 fields of version 0 (bucket, map name, start x"),
        (["version 0\n", new], "a:2: expected the 7 fields"),
        ([new, old], "a:2: expected 9 fields"),
        (["version 1\n", old], "a:2: expected 9 fields"),
    ] {
        let message = parse_scenario(text.concat().as_bytes(), "a").unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_map_name_may_hold_spaces_digits_and_any_encoding() {
    let cases: [(&[u8], &str); 4] = [
        (b"0 level 2 east.map 4 2 0 0 2 1 2", "level 2 east.map"),
        (b"0\tlevel 2\t4\t2\t0\t0\t2\t1\t2", "level 2"),
        (b"0 7 4 2 0 0 2 1 2", "7"),
        (b"0 caf\xE9 4 2 0 0 2 1 2", "caf\u{FFFD}"),
    ];
    for (bytes, name) in cases {
        let row = &parse_scenario(bytes, "a.scen").unwrap()[0];
        assert_eq!((&*row.map_name, row.goal), (name, Cell::new(2, 1)));
    }
}

#[test]
fn line_numbers_count_blank_lines_and_every_kind_of_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("\n{SCENARIO}\n{SCENARIO}").replace('\n', end);
        let rows = parse_scenario(text.as_bytes(), "a.scen").unwrap();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.line)), [3, 4, 7, 8]);
    }
}

#[test]
fn a_faulty_header_is_reported_with_its_line() {
    let check = |from, to, expected| check_map_error(MAP.replace(from, to), expected);
    check("octile", "hex", "a.map:1: the map type is `hex`, but only `octile` is supported");
    check("width 4\n", "", "a.map:3: the header has no `width` line");
    check("height 2\n", "", "a.map:3: the header has no `height` line");
    check("map\n.GS@\nOTW.\n", "", "a.map:3: the header has no `map` line");
    check("width", "height", "a.map:3: the header gives `height` twice");
    check(
        "map\n",
        "",
        "a.map:4: expected `type octile`, `height N`, `width N` or `map`, found `.GS@`",
    );
    check("4", "-4", "a.map:3: the width is `-4`, but must be a whole number from 1 to 16384");
    check(
        "4",
        "16385",
        "a.map:3: the map is 16385 by 2 cells, but each side must be from 1 to 16384",
    );
    check("2", "0", "a.map:2: the map is 4 by 0 cells, but each side must be from 1 to 16384");
}

#[test]
fn a_body_that_disagrees_with_the_header_is_reported_with_its_line() {
    let check = |from, to, expected| check_map_error(MAP.replace(from, to), expected);
    check("OTW.", "OTW", "a.map:6: the row has 3 cells, but the header says width 4");
    check(".GS@", ".GS@.", "a.map:5: the row has 5 cells, but the header says width 4");
    check("OTW.\n", "", "a.map:5: the row count is 1, but the header says height 2");
    check(
        "OTW.\n",
        "OTW.\n....\n....\n",
        "a.map:7: the row count is 4, but the header says height 2",
    );
    check(
        "OTW.",
        " OTé.",
        "a.map:6: unknown letter 'é' in column 4; `.`, `G` and `S` are open, \
         and `@`, `O`, `T` and `W` block",
    );
}

#[test]
fn a_file_that_is_blank_or_not_text_is_reported_as_such() {
    check_map_error("", "a.map: the file is empty");
    check_map_error("\u{FEFF} \r\n", "a.map: the file is empty");
    check_map_error(
        b"t\0y\0p\0e\0",
        "a.map: the file is not text; save it as UTF-8, or as UTF-16 with a byte-order mark",
    );
}

#[test]
fn a_faulty_scenario_row_is_reported_with_its_line() {
    let fields = "expected 9 fields (bucket, map name, width, height, start x, start y, \
                  goal x, goal y, length)";
    check_row_error("0 m 4 2 0 0 2 0", &format!("{fields}, found 8"));
    check_row_error("0 m 4 2 0 0 2 0 2 9", &format!("{fields}, found 10"));
    check_row_error("version 3", "the scenario version is `3`, but only 0 and 1 are supported");
    check_row_error("x m 4 2 0 0 2 0 2", "the bucket is `x`, but must be a whole number");
    check_row_error(
        "0 m 4 2 0 65536 2 0 2",
        "the start y is `65536`, but must be a whole number from 0 to 65535",
    );
    check_row_error(
        "0 m 4 2 0 0 2 0 NaN",
        "the length is `NaN`, but must be a number such as 12.5",
    );
}

#[test]
fn quoted_text_is_escaped_and_shortened() {
    let quoted = format!("\\u{{1b}}{}…", "x".repeat(39));
    check_row_error(
        &format!("version \x1B{}", "x".repeat(1000)),
        &format!("the scenario version is `{quoted}`, but only 0 and 1 are supported"),
    );
}
