//! The school's types, and all that a save holds of them.

mod campus;
mod facts;
mod records;
mod timetable;

use npc_sim::Game;

pub(super) use self::campus::{Area, Building, Campus, Canteen, Classroom, Post};
pub(super) use self::facts::{FOOD, FOOD_LASTS, Facts};
pub use self::records::Deed;
pub(super) use self::records::Faults;
pub(crate) use self::timetable::TICKS_PER_DAY;
pub(super) use self::timetable::{
    ALARM_TICKS, DRILL, Lesson, Period, is_class_settling, roll_call_at,
};

/// Students, teachers and janitors live through days of lessons, breaks, lunch and a fire drill.
///
/// A generated building has six classrooms of 30 desks with a teacher each, two janitors, a canteen
/// of 48 seats, a corridor, two yards, a lawn and an assembly point. Agents fill one classroom after
/// another. Canteen seats go to those who came first, and only the bell or the alarm makes anyone
/// leave the queue. A roll call during an alarm counts as any other.
///
/// On a map of your own, a teacher stands on the cell of the classroom's place, or beside the desk
/// that is there. The capacity of a place or an exit is not used.
/// With no exit, the requests of an alarm fail as `unreachable`.
///
/// ```
/// use npc_sim::Animation;
/// use throng_scenarios::{Scenario, School, Setup};
///
/// let mut school = School::set_up(Setup::new(20))?;
/// School::ring_alarm(&mut school);
/// for _ in 0..10 {
///     School::tick(&mut school);
/// }
/// assert!(school.agents().any(|agent| agent.animation == Animation::RUN));
/// # Ok::<(), throng_scenarios::SetupError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct School;

impl Game for School {
    const NAME: &'static str = "school";
    type Facts = Facts;
    type Globals = facts::Globals;
    type Records = records::Records;
    type Argument = Lesson;
    type Event = Deed;
}
