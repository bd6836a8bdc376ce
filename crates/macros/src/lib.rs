//! The derive macros of the Throng ECS. Depend on `throng`, which re-exports and documents them.
#![forbid(unsafe_code)]

mod bounds;
mod expand;
mod links;
mod options;

use proc_macro::TokenStream;
use proc_macro2::TokenTree;

use crate::expand::Derived;

/// Implements `Component`; the trait lists the `#[component(...)]` options.
#[proc_macro_derive(Component, attributes(component, entities))]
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

/// Whether the word is among the tokens, at any depth.
fn mentions(tokens: proc_macro2::TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(it) => it == word,
        TokenTree::Group(it) => mentions(it.stream(), word),
        _ => false,
    })
}
