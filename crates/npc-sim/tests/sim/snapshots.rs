//! After a rollback, the future is that of a run in which there was none.

use npc_sim::*;

use crate::harness::*;
use crate::saves::sight::assert_same;
use crate::saves::village::*;

const RING: usize = 6;

/// Plays with a ring of snapshots, and again and again goes back a few ticks. `player` gives the
/// inputs of each attempt. After each, all must be as in a straight run of the inputs that stood.
fn check_rollbacks(seed: u64, player: impl Fn(u64) -> u64) -> Counters {
    let ghosts = GHOSTS_AND_SOLIDS[seed as usize % 2];
    let (mut sim, mut straight) = (village_with(ghosts, 12), village_with(ghosts, 12));
    let mut ring: [_; RING] = std::array::from_fn(|_| sim.snapshot());
    let (mut random, mut inputs) = (Random::new(seed, []), Vec::new());
    for attempt in 0..30 {
        let length = 1 + random.below(RING as u32);
        for _ in 0..length {
            sim.snapshot_into(&mut ring[inputs.len() % RING]);
            inputs.push(player(attempt));
            play_until(&mut sim, inputs.len() as u64, player(attempt));
        }
        inputs.truncate(inputs.len() - 1 - random.below(length.div_ceil(2)) as usize);
        let snapshot = &ring[inputs.len() % RING];
        assert_eq!(snapshot.ticks(), inputs.len() as u64);
        sim.restore(snapshot).unwrap();

        (1..).zip(&inputs).for_each(|(tick, &player)| play_until(&mut straight, tick, player));
        assert_same(&sim, &straight);
    }
    assert!(sim.drain_events().eq(straight.drain_events()));
    *sim.counters()
}

#[test]
fn a_replay_of_the_same_inputs_equals_a_straight_run() {
    for seed in 0..2 {
        assert!(check_rollbacks(seed, |_| seed).orders > 5);
    }
}

#[test]
fn a_replay_of_other_inputs_equals_a_straight_run_of_those() {
    for seed in 0..4 {
        assert!(check_rollbacks(seed, |attempt| seed << 8 | attempt).orders > 5);
    }
}

#[test]
fn each_kind_of_call_is_undone_by_a_restore_and_kept_by_a_snapshot() {
    let seat = |sim: &Sim| sim.sites().nth(1).unwrap().0;
    let calls: [&dyn Fn(&mut Sim) -> Result<(), Error>; 8] = [
        &|sim| sim.order(id(1), Request::go_to(cell(20, 2))).map(drop),
        &|sim| sim.remove(id(0)),
        &|sim| sim.create(AgentSpec::new(id(99), THINKER).at(cell(0, 0))),
        &|sim| sim.set_open(cell_of(sim, 2), false),
        &|sim| sim.set_open(cell(12, 3), true),
        &|sim| sim.add_site(Site::new(SiteKind::SEAT, cell(5, 5))).map(drop),
        &|sim| sim.move_site(seat(sim), cell(5, 5)),
        &|sim| sim.remove_site(seat(sim)),
    ];
    for call in calls {
        let [mut sim, mut with, mut without] = [(); 3].map(|()| village(6));
        [&mut sim, &mut with, &mut without].into_iter().for_each(|sim| _ = run(sim, 8));
        let before = sim.snapshot();
        call(&mut sim).unwrap();
        let after = sim.snapshot();
        call(&mut with).unwrap();
        run(&mut sim, 5);

        for (snapshot, straight) in [(&before, &mut without), (&after, &mut with)] {
            sim.restore(snapshot).unwrap();
            assert_eq!(run(&mut sim, 10), run(straight, 10));
            assert_same(&sim, straight);
        }
        assert_ne!(with.state_hash(), without.state_hash());
    }
}

#[test]
fn a_snapshot_shares_the_map_and_fits_another_simulation_on_other_threads() {
    for mut original in GHOSTS_AND_SOLIDS.map(crowded_village) {
        play_until(&mut original, 15, 1);
        let mut other = Sim::new(village_rules(), open_ground(2, 1), Settings::default()).unwrap();
        other.create(AgentSpec::new(id(5), PUPPET).at(cell(0, 0))).unwrap();
        other.order(id(5), Request::go_to(cell(1, 0))).unwrap();
        run(&mut other, 3);

        other.restore(&original.snapshot()).unwrap();
        assert!(std::ptr::eq(other.map(), original.map()));
        on_threads(1, || play_until(&mut original, 35, 2));
        on_threads(3, || play_until(&mut other, 35, 2));
        assert_same(&other, &original);
    }
}

#[test]
fn a_snapshot_from_under_other_rules_is_refused_before_anything_changes() {
    let without_probe = Rules::new().kind(PUPPET, "puppet", domain().build("wait").unwrap());
    let without_probe = Sim::new(without_probe, open_ground(1, 1), Settings::default()).unwrap();
    let thirsty = rules().need(Need::new(1), "drink", seconds(5));
    let thirsty = Sim::new(thirsty, open_ground(1, 1), Settings::default()).unwrap();
    for foreign in [village(3), without_probe, thirsty] {
        let mut sim = puppets(open_ground(2, 2), &[(1, 1)]);
        let (hash, mut snapshot) = (sim.state_hash(), sim.snapshot());
        foreign.snapshot_into(&mut snapshot);
        assert_eq!(sim.restore(&snapshot), Err(Error::OtherRules));
        assert_eq!(sim.state_hash(), hash);
    }
}

#[test]
fn the_hash_covers_the_map_the_settings_and_the_games_data_before_they_have_had_any_effect() {
    let changes: [fn(&mut Sim); 5] = [
        |sim| sim.set_open(cell(0, 0), false).unwrap(),
        |sim| sim.set_cost(cell(0, 0), 2.try_into().unwrap()).unwrap(),
        |sim| sim.set_settings(settings()).unwrap(),
        |sim| sim.globals_mut()[0] = 1,
        |sim| sim.records_mut().push(0),
    ];
    let hash_after = |change: fn(&mut Sim)| {
        let mut sim = puppets(open_ground(2, 2), &[]);
        change(&mut sim);
        sim.tick();
        sim.state_hash()
    };
    for change in changes {
        assert_ne!(hash_after(change), hash_after(|_| {}));
    }
}
