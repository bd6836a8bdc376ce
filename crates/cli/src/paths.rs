//! `throng paths`: answers the queries of a scenario file.

use std::io::{self, BufWriter, Write};

use throng_nav::{NavMap, NoPath, PathFinder, ScenarioRow, read_map, read_scenario};

use crate::arguments::PathsArguments;
use crate::error::Error;

pub(crate) fn answer_queries(arguments: &PathsArguments) -> Result<(), Error> {
    let grid = read_map(&arguments.map)?;
    let rows = read_scenario(&arguments.scenario)?;
    // Map names are unreliable, so the size is the only sign that the two files do not belong together.
    let actual = (grid.width().into(), grid.height().into());
    if let Some(row) = rows.iter().find(|row| (row.map_width, row.map_height) != actual) {
        return Err(Error::OtherMapSize {
            scenario: arguments.scenario.clone(),
            line: row.line,
            stated: (row.map_width, row.map_height),
            map: arguments.map.clone(),
            actual,
        });
    }
    print_answers(&NavMap::new(grid), &rows).map_err(Error::Stdout)
}

fn print_answers(map: &NavMap, rows: &[ScenarioRow]) -> io::Result<()> {
    let mut finder = PathFinder::new(map);
    let mut output = BufWriter::new(io::stdout().lock());
    for row in rows {
        match finder.find(map, row.start, row.goal) {
            Ok(path) => writeln!(output, "{:.4}", path.length())?,
            Err(NoPath::Unreachable) => writeln!(output, "unreachable")?,
            Err(NoPath::Blocked) => writeln!(output, "blocked")?,
        }
    }
    output.flush()
}
