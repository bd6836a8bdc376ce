//! The derive macros of the Throng ECS. Depend on `throng`, which re-exports and documents them.
#![forbid(unsafe_code)]

mod bounds;
mod derived;
mod expand;
mod life_cycle;
mod links;
mod map_entities;
mod options;
mod query_data;
mod relation;
mod states;
mod system_param;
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

/// Implements `Relation`.
#[proc_macro_derive(Relation, attributes(relation, entities))]
pub fn derive_relation(input: TokenStream) -> TokenStream {
    run(input, relation::expand)
}

/// Implements `States`.
#[proc_macro_derive(States, attributes(resource))]
pub fn derive_states(input: TokenStream) -> TokenStream {
    run(input, states::expand)
}

/// Implements `SystemParam`.
#[proc_macro_derive(SystemParam)]
pub fn derive_system_param(input: TokenStream) -> TokenStream {
    run(input, system_param::expand)
}

/// Implements `QueryData`.
#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn derive_query_data(input: TokenStream) -> TokenStream {
    run(input, query_data::expand)
}

/// Implements `MapEntities`.
#[proc_macro_derive(MapEntities, attributes(entities))]
pub fn derive_map_entities(input: TokenStream) -> TokenStream {
    run(input, map_entities::expand)
}

fn derive(input: TokenStream, derived: Derived) -> TokenStream {
    run(input, |input| expand::expand(input, derived))
}

fn run(
    input: TokenStream,
    expand: impl FnOnce(syn::DeriveInput) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    syn::parse(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error).into()
}
