//! The methods that visit the entity handles in a component's fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Field, Fields};

/// `map_entities` for the fields marked `#[entities]`, and `map_unmarked_entities` for others that
/// hold handles. Where there are none, the trait's default stays in place.
pub(crate) fn methods(input: &DeriveInput) -> TokenStream {
    let is_marked = |field: &Field| field.attrs.iter().any(|it| it.path().is_ident("entities"));
    let marked = visits(&input.data, &|field, link| {
        is_marked(field).then(|| quote!(::throng::MapEntities::map_entities(#link, map);))
    });
    // The fields of a packed struct cannot be borrowed.
    let mut layouts = input.attrs.iter().filter(|it| it.path().is_ident("repr"));
    let is_packed = layouts.any(|it| crate::mentions(it.to_token_stream(), "packed"));
    let unmarked = visits(&input.data, &|field, link| {
        let ty = &field.ty;
        (!is_marked(field) && !is_packed && crate::mentions(ty.to_token_stream(), "Entity")).then(
            || {
                quote!({
                    #[allow(unused_imports)]
                    use ::throng::__private::NoLinks as _;
                    ::throng::__private::Links::<#ty>::map(#link, map);
                })
            },
        )
    });
    let methods = [("map_entities", marked), ("map_unmarked_entities", unmarked)].into_iter();
    let methods = methods.filter(|(_, visits)| !visits.is_empty()).map(|(name, visits)| {
        let name = format_ident!("{name}");
        quote! {
            #[allow(irrefutable_let_patterns)]
            fn #name(&mut self, map: &mut dyn ::core::ops::FnMut(&mut ::throng::Entity)) {
                #(#visits)*
            }
        }
    });
    methods.collect()
}

/// The statement for a field that is bound to this name; `None` to pass it over.
type Visit<'a> = &'a dyn Fn(&Field, &syn::Ident) -> Option<TokenStream>;

fn visits(data: &Data, visit: Visit<'_>) -> Vec<TokenStream> {
    match data {
        Data::Struct(it) => visit_fields(&quote!(Self), &it.fields, visit).into_iter().collect(),
        Data::Enum(it) => (it.variants.iter())
            .filter_map(|variant| {
                let ident = &variant.ident;
                visit_fields(&quote!(Self::#ident), &variant.fields, visit)
            })
            .collect(),
        Data::Union(_) => Vec::new(),
    }
}

fn visit_fields(
    constructor: &TokenStream,
    fields: &Fields,
    visit: Visit<'_>,
) -> Option<TokenStream> {
    let (patterns, statements): (Vec<_>, Vec<_>) =
        (fields.iter().zip(fields.members()).enumerate())
            .filter_map(|(index, (field, member))| {
                let link = format_ident!("link{index}");
                Some((quote!(#member: #link), visit(field, &link)?))
            })
            .unzip();
    (!patterns.is_empty()).then(|| {
        quote! {
            if let #constructor { #(#patterns,)* .. } = self {
                #(#statements)*
            }
        }
    })
}
