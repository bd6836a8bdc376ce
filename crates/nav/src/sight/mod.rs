//! What can be seen from a cell. It knows no map: the caller says which cells are clear.

mod cone;
mod field_of_view;
mod line;

pub use self::cone::Sight;
pub use self::field_of_view::field_of_view;
pub use self::line::line_of_sight;
