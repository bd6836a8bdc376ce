//! The story of the days so far, in figures and in words.

use std::collections::BTreeMap;
use std::fmt;

use npc_sim::Simulation;
use serde::Serialize;

use super::inspection::items_astray;
use super::state::{Hospital, Post};

/// What [`Hospital`] adds to a summary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HospitalReport {
    /// The figures, under one key.
    pub hospital: HospitalFigures,
}

/// What has happened since the first tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HospitalFigures {
    /// How many wings there are.
    pub wings: u32,
    /// How many agents are patients, ill or well.
    pub patients: u64,
    /// How many are staff.
    pub staff: u64,
    /// Check-ins at a reception desk.
    pub admitted: u64,
    /// Treatments that were carried through.
    pub treated: u64,
    /// Times that a nurse set out for the ward with a frail patient.
    pub escorted: u64,
    /// Packs that porters have brought to a cupboard.
    pub restocked: u64,
    /// Samples that couriers have brought to a far laboratory.
    pub samples: u64,
    /// Spills that cleaners have mopped up.
    pub spills_mopped: u64,
    /// The most patients that queued at one reception at a time.
    pub longest_queue: u32,
    /// Requests that failed, by reason.
    pub failures: BTreeMap<&'static str, u64>,
    /// Agents that were on their way and got to no other cell for 30 seconds, or that for a whole day
    /// were never well and by their own seat, and finished no job. If one of the simulation's audits
    /// found more stuck or looping for a day, it is that number.
    pub stuck: u64,
    /// Times that someone entered a room that is not for them, or the side door at night.
    pub trespasses: u64,
    /// The most items that one stocktaking found too few or too many.
    pub items_lost: u64,
}

impl HospitalReport {
    pub(super) fn of(simulation: &Simulation<Hospital>) -> Self {
        let records = simulation.records();
        let patients =
            simulation.agents().filter(|it| it.facts.post == Post::Patient).count() as u64;
        let stuck = records.charts.iter().filter(|chart| chart.was_stuck).count() as u64;
        let hospital = HospitalFigures {
            wings: simulation.globals().campus.wings,
            patients,
            staff: simulation.agent_count() as u64 - patients,
            admitted: records.admitted,
            treated: records.treated,
            escorted: records.escorted,
            restocked: records.restocked,
            samples: records.samples,
            spills_mopped: records.spills_mopped,
            longest_queue: records.longest_queue,
            failures: simulation.counters().failures().collect(),
            stuck: stuck.max(records.audited_stuck),
            trespasses: records.trespasses,
            items_lost: records.items_lost.max(items_astray(simulation, records.items_on_books)),
        };
        Self { hospital }
    }
}

impl fmt::Display for HospitalReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let HospitalFigures { wings, patients, staff, admitted, treated, .. } = self.hospital;
        let HospitalFigures { escorted, longest_queue, restocked, samples, .. } = self.hospital;
        let HospitalFigures { spills_mopped, stuck, trespasses, items_lost, .. } = self.hospital;
        writeln!(f, "people      wings {wings}, patients {patients}, staff {staff}")?;
        write!(f, "care        admitted {admitted}, treated {treated}, escorted {escorted}, ")?;
        writeln!(f, "longest queue {longest_queue}")?;
        writeln!(f, "errands     packs {restocked}, samples {samples}, spills {spills_mopped}")?;
        write!(f, "audit       stuck {stuck}, trespasses {trespasses}, items lost {items_lost}")
    }
}
