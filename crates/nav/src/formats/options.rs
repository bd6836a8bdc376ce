//! What the caller can choose about reading a map.

use std::path::PathBuf;

/// Choices for [`read_map`](crate::read_map) and [`parse_map`](crate::parse_map).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MapOptions {
    pub(super) collision_layers: Vec<String>,
    pub(super) project: Option<PathBuf>,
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
    /// `read_map` uses the nearest one in or above the map's folder, and `parse_map` none.
    #[must_use]
    pub fn project(mut self, file: impl Into<PathBuf>) -> Self {
        self.project = Some(file.into());
        self
    }
}
