//! A component of every kind, and the bundles that the random operations draw from.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use throng::Bundle;
use throng::prelude::*;

use crate::model::{Cell, Kind};

/// Values with a `Drop` that exist at the moment. The binary has one test, so this is its own.
pub static LIVE: AtomicIsize = AtomicIsize::new(0);

/// Zero-sized, and counted in `LIVE`.
#[derive(Component, PartialEq, Eq, Hash)]
pub struct Token(());

impl Token {
    fn new() -> Self {
        LIVE.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, Relaxed);
    }
}

#[derive(Component, Clone, Copy, Hash)]
pub struct Plain(pub u32);

/// On the heap, so that a sanitizer sees a second drop or a stale read.
#[derive(Component, Clone, Hash)]
pub struct Boxed(pub Box<u32>, Token);

#[derive(Component, Clone)]
pub struct Tag;

/// So wide that a page holds two chunks.
#[derive(Component, Clone, Copy)]
pub struct Wide(pub [u32; 2000]);

impl Hash for Wide {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0[0].hash(hasher);
    }
}

#[derive(Component, Clone, Copy, Hash)]
#[component(enableable)]
pub struct Switch(pub u32);

#[derive(Component, Clone)]
#[component(enableable)]
pub struct Flag;

#[derive(Component, Clone, Hash)]
#[component(track_added, track_removed)]
pub struct Tracked(pub Box<u32>, Token);

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
pub struct Team(pub u32, Token);

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
pub struct Detail(pub u32);

/// The sum of the indices of a chunk's entities.
#[derive(ChunkComponent, Clone, Hash)]
pub struct IndexSum(pub u64);

#[derive(Component, Clone, Hash)]
pub struct Link(#[entities] pub Entity);

pub fn team(value: u32) -> Team {
    Team(value % 3, Token::new())
}

/// A bundle that can be made from a number, for the world and for the model.
pub trait Sample: Bundle + Clone {
    fn make(value: u32) -> Self;
    fn cells(value: u32) -> Vec<(Kind, Cell)>;
}

macro_rules! samples {
    ($($type:ty: $kind:ident, $enabled:literal, |$value:pat_param| $make:expr => $stored:expr;)*) => {$(
        impl Sample for $type {
            fn make($value: u32) -> Self {
                $make
            }

            fn cells($value: u32) -> Vec<(Kind, Cell)> {
                vec![(Kind::$kind, Cell { value: u64::from($stored), enabled: $enabled })]
            }
        }
    )*};
}

samples! {
    Plain: Plain, true, |value| Plain(value) => value;
    Boxed: Boxed, true, |value| Boxed(Box::new(value), Token::new()) => value;
    Tag: Tag, true, |_| Tag => 0u32;
    Token: Token, true, |_| Token::new() => 0u32;
    Wide: Wide, true, |value| Wide([value; 2000]) => value;
    Switch: Switch, true, |value| Switch(value) => value;
    Disabled<Switch>: Switch, false, |value| Disabled(Switch(value)) => value;
    Flag: Flag, true, |_| Flag => 0u32;
    Disabled<Flag>: Flag, false, |_| Disabled(Flag) => 0u32;
    Tracked: Tracked, true, |value| Tracked(Box::new(value), Token::new()) => value;
    Shared<Team>: Team, true, |value| Shared(team(value)) => value % 3;
    Shared<Detail>: Detail, true, |value| Shared(Detail(value % 2)) => value % 2;
    PerChunk<IndexSum>: IndexSum, true, |_| PerChunk::new() => 0u32;
}

impl<A: Sample, B: Sample> Sample for (A, B) {
    fn make(value: u32) -> Self {
        (A::make(value), B::make(value))
    }

    fn cells(value: u32) -> Vec<(Kind, Cell)> {
        [A::cells(value), B::cells(value)].concat()
    }
}

pub const BUNDLES: u8 = 20;

/// Evaluates `$body` with `$name` as the bundle type of that number.
macro_rules! with_bundle {
    ($number:expr, $name:ident => $body:expr) => {
        with_bundle!(@ $number, $name, $body,
            0 Plain, 1 Boxed, 2 Tag, 3 Token, 4 Wide, 5 Switch, 6 Disabled<Switch>, 7 Flag,
            8 Disabled<Flag>, 9 Tracked, 10 Shared<Team>, 11 Shared<Detail>, 12 PerChunk<IndexSum>,
            13 (Plain, Boxed), 14 (Plain, (Switch, Tag)), 15 ((Boxed, Shared<Team>), Plain),
            16 (Tag, Shared<Detail>), 17 ((Tracked, Plain), Disabled<Flag>),
            18 ((Shared<Detail>, Shared<Team>), Flag), 19 (Plain, (PerChunk<IndexSum>, Switch))
        )
    };
    (@ $number:expr, $name:ident, $body:expr, $($case:literal $type:ty),*) => {
        match $number {
            $($case => {
                type $name = $type;
                $body
            })*
            other => unreachable!("there is no bundle {other}"),
        }
    };
}
pub(crate) use with_bundle;
