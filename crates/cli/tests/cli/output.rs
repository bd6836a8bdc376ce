//! Standard streams that are closed, full or shared with the dump.

use std::fs::File;
use std::io::PipeWriter;

use crate::harness::{Folder, quiet_success};

const COMMANDS: [&str; 3] = [
    "run wander --agents 1 --ticks 1",
    "run wander --agents 1 --ticks 1 --json",
    "paths yard.map yard.scen",
];

fn folder() -> Folder {
    Folder::new().with("yard.scen", "0 yard.map 5 3 0 0 2 0 2\n")
}

/// A pipe whose reader has gone, like that of `| head -1` after its line.
fn closed_pipe() -> PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_closed_stdout_ends_the_program_quietly() {
    let folder = folder();
    let dump_to_stdout = cfg!(unix).then_some("run wander --agents 1 --dump /dev/stdout");
    for arguments in COMMANDS.into_iter().chain(["--help"]).chain(dump_to_stdout) {
        quiet_success(folder.command(arguments).stdout(closed_pipe()).output().unwrap());
    }
}

#[test]
fn an_error_keeps_its_status_when_stderr_is_closed() {
    let folder = folder();
    let status = folder.command("paths absent.map yard.scen").stderr(closed_pipe()).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_is_an_error() {
    let folder = folder();
    for arguments in COMMANDS {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(arguments).stdout(full).output().unwrap();
        crate::harness::check_failure(output, 1, "cannot write to standard output");
    }
}

#[test]
fn a_dump_to_the_file_behind_stdout_comes_whole_before_the_summary() {
    let folder = folder();
    let mut command = folder.command("run wander --agents 1 --ticks 2 --json --dump out");
    quiet_success(command.stdout(File::create(folder.path("out")).unwrap()).output().unwrap());
    let output = folder.read("out");
    let beginnings: Vec<_> = output.lines().map(|line| &line[..4]).collect();
    assert_eq!(beginnings, ["tick", "1,0,", "2,0,", "{\"sc"]);
}
