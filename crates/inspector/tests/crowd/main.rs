//! The inspector on a simulation.

#[path = "../support/desk.rs"]
mod desk;

use egui_kittest::kittest::Queryable;
use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use throng_inspector::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use throng_scenarios::{Hospital, Scenario, Setup, Wander, agent_id};

use crate::desk::{Desk, WIDE};

type Yard = Desk<Simulation<Wander>>;

const PUPPET: AgentKind = AgentKind::custom(0);
const SIZE: [u16; 2] = [20, 10];
const DOOR: Cell = Cell::new(15, 8);

/// Three who stand in a row, in a space that is not the default one.
fn yard(size: [f32; 2]) -> Yard {
    let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(PUPPET, "puppet", stand.build("stand").unwrap());
    let grid = Grid::from_fn(SIZE[0].into(), SIZE[1].into(), |_| true).unwrap();
    let mut yard = Simulation::new(rules, grid, Settings::default()).unwrap();
    yard.set_space(Space::new(3.0, [50.0, 0.0, 9.0], UpAxis::Z).unwrap());
    yard.set_door(DOOR, Door::new()).unwrap();
    for number in 0..3 {
        yard.create(
            AgentSpec::new(agent_id(number.into()), PUPPET).at(Cell::new(2 + 2 * number, 2)),
        )
        .unwrap();
    }
    Desk::new(yard, size, 2)
}

/// Presses on the first cell, moves over the others, and lets go. The whole map must be in view.
fn drag(desk: &mut Yard, cells: &[Cell]) {
    let (view, size) =
        (desk.0.get_by_label("The map").rect(), vec2(SIZE[0].into(), SIZE[1].into()));
    let scale = (view.size() / size).min_elem() * 0.96;
    let point = |cell: &Cell| {
        view.center() + (vec2(cell.x.into(), cell.y.into()) + vec2(0.5, 0.5) - size / 2.0) * scale
    };
    let button = |pos: Pos2, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let [first, last] = [cells.first(), cells.last()].map(|cell| point(cell.unwrap()));
    let moves = cells.iter().map(|cell| Event::PointerMoved(point(cell)));
    for event in [Event::PointerMoved(first), button(first, true)]
        .into_iter()
        .chain(moves)
        .chain([button(last, false)])
    {
        desk.0.event(event);
    }
    desk.settle();
}

#[test]
fn a_click_selects_an_agent_and_a_drag_does_not() {
    for size in [WIDE, [360.0, 700.0]] {
        let mut desk = yard(size);
        let (hash, space) = (desk.hash(), desk.game().space());
        drag(&mut desk, &[Cell::new(4, 2)]);
        desk.click("puppet #1: idle");
        desk.expect("The puppet #1 is on (4, 2)");
        assert_eq!((desk.hash(), desk.game().space()), (hash, space));
    }
    let mut desk = yard(WIDE);
    drag(&mut desk, &[Cell::new(4, 2), Cell::new(6, 2)]);
    assert_eq!(desk.0.state().1.selected(), None);
}

#[test]
fn an_agent_shows_its_path_its_queue_and_why_it_waits() {
    let mut desk = yard(WIDE);
    let (yard, inspector) = desk.0.state_mut();
    inspector.edit(yard, |yard| {
        let seat = yard.add_site(Site::new(SiteKind::SEAT, Cell::new(12, 2))).unwrap();
        for number in [2, 0] {
            let sit = Request::sit(SiteChoice::This(seat), std::time::Duration::from_secs(60));
            yard.order(agent_id(number), sit.patience(std::time::Duration::from_secs(99))).unwrap();
        }
    });
    desk.seek(8);
    let texts = [0, 2].map(|number| desk.game().explain(agent_id(number)).unwrap());
    let [waiter, sitter] = if texts[0].contains("in the queue") { [0, 2] } else { [2, 0] };
    for (number, parts) in [
        (waiter, ["waits in a queue", "number 1 in the queue"]),
        (sitter, ["is on its way", "cells ahead"]),
    ] {
        let (yard, inspector) = desk.0.state_mut();
        inspector.select(yard.entity_of(agent_id(number)).ok());
        parts.into_iter().for_each(|part| desk.expect(part));
    }
}

#[test]
fn a_quick_stroke_walls_the_map_off_and_a_step_back_opens_it() {
    let mut desk = yard(WIDE);
    let is_joined =
        |desk: &Yard| desk.game().map().are_connected(Cell::new(0, 5), Cell::new(19, 5));
    desk.click("Wall");
    drag(&mut desk, &[Cell::new(8, 0), Cell::new(12, 9)]);
    assert!(!is_joined(&desk));
    desk.press(Key::ArrowLeft);
    assert!(is_joined(&desk));
    desk.press(Key::ArrowRight);
    assert!(!is_joined(&desk));
    desk.press(Key::Num3);
    drag(&mut desk, &[Cell::new(0, 5), Cell::new(19, 5)]);
    assert!(is_joined(&desk));
}

#[test]
fn the_lock_tool_turns_the_lock_of_a_door() {
    let mut desk = yard(WIDE);
    desk.click("Lock");
    for is_locked in [true, false] {
        drag(&mut desk, &[DOOR]);
        assert_eq!(desk.game().map().door(DOOR).unwrap().is_locked, is_locked);
    }
}

#[test]
fn a_building_is_shown_floor_by_floor_and_rewinds_exactly() {
    let set_up = || Hospital::set_up(Setup::new(30)).unwrap();
    let (mut desk, mut plain) = (Desk::new(set_up(), WIDE, 70), set_up());
    desk.expect("door with a key");
    ["Floor up", "Floor up", "Floor down", "Systems"].into_iter().for_each(|it| desk.click(it));
    desk.expect("npc.walk");
    desk.click("Entities");
    desk.enter("Search", "npc.AgentId");
    desk.expect("30 entities");
    desk.seek(45);
    (0..45).for_each(|_| plain.tick());
    assert_eq!(desk.hash(), plain.state_hash());
}
