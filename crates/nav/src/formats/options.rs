//! What the caller can choose about reading a map.

use std::path::PathBuf;

/// Choices for [`read_map`](crate::read_map) and [`parse_map`](crate::parse_map).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapOptions {
    pub(crate) collision_layers: Vec<String>,
    pub(crate) project: Option<PathBuf>,
    /// Whether to look for a project in the file system if none is named.
    pub(crate) finds_project: bool,
}

impl MapOptions {
    /// Makes the layers and groups of a Tiled map with this name collision layers, in place of
    /// those with the usual names. Each call adds a name, and `none` chooses no layer. Letter case
    /// matters only where it tells two apart.
    #[must_use]
    pub fn collision_layer(mut self, name: impl Into<String>) -> Self {
        self.collision_layers.push(name.into());
        self
    }

    /// Takes the default values of custom classes from this `.tiled-project` file. Without it,
    /// `read_map` uses the nearest one in or above the map's folder, the first by name if there are
    /// several, and `parse_map` uses none.
    #[must_use]
    pub fn project(mut self, file: impl Into<PathBuf>) -> Self {
        self.project = Some(file.into());
        self
    }
}
