//! Saves in which a body does not match its agent.

use throng::{Schema, World};

use crate::*;

const HEADER_BYTES: usize = 24;

/// One agent stands and one is in a step, in columns whose numbers are rare among a save's bytes.
fn save() -> Vec<u8> {
    let mut sim = puppets(open_ground(126, 1), &[(123, 0), (90, 0)]);
    send(&mut sim, 1, cell(0, 0));
    run(&mut sim, 3);
    let mut save = Vec::new();
    sim.save(&mut save).unwrap();
    save
}

#[test]
fn a_save_that_lacks_a_part_of_a_body_is_refused() {
    for name in ["npc.Solid", "npc.Footing", "npc.Bearing"] {
        let (mut world, mut stripped) = (World::new(), Vec::new());
        let schema = embed::add_to_schema(Schema::new(), &rules()).discard(name);
        world.load(&save()[..], &schema).unwrap();
        world.save(&mut stripped).unwrap();
        let error = Sim::load(rules(), &stripped[..]).unwrap_err().to_string();
        assert!(error.contains("a body is incomplete"), "{name}: {error}");
    }
}

#[test]
fn a_save_in_which_an_agent_holds_the_wrong_cell_is_refused() {
    let whole = save();
    // The column that is held, what it becomes, and the refusal.
    let cases = [
        (123, 122, "holds another cell than it is on"),
        (89, 91, "holds another cell than it is on"),
        (123, 127, "holds a cell outside the map"),
    ];
    for (column, wrong, refusal) in cases {
        let places = (HEADER_BYTES..whole.len() - 4).filter(|&index| whole[index] == column);
        let errors = places.filter_map(|index| {
            let mut save = whole.clone();
            save[index] = wrong;
            let (body, checksum) = save[HEADER_BYTES..].split_last_chunk_mut().unwrap();
            *checksum = crc32fast::hash(body).to_le_bytes();
            Sim::load(rules(), &save[..]).err().map(|error| error.to_string())
        });
        let errors = Vec::from_iter(errors);
        assert!(errors.iter().any(|error| error.contains(refusal)), "{column}: {errors:?}");
    }
}
