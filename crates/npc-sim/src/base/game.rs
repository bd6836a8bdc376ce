//! The types that a game brings to the simulation.

use std::fmt::Debug;
use std::hash::Hash;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Names a game's own types. Implement it for a unit struct, with `()` for each type not needed.
///
/// Values of these types are state of the simulation: they are hashed, rolled back and saved. A
/// save stores fields and variants by name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game",
    note = "implement `Game` for a unit struct, and name that: `Simulation<MyGame>`, `Domain<MyGame>`"
)]
pub trait Game: Sized + Send + Sync + 'static {
    /// Marks the game's saves.
    const NAME: &'static str;

    /// The version of the saved form of the five types below. Raise it when a field is renamed,
    /// removed or changed in meaning, and give the [`Rules`](crate::Rules) a [`Migration`](crate::Migration) from each older version.
    const VERSION: u32 = 1;

    /// What one agent knows: the state that its domain plans over. Only sensors and tasks write it.
    type Facts: Data + Copy + Default + PartialEq;

    /// What every agent can sense, such as a bell.
    type Globals: Data + Default;

    /// What the game keeps for itself, such as a score. No agent sees it.
    type Records: Data + Default;

    /// What the tasks of a domain are called with.
    type Argument: Data + Copy + Default + Eq;

    /// What the game's actions [report](crate::Effects::emit).
    type Event: Data;
}

/// A value that can be state of the simulation. Derive the supertraits, and this follows.
///
/// A float is not `Hash`, so count in integers: thousandths, say, or cents.
pub trait Data:
    Clone + Debug + Hash + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<T> Data for T where
    T: Clone + Debug + Hash + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

/// Declares a component, resource or event that wraps one of a game's types. A derive would ask
/// its traits of the game, and not of the wrapped type.
macro_rules! game_wrapper {
    ($(#[$attribute:meta])* $name:ident<G $(, $other:ident: $bound:path)?>($inner:ty $(, $marker:ty)?)) => {
        $(#[$attribute])*
        #[derive(derive_more::Debug, serde::Serialize, serde::Deserialize)]
        #[debug("{:?}", self.0)]
        #[serde(bound = "")]
        pub(crate) struct $name<G: Game $(, $other: $bound)?>(pub(crate) $inner $(, pub(crate) $marker)?);

        impl<G: Game $(, $other: $bound)?> Clone for $name<G $(, $other)?> {
            fn clone(&self) -> Self {
                Self(Clone::clone(&self.0) $(, <$marker>::default())?)
            }
        }

        impl<G: Game $(, $other: $bound)?> Default for $name<G $(, $other)?> where $inner: Default {
            fn default() -> Self {
                Self(Default::default() $(, <$marker>::default())?)
            }
        }

        impl<G: Game $(, $other: $bound)?> std::hash::Hash for $name<G $(, $other)?> {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                self.0.hash(hasher);
            }
        }
    };
}

pub(crate) use game_wrapper;

game_wrapper! {
    #[derive(throng::Component)]
    #[component(name = format!("npc.Facts<{}>", G::NAME), version = G::VERSION)]
    Facts<G>(G::Facts)
}

game_wrapper! {
    #[derive(throng::Resource)]
    #[resource(name = format!("npc.Globals<{}>", G::NAME), version = G::VERSION)]
    Globals<G>(G::Globals)
}

game_wrapper! {
    #[derive(throng::Resource)]
    #[resource(name = format!("npc.Records<{}>", G::NAME), version = G::VERSION)]
    Records<G>(G::Records)
}
