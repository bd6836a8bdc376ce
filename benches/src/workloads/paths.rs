//! Shortest paths on the Moving AI maps, against A* of the `pathfinding` crate.

use std::error::Error;

use throng_nav::{Grid, NavMap, PathFinder, ScenarioRow, parse_grid, parse_scenario};

use super::data;
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side, checksum};

pub(super) const PATHFINDING: Engine = Engine::Other("pathfinding");
const MAPS: [&str; 6] =
    ["arena2", "brc202d", "Aftershock", "Berlin_0_256", "32room_000", "maze512-32-0"];
/// The queries taken from each scenario.
pub(super) const SAMPLE: usize = 32;

/// A map for tests, with two walls. The lengths follow from counting the steps.
const YARD: &[u8] = b"type octile\nheight 3\nwidth 7\nmap\n..@....\n..@.@..\n....@..\n";
const YARD_QUERIES: &[u8] = b"version 1
0 yard 7 3 0 0 1 1 1.4142
1 yard 7 3 0 0 3 0 6.4142
2 yard 7 3 0 0 6 2 10.8284
";

/// The queries, and the lengths that a step found for them.
struct Queries {
    rows: Vec<ScenarioRow>,
    lengths: Vec<f64>,
}

impl Queries {
    fn answer(&mut self, length: impl FnMut(&ScenarioRow) -> f64) {
        self.lengths.clear();
        self.lengths.extend(self.rows.iter().map(length));
    }

    /// Lengths count as the published ones when they are as close as those are precise.
    fn checksum(&self) -> u64 {
        checksum::sequence(self.rows.iter().zip(&self.lengths).map(|(row, &length)| {
            let is_optimal = (length - row.optimal_length).abs() <= 0.01;
            if is_optimal { row.optimal_length } else { length }.to_bits()
        }))
    }
}

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let row = |&map: &&'static str| {
        Row::new(format!("Path queries: {map}"), (SAMPLE, "query"), move || {
            load(map, scale).map(|(grid, rows)| contest(grid, &rows))
        })
        .against(&[PATHFINDING])
        .in_mean("Path queries: geometric mean")
    };
    maps(scale).iter().map(row).collect()
}

pub(super) fn maps(scale: Scale) -> &'static [&'static str] {
    if scale == Scale::Full { &MAPS } else { &["yard"] }
}

/// The map and its `SAMPLE` queries.
pub(super) fn load(map: &str, scale: Scale) -> Result<(Grid, Vec<ScenarioRow>), Box<dyn Error>> {
    let (grid, scenario) = match scale {
        Scale::Full => (data::map(map)?, data::scenario(map)?),
        Scale::Small => (parse_grid(YARD, map)?, parse_scenario(YARD_QUERIES, map)?),
    };
    Ok((grid, sample(scenario).ok_or(format!("{map} has no queries"))?))
}

/// The middle row of each of `SAMPLE` equal parts, from the shortest bucket to the longest.
fn sample(mut rows: Vec<ScenarioRow>) -> Option<Vec<ScenarioRow>> {
    rows.sort_by_key(|row| row.bucket);
    (0..SAMPLE).map(|part| rows.get((2 * part + 1) * rows.len() / (2 * SAMPLE)).cloned()).collect()
}

fn contest(grid: Grid, rows: &[ScenarioRow]) -> Contest {
    let published = Ways::new()
        .way("published", |(), queries: &mut Queries| queries.answer(|row| row.optimal_length));
    let map = NavMap::new(grid);
    let mut finder = PathFinder::new(&map);
    let find = Ways::new().way("PathFinder", move |map: &mut NavMap, queries: &mut Queries| {
        queries.answer(|row| finder.find(map, row.start, row.goal).map_or(0.0, |it| it.length()))
    });
    Contest {
        reference: side(Engine::Other("the scenario"), published, (), rows),
        sides: vec![
            #[cfg(feature = "nav-peers")]
            astar_side(map.grid(), rows),
            side(Engine::Throng, find, map, rows),
        ],
    }
}

#[cfg(feature = "nav-peers")]
fn astar_side(grid: &Grid, rows: &[ScenarioRow]) -> Side {
    use super::astar::Map;
    let ways = Ways::new().way("astar", |map: &mut Map, queries: &mut Queries| {
        queries.answer(|row| map.length(row.start, row.goal))
    });
    side(PATHFINDING, ways, Map::new(grid), rows)
}

fn side<Map: 'static>(
    engine: Engine,
    ways: Ways<Map, Queries>,
    map: Map,
    rows: &[ScenarioRow],
) -> Side {
    let queries = Queries { rows: rows.to_vec(), lengths: Vec::new() };
    Side::new(engine, ways, map, queries, |_, queries| queries.checksum())
}
