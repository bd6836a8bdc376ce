//! The derive of `Relation`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_quote};

use crate::expand::descriptor;
use crate::options::Options;
use crate::{bounds, links};

pub(crate) fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let mut options = Options::default();
    let [mut exclusive, mut acyclic, mut despawn_sources] = [false; 3];
    for attribute in input.attrs.iter().filter(|it| it.path().is_ident("relation")) {
        attribute.parse_nested_meta(|meta| {
            match meta.path.get_ident().map(ToString::to_string).unwrap_or_default().as_str() {
                "name" => options.name = Some(meta.value()?.parse()?),
                "version" => options.version = Some(meta.value()?.parse()?),
                "exclusive" => exclusive = true,
                "acyclic" => acyclic = true,
                "despawn_sources" => despawn_sources = true,
                _ => {
                    return Err(meta.error(
                        "expected `exclusive`, `acyclic`, `despawn_sources`, `name = \"...\"` or `version = N`",
                    ));
                }
            }
            Ok(())
        })?;
    }
    let descriptor = descriptor(&input, &options, links::visitor(&input));
    let bounds_check = bounds::check(&input);
    if !input.generics.params.is_empty() {
        let bounds = &mut input.generics.make_where_clause().predicates;
        bounds.push(parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static));
    }
    let (ident, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        impl #parameters ::throng::Relation for #ident #arguments #bounds {
            #descriptor
            const EXCLUSIVE: bool = #exclusive;
            const ACYCLIC: bool = #acyclic;
            const DESPAWN_SOURCES: bool = #despawn_sources;
        }
        #bounds_check
    })
}
