//! Which way the users of a site look.

use crate::*;

/// Of one who has come from the south-east.
fn facing_at(site: impl FnOnce(&mut Sim) -> Site) -> Direction {
    let mut sim = crowd(open_ground(9, 9), 1);
    let site = site(&mut sim);
    let site = sim.add_site(site).unwrap();
    sim.order(id(0), Request::use_object(site, Duration::MAX)).unwrap();
    run(&mut sim, 200);
    agent(&sim, 0).facing
}

#[test]
fn a_user_looks_the_way_of_its_site_or_else_as_the_surroundings_suggest() {
    let [seat, counter] = [SiteKind::SEAT, COUNTER].map(|kind| Site::new(kind, cell(0, 4)));
    assert_eq!(facing_at(|_| seat.facing(Direction::South)), Direction::South);
    assert_eq!(facing_at(|_| seat), Direction::East);
    assert_eq!(facing_at(|_| counter), Direction::West);
    let stage = |sim: &mut Sim| sim.add_site(Site::new(SiteKind::PLACE, cell(1, 0))).unwrap();
    assert_eq!(facing_at(|sim| seat.within(stage(sim))), Direction::North);
}

#[test]
fn those_around_a_site_look_at_it() {
    let mut sim = crowd(open_ground(12, 12), 4);
    let fire = sim.add_site(Site::new(COUNTER, cell(5, 5)).with_capacity(4)).unwrap();
    seat_all(&mut sim, 0..4, fire);
    run(&mut sim, 300);
    assert!((1..4).all(|it| cell_of(&sim, it).step(agent(&sim, it).facing) == cell(5, 5)));
}

#[test]
fn a_site_can_be_turned() {
    let mut sim = crowd(open_ground(9, 9), 1);
    let stool = bench(&mut sim, cell(4, 4), 1);
    sim.set_site_facing(stool, Some(Direction::SouthWest)).unwrap();
    seat_all(&mut sim, 0..1, stool);
    run(&mut sim, 100);
    assert_eq!(agent(&sim, 0).facing, Direction::SouthWest);
    sim.remove_site(stool).unwrap();
    assert_eq!(sim.set_site_facing(stool, None), Err(Error::UnknownSite(stool)));
}
