//! The dynamic `.scen` format of the Grid-based Path Planning Competition.

use std::io;
use std::path::Path;

use super::error::{ReadCause, ReadError};
use super::moving_ai::StatedSize;
use super::text::{self, Line, parse_coordinate};
use super::{files, patches};
use crate::{Cell, Grid};

/// Path queries on a map that changes between them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DynamicScenario {
    /// The map before the first command: all open.
    pub grid: Grid,
    /// The rectangles that commands stamp on the map.
    pub patches: Vec<Grid>,
    /// In the order in which they take effect.
    pub commands: Vec<DynamicCommand>,
}

/// A step of a [`DynamicScenario`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DynamicCommand {
    /// Replaces a rectangle of the map. The patch exists, and fits there.
    Stamp {
        /// An index into [`DynamicScenario::patches`].
        patch: usize,
        /// Where its top left cell goes.
        corner: Cell,
    },
    /// Asks for a path. The ends are not checked against the map.
    Query {
        /// Where the path begins.
        start: Cell,
        /// Where it ends.
        goal: Cell,
        /// The stated length of a shortest path, or `None` where the file says there is none.
        optimal_length: Option<f64>,
    },
}

/// Reads a dynamic `.scen` file, and the `.patch` file that it names.
///
/// # Errors
/// As [`parse_dynamic_scenario`], or if the file cannot be read.
pub fn read_dynamic_scenario(file: impl AsRef<Path>) -> Result<DynamicScenario, ReadError> {
    parse_dynamic_scenario(&files::read(file.as_ref())?, file, files::read_named)
}

/// Parses the contents of a dynamic `.scen` file. `load` is asked for the patch file, by its name
/// joined to the folder of `file`.
///
/// ```
/// # use throng_nav::{Cell, DynamicCommand, parse_dynamic_scenario};
/// let text = b"version 2\nheight 3\nwidth 3\npatch a.patch\ncommands\nP 0 0 1 2\n";
/// let patches = |_: &_| Ok(b"patch 0\nheight 1\nwidth 2\nmap\n@@\n".to_vec());
/// let scenario = parse_dynamic_scenario(text, "a.scen", patches)?;
/// assert_eq!(scenario.commands, [DynamicCommand::Stamp { patch: 0, corner: Cell::new(1, 2) }]);
/// # Ok::<(), throng_nav::ReadError>(())
/// ```
///
/// # Errors
/// Reports the first fault with its file and line.
pub fn parse_dynamic_scenario(
    bytes: &[u8],
    file: impl AsRef<Path>,
    mut load: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<DynamicScenario, ReadError> {
    let file = file.as_ref();
    let text = text::decode(bytes, file)?;
    let mut lines = text::lines(&text);
    let Header { size, patch_line } = parse_header(&mut lines, file)?;
    let name = patch_line.keyword_and_value().1;
    let (patch_file, patch_bytes) = files::follow(name, (file, patch_line.number), &mut load)?;
    let patches = patches::parse(&patch_bytes, &patch_file)?;
    let commands = lines
        .map(|line| parse_command(line, size, &patches).map_err(|it| it.at(file, line.number)))
        .collect::<Result<_, _>>()?;
    let grid = Grid::from_fn(size.0.into(), size.1.into(), |_| true);
    Ok(DynamicScenario { grid: grid.expect("the size has been checked"), patches, commands })
}

struct Header<'a> {
    size: (u16, u16),
    patch_line: Line<'a>,
}

fn parse_header<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    file: &Path,
) -> Result<Header<'a>, ReadError> {
    let (mut size, mut patch_line) = (StatedSize::default(), None);
    let mut last_line = 0;
    for line in lines {
        last_line = line.number;
        let (keyword, value) = line.keyword_and_value();
        let words = value.split_whitespace().map(str::to_ascii_lowercase);
        let outcome = match keyword.to_ascii_lowercase().as_str() {
            "commands" if value.is_empty() => {
                let missing = || ReadCause::MissingHeader("patch").at(file, last_line);
                let size = size.finish(file, last_line)?;
                return Ok(Header { size, patch_line: patch_line.ok_or_else(missing)? });
            }
            "version" if value.parse() == Ok(2.0) => Ok(()),
            "version" => Err(line.unexpected("`version 2`, as a dynamic scenario has")),
            "cost" if words.eq(["1", "octile"]) => Ok(()),
            "cost" => Err(line.unexpected("`cost 1 octile`")),
            "width" => size.state_width(line),
            "height" => size.state_height(line),
            "patch" if !value.is_empty() => match patch_line.replace(line) {
                Some(_) => Err(ReadCause::RepeatedHeader("patch")),
                None => Ok(()),
            },
            _ => Err(line.unexpected(
                "`version 2`, `height N`, `width N`, `cost 1 octile`, `patch FILE` or `commands`",
            )),
        };
        outcome.map_err(|cause| cause.at(file, line.number))?;
    }
    Err(ReadCause::MissingHeader("commands").at(file, last_line))
}

fn parse_command(
    line: Line,
    (width, height): (u16, u16),
    patches: &[Grid],
) -> Result<DynamicCommand, ReadCause> {
    let whole = |text, field| text::parse_number::<u32>(text, field, "a whole number");
    match line.text.split_whitespace().take(8).collect::<Vec<_>>()[..] {
        ["P" | "p", bucket, id, x, y] => {
            whole(bucket, "bucket")?;
            let id = whole(id, "patch number")?;
            let corner = Cell::new(parse_coordinate(x, "x")?, parse_coordinate(y, "y")?);
            let patch = patches.get(id as usize).ok_or(ReadCause::UnknownPatch(id))?;
            if corner.x.saturating_add(patch.width()) > width
                || corner.y.saturating_add(patch.height()) > height
            {
                return Err(ReadCause::PatchOffMap(id));
            }
            Ok(DynamicCommand::Stamp { patch: id as usize, corner })
        }
        ["Q" | "q", bucket, x, y, to_x, to_y, length] => {
            whole(bucket, "bucket")?;
            let start = Cell::new(parse_coordinate(x, "start x")?, parse_coordinate(y, "start y")?);
            let goal =
                Cell::new(parse_coordinate(to_x, "goal x")?, parse_coordinate(to_y, "goal y")?);
            let optimal_length = Some(text::parse_length(length)?).filter(|&it| it >= 0.0);
            Ok(DynamicCommand::Query { start, goal, optimal_length })
        }
        _ => Err(line.unexpected("`P bucket patch x y` or `Q bucket x y x y length`")),
    }
}
