//! What the example promises.

use rayon::ThreadPoolBuilder;
use throng::prelude::*;

use crate::army::{Barracks, Team};
use crate::battle::Battle;
use crate::chronicle::Chronicle;
use crate::damage::Health;
use crate::events::Attack;
use crate::movement::Position;
use crate::targeting::SIGHT;
use crate::weapons::{Armament, Weapon, Wielder};

/// A few units on a line, and a record of what they do.
struct Skirmish {
    battle: Battle,
    barracks: Barracks,
    chronicle: Chronicle,
}

impl Skirmish {
    fn new() -> Self {
        let mut battle = Battle::new();
        let barracks = Barracks::new(&mut battle.world);
        let chronicle = Chronicle::new(&mut battle.world);
        Self { battle, barracks, chronicle }
    }

    fn archer(&mut self, team: Team, x: i32) -> Entity {
        let overrides = (Shared(team), Position { x, y: 0 });
        self.battle.world.instantiate(&self.barracks.archer, overrides).unwrap()
    }

    /// A target that cannot see, walk or strike back.
    fn dummy(&mut self, team: Team, x: i32) -> Entity {
        let dummy = self.archer(team, x);
        self.battle.world.remove::<Armament>(dummy).unwrap();
        dummy
    }

    fn x(&mut self, unit: Entity) -> &mut i32 {
        &mut self.battle.world.get_mut::<Position>(unit).unwrap().x
    }

    fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            assert_eq!(self.battle.tick().commands.skipped(), []);
            self.chronicle.catch_up(&self.battle.world);
        }
    }
}

#[test]
fn each_copy_of_a_prefab_has_its_own_weapon_and_its_overrides() {
    let battle = Battle::between_armies_of(40);
    let world = &battle.world;
    assert_eq!(Team::ALL.map(|team| battle.strength(team)), [40, 40]);
    assert_eq!(world.len(), 2 * 80, "the originals are gone");
    for (unit, weapon, position, team) in
        &world.query::<(Entity, &Armament, &Position, &Shared<Team>)>()
    {
        assert!(world.children(unit).eq([weapon.0]));
        assert_eq!(world.get::<Wielder>(weapon.0).unwrap().0, unit);
        assert_eq!(position.x < 0, *team == Team::Red);
    }
}

#[test]
fn a_unit_locks_the_nearest_enemy_walks_into_range_kills_it_and_turns_to_the_next() {
    let mut skirmish = Skirmish::new();
    let archer = skirmish.archer(Team::Red, 0);
    skirmish.dummy(Team::Red, 1);
    let far = skirmish.dummy(Team::Blue, -100);
    let near = skirmish.dummy(Team::Blue, Weapon::BOW.range + 3);
    skirmish.run(17);

    let chronicle = &skirmish.chronicle;
    assert_eq!(chronicle.locks.deeds, [(1, archer, near), (17, archer, far)]);
    assert_eq!(chronicle.entries.deeds, [(4, archer, near)]);
    assert_eq!(chronicle.attacks.deeds, [4, 8, 12, 16].map(|tick| (tick, archer, near)));
    assert_eq!(chronicle.losses.deeds, [(17, archer, near)]);
    assert!(!skirmish.battle.world.contains(near));
    assert_eq!(*skirmish.x(archer), 2, "three steps forward and one back");
}

#[test]
fn a_target_that_leaves_range_is_followed_and_not_shot_at() {
    let mut skirmish = Skirmish::new();
    let archer = skirmish.archer(Team::Red, 0);
    let target = skirmish.dummy(Team::Blue, Weapon::BOW.range);
    skirmish.run(1);
    *skirmish.x(target) += 10;
    skirmish.run(11);

    let chronicle = &skirmish.chronicle;
    assert_eq!(chronicle.exits.deeds, [(2, archer, target)]);
    assert_eq!(chronicle.entries.deeds, [(1, archer, target), (12, archer, target)]);
    assert_eq!(chronicle.attacks.deeds, chronicle.entries.deeds);
}

#[test]
fn a_target_out_of_sight_is_lost_and_left_alone() {
    let mut skirmish = Skirmish::new();
    let archer = skirmish.archer(Team::Red, 0);
    let target = skirmish.dummy(Team::Blue, 1);
    skirmish.run(1);
    *skirmish.x(target) = SIGHT + 1;
    skirmish.run(10);

    assert_eq!(skirmish.chronicle.losses.deeds, [(2, archer, target)]);
    assert_eq!(skirmish.chronicle.attacks.deeds, [(1, archer, target)]);
    assert_eq!(*skirmish.x(archer), 0);
}

#[test]
fn a_unit_does_not_attack_in_the_tick_in_which_it_dies() {
    let attack_ticks = |damage| {
        let mut skirmish = Skirmish::new();
        let archer = skirmish.archer(Team::Red, 0);
        let weapon = skirmish.battle.world.get::<Armament>(archer).unwrap().0;
        skirmish.dummy(Team::Blue, 1);
        // The second arrow is due in the tick in which these attacks land.
        skirmish.run(Weapon::BOW.reload);
        for _ in 0..2 {
            skirmish.battle.world.outbox().send_to(archer, Attack { damage });
        }
        skirmish.run(1);
        let world = &skirmish.battle.world;
        assert_eq!(world.contains(weapon), world.get::<Health>(archer).is_some());
        skirmish.chronicle.attacks.deeds.iter().map(|deed| deed.0).collect::<Vec<_>>()
    };
    assert_eq!(attack_ticks(1), [1, 5]);
    assert_eq!(attack_ticks(1000), [1]);
}

#[test]
fn in_a_whole_battle_only_the_living_act_and_only_against_living_enemies() {
    let mut battle = Battle::between_armies_of(100);
    let mut chronicle = Chronicle::new(&mut battle.world);
    while !battle.is_over() {
        assert!(battle.world.current_tick() < 1000, "the battle never ends");
        assert_eq!(battle.tick().commands.skipped(), []);
        let world = &battle.world;
        chronicle.catch_up(world);
        let Chronicle { locks, entries, exits, attacks, .. } = &chronicle;
        for deeds in [&locks.deeds, &entries.deeds, &exits.deeds, &attacks.deeds] {
            for &(_, subject, object) in
                deeds.iter().rev().take_while(|it| it.0 == world.current_tick())
            {
                let team = |unit| *world.get_shared::<Team>(unit).expect("it outlives the tick");
                assert_eq!(team(subject).enemy(), team(object));
            }
        }
    }
    assert!(chronicle.attacks.deeds.len() > 100);
    assert_eq!(battle.world.len(), 2 * (battle.strength(Team::Red) + battle.strength(Team::Blue)));
}

#[test]
fn the_battle_is_the_same_on_any_number_of_threads() {
    let hash_on = |threads| {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            // More than a chunk for each team, so that there is work to share.
            let mut battle = Battle::between_armies_of(300);
            (0..40).for_each(|_| _ = battle.tick());
            assert!(Team::ALL.into_iter().all(|team| battle.strength(team) < 300));
            battle.world.state_hash().unwrap()
        })
    };
    let expected = hash_on(1);
    for threads in [2, 3, 16] {
        assert_eq!(hash_on(threads), expected, "{threads} threads diverged from 1 thread");
    }
}
