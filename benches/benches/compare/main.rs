//! Times the sides of each row in turns, and reports how many times faster Throng is.
//!
//! `THRONG_ROWS` keeps only the rows whose names contain it, or any of its parts between `+` signs.

mod chart;
mod json;
mod line;
mod table;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use throng_benches::{Row, Scale, is_native_build, on_bench_threads, rows, take_turns};

use crate::line::Line;

fn main() -> ExitCode {
    if !throng_benches::is_timed_run() {
        return ExitCode::SUCCESS;
    }
    on_bench_threads(|| match compare(&env::var("THRONG_ROWS").unwrap_or_default()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    })
}

fn compare(filter: &str) -> Result<(), Box<dyn Error>> {
    let rows = rows(Scale::Full);
    if !rows.iter().any(|row| row.matches(filter)) {
        let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
        Err(format!("no row's name contains `{filter}`; the rows are:\n  {}", names.join("\n  ")))?;
    }
    let chosen = rows.iter().filter(|row| row.matches(filter));
    let measured: Vec<_> = chosen.filter_map(measure).collect();
    if measured.is_empty() {
        Err("every row was skipped")?;
    }
    // A partial run must not pass for a whole one, nor overwrite it.
    let suffix = if measured.len() == rows.len() { "" } else { "-partial" };
    let lines = line::with_means(measured.into_iter().flatten().collect(), &rows);
    let table = table::markdown(&lines);
    println!("\n{table}");

    // The program is `<target>/<profile>/deps/compare-<hash>`.
    let program = env::current_exe()?;
    let profile = program.ancestors().nth(2).and_then(Path::file_name).unwrap_or_default();
    let build = format!("{}{}", profile.display(), if is_native_build() { "-native" } else { "" });
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("compare");
    fs::create_dir_all(&folder)?;
    let (json, chart) = (json::report(&build, &lines), chart::svg(&build, &lines)?);
    for (extension, text) in [("md", table), ("json", json), ("svg", chart)] {
        let file = folder.join(format!("{build}{suffix}.{extension}"));
        fs::write(&file, text).map_err(|it| format!("cannot write {}: {it}", file.display()))?;
        eprintln!("wrote {}", file.display());
    }
    Ok(())
}

fn measure(row: &Row) -> Option<Vec<Line>> {
    let started = Instant::now();
    let sides = row.checked_sides();
    let mut sides =
        sides.inspect_err(|error| eprintln!("skipping `{}`: {error}", row.name)).ok()?;
    let lines = Line::all_of(row, &take_turns(&mut sides, row.operations));
    eprintln!("{:5.1} s  {}", started.elapsed().as_secs_f64(), row.name);
    Some(lines)
}
