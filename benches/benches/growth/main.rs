//! Measures each job at two sizes, and prints a Markdown table of how its cost grows.

mod case;
mod features;
mod jobs;
mod movement;
mod orders;
mod planner;
mod schedules;
mod sites;
mod storage;

use case::Case;

fn main() {
    if !throng_benches::is_timed_run() {
        return;
    }
    let wanted = std::env::var("THRONG_ROWS").unwrap_or_default().to_lowercase();
    let cases = [
        storage::CASES,
        features::CASES,
        schedules::CASES,
        sites::CASES,
        jobs::CASES,
        movement::CASES,
        orders::CASES,
        planner::CASES,
    ];
    println!("| Job | Size | Cost | Size | Cost | Growth |\n|---|---|---|---|---|---|");
    for case in
        cases.into_iter().flatten().filter(|case| case.name.to_lowercase().contains(&wanted))
    {
        print_row(case);
    }
}

fn print_row(case: &Case) {
    // Noise only adds, so the least of a few runs is the nearest to the true cost.
    let least = |size| (0..3).map(|_| (case.measure)(size)).fold(f64::INFINITY, f64::min);
    let Case { name, unit, sizes: [small, large], .. } = case;
    let (low, high) = (least(*small), least(*large));
    let growth = high / low;
    println!("| {name} | {small} | {low:.2} {unit} | {large} | {high:.2} {unit} | {growth:.1} |");
}
