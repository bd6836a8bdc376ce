//! What `hospital` reports, and the option `--behaviour`.

use throng_scenarios::Hospital;

use crate::harness::Folder;

const CROWD: &str = "hospital --agents 40";

#[test]
fn the_summary_tells_of_patients_and_of_faults() {
    let summary = Folder::new().summary(&format!("{CROWD} --ticks 1500"));
    let count = |key: &str| summary["hospital"][key].as_u64().unwrap();
    assert!(count("admitted") >= count("treated") && count("treated") > 0, "{summary}");
    assert_eq!(["stuck", "trespasses", "items_lost"].map(count), [0; 3]);
}

#[test]
fn a_behaviour_file_replaces_the_usual_one_and_stays_in_a_save() {
    let folder = Folder::new()
        .with("usual.toml", Hospital::BEHAVIOUR.replace('\n', "\r\n"))
        .with("nightly.toml", Hospital::BEHAVIOUR.replace("not night", "night"));
    let run = |arguments: &str| {
        let summary = folder.summary(arguments);
        (summary["hospital"]["admitted"].as_u64().unwrap(), summary["state_hash"].clone())
    };
    let usual = run(&format!("{CROWD} --ticks 600"));
    assert_eq!(run(&format!("{CROWD} --ticks 600 --behaviour usual.toml")), usual);
    let nightly = run(&format!("{CROWD} --ticks 600 --behaviour nightly.toml"));
    assert!(usual.0 > 0 && nightly.0 == 0);

    run(&format!("{CROWD} --ticks 100 --behaviour nightly.toml --save game"));
    assert_eq!(run("--load game --ticks 500"), nightly);
    assert!(run("--load game --ticks 600 --behaviour usual.toml").0 > 0);
}

#[test]
fn what_does_not_suit_the_hospital_is_refused() {
    let folder = Folder::new().with("typo.toml", "root = 'sit'\n\nprimitive.sit.operator = 'wiat'");
    for (arguments, status, message) in [
        (
            "hospital --behaviour typo.toml",
            1,
            "typo.toml:3: unknown operator `wiat`; the nearest is `wait`",
        ),
        ("hospital --behaviour none.toml", 1, "none.toml: cannot read it"),
        ("school --behaviour typo.toml", 2, "--behaviour is an option of `hospital`"),
        ("hospital --behaviour typo.toml --save typo.toml", 1, "behaviour file"),
        ("hospital --map yard.map", 1, "builds its own map"),
        ("hospital --agents 1000001", 1, "limit of 1000000"),
    ] {
        folder.check_refused(&format!("run {arguments}"), status, message);
    }
}
