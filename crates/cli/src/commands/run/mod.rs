//! `throng run`: sets a scenario up or loads it, ticks it and prints a summary.

mod arguments;
mod dump;
mod overlap;
mod picture;
mod profile;
mod summary;
mod tick_times;

use std::path::Path;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use npc_sim::{SaveError, SaveFile, Simulation};
use throng_scenarios::{Scenario, Visitor};

pub(super) use self::arguments::Arguments;
use self::arguments::Length;
use self::dump::Dump;
use self::picture::PendingPicture;
use self::profile::Profile;
use self::summary::{MeasuredTick, Summary};
use crate::error::Error;
use crate::output::print_all;

pub(super) fn run(arguments: &Arguments) -> Result<(), Error> {
    let options = &arguments.crowd;
    // Entering a pool allocates and wakes a thread, so the whole run takes place inside it.
    options.thread_pool()?.install(|| {
        overlap::check(arguments)?;
        let save = arguments.save.as_deref().map(create_save).transpose()?;
        let create_picture = |file| PendingPicture::create(file, arguments.jams);
        let picture = arguments.png.as_deref().map(create_picture).transpose()?;
        // A wrong length is refused before the crowd is built, which can take seconds.
        if let (Some(scenario), None) = (options.scenario, &options.load) {
            arguments.length(scenario)?;
        }
        let (crowd, _) = options.open()?;
        let length = arguments.length(crowd.scenario())?;
        crowd.visit(Run { arguments, length, save, picture })
    })
}

/// Shows that the path is writable. Dropping the result leaves the earlier file as it was.
fn create_save(file: &Path) -> Result<(&Path, SaveFile), Error> {
    let failed = |cause| Error::Save { file: file.to_owned(), cause: SaveError::Io(cause) };
    Ok((file, SaveFile::create(file).map_err(failed)?))
}

/// Runs a crowd that is ready.
struct Run<'a> {
    arguments: &'a Arguments,
    length: Length,
    save: Option<(&'a Path, SaveFile)>,
    picture: Option<PendingPicture<'a>>,
}

impl Visitor for Run<'_> {
    type Output = Result<(), Error>;

    fn visit<S: Scenario>(self, mut simulation: Simulation<S>) -> Self::Output {
        let Self { arguments, length, save, mut picture } = self;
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
                picture.iter_mut().for_each(|picture| picture.add_tick(&simulation));
                profile.add(simulation.system_times().iter().map(|it| (it.name, it.time)));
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
        if let Some((file, output)) = save {
            simulation.save_to(output).map_err(|cause| Error::Save { file: file.into(), cause })?;
        }
        picture.map(|picture| picture.write(&simulation)).transpose()?;
        let profile = arguments.profile.then(|| profile.rows());
        // The bar is erased first, as both may go to one terminal.
        drop(progress);
        print_all([Summary::new(arguments, &simulation, &measured, profile)], arguments.json)
    }
}

/// It is drawn on stderr, only if that is a terminal, and erased when it is dropped.
fn progress_bar(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {eta} left")
        .expect("the template is well formed");
    ProgressBar::new(ticks).with_style(style).with_finish(ProgressFinish::AndClear)
}
