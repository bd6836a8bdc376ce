//! Who agents are, and what they have planned.

use serde::Serialize;
use serde::de::DeserializeOwned;
use throng::{Entity, Schema};
use uuid::Uuid;

use super::intents::Failure;
use super::nav::Cell;
use crate::agents;
use crate::base::{self, AgentId, Animation, Game};
use crate::behaviour::{self, Flag};

frozen! {
    struct Profile {
        born: u64,
        model: u32,
        kind: u8,
        gender: Gender,
        age_group: AgeGroup,
        social_radius: u8,
    }
    enum Gender { Unspecified, Female, Male, NonBinary }
    enum AgeGroup { Child, Teen, Adult, Senior }
    struct Needs { levels: [u16; 8], as_of: u64 }
    struct Cache {}

    struct Plan<Argument> {
        entries: Vec<(u16, Argument)>,
        cursor: u8,
        steps_end: u8,
        origin_end: u8,
        record: Option<u64>,
    }
    struct Task {
        kind: u8,
        awaited: Option<u32>,
        has_started: bool,
        setbacks: u8,
        last_failure: Option<Failure>,
        rest_began: u16,
        is_overdue: bool,
    }
}

pub(super) fn add_to_schema(schema: Schema) -> Schema {
    read!(schema:
        Profile => base::Profile;
        Needs => agents::Needs;
        Cache => agents::Directory;
        Cache => agents::Nearby;
        Vec<(Entity, Uuid)> => agents::RemovedAgents;
        Option<Vec<(Cell, Entity)>> => agents::SocialZones;
        Task, TaskState::from => behaviour::TaskState;
        bool => behaviour::PlanningBacklog;
        Uuid, AgentId => AgentId;
    )
    .rename("npc.Departed", "npc.RemovedAgents")
    .rename("npc.Task", "npc.TaskState")
}

#[derive(Serialize)]
struct TaskState {
    kind: u8,
    awaited: Option<u32>,
    setbacks: u8,
    last_failure: Option<Failure>,
    last_setback_at: u16,
    pose: Animation,
    flags: u8,
}

impl From<Task> for TaskState {
    fn from(task: Task) -> Self {
        let Task { kind, awaited, has_started, setbacks, last_failure, rest_began, is_overdue } =
            task;
        let flags = [
            (Flag::HasStarted, has_started),
            (Flag::IsOverdue, is_overdue),
            (Flag::IsIdle, has_started && awaited.is_none()),
            (Flag::IsFailing, last_failure.is_some() && setbacks > 0),
            (Flag::RestsBriefly, matches!(last_failure, Some(Failure::Full))),
        ];
        let flags = flags.into_iter().filter(|it| it.1).map(|(flag, _)| flag as u8).sum();
        let (last_setback_at, pose) = (rest_began, Animation::IDLE);
        Self { kind, awaited, setbacks, last_failure, last_setback_at, pose, flags }
    }
}

pub(crate) fn read_plans<G: Game, Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
    schema: Schema,
    version: u32,
    convert: fn(Old) -> Named,
) -> Schema {
    schema.migrate_format_1::<behaviour::CurrentPlan<G>, Plan<Old>, _>(version, move |old| {
        let Plan { entries, cursor, steps_end, origin_end, record } = old;
        let entries = entries.into_iter().map(|(number, it)| (number, convert(it))).collect();
        Plan { entries, cursor, steps_end, origin_end, record }
    })
}
