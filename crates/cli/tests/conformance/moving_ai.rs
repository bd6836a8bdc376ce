//! Compares `throng paths` with the published answers of the Moving AI grid benchmarks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::f64::consts::SQRT_2;
use std::fs;
use std::path::Path;

use crate::{TOLERANCE, data_files, throng};

/// For each map that must be present, the number of rows whose published length no legal path has.
///
/// The scenario of `battleground` was made for terrain with cliffs between cells, which its map file
/// has as lines of `@`, one cell thick. Paths around those are up to 1.5 longer, and some rows even
/// begin or end on them.
const IMPOSSIBLE_ROWS: [(&str, usize); 11] = [
    ("32room_000", 0),
    ("Aftershock", 0),
    ("Berlin_0_256", 0),
    ("Paris_0_1024", 0),
    ("arena", 0),
    ("arena2", 0),
    ("battleground", 55),
    ("brc202d", 0),
    ("lak203d", 0),
    ("maze512-32-0", 0),
    ("random512-10-0", 0),
];

type Point = (i32, i32);

#[test]
fn every_answer_is_the_published_one_unless_no_legal_path_has_that_length() {
    let maps = data_files("movingai", "map");
    let found: BTreeMap<_, _> = maps
        .iter()
        .map(|map| (map.file_stem().unwrap().to_str().unwrap(), check_map(map)))
        .collect();
    let mut expected: BTreeMap<_, _> = found.keys().map(|&name| (name, 0)).collect();
    expected.extend(IMPOSSIBLE_ROWS);
    assert_eq!(found, expected, "a map is missing, or has another number of disagreeing rows");
}

/// Checks every row, and returns how many have a published length that is impossible.
fn check_map(map: &Path) -> usize {
    let (name, scenario) = (map.file_name().unwrap().display(), map.with_extension("map.scen"));
    let answers = throng(&[&"paths", &map, &scenario]);
    let (terrain, queries) = (Terrain::read(map), read_queries(&scenario));
    assert!(!queries.is_empty(), "{name} has no queries");
    assert_eq!(answers.lines().count(), queries.len(), "{name} needs an answer for each query");

    let (mut equal, mut unreachable, mut blocked, mut impossible) = (0, 0, 0, 0);
    for (&Query { line, start, goal, published }, answer) in queries.iter().zip(answers.lines()) {
        let row = format!("{name}.scen:{line}: {start:?} to {goal:?}");
        let (from, to) = (terrain.medium(start), terrain.medium(goal));
        if from.is_none() || to.is_none() {
            assert_eq!(answer, "blocked", "{row}");
            blocked += 1;
        } else if published == 0.0 && start != goal {
            assert_eq!(answer, "unreachable", "{row}");
            unreachable += 1;
        } else {
            let length: f64 = answer.parse().unwrap_or_else(|_| panic!("{row} is {answer}"));
            if (length - published).abs() <= TOLERANCE {
                equal += 1;
                continue;
            }
            let shortest = terrain.dijkstra(start, goal).unwrap_or(f64::INFINITY);
            let verdict =
                format!("{row}: published {published}, ours {answer}, Dijkstra {shortest:.4}");
            assert!((length - shortest).abs() < 1e-4 && published < shortest, "{verdict}");
            println!("  disagreement at {verdict}");
            impossible += 1;
        }
    }
    println!(
        "{name}: {} rows: {equal} equal, {unreachable} unreachable, {blocked} blocked, \
         {impossible} published shorter than any legal path",
        queries.len()
    );
    impossible
}

struct Query {
    line: usize,
    start: Point,
    goal: Point,
    published: f64,
}

fn read_queries(scenario: &Path) -> Vec<Query> {
    let text = fs::read_to_string(scenario).unwrap();
    let rows = text.lines().zip(1..).skip(1).filter(|(row, _)| !row.trim().is_empty());
    rows.map(|(row, line)| {
        let fields: Vec<_> = row.split_whitespace().collect();
        let [x, y, goal_x, goal_y, length] = fields.last_chunk().unwrap();
        let point = |x: &str, y: &str| (x.parse().unwrap(), y.parse().unwrap());
        let (start, goal) = (point(x, y), point(goal_x, goal_y));
        Query { line, start, goal, published: length.parse().unwrap() }
    })
    .collect()
}

/// No step leads from one to the other.
#[derive(PartialEq)]
enum Medium {
    Land,
    Water,
}

/// The letters of a map, row by row.
struct Terrain(Vec<Vec<u8>>);

impl Terrain {
    fn read(map: &Path) -> Self {
        let text = fs::read_to_string(map).unwrap();
        Self(text.lines().skip_while(|line| line.trim() != "map").skip(1).map(Vec::from).collect())
    }

    fn medium(&self, (x, y): Point) -> Option<Medium> {
        let letter = || self.0.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?);
        match letter()? {
            b'.' | b'G' | b'S' => Some(Medium::Land),
            b'W' => Some(Medium::Water),
            _ => None,
        }
    }

    fn dijkstra(&self, start: Point, goal: Point) -> Option<f64> {
        let mut best = vec![vec![f64::INFINITY; self.0[0].len()]; self.0.len()];
        // The bits of floats that are not negative sort as the floats do.
        let mut queue = BinaryHeap::from([Reverse((0f64.to_bits(), start))]);
        while let Some(Reverse((bits, (x, y)))) = queue.pop() {
            let length = f64::from_bits(bits);
            if (x, y) == goal {
                return Some(length);
            }
            for (to_x, to_y) in (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| (x, y))) {
                if [(to_x, to_y), (to_x, y), (x, to_y)]
                    .into_iter()
                    .all(|it| self.medium(it) == self.medium(start))
                {
                    let longer = length + if to_x != x && to_y != y { SQRT_2 } else { 1.0 };
                    let best = &mut best[to_y as usize][to_x as usize];
                    if longer < *best {
                        *best = longer;
                        queue.push(Reverse((longer.to_bits(), (to_x, to_y))));
                    }
                }
            }
        }
        None
    }
}
