//! Dynamic scenarios and their patch files.

use throng_nav::{Cell, DynamicCommand, DynamicScenario, read_dynamic_scenario};

use crate::samples::{DYNAMIC, PATCHES};
use crate::support::{Folder, picture, variants};

fn read(scenario: impl AsRef<[u8]>, patches: impl AsRef<[u8]>) -> Result<DynamicScenario, String> {
    let folder = Folder::new();
    folder.write("parts/a.patch", patches);
    read_dynamic_scenario(folder.write("a.scen", scenario)).map_err(|it| folder.message(&it))
}

#[track_caller]
fn check_start(outcome: Result<DynamicScenario, String>, expected: &str) {
    let message = outcome.unwrap_err();
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn both_files_read_the_same_however_they_were_saved() {
    let expected = read(DYNAMIC, PATCHES).unwrap();
    assert_eq!(picture(&expected.grid), ".... .... ....");
    assert_eq!(Vec::from_iter(expected.patches.iter().map(picture)), ["# .", "#."]);
    let query = |goal, optimal_length| DynamicCommand::Query {
        start: Cell::new(0, 0),
        goal,
        optimal_length,
    };
    let stamp = DynamicCommand::Stamp { patch: 1, corner: Cell::new(2, 2) };
    let queries = [query(Cell::new(3, 0), Some(3.0)), query(Cell::new(2, 2), None)];
    assert_eq!(expected.commands, [stamp, queries[0], queries[1]]);

    for ((name, scenario), (_, patches)) in variants(DYNAMIC).into_iter().zip(variants(PATCHES)) {
        assert_eq!(read(scenario, patches).as_ref(), Ok(&expected), "{name}");
    }
    let reordered =
        DYNAMIC.replace("height 3\nwidth 4\ncost 1 octile", "COST 1 Octile\nWidth 4\nHEIGHT 3");
    assert_eq!(read(reordered, PATCHES.to_uppercase()), Ok(expected));
}

#[test]
fn a_fault_in_the_scenario_is_reported_with_its_line() {
    let check = |from, to, start| check_start(read(DYNAMIC.replace(from, to), PATCHES), start);
    check("version 2", "version 1", "a.scen:1: expected `version 2`");
    check("width 4", "width 16385", "a.scen:3: the map is 16385 by 3 cells");
    check("octile", "hex", "a.scen:4: expected `cost 1 octile`, found `cost 1 hex`");
    check("parts/a", "b", "a.scen:5: cannot read `b.patch`: ");
    check("/a.patch", "", "a.scen:5: cannot read `parts`: it is not a regular file");
    check("patch parts/a.patch\n", "", "a.scen:5: the header has no `patch` line");
    check("P 0 1", "P 0 2", "a.scen:7: the patch file has no patch 2");
    check("P 0 1 2", "P 0 1 3", "a.scen:7: patch 1 does not fit");
    check("P 0 1", "P 0 0", "a.scen:7: patch 0 does not fit");
    check("P 0 1 2", "P 0 1 65535", "a.scen:7: patch 1 does not fit");
    check(" -1", "", "a.scen:9: expected `P bucket patch x y` or `Q bucket x y x y length`");
}

#[test]
fn a_fault_in_the_patches_is_reported_with_their_file_and_line() {
    let check = |from, to, start| {
        check_start(read(DYNAMIC, PATCHES.replace(from, to)), &format!("parts/a.patch:{start}"));
    };
    check("patches 2", "patches 3", "2: the patch count is 2, but the header says 3");
    check("patch 1", "patch 5", "9: expected patches numbered in order from 0");
    check("@\n.\n", "@\n", "7: the row count is 1, but the header says height 2");
    check("@.", "@", "13: the row has 1 cells, but the header says width 2");
    check("height 1\nwidth 2\nmap\n@.\n", "", "9: the header has no `map` line");
}
