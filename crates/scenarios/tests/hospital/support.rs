//! Setting a hospital up, running it, and judging its days.

use npc_sim::Simulation;
use throng_scenarios::{Hospital, HospitalFigures, Scenario, Setup};

pub type Sim = Simulation<Hospital>;

pub const SECOND: u64 = 30;
pub const DAY: u64 = 240 * SECOND;

pub fn hospital(agents: u32) -> Sim {
    Hospital::set_up(Setup::new(agents)).unwrap()
}

pub fn run(hospital: &mut Sim, ticks: u64) -> HospitalFigures {
    for _ in 0..ticks {
        Hospital::tick(hospital);
        hospital.drain_events().for_each(drop);
    }
    Hospital::report(hospital).hospital
}

pub fn faults(figures: &HospitalFigures) -> [u64; 3] {
    [figures.stuck, figures.trespasses, figures.items_lost]
}

#[track_caller]
pub fn assert_orderly(figures: &HospitalFigures, days: u64) {
    let HospitalFigures { patients, admitted, treated, restocked, .. } = *figures;
    assert_eq!(faults(figures), [0; 3], "{figures:?}");
    assert!(3 * treated >= 2 * days * patients, "{figures:?}");
    assert!((treated..=treated + patients / 4).contains(&admitted), "{figures:?}");
    assert!(restocked.abs_diff(treated) <= figures.staff / 2, "{figures:?}");
    assert_eq!(figures.samples, days * u64::from(figures.wings), "{figures:?}");
    assert_eq!(figures.spills_mopped, 2 * figures.samples, "{figures:?}");
    assert!(figures.escorted > 0 && figures.longest_queue > 1, "{figures:?}");
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn saved_and_loaded(hospital: &Sim) -> Sim {
    let mut save = Vec::new();
    hospital.save(&mut save).unwrap();
    Hospital::load(&mut &save[..]).unwrap()
}

/// Runs so many ticks on one thread, and the last `again` of them once more from a save, on three.
pub fn run_twice(agents: u32, ticks: u64, again: u64) -> HospitalFigures {
    let mut first = hospital(agents);
    on_threads(1, || run(&mut first, ticks - again));
    let mut second = saved_and_loaded(&first);
    let figures = on_threads(1, || run(&mut first, again));
    assert_eq!(on_threads(3, || run(&mut second, again)), figures);
    assert_eq!(second.state_hash(), first.state_hash());
    figures
}
