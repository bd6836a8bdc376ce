//! Whole days, on any threads, across saves and through reloads.

use npc_sim::Random;

use super::*;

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
