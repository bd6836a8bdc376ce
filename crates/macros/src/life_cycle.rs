//! A component's hooks, and the components that it requires.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Token, Type};

use crate::options::Options;

pub(crate) fn hooks(options: &Options) -> Option<TokenStream> {
    let Options { on_add, on_replace, on_remove, .. } = options;
    on_add.as_ref().or(on_replace.as_ref()).or(on_remove.as_ref())?;
    let glue = |hook: &Option<Expr>, value: TokenStream, value_type: TokenStream| {
        let Some(hook) = hook else { return quote!(::core::option::Option::None) };
        // With its type spelt out, a wrong signature is reported at the option.
        let typed = quote!(fn(&mut ::throng::DeferredWorld<'_>, ::throng::Entity, #value_type));
        quote!(::core::option::Option::Some(|world, entity, #value| {
            let hook: #typed = #hook;
            hook(&mut ::throng::DeferredWorld::new(world), entity, #value)
        }))
    };
    let on_add = glue(on_add, quote!(), quote!());
    let [on_replace, on_remove] =
        [on_replace, on_remove].map(|it| glue(it, quote!(value), quote!(&Self)));
    Some(quote! {
        const HOOKS: ::throng::__derive::Hooks<Self> =
            ::throng::__derive::Hooks { on_add: #on_add, on_replace: #on_replace, on_remove: #on_remove };
    })
}

/// From `#[require(A, B = expression)]`.
pub(crate) fn requirements(attributes: &[Attribute]) -> syn::Result<Option<TokenStream>> {
    let one = |input: ParseStream<'_>| {
        let component: Type = input.parse()?;
        let value = match input.parse::<Option<Token![=]>>()? {
            Some(_) => input.parse::<Expr>().map(|value| quote!(#value))?,
            None => {
                quote_spanned!(component.span()=> <#component as ::core::default::Default>::default())
            }
        };
        Ok(quote!(__list.require::<#component>(|| #value);))
    };
    let mut all = Vec::new();
    for attribute in attributes.iter().filter(|it| it.path().is_ident("require")) {
        all.extend(
            attribute
                .parse_args_with(|input: ParseStream<'_>| input.parse_terminated(one, Token![,]))?,
        );
    }
    Ok((!all.is_empty()).then(|| {
        quote! {
            const HAS_REQUIREMENTS: bool = true;

            fn requirements(__list: &mut impl ::throng::__derive::Require) {
                #(#all)*
            }
        }
    }))
}
