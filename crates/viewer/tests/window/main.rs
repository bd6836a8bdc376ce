//! The viewer in a real window, worked with the mouse and the keys.

mod desktop;

use std::io::Read;
use std::process::{Command, Stdio};

use throng_scenarios::{Scenario, School, Setup};

use crate::desktop::{Desktop, Point, Process};

const AGENTS: u32 = 20;

const IDLE: u32 = 0x9aa5b8;
const WALKING: u32 = 0x4db5ff;
const RUNNING: u32 = 0xff5c5c;
const WALL: u32 = 0x566179;
const CANTEEN: u32 = 0x30271f;
/// The ring of a selected agent.
const HALO: u32 = 0xf4f6fa;

#[test]
#[ignore = "needs Xvfb, xdotool and OpenGL; `just smoke` runs it"]
fn the_school_plays_rewinds_and_answers_clicks() {
    let desktop = Desktop::start();
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng-viewer"));
    command.args(["--agents", &AGENTS.to_string()]).env("DISPLAY", desktop.display());
    let mut viewer = Process::start(command.stdout(Stdio::piped()));

    let walker = desktop.wait_for("a walker", |map| map.find(WALKING));
    desktop
        .wait_until("the walker to move", |map| map.find(WALKING).is_some_and(|it| it != walker));
    // There is no window manager to give it the keyboard.
    desktop.xdotool("search --name ^Throng windowfocus --sync");
    desktop.xdotool("key Home");
    desktop.wait_until("the first tick, in which all stand", |map| map.find(WALKING).is_none());

    click(&desktop, desktop.wait_for("an idle agent", |map| map.find(IDLE)));
    desktop.wait_for("the click to select it", |map| map.find(HALO));

    desktop.xdotool("key b");
    desktop.xdotool("key shift+Right");
    desktop.wait_for("the alarm to make someone run", |map| map.find(RUNNING));

    let floor = desktop.wait_for("the canteen", |map| map.find(CANTEEN));
    desktop.xdotool("key 2");
    click(&desktop, floor);
    desktop.wait_until("a new wall", |map| map.colour_at(floor) == WALL);
    desktop.xdotool("key Left");
    desktop.wait_until("a step back to remove it", |map| map.colour_at(floor) == CANTEEN);

    desktop.xdotool("key shift+q");
    let status = desktop.wait_for("the viewer to end", |_| viewer.0.try_wait().unwrap());
    let mut summary = String::new();
    viewer.0.stdout.take().unwrap().read_to_string(&mut summary).unwrap();
    assert!(status.success() && summary.ends_with(" selected\n"), "{status}: {summary}");

    let tick: u64 = summary.split([' ', ',']).nth(1).unwrap().parse().unwrap();
    let mut school = School::set_up(Setup::new(AGENTS)).unwrap();
    School::ring_alarm(&mut school);
    (0..tick).for_each(|_| School::tick(&mut school));
    assert!((1..30).contains(&tick), "{summary}");
    assert!(summary.contains(&format!("state hash {:016x}", school.state_hash())), "{summary}");
}

/// The pointer then leaves the map, so that what it adds hides nothing. The viewer must have drawn a frame
/// before that.
fn click(desktop: &Desktop, (x, y): Point) {
    desktop.xdotool(&format!("mousemove {x} {y} sleep 1 click 1 sleep 3 mousemove 600 20"));
}
