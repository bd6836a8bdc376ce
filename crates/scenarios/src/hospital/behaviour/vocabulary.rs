//! The names that the behaviour file can use.

use std::time::Duration;

use npc_sim::nav::Cell;
use npc_sim::{
    Action, ItemChoice, JobKind, Operator, Request, SiteChoice, SiteKind, Situation, Uuid,
    Vocabulary,
};

use super::actions::{CheckIn, PATIENT, Rest, Treat};
use super::senses::{CARE, frail_patient};
use crate::common::agent_id;
use crate::hospital::state::{
    BED, Block, DESK, Facts, Hospital, Mark, PACK, Post, RESTOCK, TREAT, Wing,
};

const FOR_EVER: Duration = Duration::MAX;

pub(super) fn vocabulary() -> Vocabulary<Hospital> {
    let add_post = |words: Vocabulary<Hospital>, (post, name)| {
        words.condition(name, move |facts| facts.post == post)
    };
    let words = (Post::ALL.into_iter().fold(Vocabulary::<Hospital>::new(), add_post))
        .condition("night", |facts| facts.is_night)
        .condition("upstairs", |facts| facts.is_upstairs)
        .condition("ill", |facts| facts.is_ill)
        .condition("frail", |facts| facts.is_frail)
        .condition("admitted", |facts| facts.is_admitted)
        .condition("has a pack", |facts| facts.has_pack)
        .condition("sees a frail patient", |facts| facts.sees_frail_patient)
        .effect("be admitted", |facts| facts.is_admitted = true)
        .operator("wait", Operator::wait())
        .operator(
            "sit on own seat",
            ask(|it| Some(Request::new(Rest::OnSeat).claiming(it.facts.seat?))),
        )
        .operator("go to own seat", ask(|it| Some(Request::go_to(it.facts.seat?))));
    with_work(with_visits(words))
}

fn with_visits(words: Vocabulary<Hospital>) -> Vocabulary<Hospital> {
    fn queue_for<A>(action: A, choice: SiteChoice) -> Request<A> {
        Request::new(action).claiming(choice).patience(FOR_EVER)
    }
    let enter = ask(|it| {
        let door = it.any(Mark::FrontDoor);
        Some(Request::go_to(Cell::new(door.x, door.y - 4)))
    });
    let check_in = ask(|it| {
        let desk = SiteChoice::AnyIn(DESK, it.wing()?.reception);
        Some(queue_for(CheckIn(Duration::from_secs(2)), desk))
    });
    let sit = ask(|it| {
        Some(queue_for(Rest::OnSeat, SiteChoice::AnyIn(SiteKind::SEAT, it.wing()?.waiting_room)))
    });
    let lie = ask(|it| Some(queue_for(Rest::InBed, SiteChoice::AnyIn(BED, it.wing()?.ward))));
    words
        .operator("go to the reception", enter)
        .operator("check in", check_in)
        .operator("sit in the waiting room", sit)
        .operator("go to the ward", ask(|it| Some(Request::go_to(it.any(Mark::WardEntrance)))))
        .operator("lie in bed", lie)
}

fn with_work(words: Vocabulary<Hospital>) -> Vocabulary<Hospital> {
    let take = |kind: JobKind| ask(move |it| Some(Request::take_job_in(it.facts.wing, kind)));
    let escort = ask(|it| {
        let patient = frail_patient(it.situation)?.id();
        Some(Request::escort(patient, it.any(Mark::WardEntrance)).priority(CARE))
    });
    let pick_up =
        ask(|it| Some(Request::pick_up(it.packs_on(Mark::CupboardShelf)).patience(FOR_EVER)));
    let treat = ask(|it| {
        let (treat, patient) = (Request::new(Treat(Duration::from_secs(3))), it.patient()?);
        Some(treat.at(patient).with(PATIENT, patient).priority(CARE))
    });
    let deliver = ask(|it| {
        let shelf = it.block().pick(Mark::CupboardShelf, it.situation.job()?.1.tag);
        Some(Request::deliver(it.packs_on(Mark::StoreShelf), shelf).patience(FOR_EVER))
    });
    words
        .operator("escort a frail patient", escort)
        .operator("take a treatment job", take(TREAT))
        .operator("pick up a pack", pick_up)
        .operator("go to the patient", ask(|it| Some(Request::go_to(it.patient()?))))
        .operator("use up the pack", ask(|_| Some(Request::use_up(PACK))))
        .operator("treat the patient", treat)
        .operator("take a restocking job", take(RESTOCK))
        .operator("deliver a pack", deliver)
        .operator("finish the job", ask(|_| Some(Request::finish_job())))
}

fn ask<A: Action<Hospital>>(
    request: impl Fn(Asker<'_, '_>) -> Option<Request<A>> + Send + Sync + 'static,
) -> Operator<Hospital> {
    Operator::request(move |situation, facts, ()| request(Asker { situation, facts }))
}

/// An agent whose task begins, and its way round its own wing.
#[derive(Clone, Copy)]
struct Asker<'a, 'world> {
    situation: &'a Situation<'world, Hospital>,
    facts: &'a Facts,
}

impl Asker<'_, '_> {
    fn wing(self) -> Option<Wing> {
        self.situation.globals().wings.get(self.facts.wing as usize).copied()
    }

    fn block(self) -> Block {
        self.situation.globals().campus.block(self.facts.wing)
    }

    fn any(self, mark: Mark) -> Cell {
        self.block().pick(mark, self.situation.random().bits())
    }

    fn packs_on(self, shelves: Mark) -> ItemChoice {
        let (centre, radius) = self.block().around(shelves);
        ItemChoice::AnyAround(PACK, centre, radius)
    }

    fn patient(self) -> Option<Uuid> {
        let (_, job) = self.situation.job().filter(|(_, job)| job.kind == TREAT)?;
        Some(agent_id(job.tag as u32))
    }
}
