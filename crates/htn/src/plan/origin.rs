//! A plan's origin as entries: one for each open method, outermost first.
//!
//! A recursion that leaves work behind opens the same few methods again and again. A run of those
//! is written as [`REPEAT`], the distance to the methods that it copies, and its length.

use super::packed::{Entry, Frame};
use crate::network::Network;

/// No method has this line.
const REPEAT: u16 = 0;
const ENTRIES_IN_A_RUN: usize = 3;
const LONGEST_PERIOD: usize = 8;

/// Gives `write` the entries for `count` open methods.
pub(crate) fn pack<State, Action, Argument: Copy + Default>(
    network: &Network<State, Action, Argument>,
    (count, frame): (usize, impl Fn(usize) -> Frame<Argument>),
    mut write: impl FnMut(Entry<Argument>),
) {
    // Arguments cannot be compared, but they are all the same within a task that computes none.
    let repeats = |level: usize, period: usize| {
        let next = frame(level).next;
        frame(level - period).next == next && !network.task_of(next).computes_arguments
    };
    let mut level = 0;
    while level < count {
        let run = (1..=LONGEST_PERIOD.min(level))
            .map(|period| ((level..count).take_while(|&at| repeats(at, period)).count(), period))
            .max()
            .filter(|&(length, _)| length > ENTRIES_IN_A_RUN);
        if let Some((length, period)) = run {
            for number in [REPEAT, period as u16, length as u16] {
                write((number, Argument::default()));
            }
            level += length;
        } else {
            write((frame(level).next, frame(level).argument));
            level += 1;
        }
    }
}

/// Gives `read` each open method, or stops with `None` if it or the entries are at fault.
pub(crate) fn unpack<Argument: Copy + Default>(
    mut entries: impl Iterator<Item = Entry<Argument>>,
    mut read: impl FnMut(Frame<Argument>) -> Option<()>,
) -> Option<()> {
    let mut latest = [Frame { next: REPEAT, argument: Argument::default() }; LONGEST_PERIOD];
    let mut level = 0_usize;
    while let Some((next, argument)) = entries.next() {
        let (period, length) = match next {
            REPEAT => (Some(usize::from(entries.next()?.0)), entries.next()?.0),
            _ => (None, 1),
        };
        for _ in 0..length {
            let frame = match period {
                None => Frame { next, argument },
                Some(period @ 1..=LONGEST_PERIOD) => {
                    latest[level.checked_sub(period)? % LONGEST_PERIOD]
                }
                Some(_) => return None,
            };
            read(frame)?;
            latest[level % LONGEST_PERIOD] = frame;
            level += 1;
        }
    }
    Some(())
}
