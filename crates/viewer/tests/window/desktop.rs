//! An X server of the test's own, with its screen in a file.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

/// The viewer's window fills it.
const SCREEN: &str = "1400x860x24";
/// The columns and the rows between its panels.
const MAP: (Range<usize>, Range<usize>) = (340..1064, 80..740);
/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(120);

pub type Point = (usize, usize);

pub struct Desktop {
    _server: Process,
    display: String,
    folder: TempDir,
}

/// It is ended when it is dropped.
pub struct Process(pub Child);

/// The screen at one moment, as an X window dump.
pub struct Picture(Vec<u8>);

impl Desktop {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", SCREEN]);
        let mut server =
            Process::start(command.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb names its display").unwrap());
        Self { _server: server, display, folder }
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    pub fn xdotool(&self, script: &str) {
        let mut command = Command::new("xdotool");
        command.args(script.split(' ')).env("DISPLAY", &self.display);
        assert!(Process::start(&mut command).0.wait().unwrap().success(), "xdotool {script}");
    }

    #[track_caller]
    pub fn wait_for<T>(&self, what: &str, mut look: impl FnMut(&Picture) -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(200));
            let picture = Picture(fs::read(self.folder.path().join("Xvfb_screen0")).unwrap());
            if let Some(found) = look(&picture) {
                return found;
            }
        }
        panic!("waited in vain for {what}");
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, mut holds: impl FnMut(&Picture) -> bool) {
        self.wait_for(what, |picture| holds(picture).then_some(()));
    }
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(
            child.unwrap_or_else(|cause| panic!("cannot run {:?}: {cause}", command.get_program())),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Picture {
    /// The first point of the map that has this colour, as has the one to its right.
    pub fn find(&self, colour: u32) -> Option<Point> {
        MAP.1.into_iter().find_map(|y| {
            let mut pairs = self.row(y)[MAP.0].windows(2);
            let x = pairs.position(|pair| rgb(pair[0]) == colour && rgb(pair[1]) == colour)?;
            Some((MAP.0.start + x, y))
        })
    }

    pub fn colour_at(&self, (x, y): Point) -> u32 {
        rgb(self.row(y)[x])
    }

    fn row(&self, y: usize) -> &[[u8; 4]] {
        let field = |index: usize| u32::from_be_bytes(self.0.as_chunks().0[index]) as usize;
        let (header_bytes, row_bytes, palette_bytes) = (field(0), field(12), field(19) * 12);
        self.0[header_bytes + palette_bytes + y * row_bytes..].as_chunks().0
    }
}

fn rgb(pixel: [u8; 4]) -> u32 {
    u32::from_ne_bytes(pixel) & 0xff_ffff
}
