//! The derive macros of the Throng ECS. Depend on `throng`, which re-exports and documents them.
#![forbid(unsafe_code)]

mod bounds;
mod derived;
mod expand;
mod life_cycle;
mod links;
mod options;
mod tokens;

use proc_macro::TokenStream;

use crate::derived::Derived;

/// Implements `Component`; the trait lists the `#[component(...)]` options.
#[proc_macro_derive(Component, attributes(component, entities, require))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    derive(input, Derived::Component)
}

/// Implements `SharedComponent`.
#[proc_macro_derive(SharedComponent, attributes(component, entities))]
pub fn derive_shared_component(input: TokenStream) -> TokenStream {
    derive(input, Derived::SharedComponent)
}

/// Implements `ChunkComponent`.
#[proc_macro_derive(ChunkComponent, attributes(component))]
pub fn derive_chunk_component(input: TokenStream) -> TokenStream {
    derive(input, Derived::ChunkComponent)
}

/// Implements `Resource`.
#[proc_macro_derive(Resource, attributes(resource))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive(input, Derived::Resource)
}

/// Implements `Event`.
#[proc_macro_derive(Event, attributes(event))]
pub fn derive_event(input: TokenStream) -> TokenStream {
    derive(input, Derived::Event)
}

fn derive(input: TokenStream, derived: Derived) -> TokenStream {
    let expanded = syn::parse(input).and_then(|input| expand::expand(input, derived));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}
