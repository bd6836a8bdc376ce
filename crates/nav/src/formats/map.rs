//! The way in for every map format. The contents decide which one a file has.

use std::io;
use std::path::Path;

use super::error::{ReadCause, ReadError};
use super::files::Load;
use super::level::Level;
use super::options::MapOptions;
use super::{files, moving_ai, plain, text};
use crate::Grid;

/// Reads a Moving AI map, a plain text grid or, with the feature `tiled`, a `.tmx` or `.tmj`
/// file with its tilesets, templates and project.
///
/// # Errors
/// As [`parse_map`], or if the file cannot be read.
pub fn read_map(file: impl AsRef<Path>, options: &MapOptions) -> Result<Level, ReadError> {
    let file = file.as_ref();
    let bytes = files::read(file)?;
    let text = text::decode(&bytes, file)?;
    #[cfg(feature = "tiled")]
    if is_tiled(&text, file) && options.project.is_none() {
        let options = MapOptions { project: super::tiled::find_project(file), ..options.clone() };
        return parse_level(&text, file, &options, &mut files::read_named);
    }
    parse_level(&text, file, options, &mut files::read_named)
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
pub fn parse_map(
    bytes: &[u8],
    file: impl AsRef<Path>,
    options: &MapOptions,
    mut load: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Level, ReadError> {
    parse_level(&text::decode(bytes, file.as_ref())?, file.as_ref(), options, &mut load)
}

#[cfg_attr(not(feature = "tiled"), expect(unused_variables))]
fn parse_level(
    text: &str,
    file: &Path,
    options: &MapOptions,
    load: Load,
) -> Result<Level, ReadError> {
    if is_tiled(text, file) {
        #[cfg(feature = "tiled")]
        return super::tiled::parse(text, file, options, load);
        #[cfg(not(feature = "tiled"))]
        return Err(ReadCause::Tiled(super::tiled_fault::TiledFault::FeatureOff).in_file(file));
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
