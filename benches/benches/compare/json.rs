//! The report as JSON, with the times of every way.

use serde_json::{Value, json};
use throng_benches::{Spread, THREADS, Timing};

use crate::line::Line;

pub fn report(build: &str, lines: &[Line]) -> String {
    let rows: Vec<_> = lines.iter().map(row).collect();
    format!("{:#}\n", json!({ "build": build, "threads": THREADS, "rows": rows }))
}

fn row(line: &Line) -> Value {
    json!({
        "name": line.name,
        "unit": line.unit,
        "against": line.score.map(|score| score.rival.name()),
        "ratio": line.score.map(|score| spread(score.ratio)),
        "ways": line.timings.iter().map(way).collect::<Value>(),
    })
}

fn way(timing: &Timing) -> Value {
    json!({
        "engine": timing.engine.name(),
        "way": timing.way,
        "rounds": timing.rounds.len(),
        "nanoseconds": spread(timing.nanoseconds()),
    })
}

fn spread(Spread { low, median, high }: Spread) -> Value {
    json!({ "low": low, "median": median, "high": high })
}
