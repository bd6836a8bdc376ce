//! A save of the first release, which every later one must open. Never write the fixture anew.
//!
//! It holds six agents after 75 ticks, and three orders: one under way, one that is an intent
//! without legs yet, and one that is still a request.

use npc_sim::{Activity, Scenario, Simulation, Wander};
use throng_nav::{Cell, Grid};

const SAVE: &[u8] = include_bytes!("fixtures/wander-v1.save");

#[test]
fn it_opens_with_its_map_settings_and_agents() {
    let simulation = Simulation::load(SAVE).unwrap();
    let rows = ["..........#.", ".##..#....##", ".#...#..#...", ".#..........", "....###....."];
    let is_open = |cell: Cell| rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)] == b'.';
    assert_eq!(simulation.map().grid(), &Grid::from_fn(12, 5, is_open).unwrap());
    assert_eq!(simulation.scenario(), Scenario::Wander(Wander { agents: 6, seed: 42, radius: 3 }));

    let counters = simulation.counters();
    assert_eq!((simulation.world().tick(), counters.arrivals, counters.orders), (75, 12, 3));
    let agents: Vec<_> = simulation.agents().collect();
    let cells: Vec<_> = agents.iter().map(|agent| (agent.cell.x, agent.cell.y)).collect();
    assert_eq!(cells, [(2, 0), (6, 0), (3, 0), (4, 2), (4, 3), (8, 0)]);
    assert_eq!(agents[0].activity, Activity::Walk { goal: Cell::new(11, 4) });
    assert!(agents[0].drawn_position.distance([2.9, 0.5].into()) < 1e-4);
}

#[test]
fn it_continues_and_its_three_orders_are_carried_out() {
    let mut simulation = Simulation::load(SAVE).unwrap();
    let goals = [Cell::new(11, 4), Cell::new(0, 0), Cell::new(2, 2)];
    let mut arrived = [false; 3];
    for tick in 1..=200 {
        simulation.tick();
        for ((agent, goal), arrived) in simulation.agents().zip(goals).zip(&mut arrived) {
            *arrived |= agent.cell == goal;
            let is_on_its_way = agent.activity == Activity::Walk { goal };
            assert!(tick < 2 || *arrived || is_on_its_way, "{agent:?} after {tick} ticks");
        }
    }
    assert_eq!(arrived, [true; 3]);
    assert!(simulation.counters().arrivals > 30);
}

#[test]
fn with_any_byte_changed_and_the_checksum_mended_it_is_refused_or_runs() {
    const HEADER_BYTES: usize = 24;
    let contents = HEADER_BYTES..SAVE.len() - size_of::<u32>();
    let (mut refused, mut ran) = (0, 0);
    for index in contents.clone() {
        let mut save = SAVE.to_vec();
        save[index] ^= 1 << (index % 3);
        let checksum = crc32fast::hash(&save[contents.clone()]);
        save[contents.end..].copy_from_slice(&checksum.to_le_bytes());
        let Ok(mut simulation) = Simulation::load(&save[..]) else {
            refused += 1;
            continue;
        };
        for _ in 0..12 {
            simulation.tick();
        }
        let grid = simulation.map().grid();
        assert!(simulation.agents().all(|agent| grid.is_open(agent.cell)), "byte {index}");
        ran += 1;
    }
    assert!(refused > 50 && ran > 50, "{refused} were refused, and {ran} ran");
}
