//! The sites that a map file marks.

use std::num::NonZeroU32;

use throng_nav::{Marker, MarkerClass, Quadtree};

use super::site::{Site, SiteKind};
use super::table::Sites;
use crate::prelude::*;

impl Sites {
    /// A site for each marker, at its index. A seat or an exit belongs to the smallest place around it.
    pub(crate) fn of_markers(markers: &[Marker]) -> Self {
        let mut sites = Self::default();
        for (marker, around) in markers.iter().zip(places_around(markers)) {
            let kind = match marker.class {
                MarkerClass::Seat => SiteKind::SEAT,
                MarkerClass::Exit => SiteKind::EXIT,
                _ => SiteKind::PLACE,
            };
            let site = Site::new(kind, marker.cell);
            sites.add(Site {
                capacity: marker.capacity.unwrap_or(site.capacity),
                place: around.map(|index| SiteId { index, generation: NonZeroU32::MIN }),
                ..site
            });
        }
        sites
    }
}

/// For each seat and exit, the index of the smallest place around it, and the first of equals.
fn places_around(markers: &[Marker]) -> Vec<Option<u32>> {
    let (mut places, others): (Vec<_>, Vec<_>) =
        (0u32..).zip(markers).partition(|(_, marker)| marker.class == MarkerClass::Place);
    places.sort_by_key(|(_, place)| area(place));
    let mut tree = Quadtree::new();
    tree.rebuild(others.iter().map(|&(index, marker)| (marker.cell, index)));

    let mut around = vec![None; markers.len()];
    for (place, &Marker { corners: (min, max), .. }) in places {
        for (_, index) in tree.within_rectangle(min, max) {
            around[index as usize].get_or_insert(place);
        }
    }
    around
}

fn area(Marker { corners: (min, max), .. }: &Marker) -> u64 {
    (u64::from(min.x.abs_diff(max.x)) + 1) * (u64::from(min.y.abs_diff(max.y)) + 1)
}
