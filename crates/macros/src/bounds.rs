//! The warning for a generic type whose parameters lack a bound. Storage's `bounds` module says how
//! it works.

use proc_macro2::{Group, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::DeriveInput;

use crate::tokens::mentions;

/// A function that is never called, with the type's parameters and a bounded twin of each.
pub(crate) fn check(input: &DeriveInput) -> Option<TokenStream> {
    let DeriveInput { ident, generics, .. } = input;
    let names: Vec<_> = generics.type_params().map(|it| it.ident.clone()).collect();
    let predicates = generics.where_clause.iter().flat_map(|it| &it.predicates);
    let predicates = quote!(#(#predicates,)*);
    // `Self` means nothing in a function.
    if mentions(quote!(#generics #predicates), "Self") {
        return None;
    }
    let span = names.first()?.span();
    let twins = generics.type_params().map(|it| {
        let (name, bounds) = (&it.ident, it.bounds.iter());
        rename(quote!(#name: #(#bounds +)* ::throng::__derive::EveryBound), &names)
    });
    let (parameters, arguments, _) = generics.split_for_impl();
    let mut parameters: syn::Generics = syn::parse_quote!(#parameters);
    parameters.params.extend(twins.map(|it| -> syn::GenericParam { syn::parse_quote!(#it) }));
    let twin_predicates = rename(predicates.clone(), &names);
    let twin_arguments = rename(arguments.to_token_stream(), &names);
    let (declared, bounded) = (quote!(#ident #arguments), quote!(#ident #twin_arguments));

    // The compiler keeps quiet about what a derive writes, unless it has a span of the user's.
    let comparisons = ["clone", "serde", "hash"].map(|it| Ident::new(it, span));
    let checks = comparisons.iter().map(|comparison| {
        let method = format_ident!("missing_{comparison}_bound", span = span);
        quote_spanned!(span=> #comparison.#method();)
    });
    let [clone, serde, hash] = &comparisons;
    let allowed = input.attrs.iter().filter(|it| it.path().is_ident("allow"));
    Some(quote! {
        #(#allowed)*
        const _: () = {
            #[allow(unused, clippy::all, clippy::pedantic)]
            fn check_bounds #parameters(_: &#declared, _: &#bounded) where #predicates #twin_predicates {
                use ::throng::__derive::{Comparison as __Comparison, Fallback as _, Implements as __Implements};
                let #clone = __Comparison(__Implements::<#declared>::CLONE, __Implements::<#bounded>::CLONE);
                let #serde = __Comparison(__Implements::<#declared>::SAVE, __Implements::<#bounded>::SAVE);
                let #hash = __Comparison(
                    (__Implements::<#declared>::HASH, __Implements::<#declared>::SAVE),
                    __Implements::<#bounded>::HASH,
                );
                #(#checks)*
            }
        };
    })
}

/// Replaces each of `names` with its twin, except where it is that of an associated type.
fn rename(tokens: TokenStream, names: &[Ident]) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let punct = |index: Option<usize>| match tokens.get(index?) {
        Some(TokenTree::Punct(it)) => Some((it.as_char(), it.spacing())),
        _ => None,
    };
    let renamed = tokens.iter().enumerate().map(|(index, token)| {
        let is_associated = punct(index.checked_sub(2)) == Some((':', Spacing::Joint))
            && matches!(punct(index.checked_sub(1)), Some((':', _)))
            || matches!(punct(Some(index + 1)), Some(('=', _)));
        match token {
            TokenTree::Ident(it) if names.contains(it) && !is_associated => {
                format_ident!("Bounded{}", it).into()
            }
            TokenTree::Group(it) => Group::new(it.delimiter(), rename(it.stream(), names)).into(),
            other => other.clone(),
        }
    });
    renamed.collect()
}
