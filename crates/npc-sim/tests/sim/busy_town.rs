//! A town with too few fountains and seats, in which sites, walls and people come and go.
//!
//! `THRONG_TOWNS=50` plays many more towns than the default here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use npc_sim::htn::{Compound, Primitive};
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

const SIDE: u32 = 14;
const PEOPLE: u32 = 16;
const FOUNTAIN: SiteKind = SiteKind::custom(0);
const CART: SiteKind = SiteKind::custom(1);
const TICKS: u64 = 1500;

/// The label of the probe that ends each way of life's errand.
const SERVED: u32 = 1;

/// In seconds, at 10 ticks each. Bodies take longer to reach a site and to leave it.
const LONGEST_WAITS: [(AgentKinds, u64); 2] = [(AgentKinds::ALL, 60), (AgentKinds::NONE, 90)];

#[test]
fn nobody_starves_loops_or_leaks_a_claim() {
    let towns = std::env::var("THRONG_TOWNS").map_or(2, |count| count.parse().unwrap());
    for (seed, (ghosts, longest_wait)) in
        (0..towns).flat_map(|it| LONGEST_WAITS.map(|wait| (it, wait)))
    {
        let mut sim = town(seed, ghosts);
        let (mut last_served, mut open_orders) = (BTreeMap::new(), BTreeSet::new());
        let mut longest_queue = 0;
        while sim.ticks() < TICKS {
            open_orders.extend(meddle(&mut sim));
            sim.tick();
            let audit = sim.audit(seconds(longest_wait));
            let why = |sim: &Sim, agent| {
                format!("town {seed}, tick {}: {}", sim.ticks(), sim.explain(agent).unwrap())
            };
            assert_eq!(audit, Audit::default(), "{}", why(&sim, audit.example.unwrap_or(id(0))));
            for event in sim.drain_events() {
                match event.kind {
                    EventKind::Game(Call::Stop(SERVED, Status::Ended(Outcome::Succeeded))) => {
                        last_served.insert(event.agent, event.tick);
                    }
                    // An alarm may yet cut the meal short, but the diner has had its turn.
                    EventKind::Ended {
                        action: ActionKind::RESERVE,
                        outcome: Outcome::Succeeded,
                        ..
                    } => {
                        last_served.insert(event.agent, event.tick);
                    }
                    EventKind::Ended { request, .. } => _ = open_orders.remove(&request),
                    _ => {}
                }
            }
            for agent in sim.agents() {
                let waited = sim.ticks() - last_served.get(&agent.id).unwrap_or(&0);
                assert!(waited.min(agent.age) <= 10 * longest_wait, "{}", why(&sim, agent.id));
            }
            let queues = sim.sites().map(|(site, _)| sim.queue_length(site).unwrap());
            longest_queue = queues.fold(longest_queue, u32::max);
        }
        let failures: Vec<_> = sim.counters().failures().map(|(name, _)| name).collect();
        let was_busy = ["full", "site_gone", "removed"].iter().all(|it| failures.contains(it));
        assert!(was_busy && longest_queue >= 3 && sim.counters().preemptions > 0, "{failures:?}");

        sim.remove_all(sim.agents().map(|agent| agent.id).collect::<Vec<_>>()).unwrap();
        let events = run(&mut sim, 1);
        assert!(open_orders.into_iter().all(|order| ends(&events, order).len() == 1));
        let is_unused = |site| (sim.claims_on(site), sim.queue_length(site)) == (Ok(0), Ok(0));
        assert!(sim.sites().all(|(site, _)| is_unused(site)) && sim.world().is_empty());
    }
}

#[test]
fn the_town_is_the_same_on_any_number_of_threads_and_after_a_restore_or_a_load() {
    let hashes = |threads, interrupt: fn(&mut Sim)| {
        on_threads(threads, || {
            let mut sim = town(7, AgentKinds::NONE);
            let after_a_while = |_| {
                play(&mut sim, 23);
                interrupt(&mut sim);
                sim.state_hash()
            };
            (0..12).map(after_a_while).collect::<Vec<_>>()
        })
    };
    let expected = hashes(1, |_| {});
    assert_eq!(hashes(3, |_| {}), expected);
    let roll_back = |sim: &mut Sim| {
        let snapshot = sim.snapshot();
        play(sim, 9);
        sim.restore(&snapshot).unwrap();
    };
    assert_eq!(hashes(1, roll_back), expected);
    let reload = |sim: &mut Sim| {
        let mut save = Vec::new();
        sim.save(&mut save).unwrap();
        *sim = Sim::load(Arc::clone(sim.rules()), &save[..]).unwrap();
    };
    assert_eq!(hashes(1, reload), expected);
}

fn play(sim: &mut Sim, ticks: u32) {
    for _ in 0..ticks {
        meddle(sim);
        sim.tick();
    }
}

/// Four quarters, with two doors in each of the walls between them.
fn is_wall(at: Cell) -> bool {
    at.x == 7 && at.y % 4 != 1 || at.y == 7 && at.x % 4 != 1
}

fn any_cell(random: &mut Random) -> Cell {
    let mut along = || (random.below(SIDE - 1) as u16 + 8) % SIDE as u16;
    cell(along(), along())
}

fn town(seed: u64, ghosts: AgentKinds) -> Sim {
    let mut settings = with_ghosts(ghosts);
    (settings.seed, settings.ticks_per_second, settings.sensing_period) = (seed, 10, 3);
    let grid = Grid::from_fn(SIDE, SIDE, |at| !is_wall(at)).unwrap();
    let (mut sim, random) =
        (Sim::new(ways_of_life(), grid, settings).unwrap(), &mut Random::new(seed, []));
    for kind in [CART, FOUNTAIN, FOUNTAIN, SiteKind::SEAT, SiteKind::SEAT] {
        sim.add_site(Site::new(kind, any_cell(random))).unwrap();
    }
    (0..PEOPLE).for_each(|number| move_in(&mut sim, number, random));
    sim
}

fn move_in(sim: &mut Sim, number: u32, random: &mut Random) {
    let person = AgentSpec::new(id(number), THINKER).at(any_cell(random)).speeds(8.0, 12.0);
    sim.create(person.facts([0, 0, number as i32 % 4, 0])).unwrap();
}

/// What the game does before a tick, which depends on the state alone. Returns an order if it gave one.
fn meddle(sim: &mut Sim) -> Option<RequestId> {
    let random = &mut Random::new(sim.settings().seed, [sim.ticks()]);
    let sites: Vec<_> = sim.sites().map(|(id, site)| (id, site.kind)).collect();
    let (site, kind) = sites[1 + random.below(sites.len() as u32 - 1) as usize];
    let (number, place) = (random.below(PEOPLE), any_cell(random));
    sim.move_site(sites[0].0, cell(sim.ticks() as u16 / 3 % 7, 0)).unwrap();
    match random.below(200) {
        0 | 1 => sim.move_site(site, place).unwrap(),
        2 | 3 => _ = (sim.remove_site(site), sim.add_site(Site::new(kind, place))),
        4 => {
            sim.remove(id(number)).unwrap();
            move_in(sim, number, random);
        }
        5 => _ = (sim.withdraw(id(number)), sim.place(id(number), place)),
        6 | 7 => sim.teleport(id(number), place).unwrap(),
        8 => sim.globals_mut()[0] = 1,
        9..20 if sim.globals()[0] == 1 => sim.globals_mut()[0] = 0,
        20..24 => return sim.order(id(number), Request::go_to(Destination::Nearest(CART))).ok(),
        24..26 => {
            return sim
                .order(id(number), Request::sit(ANY_SEAT, seconds(1)).patience(seconds(2)))
                .ok();
        }
        30..70 => {
            let along = 1 + 4 * random.below(4) as u16;
            let door = [cell(7, along), cell(along, 7)][random.below(2) as usize];
            sim.set_open(door, random.below(3) > 0).unwrap();
        }
        _ => {}
    }
    None
}

/// Fact 0 is the alarm, 1 is having found the fountains taken, and 2 is the way of life.
fn ways_of_life() -> Rules<Lab> {
    let (any_fountain, serve) =
        (SiteChoice::AnyNear(FOUNTAIN, 30), || probe(SERVED, 4, Slots::HANDS));
    let stroll = Operator::request(|it, _, _| Some(Request::go_to(any_cell(&mut it.random()))));
    let if_free =
        Operator::request(move |it, _, _| Some(serve().claiming(it.free_site(any_fountain)?)));
    let shyly = Operator::request(move |_, _, _| Some(serve().claiming(any_fountain)))
        .on_failure(|facts, _| facts[1] = 1);
    let way = |name, number| always(name).condition(name, move |facts| facts[2] == number);
    let errand = Compound::new("errand")
        .method(way("looks first", 0).subtasks(["drink if free", "stroll"]))
        .method(way("queues", 1).subtasks(["queue to drink"]).pause().subtasks(["stroll"]))
        .method(way("shy", 2).subtasks(["drink shyly"]))
        .method(way("dines", 3).subtasks(["reserve", "stroll", "order", "eat"]));
    let tasks = domain()
        .compound(errand)
        .primitive(Primitive::new("stroll", stroll))
        .primitive(Primitive::new("drink if free", if_free))
        .primitive(Primitive::new("drink shyly", shyly))
        .primitive(task("queue to drink", serve().claiming(any_fountain).patience(seconds(5))))
        .primitive(task("reserve", Request::reserve(ANY_SEAT)))
        .primitive(task("order", Request::sit(ANY_SEAT, seconds(1))))
        .primitive(task("eat", serve().claiming(ANY_SEAT).restoring(FOOD, 100)))
        .primitive(task("sulk", Request::idle(seconds(1))).effect(|facts| facts[1] = 0));
    let methods = [
        when("alarm", 0).subtasks(["wait"]),
        when("put off", 1).subtasks(["sulk"]),
        always("as usual").subtasks(["errand"]),
    ];
    rules_of(tasks, methods).sensor(|situation, facts| facts[0] = situation.globals()[0])
}
