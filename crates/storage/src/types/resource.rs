//! The types of which a world, or a system, has one value.

use super::descriptor::DescriptorOf;
use super::names::short_name;

/// Data that belongs to the whole world, or (as a `Local`) to one system. Derive it for any
/// `Send + Sync + 'static` type; `#[resource(...)]` takes `name`, `version` and `transient`,
/// as for a [`Component`](crate::Component). With `track_changes`, systems can ask whether it
/// `is_changed`.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Score(u32);
///
/// let mut world = World::new();
/// world.insert_resource(Score(1));
/// world.resource_mut::<Score>().0 += 1;
/// assert_eq!(world.resource::<Score>().0, 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "add `#[derive(Resource)]`; wrap a type from another crate in a struct of your own"
)]
pub trait Resource: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTOR: DescriptorOf<Self>;
}

// So that a counter or a flag can be a system's `Local` as it is.
macro_rules! plain_resources {
    ($($type:ty),*) => {$(
        impl Resource for $type {
            const DESCRIPTOR: DescriptorOf<Self> = crate::describe!(short_name::<Self>, false, 1, None, |_, _| {});
        }
    )*};
}

plain_resources!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
