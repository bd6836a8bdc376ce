//! Counts the instructions of one step of each of Throng's ways, on one thread, with valgrind.
//!
//! For each row the program runs itself under callgrind, which starts counting once the row is set
//! up. Callgrind writes a subtotal whenever the clock is read. A step's count is the sum from its
//! first reading to its last, so it covers exactly what the other benchmarks time.

use std::error::Error;
use std::hint::black_box;
use std::process::{self, Command, Stdio};
use std::{env, fs};

use throng_benches::{Engine, Row, Scale, rows};

/// Names the row that a process under callgrind is to run.
const COUNTED_ROW: &str = "THRONG_COUNTED_ROW";
const CLOCK: &str = "clock_gettime";
const MARK: &str = "mark_step";
/// Larger crowds take many minutes to warm up under valgrind.
const MOST_AGENT_TICKS: usize = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    if let Ok(name) = env::var(COUNTED_ROW) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20).build()?;
        return Ok(pool.install(|| take_steps(&name).map_err(|error| error.to_string()))?);
    }
    // `cargo test --benches` leaves this flag out, and must not need valgrind.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let filter = env::var("THRONG_ROWS").unwrap_or_default();
    let is_quick = |row: &Row| row.unit != "agent, tick" || row.operations <= MOST_AGENT_TICKS;
    println!("| Row | Way | Instructions in a step | For each operation |\n|---|---|--:|--:|");
    for row in rows(Scale::Full).iter().filter(|row| row.matches(&filter) && is_quick(row)) {
        for (way, count) in count(row).map_err(|error| format!("{}: {error}", row.name))? {
            let each = count as f64 / row.operations as f64;
            println!("| {} | {way} | {count} | {each:.2} |", row.name);
        }
    }
    Ok(())
}

/// Each way's name and count.
fn count(row: &Row) -> Result<Vec<(String, u64)>, Box<dyn Error>> {
    let file = format!("{}/callgrind.{}", env!("CARGO_TARGET_TMPDIR"), process::id());
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--quiet", "--instr-atstart=no", "--combine-dumps=yes"])
        .args([format!("--dump-before={CLOCK}*"), format!("--dump-before=*{MARK}*")])
        .arg(format!("--callgrind-out-file={file}"))
        .arg(env::current_exe()?)
        .env(COUNTED_ROW, &row.name)
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    let profile = fs::read_to_string(&file)?;
    fs::remove_file(&file)?;
    if !output.status.success() {
        return Err(format!("valgrind ended with {}", output.status).into());
    }
    let ways: Vec<_> = String::from_utf8(output.stdout)?.lines().map(str::to_owned).collect();
    // Each way takes two steps, and the first only warms it up.
    let counts: Vec<_> = step_counts(&profile)?.into_iter().skip(1).step_by(2).collect();
    if counts.len() != ways.len() || counts.contains(&0) {
        return Err(format!("callgrind did not see `{MARK}` and `{CLOCK}` in each step").into());
    }
    Ok(ways.into_iter().zip(counts).collect())
}

fn step_counts(profile: &str) -> Result<Vec<u64>, Box<dyn Error>> {
    let mut steps: Vec<Vec<u64>> = Vec::new();
    for dump in profile.split("desc: Trigger: ").skip(1) {
        let trigger = dump.lines().next().unwrap_or_default();
        if trigger.contains(MARK) {
            steps.push(Vec::new());
        } else if let Some(subtotals) = steps.last_mut().filter(|_| trigger.contains(CLOCK)) {
            let total = dump.lines().find_map(|line| line.strip_prefix("totals: "));
            subtotals.push(total.ok_or("a dump has no total")?.parse()?);
        }
    }
    // What comes before the first reading prepares the step.
    Ok(steps.iter().map(|subtotals| subtotals.iter().skip(1).sum()).collect())
}

/// Runs under callgrind, and prints the names of the ways.
fn take_steps(name: &str) -> Result<(), Box<dyn Error>> {
    let row = rows(Scale::Full).into_iter().find(|row| row.name == name).ok_or("no such row")?;
    let mut sides = match row.checked_sides() {
        Ok(sides) => sides,
        Err(error) => {
            eprintln!("skipping `{name}`: {error}");
            return Ok(());
        }
    };
    start_counting()?;
    for side in sides.iter_mut().filter(|side| side.engine() == Engine::Throng) {
        for way in 0..side.ways().len() {
            println!("{}", side.ways()[way]);
            for _ in 0..2 {
                mark_step();
                side.time(way, 1);
            }
        }
    }
    // Dropping the worlds would be slow, now that every instruction is counted.
    process::exit(0)
}

fn start_counting() -> Result<(), Box<dyn Error>> {
    let mut request = Command::new("vgdb")
        .arg(format!("--pid={}", process::id()))
        .args(["--max-invoke-ms=0", "instrumentation", "on"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // valgrind looks for requests only while the program runs, so this must not block.
    while request.try_wait()?.is_none() {}
    Ok(())
}

#[inline(never)]
fn mark_step() {
    black_box(MARK);
}
