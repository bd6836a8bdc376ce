//! A save of format 2 with what format 1 never held, which every later release must open.

use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::*;

use crate::harness::*;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/queue-v2.save");

const DINER: u32 = 0;
const FIRST_IN_LINE: u32 = 1;
const SECOND_IN_LINE: u32 = 2;
const WALLED_IN: u32 = 3;

/// A thinker reserves a seat, and paces for longer than a plan holds before it sits down.
fn inn_rules() -> Rules<Lab> {
    let any_seat = SiteChoice::AnyNear(SiteKind::SEAT, 9);
    let dine = Method::new("dine").subtasks(["reserve"]).subtasks(["pace"; 30]);
    let reserve = Operator::request(move |_, _, _| Some(Request::reserve(any_seat)));
    let pace = Operator::request(|_, _, _| Some(Request::idle(Duration::from_millis(100))));
    let sit = Operator::request(move |_, _, _| Some(Request::sit(any_seat, seconds(1))));
    let live = Compound::new("live")
        .method(
            Method::new("rest").condition("is fed", |it: &Numbers| it[0] > 0).subtasks(["wait"]),
        )
        .method(dine.subtasks(["sit"]));
    let tasks = domain()
        .compound(live)
        .primitive(Primitive::new("reserve", reserve))
        .primitive(Primitive::new("pace", pace))
        .primitive(Primitive::new("sit", sit).effect(|it: &mut Numbers| it[0] = 1));
    rules().kind(THINKER, "diner", tasks.build("live").unwrap())
}

/// Once a release has the file, it must never be written again: a new layout adds a file beside it.
#[test]
#[ignore = "it writes a new fixture; see docs/contributing.md"]
fn write_the_fixture() -> Result<(), Error> {
    assert!(!std::fs::exists(PATH).unwrap(), "{PATH} exists; give a new fixture a new path");
    let mut sim = Sim::new(inn_rules(), grid(&["....#.", "....##"]), Settings::default())?;
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(2, 0)))?;
    sim.create_all([
        AgentSpec::new(id(DINER), THINKER).at(cell(0, 0)).need_rate(FOOD, 2.5),
        AgentSpec::new(id(FIRST_IN_LINE), PUPPET).at(cell(0, 1)),
        AgentSpec::new(id(SECOND_IN_LINE), PUPPET).at(cell(2, 1)),
        AgentSpec::new(id(WALLED_IN), THINKER).at(cell(5, 0)),
    ])?;
    for number in [FIRST_IN_LINE, SECOND_IN_LINE] {
        run(&mut sim, 10);
        sim.order(id(number), Request::sit(seat, seconds(1)).patience(seconds(60)))?;
    }
    run(&mut sim, 10);
    sim.save_to(SaveFile::create(PATH).unwrap()).unwrap();
    Ok(())
}

#[test]
fn it_opens_after_a_patch_has_dropped_the_last_reservation() {
    let patched = rules().kind(THINKER, "diner", domain().build("wait").unwrap());
    let mut sim = Sim::load(patched, std::fs::File::open(PATH).unwrap()).unwrap();
    let seat = sim.sites().next().unwrap().0;
    run(&mut sim, 30);
    assert_eq!((agent(&sim, FIRST_IN_LINE).site, sim.queue_length(seat)), (Some(seat), Ok(1)));
}

#[test]
fn it_opens_with_its_queue_reservation_rates_and_failures_and_each_gets_its_turn() {
    let mut sim = Sim::load(inn_rules(), std::fs::File::open(PATH).unwrap()).unwrap();
    let seat = sim.sites().next().unwrap().0;
    assert_eq!((sim.claims_on(seat), sim.queue_length(seat)), (Ok(1), Ok(2)));
    let diner = agent(&sim, DINER);
    assert_eq!((diner.need_rate(FOOD), diner.need(FOOD)), (2.5, 9750));
    assert_eq!(sim.plan(id(DINER)).unwrap().steps.len(), 24);
    assert_eq!(sim.audit(Duration::from_millis(500)).looping, 1);

    let mut seated = Vec::new();
    for _ in 0..400 {
        run(&mut sim, 1);
        seated.extend(sim.agents().filter(|it| it.site == Some(seat)).map(|it| it.id));
    }
    seated.dedup();
    assert_eq!(seated, [DINER, FIRST_IN_LINE, SECOND_IN_LINE].map(id));
}
