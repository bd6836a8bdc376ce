//! When the bells ring. Times are in ticks, and every day is the same.

use serde::{Deserialize, Serialize};

const SECOND: u64 = 30;
pub(crate) const TICKS_PER_DAY: u64 = 600 * SECOND;

/// The number of a lesson within its day, from 0.
pub(crate) type Lesson = u8;
pub(crate) const LESSONS: usize = 4;

const BELLS: [(u64, Period); 8] = [
    (0, Period::Break),
    (15 * SECOND, Period::Class(0)),
    (105 * SECOND, Period::Class(1)),
    (195 * SECOND, Period::Break),
    (240 * SECOND, Period::Class(2)),
    (330 * SECOND, Period::Lunch),
    (470 * SECOND, Period::Class(3)),
    (560 * SECOND, Period::Break),
];

/// From the bell to the start of its lesson.
const ROOM_CHANGE_TICKS: u64 = 20 * SECOND;
const LESSON_TICKS: u64 = 70 * SECOND;
/// From the bell until a class sits down in a room with no aisles.
const SETTLING_TICKS: u64 = ROOM_CHANGE_TICKS + 15 * SECOND;

/// Late in the lunch break, when there are meals, talks, walks and chores to interrupt.
pub(crate) const DRILL: u64 = 420 * SECOND;
pub(crate) const ALARM_TICKS: u64 = 30 * SECOND;

/// What the latest bell called for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Period {
    #[default]
    Break,
    /// The change of room, and then the lesson.
    Class(Lesson),
    Lunch,
}

impl Period {
    pub(crate) fn at(tick: u64) -> Self {
        latest_bell(tick).1
    }

    pub(crate) fn lesson(self) -> Option<Lesson> {
        if let Self::Class(lesson) = self { Some(lesson) } else { None }
    }
}

/// The lesson that is exactly a quarter through at `tick`.
pub(crate) fn roll_call_at(tick: u64) -> Option<Lesson> {
    let (bell, period) = latest_bell(tick);
    period.lesson().filter(|_| tick % TICKS_PER_DAY == bell + ROOM_CHANGE_TICKS + LESSON_TICKS / 4)
}

/// Whether latecomers are still expected at a lesson.
pub(crate) fn is_class_settling(tick: u64) -> bool {
    let (bell, period) = latest_bell(tick);
    period.lesson().is_some() && tick % TICKS_PER_DAY < bell + SETTLING_TICKS
}

fn latest_bell(tick: u64) -> (u64, Period) {
    BELLS[BELLS.partition_point(|bell| bell.0 <= tick % TICKS_PER_DAY) - 1]
}
