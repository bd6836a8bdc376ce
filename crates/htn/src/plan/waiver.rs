//! A plan's note that one of its methods' conditions may be false with no fault of the world's.
//!
//! A waiver takes one number, or two if its condition's does not fit beside the rest.

/// It concerns the methods around `step` that have the condition.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Waiver {
    pub(crate) kind: WaiverKind,
    pub(crate) step: usize,
    /// Counted through all the methods of the domain.
    pub(crate) condition: u16,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WaiverKind {
    /// The condition need not hold as the method begins: only an expected effect made it true, or
    /// a permanent one has made it false ahead of time.
    OnEntry = 0,
    /// The step is expected to end the condition, which the game may observe at any time.
    During = 1,
    /// The step ends the condition when it succeeds.
    After = 2,
}

const CONDITION_BITS: u32 = 9;
const IN_NEXT_NUMBER: u16 = (1 << CONDITION_BITS) - 1;

impl Waiver {
    pub(crate) fn write(self, mut push: impl FnMut(u16)) {
        let head = ((self.step as u16) << 2 | self.kind as u16) << CONDITION_BITS;
        push(head | self.condition.min(IN_NEXT_NUMBER));
        if self.condition >= IN_NEXT_NUMBER {
            push(self.condition);
        }
    }

    pub(crate) fn read(numbers: &[u16]) -> impl Iterator<Item = Self> {
        let mut numbers = numbers.iter().copied();
        std::iter::from_fn(move || {
            let number = numbers.next()?;
            let condition = match number & IN_NEXT_NUMBER {
                IN_NEXT_NUMBER => numbers.next()?,
                condition => condition,
            };
            let head = usize::from(number >> CONDITION_BITS);
            let kind =
                *[WaiverKind::OnEntry, WaiverKind::During, WaiverKind::After].get(head & 3)?;
            Some(Self { kind, step: head >> 2, condition })
        })
    }
}
