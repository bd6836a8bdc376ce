//! Damaged saves that hold parties and sequences.

use std::time::Duration;

use npc_sim::nav::Cell;
use npc_sim::*;
use throng::{Schema, World};

use crate::clinic::*;

/// One party gathers, one travels, and an agent has a sequence with a third.
fn busy_save() -> Vec<u8> {
    let cells = [(0, 0), (5, 0), (0, 2), (1, 2), (5, 2)];
    let mut sim = puppets(grid(&["......"; 3]), Settings::default(), &cells);
    sim.order(id(0), treat(1, 3).at(Cell::new(3, 0))).unwrap();
    sim.order(id(2), Request::escort(id(3), Cell::new(4, 1))).unwrap();
    for _ in 0..2 {
        sim.order_in_sequence(id(4), Request::new(Wave(9)), Turn::Append).unwrap();
        sim.order_in_sequence(id(4), lift(0, 2, 1), Turn::Append).unwrap();
    }
    run(&mut sim, 8);
    saved(&sim)
}

#[test]
fn a_save_that_lacks_a_part_of_a_party_or_a_sequence_is_refused() {
    let (save, rules) = (busy_save(), std::sync::Arc::new(rules()));
    for name in ["npc.Party", "npc.InvitedBy", "npc.Sequence", "npc.AwaitsTurn"] {
        let (mut world, mut stripped) = (World::new(), Vec::new());
        world.load(&save[..], &embed::add_to_schema(Schema::new(), &rules).discard(name)).unwrap();
        world.save(&mut stripped).unwrap();
        let error = Sim::load(rules.clone(), &stripped[..]).expect_err(name).to_string();
        assert!(error.contains("an intent"), "without {name}: {error}");
    }
}

/// For a longer search, set `THRONG_CORRUPTIONS` to a number of saves.
#[test]
fn with_a_bit_flipped_a_save_is_refused_or_plays_on() {
    const HEADER_BYTES: usize = 24;
    let trials = std::env::var("THRONG_CORRUPTIONS").map_or(300, |count| count.parse().unwrap());
    let (whole, rules, mut refused) = (busy_save(), std::sync::Arc::new(rules()), 0);
    for trial in 0..trials {
        let (mut save, random) = (whole.clone(), &mut Random::new(2, [trial]));
        let (body, checksum) = save[HEADER_BYTES..].split_last_chunk_mut().unwrap();
        body[random.below(body.len() as u32) as usize] ^= 1 << random.below(3);
        *checksum = crc32fast::hash(body).to_le_bytes();
        let Ok(mut sim) = Sim::load(rules.clone(), &save[..]) else {
            refused += 1;
            continue;
        };
        println!("trial {trial}");
        sim.agents().for_each(|agent| _ = sim.explain(agent.id).unwrap());
        _ = sim.order_in_sequence(id(4), Request::idle(Duration::ZERO), Turn::First);
        (0..6).for_each(|_| sim.tick());
    }
    assert!((1..trials).contains(&refused), "{refused} were refused");
}
