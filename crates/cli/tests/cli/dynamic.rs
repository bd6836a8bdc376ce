//! `throng paths --dynamic`.

use crate::harness::Folder;

fn with_commands(commands: &str) -> Folder {
    let patches = "patch 0\nheight 3\nwidth 1\nmap\n@\n@\n@\npatch 1\nheight 1\nwidth 1\nmap\n.\n";
    let scenario = format!("version 2\nheight 3\nwidth 4\npatch a.patch\ncommands\n{commands}");
    Folder::new().with("a.patch", patches).with("a.scen", scenario)
}

#[test]
fn each_query_sees_the_patches_before_it() {
    let across = "Q 0 0 0 2 0 0\n";
    let commands = format!("{across}P 0 0 1 0\n{across}Q 0 1 1 0 0 0\nP 0 1 1 2\n{across}");
    assert_eq!(
        with_commands(&commands).stdout("paths --dynamic a.scen"),
        "2.0000\nunreachable\nblocked\n6.0000\n"
    );
}

#[test]
fn a_faulty_command_is_refused_before_any_answer() {
    with_commands("Q 0 0 0 2 0 0\nP 0 0 1 1\n").check_refused(
        "paths --dynamic a.scen",
        1,
        "a.scen:7: patch 0 does not fit on the map at this position",
    );
}

#[test]
fn a_dynamic_scenario_takes_no_map() {
    let folder = with_commands("");
    folder.check_refused("paths yard.map a.scen", 1, "use `throng paths --dynamic SCEN`");
    folder.check_refused("paths yard.map --dynamic a.scen", 2, "cannot be used with");
    folder.check_refused("paths --dynamic a.scen --collision-layer a", 2, "cannot be used with");
}
