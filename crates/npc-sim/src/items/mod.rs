//! Items: what there is, where it lies and who holds it. `work` decides what agents do with them.

mod choice;
mod item;
mod table;

pub use self::choice::ItemChoice;
pub use self::item::{Item, ItemTotals};
pub(crate) use self::table::{Hold, Items, Term};
