//! Grids, searches and fields survive a save, and a damaged save does no harm.

use proptest::prelude::*;
use throng_nav::{FlowField, Grid, Guidance, NavMap, PathSearch};

use crate::common::{Random, cells, is_legal_step};
use crate::searches::errand;
use crate::world::{Action, World, config, hash_of, worlds};

fn reloaded(world: &World) -> World {
    let bytes = postcard::to_stdvec(&(world.map.grid(), &world.field)).unwrap();
    let (grid, field): (Grid, FlowField) = postcard::from_bytes(&bytes).unwrap();
    World { map: NavMap::new(grid), field }
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn a_field_loaded_in_mid_repair_goes_on_as_the_original((grid, goals, actions) in worlds()) {
        let mut original = World::from_spots(&grid, &goals);
        let mut copy = original.clone();
        for (index, action) in actions.into_iter().enumerate() {
            if index % 7 == 6 {
                copy = reloaded(&copy);
                prop_assert!(copy.field.fits(&copy.map));
            }
            prop_assert_eq!(copy.apply(action), original.apply(action));
        }
        let state = |world: &World| {
            let guidance = Vec::from_iter(cells(&grid).map(|cell| world.guide(cell)));
            (guidance, hash_of(&world.map), hash_of(&world.field), world.field.bytes())
        };
        prop_assert_eq!(state(&copy), state(&original));
        let unsettled = (!copy.field.is_settled()).then(|| hash_of(&copy.field));
        prop_assert_eq!(copy.settle(), original.settle());
        prop_assert_ne!(Some(hash_of(&copy.field)), unsettled);
    }

    #[test]
    fn a_loaded_search_goes_on_as_the_original_and_a_damaged_one_is_harmless(seed: u64) {
        let (mut map, start, goals) = errand(seed);
        let (mut original, mut random) = (PathSearch::new(&map, start, goals), Random(seed));
        loop {
            let mut bytes = postcard::to_stdvec(&original).unwrap();
            let mut copy: PathSearch = postcard::from_bytes(&bytes).unwrap();
            let span = bytes.len().min(32 << random.below(8));
            bytes[random.bits() as usize % span] ^= 1 << random.below(8);
            if let Ok(mut damaged) = postcard::from_bytes::<PathSearch>(&bytes) {
                prop_assert_ne!(damaged.advance(&map, u32::MAX), Ok(None));
            }

            map.set_open(random.cell(map.grid()), random.below(2) == 0).unwrap();
            let max_work = 1 + u32::from(random.below(400));
            let answer = original.advance(&map, max_work);
            prop_assert_eq!(copy.advance(&map, max_work), answer);
            let is_over = answer != Ok(None);
            prop_assert_eq!((hash_of(&copy), copy.work()), (hash_of(&original), original.work()));
            if is_over {
                break;
            }
        }
    }

    #[test]
    fn a_damaged_field_is_refused_or_harmless((grid, goals, actions) in worlds(), seed: u64) {
        let mut world = World::from_spots(&grid, &goals);
        actions.iter().for_each(|&action| _ = world.apply(action));
        let (saved, mut random) = (postcard::to_stdvec(&world.field).unwrap(), Random(seed));
        for _ in 0..12 {
            let mut bytes = saved.clone();
            // Mostly near the start, where the counters and queues are.
            let span = bytes.len().min(32 << random.below(8));
            bytes[random.bits() as usize % span] ^= 1 << random.below(8);
            let Ok(field) = postcard::from_bytes::<FlowField>(&bytes) else { continue };
            let fits = field.fits(&world.map);
            let mut damaged = World { map: world.map.clone(), field };
            actions.iter().take(8).for_each(|&action| _ = damaged.apply(action));
            damaged.request_all();
            damaged.apply(Action::Advance(100_000));
            prop_assert!(damaged.field.is_settled());
            for cell in cells(&grid) {
                match damaged.guide(cell) {
                    Guidance::Step(step) => prop_assert!(is_legal_step(damaged.map.grid(), cell, step)),
                    guidance => prop_assert!(!fits || guidance != Guidance::Pending),
                }
            }
            if fits {
                damaged.check();
            }
        }
    }
}

#[test]
fn a_grid_with_a_cost_of_zero_or_too_few_costs_is_refused() {
    let load = |costs: &[u8]| {
        postcard::from_bytes::<Grid>(
            &postcard::to_stdvec(&(2u32, 1u32, &[3u8][..], costs)).unwrap(),
        )
    };
    assert!(load(&[1, 1]).unwrap().is_uniform() && !load(&[1, 2]).unwrap().is_uniform());
    assert!(load(&[1, 0]).is_err() && load(&[2]).is_err());
}
