//! Prints how soon 1,000 agents with far goals set out and how far they walk, as a Markdown table.
//!
//! `THRONG_ROWS` keeps only the maps whose names contain it.

use std::error::Error;

use throng_benches::{FarFigures, FarGoals};

fn main() -> Result<(), Box<dyn Error>> {
    if !throng_benches::is_timed_run() {
        return Ok(());
    }
    let filter = std::env::var("THRONG_ROWS").unwrap_or_default().to_lowercase();
    println!("| Map | All set out after | Longest tick | Detour of all | Worst detour |");
    println!("|---|---|---|---|---|");
    for map in FarGoals::ALL.into_iter().filter(|map| map.name.to_lowercase().contains(&filter)) {
        let FarFigures { longest_wait, longest_tick, detours } = map.measure()?;
        let detours = detours.map_or("– | –".into(), |[all, worst]| {
            format!("{:.2}% | {:.2}%", 100.0 * all, 100.0 * worst)
        });
        println!("| {} | {longest_wait:.1?} | {longest_tick:.0?} | {detours} |", map.name);
    }
    Ok(())
}
