//! What `evacuate` and `school` report, and the options `--days` and `--explain`.

use crate::harness::Folder;

/// A corridor with an exit at its west end, and a cell at its east end that is walled in.
const CORRIDOR: &str = r#"<map orientation="orthogonal" width="6" height="1" tilewidth="8" tileheight="8">
 <layer name="collision" width="6" height="1"><data encoding="csv">0,0,0,0,1,0</data></layer>
 <objectgroup name="Spots"><object type="exit" x="4" y="4"/></objectgroup>
</map>"#;

#[test]
fn an_evacuation_accounts_for_every_agent_and_ends_when_nobody_is_left() {
    let folder = Folder::new().with("corridor.tmx", CORRIDOR);
    let run = |options: &str| {
        let summary = folder
            .summary(&format!("evacuate --bodies ghost --agents 40 --map corridor.tmx {options}"));
        assert!(summary["edits"].is_u64() && summary["longest_path_wait_ticks"].is_u64());
        ["evacuated", "trapped", "remaining", "tick"].map(|key| summary[key].as_u64().unwrap())
    };
    let [evacuated, trapped, remaining, tick] = run("--dump out.csv");
    let dump = folder.read("out.csv");
    let last_on =
        |x| dump.lines().rev().take(40).filter(|row| row.split(',').nth(2) == Some(x)).count();
    assert_eq!([evacuated, trapped, remaining], [last_on("") as u64, last_on("5") as u64, 0]);
    assert!(evacuated + trapped == 40 && trapped > 0 && tick < 1000, "it took {tick} ticks");

    assert_eq!(run("--ticks 0"), [0, trapped, evacuated, 0]);
    assert_eq!(run(&format!("--ticks {}", tick + 5)), [evacuated, trapped, 0, tick + 5]);
}

#[test]
fn solid_evacuees_leave_the_map_and_need_a_cell_each() {
    let folder = Folder::new().with("corridor.tmx", CORRIDOR);
    let summary = folder.summary("evacuate --agents 5 --map corridor.tmx");
    assert_eq!(["evacuated", "trapped", "open_cells"].map(|key| &summary[key]), [4, 1, 5]);
    folder.check_refused(
        "run evacuate --agents 6 --map corridor.tmx",
        1,
        "6 solid agents do not fit on 5",
    );
}

#[test]
fn only_wander_has_ghosts_by_default_and_a_save_keeps_its_bodies() {
    let folder = Folder::new();
    for scenario in folder.scenarios() {
        let usual = if scenario == "wander" { "ghost" } else { "solid" };
        for (option, bodies) in
            [("", usual), ("--bodies solid", "solid"), ("--bodies ghost", "ghost")]
        {
            let summary =
                folder.summary(&format!("{scenario} --agents 50 --ticks 90 --save game {option}"));
            assert_eq!(
                [&summary["bodies"], &folder.summary("--load game --ticks 1")["bodies"]],
                [bodies; 2]
            );
            assert_eq!(summary["steps"] == 0, bodies == "ghost", "{summary}");
            assert!(summary["squeezes"].is_u64() && summary["longest_stall_ticks"].is_u64());
        }
    }
    folder.check_refused("run --load game --bodies solid", 2, "cannot be used with");
    folder.check_refused("run wander --bodies liquid", 2, "possible values: solid, ghost");
}

#[test]
fn a_school_day_is_18000_ticks_and_its_summary_tells_of_it() {
    let folder = Folder::new();
    let summary = folder.summary("school --agents 12 --days 1 --threads 1 --save game");
    let school = &summary["school"];
    let count = |key: &str| school[key].as_u64().unwrap();
    assert_eq!(summary["tick"], 18_000);
    assert_eq!(["students", "teachers", "janitors"].map(count).iter().sum::<u64>(), 12);
    assert!(school["attendance_min"].as_f64().unwrap() >= 0.95, "{school}");
    assert_eq!(["stuck", "seats_overbooked", "claims_leaked"].map(count), [0; 3]);
    for key in ["meals", "conversations", "preemptions", "replans"] {
        assert!(count(key) > 0, "{key} in {school}");
    }

    assert_eq!(&folder.summary("--load game --days 0")["school"], school);
    let text = folder.stdout("run --load game --days 0");
    assert!(text.starts_with("school      agents 12, ticks 18000,"), "{text}");
    assert!(text.contains(&format!("meals {}\n", count("meals"))), "{text}");
}

#[test]
fn options_that_do_not_suit_the_scenario_are_usage_errors() {
    let folder = Folder::new();
    folder.summary("evacuate --agents 1 --map yard.map --ticks 0 --save game");
    for (arguments, message) in [
        ("wander --days 1", "`wander` has no days"),
        ("--load game --days 1", "`evacuate` has no days"),
        ("school --days 1 --ticks 5", "cannot be used with"),
        ("school --days 2 --warmup 36000", "leaves none of the 36000 ticks"),
        ("school --radius 3", "--radius is an option of `wander`"),
        ("wander --agents 3 --explain 3", "--explain 3 names none of the 3 agents"),
        ("--load game --explain 1", "--explain 1 names none"),
    ] {
        folder.check_refused(&format!("run {arguments}"), 2, message);
    }
    folder.check_refused("run wander --load game", 1, "it is a save of `evacuate`");
    folder.check_refused("run school --map yard.map", 1, "the map has no seats");
}

#[test]
fn explain_tells_of_the_chosen_agent_after_the_last_tick_and_changes_nothing() {
    let folder = Folder::new();
    let crowd = "school --agents 5 --ticks 40";
    let summary = folder.summary(&format!("{crowd} --explain 4 --dump out.csv"));
    let (explanation, dump) = (summary["explanation"].as_str().unwrap(), folder.read("out.csv"));
    let row: Vec<_> = dump.lines().last().unwrap().split(',').collect();
    let ["40", "4", x, y, action, kind, _] = row[..] else { panic!("the last row is {row:?}") };
    let id = "00000000-0000-0000-0000-000000000004";
    let opening = format!("The {kind} {id} is on ({x}, {y}); animation: {action}.");
    assert!(explanation.starts_with(&opening) && explanation.contains("\nWhy: "), "{explanation}");

    let text = folder.stdout(&format!("run {crowd} --explain 4"));
    assert!(text.ends_with(&format!("\n\n{explanation}\n")), "{text}");
    let unexplained = folder.summary(crowd);
    assert_eq!(unexplained.get("explanation"), None);
    assert_eq!(unexplained["state_hash"], summary["state_hash"]);
}
