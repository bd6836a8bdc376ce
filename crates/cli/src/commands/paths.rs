//! `throng paths`: answers the queries of a scenario file.

use std::path::{Path, PathBuf};

use clap::Args;
use throng_nav::{
    Cell, DynamicCommand, DynamicScenario, Grid, Level, NavMap, NoPath, PathFinder,
    read_dynamic_scenario, read_scenario,
};
use throng_scenarios::{InputError, LayerOptions};

use crate::error::Error;
use crate::output::print_all;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A Moving AI, plain text or Tiled map
    #[arg(required_unless_present = "dynamic")]
    map: Option<PathBuf>,

    /// A Moving AI .scen file with queries for that map
    #[arg(value_name = "SCEN", required_unless_present = "dynamic")]
    scenario: Option<PathBuf>,

    #[command(flatten)]
    layers: LayerOptions,

    /// Replay a dynamic .scen file, whose map changes between the queries
    #[arg(long, value_name = "SCEN", conflicts_with_all = ["map", "scenario", "collision_layer"])]
    dynamic: Option<PathBuf>,
}

pub(crate) fn answer_queries(arguments: &Arguments) -> Result<(), Error> {
    match (&arguments.dynamic, &arguments.map, &arguments.scenario) {
        (Some(scenario), ..) => replay(read_dynamic_scenario(scenario).map_err(InputError::from)?),
        (_, Some(map), Some(scenario)) => answer_on_map(map, &arguments.layers, scenario),
        _ => unreachable!("the command line has a dynamic scenario, or a map and a scenario"),
    }
}

fn answer_on_map(map: &Path, layers: &LayerOptions, scenario: &Path) -> Result<(), Error> {
    let Level { grid, water, .. } = layers.read_map(map)?;
    let rows = read_scenario(scenario).map_err(InputError::from)?;
    // Map names are unreliable, so the size is the only sign that the two files do not belong together.
    let actual = (grid.width().into(), grid.height().into());
    let unstated = (0, 0);
    if let Some(row) =
        rows.iter().find(|row| ![actual, unstated].contains(&(row.map_width, row.map_height)))
    {
        return Err(Error::OtherMapSize {
            scenario: scenario.to_owned(),
            line: row.line,
            stated: (row.map_width, row.map_height),
            map: map.to_owned(),
            actual,
        });
    }
    // Land and water can each be crossed, but no step leads from one to the other.
    let maps: Vec<_> = [grid].into_iter().chain(water).map(NavMap::new).collect();
    let mut finders: Vec<_> = maps.iter().map(PathFinder::new).collect();
    let terrain_of = |cell| maps.iter().position(|map| map.grid().is_open(cell));
    let answers = rows.iter().map(|row| match (terrain_of(row.start), terrain_of(row.goal)) {
        (Some(from), Some(to)) if from == to => {
            answer(finders[from].find(&maps[from], row.start, row.goal))
        }
        (Some(_), Some(_)) => answer(Err(NoPath::Unreachable)),
        _ => answer(Err(NoPath::Blocked)),
    });
    print_all(answers, false)
}

fn replay(scenario: DynamicScenario) -> Result<(), Error> {
    let mut map = NavMap::new(scenario.grid);
    let mut finder = PathFinder::new(&map);
    let answers = scenario.commands.into_iter().filter_map(|command| match command {
        DynamicCommand::Stamp { patch, corner } => {
            stamp(&mut map, &scenario.patches[patch], corner);
            None
        }
        DynamicCommand::Query { start, goal, .. } => Some(answer(finder.find(&map, start, goal))),
    });
    print_all(answers, false)
}

fn stamp(map: &mut NavMap, patch: &Grid, corner: Cell) {
    for y in 0..patch.height() {
        for x in 0..patch.width() {
            map.set_open(Cell::new(corner.x + x, corner.y + y), patch.is_open(Cell::new(x, y)))
                .expect("the reader has checked that the patch fits");
        }
    }
}

fn answer(path: Result<throng_nav::Path, NoPath>) -> String {
    match path {
        Ok(path) => format!("{:.4}", path.length()),
        Err(NoPath::Blocked) => "blocked".to_owned(),
        Err(_) => "unreachable".to_owned(),
    }
}
