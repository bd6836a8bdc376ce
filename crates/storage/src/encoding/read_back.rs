//! Sharing out the reading back of a save's runs, which takes nearly as long as writing them.

use rayon::prelude::*;

use super::shape::Shapes;
use crate::base::panics::DelayedPanic;

/// A job has at least this many bytes, so small saves stay on the calling thread.
const JOB_BYTES: usize = 1 << 20;

/// Calls `check` for each run, returns the first error, and notes in `shapes` which nodes are loose.
/// The jobs follow from the lengths alone, so the outcome does not depend on threads.
pub(super) fn read_back<E>(
    shapes: &Shapes,
    runs: &[&[u8]],
    check: impl Fn(&Shapes, &[u8]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let mut bytes = 0;
    let jobs = runs.split_inclusive(|run| {
        bytes += run.len();
        bytes >= JOB_BYTES && std::mem::take(&mut bytes) > 0
    });
    let mut jobs: Vec<_> = jobs.map(|runs| (runs, shapes.clone(), false)).collect();
    if jobs.len() > 1 {
        jobs.par_iter_mut().for_each(|(runs, shapes, has_passed)| {
            let check_all = || runs.iter().all(|run| check(shapes, run).is_ok());
            *has_passed = DelayedPanic::default().catch(check_all) == Some(true);
        });
    }
    for (runs, seen, has_passed) in jobs {
        if has_passed {
            let loose = shapes.nodes.iter().zip(&seen.nodes).filter(|it| it.1.is_loose.get());
            loose.for_each(|(node, _)| node.is_loose.set(true));
        } else {
            // A `Deserialize` may need what the caller has put in a thread-local, so only this counts.
            runs.iter().try_for_each(|run| check(shapes, run))?;
        }
    }
    Ok(())
}
