//! Which way the user of a site looks.

use super::floor::{SIDES, is_furniture, offset};
use super::site::{Site, SiteCell, SiteKind};
use super::table::Sites;
use crate::prelude::*;

impl Sites {
    /// For an agent on its spot, by the rule of [`Site::facing`]. `None` leaves it as it came.
    pub(crate) fn facing(&self, spot: SiteCell, grid: &Grid) -> Option<Direction> {
        let site = self.get(spot.site).ok()?;
        let towards_site = heading(spot.cell, site.cell);
        site.facing.or_else(|| match site.kind {
            SiteKind::SEAT => {
                let place = site.place.and_then(|place| self.get(place).ok());
                let towards_place = place.and_then(|place| heading(spot.cell, place.cell));
                towards_place
                    .or_else(|| towards_wall(site, grid).map(|it| it.turned(4)))
                    .or(towards_site)
            }
            _ if is_furniture(site) => towards_site.or_else(|| towards_wall(site, grid)),
            _ => towards_site,
        })
    }
}

/// The nearest of the eight directions. `None` if the cells are one.
pub(crate) fn heading(from: Cell, to: Cell) -> Option<Direction> {
    let (dx, dy) = offset(from, to);
    // The tangent of a sixteenth of a circle is about 5/12.
    let unless_slight =
        |one: i32, other: i32| if 12 * one.abs() < 5 * other.abs() { 0 } else { one };
    (from != to).then(|| Direction::towards(unless_slight(dx, dy), unless_slight(dy, dx)))
}

/// `None` if no wall is next to the site, or opposite ones are.
fn towards_wall(site: &Site, grid: &Grid) -> Option<Direction> {
    let walls = SIDES.into_iter().filter(|&side| !grid.is_open(site.cell.step(side)));
    let (dx, dy) =
        walls.map(Direction::offset).fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    ((dx, dy) != (0, 0)).then(|| Direction::towards(dx.into(), dy.into()))
}
