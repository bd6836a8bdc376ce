//! `MapEntities` for a type that is a field of components.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::links;

pub(crate) fn expand(input: DeriveInput) -> syn::Result<TokenStream> {
    let (ident, visitor) = (&input.ident, links::visitor(&input));
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #parameters ::throng::MapEntities for #ident #arguments #bounds {
            fn map_entities(&mut self, map: &mut dyn ::core::ops::FnMut(&mut ::throng::Entity)) {
                let visit: fn(&mut Self, &mut dyn ::core::ops::FnMut(&mut ::throng::Entity, bool)) = #visitor;
                visit(self, &mut |link, _| map(link));
            }
        }
    })
}
