//! Round bodies that push each other apart, with **combinations** and **derived query data**.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};
use throng::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Tick, push_apart);
}

/// The corner opposite the origin.
pub const ARENA: Point = Point { x: 9600, y: 6400 };

/// A place or an offset, in tenths of a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Component, Clone, Copy, Default, Hash, Serialize, Deserialize)]
pub struct Position(pub Point);

#[derive(Component, Clone, Copy, Hash, Serialize, Deserialize)]
#[require(Position)]
pub struct Radius(pub i32);

/// No other solid body may overlap this one.
#[derive(Component, Default)]
pub struct Solid;

/// A body that nothing can push.
#[derive(Component)]
#[require(Solid)]
pub struct Pillar;

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    // With `Mut`, only a body that is really pushed counts as changed.
    position: Mut<'static, Position>,
    radius: &'static Radius,
    is_pillar: Has<Pillar>,
}

fn push_apart(mut bodies: Query<Body, With<Solid>>) {
    bodies.for_each_combination(|[one, other]| {
        let apart = other.position.0 - one.position.0;
        let overlap = one.radius.0 + other.radius.0 - apart.length();
        let share = if one.is_pillar || other.is_pillar { overlap } else { overlap / 2 };
        for (mut body, push) in [(one, -share), (other, share)] {
            if overlap > 0 && !body.is_pillar {
                body.position.0 = (body.position.0 + apart.with_length(push)).inside_arena();
            }
        }
    });
}

impl Point {
    pub fn length(self) -> i32 {
        (self.x * self.x + self.y * self.y).isqrt()
    }

    pub fn with_length(self, length: i32) -> Self {
        let old = self.length().max(1);
        Self { x: self.x * length / old, y: self.y * length / old }
    }

    pub fn inside_arena(self) -> Self {
        Self { x: self.x.clamp(0, ARENA.x), y: self.y.clamp(0, ARENA.y) }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}
