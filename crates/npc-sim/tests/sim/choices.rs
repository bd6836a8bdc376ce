//! Of several sites, a claim gets the nearest on foot.

use std::time::Duration;

use npc_sim::nav::{Cell, Grid, PathFinder};
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

fn chosen(sim: &mut Sim, choice: SiteChoice) -> Option<Cell> {
    sim.order(id(0), Request::sit(choice, Duration::MAX)).unwrap();
    run(sim, 1);
    let site = agent(sim, 0).site;
    sim.cancel_orders(id(0)).unwrap();
    run(sim, 1);
    site.map(|site| sim.site(site).unwrap().cell)
}

#[test]
fn among_walls_and_mud_and_changing_sites_no_free_seat_is_nearer_on_foot() {
    for seed in 0..12 {
        let random = &mut Random::new(seed, []);
        let grid =
            Grid::from_fn(24, 24, |at| Random::new(seed, [at.x.into(), at.y.into()]).below(10) > 2);
        let mut sim = puppets(grid.unwrap(), &[]);
        let mut any_cell =
            |sim: &Sim| sim.map().nth_open_cell(random.below(sim.map().open_count())).unwrap();
        for _ in 0..seed % 2 * 40 {
            sim.set_cost(any_cell(&sim), 9.try_into().unwrap()).unwrap();
        }
        sim.create(AgentSpec::new(id(0), PUPPET).at(any_cell(&sim))).unwrap();
        let mut seats = Vec::new();
        for round in 0..30 {
            seats.push(sim.add_site(Site::new(SiteKind::SEAT, any_cell(&sim))).unwrap());
            sim.move_site(seats[round / 3], any_cell(&sim)).unwrap();
            let from = any_cell(&sim);
            sim.teleport(id(0), from).unwrap();
            let found = chosen(&mut sim, SiteChoice::AnyNear(SiteKind::SEAT, 99));
            let mut finder = PathFinder::new(sim.map());
            let mut cost = |to| finder.find(sim.map(), from, to).ok().map(|path| path.cost());
            let least = sim.sites().filter_map(|(_, site)| cost(site.cell)).min();
            assert_eq!(found.and_then(cost), least, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn a_hall_of_seats_behind_a_wall_does_not_hide_a_bench_on_this_side() {
    let grid = Grid::from_fn(80, 12, |at| at.y != 1 || at.x == 79).unwrap();
    let mut sim = puppets(grid, &[(0, 0)]);
    (0..300).for_each(|number| _ = seat(&mut sim, number % 30, 2 + number / 30));
    seat(&mut sim, 50, 0);
    assert_eq!(chosen(&mut sim, SiteChoice::AnyNear(SiteKind::SEAT, 60)), Some(cell(50, 0)));
}

#[test]
fn a_refusal_is_about_the_sites_that_can_be_reached() {
    let mut sim = puppets(grid(&["...#.."]), &[(0, 0)]);
    let refusal = |sim: &mut Sim, choice: SiteChoice| {
        let order = sim.order(id(0), Request::sit(choice, Duration::MAX)).unwrap();
        let Outcome::Failed(failure) = outcome(&run(sim, 2), order) else {
            panic!("it did not fail")
        };
        failure
    };
    assert_eq!(refusal(&mut sim, ANY_SEAT), Failure::NoSite);
    let walled_off = taken_seat(&mut sim, 8, (5, 0));
    assert_eq!(refusal(&mut sim, ANY_SEAT), Failure::Unreachable);
    assert_eq!(refusal(&mut sim, walled_off.into()), Failure::Unreachable);
    seat(&mut sim, 4, 0);
    taken_seat(&mut sim, 9, (2, 0));
    assert_eq!(refusal(&mut sim, ANY_SEAT), Failure::Full);
}

#[test]
fn choices_that_need_searches_keep_to_the_budget_and_to_their_order() {
    let mut sim = ghosts(grid(&["........", "#######.", "........"]), &[(0, 0); 40]);
    let mut settings = sim.settings();
    settings.budget.searches = 64;
    sim.set_settings(settings).unwrap();
    for x in [0, 1] {
        sim.add_site(Site::new(SiteKind::SEAT, cell(x, 2)).with_capacity(40)).unwrap();
    }
    (0..40).for_each(|number| _ = sim.order(id(number), Request::sit(ANY_SEAT, Duration::MAX)));
    for tick in 0..40 {
        run(&mut sim, 1);
        let has_site: Vec<_> = sim.agents().map(|agent| agent.site.is_some()).collect();
        assert!(has_site.is_sorted_by(|earlier, later| earlier >= later) && has_site[tick]);
        assert!(tick > 0 || !has_site[39]);
    }
}

#[test]
fn sites_that_come_and_go_or_move_in_every_tick_freeze_nobody() {
    let churns: [fn(&mut Sim, SiteId) -> SiteId; 2] = [
        |sim, site| {
            sim.remove_site(site).unwrap();
            seat(sim, 9, sim.ticks() as u16 % 2)
        },
        |sim, site| {
            sim.move_site(site, cell(9, sim.ticks() as u16 % 2)).unwrap();
            site
        },
    ];
    for churn in churns {
        let mut sim = puppets(grid(&["...#......", ".........."]), &[(0, 0)]);
        let mut site = seat(&mut sim, 9, 0);
        let order = sim.order(id(0), Request::sit(ANY_SEAT, Duration::MAX)).unwrap();
        for _ in 0..80 {
            site = churn(&mut sim, site);
            assert_eq!(ends(&run(&mut sim, 1), order), []);
        }
        assert!(cell_of(&sim, 0).x >= 7, "{}", sim.explain(id(0)).unwrap());
        run(&mut sim, 40);
        assert_eq!(agent(&sim, 0).animation, Animation::SIT);
    }
}
