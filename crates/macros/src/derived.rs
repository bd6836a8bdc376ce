//! The traits that can be derived.

use proc_macro2::TokenStream;
use quote::quote;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Derived {
    Component,
    SharedComponent,
    ChunkComponent,
    Resource,
    Event,
}

impl Derived {
    pub(crate) fn attribute(self) -> &'static str {
        match self {
            Self::Component | Self::SharedComponent | Self::ChunkComponent => "component",
            Self::Resource => "resource",
            Self::Event => "event",
        }
    }

    pub(crate) fn path(self) -> TokenStream {
        match self {
            Self::Component => quote!(::throng::Component),
            Self::SharedComponent => quote!(::throng::SharedComponent),
            Self::ChunkComponent => quote!(::throng::ChunkComponent),
            Self::Resource => quote!(::throng::Resource),
            Self::Event => quote!(::throng::Event),
        }
    }
}
