//! Random walks and edits in a house of three floors, with snapshots, saves and threads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use npc_sim::nav::Cell;
use npc_sim::*;

use crate::harness::*;
use crate::house::*;

const ROWS: [&str; 7] = [
    "....#....#....#....#.........",
    "....S....#....D....#.........",
    "....#....#....#....#.........",
    "#D####S########S#D######S####",
    ".........#.........#....#....",
    ".........#.........#....D....",
    ".........#.........#.........",
];
const AGENTS: u32 = 24;

fn any_cell(random: &mut Random) -> Cell {
    cell(random.below(29) as u16, random.below(7) as u16)
}

fn any_keys(random: &mut Random) -> Keys {
    [Keys::NONE, STAFF, STAFF, Keys::key(1)][random.below(4) as usize]
}

fn busy_house(ghosts: AgentKinds) -> Sim {
    let mut sim = house(&ROWS, ghosts);
    sim.add_link(Link::lift([cell(1, 5), cell(11, 5), cell(21, 5)]).capacity(2)).unwrap();
    sim.add_link(Link::stairs(cell(7, 1), cell(17, 1)).one_way()).unwrap();
    sim.add_link(Link::ladder(cell(12, 1), cell(26, 1)).for_keys(STAFF)).unwrap();
    for exit in [cell(0, 0), cell(28, 6)] {
        sim.add_site(Site::new(SiteKind::EXIT, exit)).unwrap();
    }
    let random = &mut Random::new(0, [0]);
    for number in 0..AGENTS {
        let at = sim.map().nth_open_cell(number * 6).unwrap();
        add(&mut sim, at, any_keys(random));
        sim.set_speeds(id(number), [2.0, 6.0, 9.0, 70.0][number as usize % 4], 80.0).unwrap();
    }
    sim
}

/// Does something that follows from the seed and the tick. A call may be refused.
fn meddle(sim: &mut Sim, seed: u64) {
    let random = &mut Random::new(seed, [sim.ticks()]);
    let (who, other, place) =
        (id(random.below(AGENTS)), id(random.below(AGENTS)), any_cell(random));
    let door = sim.map().doors().nth(random.below(12) as usize).map_or(place, |it| it.0);
    let link =
        sim.map().links().nth(random.below(6) as usize).map(|(id, link)| (id, link.stops[0]));
    let _ = match (random.below(60), link) {
        (0, _) => sim.set_open(place, random.below(2) == 0),
        (1, Some((_, stop))) => sim.set_open(stop, random.below(3) > 0),
        (2 | 3, _) => sim.set_locked(door, random.below(3) == 0),
        (4, _) => sim
            .set_door(door, Door::new().for_keys(any_keys(random)).opening(random.below(3) as u8)),
        (5, _) if random.below(3) == 0 => sim.remove_door(door),
        (6, Some((link, _))) => sim.set_link_locked(link, random.below(3) == 0),
        (7, Some((link, _))) if random.below(3) == 0 => sim.remove_link(link),
        (8, None) => sim.add_link(Link::stairs(place, any_cell(random)).capacity(2)).map(drop),
        (9 | 10, _) => sim.set_keys(who, any_keys(random)),
        (11, _) => sim.teleport(who, place),
        (12, _) => sim.withdraw(who).or_else(|_| sim.place(who, place)),
        (13..=15, _) => sim.cancel_orders(who),
        (16..=18, _) => sim.order(who, Request::go_to(Destination::Agent(other))).map(drop),
        (19..=22, _) => {
            sim.order(who, Request::go_to(Destination::Nearest(SiteKind::EXIT))).map(drop)
        }
        (23..=45, _) => sim.order(who, Request::go_to(place)).map(drop),
        _ => Ok(()),
    };
}

/// Returns how many agents were on links in all ticks together.
fn play_until(sim: &mut Sim, tick: u64, seed: u64) -> usize {
    let mut riders = 0;
    while sim.ticks() < tick {
        meddle(sim, seed);
        play(sim, 1);
        riders += sim.agents().filter(|agent| agent.link.is_some()).count();
    }
    riders
}

fn saved(sim: &Sim) -> Vec<u8> {
    let mut bytes = Vec::new();
    sim.save(&mut bytes).unwrap();
    bytes
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("THRONG_SEEDS").map_or(3, |count| count.parse().unwrap())
}

#[test]
fn rollbacks_reloads_and_threads_change_nothing_and_every_order_ends() {
    for_both(|ghosts| {
        for seed in seeds() {
            println!("seed {seed}");
            let mut straight = busy_house(ghosts);
            assert!(on_threads(1, || play_until(&mut straight, 400, seed)) > 100);

            let mut sim = busy_house(ghosts);
            on_threads(3, || {
                for tick in (10..=400).step_by(10) {
                    let snapshot = sim.snapshot();
                    play_until(&mut sim, tick - 5, seed + 1000);
                    sim.restore(&snapshot).unwrap();
                    play_until(&mut sim, tick - 1, seed);
                    meddle(&mut sim, seed);
                    if tick % 20 == 0 {
                        sim = Sim::load(rules(), &saved(&sim)[..]).unwrap();
                    }
                    play(&mut sim, 1);
                }
            });
            assert_eq!(sim.state_hash(), straight.state_hash());

            let is_busy = |sim: &Sim| {
                sim.agents().any(|it| it.link.is_some() || sim.intents(it.id).unwrap().count() > 0)
            };
            while is_busy(&sim) {
                let explain = |it: Agent<_>| {
                    sim.intents(it.id).unwrap().next().map(|_| sim.explain(it.id).unwrap())
                };
                assert!(
                    sim.ticks() < 8000,
                    "{}",
                    String::from_iter(sim.agents().filter_map(explain))
                );
                run(&mut sim, 20);
                check(&sim);
            }
        }
    });
}

#[test]
fn a_damaged_save_is_refused_or_plays_on() {
    const HEADER_BYTES: usize = 24;
    for_both(|ghosts| {
        let mut sim = busy_house(ghosts);
        play_until(&mut sim, 90, 1);
        assert!(sim.agents().any(|agent| agent.link.is_some()));
        let whole = saved(&sim);
        let trials = (0..50 * seeds().end).filter(|&trial| {
            let (mut save, random) = (whole.clone(), &mut Random::new(2, [trial]));
            let (body, checksum) = save[HEADER_BYTES..].split_last_chunk_mut().unwrap();
            body[random.below(body.len() as u32) as usize] ^= 1 << random.below(7);
            *checksum = crc32fast::hash(body).to_le_bytes();
            let play_on = |mut sim: Sim| {
                for _ in 0..12 {
                    meddle(&mut sim, 3);
                    sim.tick();
                    sim.fill_instances(0.5, &mut Vec::new());
                }
            };
            catch_unwind(AssertUnwindSafe(|| Sim::load(rules(), &save[..]).map(play_on).is_ok()))
                .is_err()
        });
        assert_eq!(Vec::from_iter(trials), [0; 0], "these trials panicked");
    });
}
