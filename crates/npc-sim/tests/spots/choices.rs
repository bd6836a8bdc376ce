//! Choosing among sites behind walls and doors, and on other floors.

use crate::*;

#[test]
fn a_choice_of_visible_sites_passes_over_a_nearer_one_round_the_corner() {
    let mut sim = puppets(grid(&["..#......", "........."]), &[(3, 0), (4, 0), (5, 0)]);
    let [hidden, seen] = [1, 8].map(|x| bench(&mut sim, cell(x, 0), 1));
    let sit = |radius| Request::sit(SiteChoice::AnyVisible(SiteKind::SEAT, radius), Duration::MAX);
    let orders =
        [(0, 9), (1, 9), (2, 2)].map(|(it, radius)| sim.order(id(it), sit(radius)).unwrap());
    let events = run(&mut sim, 3);
    assert_eq!((agent(&sim, 0).site, sim.claims_on(hidden)), (Some(seen), Ok(0)));
    assert_eq!(outcome(&events, orders[1]), Outcome::Failed(Failure::Full));
    assert_eq!(outcome(&events, orders[2]), Outcome::Failed(Failure::NoSite));
}

#[test]
fn a_seat_behind_a_door_goes_only_to_one_with_its_key() {
    let mut sim = puppets(grid(&["..#.......", "..........", "..#......."]), &[(3, 0), (3, 2)]);
    sim.set_door(cell(2, 1), Door::new().for_keys(Keys::key(0))).unwrap();
    sim.set_keys(id(1), Keys::key(0)).unwrap();
    let [inner, outer] = [0, 9].map(|x| bench(&mut sim, cell(x, 1), 1));
    seat_all(&mut sim, 0..2, SiteChoice::AnyNear(SiteKind::SEAT, 20));
    run(&mut sim, 2);
    assert_eq!([0, 1].map(|it| agent(&sim, it).site), [Some(outer), Some(inner)]);
}

#[test]
fn a_seat_at_the_top_of_the_stairs_is_nearer_than_those_across_the_hall() {
    let mut sim = puppets(Grid::from_fn(40, 3, |it| it.x != 19).unwrap(), &[(0, 0)]);
    sim.add_link(Link::stairs(cell(1, 0), cell(39, 0))).unwrap();
    let [_, upstairs] = [17, 38].map(|x| bench(&mut sim, cell(x, 1), 1));
    seat_all(&mut sim, 0..1, SiteChoice::AnyNear(SiteKind::SEAT, 50));
    run(&mut sim, 2);
    assert_eq!(agent(&sim, 0).site, Some(upstairs));
}
