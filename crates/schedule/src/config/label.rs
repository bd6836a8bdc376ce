//! What an ordering constraint points at.

use std::any::{TypeId, type_name};

use crate::SystemFunction;

#[derive(Clone, Copy)]
pub struct Label {
    /// `None` if the label is the name of a set or of a system.
    pub(crate) function_type: Option<TypeId>,
    pub(crate) name: &'static str,
}

/// What an ordering constraint points at: a system's function, or the name of a system or a set.
pub trait IntoLabel<Marker> {
    #[doc(hidden)]
    fn into_label(self) -> Label;
}

impl IntoLabel<()> for &'static str {
    fn into_label(self) -> Label {
        Label { function_type: None, name: self }
    }
}

impl<F: SystemFunction<Marker>, Marker> IntoLabel<(Marker,)> for F {
    fn into_label(self) -> Label {
        Label { function_type: Some(TypeId::of::<F>()), name: type_name::<F>() }
    }
}
