//! The way in for every map format. The contents decide which one a file has.

use std::io;
use std::path::Path;

use super::ascii::{moving_ai, plain};
use super::input::{ReadCause, ReadError, files, text};
use super::level::Level;
use super::options::MapOptions;
use crate::grid::Grid;

/// Reads a Moving AI map, a plain text grid or, with the feature `tiled`, a `.tmx` or `.tmj`
/// file with its tilesets, templates and project.
///
/// `<` or `{` begins a Tiled file, a first word with `.` or `#` begins a plain grid, and anything
/// else is a Moving AI header. A file named `.tmx`, `.tmj` or `.json` must be a Tiled file. `file`
/// may be a pipe. Those that it names must be regular files, and may be anywhere; to confine them,
/// use [`parse_map`]. Tiled files may nest 64 deep, and JSON from before Tiled 1.2 is read too.
///
/// # What blocks in a Tiled map
/// - A collision layer has a true `collides`, or is named `collision` or `collider`. Plurals,
///   letter case, numbers and words such as `layer` make no difference. A group's layers do as it
///   does, unless they say otherwise. Hidden things count. Text and markers never block.
/// - A true property or a class named `blocked`, `blocking`, `collidable`, `collide`, `collider`,
///   `collision`, `impassable`, `obstacle`, `solid` or `wall` counts as a true `collides`, and so
///   does a false `walkable` or `passable`. Only `collides` itself can say no.
/// - What is set on an object or its template wins. Otherwise a no from the layer or the tile wins.
/// - An object inherits from its template, its tile and its class. A tile inherits from its class,
///   and `collides` also from its tileset. `collides` may be a member of a class property.
/// - A faulty `collides`, `cost` or `capacity` is an error only where it would have an effect.
///
/// # Which cells it takes
/// - Shapes lie where Tiled draws them, with rotations and offsets. What is off the map is dropped.
/// - A shape takes the cells whose centres it covers or, if there are none, those that it crosses.
///   So draw a long, thin, slanting wall as a polyline. A fence exactly between two cells takes the
///   one below or to the right.
/// - A tile's collision shapes flip, turn and stretch with it. Those under a pixel are ignored.
/// - With no shapes, a tile that fits a cell of a tile layer takes the cell under its centre. A
///   larger one or a tile object takes the cells under its image, by the tileset's drawing offset,
///   render size, fill mode and object alignment. On an isometric map it takes the cell at the foot
///   of its image, or more if it is a stretched object.
/// - A marker, a door, a stop or a floor is placed as a wall is, but a tile counts by its image and a polyline as a polygon.
/// - An infinite map becomes the smallest rectangle around all its chunks.
///
/// # Errors
/// As [`parse_map`], or if the file cannot be read.
pub fn read_map(file: impl AsRef<Path>, options: &MapOptions) -> Result<Level, ReadError> {
    let options = MapOptions { finds_project: true, ..options.clone() };
    parse_map(&files::read(file.as_ref())?, file, &options, files::read_named)
}

/// As [`read_map`], for a game that keeps its assets outside the file system.
///
/// `load` is asked for each tileset and template, by its name joined to the folder of the file
/// that names it, and for the [project](MapOptions::project).
///
/// ```
/// # use throng_nav::{MapOptions, parse_map};
/// let no_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
/// let level = parse_map(b"..#\n...\n", "yard.txt", &MapOptions::default(), no_files)?;
/// assert_eq!((level.grid.width(), level.markers.len()), (3, 0));
/// # Ok::<(), throng_nav::ReadError>(())
/// ```
///
/// # Errors
/// Reports the first fault with its file and line. The size is checked before the grid is
/// allocated.
#[cfg_attr(not(feature = "tiled"), expect(unused_variables, unused_mut))]
pub fn parse_map(
    bytes: &[u8],
    file: impl AsRef<Path>,
    options: &MapOptions,
    mut load: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Level, ReadError> {
    let (file, text) = (file.as_ref(), &*text::decode(bytes, file.as_ref())?);
    if is_tiled(text, file) {
        #[cfg(feature = "tiled")]
        return super::tiled::parse(text, file, options, &mut load);
        #[cfg(not(feature = "tiled"))]
        return Err(ReadCause::Tiled(super::input::TiledFault::FeatureOff).in_file(file));
    }
    let level = parse_text(text, file)?;
    if !options.collision_layers.is_empty() {
        return Err(ReadCause::NoLayers.in_file(file));
    }
    Ok(level)
}

/// Parses a Moving AI map or a plain text grid. `file` only names it in errors.
///
/// In the first, `.`, `G` and `S` are open, and `@`, `O`, `T` and `W` block; [`parse_map`] also
/// gives the water. The second has no header, and only `.` for an open cell and `#` for a wall.
/// Header lines may come in any order and letter case, and `type` may be left out.
///
/// ```
/// # use throng_nav::{Cell, parse_grid};
/// let grid = parse_grid(b"type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", "yard.map")?;
/// assert!(!grid.is_open(Cell::new(1, 0)));
/// assert_eq!(grid, parse_grid(b".#.\n...\n", "yard.txt")?);
/// # Ok::<(), throng_nav::ReadError>(())
/// ```
///
/// # Errors
/// Reports the first fault with its line. No grid is allocated until all of the text has
/// been checked.
pub fn parse_grid(bytes: &[u8], file: impl AsRef<Path>) -> Result<Grid, ReadError> {
    Ok(parse_text(&text::decode(bytes, file.as_ref())?, file.as_ref())?.grid)
}

fn parse_text(text: &str, file: &Path) -> Result<Level, ReadError> {
    if plain::is_plain(text) {
        plain::parse(text, file).map(Level::from)
    } else {
        moving_ai::parse(text::lines(text), file)
    }
}

fn is_tiled(text: &str, file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    text.trim_start().starts_with(['<', '{'])
        || ["tmx", "tmj", "json"].iter().any(|it| extension == *it)
}
