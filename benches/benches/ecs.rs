//! Times every workload on every engine, on one thread.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use throng_benches::{Contender, Workload};

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(40)
        .configure_from_args();
    for workload in Workload::ALL {
        let mut group = criterion.benchmark_group(format!("{workload:?}"));
        group.throughput(Throughput::Elements(workload.operations() as u64));
        for Contender { name, mut run } in workload.checked_contenders() {
            group.bench_function(name, |bencher| bencher.iter(|| run.step()));
        }
        group.finish();
    }
    criterion.final_summary();
}
