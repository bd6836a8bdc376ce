//! Starting the binary in a folder of its own, and checking how it ends.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A room with a pillar, and a cell that is walled in.
pub const YARD: &str = "type octile\nheight 3\nwidth 5\nmap\n...@.\n.T.@@\n...@@\n";

/// So many ticks that a test would not end if they were run.
pub const FOREVER: &str = "--ticks 1000000000000";

pub struct Folder(TempDir);

impl Folder {
    /// A folder that holds `yard.map`.
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("yard.map", YARD)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("THRONG_SIMD");
        command
    }

    pub fn stdout(&self, arguments: &str) -> String {
        quiet_success(self.command(arguments).output().unwrap())
    }

    pub fn json(&self, options: &str) -> Value {
        self.summary(&format!("wander {options}"))
    }

    pub fn summary(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("run --json {arguments}"))).unwrap()
    }

    /// Every scenario that the binary offers.
    pub fn scenarios(&self) -> Vec<String> {
        let stderr = self.command("run unheard-of").output().unwrap().stderr;
        let stderr = String::from_utf8(stderr).unwrap();
        let list = stderr.split_once("possible values: ").unwrap().1.split_once(']').unwrap().0;
        list.split(", ").map(str::to_owned).collect()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The names of its files, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn check_refused(&self, arguments: &str, status: i32, message: &str) {
        check_failure(self.command(arguments).output().unwrap(), status, message);
    }
}

/// Returns stdout. An empty stderr also shows that no progress bar is drawn into a pipe.
#[track_caller]
pub fn quiet_success(output: Output) -> String {
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn check_failure(output: Output, status: i32, message: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.starts_with("error: ") && stderr.contains(message), "stderr is {stderr:?}");
    assert_eq!((output.status.code(), &*output.stdout), (Some(status), &[][..]));
}
