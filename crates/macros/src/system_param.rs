//! `#[derive(SystemParam)]`: a struct of parameters is fetched as the tuple of its fields.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Generics, parse_quote};

pub(crate) fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(syn::Error::new_spanned(&input.ident, "only a struct can be a `SystemParam`"));
    };
    let types: Vec<_> = input.generics.type_params().map(|it| it.ident.clone()).collect();
    let predicates = &mut input.generics.make_where_clause().predicates;
    types.iter().for_each(|it| predicates.push(parse_quote!(#it: 'static)));

    let (ident, generics) = (&input.ident, &input.generics);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let item_arguments = with_lifetime(arguments.to_token_stream(), generics, "__item");
    // Pairs nest to any length, where a flat tuple ends at 12.
    let (mut tuple, mut pattern, mut values) = (quote!(()), quote!(()), quote!());
    let mut checks = TokenStream::new();
    for (index, (field, member)) in data.fields.iter().zip(data.fields.members()).enumerate() {
        let value = format_ident!("__field_{index}");
        let of_type = with_lifetime(field.ty.to_token_stream(), generics, "static");
        checks.extend(quote_spanned!(field.ty.span()=> ::throng::__params::require::<#of_type>();));
        (tuple, pattern) = (quote!((#tuple, #of_type)), quote!((#pattern, #value)));
        values.extend(quote!(#member: #value,));
    }
    Ok(quote! {
        impl #parameters ::throng::__params::ParamStruct for #ident #arguments #bounds {
            type Item<'__item> = #ident #item_arguments;

            const FIELDS: ::throng::__params::FieldTypes = {
                #checks
                ::throng::__params::FieldTypes::of::<#tuple>()
            };

            #[inline]
            fn assemble<'__item>(
                fields: ::throng::__params::Fields<'__item, '_>,
            ) -> #ident #item_arguments {
                let #pattern = fields.fetch::<#tuple>();
                #ident { #values }
            }
        }
    })
}

/// Replaces each of the struct's own lifetimes.
fn with_lifetime(tokens: TokenStream, generics: &Generics, lifetime: &str) -> TokenStream {
    let mut follows_quote = false;
    let replace = |token| {
        let is_quote = matches!(&token, TokenTree::Punct(it) if it.as_char() == '\'');
        let is_lifetime = std::mem::replace(&mut follows_quote, is_quote);
        match token {
            TokenTree::Ident(name)
                if is_lifetime && generics.lifetimes().any(|it| it.lifetime.ident == name) =>
            {
                Ident::new(lifetime, Span::call_site()).into()
            }
            TokenTree::Group(group) => {
                let inner = with_lifetime(group.stream(), generics, lifetime);
                let mut replaced = Group::new(group.delimiter(), inner);
                replaced.set_span(group.span());
                replaced.into()
            }
            other => other,
        }
    };
    tokens.into_iter().map(replace).collect()
}
