//! A plan as it is saved: only the entries in use, and checked on the way back in.
//!
//! Games keep plans in saves of any serde format, so the five fields must never change. What they
//! have no place for is in a header, among the entries after the origin. Format 1 has
//! lines of methods there, which are never 0 or 1.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::packed::{CAPACITY, Ending, Plan};

/// The whole header of a plan that finishes, and has no bindings.
const PLAIN: u16 = 0;
/// Two numbers follow: the count of bindings, and the ending.
const DETAILED: u16 = 1;

const FINISH: u16 = 0;
const PAUSE: u16 = 1;
const FIRST_TRUNCATED: u16 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Plan")]
struct Saved<Entries> {
    entries: Entries,
    cursor: u8,
    steps_end: u8,
    origin_end: u8,
    record: Option<u64>,
}

impl<Argument: Copy + Default + Serialize> Serialize for Plan<Argument> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { cursor, steps_end, origin_end, .. } = *self;
        let bindings = self.bindings().len() as u16;
        let header: &[u16] = match self.ending {
            Ending::Unplanned | Ending::Format1 => &[],
            Ending::Finish if bindings == 0 => &[PLAIN],
            Ending::Finish => &[DETAILED, bindings, FINISH],
            Ending::Pause => &[DETAILED, bindings, PAUSE],
            Ending::Truncated(methods) => {
                &[DETAILED, bindings, FIRST_TRUNCATED + u16::from(methods)]
            }
        };
        let entries: smallvec::SmallVec<[_; 32]> = (self.entries(0..origin_end))
            .chain(header.iter().map(|&number| (number, Argument::default())))
            .chain(self.entries(origin_end..self.end))
            .collect();
        Saved { entries: &entries[..], cursor, steps_end, origin_end, record: self.record() }
            .serialize(serializer)
    }
}

impl<'de, Argument: Copy + Default + Deserialize<'de>> Deserialize<'de> for Plan<Argument> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let plan = Saved::<Vec<_>>::deserialize(deserializer)?.into_plan();
        plan.ok_or_else(|| D::Error::custom("the plan's length or cursor is out of range"))
    }
}

impl<Argument: Copy + Default> Saved<Vec<(u16, Argument)>> {
    fn into_plan(self) -> Option<Plan<Argument>> {
        let Self { entries, cursor, steps_end, origin_end, record } = self;
        let (front, back) = entries.split_at_checked(origin_end.into())?;
        let (ending, bindings, back) = match back {
            _ if record.is_none() => (Ending::Unplanned, 0, back),
            [(PLAIN, _), back @ ..] => (Ending::Finish, 0, back),
            [(DETAILED, _), (bindings, _), (ending, _), back @ ..] => {
                let ending = match *ending {
                    FINISH => Ending::Finish,
                    PAUSE => Ending::Pause,
                    code => Ending::Truncated((code - FIRST_TRUNCATED).try_into().ok()?),
                };
                (ending, usize::from(*bindings), back)
            }
            _ => (Ending::Format1, back.len(), back),
        };
        let (bindings_end, end) = (front.len() + bindings, front.len() + back.len());
        let capacity = if record.is_some() { CAPACITY } else { 0 };
        if ![cursor.into(), steps_end.into(), front.len(), bindings_end, end, capacity].is_sorted()
        {
            return None;
        }
        let (record, bindings_end) = (record.unwrap_or(0), bindings_end as u8);
        let mut plan =
            Plan { record, ending, cursor, steps_end, origin_end, bindings_end, ..Plan::default() };
        front.iter().chain(back).for_each(|&entry| plan.push(entry));
        Some(plan)
    }
}
