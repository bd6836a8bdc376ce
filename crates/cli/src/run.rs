//! `throng run`: sets a scenario up or loads it, ticks it and prints a summary.

use std::num::NonZero;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use npc_sim::Simulation;
use throng_scenarios::{Scenario, Visitor};

use crate::arguments::{MAX_THREADS, RunArguments};
use crate::dump::Dump;
use crate::error::Error;
use crate::length::Length;
use crate::output::print;
use crate::picture::PendingPicture;
use crate::profile::Profile;
use crate::saves::PendingSave;
use crate::summary::{MeasuredTick, Summary};
use crate::{crowd, overlap};

pub(crate) fn run(arguments: &RunArguments) -> Result<(), Error> {
    let threads = arguments.threads.map_or_else(core_count, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| Error::Threads { threads, cause })?;
    // Entering a pool allocates and wakes a thread, so the whole run takes place inside it.
    let text = pool.install(|| {
        overlap::check(arguments)?;
        let save = arguments.save.as_deref().map(PendingSave::create).transpose()?;
        let picture = arguments.png.as_deref().map(PendingPicture::create).transpose()?;
        let (crowd, length) = crowd::prepare(arguments)?;
        crowd.visit(Run { arguments, length, save, picture })
    })?;
    print(text)
}

fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS.into())
}

/// Runs a crowd that is ready.
struct Run<'a> {
    arguments: &'a RunArguments,
    length: Length,
    save: Option<PendingSave<'a>>,
    picture: Option<PendingPicture<'a>>,
}

impl Visitor for Run<'_> {
    /// The text to print.
    type Output = Result<String, Error>;

    fn visit<S: Scenario>(self, mut simulation: Simulation<S>) -> Self::Output {
        let Self { arguments, length, save, picture } = self;
        let agents = simulation.agent_count();
        if let Some(number) = arguments.explain.filter(|&number| number as usize >= agents) {
            return Err(Error::Usage(format!(
                "--explain {number} names none of the {agents} agents, which are numbered from 0"
            )));
        }
        // After every check, so that a refused run leaves an earlier dump alone.
        let create_dump = |file| Dump::create(file, save.is_some() || picture.is_some());
        let mut dump = arguments.dump.as_deref().map(create_dump).transpose()?;

        let progress = progress_bar(length.ticks);
        let (mut measured, mut profile) = (Vec::new(), Profile::default());
        if arguments.profile {
            simulation.enable_timing();
        }
        for tick in 1..=length.ticks {
            let moving_before = simulation.counters().moving_agent_ticks;
            let started = Instant::now();
            S::tick(&mut simulation);
            let time = started.elapsed();
            let moving = simulation.counters().moving_agent_ticks - moving_before;
            if tick > arguments.warmup {
                measured.push(MeasuredTick { time, moving });
                profile.add_tick(simulation.system_times());
            }
            dump.as_mut().map(|dump| dump.write_tick(&simulation)).transpose()?;
            // Nobody reads them, and they would go into the save.
            simulation.drain_events().for_each(drop);
            progress.inc(1);
            if length.may_end_early && moving == 0 && S::is_over(&simulation) {
                break;
            }
        }
        dump.map(Dump::finish).transpose()?;
        // Before the summary, whose reader may have gone.
        save.map(|save| save.write(&simulation)).transpose()?;
        picture.map(|picture| picture.write(&simulation)).transpose()?;
        let profile = arguments.profile.then_some(profile);
        let summary = Summary::new(arguments, &simulation, &measured, profile);
        Ok(if arguments.json { summary.to_json() } else { summary.to_string() })
    }
}

/// It is drawn on stderr, only if that is a terminal, and erased when it is dropped.
fn progress_bar(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {eta} left")
        .expect("the template is well formed");
    ProgressBar::new(ticks).with_style(style).with_finish(ProgressFinish::AndClear)
}
