//! The benchmark workloads, each written once for Throng and for every peer.
//!
//! A peer gets its fastest safe public API; where that is unclear it runs in several ways. All
//! contenders of a workload must arrive at the same checksum.
#![forbid(unsafe_code)]

mod data;
#[cfg(feature = "peers")]
mod on_bevy;
#[cfg(feature = "peers")]
mod on_hecs;
mod on_throng;
mod on_vecs;

use crate::data::Marker;

/// Rows in the iteration workloads.
const ITERATED: usize = 10_000;
/// Rows in the workloads that add and remove a component.
const CHANGED: usize = 100_000;

/// A job that every engine does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// `position += velocity` on rows of a `Mat4` and three `Vec3`s.
    Iterate,
    /// A closure of some twenty lines over four columns and a resource, with no annotation.
    Steer,
    /// Records and plays the insertion of four bytes into every row, and then their removal.
    AddRemoveAll,
    /// The same for a random tenth of the rows, in random order.
    AddRemoveScattered,
}

impl Workload {
    /// Every workload.
    pub const ALL: [Self; 4] =
        [Self::Iterate, Self::Steer, Self::AddRemoveAll, Self::AddRemoveScattered];

    /// Rows visited, or commands played, in one step.
    pub fn operations(self) -> usize {
        match self {
            Self::Iterate | Self::Steer => ITERATED,
            Self::AddRemoveAll | Self::AddRemoveScattered => 2 * self.targets().len(),
        }
    }

    /// Each way of doing the workload, Throng's first. Panics if any disagrees with plain `Vec`s.
    pub fn checked_contenders(self) -> Vec<Contender> {
        let mut contenders = on_throng::contenders(self);
        #[cfg(feature = "peers")]
        contenders.extend(on_bevy::contenders(self).into_iter().chain(on_hecs::contenders(self)));

        const STEPS: usize = 3;
        let expected = on_vecs::checksum(self, STEPS);
        for Contender { name, run } in &mut contenders {
            (0..STEPS).for_each(|_| run.step());
            assert_eq!(run.checksum(), expected, "{name} got {self:?} wrong");
        }
        contenders
    }

    /// The rows, by spawn order, that a structural workload changes.
    fn targets(self) -> Vec<usize> {
        let mut rows: Vec<_> = (0..CHANGED).collect();
        if self == Self::AddRemoveScattered {
            rows.sort_by_key(|&row| data::scramble(row as u64));
            rows.truncate(CHANGED / 10);
        }
        rows
    }
}

/// An engine's side of the workloads that add and remove a marker.
trait AddRemove: Sized + 'static {
    type Entity: Copy;

    /// A world of `CHANGED` bodies, and its entities in spawn order.
    fn new() -> (Self, Vec<Self::Entity>);
    fn add(&mut self, targets: &[(Self::Entity, Marker)]);
    fn remove(&mut self, targets: &[(Self::Entity, Marker)]);
    fn checksum(&mut self) -> u64;

    fn contender(name: &'static str, workload: Workload) -> Contender {
        let (engine, entities) = Self::new();
        let rows = workload.targets().into_iter();
        let targets: Vec<_> = rows.map(|row| (entities[row], Marker(row as u32))).collect();
        Contender::new(
            name,
            (engine, targets),
            |(engine, targets)| {
                engine.add(targets);
                engine.remove(targets);
            },
            |(engine, targets)| {
                engine.add(targets);
                let with_marker = engine.checksum();
                engine.remove(targets);
                data::both_states(with_marker, engine.checksum())
            },
        )
    }
}

/// One engine's way of doing a workload.
pub struct Contender {
    /// The engine, and its API where there are several.
    pub name: &'static str,
    /// Its world and its code.
    pub run: Box<dyn Run>,
}

/// A workload in progress.
pub trait Run {
    /// The part that is timed.
    fn step(&mut self);
    /// A digest of the outcome that does not depend on the order of rows.
    fn checksum(&mut self) -> u64;
}

impl Contender {
    fn new<State: 'static>(
        name: &'static str,
        state: State,
        step: fn(&mut State),
        checksum: fn(&mut State) -> u64,
    ) -> Self {
        struct Steps<State>(State, fn(&mut State), fn(&mut State) -> u64);

        impl<State> Run for Steps<State> {
            fn step(&mut self) {
                self.1(&mut self.0);
            }

            fn checksum(&mut self) -> u64 {
                self.2(&mut self.0)
            }
        }
        Self { name, run: Box::new(Steps(state, step, checksum)) }
    }
}

#[cfg(test)]
mod tests {
    use super::Workload;

    #[test]
    fn every_contender_gets_the_result_of_plain_vecs() {
        for workload in Workload::ALL {
            assert!(!workload.checked_contenders().is_empty());
        }
    }
}
