//! `throng paths`.

use crate::harness::Folder;

/// A folder with `yard.scen`, whose rows have these sizes and ends.
fn with_queries(queries: &[&str]) -> Folder {
    let rows: String = queries.iter().map(|query| format!("0 any.map {query} 0\n")).collect();
    Folder::new().with("yard.scen", format!("version 1\n{rows}"))
}

#[test]
fn each_query_gets_a_length_or_the_reason_for_none() {
    let (queries, answers): (Vec<_>, Vec<_>) = [
        ("5 3 0 0 2 0", "2.0000"),
        ("5 3 0 0 2 2", "4.0000"),
        ("5 3 2 2 2 2", "0.0000"),
        ("5 3 0 0 4 0", "unreachable"),
        ("5 3 1 1 0 0", "blocked"),
        ("5 3 0 0 3 0", "blocked"),
        ("5 3 0 0 5 0", "blocked"),
        ("5 3 0 65535 0 0", "blocked"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(
        with_queries(&queries).stdout("paths yard.map yard.scen"),
        answers.join("\n") + "\n"
    );
}

#[test]
fn a_diagonal_step_is_the_root_of_two() {
    let folder =
        with_queries(&["3 2 0 0 2 1"]).with("open.map", "height 2\nwidth 3\nmap\n...\n...");
    assert_eq!(folder.stdout("paths open.map yard.scen"), "2.4142\n");
}

#[test]
fn water_is_crossed_only_from_water() {
    let queries = ["3 3 0 0 2 1", "3 3 0 1 2 2", "3 3 0 1 0 0", "3 3 0 0 0 1", "3 3 0 0 1 1"];
    let folder = with_queries(&queries).with("lake.map", "height 3\nwidth 3\nmap\nWWW\n.TW\n..S");
    let answers = "3.0000\n3.0000\nunreachable\nunreachable\nblocked\n";
    assert_eq!(folder.stdout("paths lake.map yard.scen"), answers);
}

#[test]
fn a_scenario_of_version_0_suits_a_map_of_any_size() {
    let folder = Folder::new().with("old.scen", "0 any.map 0 0 2 2 4\n");
    assert_eq!(folder.stdout("paths yard.map old.scen"), "4.0000\n");
}

#[test]
fn a_scenario_with_no_queries_prints_nothing() {
    assert_eq!(with_queries(&[]).stdout("paths yard.map yard.scen"), "");
}

#[test]
fn a_query_for_a_map_of_another_size_is_refused_before_any_answer() {
    with_queries(&["5 3 0 0 2 0", "3 5 0 0 2 0"]).check_refused(
        "paths yard.map yard.scen",
        1,
        "yard.scen:3: the query is for a map of 3 by 5 cells, but yard.map is 5 by 3",
    );
}

#[test]
fn a_missing_or_malformed_file_is_named() {
    let folder = with_queries(&["5 3 0 0 2 0", "5 3 0 -1 2 0"]);
    folder.check_refused("paths yard.map yard.scen", 1, "yard.scen:3: the start y is `-1`");
    folder.check_refused("paths yard.map absent.scen", 1, "absent.scen: cannot read");
    folder.check_refused("paths yard.scen yard.map", 1, "yard.scen:1: expected");
    folder.check_refused("paths yard.map", 2, "<SCEN>");
}
