//! Files that are no good. Those that take the crate's own types to forge are in `src/saves/tests`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use npc_sim::*;
use throng::{Schema, World};

use super::fixture::FORMAT_1;
use super::sight::Sight;
use super::village::*;
use crate::harness::*;

const HEADER_BYTES: usize = 24;

fn busy_save() -> Vec<u8> {
    let mut sim = village(8);
    play_until(&mut sim, 30, 5);
    meddle(&mut sim, 6);
    saved(&sim)
}

#[track_caller]
fn check_refused(save: &[u8], message: &str) {
    let error = Sim::load(RULES.clone(), save).expect_err("the save was accepted").to_string();
    assert!(error.contains(message), "the error is {error:?}, and not about {message:?}");
}

#[test]
fn a_file_that_is_cut_or_damaged_is_refused() {
    let mut save = busy_save();
    check_refused(&[], "not a Throng save");
    check_refused(&save[..save.len() / 2], "truncated");
    save[100] ^= 1;
    check_refused(&save, "corrupt");
}

#[test]
fn a_save_that_lacks_any_one_component_or_resource_is_refused() {
    let save = busy_save();
    let check_without = |name: &str, message: &str| {
        let (mut world, mut stripped) = (World::new(), Vec::new());
        let schema = embed::add_to_schema(Schema::new(), &RULES).discard(&format!("npc.{name}"));
        world.load(&save[..], &schema).unwrap();
        world.save(&mut stripped).unwrap();
        check_refused(&stripped, message);
    };
    let components = "AgentId Profile Needs OnMap Drawn Body NeedsArbitration Facts<lab> \
        CurrentPlan<lab> TaskState NeedsPlan TaskIsDue Resting Position Stride Path Journey NeedsPath Walking Pursuing";
    components.split(' ').for_each(|name| check_without(name, "an agent lacks a component"));
    for name in ["Awake", "NewIntent", "Action<go to>"] {
        check_without(name, "an intent lacks");
    }
    check_without("Intent", "its claims are not those of its intents");
    let resources = "Settings Clock Counters Changes SavedRules Space Terrain FlowFields LongSearches MapEdits Sites Claims \
        RemovedAgents Nearby SocialZones PlanningBacklog Globals<lab> Records<lab> EventLog<lab> \
        Queues Reservations Failures";
    for name in resources.split(' ') {
        check_without(name, &format!("it lacks the resource `npc.{name}`"));
    }
}

/// For a longer search, set `THRONG_CORRUPTIONS` to a number of saves.
#[test]
fn with_bytes_changed_and_the_checksum_mended_a_save_is_refused_or_plays_on() {
    let trials = std::env::var("THRONG_CORRUPTIONS").map_or(400, |count| count.parse().unwrap());
    let mut sim = village(8);
    let (mut whole, mut refused, mut panics) = (Vec::new(), 0, Vec::new());
    for trial in 0..trials {
        if trial % 50 == 0 {
            play_until(&mut sim, 20 + trial / 50 * 3, 5);
            meddle(&mut sim, 6);
            whole = saved(&sim);
        }
        let whole = if trial % 4 == 0 { FORMAT_1 } else { &whole };
        let save = corrupted(whole.to_vec(), &mut Random::new(1, [trial]));
        let load = || Sim::load(RULES.clone(), &save[..]).map(play_on).is_err();
        match catch_unwind(AssertUnwindSafe(load)) {
            Ok(is_refused) => refused += u64::from(is_refused),
            Err(_) => panics.push(trial),
        }
    }
    assert_eq!(panics, [0; 0], "these trials panicked");
    assert!((trials / 10..trials * 9 / 10).contains(&refused), "{refused} were refused");
}

fn corrupted(mut save: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let (body, checksum) = save[HEADER_BYTES..].split_last_chunk_mut().unwrap();
    for _ in 0..=random.below(2) {
        // A varint keeps its length, or nearly every save would fail to parse.
        let byte = &mut body[random.below(body.len() as u32) as usize];
        *byte ^=
            if random.below(2) == 0 { 1 << random.below(3) } else { 1 + random.below(127) as u8 };
    }
    *checksum = crc32fast::hash(body).to_le_bytes();
    save
}

fn play_on(mut sim: Sim) {
    for tick in 0..10 {
        if tick % 5 == 0 {
            Sight::of(&sim);
            sim.audit(Duration::ZERO);
            sim.agents().for_each(|agent| _ = sim.explain(agent.id).unwrap());
        }
        meddle(&mut sim, 8);
        sim.tick();
        let mut cells = sim.agents().filter_map(|agent| agent.cell);
        assert!(cells.all(|cell| sim.map().grid().is_open(cell)), "an agent is in a wall");
    }
}
