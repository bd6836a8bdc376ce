//! Reserving, carrying and putting down, and all that can interrupt it.

use crate::harness::*;

const DONE: Outcome = Outcome::Succeeded;
const NO_ITEM: Outcome = Outcome::Failed(Failure::NoItem);

/// Its cell, its carrier and for whom it is reserved.
fn state(sim: &Sim, item: ItemId) -> (Cell, Option<Uuid>, Option<Uuid>) {
    let item = sim.item(item).unwrap();
    (item.cell, item.carrier, item.reserved_by)
}

/// Agent 0 has carried a plank from (2, 0) to (5, 0), on its way to (11, 0).
fn delivery() -> (Sim, ItemId, RequestId) {
    let mut sim = hall(&[(PUPPET, 0, 0), (PUPPET, 0, 4)]);
    let plank = sim.add_item(PLANK, cell(2, 0)).unwrap();
    let request = sim.order(id(0), Request::deliver(PLANK, cell(11, 0))).unwrap();
    run_until(&mut sim, |sim| state(sim, plank) == (cell(5, 0), Some(id(0)), None));
    (sim, plank, request)
}

#[test]
fn an_item_is_reserved_then_carried_then_put_down() {
    let mut sim = hall(&[(PUPPET, 0, 0)]);
    let plank = sim.add_item(PLANK, cell(4, 0)).unwrap();
    let request = sim.order(id(0), Request::deliver(PLANK, cell(9, 3))).unwrap();
    run(&mut sim, 5);
    assert_eq!(state(&sim, plank), (cell(4, 0), None, Some(id(0))));
    check_explains(&sim, 0, "It has reserved the plank on (4, 0) (item 0) while it fetches it.");
    run_until(&mut sim, |sim| sim.carried_by(id(0)).unwrap().count() == 1);
    check_explains(&sim, 0, "It is delivering item 0.\nIt carries the plank (item 0).");
    assert_eq!(sim.items_near(cell(4, 0), 20).count(), 0);

    assert_eq!(outcome(&run(&mut sim, 100), request), DONE);
    assert_eq!(state(&sim, plank), (cell(9, 3), None, None));
    assert!(sim.items_near(cell(9, 2), 1).map(|it| it.id).eq([plank]));
}

#[test]
fn agents_make_move_hand_over_and_use_up_items() {
    let mut sim = hall(&[(PUPPET, 0, 0), (PUPPET, 9, 4)]);
    let bench = sim.add_site(Site::new(SiteKind::custom(0), cell(3, 3))).unwrap();
    assert_eq!(carry_out(&mut sim, Request::put_down(STONE)), NO_ITEM);
    assert_eq!(carry_out(&mut sim, Request::make_item(STONE).claiming(bench)), DONE);
    let stone = sim.carried_by(id(0)).unwrap().next().unwrap().id;
    assert_eq!(carry_out(&mut sim, Request::use_up(PLANK)), NO_ITEM);
    assert_eq!(carry_out(&mut sim, Request::put_down(STONE).at(cell(6, 1))), DONE);
    assert_eq!(state(&sim, stone), (cell(6, 1), None, None));
    assert_eq!(carry_out(&mut sim, Request::deliver(stone, bench)), DONE);
    assert_eq!(state(&sim, stone), (cell(3, 3), None, None));
    assert_eq!(carry_out(&mut sim, Request::deliver(STONE, id(1))), DONE);
    assert_eq!((state(&sim, stone).1, sim.claims_on(bench)), (Some(id(1)), Ok(0)));

    sim.order(id(1), Request::use_up(STONE)).unwrap();
    run(&mut sim, 3);
    let ItemTotals { made, used_up, present, .. } = sim.item_totals();
    assert_eq!(
        (made, used_up, present, sim.item(stone)),
        (1, 1, 0, Err(Error::UnknownItem(stone)))
    );
}

#[test]
fn the_item_that_is_nearest_on_foot_is_chosen() {
    let mut sim = yard(
        &["..........", "#########.", "..........", "##########", ".........."],
        &[(PUPPET, 0, 0)],
    );
    let [shut_in, behind_wall, down_the_hall] =
        [cell(0, 4), cell(0, 2), cell(7, 0)].map(|cell| sim.add_item(PLANK, cell).unwrap());
    assert_eq!(carry_out(&mut sim, Request::reserve_item(ItemChoice::AnyNear(PLANK, 1))), NO_ITEM);
    for next in [down_the_hall, behind_wall] {
        assert_eq!(carry_out(&mut sim, Request::reserve_item(PLANK)), DONE);
        assert_eq!(state(&sim, next).2, Some(id(0)));
    }
    for choice in [PLANK.into(), ItemChoice::This(shut_in)] {
        let outcome = carry_out(&mut sim, Request::reserve_item(choice));
        assert_eq!(outcome, Outcome::Failed(Failure::Unreachable));
    }
}

#[test]
fn a_store_gives_only_its_own_items() {
    let mut sim = hall(&[(PUPPET, 0, 0)]);
    let [_, stored] = [cell(1, 0), cell(10, 3)].map(|cell| sim.add_item(PLANK, cell).unwrap());
    let from_store = || Request::pick_up(ItemChoice::AnyAround(PLANK, cell(10, 4), 2));
    assert_eq!(carry_out(&mut sim, from_store()), DONE);
    assert!(sim.carried_by(id(0)).unwrap().map(|it| it.id).eq([stored]));
    assert_eq!(carry_out(&mut sim, from_store()), NO_ITEM);
}

#[test]
fn of_two_who_want_one_item_the_patient_one_waits_for_the_next() {
    let mut sim = hall(&[(PUPPET, 0, 0), (PUPPET, 0, 2), (PUPPET, 0, 4)]);
    sim.add_item(PLANK, cell(6, 2)).unwrap();
    let [first, patient, hasty] = [(0, 0), (1, 99), (2, 0)].map(|(agent, patience)| {
        sim.order(id(agent), Request::pick_up(PLANK).patience(seconds(patience))).unwrap()
    });
    let events = run(&mut sim, 100);
    assert_eq!([first, hasty].map(|it| outcome(&events, it)), [DONE, NO_ITEM]);
    check_explains(&sim, 1, "It waits for any plank to be free and in reach.");
    sim.add_item(PLANK, cell(1, 2)).unwrap();
    assert_eq!(outcome(&run(&mut sim, 20), patient), DONE);
    assert_eq!(carry_out(&mut sim, Request::pick_up(PLANK).patience(seconds(2))), NO_ITEM);
}

#[test]
fn a_carrier_that_is_stopped_for_good_leaves_the_item_where_it_stood() {
    type Stop = fn(&mut Sim) -> Result<(), Error>;
    let stops: [Stop; 4] = [
        |sim| sim.cancel_orders(id(0)),
        |sim| sim.remove(id(0)),
        |sim| sim.withdraw(id(0)),
        |sim| sim.set_open(cell(11, 0), false),
    ];
    for stop in stops {
        let (mut sim, plank, request) = delivery();
        stop(&mut sim).unwrap();
        let events = run(&mut sim, 30);
        assert_ne!(outcome(&events, request), DONE);
        // A step that is under way is finished.
        assert!([5, 6].map(|x| (cell(x, 0), None, None)).contains(&state(&sim, plank)));
        let is_drop = |it: &&Event<()>| {
            matches!(it.kind, EventKind::Item { change: ItemChange::PutDown(_), .. })
        };
        assert!(events.iter().filter(is_drop).map(|it| it.agent).eq([id(0)]));
    }
}

#[test]
fn a_carrier_that_is_pre_empted_and_teleported_keeps_the_item_and_goes_on() {
    let (mut sim, plank, request) = delivery();
    let pause = sim.order(id(0), freeze()).unwrap();
    run(&mut sim, 20);
    sim.teleport(id(0), cell(2, 3)).unwrap();
    assert_eq!(state(&sim, plank), (cell(2, 3), Some(id(0)), None));
    sim.cancel(id(0), pause).unwrap();
    run(&mut sim, 20);
    sim.teleport(id(0), cell(4, 4)).unwrap();
    assert_eq!(outcome(&run(&mut sim, 150), request), DONE);
    assert_eq!(state(&sim, plank), (cell(11, 0), None, None));
}

#[test]
fn a_delivery_whose_item_is_taken_away_fails() {
    let (mut sim, plank, request) = delivery();
    sim.give_item(plank, id(1)).unwrap();
    assert_eq!(outcome(&run(&mut sim, 3), request), NO_ITEM);
    assert_eq!(state(&sim, plank), (cell(0, 4), Some(id(1)), None));
}

#[test]
fn one_who_is_pre_empted_on_the_way_to_an_item_lets_it_go_and_chooses_anew() {
    let mut sim = hall(&[(PUPPET, 0, 0), (PUPPET, 8, 1)]);
    let [near, far] = [cell(8, 0), cell(11, 4)].map(|cell| sim.add_item(PLANK, cell).unwrap());
    let request = sim.order(id(0), Request::pick_up(PLANK)).unwrap();
    run(&mut sim, 10);
    let pause = sim.order(id(0), freeze()).unwrap();
    sim.order(id(1), Request::pick_up(near)).unwrap();
    run(&mut sim, 30);
    sim.cancel(id(0), pause).unwrap();
    assert_eq!(outcome(&run(&mut sim, 200), request), DONE);
    assert_eq!([near, far].map(|it| state(&sim, it).1), [Some(id(1)), Some(id(0))]);
}

#[test]
fn an_item_under_a_new_wall_moves_to_the_larger_side_and_is_followed_there() {
    let mut sim = yard(&["#.......", "..#.....", "#......."], &[(PUPPET, 7, 1)]);
    let plank = sim.add_item(PLANK, cell(1, 1)).unwrap();
    let request = sim.order(id(0), Request::pick_up(plank)).unwrap();
    run(&mut sim, 10);
    sim.set_open(cell(1, 0), false).unwrap();
    sim.set_open(cell(1, 1), false).unwrap();
    assert_eq!(state(&sim, plank), (cell(1, 2), None, Some(id(0))));
    assert_eq!(outcome(&run(&mut sim, 150), request), DONE);
}

#[test]
fn a_reservation_by_the_game_keeps_others_off_until_it_is_released() {
    let mut sim = hall(&[(PUPPET, 0, 0), (PUPPET, 0, 4)]);
    let plank = sim.add_item(PLANK, cell(3, 0)).unwrap();
    sim.reserve_item(plank, id(1)).unwrap();
    assert_eq!(sim.reserve_item(plank, id(0)), Err(Error::ItemHeld { item: plank, holder: id(1) }));
    assert_eq!(carry_out(&mut sim, Request::pick_up(PLANK)), NO_ITEM);
    sim.release_item(plank).unwrap();
    assert_eq!(carry_out(&mut sim, Request::pick_up(PLANK)), DONE);
}

#[test]
fn a_reservation_by_a_task_ends_with_its_plan() {
    let hoarder = AgentKind::custom(9);
    let rules = rules().kind(hoarder, "hoarder", routine(&["reserve", "reserve", "wait"]));
    let mut sim =
        Sim::new(rules, Grid::from_fn(9, 1, |_| true).unwrap(), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), hoarder).at(cell(0, 0))).unwrap();
    (3..6).for_each(|x| _ = sim.add_item(PLANK, cell(x, 0)).unwrap());
    let reserved = |sim: &Sim| Vec::from_iter(sim.items().map(|it| it.reserved_by.is_some()));
    run(&mut sim, 30);
    assert_eq!(reserved(&sim), [true, true, false]);
    sim.set_facts(id(0), true).unwrap();
    run(&mut sim, 1);
    assert_eq!(reserved(&sim), [false; 3]);
}

#[test]
fn bad_calls_are_refused_and_change_nothing() {
    let mut sim = yard(&["..#"], &[(PUPPET, 0, 0)]);
    let [gone, plank] = [(); 2].map(|()| sim.add_item(PLANK, cell(1, 0)).unwrap());
    sim.remove_item(gone).unwrap();
    let (before, unknown) = (sim.state_hash(), ItemKind::new(7));
    assert_eq!(sim.add_item(unknown, cell(0, 0)), Err(Error::UnknownItemKind(unknown)));
    assert_eq!(sim.add_item(PLANK, cell(2, 0)), Err(Error::Blocked(cell(2, 0))));
    assert_eq!(sim.move_item(plank, cell(3, 0)), Err(Error::OutsideMap(cell(3, 0))));
    assert_eq!(sim.remove_item(gone), Err(Error::UnknownItem(gone)));
    assert_eq!(sim.give_item(plank, id(5)), Err(Error::UnknownAgent(id(5))));
    let orders = [
        (Request::deliver(PLANK, cell(2, 0)), Error::Blocked(cell(2, 0))),
        (Request::deliver(PLANK, id(0)), Error::OwnTarget(id(0))),
        (Request::pick_up(gone), Error::UnknownItem(gone)),
        (Request::make_item(unknown), Error::UnknownItemKind(unknown)),
    ];
    orders.into_iter().for_each(|(order, error)| assert_eq!(sim.order(id(0), order), Err(error)));
    assert_eq!(sim.state_hash(), before);
}

#[test]
#[should_panic(expected = "this request goes to its item or its job")]
fn a_request_that_fetches_takes_no_other_destination() {
    _ = Request::pick_up(PLANK).at(cell(0, 0));
}

#[test]
fn an_engine_can_despawn_a_carrier_with_a_job() {
    let (mut world, rules) = (throng::World::new(), std::sync::Arc::new(rules()));
    let grid = Grid::from_fn(12, 1, |_| true).unwrap();
    embed::install(&mut world, rules.clone(), grid, Settings::default()).unwrap();
    let mut schedule = embed::add_systems(throng::Schedule::new(), &rules);
    let mut sim = Simulation::<Yard, _>::within(&mut world);
    sim.create(AgentSpec::new(id(0), PORTER).at(cell(0, 0))).unwrap();
    let plank = sim.add_item(PLANK, cell(1, 0)).unwrap();
    let job = sim.post_job(Job::new(HAUL, cell(11, 0))).unwrap();
    while Simulation::<Yard, _>::within(&world).item(plank).unwrap().cell != cell(5, 0) {
        schedule.tick(&mut world);
        assert!(world.current_tick() < 300);
    }
    let porter = world.query::<(throng::Entity, &embed::AgentId)>().iter().next().unwrap().0;
    world.despawn(porter).unwrap();
    schedule.tick(&mut world);

    let sim = Simulation::<Yard, _>::within(&world);
    assert!(sim.items_near(cell(5, 0), 0).map(|it| (it.id, it.carrier)).eq([(plank, None)]));
    assert_eq!((sim.job(job).unwrap().worker, sim.audit(Duration::MAX)), (None, Audit::default()));
}
