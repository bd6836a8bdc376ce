//! A site for several has a spot for each.

use npc_sim::nav::NavMap;

use crate::*;

const TWO_ROOMS: [&str; 7] = [
    "###################",
    "#.....#...........#",
    "#.....#...........#",
    "#.................#",
    "#.....#...........#",
    "#.....#...........#",
    "###################",
];

/// Panics if the seated part the other cells, or one of them has no free cell beside it.
#[track_caller]
fn assert_shuts_nobody_in(sim: &Sim) {
    let (grid, taken) = (sim.map().grid(), seated(sim));
    let is_free = |cell| grid.is_open(cell) && !taken.contains(&cell);
    let rest = Grid::from_fn(grid.width().into(), grid.height().into(), is_free).unwrap();
    assert_eq!(NavMap::new(rest).regions().count(), sim.map().regions().count());
    for cell in &taken {
        assert!(
            Direction::ALL.into_iter().step_by(2).any(|side| is_free(cell.step(side))),
            "{cell}"
        );
    }
}

#[test]
fn those_on_a_bench_at_a_wall_sit_side_by_side() {
    let mut sim = crowd(open_ground(12, 8), 5);
    let bench = bench(&mut sim, cell(5, 0), 5);
    seat_all(&mut sim, 0..5, bench);
    run(&mut sim, 300);
    assert_eq!(seated(&sim), (3..8).map(|x| cell(x, 0)).collect());
    assert!(sim.agents().all(|agent| agent.facing == Direction::South));
}

#[test]
fn a_large_crowd_sits_near_its_site_and_leaves_aisles() {
    let mut sim = crowd(open_ground(30, 30), 80);
    let green = sim.add_site(Site::new(SiteKind::PLACE, cell(15, 12))).unwrap();
    seat_all(&mut sim, 0..80, green);
    run(&mut sim, 900);
    assert_eq!(seated(&sim).len(), 80);
    assert!(seated(&sim).iter().all(|&it| distance(it, cell(15, 12)) <= 8), "{:?}", seated(&sim));
    assert_shuts_nobody_in(&sim);
}

#[test]
fn a_site_with_less_room_than_capacity_is_full_and_its_door_stays_free() {
    let mut sim = crowd(grid(&TWO_ROOMS), 20);
    let bench = bench(&mut sim, cell(3, 3), 20);
    let sit = |number| sim.order(id(number), Request::sit(bench, Duration::MAX)).unwrap();
    let orders: Vec<_> = (0..20).map(sit).collect();
    let (events, taken) = (run(&mut sim, 600), seated(&sim));

    assert!((6..20).contains(&taken.len()), "{taken:?}");
    assert!(taken.iter().all(|it| it.x < 6 && *it != cell(5, 3)), "{taken:?}");
    assert_shuts_nobody_in(&sim);
    assert_eq!(sim.claims_on(bench), Ok(taken.len() as u32));
    for &order in &orders[taken.len()..] {
        assert_eq!(outcome(&events, order), Outcome::Failed(Failure::Full));
    }
}

#[test]
fn one_who_finds_no_spot_takes_another_site_or_waits_for_room() {
    let mut sim = crowd(grid(&[".........."]), 3);
    let [near, far] = [5, 0].map(|x| bench(&mut sim, cell(x, 0), 9));
    seat_all(&mut sim, 0..3, SiteChoice::AnyNear(SiteKind::SEAT, 20));
    sim.tick();
    assert_eq!([near, far].map(|it| sim.claims_on(it).unwrap()), [1, 1]);
    assert_eq!(sim.queue_length(near), Ok(1));
}

#[test]
fn those_who_wait_get_spots_when_walls_make_room() {
    let mut sim = crowd(Grid::from_fn(12, 12, |it| it.y > 6 || it.x == 0).unwrap(), 3);
    let bench = bench(&mut sim, cell(0, 0), 3);
    seat_all(&mut sim, 0..3, bench);
    run(&mut sim, 300);
    assert_eq!((seated(&sim).len(), sim.queue_length(bench)), (1, Ok(2)));

    (0..7).for_each(|y| (1..8).for_each(|x| sim.set_open(cell(x, y), true).unwrap()));
    run(&mut sim, 300);
    assert_eq!(seated(&sim).len(), 3);
}

#[test]
fn spots_follow_a_site_that_moves_and_stay_when_another_does() {
    let mut sim = crowd(open_ground(20, 12), 4);
    let [own, other] = [cell(4, 4), cell(0, 0)].map(|at| bench(&mut sim, at, 4));
    seat_all(&mut sim, 0..4, own);
    run(&mut sim, 300);
    let before = seated(&sim);
    sim.move_site(other, cell(0, 11)).unwrap();
    run(&mut sim, 2);
    assert_eq!((seated(&sim), before.len()), (before, 4));

    sim.move_site(own, cell(15, 4)).unwrap();
    run(&mut sim, 300);
    assert_eq!(seated(&sim).iter().filter(|&&it| distance(it, cell(15, 4)) <= 1).count(), 4);
}

#[test]
fn a_wall_through_the_spots_brings_everyone_to_the_side_of_the_site() {
    let mut sim = crowd(open_ground(20, 20), 9);
    let bench = bench(&mut sim, cell(10, 8), 9);
    seat_all(&mut sim, 0..9, bench);
    run(&mut sim, 400);
    assert!(
        [11, 12].iter().all(|&x| seated(&sim).iter().any(|it| it.x == x)),
        "{:?}",
        seated(&sim)
    );

    (0..16).for_each(|y| sim.set_open(cell(11, y), false).unwrap());
    run(&mut sim, 500);
    assert_eq!(seated(&sim).iter().filter(|it| it.x < 11).count(), 9);
}

#[test]
fn ghosts_share_the_cell_of_a_site_until_they_become_solid() {
    let mut sim = crowd(open_ground(10, 10), 3);
    let (solid, mut ghostly) = (sim.settings(), sim.settings());
    ghostly.ghosts = AgentKinds::ALL;
    sim.set_settings(ghostly).unwrap();
    let bench = bench(&mut sim, cell(4, 4), 3);
    seat_all(&mut sim, 0..3, bench);
    run(&mut sim, 200);
    assert!(sim.agents().all(|it| (it.cell, it.animation) == (Some(cell(4, 4)), Animation::SIT)));

    sim.set_settings(solid).unwrap();
    run(&mut sim, 200);
    assert_eq!(seated(&sim).len(), 3);
}

#[test]
fn a_place_leaves_its_cell_to_the_seat_on_it() {
    let mut sim = crowd(open_ground(10, 10), 2);
    let room = sim.add_site(Site::new(SiteKind::PLACE, cell(4, 4))).unwrap();
    let stool = bench(&mut sim, cell(4, 4), 1);
    seat_all(&mut sim, 0..1, room);
    seat_all(&mut sim, 1..2, stool);
    run(&mut sim, 200);
    assert_eq!((seated(&sim).len(), cell_of(&sim, 1)), (2, cell(4, 4)));
}
