//! The function that visits the entity handles in a value's fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Field, Fields};

use crate::tokens::mentions;

/// A closure that visits the fields marked `#[entities]`, and others that hold handles.
pub(crate) fn visitor(input: &DeriveInput) -> TokenStream {
    // The fields of a packed struct cannot be borrowed.
    let mut layouts = input.attrs.iter().filter(|it| it.path().is_ident("repr"));
    let is_packed = layouts.any(|it| mentions(it.to_token_stream(), "packed"));
    let variants: Vec<(TokenStream, &Fields)> = match &input.data {
        Data::Struct(it) => vec![(quote!(Self), &it.fields)],
        Data::Enum(it) => (it.variants.iter())
            .map(|syn::Variant { ident, fields, .. }| (quote!(Self::#ident), fields))
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    let visits = variants.iter().flat_map(|(variant, fields)| {
        fields.iter().zip(fields.members()).filter_map(move |(field, member)| {
            let visit = visit(field, is_packed)?;
            Some(quote!(#[allow(irrefutable_let_patterns)] if let #variant { #member: link, .. } = _value { #visit }))
        })
    });
    quote!(|_value, _visit| { #(#visits)* })
}

fn visit(Field { attrs, ty, .. }: &Field, is_packed: bool) -> Option<TokenStream> {
    if attrs.iter().any(|it| it.path().is_ident("entities")) {
        return Some(
            quote!(::throng::MapEntities::map_entities(link, &mut |it| _visit(it, true));),
        );
    }
    (!is_packed && mentions(ty.to_token_stream(), "Entity")).then(|| {
        quote! {
            #[allow(unused_imports)]
            use ::throng::__derive::NoLinks as _;
            ::throng::__derive::Links::<#ty>::map(link, &mut |it| _visit(it, false));
        }
    })
}
