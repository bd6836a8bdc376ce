//! `throng run`: sets a scenario up or loads it, ticks it and prints a summary.

use std::io::{self, Write};
use std::num::NonZero;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use npc_sim::{Simulation, Wander, town_map};
use throng_nav::{NavMap, read_map};

use crate::arguments::{MAX_THREADS, RunArguments, Scenario};
use crate::dump::Dump;
use crate::error::Error;
use crate::overlap;
use crate::saves::{self, PendingSave};
use crate::summary::{Measurement, Summary};

pub(crate) fn run(arguments: &RunArguments) -> Result<(), Error> {
    let threads = arguments.threads.map_or_else(core_count, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| Error::Threads { threads, cause })?;
    // Entering a pool allocates and wakes a thread, so the whole run takes place inside it.
    let summary = pool.install(|| simulate(arguments))?;

    let text = if arguments.json { summary.to_json() } else { summary.to_string() };
    let mut stdout = io::stdout();
    writeln!(stdout, "{text}").and_then(|()| stdout.flush()).map_err(Error::Stdout)
}

fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS.into())
}

fn simulate(arguments: &RunArguments) -> Result<Summary, Error> {
    overlap::check(arguments)?;
    let save = arguments.save.as_deref().map(PendingSave::create).transpose()?;
    let mut simulation = set_up(arguments)?;
    // After the set-up, so that a refused run leaves an earlier dump alone.
    let create_dump = |file| Dump::create(file, save.is_some());
    let mut dump = arguments.dump.as_deref().map(create_dump).transpose()?;

    let progress = progress_bar(arguments.ticks);
    let mut measurement = Measurement::default();
    for tick in 1..=arguments.ticks {
        let moving_before = simulation.counters().moving_agent_ticks;
        let started = Instant::now();
        simulation.tick();
        if tick > arguments.warmup {
            measurement.tick_times.push(started.elapsed());
            measurement.moving_agent_ticks +=
                simulation.counters().moving_agent_ticks - moving_before;
        }
        if let Some(dump) = &mut dump {
            dump.write_tick(simulation.world().tick(), simulation.agents())?;
        }
        progress.inc(1);
    }
    dump.map(Dump::finish).transpose()?;
    // Before the summary, whose reader may have gone.
    save.map(|save| save.write(&simulation)).transpose()?;
    Ok(Summary::new(arguments, &simulation, measurement))
}

fn set_up(arguments: &RunArguments) -> Result<Simulation, Error> {
    if let Some(file) = &arguments.load {
        return saves::load(file, arguments.scenario);
    }
    let &RunArguments { agents, seed, radius, .. } = arguments;
    let map = match &arguments.map {
        Some(file) => NavMap::new(read_map(file, &arguments.layers.options())?.grid),
        None => town_map(),
    };
    match arguments.scenario.expect("the command line has a scenario or a save") {
        Scenario::Wander => Ok(Simulation::wander(map, Wander { agents, seed, radius })?),
    }
}

/// It is drawn on stderr, only if that is a terminal, and erased when it is dropped.
fn progress_bar(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {eta} left")
        .expect("the template is well formed");
    ProgressBar::new(ticks).with_style(style).with_finish(ProgressFinish::AndClear)
}
