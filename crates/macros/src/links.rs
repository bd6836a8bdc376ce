//! The method that visits the fields marked `#[entities]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, Fields};

/// `None` if no field is marked, which leaves the trait's default in place.
pub(crate) fn map_entities(data: &Data) -> Option<TokenStream> {
    let visits: Vec<_> = match data {
        Data::Struct(it) => visit_marked(&quote!(Self), &it.fields).into_iter().collect(),
        Data::Enum(it) => (it.variants.iter())
            .filter_map(|variant| {
                let ident = &variant.ident;
                visit_marked(&quote!(Self::#ident), &variant.fields)
            })
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    (!visits.is_empty()).then(|| {
        quote! {
            #[allow(irrefutable_let_patterns)]
            fn map_entities(&mut self, map: &mut dyn ::core::ops::FnMut(&mut ::throng::Entity)) {
                #(#visits)*
            }
        }
    })
}

fn visit_marked(constructor: &TokenStream, fields: &Fields) -> Option<TokenStream> {
    let members: Vec<_> = (fields.iter().zip(fields.members()))
        .filter(|(field, _)| field.attrs.iter().any(|it| it.path().is_ident("entities")))
        .map(|(_, member)| member)
        .collect();
    let bindings: Vec<_> = (0..members.len()).map(|index| format_ident!("link{index}")).collect();
    (!members.is_empty()).then(|| {
        quote! {
            if let #constructor { #(#members: #bindings,)* .. } = self {
                #(::throng::MapEntities::map_entities(#bindings, map);)*
            }
        }
    })
}
