//! Saves that meet other rules, or are damaged.

use npc_sim::htn::Primitive;

use crate::harness::*;

/// The porter has carried its plank to (5, 0).
fn mid_delivery() -> (Vec<u8>, ItemId, JobId) {
    let mut sim = hall(&[(PORTER, 0, 0), (WORKER, 0, 4)]);
    let plank = sim.add_item(PLANK, cell(1, 0)).unwrap();
    let job = sim.post_job(Job::new(HAUL, cell(11, 0)).for_kind(PORTER)).unwrap();
    run_until(&mut sim, |sim| sim.item(plank).unwrap().cell == cell(5, 0));
    (saved(&sim), plank, job)
}

#[test]
fn after_a_patch_that_renumbers_and_changes_the_porters_they_finish_their_job() {
    let (save, plank, _) = mid_delivery();
    let rules = Rules::new().kind(PORTER, "worker", routine(&["take", "do"])).kind(
        BUNGLER,
        "porter",
        routine(&["take", "bring", "finish"]),
    );
    let mut sim = Sim::load(rules, &save[..]).unwrap();
    run_until(&mut sim, |sim| sim.jobs().count() == 0);
    assert!(sim.items().map(|it| (it.id, it.cell)).eq([(plank, cell(11, 0))]));
}

#[test]
fn after_a_patch_that_drops_items_and_jobs_both_are_let_go_and_stay() {
    let (save, plank, job) = mid_delivery();
    let wait =
        || Domain::builder().primitive(Primitive::new("wait", Operator::wait())).build("wait");
    let rules = Rules::new().kind(PORTER, "porter", wait().unwrap()).kind(
        WORKER,
        "worker",
        wait().unwrap(),
    );
    let mut sim = Sim::load(rules, &save[..]).unwrap();
    run(&mut sim, 5);
    assert!(sim.items().map(|it| (it.id, it.cell, it.carrier)).eq([(plank, cell(5, 0), None)]));
    assert_eq!(sim.job(job).unwrap().worker, None);
    assert_eq!(sim.counters().requests, sim.counters().outcomes);
}

#[test]
fn with_bytes_changed_and_the_checksum_mended_a_save_is_refused_or_keeps_its_items() {
    const HEADER_BYTES: usize = 24;
    let (whole, rules) = (saved(&crate::random_play::busy_yard()), std::sync::Arc::new(rules()));
    let mut contradictions = 0;
    for trial in 0..3000 {
        // Few of the bytes are those of the items.
        if trial >= 300 && contradictions > 0 {
            break;
        }
        let (mut save, random) = (whole.clone(), &mut Random::new(2, [trial]));
        let (body, checksum) = save[HEADER_BYTES..].split_last_chunk_mut().unwrap();
        body[random.below(body.len() as u32) as usize] ^= 1 << random.below(3);
        *checksum = crc32fast::hash(body).to_le_bytes();
        match Sim::load(rules.clone(), &save[..]) {
            Ok(mut sim) => {
                (0..5).for_each(|_| sim.tick());
                sim.agents().for_each(|agent| _ = sim.explain(agent.id).unwrap());
                assert_eq!(sim.items().count() as u64, sim.item_totals().present, "trial {trial}");
            }
            Err(error) => {
                contradictions += u32::from(error.to_string().contains("an item is missing"))
            }
        }
    }
    assert!(contradictions > 0, "no trial hit the items");
}
