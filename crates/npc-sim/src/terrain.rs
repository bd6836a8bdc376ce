//! The map, as a part of the world's state.

use throng::prelude::*;
use throng_nav::NavMap;

#[derive(Resource, Clone, Debug, Hash)]
pub(crate) struct Terrain(pub(crate) NavMap);
