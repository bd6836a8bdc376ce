//! What is particular to each engine.
//!
//! Each has a folder: `mod.rs` builds and reads worlds off the clock, and the other files hold
//! the code that is timed. `plain` is the reference.

#[cfg(feature = "peers")]
mod bevy;
#[cfg(feature = "peers")]
mod flecs;
#[cfg(feature = "peers")]
mod hecs;
#[cfg(feature = "peers")]
mod legion;
mod plain;
#[cfg(feature = "peers")]
mod shipyard;
mod throng;

#[cfg(feature = "peers")]
pub(crate) use self::bevy::BevyGame;
pub(crate) use self::plain::{Plain, PlainGame};
pub(crate) use self::throng::{
    ThrongGame, for_loop as throng_for_loop, serial_tick as throng_serial_tick,
    toggle_in_pass as throng_toggle_in_pass,
};

/// The contest of `$side`, in which `$World` stands for each engine's world in turn. Throng's side
/// can be given apart.
macro_rules! on_every_engine {
    ($World:ident => $side:expr) => {
        on_every_engine!(
            $World => $side,
            throng => on_every_engine!(@ $World, ::throng::World, $side)
        )
    };
    ($World:ident => $side:expr, throng => $ours:expr) => {
        $crate::row::Contest {
            reference: on_every_engine!(@ $World, $crate::engines::Plain, $side),
            sides: vec![
                $ours,
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::bevy_ecs::world::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::hecs::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::legion::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::flecs_ecs::core::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::shipyard::World, $side),
            ],
        }
    };
    (@ $World:ident, $type:ty, $side:expr) => {{
        type $World = $type;
        $side
    }};
}
pub(crate) use on_every_engine;

/// The same for Throng and the peers whose worlds are listed.
macro_rules! on_engines {
    ([$($peer:ty),*] $World:ident => $side:expr) => {
        $crate::row::Contest {
            reference: $crate::engines::on_every_engine!(@ $World, $crate::engines::Plain, $side),
            sides: vec![
                $crate::engines::on_every_engine!(@ $World, ::throng::World, $side),
                $(
                    #[cfg(feature = "peers")]
                    $crate::engines::on_every_engine!(@ $World, $peer, $side),
                )*
            ],
        }
    };
}
pub(crate) use on_engines;
