//! Which method of a compound task to try next.

use std::cmp::Reverse;
use std::ops::Range;

use crate::mix::mix;
use crate::network::LinkedCompound;
use crate::tasks::Selector;

pub(super) enum Untried {
    InOrder(Range<u32>),
    /// One bit for each method of a random or a utility task.
    Among(u64),
}

impl Untried {
    /// The methods worth trying. `running` is the running plan's choice, given while a replan has
    /// found nothing better than that plan. No later method can then win, nor can another of equal
    /// priority, but the same one may hold a better choice further in.
    #[inline]
    pub(super) fn new<State, Argument>(
        task: &LinkedCompound<State, Argument>,
        running: Option<usize>,
    ) -> Self {
        match (task.selector, running) {
            (Selector::Priority, None) => Self::InOrder(0..task.methods.len() as u32),
            (Selector::Priority, Some(method)) => Self::InOrder(0..method as u32 + 1),
            (_, Some(method)) => Self::Among(1 << method),
            (_, None) => Self::Among(
                (task.methods.iter().rev())
                    .fold(0, |bits, method| bits << 1 | u64::from(method.weight > 0)),
            ),
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::InOrder(methods) => methods.is_empty(),
            Self::Among(methods) => *methods == 0,
        }
    }

    /// Takes the next method. `seed` gives a number that is unique to this call of the task.
    #[inline]
    pub(super) fn take<State, Argument: Copy>(
        &mut self,
        task: &LinkedCompound<State, Argument>,
        state: &State,
        argument: Argument,
        seed: impl FnOnce() -> u64,
    ) -> Option<usize> {
        match self {
            Self::InOrder(methods) => methods.next().map(|method| method as usize),
            Self::Among(methods) => {
                let method = select(task, *methods, state, argument, seed())?;
                *methods &= !(1 << method);
                Some(method)
            }
        }
    }
}

#[inline(never)]
fn select<State, Argument: Copy>(
    task: &LinkedCompound<State, Argument>,
    untried: u64,
    state: &State,
    argument: Argument,
    seed: u64,
) -> Option<usize> {
    let methods = || task.methods.iter().enumerate().filter(|(index, _)| untried >> index & 1 == 1);
    let selected = if task.selector == Selector::Utility {
        // Of equal keys `min_by_key` gives the first, which keeps ties in order.
        methods().min_by_key(|(_, method)| {
            Reverse(method.score.as_ref().map(|score| score(state, argument)))
        })
    } else {
        let total: u128 = methods().map(|(_, method)| u128::from(method.weight)).sum();
        let ticket = (u128::from(mix(seed, untried)) * total) >> u64::BITS;
        let mut covered = 0;
        methods().find(|(_, method)| {
            covered += u128::from(method.weight);
            ticket < covered
        })
    };
    selected.map(|(index, _)| index)
}
