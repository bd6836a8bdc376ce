//! Whom and what agents see.

use std::time::Duration;

use npc_sim::nav::{Cell, Direction, Door, Floor, Grid};
use npc_sim::*;

use crate::clinic::*;

fn numbers(agents: impl Iterator<Item = Agent<Notes>>) -> Vec<u32> {
    agents.map(|agent| number(agent.id)).collect()
}

#[test]
fn an_agent_sees_by_range_cone_and_walls_the_nearest_first() {
    let map = grid(&["............", "............", ".....#......", "............"]);
    let (far, near, hidden, behind, too_far) = ((8, 0), (3, 1), (6, 2), (0, 2), (11, 0));
    let mut sim = puppets(map, Settings::default(), &[(2, 2), far, near, hidden, behind, too_far]);
    let seen_by = |sim: &Sim, sight| numbers(sim.agents_seen_by(id(0), sight).unwrap());
    assert_eq!(seen_by(&sim, EYES), [2, 1]);
    assert_eq!(seen_by(&sim, Sight::new(99)), [2, 4, 1, 5]);
    assert!(
        sim.explain(id(0)).unwrap().contains(&format!("within 8 cells: {} and 2 more.", id(2)))
    );

    sim.set_open(Cell::new(5, 2), true).unwrap();
    sim.withdraw(id(2)).unwrap();
    assert_eq!(seen_by(&sim, EYES), [3, 1]);
    assert_eq!(sim.sees(id(2), EYES, Cell::new(3, 1)), Err(Error::NotOnMap(id(2))));
    assert_eq!(sim.sees(id(0), Sight::new(99), Cell::new(12, 2)), Ok(false));

    sim.order(id(0), Request::go_to(Cell::new(1, 2))).unwrap();
    run(&mut sim, 20);
    assert_eq!((sim.agent(id(0)).unwrap().facing, seen_by(&sim, EYES)), (Direction::West, vec![4]));
}

#[test]
fn sensors_and_the_game_see_the_same_and_sight_is_mutual() {
    const SIDE: u32 = 16;
    let mut sightings = 0;
    for seed in 0..4 {
        let random = &mut Random::new(seed, []);
        let map = Grid::from_fn(SIDE, SIDE, |_| random.below(6) > 0).unwrap();
        let mut settings = Settings::default();
        settings.sensing_period = 1;
        let mut sim = puppets(map, settings, &[]);
        let mut any_cell =
            |sim: &Sim| sim.map().nth_open_cell(random.below(sim.map().open_count())).unwrap();
        for watcher in 0..20 {
            let [start, goal, bed, pill] = [(); 4].map(|()| any_cell(&sim));
            add(&mut sim, watcher, WATCHER, (start.x, start.y));
            sim.order(id(watcher), Request::go_to(goal)).unwrap();
            sim.add_site(Site::new(BED, bed)).unwrap();
            sim.add_item(PILL, pill).unwrap();
        }
        for _ in 0..5 {
            run(&mut sim, 11);
            let expected = Vec::from_iter(sim.agents().map(|agent| view_of(&sim, &agent)));
            // Sensors run before the tick's steps.
            run(&mut sim, 1);
            assert_eq!(Vec::from_iter(sim.agents().map(|agent| agent.facts.seen)), expected);
            sightings += expected.iter().filter(|seen| !seen.contains(&0)).count();
        }
    }
    assert!(sightings > 100, "{sightings}");
}

/// What the watcher's sensor should find. It checks the facade's calls against each other on the way.
fn view_of(sim: &Sim, watcher: &Agent<Notes>) -> [u64; 4] {
    let (me, here) = (watcher.id, watcher.cell.unwrap());
    let field = Vec::from_iter(sim.cells_seen_by(me, EYES).unwrap());
    let others =
        || sim.agents().filter(|it| it.id != me).map(|it| (number(it.id), it.cell.unwrap()));
    for (_, there) in others() {
        assert_eq!(sim.line_of_sight(here, there), sim.line_of_sight(there, here));
        assert_eq!(sim.sees(me, EYES, there), Ok(field.contains(&there)));
    }
    let agents = bits(others().filter(|it| field.contains(&it.1)).map(|it| it.0));
    assert_eq!(bits(numbers(sim.agents_seen_by(me, EYES).unwrap()).into_iter()), agents);
    let sites = bits(sim.sites().filter(|it| field.contains(&it.1.cell)).map(|it| it.0.index()));
    assert_eq!(bits(sim.sites_seen_by(me, EYES).unwrap().map(|it| it.0.index())), sites);
    let column = |item: Item| u32::from(item.cell.x);
    let items = bits(sim.items().filter(|it| field.contains(&it.cell)).map(column));
    assert_eq!(bits(sim.items_seen_by(me, EYES).unwrap().map(column)), items);
    let neighbours = numbers(sim.agents_visible_from(here, 4).filter(|it| it.id != me));
    [agents, bits(neighbours.into_iter()), sites, items]
}

#[test]
fn nearness_can_respect_walls() {
    let mut sim =
        puppets(grid(&["..#..", "..#..", "....."]), Settings::default(), &[(1, 0), (3, 0)]);
    assert_eq!(numbers(sim.agents_near(Cell::new(1, 0), 3)), [0, 1]);
    assert_eq!(numbers(sim.agents_visible_from(Cell::new(1, 0), 3)), [0]);

    sim.add_site(Site::new(SiteKind::SEAT, Cell::new(4, 0))).unwrap();
    let sit = Request::sit(SiteChoice::AnyVisible(SiteKind::SEAT, 9), Duration::ZERO);
    let [hidden, visible] = [0, 1].map(|it| sim.order(id(it), sit.clone()).unwrap());
    let events = run(&mut sim, 30);
    assert_eq!(ends(&events), [(hidden, failed(Failure::NoSite)), (visible, Outcome::Succeeded)]);
}

#[test]
fn a_door_hides_what_is_behind_it_except_while_it_stands_open() {
    with_both_bodies(|mut settings| {
        settings.sensing_period = 1;
        let mut sim =
            puppets(grid(&["...#...", ".......", "...#..."]), settings, &[(6, 1), (2, 0)]);
        add(&mut sim, 2, WATCHER, (0, 1));
        sim.set_door(Cell::new(3, 1), Door::new()).unwrap();
        sim.order(id(1), Request::go_to(Cell::new(4, 0))).unwrap();
        let mut phases = Vec::new();
        for _ in 0..120 {
            run(&mut sim, 1);
            let is_seen = numbers(sim.agents_seen_by(id(2), EYES).unwrap()).contains(&0);
            assert_eq!(is_seen, sim.open_doors().count() == 1);
            phases.push(sim.agent(id(2)).unwrap().facts.seen[0] & 1 == 1);
        }
        phases.dedup();
        assert_eq!(phases, [false, true, false]);
    });
}

#[test]
fn nobody_sees_another_floor_even_across_open_ground() {
    let mut sim = puppets(grid(&["......"]), Settings::default(), &[(0, 0), (2, 0), (3, 0)]);
    let floor = |(name, x)| Floor::new(name, Cell::new(x, 0), Cell::new(x + 2, 0));
    sim.set_floors([("ground", 0), ("first", 3)].map(floor).into()).unwrap();
    assert_eq!(numbers(sim.agents_seen_by(id(0), EYES).unwrap()), [1]);
    assert_eq!(sim.cells_seen_by(id(0), EYES).unwrap().count(), 3);
}
