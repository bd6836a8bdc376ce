//! A whole game: its components and its rules, which each engine puts into 200 systems.
//!
//! Units come in families of a parent and three children. Each has three of twelve skills, which
//! makes 150 kinds of child and 75 of parent, and half of the parents burn: 300 archetypes. A family
//! lives for 100 ticks, and is then replaced.
//!
//! | Phase | Systems | Work |
//! |---|---|---|
//! | 1 | 3 | every unit moves; every unit ages; 2% of the children send a [`Hit`] to their parent |
//! | 2 | 2 | hits lower the parents' health; every child looks its parent up, and follows it |
//! | 3 | 12 × 2 | train a skill: a quarter of the units |
//! | 3 | 12 × 6 | train it from another skill: about 4% of the units |
//! | 3 | 12 | copy a changed health into the skill |
//! | 3 | 12 | read the hits, and look the skill of each target up |
//! | 3 | 12 × 3 | query the stunned, of which there are none |
//! | 3 | 12 × 3 | read [`Alarm`]s, of which there are none |
//! | 4 | 3 | 1% of the parents catch fire, and 1% stop burning, with hooks; 1% of the families are replaced |
//!
//! The systems of a phase commute, so an engine may run them in any order. All commands take effect
//! at the end of the tick.

use crate::Engine;
use crate::components::{Data, Name, Owner, Position, Transform, body, owner};
use crate::random::sequence;
use crate::side::Ways;

pub(crate) const CHILDREN: u32 = 3;
pub(crate) const SKILLS: usize = 12;
pub(crate) const IGNITION: u32 = 20;
pub(crate) const CURE: u32 = 70;
pub(crate) const LIFETIME: u32 = 100;

/// How far a kind's skills are from its first. No two of these give one set, wherever they start.
#[rustfmt::skip]
const GAPS: [[usize; 3]; 13] = [
    [0, 1, 2], [0, 1, 5], [0, 2, 4], [0, 2, 7], [0, 1, 3], [0, 3, 7], [0, 1, 9],
    [0, 1, 4], [0, 2, 5], [0, 1, 6], [0, 2, 6], [0, 3, 6], [0, 1, 10],
];

/// The game on one engine.
pub(crate) trait Game: Sized + 'static {
    const ENGINE: Engine;

    /// A game whose families are each as old as their number, up to [`LIFETIME`] and round again.
    fn new(families: u32) -> Self;
    /// A tick.
    fn ways() -> Ways<Self>;
    /// The wrapping sum of every unit's [`Life::digest`] and [`Life::skill_digest`]s, and of [`Fires`].
    fn checksum(&mut self) -> u64;
}

macro_rules! components {
    ($($definition:item)*) => {$(
        #[derive(Clone, Copy, throng::Component)]
        #[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
        $definition
    )*};
}

components! {
    pub(crate) struct Life {
        pub(crate) family: u32,
        /// Zero for the parent.
        pub(crate) member: u32,
        pub(crate) age: u32,
    }

    pub(crate) struct Health(pub(crate) u32);

    pub(crate) struct Skill<const N: usize>(pub(crate) Level);

    pub(crate) struct Stunned;
}

#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) points: u32,
    pub(crate) talent: u32,
    pub(crate) health: u32,
}

/// An event for an entity.
#[derive(Clone, Copy, throng::Event)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::message::Message))]
pub(crate) struct Hit<Entity: Copy + Send + Sync + 'static>(pub(crate) Entity);

#[derive(Clone, Copy, throng::Event)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::message::Message))]
pub(crate) struct Alarm(pub(crate) u32);

/// How many units burn. Hooks keep the count.
#[derive(Clone, Copy, Default, throng::Resource)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::resource::Resource))]
pub(crate) struct Fires(pub(crate) u64);

impl Life {
    pub(crate) fn of_parent(family: u32, age: u32) -> Self {
        Self { family, member: 0, age }
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        (1..=CHILDREN).map(move |member| Self { member, ..self })
    }

    fn number(self) -> u32 {
        self.family * (CHILDREN + 1) + self.member
    }

    /// What every unit has.
    pub(crate) fn unit(self) -> (Owner, Self, Health) {
        (owner(body(self.number() as usize)), self, Health(1000))
    }

    /// The numbers of its skills, and its level in each.
    pub(crate) fn skills(self) -> [(usize, Level); 3] {
        let kind = match self.member {
            0 => self.family % 75,
            member => (self.family * CHILDREN + member) % 150,
        };
        let level = Level { points: 0, talent: self.number() % 7, health: 0 };
        let first = kind as usize % SKILLS;
        GAPS[kind as usize / SKILLS].map(|gap| ((first + gap) % SKILLS, level))
    }

    pub(crate) fn burns(self) -> bool {
        self.member == 0 && (IGNITION..CURE).contains(&self.age)
    }

    #[inline]
    pub(crate) fn attacks(self) -> bool {
        (self.age + self.member * 7) % 50 == 1
    }

    pub(crate) fn digest(
        self,
        (position, transform, health, name): (&Position, &Transform, &Health, &Name),
        is_burning: bool,
    ) -> u64 {
        let own = [self.number(), self.age, health.0, name.0.len() as u32, is_burning.into()];
        sequence(own.into_iter().chain(position.bits()).chain(transform.bits()).map(u64::from))
    }

    pub(crate) fn skill_digest(self, skill: usize, level: Level) -> u64 {
        sequence([self.number(), skill as u32, level.points, level.health].map(u64::from))
    }
}

impl Level {
    #[inline]
    pub(crate) fn train(&mut self, points: u32) {
        self.points = self.points.wrapping_add(points);
    }
}

#[inline]
pub(crate) fn follow(child: &mut Transform, parent: &Position) {
    child.0.w_axis = parent.0.extend(1.0);
}

/// The skill from which one is trained.
pub(crate) const fn teacher(skill: usize) -> usize {
    (skill + 5) % SKILLS
}

/// Evaluates `$action` with the constant `$N` set to the number `$skill`.
macro_rules! with_skill {
    ($skill:expr, $N:ident => $action:expr) => {
        with_skill!($skill, $N => $action, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($skill:expr, $N:ident => $action:expr, $($number:literal)*) => {
        match $skill {
            $($number => {
                const $N: usize = $number;
                $action
            })*
            _ => unreachable!("there are twelve skills"),
        }
    };
}
pub(crate) use with_skill;

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn five_thousand_families_fill_three_hundred_archetypes() {
        let parents = (0..5000).map(|family| Life::of_parent(family, family % LIFETIME));
        let units = parents.flat_map(|parent| parent.children().chain([parent]));
        let archetype = |unit: Life| {
            let skills: u32 = unit.skills().iter().map(|(skill, _)| 1 << skill).sum();
            (skills, unit.member == 0, unit.burns())
        };
        assert_eq!(units.map(archetype).collect::<HashSet<_>>().len(), 300);
    }
}
