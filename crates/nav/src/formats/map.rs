//! The way in for every map format. The contents decide which one a file has.

use std::io;
use std::path::Path;

use super::error::{ReadCause, ReadError};
use super::{Level, files, moving_ai, plain, text};
use crate::Grid;

/// Choices for [`read_map`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapOptions {
    collision_layer: Option<String>,
}

impl MapOptions {
    /// Takes the walls of a Tiled map from the tile layers with this name, instead of those
    /// named `collision` or `collisions`. Letter case matters only where it tells two apart.
    #[must_use]
    pub fn collision_layer(mut self, name: impl Into<String>) -> Self {
        self.collision_layer = Some(name.into());
        self
    }
}

/// Reads a Moving AI map, a plain text grid or, with the feature `tiled`, a `.tmx` or `.tmj`
/// file and the tilesets and templates that it names.
///
/// # Errors
/// As [`parse_map`], or if the file cannot be read.
pub fn read_map(file: impl AsRef<Path>, options: &MapOptions) -> Result<Level, ReadError> {
    parse_map(&files::read(file.as_ref())?, file, options, files::read_named)
}

/// As [`read_map`], for a game that keeps its assets outside the file system.
///
/// `load` is asked for each tileset and template, by its name joined to the folder of the file
/// that names it.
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
#[cfg_attr(not(feature = "tiled"), expect(unused_mut, unused_variables))]
pub fn parse_map(
    bytes: &[u8],
    file: impl AsRef<Path>,
    options: &MapOptions,
    mut load: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Level, ReadError> {
    let file = file.as_ref();
    let text = text::decode(bytes, file)?;
    if text.trim_start().starts_with(['<', '{']) || has_tiled_extension(file) {
        #[cfg(feature = "tiled")]
        return super::tiled::parse(&text, file, options.collision_layer.as_deref(), &mut load);
        #[cfg(not(feature = "tiled"))]
        return Err(ReadCause::Tiled(super::TiledFault::FeatureOff).in_file(file));
    }
    let grid = parse_text(&text, file)?;
    match options.collision_layer {
        Some(_) => Err(ReadCause::NoLayers.in_file(file)),
        None => Ok(grid.into()),
    }
}

/// Parses a Moving AI map or a plain text grid. `file` only names it in errors.
///
/// In the first, `.`, `G` and `S` are open, and `@`, `O`, `T` and `W` block. The second has no
/// header, and only `.` for an open cell and `#` for a wall.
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
    parse_text(&text::decode(bytes, file.as_ref())?, file.as_ref())
}

fn parse_text(text: &str, file: &Path) -> Result<Grid, ReadError> {
    if plain::is_plain(text) {
        plain::parse(text, file)
    } else {
        moving_ai::parse(text::lines(text), file)
    }
}

fn has_tiled_extension(file: &Path) -> bool {
    file.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("tmx") || it.eq_ignore_ascii_case("tmj"))
}
