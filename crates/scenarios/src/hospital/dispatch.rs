//! What the management does about a tick's events: it posts jobs, and keeps count.

use npc_sim::{Error, Event, EventKind, ItemChange, Job, JobChange, Priority, Simulation};

use super::routine;
use super::state::{Care, Hospital, Mark, PACK, Post, RESTOCK, SAMPLE, TREAT};
use crate::common::agent_number;

/// Call it after each tick. It leaves the events for whoever runs the hospital.
pub(super) fn answer_events(hospital: &mut Simulation<Hospital>) {
    let now = hospital.ticks();
    let latest = hospital.events().rev().take_while(|event| event.tick == now);
    for event in latest.cloned().collect::<Vec<_>>().into_iter().rev() {
        count(hospital, &event);
        // It is refused only if someone has walled a cell up or removed the agent.
        _ = answer(hospital, &event);
    }
}

fn count(hospital: &mut Simulation<Hospital>, event: &Event<Care>) {
    let is_nurse = || hospital.agent(event.agent).is_ok_and(|it| it.facts.post == Post::Nurse);
    let is_escort = matches!(event.kind, EventKind::Met { .. }) && is_nurse();
    let records = hospital.records_mut();
    records.escorted += u64::from(is_escort);
    match event.kind {
        EventKind::Game(Care::Admitted) => records.admitted += 1,
        EventKind::Game(Care::Treated) => records.treated += 1,
        EventKind::Game(Care::Mopped) => records.spills_mopped += 1,
        EventKind::Item { change: ItemChange::Made, .. } => records.items_on_books += 1,
        EventKind::Item { kind, change: ItemChange::UsedUp, .. } => {
            records.items_on_books = records.items_on_books.saturating_sub(1);
            records.samples += u64::from(kind == SAMPLE);
        }
        EventKind::Job { kind, change: JobChange::Done, .. } => {
            records.restocked += u64::from(kind == RESTOCK);
            if let Some(chart) = records.charts.get_mut(agent_number(event.agent) as usize) {
                chart.settled_at = event.tick;
            }
        }
        _ => {}
    }
}

fn answer(hospital: &mut Simulation<Hospital>, event: &Event<Care>) -> Result<(), Error> {
    let number = agent_number(event.agent);
    let swap_job = |hospital: &mut Simulation<Hospital>, job| {
        let chart = hospital.records_mut().charts.get_mut(number as usize)?;
        std::mem::replace(&mut chart.job, job)
    };
    match event.kind {
        EventKind::Game(Care::LayDown) => {
            let patient = hospital.agent(event.agent)?;
            let bed = patient.cell.ok_or(Error::NotOnMap(patient.id))?;
            let job = Job::new(TREAT, bed)
                .for_team(patient.facts.wing)
                .priority(Priority(patient.facts.is_frail.into()))
                .tag(number.into());
            let job = hospital.post_job(job)?;
            swap_job(hospital, Some(job));
        }
        EventKind::Game(Care::GotUp) => {
            if let Some(job) = swap_job(hospital, None).filter(|&job| hospital.job(job).is_ok()) {
                hospital.cancel_job(job)?;
            }
        }
        EventKind::Game(Care::Mopped) => {
            routine::dry(hospital, hospital.agent(event.agent)?.facts.wing)?
        }
        EventKind::Item { kind: PACK, change: ItemChange::UsedUp, .. } => {
            let wing = hospital.agent(event.agent)?.facts.wing;
            let store = hospital.globals().campus.block(wing).first(Mark::StoreShelf);
            let job = Job::new(RESTOCK, store).for_team(wing);
            hospital.post_job(job.tag(event.tick))?;
        }
        _ => {}
    }
    Ok(())
}
