//! The points, which move at random, and the record of what is found around each.

use std::array;

use crate::random::scramble;
use crate::side::Ways;
use crate::{Engine, Side, checksum};

pub(super) const RADIUS: u16 = 5;

/// The points in a square or a cube, and what the latest step found around each.
pub(super) struct Points<const AXES: usize> {
    side: u16,
    steps: u64,
    pub(super) places: Vec<[u16; AXES]>,
    pub(super) found: Vec<u64>,
}

impl<const AXES: usize> Points<AXES> {
    /// Each way has an index of its own, so there is no world.
    pub(super) fn side(engine: Engine, ways: Ways<(), Self>, (count, side): (usize, u16)) -> Side {
        let draw = |key: usize| (scramble(key as u64 + 1) % u64::from(side)) as u16;
        let places = (0..count).map(|point| array::from_fn(|axis| draw(AXES * point + axis)));
        let points = Self { side, steps: 0, places: places.collect(), found: Vec::new() };
        let checksum = |(): &mut (), it: &Self| checksum::sequence(it.found.iter().copied());
        Side::prepared(engine, ways, (), points, |(), it| it.shift(), checksum)
    }

    /// The reference: it sums up each place, and looks at all places around each point.
    pub(super) fn place_by_place() -> Ways<(), Self> {
        Ways::new().way("plain", |(), points: &mut Self| {
            let (side, reach) = (i32::from(points.side), i32::from(RADIUS));
            let index = |place: [i32; AXES]| {
                let mut inside = place.into_iter().map(|at| (0..side).contains(&at).then_some(at));
                inside.try_fold(0, |index, at| Some(index * side as usize + at? as usize))
            };
            let mut weights = vec![0; (side as usize).pow(AXES as u32)];
            for (place, point) in points.numbered() {
                weights[index(place.map(i32::from)).expect("points stay inside")] += weight(point);
            }
            let width = 2 * reach + 1;
            let cube = (0..width.pow(AXES as u32)).map(|it| digits::<AXES>(it, width, reach));
            let is_near =
                |it: &[i32; AXES]| it.iter().map(|at| at * at).sum::<i32>() <= reach.pow(2);
            let ball = Vec::from_iter(cube.filter(is_near));
            points.survey(|place| {
                let moved = |by: &[i32; AXES]| array::from_fn(|it| i32::from(place[it]) + by[it]);
                ball.iter().map(moved).filter_map(index).map(|at| weights[at]).sum()
            });
        })
    }

    pub(super) fn numbered(&self) -> impl Iterator<Item = ([u16; AXES], u32)> {
        self.places.iter().copied().zip(0..)
    }

    /// `around` adds up the [`weight`]s of the points within `RADIUS` of a place.
    #[inline]
    pub(super) fn survey(&mut self, around: impl FnMut([u16; AXES]) -> u64) {
        self.found.clear();
        self.found.extend(self.places.iter().copied().map(around));
    }

    /// A sum of 0 for each point, for a way that does not go point by point.
    #[cfg(feature = "nav-peers")]
    pub(super) fn blank_sums(&mut self) -> &mut [u64] {
        self.found.clear();
        self.found.resize(self.places.len(), 0);
        &mut self.found
    }

    /// Each goes to a random place next to it, unless that is outside.
    fn shift(&mut self) {
        self.steps += 1;
        let ways = 3_u64.pow(AXES as u32) - 1;
        for (place, point) in self.places.iter_mut().zip(0..) {
            let way = scramble(self.steps << 32 | point) % ways;
            // The one in the middle would be no step.
            let step = digits::<AXES>((way + u64::from(way >= ways / 2)) as i32, 3, 1);
            let next = array::from_fn(|axis| place[axis].wrapping_add_signed(step[axis] as i16));
            if next.iter().all(|&at| at < self.side) {
                *place = next;
            }
        }
    }
}

/// The digits of `number`, each less `middle`.
fn digits<const COUNT: usize>(number: i32, base: i32, middle: i32) -> [i32; COUNT] {
    array::from_fn(|digit| number / base.pow(digit as u32) % base - middle)
}

/// A sum of these holds both how many points there are and the sum of their numbers.
#[inline]
pub(super) fn weight(point: u32) -> u64 {
    1 << 40 | u64::from(point)
}
