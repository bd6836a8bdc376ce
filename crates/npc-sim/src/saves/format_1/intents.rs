//! Requests in progress, and the built-in actions.

use std::marker::PhantomData;
use std::time::Duration;

use throng::{Entity, Schema};

use super::nav::{Cell, Direction};
use super::world::SiteId;
use crate::actions::{self, Payload};
use crate::base::{self, Game};
use crate::intents;

frozen! {
    struct Intent {
        agent: Entity,
        request: u64,
        requester: Requester,
        action: u32,
        slots: u8,
        priority: u8,
        resumes: bool,
        target: Target,
        gait: Gait,
        restores: Option<(u8, u16)>,
        status: Status,
        phase: Phase,
        needs_stop: bool,
        site_cell: Option<SiteCell>,
        since: u32,
    }
    enum Requester { Task, Game, Partner }
    enum Target {
        Here,
        Cell(Cell),
        Site,
        Nearest(u16),
        Agent(Entity),
        Claim(SiteChoice),
        Partner(Entity),
    }
    enum SiteChoice { This(SiteId), AnyIn(u16, SiteId), AnyNear(u16, u32) }
    pub(super) enum Gait { Walk, Run }
    enum Status { Pending, Active, Suspended, Ended(Outcome) }
    pub(super) enum Outcome { Succeeded, Failed(Failure), Cancelled }
    pub(super) enum Failure {
        Blocked,
        Unreachable,
        Preempted,
        Full,
        SiteGone,
        Removed,
        Withdrawn,
        PartnerGone,
        Refused,
        PartnerLeft,
        TimedOut,
        Declined,
        Custom(u8),
        NoSite,
    }
    enum Phase { Claiming, Approaching, Ready, Running, Holding }
    struct SiteCell { site: SiteId, cell: Cell }

    struct Entry {
        intent: Entity,
        slots: u8,
        priority: u8,
        requester: Requester,
        animation: Option<u8>,
        traits: u8,
        grant: Grant,
        interrupt: Option<Interrupt>,
    }
    enum Grant { Presumed, Waiting, Active }
    enum Interrupt { Restart, Withdraw, Cancel }

    enum Notice { Deferred, Granted, Suspended, Arrived(Cell), Ended(Outcome), Restarted }
    struct Ended {
        intent: Entity,
        request: u64,
        requester: Requester,
        action: u32,
        outcome: Outcome,
        restores: Option<(u8, u16)>,
    }
    enum ClaimChange {
        Release {
            site: SiteId,
            #[serde(skip_deserializing, default = "nobody")]
            intent: Entity,
        },
        Want { priority: u8, request: u64, intent: Entity },
    }
    enum Effect { Animate(Entity, u8), Face(Direction), ChangeNeed(u8, i32) }

    struct Talk { length: Duration, stage: Stage }
    enum Stage { Inviting, Meeting(Link), Talking(Link), Over(Result<(), Failure>) }
    struct Link { other: Entity, until: u64, is_host: bool }
}

pub(super) fn read_payloads<G: Game>(schema: Schema) -> Schema {
    read!(schema:
        (), payload => Payload<G, actions::GoTo>;
        Duration, payload => Payload<G, actions::Idle>;
        Duration, payload => Payload<G, actions::Sit>;
        Duration, payload => Payload<G, actions::UseObject>;
        Talk, payload => Payload<G, actions::Talk>;
    )
}

pub(super) fn add_to_schema(schema: Schema) -> Schema {
    read!(schema:
        Intent => intents::Intent;
        Vec<Entry> => intents::Body;
        (Entry, u64) => intents::Bid;
        Notice => base::Notice;
        Ended => intents::Ended;
        Effect => actions::Effect;
        ClaimChange => intents::ClaimChange;
    )
    .rename("npc.Contested", "npc.NeedsArbitration")
    .rename("npc.Unannounced", "npc.NewIntent")
    .rename("npc.announce", "npc.send_bids")
    .rename("npc.take_bids", "npc.receive_bids")
    .rename("npc.take_notices", "npc.receive_notices")
    .rename("npc.converse", "npc.run_conversations")
}

pub(crate) fn payload<A>(action: A) -> (A, PhantomData<()>) {
    (action, PhantomData)
}

fn nobody() -> Entity {
    Entity::DANGLING
}
