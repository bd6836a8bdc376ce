//! What the example promises.

use std::collections::BTreeMap;

use rayon::ThreadPoolBuilder;
use throng::prelude::*;

use crate::fire::{BURN_TICKS, Flame};
use crate::grass::Blade;
use crate::marks::{FADE_TICKS, Mark};
use crate::meadow::{Meadow, Visits};
use crate::sheep::Sheep;

fn struck(side: i32) -> Meadow {
    let mut meadow = Meadow::new(side);
    meadow.strike(0, 0);
    meadow
}

fn run(meadow: &mut Meadow, ticks: u8) {
    for _ in 0..ticks {
        assert_eq!(meadow.tick().commands.skipped(), []);
    }
}

fn visits(meadow: &Meadow) -> u64 {
    meadow.world.resource::<Visits>().0
}

#[test]
fn each_blade_is_lit_once_when_the_first_of_its_neighbours_has_burnt_for_its_delay() {
    let mut meadow = struck(12);
    let mut burning_in = BTreeMap::<Entity, Vec<u64>>::new();
    for _ in 0..80 {
        run(&mut meadow, 1);
        for flame in &meadow.world.query::<&Flame>() {
            burning_in.entry(flame.blade).or_default().push(meadow.world.current_tick());
        }
    }

    assert_eq!(burning_in.len(), 144);
    let blade = |entity| meadow.world.get::<Blade>(entity).unwrap();
    for (&entity, ticks) in &burning_in {
        let neighbours = blade(entity).neighbours.into_iter().flatten();
        let first_spark =
            neighbours.map(|it| burning_in[&it][0] + u64::from(blade(it).delay)).min();
        let lit = if Some(entity) == meadow.field.blade(0, 0) { 1 } else { first_spark.unwrap() };
        assert_eq!(*ticks, Vec::from_iter(lit..lit + u64::from(BURN_TICKS)), "blade {entity}");
    }
}

#[test]
fn fire_follows_the_graph_and_not_the_grid() {
    let mut meadow = struck(9);
    let [middle, corner] = [0, 4].map(|it| meadow.field.blade(it, it).unwrap());
    meadow.world.get_mut::<Blade>(middle).unwrap().neighbours = [Some(corner), None, None, None];
    meadow.world.get_mut::<Blade>(corner).unwrap().neighbours = [None; 4];
    run(&mut meadow, 30);
    let marked: Vec<_> = meadow.world.query::<&Mark>().iter().map(|mark| mark.blade).collect();
    assert_eq!((marked, meadow.burnt()), (vec![middle, corner], 2));
}

#[test]
fn a_flame_leaves_a_mark_that_fades_away() {
    let mut meadow = struck(1);
    run(&mut meadow, 1 + BURN_TICKS);
    assert_eq!(meadow.count::<Flame>(), 0);
    for darkness in (1..=FADE_TICKS).rev() {
        assert!(meadow.world.query::<&Mark>().iter().map(|mark| mark.darkness).eq([darkness]));
        run(&mut meadow, 1);
    }
    assert_eq!(meadow.world.len(), 1, "only the blade is left");
}

#[test]
fn a_sheep_dies_if_it_stands_in_a_flame_and_only_then() {
    let mut meadow = struck(1);
    let blade = meadow.field.blades()[0];
    let stone = meadow.world.spawn(ChildOf(blade));
    let [sleepy, alert] = [(); 2].map(|()| meadow.world.spawn((Sheep, ChildOf(blade))));
    run(&mut meadow, 1);
    meadow.world.remove::<ChildOf>(alert).unwrap();
    run(&mut meadow, 1);
    assert!(!meadow.world.contains(sleepy));

    let reckless = meadow.world.spawn((Sheep, ChildOf(blade)));
    run(&mut meadow, 1);
    assert!(!meadow.world.contains(reckless));

    run(&mut meadow, BURN_TICKS);
    meadow.world.insert(alert, ChildOf(blade)).unwrap();
    run(&mut meadow, 2);
    assert!(meadow.world.children(blade).eq([stone, alert]), "a mark does no harm");
}

#[test]
fn the_work_of_each_tick_is_the_same_in_a_field_25_times_as_large() {
    let work_in = |side| {
        let mut meadow = struck(side);
        meadow.add_flock();
        let work = (0..40).map(|_| {
            let commands = meadow.tick().commands.applied();
            // A pass also pays for each chunk that it matches, even if it visits no row there.
            let passed_over = meadow.world.stats().archetypes.into_iter().filter(|archetype| {
                archetype.components.iter().any(|name| name == "Flame" || name == "Mark")
            });
            (visits(&meadow), commands, passed_over.map(|it| it.chunks).sum::<usize>())
        });
        work.collect::<Vec<_>>()
    };
    let small = work_in(44);
    assert!(small.is_sorted_by(|earlier, later| earlier.0 < later.0), "every tick has work");
    assert_eq!(work_in(220), small);
}

#[test]
fn a_field_costs_no_visits_before_the_fire_or_after_it() {
    let mut meadow = Meadow::new(10);
    meadow.add_flock();
    run(&mut meadow, 5);
    assert_eq!(visits(&meadow), 0);

    meadow.strike(0, 0);
    run(&mut meadow, 100);
    let after_the_fire = visits(&meadow);
    run(&mut meadow, 5);
    assert_eq!((meadow.burnt(), visits(&meadow)), (100, after_the_fire));
}

#[test]
fn the_fire_is_the_same_on_any_number_of_threads() {
    let hash_on = |threads| {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut meadow = Meadow::new(80);
            meadow.add_flock();
            for (x, y) in [(-20, -20), (-20, 20), (20, -20), (20, 20)] {
                meadow.strike(x, y);
            }
            run(&mut meadow, 50);
            assert!(meadow.count::<Flame>() > 512, "too few chunks to share");
            meadow.world.state_hash().unwrap()
        })
    };
    let expected = hash_on(1);
    for threads in [2, 3, 16] {
        assert_eq!(hash_on(threads), expected, "{threads} threads diverged from 1 thread");
    }
}
