//! Coarse routes lead to their goals, by nearly the cheapest way.

use throng_nav::{Atlas, Cell, Link, NavMap, NoPath, PathFinder, Route, RouteSearch};

use crate::common::{Random, map_from_fn};
use crate::estate::{estate, keys};

fn route(atlas: &mut Atlas, map: &NavMap, start: Cell, goal: Cell) -> Result<Route, NoPath> {
    RouteSearch::new(start, goal).advance(atlas, map, u32::MAX).map(Option::unwrap)
}

/// Follows `route` in stages, and returns what that cost.
fn walk(map: &NavMap, mut route: Route, mut here: Cell) -> u64 {
    let (mut finder, mut cost) = (PathFinder::default(), 0);
    while here != route.goal() {
        let path = finder.find(map, here, route.aim(map, here)).unwrap();
        let end = cost + route.follow(path.cost()).expect("the route is true");
        for (legs, hop) in path.sections() {
            let steps =
                legs.iter().flat_map(|it| std::iter::repeat_n(it.direction, it.steps.into()));
            for step in steps {
                if cost < end {
                    cost += u64::from(map.grid().step_cost(here, step));
                    here = here.step(step);
                }
            }
            if let Some(hop) = hop.filter(|_| cost < end) {
                (here, cost) = (hop.to, cost + u64::from(hop.cost));
            }
        }
    }
    cost
}

fn rubble(width: u16, height: u16, seed: u64) -> NavMap {
    let mut random = Random(seed);
    map_from_fn(width, height, |cell| cell.x % (width - 1) == 0 || random.below(10) > 0)
}

#[test]
fn a_walk_by_a_route_is_within_three_percent_and_a_known_map_makes_routes_cheap() {
    let (map, mut random, mut atlas) = (rubble(900, 256, 1), Random(2), Atlas::new());
    let mut finder = PathFinder::default();
    for _ in 0..5 {
        let (start, goal) = (Cell::new(0, random.below(256)), Cell::new(899, random.below(256)));
        let least = finder.find(&map, start, goal).unwrap().cost();
        let cost = walk(&map, route(&mut atlas, &map, start, goal).unwrap(), start);
        assert!((least..=least * 103 / 100).contains(&cost), "{cost} for {least}");

        let mut again = RouteSearch::new(start, goal);
        again.advance(&mut atlas, &map, u32::MAX).unwrap();
        assert!(again.work() * 5 < finder.work(), "{} and {}", again.work(), finder.work());
    }
}

#[test]
fn there_is_a_true_route_wherever_there_is_a_path_over_doors_links_and_costs() {
    let (mut finder, mut found) = (PathFinder::default(), 0);
    for seed in 0..50 {
        let (map, mut random, mut atlas) = (estate(seed), Random(seed), Atlas::new());
        let view = map.view(keys(&mut random));
        for _ in 0..4 {
            let (start, goal) = (random.cell(map.grid()), random.cell(map.grid()));
            let least = finder.find(view, start, goal).map(|path| path.cost());
            let route = route(&mut atlas, view, start, goal);
            assert_eq!(route.as_ref().err(), least.as_ref().err(), "seed {seed}");
            let (Ok(route), Ok(least)) = (route, least) else { continue };
            let promised = route.cost();
            assert!(promised < u64::MAX, "seed {seed}");
            assert!((least..=promised).contains(&walk(view, route, start)), "seed {seed}");
            found += 1;
        }
    }
    assert!(found > 60, "{found}");
}

#[test]
fn routes_follow_a_gap_that_closes_or_opens_and_a_link_that_comes_or_goes() {
    let (near_gap, start, goal) = (Cell::new(100, 10), Cell::new(0, 10), Cell::new(199, 10));
    let mut map = map_from_fn(200, 256, |cell| cell.x != 100 || cell == near_gap || cell.y == 250);
    let mut atlas = Atlas::new();
    let cells =
        |atlas: &mut Atlas, map: &NavMap| route(atlas, map, start, goal).unwrap().cost() / 2378;
    for is_open in [true, false, true, false] {
        map.set_open(near_gap, is_open).unwrap();
        atlas.note_edit(&map, near_gap);
        assert_eq!(cells(&mut atlas, &map) < 300, is_open);
    }
    let stops = [Cell::new(80, 20), Cell::new(150, 20)];
    let link = map.add_link(Link::lift(stops)).unwrap();
    stops.iter().for_each(|&stop| atlas.note_edit(&map, stop));
    assert!(cells(&mut atlas, &map) < 200);
    _ = map.remove_link(link).unwrap();
    stops.iter().for_each(|&stop| atlas.note_edit(&map, stop));
    assert!(cells(&mut atlas, &map) > 500);
}

#[cfg(feature = "serde")]
#[test]
fn a_loaded_route_search_goes_on_as_the_original_and_a_damaged_one_is_harmless() {
    use crate::exact::hash_of;
    type State = (RouteSearch, Atlas);
    let (mut map, mut random) = (rubble(330, 130, 3), Random(4));
    let mut original: State =
        (RouteSearch::new(Cell::new(0, 5), Cell::new(329, 120)), Atlas::new());
    let mut routes = 0;
    for _ in 0..40 {
        let cell = Cell::new(1 + random.below(328), random.below(130));
        map.set_open(cell, !map.grid().is_open(cell)).unwrap();
        original.1.note_edit(&map, cell);
        let mut bytes = postcard::to_stdvec(&original).unwrap();
        let mut copy: State = postcard::from_bytes(&bytes).unwrap();
        let spot = random.bits() as usize % bytes.len();
        bytes[spot] ^= 1 << random.below(8);
        if let Ok((mut search, mut atlas)) = postcard::from_bytes::<State>(&bytes) {
            assert!(!matches!(search.advance(&mut atlas, &map, u32::MAX), Ok(None)));
        }

        let [first, second] = [&mut original, &mut copy].map(|(search, atlas)| {
            let route = search.advance(atlas, &map, 600).unwrap();
            assert!(search.work() <= 600);
            (route.is_some(), search.work(), hash_of(&(route, search, atlas)))
        });
        assert_eq!(first, second);
        routes += usize::from(first.0);
    }
    assert!((2..30).contains(&routes), "{routes}");
}
