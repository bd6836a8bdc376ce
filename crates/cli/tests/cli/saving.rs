//! `--save` and `--load` when something goes wrong.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::harness::{FOREVER, Folder, YARD, check_failure, quiet_success};

fn folder_with_game() -> Folder {
    let folder = Folder::new();
    folder.json("--agents 5 --ticks 7 --map yard.map --save game");
    folder
}

#[test]
fn an_unwritable_save_fails_before_the_run() {
    let folder = Folder::new().with("locked", "earlier").with("out.csv", "earlier");
    let mut permissions = folder.path("locked").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("locked"), permissions).unwrap();
    for save in [".", "absent/game", "yard.map/game", "locked"] {
        let arguments = format!("run wander {FOREVER} --dump out.csv --save {save}");
        folder.check_refused(&arguments, 1, &format!("{save}: cannot write the save"));
    }
    assert_eq!(folder.files(), ["locked", "out.csv", "yard.map"]);
    assert_eq!([folder.read("locked"), folder.read("out.csv")], ["earlier"; 2]);
}

#[test]
fn load_refuses_the_options_that_a_save_decides() {
    let folder = folder_with_game();
    for option in ["--agents 10000", "--map yard.map", "--seed 1", "--radius 10"] {
        folder.check_refused(&format!("run --load game {option}"), 2, "cannot be used with");
    }
    folder.check_refused("run --save game", 2, "<SCENARIO>");
}

#[test]
fn a_load_error_names_the_file_and_the_cause() {
    let folder = folder_with_game();
    let game = folder.bytes("game");
    let mut flipped = game.clone();
    flipped[game.len() / 2] ^= 1;
    let mut foreign = Vec::new();
    throng::World::new().save(&mut foreign).unwrap();
    let folder = folder
        .with("cut", &game[..game.len() - 9])
        .with("empty", "")
        .with("as-text", Vec::from_iter(game.iter().copied().filter(|&byte| byte != b'\r')))
        .with("flipped", flipped)
        .with("foreign", foreign);
    for (file, cause) in [
        ("absent", ""),
        (".", ""),
        ("yard.map", "it is not a Throng save"),
        ("empty", "it is not a Throng save"),
        ("as-text", "it is not a Throng save"),
        ("cut", "the save is truncated"),
        ("flipped", "the save is corrupt"),
    ] {
        for command in ["run --load", "inspect", "inspect --json"] {
            let message = format!("{file}: cannot load: {cause}");
            folder.check_refused(&format!("{command} {file}"), 1, &message);
        }
    }
    folder.check_refused("run --load foreign", 1, "foreign: cannot load: it lacks the resource");
}

#[test]
#[cfg(unix)]
fn a_save_of_any_scenario_can_come_through_a_pipe() {
    let folder = Folder::new();
    for scenario in folder.scenarios() {
        let saved = folder.summary(&format!("{scenario} --agents 3 --ticks 2 --save game"));
        let mut command = folder.command("run --load /dev/stdin --ticks 0");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        std::io::copy(&mut &folder.bytes("game")[..], &mut child.stdin.take().unwrap()).unwrap();
        let summary = quiet_success(child.wait_with_output().unwrap());
        assert!(summary.contains(saved["state_hash"].as_str().unwrap()), "{summary}");
    }
}

#[test]
fn no_output_overwrites_another_file_of_the_run() {
    let folder = folder_with_game();
    let game = folder.bytes("game");
    let folder = folder.with("old.throng-tmp", &game);
    std::fs::hard_link(folder.path("game"), folder.path("link")).unwrap();
    let files = folder.files();
    for (options, message) in [
        ("wander --map yard.map --save ./yard.map", "save would overwrite the map"),
        ("--load game --dump ./game", "dump would overwrite the loaded save"),
        ("--load game --dump link", "dump would overwrite the loaded save"),
        ("wander --save game --dump link", "dump would overwrite the save"),
        ("wander --save new --dump ./new", "dump would overwrite the save"),
        ("wander --save new --dump new.throng-tmp", "overwrite the save's temporary file"),
        ("wander --map yard.map --png ./yard.map", "png would overwrite the map"),
        ("--load game --png link", "png would overwrite the loaded save"),
        ("wander --save new --png ./new", "png would overwrite the save"),
        ("wander --save new --png new.throng-tmp", "overwrite the save's temporary file"),
        ("wander --dump new --png ./new", "png would overwrite the dump"),
        ("--load old.throng-tmp --save old", "save would overwrite the loaded save"),
    ] {
        folder.check_refused(&format!("run {options}"), 1, message);
        assert_eq!(folder.files(), files, "{options}");
    }
    assert!(folder.bytes("game") == game && folder.bytes("old.throng-tmp") == game);
    assert_eq!(folder.read("yard.map"), YARD);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_save_that_is_yet_to_be_written_is_no_place_for_the_dump() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("game", folder.path("link")).unwrap();
    folder.check_refused("run wander --save game --dump link", 1, "would overwrite the save");
    assert_eq!(folder.files(), ["link", "yard.map"]);
}

#[test]
fn a_failed_run_leaves_the_earlier_save() {
    let folder = folder_with_game();
    let game = folder.bytes("game");
    for options in ["wander --map absent.map", "--load yard.map", "--load game --dump absent/out"] {
        let output = folder.command(&format!("run {options} --save game")).output().unwrap();
        check_failure(output, 1, "cannot");
        assert!(folder.bytes("game") == game, "{options}");
        assert_eq!(folder.files(), ["game", "yard.map"]);
    }
}

#[test]
fn a_closed_stdout_does_not_lose_the_save() {
    let expected = Folder::new().json("--agents 20 --ticks 30");
    for dump in [""].into_iter().chain(cfg!(unix).then_some("--dump /dev/stdout")) {
        let folder = Folder::new();
        let mut command =
            folder.command(&format!("run wander --agents 20 --ticks 30 --save game {dump}"));
        quiet_success(command.stdout(std::io::pipe().unwrap().1).output().unwrap());
        assert_eq!(folder.summary("--load game --ticks 0")["state_hash"], expected["state_hash"]);
    }
}

#[test]
fn a_kill_at_any_moment_leaves_a_save_that_loads_and_one_temporary_file_at_most() {
    const SPREAD_KILLS: u32 = 16;
    const AIMED_KILLS: u32 = 8;
    let folder = Folder::new();
    let crowd = "--agents 1000 --map yard.map --threads 1 --ticks 0 --save game";
    let started = Instant::now();
    let mut hashes = vec![folder.json(&format!("{crowd} --seed 1"))["state_hash"].clone()];
    let whole_run = started.elapsed();
    let earlier = folder.bytes("game");
    hashes.push(folder.json(&format!("{crowd} --seed 2"))["state_hash"].clone());
    let temporary = folder.path("game.throng-tmp");
    let has_bytes = || temporary.metadata().is_ok_and(|it| it.len() > 0);

    let mut interrupted = 0;
    for kill in 0..SPREAD_KILLS + AIMED_KILLS {
        std::fs::write(folder.path("game"), &earlier).unwrap();
        let mut command = folder.command(&format!("run wander {crowd} --seed 2"));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        let mut wait_until = |is_time: &dyn Fn() -> bool| {
            while !is_time() && child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(20));
            }
        };
        if kill < SPREAD_KILLS {
            // Most of such a run is spent on saving.
            wait_until(&|| temporary.exists());
            std::thread::sleep(whole_run * kill / SPREAD_KILLS);
        } else {
            // The child empties what an earlier kill left, and later writes its own bytes.
            wait_until(&|| !has_bytes());
            wait_until(&has_bytes);
        }
        child.kill().unwrap();
        child.wait().unwrap();

        interrupted += u32::from(temporary.exists());
        let loaded = folder.summary("--load game --ticks 0 --threads 1");
        assert!(hashes.contains(&loaded["state_hash"]), "kill {kill} left a third state");
        let mut files = folder.files();
        files.retain(|name| name != "game.throng-tmp");
        assert_eq!(files, ["game", "yard.map"]);
    }

    // This run cannot end first, so at least one kill leaves a temporary file for the next save.
    std::fs::remove_file(&temporary).ok();
    let mut child =
        folder.command(&format!("run --load game --save game {FOREVER}")).spawn().unwrap();
    while !temporary.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.files(), ["game", "game.throng-tmp", "yard.map"]);
    assert_eq!(folder.summary("--load game --save game --ticks 1")["tick"], 1);
    assert_eq!(folder.files(), ["game", "yard.map"]);
    println!(
        "{interrupted} of {} kills came before the save was in place",
        SPREAD_KILLS + AIMED_KILLS
    );
}
