//! The dynamic `.scen` format of the Grid-based Path Planning Competition.

use std::io;
use std::path::Path;

use super::patches;
use crate::formats::ascii::moving_ai::parse_header;
use crate::formats::input::{Line, ReadCause, ReadError, files, text};
use crate::geometry::Cell;
use crate::grid::Grid;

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
/// joined to the folder of `file`. That file has the lines `type patch` and `patches N`, and then
/// Moving AI maps, each under a line `patch N`, counted from 0.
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
    let mut patch_name = None;
    let other = |line: Line, keyword: &str, value| {
        let words = str::split_whitespace(value).map(str::to_ascii_lowercase);
        match keyword {
            "version" if value.parse() == Ok(2.0) => Ok(()),
            "version" => Err(line.unexpected("`version 2`, as a dynamic scenario has")),
            "cost" if words.eq(["1", "octile"]) => Ok(()),
            "cost" => Err(line.unexpected("`cost 1 octile`")),
            "patch" if !value.is_empty() => match patch_name.replace((value, line.number)) {
                Some(_) => Err(ReadCause::RepeatedHeader("patch")),
                None => Ok(()),
            },
            _ => Err(line.unexpected(
                "`version 2`, `height N`, `width N`, `cost 1 octile`, `patch FILE` or `commands`",
            )),
        }
    };
    let (size, end) = parse_header(&mut lines, file, "commands", other)?;
    let (name, line) = patch_name.ok_or_else(|| ReadCause::MissingHeader("patch").at(file, end))?;
    let (patch_file, patch_bytes) = files::follow(name, file, line, &mut load)?;
    let patches = patches::parse(&patch_bytes, &patch_file)?;
    let commands = lines
        .map(|line| parse_command(line, size, &patches).map_err(|it| it.at(file, line.number)))
        .collect::<Result<_, _>>()?;
    let grid = Grid::from_fn(size.0.into(), size.1.into(), |_| true);
    Ok(DynamicScenario { grid: grid.expect("the size has been checked"), patches, commands })
}

fn parse_command(
    line: Line,
    (width, height): (u16, u16),
    patches: &[Grid],
) -> Result<DynamicCommand, ReadCause> {
    let whole = text::parse_whole::<u32>;
    match line.text.split_whitespace().take(8).collect::<Vec<_>>()[..] {
        ["P" | "p", bucket, id, x, y] => {
            whole(bucket, "bucket")?;
            let id = whole(id, "patch number")?;
            let corner = text::parse_cell([x, y], ["x", "y"])?;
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
            let start = text::parse_cell([x, y], ["start x", "start y"])?;
            let goal = text::parse_cell([to_x, to_y], ["goal x", "goal y"])?;
            let optimal_length = Some(text::parse_length(length)?).filter(|&it| it >= 0.0);
            Ok(DynamicCommand::Query { start, goal, optimal_length })
        }
        _ => Err(line.unexpected("`P bucket patch x y` or `Q bucket x y x y length`")),
    }
}
