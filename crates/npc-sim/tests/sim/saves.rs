//! A loaded game goes on exactly like the running one.

mod damage;
pub mod fixture;
mod queue_fixture;
pub mod sight;
pub mod village;

use std::collections::BTreeSet;

use npc_sim::*;

use self::sight::assert_same;
use self::village::*;
use crate::harness::*;

fn reloaded(sim: &Sim) -> Sim {
    let load = Sim::load(sim.rules().clone(), &saved(sim)[..]);
    load.unwrap_or_else(|error| panic!("at tick {}: {error}", sim.ticks()))
}

/// What is under way in a tick, given the counters from before it.
fn moments(sim: &Sim, before: &Counters) -> impl Iterator<Item = &'static str> {
    let any = |holds: fn(&Agent<Numbers>) -> bool| sim.agents().any(|agent| holds(&agent));
    let any_intent = |status| {
        sim.agents().flat_map(|it| sim.intents(it.id).unwrap()).any(|it| it.status == status)
    };
    let (after, waits) = (sim.counters(), any(|agent| agent.awaits_path));
    let moments = [
        ("search", waits && after.search_work > before.search_work),
        ("field", waits && after.field_work > before.field_work),
        ("conversation", any(|agent| agent.animation == Animation::TALK)),
        ("seat", any(|agent| agent.animation == Animation::SIT)),
        ("own action", any(|agent| agent.animation == WAVE)),
        ("off the map", any(|agent| agent.cell.is_none())),
        ("pending", any_intent(Status::Pending)),
        ("suspended", any_intent(Status::Suspended)),
        ("full log", sim.dropped_events() > 0),
    ];
    moments.into_iter().filter_map(|(name, holds)| holds.then_some(name))
}

#[test]
fn a_crowd_that_is_reloaded_at_every_tick_goes_on_like_one_that_never_is() {
    let mut seen = BTreeSet::new();
    let [all, none] = GHOSTS_AND_SOLIDS;
    for (player, ghosts) in [(0, none), (1, none), (0, all)] {
        let (mut straight, mut loaded) = (village_with(ghosts, 12), village_with(ghosts, 12));
        for _ in 0..110 {
            // The player's calls are saved while they still wait for a tick.
            meddle(&mut straight, player);
            meddle(&mut loaded, player);
            loaded = reloaded(&loaded);
            assert_same(&loaded, &straight);
            let before = *straight.counters();
            straight.tick();
            loaded.tick();
            seen.extend(moments(&straight, &before));
        }
        assert!(loaded.drain_events().eq(straight.drain_events()));
    }
    assert_eq!(seen.len(), 9, "the saves caught only {seen:?}");
}

#[test]
fn a_loaded_crowd_with_cold_caches_goes_on_like_the_running_one_on_other_threads() {
    for mut running in GHOSTS_AND_SOLIDS.map(crowded_village) {
        on_threads(1, || play_until(&mut running, 25, 7));
        let mut loaded = Sim::load(village_rules(), &saved(&running)[..]).unwrap();
        on_threads(1, || play_until(&mut running, 50, 7));
        on_threads(3, || play_until(&mut loaded, 50, 7));
        assert_same(&loaded, &running);
    }
}

#[test]
fn a_save_keeps_the_events_that_were_not_drained_and_no_others() {
    let mut sim = puppets(open_ground(4, 1), &[(0, 0)]);
    let drained = sim.order(id(0), probe(1, 1, Slots::NONE)).unwrap();
    assert_eq!(outcome(&run(&mut sim, 3), drained), Outcome::Succeeded);
    let kept = sim.order(id(0), probe(2, 1, Slots::NONE)).unwrap();
    (0..3).for_each(|_| sim.tick());

    let events = run(&mut reloaded(&sim), 3);
    assert_eq!(ends(&events, drained), []);
    assert_eq!(ends(&events, kept), [(5, Outcome::Succeeded)]);
    assert_eq!(events, run(&mut sim, 3));
}

#[test]
fn a_save_keeps_the_games_own_data_and_the_progress_of_its_actions() {
    let mut sim = puppets(open_ground(4, 1), &[(0, 0)]);
    let space = Space::new(2.5, [1.0, 2.0, 3.0], UpAxis::Z).unwrap();
    sim.set_space(space);
    sim.set_facts(id(0), [1, -2, 3, i32::MIN]).unwrap();
    (*sim.globals_mut(), *sim.records_mut()) = ([9, 8, 7, 6], vec![5, u32::MAX]);
    sim.order(id(0), probe(7, 4, Slots::HANDS)).unwrap();
    run(&mut sim, 3);

    let mut loaded = reloaded(&sim);
    assert_eq!((loaded.globals(), &loaded.records()[..]), (&[9, 8, 7, 6], &[5, u32::MAX][..]));
    assert_eq!((agent(&loaded, 0).facts, loaded.space()), ([1, -2, 3, i32::MIN], space));
    let calls = run(&mut loaded, 9).into_iter().filter_map(|event| match event.kind {
        EventKind::Game(call) => Some(call),
        _ => None,
    });
    let stop = Call::Stop(7, Status::Ended(Outcome::Succeeded));
    assert_eq!(calls.collect::<Vec<_>>(), [Call::Tick(7), Call::Tick(7), stop]);
}

#[test]
fn an_agent_that_was_removed_just_before_the_save_gives_up_its_seat_after_the_load() {
    let mut sim = puppets(open_ground(4, 1), &[(0, 0)]);
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(3, 0))).unwrap();
    let order = sim.order(id(0), Request::sit(seat, seconds(9))).unwrap();
    run(&mut sim, 3);
    sim.remove(id(0)).unwrap();

    let mut loaded = reloaded(&reloaded(&sim));
    assert_eq!(loaded.claims_on(seat), Ok(1));
    assert_eq!(outcome(&run(&mut loaded, 1), order), Outcome::Failed(Failure::Removed));
    assert_eq!(loaded.claims_on(seat), Ok(0));
}

#[test]
fn saving_leaves_no_trace_and_equal_states_give_equal_files() {
    let (mut watched, mut alone) = (village(12), village(12));
    for tick in 1..=30 {
        saved(&watched);
        play_until(&mut watched, tick, 3);
    }
    on_threads(3, || play_until(&mut alone, 30, 3));
    assert_same(&watched, &alone);
    assert!(saved(&watched) == saved(&alone));
}
