//! `derive(States)`: the descriptors of the engine's types that hold a state.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Expr, LitStr, parse_quote};

pub(crate) fn expand(input: DeriveInput) -> syn::Result<TokenStream> {
    if !input.generics.params.is_empty() {
        return Err(syn::Error::new_spanned(input.generics, "a type of states cannot be generic"));
    }
    let (ident, mut name) = (&input.ident, input.ident.to_string());
    let mut version: Expr = parse_quote!(1);
    let mut track_changes = false;
    for attribute in input.attrs.iter().filter(|it| it.path().is_ident("resource")) {
        attribute.parse_nested_meta(|meta| {
            if meta.path.is_ident("name") {
                name = meta.value()?.parse::<LitStr>()?.value();
            } else if meta.path.is_ident("version") {
                version = meta.value()?.parse()?;
            } else if meta.path.is_ident("track_changes") {
                track_changes = true;
            } else {
                return Err(
                    meta.error("expected `name = \"...\"`, `version = N` or `track_changes`")
                );
            }
            Ok(())
        })?;
    }
    // `describe!` looks at `Self`, and only a trait of this crate's can be implemented for these.
    let holders = [quote!(State), quote!(NextState), quote!(DespawnOnExit)].map(|holder| {
        let name = format!("{holder}<{name}>");
        let tracks_changes = track_changes && !name.starts_with("DespawnOnExit");
        quote! {
            impl __Described for ::throng::#holder<#ident> {
                const IT: ::throng::__derive::DescriptorOf<Self> = ::throng::__derive::describe!(
                    || ::std::string::String::from(#name), false, #version, ::core::option::Option::None, |_, _| {}, #tracks_changes
                );
            }
        }
    });
    Ok(quote! {
        const _: () = {
            trait __Described: ::core::marker::Sized + 'static {
                const IT: ::throng::__derive::DescriptorOf<Self>;
            }
            #(#holders)*
            impl ::throng::States for #ident {
                const CURRENT: ::throng::__derive::DescriptorOf<::throng::State<Self>> = __Described::IT;
                const NEXT: ::throng::__derive::DescriptorOf<::throng::NextState<Self>> = __Described::IT;
                const DESPAWN_ON_EXIT: ::throng::__derive::DescriptorOf<::throng::DespawnOnExit<Self>> = __Described::IT;
            }
        };
    })
}
