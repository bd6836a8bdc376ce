//! What the game had yet to be told.

use serde::Serialize;
use serde::de::DeserializeOwned;
use throng::{Entity, Schema};
use uuid::Uuid;

use super::intents::Outcome;
use super::nav::Cell;
use crate::base::{Game, Report};
use crate::event_log;

frozen! {
    struct EventLog<E> { events: Vec<Event<E>>, dropped: u64 }
    struct Event<E> { tick: u64, agent: Uuid, kind: EventKind<E> }
    enum EventKind<E> {
        Arrived { request: u64, cell: Cell },
        Ended { request: u64, action: u32, outcome: Outcome },
        Met { partner: Uuid },
        PlanFailed { cause: String },
        Game(E),
    }
}

pub(crate) fn read_events<G: Game, Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
    schema: Schema,
    version: u32,
    convert: fn(Old) -> Named,
) -> Schema {
    let converted = move |kind| match kind {
        EventKind::Arrived { request, cell } => EventKind::Arrived { request, cell },
        EventKind::Ended { request, action, outcome } => {
            EventKind::Ended { request, action, outcome }
        }
        EventKind::Met { partner } => EventKind::Met { partner },
        EventKind::PlanFailed { cause } => EventKind::PlanFailed { cause },
        EventKind::Game(event) => EventKind::Game(convert(event)),
    };
    let log = move |EventLog { events, dropped }| {
        let event = |Event { tick, agent, kind }| Event { tick, agent, kind: converted(kind) };
        EventLog { events: events.into_iter().map(event).collect(), dropped }
    };
    let report = move |(agent, kind): (Entity, _)| (agent, converted(kind));
    schema
        .migrate_format_1::<event_log::EventLog<G>, _, _>(version, log)
        .migrate_format_1::<Report<G>, _, _>(version, report)
}
