//! A game that meddles at random, and keeps its own ledger of items and jobs from its calls and the
//! events alone.

use std::collections::{BTreeMap, BTreeSet};

use npc_sim::nav::{Door, Keys, Link};

use crate::harness::*;

const SIDE: u32 = 12;
const AGENTS: u32 = 14;

#[derive(Clone, Default)]
struct Ledger {
    /// Each with its carrier.
    items: BTreeMap<ItemId, Option<Uuid>>,
    /// Each with its worker.
    jobs: BTreeMap<JobId, Option<Uuid>>,
    /// The kinds of change that have occurred.
    seen: BTreeSet<String>,
}

fn new_yard() -> Sim {
    let grid = Grid::from_fn(SIDE, SIDE, |cell| cell.x != 5 || cell.y % 4 == 0).unwrap();
    let mut sim = Sim::new(rules(), grid, Settings::default()).unwrap();
    for y in [0, 4, 8] {
        sim.set_door(cell(5, y), Door::new().for_keys(Keys::key(0))).unwrap();
    }
    sim.add_link(Link::stairs(cell(1, 10), cell(10, 10)).one_way()).unwrap();
    sim.add_site(Site::new(SiteKind::SEAT, cell(2, 2))).unwrap();
    sim
}

/// A refused call changes nothing, and is `None`.
fn meddle(sim: &mut Sim, ledger: &mut Ledger, random: &mut Random) -> Option<()> {
    let number = random.below(AGENTS);
    let (agent, other) = (id(number), id(random.below(AGENTS)));
    let place = cell(random.below(SIDE) as u16, random.below(SIDE) as u16);
    let kind = [PLANK, PLANK, STONE][random.below(3) as usize];
    let item = ledger.items.keys().nth(random.below(20) as usize).copied();
    let job = ledger.jobs.keys().nth(random.below(10) as usize).copied();
    let choice = match (random.below(4), item) {
        (0, Some(item)) => item.into(),
        (1, _) => ItemChoice::AnyAround(kind, place, 5),
        _ => kind.into(),
    };
    let (priority, patience) = (Priority(random.below(200) as u8), seconds(random.below(2).into()));
    let bench = SiteChoice::AnyNear(SiteKind::SEAT, SIDE);
    let mut order = |request: Request<HandleItem>| {
        sim.order(agent, request.priority(priority).patience(patience)).ok().map(drop)
    };
    match random.below(37) {
        0 => order(Request::pick_up(choice))?,
        1 => order(Request::deliver(choice, place))?,
        2 => order(Request::deliver(choice, other).failing_if_preempted())?,
        3 => order(Request::put_down(choice).at(place))?,
        4 => {
            let (&item, carrier) = ledger.items.iter().find(|it| it.1.is_some())?;
            sim.order((*carrier)?, Request::use_up(item).priority(priority)).ok()?;
        }
        5 => order(Request::make_item(kind))?,
        6 => order(Request::reserve_item(choice))?,
        7 => _ = sim.order(agent, Request::go_to(place).priority(Priority::EMERGENCY)).ok()?,
        8 => _ = sim.order(agent, Request::take_job(DIG).patience(patience)).ok()?,
        9 => _ = sim.order(agent, Request::do_job()).ok()?,
        10 => sim.cancel_orders(agent).ok()?,
        11 => sim.remove(agent).ok()?,
        12 => sim.withdraw(agent).ok()?,
        13..=15 => sim.place(agent, place).ok()?,
        16 => sim.teleport(agent, place).ok()?,
        17 => sim.set_open(sim.item(item?).ok()?.cell, false).ok()?,
        18..=20 => sim.set_open(place, true).ok()?,
        21 => sim.set_facts(agent, random.below(3) == 0).ok()?,
        22 | 23 => _ = ledger.items.insert(sim.add_item(kind, place).ok()?, None),
        24 => _ = sim.remove_item(item?).ok().and(ledger.items.remove(&item?)),
        25 => {
            _ = sim.move_item(item?, place).ok().map(|()| ledger.items.insert(item.unwrap(), None))
        }
        26 => {
            _ = sim
                .give_item(item?, agent)
                .ok()
                .map(|()| ledger.items.insert(item.unwrap(), Some(agent)))
        }
        27 if random.below(2) == 0 => sim.release_item(item?).ok()?,
        27 => sim.reserve_item(item?, agent).ok()?,
        28 if random.below(2) == 0 => _ = sim.cancel_job(job?).ok().and(ledger.jobs.remove(&job?)),
        28 => _ = sim.return_job(job?).ok().and(ledger.jobs.insert(job?, None)),
        34 if random.below(2) == 0 => order(Request::make_item(kind).claiming(bench))?,
        34 => {
            _ = sim.order(agent, Request::take_job(DIG).claiming(bench).patience(patience)).ok()?
        }
        35 => sim.set_locked(cell(5, 4), random.below(3) == 0).ok()?,
        36 => sim.set_keys(agent, Keys::key(random.below(2))).ok()?,
        29 | 30 => {
            let job = Job::new(DIG, place).priority(priority).lasting(patience);
            ledger.jobs.insert(sim.post_job(job).ok()?, None);
        }
        _ => {
            let kind = [PUPPET, WORKER, PORTER, PORTER, BUNGLER][number as usize % 5];
            sim.create(AgentSpec::new(agent, kind).at(place).speeds(12.0, 12.0)).ok()?;
        }
    }
    Some(())
}

/// What it does depends on the seed and the tick alone, so a tick can be played again.
fn play_tick(sim: &mut Sim, ledger: &mut Ledger, seed: u64) {
    meddle(sim, ledger, &mut Random::new(seed, [sim.ticks()]));
    for Event { agent, kind, tick, .. } in run(sim, 1) {
        match kind {
            EventKind::Item { item, change, .. } => {
                let before = match change {
                    ItemChange::Made | ItemChange::PickedUp => {
                        ledger.items.insert(item, Some(agent))
                    }
                    ItemChange::PutDown(_) => ledger.items.insert(item, None),
                    _ => ledger.items.remove(&item),
                };
                let is_possible = match change {
                    ItemChange::Made => before.is_none(),
                    ItemChange::PickedUp => before.is_some(),
                    _ => before == Some(Some(agent)),
                };
                assert!(is_possible, "seed {seed}, tick {tick}: {kind:?} after {before:?}");
                ledger.seen.insert(format!("{change:?}").chars().take(4).collect());
            }
            EventKind::Job { job, change, .. } => {
                let before = match change {
                    JobChange::Taken => ledger.jobs.insert(job, Some(agent)),
                    JobChange::Returned => ledger.jobs.insert(job, None),
                    _ => ledger.jobs.remove(&job),
                };
                let expected = (change != JobChange::Taken).then_some(agent);
                assert_eq!(before, Some(expected), "seed {seed}, tick {tick}: {kind:?}");
                ledger.seen.insert(format!("{change:?}"));
            }
            _ => {}
        }
    }
    check(sim, ledger, &format!("seed {seed}, tick {}", sim.ticks()));
}

/// Each item of the ledger is found exactly once, by looking at the ground and into all hands.
fn check(sim: &Sim, ledger: &Ledger, when: &str) {
    let mut found = Vec::new();
    for item in sim.items_near(cell(0, 0), u32::MAX) {
        assert!(sim.map().grid().is_open(item.cell), "{when}: {item:?} is in a wall");
        found.push((item.id, None));
    }
    for agent in sim.agents().filter(|agent| agent.cell.is_some()) {
        found.extend(sim.carried_by(agent.id).unwrap().map(|item| (item.id, Some(agent.id))));
    }
    found.sort_unstable();
    assert_eq!(found, Vec::from_iter(ledger.items.clone()), "{when}");
    assert_eq!(sim.item_totals().present, found.len() as u64, "{when}");
    assert_eq!(BTreeMap::from_iter(sim.jobs().map(|it| (it.id, it.worker))), ledger.jobs, "{when}");
}

pub fn busy_yard() -> Sim {
    let (mut sim, mut ledger) = (new_yard(), Ledger::default());
    (0..400).for_each(|_| play_tick(&mut sim, &mut ledger, 1));
    sim
}

/// Returns the hash of every tenth tick. With `goes_back`, it begins each stretch from a restored
/// snapshot or a loaded save.
fn play(seed: u64, goes_back: bool) -> Vec<u64> {
    let (mut sim, mut ledger, mut hashes) = (new_yard(), Ledger::default(), Vec::new());
    for stretch in 0..30 {
        if goes_back && stretch % 2 == 0 {
            let (snapshot, mut other) = (sim.snapshot(), ledger.clone());
            (0..10).for_each(|_| play_tick(&mut sim, &mut other, seed + 1000));
            sim.restore(&snapshot).unwrap();
        } else if goes_back {
            sim = Sim::load(sim.rules().clone(), &saved(&sim)[..]).unwrap();
        }
        for _ in 0..37 {
            play_tick(&mut sim, &mut ledger, seed);
            hashes.extend(sim.ticks().is_multiple_of(10).then(|| sim.state_hash()));
        }
    }
    assert_eq!(ledger.seen.len(), 7, "seed {seed} saw only {:?}", ledger.seen);
    hashes
}

/// For a longer search, set `THRONG_SEEDS` to a number of games.
#[test]
fn nothing_is_lost_or_doubled_and_threads_rollbacks_and_saves_change_nothing() {
    let pools = [1, 3].map(|it| rayon::ThreadPoolBuilder::new().num_threads(it).build().unwrap());
    for seed in 0..std::env::var("THRONG_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let straight = pools[0].install(|| play(seed, false));
        assert!(straight == pools[1].install(|| play(seed, true)), "seed {seed} diverged");
    }
}
