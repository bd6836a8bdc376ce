//! What those who go to the nearest site of a kind ask of the sites.

use throng_nav::Cell;

use crate::SiteKind;
use crate::sites::Sites;

impl Sites {
    pub(crate) fn has_kind(&self, kind: SiteKind) -> bool {
        self.of_kind(kind).is_some()
    }

    pub(crate) fn is_any_near(&self, kind: SiteKind, cell: Cell, radius: u32) -> bool {
        self.of_kind(kind).is_some_and(|tree| tree.within_radius(cell, radius).next().is_some())
    }
}
