//! Plain text grids.

use throng_nav::parse_grid;

use crate::samples::PLAIN;
use crate::support::{picture, variants};

fn error(text: &str) -> String {
    parse_grid(text.as_bytes(), "a.txt").unwrap_err().to_string()
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    for (name, bytes) in variants(PLAIN) {
        assert_eq!(picture(&parse_grid(&bytes, name).unwrap()), "...# ###.", "{name}");
    }
}

#[test]
fn a_ragged_row_or_an_unknown_letter_is_reported_with_its_line() {
    assert_eq!(error("\n..#\n..\n"), "a.txt:3: the row has 2 cells, but the first row has 3");
    assert_eq!(
        error("x.#\n...\n"),
        "a.txt:1: unknown letter 'x' in column 1; in a map with no header, `.` is open and `#` blocks"
    );
}

#[test]
fn a_side_may_be_16384_cells_and_no_more() {
    let limit = "cells, but each side must be from 1 to 16384";
    assert_eq!(parse_grid(&[b'.'; 16_384], "a.txt").unwrap().width(), 16_384);
    assert_eq!(error(&"#".repeat(16_385)), format!("a.txt:1: the map is 16385 by 1 {limit}"));
    assert_eq!(error(&".\n".repeat(20_000)), format!("a.txt:16385: the map is 1 by 20000 {limit}"));
}
