//! The expected results, from no ECS at all.

use crate::data::{self, Marker, steer};
use crate::{CHANGED, ITERATED, Workload};

pub(crate) fn checksum(workload: Workload, steps: usize) -> u64 {
    match workload {
        Workload::Iterate => {
            data::checksum((0..ITERATED).map(data::body).map(|(_, mut position, _, velocity)| {
                (0..steps).for_each(|_| position.0 += velocity.0);
                data::motion((&position, &velocity))
            }))
        }
        Workload::Steer => data::checksum((0..ITERATED).map(data::boid).map(
            |(mut position, mut velocity, goal, mass)| {
                let rules = data::steering();
                (0..steps).for_each(|_| steer!(position, velocity, goal, mass, rules));
                data::motion((&position, &velocity))
            },
        )),
        Workload::AddRemoveAll | Workload::AddRemoveScattered => {
            let with = |markers: &[Option<Marker>]| {
                data::checksum(markers.iter().enumerate().map(|(row, marker)| {
                    let body = data::body(row);
                    data::marked_body((&body.0, &body.1, &body.2, &body.3, marker.as_ref()))
                }))
            };
            let mut markers = vec![None; CHANGED];
            let without_marker = with(&markers);
            workload.targets().into_iter().for_each(|row| markers[row] = Some(Marker(row as u32)));
            data::both_states(with(&markers), without_marker)
        }
    }
}
