//! Choosing among sites behind walls.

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
