//! Times every way of every engine with criterion.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use throng_benches::{Scale, on_bench_threads, rows};

fn main() {
    on_bench_threads(|| {
        run(if throng_benches::is_timed_run() { Scale::Full } else { Scale::Small })
    });
}

fn run(scale: Scale) {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .configure_from_args();
    // criterion learns the names only from worlds that are built, so rows are chosen beforehand.
    let filter = std::env::var("THRONG_ROWS").unwrap_or_default();
    for row in rows(scale).iter().filter(|row| row.matches(&filter)) {
        let mut sides = match row.checked_sides() {
            Ok(sides) => sides,
            Err(error) => {
                eprintln!("skipping `{}`: {error}", row.name);
                continue;
            }
        };
        let mut group = criterion.benchmark_group(&row.name);
        group.throughput(Throughput::Elements(row.operations as u64));
        for side in &mut sides {
            for way in 0..side.ways().len() {
                let name = format!("{} ({})", side.engine().name(), side.ways()[way]);
                group.bench_function(name, |it| it.iter_custom(|steps| side.time(way, steps)));
            }
        }
        group.finish();
    }
    criterion.final_summary();
}
