use crate::Engine;
use crate::adapter::game::{Game, Health, LIFETIME, Level, Life, follow, teacher};
use crate::components::Owner;
use crate::side::Ways;

/// Each family, with its parent first.
pub(crate) struct PlainGame(Vec<Vec<Unit>>);

struct Unit {
    owner: Owner,
    life: Life,
    health: Health,
    skills: [(usize, Level); 3],
}

impl Game for PlainGame {
    const ENGINE: Engine = Engine::Other("the reference");

    fn new(families: u32) -> Self {
        Self((0..families).map(|it| family(Life::of_parent(it, it % LIFETIME))).collect())
    }

    fn ways() -> Ways<Self> {
        Ways::<Self>::new().way("plain", |game, ()| game.tick())
    }

    fn checksum(&mut self) -> u64 {
        let digests = self.0.iter().flatten().flat_map(|Unit { owner, life, health, skills }| {
            let own = life.digest((&owner.1, &owner.0, health, &owner.4), life.burns());
            let skills = skills.map(|(skill, level)| life.skill_digest(skill, level));
            skills.into_iter().chain([own, life.burns().into()])
        });
        digests.fold(0, u64::wrapping_add)
    }
}

impl PlainGame {
    pub(crate) fn tick(&mut self) {
        for units in &mut self.0 {
            for Unit { owner: (_, position, _, velocity, ..), life, .. } in units.iter_mut() {
                position.0 += velocity.0;
                life.age += 1;
            }
            let (parent, children) = units.split_first_mut().unwrap();
            let hits = children.iter().filter(|child| child.life.attacks()).count() as u32;
            parent.health.0 -= hits;
            parent.skills.iter_mut().for_each(|(_, level)| level.train(hits));
            children.iter_mut().for_each(|child| follow(&mut child.owner.0, &parent.owner.1));
            units.iter_mut().for_each(Unit::train);
            if units[0].life.age == LIFETIME {
                *units = family(Life { age: 0, ..units[0].life });
            }
        }
    }
}

impl Unit {
    fn train(&mut self) {
        let all = self.skills;
        for (skill, level) in &mut self.skills {
            (1..=2).for_each(|rate| level.train(rate * level.talent));
            for (_, other) in all.iter().filter(|other| other.0 == teacher(*skill)) {
                (1..=6).for_each(|rate| level.train(rate * other.talent));
            }
            level.health = self.health.0;
        }
    }
}

fn family(parent: Life) -> Vec<Unit> {
    let unit = |life: Life| {
        let (owner, life, health) = life.unit();
        Unit { owner, life, health, skills: life.skills() }
    };
    [parent].into_iter().chain(parent.children()).map(unit).collect()
}
