//! The picture that `--png` writes: the map and the crowd, above a legend.

mod building;
mod canvas;
mod jams;
mod layout;
mod legend;
mod palette;
mod scene;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use npc_sim::{Simulation, SiteKind};
use throng_scenarios::Scenario;

use self::canvas::Canvas;
use self::jams::Jams;
use self::layout::Layout;
use self::legend::Legend;
use crate::error::Error;
use crate::output::{empty, is_stdout, open_intact};

/// A picture whose path is known to be writable. Dropping it leaves the path as it was.
pub(crate) struct PendingPicture<'a> {
    file: &'a Path,
    /// What was there already. It stays open, as the reader of a named pipe would take a close for
    /// the end.
    existing: Option<File>,
    /// If they are to be drawn in place of the crowd.
    jams: Option<Jams>,
}

impl<'a> PendingPicture<'a> {
    pub(crate) fn create(file: &'a Path, shows_jams: bool) -> Result<Self, Error> {
        let existing =
            probe(file).map_err(|cause| Error::Picture { file: file.to_owned(), cause })?;
        Ok(Self { file, existing, jams: shows_jams.then(Jams::default) })
    }

    pub(crate) fn add_tick<S: Scenario>(&mut self, simulation: &Simulation<S>) {
        self.jams.iter_mut().for_each(|jams| jams.add_tick(simulation));
    }

    pub(crate) fn write<S: Scenario>(self, simulation: &Simulation<S>) -> Result<(), Error> {
        let Self { file, existing, jams } = self;
        let write = || {
            let bytes = draw(simulation, jams.as_ref()).to_png()?;
            let mut output = existing.map_or_else(|| open_intact(file), Ok)?;
            empty(&output)?;
            output.write_all(&bytes)
        };
        write().map_err(|cause| Error::Picture { file: file.to_owned(), cause })
    }
}

/// Opens the file if it exists, and otherwise shows that it can be created.
fn probe(file: &Path) -> io::Result<Option<File>> {
    let exists = file.exists();
    let opened = open_intact(file)?;
    if is_stdout(&opened) {
        return Err(io::Error::other("it is standard output, where the summary goes"));
    }
    if exists {
        return Ok(Some(opened));
    }
    drop(opened);
    // If the path is a link, the new file is the one behind it.
    fs::remove_file(fs::canonicalize(file)?).map(|()| None)
}

fn draw<S: Scenario>(simulation: &Simulation<S>, jams: Option<&Jams>) -> Canvas {
    let layout = Layout::of(simulation.map().grid());
    let shown = jams.is_none().then(|| simulation.agents()).into_iter().flatten();
    let crowd: Vec<_> = shown.filter_map(|agent| Some((agent.cell?, agent.animation))).collect();
    let rooms = S::rooms(simulation);
    let legend = Legend::new(simulation, &crowd, jams, &rooms, layout.page_width());

    let mut canvas = Canvas::new(layout.page_width(), layout.bottom() + legend.height());
    scene::draw_ground(&mut canvas, &layout, simulation.map().grid(), &rooms);
    let cells_of = |kind| -> Vec<_> {
        simulation.sites().filter(|(_, site)| site.kind == kind).map(|it| it.1.cell).collect()
    };
    building::draw_doors(&mut canvas, &layout, simulation.map());
    scene::draw_seats(&mut canvas, &layout, &cells_of(SiteKind::SEAT));
    jams.inspect(|jams| jams.draw(&mut canvas, &layout));
    scene::draw_crowd(&mut canvas, &layout, &crowd);
    scene::draw_exits(&mut canvas, &layout, &cells_of(SiteKind::EXIT));
    building::draw_links(&mut canvas, &layout, simulation.map());
    building::draw_floors(&mut canvas, &layout, simulation.map());
    legend.draw(&mut canvas, layout.bottom());
    canvas
}
