//! The Moving AI `.scen` format.

use std::path::Path;

use crate::formats::input::{Line, ReadCause, ReadError, excerpt, files, text};
use crate::geometry::Cell;

/// One path query of a scenario, as the file states it. Nothing is checked against a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScenarioRow {
    /// The line in the file, counted from 1.
    pub line: usize,
    /// The group of queries of similar length.
    pub bucket: u32,
    /// The name of the map, which often is not that of its file.
    pub map_name: String,
    /// The width of the map that the query was made for, or 0 in version 0, which has none.
    pub map_width: u32,
    /// The height of that map, or 0 likewise.
    pub map_height: u32,
    /// Where the path begins.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The length of a shortest path. Published files give 0 where there is none.
    pub optimal_length: f64,
}

/// Reads a Moving AI `.scen` file.
///
/// # Errors
/// As [`parse_scenario`], or if the file cannot be read.
pub fn read_scenario(file: impl AsRef<Path>) -> Result<Vec<ScenarioRow>, ReadError> {
    parse_scenario(&files::read(file.as_ref())?, file)
}

/// Parses the contents of a Moving AI `.scen` file. `file` only names it in errors.
///
/// The `version` line may be repeated. Without one, the first row decides. A map name may hold
/// spaces, but one that ends in a separate number (`level 2`) needs tabs between the fields.
///
/// ```
/// # use throng_nav::{Cell, parse_scenario};
/// let rows = parse_scenario(b"version 1\n0 back yard.map 3 2 0 0 2 0 4\n", "yard.scen")?;
/// assert_eq!(rows[0].map_name, "back yard.map");
/// assert_eq!((rows[0].line, rows[0].goal), (2, Cell::new(2, 0)));
/// # Ok::<(), throng_nav::ReadError>(())
/// ```
///
/// # Errors
/// Reports the first fault with its line.
pub fn parse_scenario(bytes: &[u8], file: impl AsRef<Path>) -> Result<Vec<ScenarioRow>, ReadError> {
    let file = file.as_ref();
    let text = text::decode(bytes, file)?;
    // Version 1 added the size of the map to each row.
    let (mut rows, mut has_size) = (Vec::new(), None);
    for line in text::lines(&text) {
        let fault = |cause: ReadCause| cause.at(file, line.number);
        // Allowed anywhere or nowhere, so that files can be joined and cut.
        if line.has_keyword("version") {
            let (_, value) = line.keyword_and_value();
            has_size = Some(match value.parse() {
                Ok(0.0) => false,
                Ok(1.0) => true,
                Ok(2.0) => return Err(fault(ReadCause::DynamicScenario)),
                _ => return Err(fault(ReadCause::UnsupportedVersion(excerpt(value)))),
            });
        } else {
            let by_row = || split_fields::<7>(line).is_ok() || split_fields::<5>(line).is_err();
            rows.push(parse_row(line, *has_size.get_or_insert_with(by_row)).map_err(fault)?);
        }
    }
    Ok(rows)
}

fn parse_row(line: Line, has_size: bool) -> Result<ScenarioRow, ReadCause> {
    let (bucket, map_name, [width, height, start_x, start_y, goal_x, goal_y, length]) = if has_size
    {
        split_fields(line).map_err(ReadCause::FieldCount)?
    } else {
        let (bucket, name, [x, y, to_x, to_y, length]) =
            split_fields(line).map_err(ReadCause::FieldCountInVersion0)?;
        (bucket, name, ["0", "0", x, y, to_x, to_y, length])
    };
    Ok(ScenarioRow {
        line: line.number,
        bucket: text::parse_whole(bucket, "bucket")?,
        map_name,
        map_width: text::parse_whole(width, "map width")?,
        map_height: text::parse_whole(height, "map height")?,
        start: text::parse_cell([start_x, start_y], ["start x", "start y"])?,
        goal: text::parse_cell([goal_x, goal_y], ["goal x", "goal y"])?,
        optimal_length: text::parse_length(length)?,
    })
}

/// The bucket, the map name and the `N` numbers after it, or else the number of fields.
fn split_fields<const N: usize>(line: Line<'_>) -> Result<(&str, String, [&str; N]), usize> {
    let row = line.text.trim_start();
    // Tab-separated columns settle where the name ends, whatever it holds.
    let columns: Vec<&str> = row.split('\t').map(str::trim).collect();
    if let Some((&[bucket, name], &numbers)) = columns.split_last_chunk()
        && numbers.iter().all(|number| !number.is_empty())
    {
        return Ok((bucket, name.to_owned(), numbers));
    }
    let words: Vec<&str> = row.split_whitespace().collect();
    match words.split_last_chunk() {
        // A name that ends in a number cannot be told from a row with a field too many.
        Some(([bucket, name @ ..], &numbers))
            if name.len() == 1
                || name.last().is_some_and(|word| text::finite_number(word).is_none()) =>
        {
            Ok((bucket, name.join(" "), numbers))
        }
        _ => Err(words.len()),
    }
}
