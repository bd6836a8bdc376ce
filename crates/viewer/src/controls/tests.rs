use std::time::Duration;

use macroquad::input::MouseButton;
use macroquad::math::{Rect, Vec2, vec2};
use npc_sim::Simulation;
use throng_nav::{Cell, Door, Floor};
use throng_scenarios::{Wander, agent_id};

use super::*;
use crate::frame::centre_of;
use crate::session::tests::yard;
use crate::session::{Command, Session};

const WINDOW: Vec2 = vec2(1400.0, 900.0);

/// Controls that are wired to a session, with no thread in between.
struct Bench {
    session: Session<Wander>,
    controls: Controls,
}

impl Bench {
    fn new(simulation: Simulation<Wander>) -> Self {
        let mut session = Session::of(simulation);
        Self { controls: Controls::new(session.frame(), WINDOW), session }
    }

    fn settle(&mut self) {
        self.session.run(self.controls.outbox.drain(..));
        self.controls.update(Some(self.session.frame()), WINDOW, Duration::ZERO);
    }

    fn send(&mut self, command: Command) {
        self.controls.act(Action::Send(command));
        self.settle();
    }

    fn drag(&mut self, from: Vec2, to: Vec2) {
        self.controls.move_pointer(from);
        self.controls.press(MouseButton::Left);
        self.controls.move_pointer(to);
        self.controls.release();
        self.settle();
    }

    /// Gives the selection after it.
    fn click(&mut self, x: u16, y: u16) -> Option<u32> {
        self.drag(self.point(x, y), self.point(x, y) + 1.0);
        self.controls.frame.selected.as_ref().map(|details| details.number)
    }

    fn point(&self, x: u16, y: u16) -> Vec2 {
        self.controls.camera.point_of(centre_of(Cell::new(x, y)))
    }
}

fn agents_on(cells: &[(u16, u16)]) -> Bench {
    let mut simulation = yard(cells.len() as u32);
    for (number, &(x, y)) in (0..).zip(cells) {
        simulation.teleport(agent_id(number), Cell::new(x, y)).unwrap();
    }
    Bench::new(simulation)
}

#[test]
fn a_click_selects_and_agents_on_one_cell_take_turns() {
    let mut bench = agents_on(&[(5, 5), (6, 5), (5, 5), (5, 5)]);
    assert_eq!([(); 4].map(|()| bench.click(5, 5)), [0, 2, 3, 0].map(Some));
    assert_eq!(bench.click(6, 5), Some(1));
    assert_eq!(bench.click(9, 9), None);
}

#[test]
fn a_drag_pans_and_selects_nothing() {
    let mut bench = agents_on(&[(5, 5)]);
    let (from, to) = (bench.point(5, 5), bench.point(8, 7));
    bench.drag(from, to);
    assert!(bench.point(5, 5).abs_diff_eq(to, 0.01));
    assert!(bench.controls.frame.selected.is_none());
}

#[test]
fn zooming_keeps_what_is_under_the_pointer_and_the_map_cannot_be_lost() {
    let mut bench = agents_on(&[]);
    let (point, fitted) = (bench.point(3, 2), bench.controls.camera);
    bench.controls.move_pointer(point);
    bench.controls.turn_wheel(3.0);
    assert!(bench.controls.camera.scale > fitted.scale);
    assert!(bench.point(3, 2).abs_diff_eq(point, 0.01));

    bench.controls.turn_wheel(-1000.0);
    bench.controls.act(Action::Pan(Vec2::splat(1e9)));
    assert!(fitted.view.contains(bench.point(0, 0)));
    bench.controls.act(Action::Fit);
    assert_eq!(bench.controls.camera, fitted);
}

#[test]
fn a_quick_stroke_walls_the_map_off_and_the_eraser_opens_it() {
    let mut bench = agents_on(&[]);
    let (above, below) =
        (bench.point(4, 0) - vec2(0.0, 80.0), bench.point(13, 9) + vec2(0.0, 80.0));
    for (tool, regions) in [(Tool::Wall, 2), (Tool::Erase, 1)] {
        bench.controls.act(Action::Choose(tool));
        bench.drag(above, below);
        assert_eq!(bench.session.simulation().map().regions().count(), regions);
    }
    assert_eq!(bench.session.simulation().map().open_count(), 200);
}

#[test]
fn a_stroke_edits_nothing_under_a_panel() {
    let mut bench = agents_on(&[]);
    bench.controls.act(Action::Zoom(4.0));
    bench.controls.act(Action::Choose(Tool::Wall));
    assert!(bench.controls.layout.statistics.contains(bench.point(3, 5)));
    bench.drag(bench.point(10, 5), bench.point(3, 5));
    let grid = &bench.controls.frame.scenery.grid;
    assert!(!grid.is_open(Cell::new(6, 5)) && grid.is_open(Cell::new(3, 5)));
}

#[test]
fn dragging_the_playhead_seeks_within_what_has_been_run() {
    let mut bench = agents_on(&[(1, 1)]);
    bench.send(Command::Seek(80));
    bench.controls.hit_areas.buttons.push((Rect::new(100.0, 860.0, 400.0, 20.0), Action::Scrub));
    for (x, tick) in [(200.0, 20), (-50.0, 0), (900.0, 80)] {
        bench.drag(vec2(300.0, 870.0), vec2(x, 500.0));
        assert_eq!(bench.controls.frame.playback.tick, tick);
    }
}

#[test]
fn a_step_is_shown_over_the_length_of_a_tick() {
    let mut bench = agents_on(&[(1, 1)]);
    bench.send(Command::Seek(5));
    assert_eq!(bench.controls.fraction(), 1.0);
    bench.send(Command::Skip(1));
    assert_eq!(bench.controls.fraction(), 0.0);
    bench.controls.update(None, WINDOW, Duration::from_secs(1) / 60);
    bench.send(Command::Select(Some(0)));
    assert!((bench.controls.fraction() - 0.5).abs() < 0.001);
}

#[test]
fn the_camera_follows_the_selected_agent_until_it_is_moved() {
    let mut bench = agents_on(&[(1, 1)]);
    bench.click(1, 1);
    bench.controls.act(Action::ToggleFollow);
    bench.send(Command::Seek(40));
    let Controls { camera, .. } = bench.controls;
    assert_eq!(camera.point_of(bench.controls.selected_position().unwrap()), camera.view.center());
    bench.controls.act(Action::Pan(vec2(10.0, 0.0)));
    assert!(!bench.controls.is_following);
}

#[test]
fn panels_give_way_to_the_map_in_a_small_window() {
    let mut controls = agents_on(&[]).controls;
    let mut widths_at = |width| {
        controls.update(None, vec2(width, width / 2.0), Duration::ZERO);
        assert!(controls.camera.visible(0.0).contains(Vec2::ZERO), "the map is fitted again");
        [controls.layout.statistics.w > 0.0, controls.layout.inspector.w > 0.0]
    };
    assert_eq!(widths_at(1000.0), [true, true]);
    assert_eq!(widths_at(800.0), [false, true]);
    assert_eq!(widths_at(1.0), [false, false]);
}

/// Two floors of 9 by 10 cells, with a door on the lower one.
fn house() -> Bench {
    let mut simulation = yard(0);
    let floor = |x| Floor::new("", Cell::new(x, 0), Cell::new(x + 8, 9));
    simulation.set_floors(vec![floor(0), floor(11)]).unwrap();
    simulation.set_door(Cell::new(3, 3), Door::new()).unwrap();
    Bench::new(simulation)
}

#[test]
fn the_lock_tool_turns_the_lock_of_a_door_and_a_rewind_undoes_it() {
    let mut bench = house();
    let is_locked = |bench: &Bench| bench.controls.frame.scenery.doors[0].1.is_locked;
    bench.send(Command::Seek(5));
    bench.controls.act(Action::Choose(Tool::Lock));
    bench.click(4, 3);
    assert!(!is_locked(&bench) && bench.controls.notice.is_none());
    bench.click(3, 3);
    assert!(is_locked(&bench));
    bench.send(Command::Seek(2));
    assert!(!is_locked(&bench));
    bench.send(Command::Seek(9));
    assert!(is_locked(&bench));
}

#[test]
fn the_view_goes_from_floor_to_floor_and_stops_at_the_ends() {
    let Bench { mut controls, .. } = house();
    let middles = [1, 1, 1, -1, -1].map(|change| {
        controls.act(Action::ChangeFloor(change));
        controls.camera.position_at(controls.camera.view.center()).x
    });
    assert_eq!(middles, [4.5, 15.5, 15.5, 4.5, 4.5]);
}
