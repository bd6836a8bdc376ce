//! Creating, finding and changing agents.

use std::collections::BTreeSet;
use std::time::Duration;

use npc_sim::nav::Cell;
use npc_sim::*;

use crate::harness::*;

fn puppet(number: u32) -> AgentSpec<Numbers> {
    AgentSpec::new(id(number), PUPPET)
}

fn numbers(agents: impl Iterator<Item = Agent<Numbers>>) -> Vec<u128> {
    agents.map(|agent| agent.id.as_u128()).collect()
}

#[test]
fn an_agent_has_what_it_was_created_with_and_ages() {
    let mut sim = puppets(open_ground(4, 4), &[]);
    run(&mut sim, 3);
    let spec = puppet(0).at(cell(1, 2)).gender(Gender::Female).age(AgeGroup::Teen, 500).model(7);
    sim.create(spec.speeds(2.0, 5.0).need(FOOD, 4000).facts([1, 2, 3, 4])).unwrap();
    run(&mut sim, 30);
    let it = agent(&sim, 0);
    assert_eq!((it.kind, it.gender, it.age_group), (PUPPET, Gender::Female, AgeGroup::Teen));
    assert_eq!((it.age, it.model, it.cell, it.facts), (530, 7, Some(cell(1, 2)), [1, 2, 3, 4]));
    assert_eq!((it.walk_speed, it.run_speed, it.need(FOOD)), (2.0, 5.0, 3900));
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let mut sim = puppets(grid(&["..#", "..."]), &[(0, 0)]);
    sim.create(puppet(1)).unwrap();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(0, 1))).unwrap();
    let gone = sim.add_site(Site::new(SiteKind::SEAT, cell(1, 1))).unwrap();
    sim.remove_site(gone).unwrap();
    run(&mut sim, 2);
    let hash = sim.state_hash();
    let (here, away, nobody) = (id(0), id(1), id(9));
    let (open, wall, outside, thirst) = (cell(1, 0), cell(2, 0), cell(3, 0), Need::new(1));
    let (time, idle) = (seconds(1), || Request::idle(seconds(1)));

    macro_rules! refuses {
        ($($call:expr => $error:pat,)*) => {$(
            let result = $call.map(drop);
            assert!(matches!(result, Err($error)), "{}: {result:?}", stringify!($call));
            assert_eq!(sim.state_hash(), hash, "{}", stringify!($call));
        )*};
    }
    refuses! {
        sim.create(puppet(0)) => Error::DuplicateAgent(_),
        sim.create_all([puppet(5), puppet(4), puppet(5)]) => Error::DuplicateAgent(_),
        sim.create_all([puppet(4).at(open), puppet(5).at(wall)]) => Error::Blocked(_),
        sim.create(puppet(4).at(outside)) => Error::OutsideMap(_),
        sim.create(puppet(4).speeds(f32::NAN, 1.0)) => Error::OutOfRange { .. },
        sim.create(puppet(4).need(FOOD, Need::FULL + 1)) => Error::OutOfRange { .. },
        sim.create(puppet(4).need(thirst, 0)) => Error::UnknownNeed(_),
        sim.create(AgentSpec::new(id(4), AgentKind::JANITOR)) => Error::UnknownKind(_),
        sim.remove_all([here, nobody]) => Error::UnknownAgent(_),
        sim.agent(nobody) => Error::UnknownAgent(_),
        sim.explain(nobody) => Error::UnknownAgent(_),
        sim.place(here, open) => Error::AlreadyOnMap(_),
        sim.place(away, wall) => Error::Blocked(_),
        sim.withdraw(away) => Error::NotOnMap(_),
        sim.teleport(away, open) => Error::NotOnMap(_),
        sim.teleport(here, wall) => Error::Blocked(_),
        sim.set_speeds(here, 1.0, f32::NAN) => Error::OutOfRange { .. },
        sim.set_speeds(here, -1.0, f32::INFINITY) => Error::OutOfRange { .. },
        sim.set_need(here, thirst, 0) => Error::UnknownNeed(_),
        sim.set_facts(nobody, [0; 4]) => Error::UnknownAgent(_),
        sim.order(away, idle()) => Error::NotOnMap(_),
        sim.order(here, Request::go_to(wall)) => Error::Blocked(_),
        sim.order(here, Request::go_to(nobody)) => Error::UnknownAgent(_),
        sim.order(here, Request::talk(here, time)) => Error::OwnTarget(_),
        sim.order(here, Request::sit(gone, time)) => Error::UnknownSite(_),
        sim.order(here, idle().restoring(thirst, 1)) => Error::UnknownNeed(_),
        sim.cancel_orders(nobody) => Error::UnknownAgent(_),
        sim.add_site(Site::new(SiteKind::SEAT, wall)) => Error::Blocked(_),
        sim.add_site(Site::new(SiteKind::SEAT, open).within(gone)) => Error::UnknownSite(_),
        sim.move_site(seat, wall) => Error::Blocked(_),
        sim.move_site(gone, open) => Error::UnknownSite(_),
        sim.remove_site(gone) => Error::UnknownSite(_),
        sim.set_open(outside, true) => Error::OutsideMap(_),
    }
    assert_eq!(numbers(sim.agents()), [0, 1]);
}

#[test]
fn an_action_that_the_rules_lack_cannot_be_ordered() {
    let rules = Rules::new().kind(PUPPET, "puppet", domain().build("wait").unwrap());
    let mut sim = Sim::new(rules, open_ground(1, 1), Settings::default()).unwrap();
    sim.create(puppet(0).at(cell(0, 0))).unwrap();
    assert_eq!(sim.order(id(0), probe(0, 1, Slots::NONE)), Err(Error::UnknownAction("probe")));
}

#[test]
#[should_panic(expected = "the kinds `puppet` and `doll` are both")]
fn two_kinds_cannot_share_a_number() {
    let _ = rules().kind(PUPPET, "doll", domain().build("wait").unwrap());
}

#[test]
fn an_agent_off_the_map_neither_senses_nor_is_found() {
    let rules = rules().sensor(|_, facts| facts[0] += 1);
    let mut sim = Sim::new(rules, open_ground(4, 4), Settings::default()).unwrap();
    sim.create(puppet(0)).unwrap();
    let look = |sim: &mut Sim| {
        let before = agent(sim, 0).facts;
        run(sim, 20);
        (agent(sim, 0).cell, agent(sim, 0).facts != before, sim.agents_near(cell(0, 0), 9).count())
    };
    assert_eq!(look(&mut sim), (None, false, 0));
    sim.place(id(0), cell(2, 2)).unwrap();
    assert_eq!(look(&mut sim), (Some(cell(2, 2)), true, 1));
    sim.withdraw(id(0)).unwrap();
    assert_eq!(look(&mut sim), (None, false, 0));
}

#[test]
fn pages_list_every_agent_once_by_ascending_id() {
    let mut sim = puppets(open_ground(1, 1), &[]);
    sim.create_all([8, 3, 5, 1].map(puppet)).unwrap();
    sim.create_all([4, 9, 0].map(puppet)).unwrap();
    sim.remove_all([id(3), id(9), id(3)]).unwrap();
    let pages = [0, 2, 4, 6].map(|skip| numbers(sim.page(skip, 2)));
    assert_eq!(pages, [vec![0, 1], vec![4, 5], vec![8], vec![]]);
    assert_eq!((sim.agent_count(), sim.page(usize::MAX, usize::MAX).count()), (5, 0));
}

#[test]
fn pages_stay_right_while_thousands_come_and_go() {
    let (mut sim, random) = (puppets(open_ground(1, 1), &[]), &mut Random::new(1, []));
    let mut expected = BTreeSet::from_iter((0..1500).map(|number| number * 3));
    sim.create_all(expected.iter().map(|&number| puppet(number))).unwrap();
    // The last steps empty whole blocks.
    let changes = Vec::from_iter((0..3000).map(|_| (random.below(4500), random.below(4) > 0)));
    for (number, is_wanted) in changes.into_iter().chain((0..3000).map(|number| (number, false))) {
        if is_wanted && expected.insert(number) {
            sim.create(puppet(number)).unwrap();
        } else if !is_wanted && expected.remove(&number) {
            sim.remove(id(number)).unwrap();
        }
        let skip = random.below(expected.len() as u32 + 2) as usize;
        let page = expected.iter().skip(skip).take(2).map(|&number| u128::from(number));
        assert_eq!(numbers(sim.page(skip, 2)), Vec::from_iter(page));
    }
    assert!(numbers(sim.agents()).into_iter().eq(expected.into_iter().map(u128::from)));
}

#[test]
fn a_search_between_changes_finds_what_a_restored_copy_does_in_the_same_order() {
    let (mut sim, random) = (puppets(open_ground(6, 6), &[]), &mut Random::new(2, []));
    let (mut copy, mut found) = (puppets(open_ground(6, 6), &[]), 0);
    for _ in 0..600 {
        let (number, there) =
            (random.below(60), cell(random.below(6) as u16, random.below(6) as u16));
        let _ = match random.below(8) {
            0..=2 => sim.create(puppet(number).at(there)),
            3 | 4 => sim.teleport(id(number), there),
            5 => sim.place(id(number), there),
            6 => sim.withdraw(id(number)),
            _ => sim.remove(id(number)),
        };
        copy.restore(&sim.snapshot()).unwrap();
        let mut near = numbers(sim.agents_near(there, 2));
        assert_eq!(near, numbers(copy.agents_near(there, 2)));
        let is_near = |at: Cell| at.x.abs_diff(there.x).pow(2) + at.y.abs_diff(there.y).pow(2) <= 4;
        near.sort_unstable();
        assert_eq!(near, numbers(sim.agents().filter(|agent| agent.cell.is_some_and(is_near))));
        found += near.len();
    }
    assert!(found > 3000, "{found}");
}

#[test]
fn a_search_near_a_cell_sees_every_change_at_once() {
    let mut sim = puppets(open_ground(9, 9), &[(0, 0), (3, 4), (4, 4)]);
    let near = |sim: &Sim| {
        let mut found = numbers(sim.agents_near(Cell::new(0, 0), 5));
        found.sort_unstable();
        found
    };
    assert_eq!(near(&sim), [0, 1]);
    sim.teleport(id(2), cell(1, 1)).unwrap();
    assert_eq!(near(&sim), [0, 1, 2]);
    sim.remove(id(0)).unwrap();
    assert_eq!(near(&sim), [1, 2]);
    sim.create(puppet(3).at(cell(5, 0))).unwrap();
    assert_eq!(near(&sim), [1, 2, 3]);
    sim.order(id(3), Request::go_to(cell(6, 0))).unwrap();
    run(&mut sim, 12);
    assert_eq!(near(&sim), [1, 2]);
}

#[test]
fn a_need_decays_with_simulated_time_and_only_a_success_restores_it() {
    let mut sim = puppets(open_ground(1, 1), &[(0, 0)]);
    run(&mut sim, 30);
    let mut settings = sim.settings();
    settings.ticks_per_second = 1;
    sim.set_settings(settings).unwrap();
    run(&mut sim, 49);
    assert_eq!(agent(&sim, 0).need(FOOD), 5000);

    sim.order(id(0), Request::idle(Duration::MAX).restoring(FOOD, 3000)).unwrap();
    run(&mut sim, 1);
    sim.cancel_orders(id(0)).unwrap();
    run(&mut sim, 59);
    assert_eq!(agent(&sim, 0).need(FOOD), 0);
    for (amount, expected) in [(3000, 3000), (u16::MAX, Need::FULL)] {
        sim.order(id(0), Request::idle(seconds(2)).restoring(FOOD, amount)).unwrap();
        run(&mut sim, 3);
        assert_eq!(agent(&sim, 0).need(FOOD), expected);
    }
}
