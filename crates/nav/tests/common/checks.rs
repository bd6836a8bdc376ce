//! Comparing a map's answers with the plain ones.

use std::collections::HashSet;

use throng_nav::{Cell, Leg, NavMap, NoPath, PathFinder};

use super::{cells, dijkstra, entry_cost, flood_fill, index, is_legal_step};

/// Compares the paths from the open cell `start` with Dijkstra's costs, and walks them.
pub fn check_paths(map: &NavMap, start: Cell, goals: impl Iterator<Item = Cell>, case: &str) {
    let grid = map.grid();
    let costs = dijkstra(grid, start);
    let mut finder = PathFinder::new(map);
    for goal in goals {
        let expected = if grid.is_open(goal) {
            costs[index(grid, goal)].ok_or(NoPath::Unreachable)
        } else {
            Err(NoPath::Blocked)
        };
        let found = finder.find(map, start, goal);
        let case = format!("{case}, {start} to {goal}: {found:?}");
        assert_eq!(found.map(|path| path.cost()), expected, "{case}");
        let Ok(path) = found else { continue };

        let (mut cell, mut cost, mut length, mut previous) = (start, 0, 0.0, None);
        for leg in path.legs() {
            assert!(leg.steps > 0, "an empty leg in {case}");
            assert_ne!(previous.replace(leg.direction), Some(leg.direction), "{case}");
            let (dx, dy) = leg.direction.offset();
            for _ in 0..leg.steps {
                assert!(is_legal_step(grid, cell, leg.direction), "at {cell} in {case}");
                cell = cell.step(leg.direction);
                cost += entry_cost(grid, cell, leg.direction);
                length += f64::from(dx).hypot(dy.into());
            }
        }
        assert_eq!((cell, cost), (goal, path.cost()), "{case}");
        assert!((path.length() - length).abs() < 1e-6, "{case}");
    }
}

/// Compares the goal nearest to the open cell `start` with Dijkstra's, and checks the limit on work.
pub fn check_nearest(map: &NavMap, start: Cell, goals: &[Cell]) {
    let (grid, mut finder) = (map.grid(), PathFinder::new(map));
    let costs = dijkstra(grid, start);
    let cost_of = |goal: &Cell| costs[index(grid, *goal)];
    let found = finder.find_nearest(map, start, goals, u32::MAX).map(Option::unwrap);
    let least = goals.iter().filter_map(cost_of).min().ok_or(NoPath::Unreachable);
    assert_eq!(found.map(|(_, path)| path.cost()), least, "{start} to {goals:?}");
    let Ok((nearest, path)) = found else { return };
    let walk =
        |from, &leg: &Leg| grid.is_clear(from, leg).then(|| from.advance(leg.direction, leg.steps));
    assert_eq!(path.legs().iter().try_fold(start, walk), Some(goals[nearest]));
    let needed = finder.work();
    for limit in [needed / 2, needed - 1, needed] {
        let found = finder.find_nearest(map, start, goals, limit).unwrap().map(|found| found.0);
        assert_eq!((found, finder.work()), ((limit == needed).then_some(nearest), limit));
    }
}

/// Compares labels, sizes and the count of regions with flood fills.
pub fn check_regions(map: &NavMap, case: &str) {
    let grid = map.grid();
    let mut is_filled = vec![false; cells(grid).count()];
    let mut regions = HashSet::new();
    for cell in cells(grid) {
        let region = map.region_of(cell);
        assert_eq!(region.is_some(), grid.is_open(cell), "{case}, {cell}");
        let Some(region) = region.filter(|_| !is_filled[index(grid, cell)]) else {
            continue;
        };
        assert!(regions.insert(region), "{case}: two regions share a label");
        let members = flood_fill(grid, cell);
        assert_eq!(map.regions().size(region) as usize, members.len(), "{case}");
        for member in members {
            assert_eq!(map.region_of(member), Some(region), "{case}, {member}");
            is_filled[index(grid, member)] = true;
        }
    }
    assert_eq!(map.regions().count() as usize, regions.len(), "{case}");
}
