//! Shapes, text and widgets, which know nothing of a crowd but its colours.

pub(super) mod column;
pub(super) mod painter;
pub(super) mod text;
pub(super) mod theme;
pub(super) mod widgets;
