//! A game that does anything at any time, with rollbacks and saves in between.

use std::collections::BTreeMap;
use std::time::Duration;

use npc_sim::nav::{Cell, Grid};
use npc_sim::*;

use crate::clinic::*;

const AGENTS: u32 = 10;
const TICKS: u64 = 700;

fn clinic(settings: Settings) -> Sim {
    let map = Grid::from_fn(13, 9, |cell| cell.x != 6 || cell.y % 4 == 2).unwrap();
    let mut sim = puppets(map, settings, &[]);
    for (kind, x, y) in [(BED, 1, 1), (BED, 11, 7), (SiteKind::SEAT, 3, 7), (SiteKind::SEAT, 9, 1)]
    {
        sim.add_site(Site::new(kind, Cell::new(x, y))).unwrap();
    }
    (0..AGENTS).for_each(|number| sim.create(spec(number, Cell::new(number as u16, 2))).unwrap());
    sim
}

fn spec(number: u32, cell: Cell) -> AgentSpec<Notes> {
    let kind = [PUPPET, WATCHER, DOCTOR, PUPPET, SITTER][number as usize % 5];
    AgentSpec::new(id(number), kind).at(cell).speeds(6.0 + number as f32, 20.0)
}

/// Makes the calls that are due before the next tick, of which many are refused. Returns the new orders.
fn meddle(sim: &mut Sim, seed: u64) -> Vec<RequestId> {
    let random = &mut Random::new(seed, [sim.ticks()]);
    let calls = if random.below(5) == 0 { 1 + random.below(3) } else { 0 };
    let who = random.below(AGENTS);
    (0..calls).filter_map(|_| call(sim, id(who), random)).collect()
}

fn call(sim: &mut Sim, who: Uuid, random: &mut Random) -> Option<RequestId> {
    fn order<A: Action<Clinic>>(
        sim: &mut Sim,
        who: Uuid,
        how: u32,
        request: Request<A>,
    ) -> Option<RequestId> {
        match [Turn::Append, Turn::Append, Turn::First, Turn::Replace].get(how as usize) {
            Some(&turn) => sim.order_in_sequence(who, request, turn).ok(),
            None => sim.order(who, request.priority(Priority(100 + 20 * how as u8))).ok(),
        }
    }
    let [other, third, how] = [AGENTS, AGENTS, 6].map(|bound| random.below(bound));
    let cell = Cell::new(random.below(13) as u16, random.below(9) as u16);
    let (site, _) = sim.sites().nth(random.below(4) as usize)?;
    let wait = Duration::from_millis(400);
    match random.below(22) {
        0 | 1 => return order(sim, who, how, treat(other, 8).claiming(site).patience(wait)),
        2 => return order(sim, who, how, treat(other, 8).at(id(third))),
        3 => return order(sim, who, how, treat(other, 8).at(id(other))),
        4 => return order(sim, who, how, lift(other, third, 4).at(Destination::Nearest(BED))),
        5 => return order(sim, who, how, lift(other, third, 99).claiming(site).moving_to(cell)),
        6 | 7 => return order(sim, who, how, Request::escort(id(other), site).running()),
        8 => return order(sim, who, how, Request::go_to(cell)),
        9 => return order(sim, who, how, Request::sit(site, wait)),
        10 => return order(sim, who, how, Request::talk(id(other), wait)),
        11 => return order(sim, who, how, Request::new(Wave(5))),
        12 => _ = sim.set_facts(who, Notes { patient: Some(other), ..Notes::default() }),
        13 => _ = sim.cancel_orders(who),
        14 => {
            let known =
                sim.sequence(who).ok()?.chain(sim.intents(who).ok()?).nth(how as usize % 3)?;
            sim.cancel(who, known.request).unwrap();
        }
        15 => _ = sim.teleport(who, cell),
        16 => _ = sim.withdraw(who),
        17 => _ = sim.remove(who),
        18 => _ = sim.move_site(site, cell),
        19 if sim.map().grid().is_open(cell) => {
            sim.remove_site(site).unwrap();
            sim.add_site(Site::new(BED, cell)).unwrap();
        }
        _ => (0..AGENTS)
            .for_each(|it| _ = sim.create(spec(it, cell)).or_else(|_| sim.place(id(it), cell))),
    }
    None
}

/// Plays a game to its end, and returns the hash after each tick with all events.
fn play(settings: Settings, seed: u64, detours: bool) -> (Vec<u64>, Events) {
    let (mut sim, mut hashes, mut events) = (clinic(settings), Vec::new(), Events::new());
    let mut orders = Vec::new();
    while sim.ticks() < TICKS {
        let given = meddle(&mut sim, seed);
        if detours && !given.is_empty() && sim.ticks() % 3 == 0 || detours && sim.ticks() % 41 == 0
        {
            let snapshot = sim.snapshot();
            run(&mut sim, 3);
            sim.restore(&snapshot).unwrap();
            sim = Sim::load(rules(), &saved(&sim)[..]).unwrap();
        }
        orders.extend(given);
        events.extend(run(&mut sim, 1));
        check_parties(&sim);
        hashes.push(sim.state_hash());
    }
    (0..AGENTS).for_each(|number| _ = sim.set_facts(id(number), Notes::default()));
    while sim
        .agents()
        .any(|it| sim.intents(it.id).unwrap().any(|it| it.is_order) || is_in_party(&sim, it.id))
    {
        events.extend(run(&mut sim, 1));
        let explained = || sim.agents().map(|it| sim.explain(it.id).unwrap()).collect::<Vec<_>>();
        assert!(sim.ticks() < TICKS + 5000, "seed {seed}: {}", explained().join("\n"));
    }
    orders.into_iter().for_each(|order| _ = outcome(&events, order));
    (hashes, events)
}

fn is_in_party(sim: &Sim, agent: Uuid) -> bool {
    sim.party(agent).unwrap().is_some()
}

/// No partner outlasts the request, and an action runs only with all its agents.
fn check_parties(sim: &Sim) {
    let holds = |agent, request| sim.intents(agent).unwrap().any(|it| it.request == request);
    for agent in sim.agents() {
        if let Some(party) = sim.party(agent.id).unwrap() {
            assert!(holds(party.asker, party.request));
            assert!(!party.has_begun || party.partners.iter().all(|it| holds(it.1, party.request)));
        }
        let is_joint =
            |it: &IntentView| ["Treat", "Lift"].map(ActionKind::named).contains(&it.action);
        let mut invited = sim.intents(agent.id).unwrap().filter(is_joint);
        assert!(!invited.any(|it| it.status == Status::Suspended));
    }
}

#[test]
fn every_order_ends_once_and_every_start_has_its_stop() {
    with_both_bodies(|settings| {
        let mut successes = BTreeMap::new();
        for seed in 0..SEEDS {
            let (_, events) = play(settings, seed, false);
            let count = |is_it: fn(&Call) -> bool| calls(&events).into_iter().filter(is_it).count();
            assert_eq!(count(|it| *it == Call::Start), count(|it| matches!(it, Call::Stop(_))));
            for event in events {
                if let EventKind::Ended { action, outcome: Outcome::Succeeded, .. } = event.kind {
                    *successes.entry(action).or_insert(0) += 1;
                }
            }
        }
        for action in ["Treat", "Lift", "escort somebody"] {
            assert!(successes[&ActionKind::named(action)] >= 5, "{action}: {successes:?}");
        }
    });
}

const SEEDS: u64 = 6;

#[test]
fn threads_rollbacks_and_saves_change_nothing() {
    let on_threads = |threads, settings, seed, detours| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(settings, seed, detours))
    };
    with_both_bodies(|settings| {
        let seed = 100 + u64::from(settings.ghosts == AgentKinds::ALL);
        assert!(on_threads(1, settings, seed, false) == on_threads(3, settings, seed, true));
    });
}
