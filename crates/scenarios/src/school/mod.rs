//! The `school` scenario: a whole game written against the facade of `npc-sim`.
//!
//! The game only rings bells and counts. What an agent knows is in `facts`, what it decides is in
//! `domains`, and what it can do beyond the built-in actions is in `actions`.

mod actions;
mod campus;
mod domains;
mod facts;
mod floor_plan;
mod format_1;
mod records;
mod report;
mod roster;
mod survey;
mod timetable;

use npc_sim::nav::MarkerClass;
use npc_sim::{AgentKind, Game, Rules, Settings, Simulation};

pub use self::actions::Deed;
use self::facts::{FOOD, FOOD_LASTS, Facts, Globals};
use self::records::Records;
pub use self::report::{SchoolFigures, SchoolReport};
pub(crate) use self::timetable::TICKS_PER_DAY;
use self::timetable::{ALARM_TICKS, DRILL, Lesson, Period};
use crate::{Room, Scenario, Setup, SetupError};

/// Students, teachers and janitors live through days of lessons, breaks, lunch and a fire drill.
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
    type Globals = Globals;
    type Records = Records;
    type Argument = Lesson;
    type Event = Deed;
}

impl Scenario for School {
    const HAS_ALARM: bool = true;
    type Report = SchoolReport;

    fn rules() -> Rules<Self> {
        Rules::new()
            .kind(AgentKind::STUDENT, "student", domains::student())
            .kind(AgentKind::TEACHER, "teacher", domains::teacher())
            .kind(AgentKind::JANITOR, "janitor", domains::janitor())
            .need(FOOD, "food", FOOD_LASTS)
            .sensor(facts::hear_bells)
            .sensor(facts::feel_hunger)
            .sensor(facts::notice_company)
            .accepts_talk(Facts::is_at_leisure)
            .animation(actions::TEACH, "teach")
            .animation(actions::EAT, "eat")
            .animation(actions::CLEAN, "clean")
            .format_1_migration(format_1::migration())
            .retired_action("queue")
    }

    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError> {
        setup.check_agents()?;
        let settings = settings(&setup);
        let level = setup.level.unwrap_or_else(|| floor_plan::campus_for(setup.agents));
        let places = level.markers.iter().filter(|marker| marker.class == MarkerClass::Place);
        let places: Vec<_> = places.cloned().collect();

        let mut simulation = Simulation::new(Self::rules(), level, settings)?;
        let mut campus = survey::survey(&simulation, &places)?;
        roster::enrol(&mut simulation, &mut campus, setup.agents)?;
        simulation.globals_mut().campus = campus.into();
        Ok(simulation)
    }

    fn tick(simulation: &mut Simulation<Self>) {
        ring_bells(simulation);
        simulation.tick();
        records::keep(simulation);
    }

    fn ring_alarm(simulation: &mut Simulation<Self>) {
        let ends = simulation.ticks() + ALARM_TICKS;
        if simulation.globals_mut().alarm_ends.replace(ends).is_none() {
            simulation.records_mut().alarms += 1;
        }
    }

    fn is_alarm_ringing(simulation: &Simulation<Self>) -> bool {
        simulation.globals().alarm_ends.is_some()
    }

    fn phase(simulation: &Simulation<Self>) -> Option<String> {
        Some(match simulation.globals().period {
            Period::Break => "break".to_owned(),
            Period::Class(lesson) => format!("lesson {}", u32::from(lesson) + 1),
            Period::Lunch => "lunch".to_owned(),
        })
    }

    fn rooms(simulation: &Simulation<Self>) -> Vec<Room> {
        simulation.globals().campus.rooms(simulation.map().grid())
    }

    fn report(simulation: &Simulation<Self>) -> SchoolReport {
        SchoolReport::of(simulation)
    }
}

/// Changing the globals makes every agent sense, so they are touched only when a bell rings.
fn ring_bells(simulation: &mut Simulation<School>) {
    let now = simulation.ticks();
    let period = Period::at(now);
    if period != simulation.globals().period {
        simulation.globals_mut().period = period;
    }
    if now % TICKS_PER_DAY == DRILL {
        School::ring_alarm(simulation);
    }
    if simulation.globals().alarm_ends.is_some_and(|ends| now >= ends) {
        simulation.globals_mut().alarm_ends = None;
    }
}

/// A bell moves everyone at once. Budgets grow with the crowd, so that one of any size is on its way
/// within seconds.
fn settings(&Setup { agents, seed, .. }: &Setup) -> Settings {
    let mut settings = Settings::default();
    settings.seed = seed;
    settings.sensing_period = settings.ticks_per_second;
    settings.reports_tasks = false;
    // In one tick an agent can finish a deed and meet someone.
    settings.event_capacity = settings.event_capacity.max(2 * agents);
    settings.budget.plans = (agents / 2).max(1 << 14);
    settings.budget.searches = settings.budget.searches.max(8 * agents);
    settings.budget.fields = settings.budget.fields.max(agents / 2);
    settings
}
