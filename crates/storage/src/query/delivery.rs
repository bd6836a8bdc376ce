//! The order in which a pass hands messages to the rows that they are for.

use super::pass::Pass;
use crate::layout::ids::{ChunkId, Location};
use crate::{QueryData, QueryFilter};

/// How many deliveries early a recipient's row is fetched.
const DELIVERIES_AHEAD: usize = 6;

/// A row and the number of a message for it. They sort by row, and then by number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Delivery(u64);

impl Delivery {
    #[inline(always)]
    pub(super) fn new(location: Location, message: u32) -> Self {
        Self((location.index() as u64) << 32 | u64::from(message))
    }

    #[inline(always)]
    pub(super) fn location(self) -> Location {
        Location::new((self.0 >> 32) as usize)
    }

    #[inline(always)]
    pub(super) fn message(self) -> u32 {
        self.0 as u32
    }
}

/// Visits those of the sorted `addressed` that lie in `chunks`, merged with a delivery of each of
/// the `broadcasts` to each selected row there. Soundness rests on it visiting no other row.
#[inline(always)]
pub(super) fn for_each_delivery<D: QueryData, F: QueryFilter>(
    pass: Pass<'_, '_, D, F>,
    mut rest: &[ChunkId],
    is_in_id_order: bool,
    addressed: &[Delivery],
    broadcasts: &[u32],
    mut visit: impl FnMut(Delivery),
) {
    // Deliveries are in the order of ids, so take chunks that have no other between them.
    while let Some(&first) = rest.first() {
        let len = if is_in_id_order {
            rest.len()
        } else {
            (0..rest.len()).take_while(|&nth| rest[nth] == first.offset(nth)).count()
        };
        let chunks;
        (chunks, rest) = rest.split_at(len);
        let start = addressed.partition_point(|it| it.location().chunk() < chunks[0]);
        let end = addressed.partition_point(|it| it.location().chunk() <= chunks[chunks.len() - 1]);
        let mut coming = addressed[start..end].iter().map(|it| it.location());
        coming.by_ref().take(DELIVERIES_AHEAD).for_each(|location| pass.prefetch(location));
        let mut addressed = (addressed[start..end].iter().copied())
            .inspect(|_| coming.next().into_iter().for_each(|location| pass.prefetch(location)))
            .peekable();
        for &chunk in if broadcasts.is_empty() { &[] } else { chunks } {
            for row in pass.rows(chunk).rows() {
                for &message in broadcasts {
                    let broadcast = Delivery::new(chunk.location(row), message);
                    while let Some(earlier) = addressed.next_if(|&it| it < broadcast) {
                        visit(earlier);
                    }
                    visit(broadcast);
                }
            }
        }
        addressed.for_each(&mut visit);
    }
}
