//! A plan as it is saved: only the entries in use, and checked on the way back in.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CAPACITY, Plan};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Plan")]
struct Saved<Entries> {
    entries: Entries,
    cursor: u8,
    steps_end: u8,
    origin_end: u8,
    record: Option<u64>,
}

struct EntriesOf<'a, Argument>(&'a Plan<Argument>);

impl<Argument: Copy + Serialize> Serialize for EntriesOf<'_, Argument> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.entries(0..self.0.end))
    }
}

impl<Argument: Copy + Serialize> Serialize for Plan<Argument> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { cursor, steps_end, origin_end, .. } = *self;
        Saved { entries: EntriesOf(self), cursor, steps_end, origin_end, record: self.record() }
            .serialize(serializer)
    }
}

impl<'de, Argument: Copy + Default + Deserialize<'de>> Deserialize<'de> for Plan<Argument> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { entries, cursor, steps_end, origin_end, record } =
            Saved::<Vec<(u16, Argument)>>::deserialize(deserializer)?;
        let capacity = if record.is_some() { CAPACITY } else { 0 };
        if ![cursor.into(), steps_end.into(), origin_end.into(), entries.len(), capacity]
            .is_sorted()
        {
            return Err(D::Error::custom("the plan's length or cursor is out of range"));
        }
        let (has_record, record) = (record.is_some(), record.unwrap_or(0));
        let mut plan =
            Self { record, has_record, cursor, steps_end, origin_end, ..Self::default() };
        for (number, argument) in entries {
            plan.push(number, argument);
        }
        Ok(plan)
    }
}
