//! The sites that a map file marks.

use std::num::NonZeroU32;

use throng_nav::{Marker, MarkerClass};

use super::{Site, SiteId, SiteKind, Sites};

impl Sites {
    /// A site for each marker, at its index. A seat or an exit belongs to the smallest place around it.
    pub(crate) fn of_markers(markers: &[Marker]) -> Self {
        let is_place = |marker: &Marker| marker.class == MarkerClass::Place;
        let mut places: Vec<_> = (0..).zip(markers).filter(|(_, it)| is_place(it)).collect();
        places.sort_by_key(|(_, place)| area(place));

        let mut sites = Self::default();
        for marker in markers {
            let kind = match marker.class {
                MarkerClass::Seat => SiteKind::SEAT,
                MarkerClass::Exit => SiteKind::EXIT,
                MarkerClass::Place => SiteKind::PLACE,
            };
            let site = Site::new(kind, marker.cell);
            let around =
                places.iter().find(|(_, place)| !is_place(marker) && covers(place, marker));
            sites.add(Site {
                capacity: marker.capacity.unwrap_or(site.capacity),
                place: around.map(|&(index, _)| SiteId { index, generation: NonZeroU32::MIN }),
                ..site
            });
        }
        sites
    }
}

fn area(Marker { corners: (min, max), .. }: &Marker) -> u64 {
    (u64::from(min.x.abs_diff(max.x)) + 1) * (u64::from(min.y.abs_diff(max.y)) + 1)
}

fn covers(Marker { corners: (min, max), .. }: &Marker, Marker { cell, .. }: &Marker) -> bool {
    (min.x..=max.x).contains(&cell.x) && (min.y..=max.y).contains(&cell.y)
}
