//! Whole days, on any threads, across saves and through reloads.

use npc_sim::Random;

use super::*;

#[track_caller]
fn assert_orderly(figures: &HospitalFigures, days: u64) {
    let HospitalFigures { patients, admitted, treated, restocked, .. } = *figures;
    assert_eq!(faults(figures), [0; 3], "{figures:?}");
    assert!(3 * treated >= 2 * days * patients, "{figures:?}");
    assert!((treated..=treated + patients / 4).contains(&admitted), "{figures:?}");
    assert!(restocked.abs_diff(treated) <= figures.staff / 2, "{figures:?}");
    assert_eq!(figures.samples, days * u64::from(figures.wings), "{figures:?}");
    assert_eq!(figures.spills_mopped, 2 * figures.samples, "{figures:?}");
    assert!(figures.escorted > 0 && figures.longest_queue > 1, "{figures:?}");
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn saved_and_loaded(hospital: &Sim) -> Sim {
    let mut save = Vec::new();
    hospital.save(&mut save).unwrap();
    Hospital::load(&mut &save[..]).unwrap()
}

/// Runs so many ticks on one thread, and the last `again` of them once more from a save, on three.
fn run_twice(agents: u32, ticks: u64, again: u64) -> HospitalFigures {
    let mut first = hospital(agents);
    on_threads(1, || run(&mut first, ticks - again));
    let mut second = saved_and_loaded(&first);
    let figures = on_threads(1, || run(&mut first, again));
    assert_eq!(on_threads(3, || run(&mut second, again)), figures);
    assert_eq!(second.state_hash(), first.state_hash());
    figures
}

#[test]
fn a_day_in_one_wing_is_orderly_and_repeats() {
    assert_orderly(&run_twice(100, DAY, DAY / 5), 1);
}

#[test]
fn a_crowd_of_any_size_gets_a_hospital() {
    for agents in [0, 1, 4, 6, 101, 550] {
        let figures = run(&mut hospital(agents), 20);
        assert_eq!((figures.patients + figures.staff, faults(&figures)), (agents.into(), [0; 3]));
    }
}

/// Among so many links, jobs and packs are looked for on the agent's own floor first.
#[test]
fn doctors_and_porters_find_their_work_among_many_wings() {
    let figures = run(&mut hospital(1_000), 45 * SECOND);
    assert!(figures.treated >= 30 && figures.restocked >= 10, "{figures:?}");
    assert_eq!(faults(&figures), [0; 3]);
}

/// Every reload interrupts whoever queues, carries, escorts or treats.
#[test]
fn reloads_at_random_lose_nothing_and_are_saved_and_rolled_back() {
    let play = |detours: bool| {
        let (mut hospital, mut random) = (hospital(60), Random::new(7, []));
        for version in 1..8 {
            run(&mut hospital, (5 * SECOND as u32 + random.below(200)).into());
            rewrite(&mut hospital, "root =", &format!("version = {version}\nroot ="));
            if detours {
                hospital = saved_and_loaded(&hospital);
                let snapshot = hospital.snapshot();
                rewrite(&mut hospital, "not night", "night");
                run(&mut hospital, 10);
                hospital.restore(&snapshot).unwrap();
            }
        }
        let before = run(&mut hospital, 0);
        let figures = run(&mut hospital, 30 * SECOND);
        assert!(faults(&figures) == [0; 3] && figures.treated > before.treated, "{figures:?}");
        hospital.state_hash()
    };
    assert_eq!(on_threads(1, || play(false)), on_threads(3, || play(true)));
}

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn five_days_of_two_hundred() {
    assert_orderly(&run_twice(200, 5 * DAY, 5 * DAY - 1000), 5);
}

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn five_days_of_twenty_thousand() {
    assert_orderly(&run_twice(20_000, 5 * DAY, DAY / 3), 5);
}
