//! A player's orders.

mod common;

use common::{on_threads, run};
use npc_sim::{Activity, Agent, OrderError, Simulation, Wander, town_map};
use throng_nav::{Cell, Grid, NavMap};

fn lone_walker() -> Simulation {
    let field = NavMap::new(Grid::from_fn(30, 30, |_| true).unwrap());
    Simulation::wander(field, Wander { agents: 1, seed: 4, radius: 6 }).unwrap()
}

fn first(simulation: &Simulation) -> Agent {
    simulation.agents().next().unwrap()
}

#[test]
fn an_order_at_any_moment_takes_the_agent_to_its_goal_without_a_jump() {
    let goal = Cell::new(29, 0);
    for wait in 0..40 {
        let mut simulation = lone_walker();
        run(&mut simulation, wait);
        simulation.order(0, goal).unwrap();
        run(&mut simulation, 2);
        let plans = simulation.counters().plans;
        for _ in 0..500 {
            let before = first(&simulation);
            if before.activity != (Activity::Walk { goal }) {
                break;
            }
            simulation.tick();
            let moved = first(&simulation).drawn_position.distance(before.drawn_position);
            assert!(moved > 0.0 && moved < 0.1001, "it moved {moved} cells after {wait} ticks");
        }
        assert_eq!((first(&simulation).cell, simulation.counters().plans), (goal, plans));

        run(&mut simulation, 20);
        assert_ne!(first(&simulation).cell, goal, "it did not go back to wandering");
    }
}

#[test]
fn the_order_given_last_wins() {
    for gap in [0, 1, 2, 15] {
        let mut simulation = lone_walker();
        simulation.order(0, Cell::new(0, 0)).unwrap();
        run(&mut simulation, gap);
        let goal = Cell::new(29, 29);
        simulation.order(0, goal).unwrap();
        run(&mut simulation, 5);
        assert_eq!(first(&simulation).activity, Activity::Walk { goal }, "{gap} ticks apart");
    }
}

#[test]
fn a_refused_order_says_why_and_changes_nothing() {
    let map = NavMap::new(Grid::from_fn(3, 1, |cell| cell.x != 1).unwrap());
    let mut simulation = Simulation::wander(map, Wander { agents: 1, seed: 1, radius: 1 }).unwrap();
    let (hash, here) = (simulation.state_hash(), first(&simulation).cell);
    let [wall, outside, beyond] = [1, 3, 2 - here.x].map(|x| Cell::new(x, 0));

    assert_eq!(simulation.order(1, here), Err(OrderError::UnknownAgent(1)));
    assert_eq!(simulation.order(0, wall), Err(OrderError::Blocked(wall)));
    assert_eq!(simulation.order(0, outside), Err(OrderError::Blocked(outside)));
    assert_eq!(simulation.order(0, beyond), Err(OrderError::Unreachable(beyond)));
    assert_eq!(simulation.state_hash(), hash);

    simulation.order(0, here).unwrap();
    run(&mut simulation, 2);
    assert_eq!(simulation.counters().arrivals, 1);
}

#[test]
fn orders_have_the_same_effect_on_any_number_of_threads() {
    let hash = || {
        let settings = Wander { agents: 3000, seed: 2, radius: 3 };
        let mut simulation = Simulation::wander(town_map(), settings).unwrap();
        for tick in 0..40 {
            for order in 0..30 {
                let agent = (u32::from(tick) * 7 + u32::from(order / 2) * 199) % 3000;
                simulation.order(agent, Cell::new(order % 6, tick * 5)).unwrap();
            }
            simulation.tick();
        }
        simulation.state_hash()
    };
    assert_eq!(on_threads(4, hash), on_threads(1, hash));
}
