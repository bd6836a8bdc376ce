//! The story of the days so far, in figures and in words.

use std::collections::BTreeMap;
use std::fmt;

use npc_sim::{AgentKind, Simulation};
use serde::Serialize;

use super::counting::faults_so_far;
use super::state::{Faults, School};

/// What [`School`] adds to a summary.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SchoolReport {
    /// The figures, under one key.
    pub school: SchoolFigures,
}

/// What has happened since the first tick. A share is from 0 to 1, and is 1 if it is of nobody.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SchoolFigures {
    /// Buildings in use.
    pub buildings: usize,
    /// Classrooms in use.
    pub classrooms: usize,
    /// How many students there are.
    pub students: u64,
    /// The students for whom the map has no desk. They count as absent.
    pub students_without_desk: u64,
    /// How many teachers there are.
    pub teachers: u64,
    /// How many janitors there are.
    pub janitors: u64,
    /// For each lesson of the day that has had a roll call, the lowest share of students who sat at
    /// their own desks a quarter of the way into it.
    pub attendance: Vec<f64>,
    /// The lowest of those; `None` before the first roll call.
    pub attendance_min: Option<f64>,
    /// Times that a roll call found a teacher teaching.
    pub lessons_taught: u64,
    /// Meals eaten to the end.
    pub meals: u64,
    /// Times that an agent found no free seat in a canteen, and queued until it had one.
    pub waits: u64,
    /// The most agents that queued in one canteen at a time.
    pub longest_queue: u32,
    /// The most ticks that any agent has waited for one path.
    pub longest_path_wait_ticks: u64,
    /// Conversations that lasted their time.
    pub conversations: u64,
    /// Spots that janitors have cleaned.
    pub cleanings: u64,
    /// Fire alarms, drills included.
    pub alarms: u64,
    /// The lowest share of agents on an exit, or in the crowd around it, when an alarm ended; `None`
    /// before one has.
    pub evacuated_min: Option<f64>,
    /// Times that an intent lost its slots to one of higher priority.
    pub preemptions: u64,
    /// Running plans that were replaced by a better one, or stopped by a condition.
    pub replans: u64,
    /// Requests that failed, by reason.
    pub failures: BTreeMap<&'static str, u64>,
    /// The most requests that one audit found without progress for 60 seconds.
    pub stuck: u64,
    /// The most agents that one audit found to have waited for a seat for 60 seconds.
    pub starved: u64,
    /// The most agents that one audit found to have failed again and again for 60 seconds.
    pub looping: u64,
    /// The most seats that one audit found with more holders than room.
    pub seats_overbooked: u64,
    /// The most claims that one audit found without a holder.
    pub claims_leaked: u64,
}

impl SchoolReport {
    pub(super) fn of(simulation: &Simulation<School>) -> Self {
        let (records, counters) = (simulation.records(), simulation.counters());
        let buildings = &simulation.globals().campus.buildings;
        let (mut students, mut students_without_desk, mut teachers, mut janitors) = (0, 0, 0, 0);
        for agent in simulation.agents() {
            let is_student = agent.kind == AgentKind::STUDENT;
            students += u64::from(is_student);
            students_without_desk += u64::from(is_student && agent.facts.post.desk.is_none());
            teachers += u64::from(agent.kind == AgentKind::TEACHER);
            janitors += u64::from(agent.kind == AgentKind::JANITOR);
        }
        let present = records.fewest_present.iter().flatten();
        let attendance: Vec<_> = present.map(|&present| share(present, students)).collect();
        let everyone = students + teachers + janitors;
        let Faults { stuck, starved, looping, seats_overbooked, claims_leaked } =
            faults_so_far(simulation);
        let school = SchoolFigures {
            buildings: buildings.len(),
            classrooms: buildings.iter().map(|building| building.classrooms.len()).sum(),
            students,
            students_without_desk,
            teachers,
            janitors,
            attendance_min: attendance.iter().copied().reduce(f64::min),
            attendance,
            lessons_taught: records.lessons_taught,
            meals: records.meals,
            waits: records.waits,
            longest_queue: records.longest_queue,
            longest_path_wait_ticks: counters.longest_path_wait_ticks,
            conversations: counters.conversations,
            cleanings: records.cleanings,
            alarms: records.alarms,
            evacuated_min: records.fewest_evacuated.map(|count| share(count, everyone)),
            preemptions: counters.preemptions,
            replans: counters.replans,
            failures: counters.failures().collect(),
            stuck,
            starved,
            looping,
            seats_overbooked,
            claims_leaked,
        };
        Self { school }
    }
}

impl fmt::Display for SchoolReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SchoolFigures { buildings, classrooms, students, teachers, janitors, .. } = self.school;
        writeln!(f, "campus      buildings {buildings}, classrooms {classrooms}")?;
        write!(f, "people      students {students}")?;
        if self.school.students_without_desk > 0 {
            write!(f, " ({} without a desk)", self.school.students_without_desk)?;
        }
        writeln!(f, ", teachers {teachers}, janitors {janitors}")?;

        let SchoolFigures { lessons_taught, conversations, cleanings, meals, .. } = self.school;
        let by_lesson = (1..).zip(&self.school.attendance);
        let by_lesson = by_lesson.map(|(number, &it)| format!("lesson {number} {}", percent(it)));
        writeln!(f, "attendance  {}", list(by_lesson, "no roll call yet"))?;
        writeln!(f, "staff       lessons taught {lessons_taught}, spots cleaned {cleanings}")?;
        writeln!(f, "breaks      conversations {conversations}, meals {meals}")?;

        let SchoolFigures { waits, longest_path_wait_ticks: ticks, alarms, .. } = self.school;
        let queue = self.school.longest_queue;
        writeln!(
            f,
            "waits       for a canteen seat {waits}, longest queue {queue}, longest for a path {ticks} ticks"
        )?;
        let evacuated = self.school.evacuated_min.map(|it| format!(", evacuated {}", percent(it)));
        writeln!(f, "fire        alarms {alarms}{}", evacuated.unwrap_or_default())?;

        let SchoolFigures { replans, preemptions, stuck, .. } = self.school;
        writeln!(f, "changes     replans {replans}, pre-emptions {preemptions}")?;
        let failures = self.school.failures.iter();
        let failures = failures.map(|(why, count)| format!("{} {count}", why.replace('_', " ")));
        writeln!(f, "failures    {}", list(failures, "none"))?;
        let SchoolFigures { seats_overbooked: overbooked, claims_leaked: leaked, .. } = self.school;
        let SchoolFigures { starved, looping, .. } = self.school;
        write!(f, "audit       stuck {stuck}, starved {starved}, looping {looping}, ")?;
        write!(f, "seats overbooked {overbooked}, claims leaked {leaked}")
    }
}

fn share(part: u64, whole: u64) -> f64 {
    if whole == 0 { 1.0 } else { part as f64 / whole as f64 }
}

/// Rounded down, so that 100% means everyone.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).floor() / 10.0)
}

fn list(parts: impl Iterator<Item = String>, if_empty: &str) -> String {
    parts.reduce(|list, part| format!("{list}, {part}")).unwrap_or_else(|| if_empty.to_owned())
}
