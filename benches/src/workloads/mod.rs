//! The rows of the table, with their data and their checks.

#[cfg(feature = "nav-peers")]
mod astar;
mod changes;
mod crowd;
mod data;
mod far_goals;
mod features;
mod game;
mod ground;
mod neighbours;
mod owners;
mod passes;
mod paths;
mod snapshots;
mod trees;
mod weighted_paths;
mod worlds;

pub use self::crowd::{Figure, crowd_figures};
pub use self::far_goals::{FarFigures, FarGoals};
pub(crate) use self::passes::vecs;
use crate::{Row, Scale};

/// Every row, in the order of the table.
pub fn rows(scale: Scale) -> Vec<Row> {
    [
        game::rows,
        passes::rows,
        changes::rows,
        owners::rows,
        trees::rows,
        features::rows,
        snapshots::rows,
        paths::rows,
        weighted_paths::rows,
        neighbours::rows,
        crowd::rows,
    ]
    .into_iter()
    .flat_map(|rows| rows(scale))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, on_bench_threads};

    #[test]
    fn every_way_of_every_engine_gets_the_result_of_the_reference() {
        on_bench_threads(|| {
            for row in rows(Scale::Small) {
                let mut sides = row.checked_sides().unwrap();
                sides.retain(|side| !side.ways().is_empty());
                let has_ours = sides.iter().any(|side| side.engine() == Engine::Throng);
                assert!(has_ours, "Throng is missing from `{}`", row.name);
                if cfg!(feature = "peers") {
                    let has_baseline = sides.iter().any(|side| row.baseline.counts(side.engine()));
                    assert!(has_baseline, "the baseline is missing from `{}`", row.name);
                }
            }
        });
    }
}
