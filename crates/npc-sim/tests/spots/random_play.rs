//! Claims, queues and edits at random, with rollbacks and saves in between.

use crate::*;

const SIDE: u16 = 18;
const AGENTS: u32 = 30;
const TICKS: u64 = 600;

fn any_cell(random: &mut Random) -> Cell {
    cell(random.below(SIDE.into()) as u16, random.below(SIDE.into()) as u16)
}

/// What the game does before a tick. Some calls are refused, which is part of the play.
fn play_tick(sim: &mut Sim, seed: u64) {
    let random = &mut Random::new(seed, [sim.ticks()]);
    let sites: Vec<_> = sim.sites().map(|(id, _)| id).collect();
    let site = sites.get(random.below(sites.len() as u32) as usize).copied();
    let (who, at) = (id(random.below(AGENTS)), any_cell(random));
    match (random.below(40), site) {
        (0, _) | (_, None) => {
            _ = sim.add_site(Site::new(SiteKind::SEAT, at).with_capacity(1 + random.below(9)))
        }
        (1, Some(site)) => _ = sim.move_site(site, at),
        (2, Some(site)) if sites.len() > 3 => sim.remove_site(site).unwrap(),
        (3..=6, _) => _ = sim.set_open(at, random.below(2) == 0),
        (7 | 8, _) => sim.cancel_orders(who).unwrap(),
        (9, _) => _ = sim.withdraw(who).or_else(|_| sim.place(who, at)),
        (10..=25, Some(site)) => {
            let choices = [site.into(), SiteChoice::AnyNear(SiteKind::SEAT, 8)];
            let sit =
                Request::sit(choices[random.below(2) as usize], seconds(random.below(9).into()));
            let sit = sit.patience(seconds(random.below(9).into()));
            _ = sim.order(who, sit.priority(Priority(120 + random.below(3) as u8)));
        }
        _ => {}
    }
    sim.tick();
    assert_eq!(sim.audit(Duration::MAX), Audit::default(), "seed {seed}, tick {}", sim.ticks());
    sim.drain_events().for_each(drop);
}

/// Returns the hash after each tick, and how many sat at most.
fn play(seed: u64, is_interrupted: bool) -> (Vec<u64>, usize) {
    let walls = |it: Cell| Random::new(seed, [it.x.into(), it.y.into()]).below(25) == 0;
    let mut sim = crowd(Grid::from_fn(SIDE.into(), SIDE.into(), |it| !walls(it)).unwrap(), AGENTS);
    let (mut hashes, mut most_seated) = (Vec::new(), 0);
    while sim.ticks() < TICKS {
        if is_interrupted && sim.ticks() % 50 == 20 {
            let snapshot = sim.snapshot();
            (0..9).for_each(|_| play_tick(&mut sim, !seed));
            sim.restore(&snapshot).unwrap();
        } else if is_interrupted && sim.ticks() % 50 == 45 {
            let mut save = Vec::new();
            sim.save(&mut save).unwrap();
            sim = Sim::load(rules(), &save[..]).unwrap();
        }
        play_tick(&mut sim, seed);
        most_seated =
            most_seated.max(sim.agents().filter(|it| it.animation == Animation::SIT).count());
        hashes.push(sim.state_hash());
    }
    (hashes, most_seated)
}

#[test]
fn spots_and_lines_are_the_same_on_any_threads_and_across_rollbacks_and_saves() {
    for seed in 0..4 {
        let expected = on_threads(1, || play(seed, false));
        assert!(expected.1 >= 5, "seed {seed}: only {} sat", expected.1);
        assert!(on_threads(3, || play(seed, true)) == expected, "seed {seed} diverged");
    }
}
