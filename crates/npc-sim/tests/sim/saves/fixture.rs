//! The same moment in each format, which every later release must open.

use std::collections::BTreeSet;
use std::time::Duration;

use npc_sim::*;

use super::village::*;
use crate::harness::*;

pub const FORMAT_1: &[u8] = include_bytes!("../../fixtures/crowd-v1.save");
const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/crowd-v2.save");
const VILLAGERS: u32 = 10;
const TICKS: u64 = 45;

/// These are puppets, so each does just what it is told.
const SITTER: u32 = 100;
const HOST: u32 = 101;
const GUEST: u32 = 102;
const WALKER: u32 = 103;
const ABSENT: u32 = 104;
const REMOVED: u32 = 105;

/// Once a release has the file, it must never be written again: a new layout adds a file beside it.
#[test]
#[ignore = "it writes a new fixture; see docs/contributing.md"]
fn write_the_fixture() -> Result<(), Error> {
    assert!(!std::fs::exists(PATH).unwrap(), "{PATH} exists; give a new fixture a new path");
    let mut sim = village(VILLAGERS);
    let puppet = |number, x, y| AgentSpec::new(id(number), PUPPET).at(cell(x, y));
    let bench = sim.add_site(Site::new(SiteKind::custom(3), cell(1, 10)).with_capacity(2))?;
    sim.create_all([
        puppet(SITTER, 0, 10).model(77).age(AgeGroup::Adult, 1000).facts([0, 0, 0, 12]),
        puppet(HOST, 4, 10),
        puppet(GUEST, 5, 10),
        puppet(WALKER, 0, 0).speeds(6.0, 12.5),
        puppet(REMOVED, 3, 0),
        AgentSpec::new(id(ABSENT), PUPPET).need(FOOD, 9000),
    ])?;
    sim.order(id(SITTER), Request::sit(bench, Duration::MAX))?;
    sim.order(id(HOST), Request::talk(id(GUEST), seconds(3)))?;
    sim.order(id(WALKER), Request::go_to(cell(20, 2)))?;
    sim.order(id(REMOVED), Request::idle(Duration::MAX))?;
    run(&mut sim, TICKS as u32 - 3);
    sim.order(id(WALKER), probe(9, 20, Slots::LEGS).priority(Priority::EMERGENCY))?;
    sim.globals_mut()[1] = 1;
    (0..3).for_each(|_| sim.tick());

    sim.order(id(GUEST), probe(10, 1, Slots::HANDS))?;
    sim.remove(id(REMOVED))?;
    sim.set_open(cell(20, 10), false)?;
    sim.set_space(Space::new(0.5, [10.0, 0.0, -10.0], UpAxis::Z)?);
    *sim.records_mut() = vec![3, 1, 4];
    sim.save_to(SaveFile::create(PATH).unwrap()).unwrap();
    Ok(())
}

fn opened() -> [Sim; 2] {
    [FORMAT_1, &std::fs::read(PATH).unwrap()].map(|save| Sim::load(RULES.clone(), save).unwrap())
}

fn intents(sim: &Sim, number: u32) -> Vec<(ActionKind, Status)> {
    sim.intents(id(number)).unwrap().map(|intent| (intent.action, intent.status)).collect()
}

#[test]
fn it_opens_with_its_map_sites_settings_and_own_data() {
    for sim in opened() {
        let mut rows = MAP;
        rows[10] = "......#..#..#......##";
        assert_eq!(sim.map().grid(), &grid(&rows));
        assert_eq!((sim.ticks(), sim.time()), (TICKS, Duration::from_millis(1500)));
        assert_eq!((sim.settings().seed, sim.settings().budget), (42, settings().budget));
        assert_eq!(sim.space().position_of(cell(0, 0)), [10.25, 0.25, -10.0]);
        assert_eq!((sim.globals(), &sim.records()[..]), (&[0, 1, 0, 0], &[3, 1, 4][..]));

        let sites: Vec<_> = sim.sites().collect();
        assert_eq!(sites.len(), 6);
        assert_eq!(*sites[3].1, Site::new(SiteKind::SEAT, cell(2, 4)).within(sites[0].0));
        assert_eq!(*sites[5].1, Site::new(SiteKind::custom(3), cell(1, 10)).with_capacity(2));
        assert_eq!(
            (sim.claims_on(sites[5].0), agent(&sim, SITTER).site),
            (Ok(1), Some(sites[5].0))
        );
    }
}

#[test]
fn it_opens_with_its_agents_in_the_middle_of_what_they_did() {
    for mut sim in opened() {
        assert_eq!((sim.agent_count(), sim.counters().orders), (VILLAGERS as usize + 5, 6));
        let [sitter, host, walker, absent] =
            [SITTER, HOST, WALKER, ABSENT].map(|it| agent(&sim, it));
        assert_eq!((sitter.cell, sitter.animation), (Some(cell(1, 10)), Animation::SIT));
        assert_eq!((sitter.model, sitter.age, sitter.facts[3]), (77, 1000 + TICKS, 12));
        assert_eq!((host.animation, host.partner), (Animation::TALK, Some(id(GUEST))));
        assert_eq!((walker.walk_speed, walker.run_speed), (6.0, 12.5));
        assert_eq!((absent.cell, absent.need(FOOD)), (None, 8850));

        let probe = ActionKind::named("probe");
        assert_eq!(
            intents(&sim, WALKER),
            [(probe, Status::Active), (ActionKind::GO_TO, Status::Suspended)]
        );
        assert_eq!(
            intents(&sim, GUEST),
            [(ActionKind::TALK, Status::Active), (probe, Status::Pending)]
        );
        assert!(
            (0..VILLAGERS).all(|number| agent(&sim, number).facts[1] == 1),
            "all heard the alarm"
        );
        assert!(sim.drain_events().any(|event| event.kind == EventKind::Game(Call::Tick(9))));
    }
}

#[test]
fn it_continues_and_each_order_ends_as_it_would_have() {
    for mut sim in opened().map(without_bodies) {
        let orders = [HOST, WALKER, GUEST].into_iter().flat_map(|it| sim.intents(id(it)).unwrap());
        let orders: Vec<_> = orders.filter(|it| it.is_order).map(|it| it.request).collect();
        let events = run(&mut sim, 300);

        let outcomes: Vec<_> = orders.iter().map(|&order| outcome(&events, order)).collect();
        assert_eq!(outcomes, [Outcome::Succeeded; 4]);
        let removed = Outcome::Failed(Failure::Removed);
        let is_removal = |it: &Event<_>| matches!(it.kind, EventKind::Ended { outcome, .. } if outcome == removed);
        assert!(events.iter().any(|event| event.agent == id(REMOVED) && is_removal(event)));
        assert_eq!([cell_of(&sim, WALKER), cell_of(&sim, SITTER)], [cell(20, 2), cell(1, 10)]);
        assert!(
            (0..VILLAGERS).all(|number| cell_of(&sim, number) == cell(20, 0)),
            "all reach the exit"
        );
    }
}

#[test]
fn with_bodies_each_order_succeeds_too_and_the_villagers_line_up_at_the_exit() {
    for mut sim in opened() {
        let orders = [HOST, WALKER, GUEST].into_iter().flat_map(|it| sim.intents(id(it)).unwrap());
        let orders: Vec<_> = orders.filter(|it| it.is_order).map(|it| it.request).collect();
        // The walker's goal is in the corridor that they fill, so it squeezes past most of them.
        let (mut events, mut trail) = (Vec::new(), Vec::new());
        while orders.iter().any(|&order| ends(&events, order).is_empty()) {
            assert!(sim.ticks() < 1500, "{trail:?}\n{:?}", Vec::from_iter(sim.agents()));
            events.extend(run(&mut sim, 50));
            trail.push(cell_of(&sim, WALKER));
        }

        let outcomes: Vec<_> = orders.iter().map(|&order| outcome(&events, order)).collect();
        assert_eq!(outcomes, [Outcome::Succeeded; 4]);
        assert_eq!(cell_of(&sim, SITTER), cell(1, 10));
        let cells = BTreeSet::from_iter((0..VILLAGERS).map(|number| cell_of(&sim, number)));
        assert!(cells.len() == VILLAGERS as usize && cells.contains(&cell(20, 0)), "{cells:?}");
        assert!(cells.iter().all(|cell| cell.x >= 12 && cell.y <= 2), "{cells:?}");
    }
}

/// A reader that kept its old name would never read again, and events would pile up for it.
#[test]
fn each_reader_of_events_passes_to_one_of_todays_systems() {
    let readers = |mut sim: Sim| {
        run(&mut sim, 2);
        saved(&sim).windows(7).filter(|bytes| bytes == b"/reader").count()
    };
    let expected = readers(village(VILLAGERS));
    assert!(expected > 0);
    for sim in opened() {
        assert_eq!(readers(sim), expected);
    }
}
