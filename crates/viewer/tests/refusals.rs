//! Bad input is refused before a window opens. No display is on offer, so good input ends there.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;
use throng_scenarios::{Scenario, Setup, Wander};

fn check(cases: &[(&str, i32, &str)]) {
    let folder = TempDir::new().unwrap();
    let file = |name| folder.path().join(name);
    fs::write(file("yard.txt"), "....\n.#..\n").unwrap();
    fs::write(file("rock.txt"), "##\n##\n").unwrap();
    let crowd = Wander::set_up(Setup::new(3)).unwrap();
    crowd.save(File::create(file("town.save")).unwrap()).unwrap();
    throng::World::new().save(File::create(file("other.save")).unwrap()).unwrap();

    for &(arguments, status, message) in cases {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng-viewer"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&folder)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        let output = command.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.starts_with("error: ") && stderr.contains(message), "{arguments}: {stderr}");
        assert_eq!(output.status.code(), Some(status), "{arguments}: {stderr}");
    }
}

#[test]
fn a_wrong_command_line_is_refused() {
    check(&[
        ("picnic", 2, "possible values: school, wander, evacuate"),
        ("--agents 10000001", 2, "0..=10000000"),
        ("--threads 0", 2, "--threads"),
        ("--radius 3", 2, "an option of `wander`, not of `school`"),
        ("--agents 5 --explain 5", 2, "none of the 5 agents"),
        ("--load town.save --seed 2", 2, "cannot be used with"),
    ]);
}

#[test]
fn a_file_that_does_not_suit_is_refused() {
    check(&[
        ("--map lost.txt", 1, "lost.txt"),
        ("--map rock.txt", 1, "no open cell"),
        ("--map yard.txt --collision-layer walls", 1, "leave --collision-layer out"),
        ("school --map yard.txt", 1, "no seats"),
        ("--load lost.save", 1, "lost.save: cannot load"),
        ("--load yard.txt", 1, "yard.txt: cannot load"),
        ("school --load town.save", 1, "a save of `wander`"),
    ]);
}

#[test]
fn a_scenario_a_map_or_a_save_lacks_only_a_display() {
    let good = [
        "",
        "evacuate --agents 0",
        "--map yard.txt --explain 0",
        "--load town.save",
        "--load other.save",
    ];
    check(&good.map(|arguments| (arguments, 1, "cannot open a window")));
}
