//! Prints what a layout and each structural change cost, as Markdown tables of nanoseconds.

use throng_benches::{Times, anatomy, on_bench_threads};

fn main() {
    if !throng_benches::is_timed_run() {
        return;
    }
    for Times { headings, lines } in on_bench_threads(anatomy) {
        println!("\n| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
        for (name, times) in lines {
            let times: Vec<_> = times.iter().map(|time| format!("{time:.2}")).collect();
            println!("| {name} | {} |", times.join(" | "));
        }
    }
}
