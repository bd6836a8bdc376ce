//! The trait implementation that each derive writes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Expr, ExprLit, GenericParam, Lit, parse_quote};

use crate::derived::Derived;
use crate::options::Options;
use crate::{bounds, life_cycle, links};

pub(crate) fn expand(mut input: DeriveInput, derived: Derived) -> syn::Result<TokenStream> {
    let options = Options::parse(&input.attrs, derived)?;
    let Options { transient, enableable, track_added, track_removed, .. } = options;
    let (hooks, requirements) =
        (life_cycle::hooks(&options), life_cycle::requirements(&input.attrs)?);
    let component_items = (derived == Derived::Component).then(|| {
        let ident = &input.ident;
        let untracked = |event, changes, option| {
            format!(
                "`{event}<{ident}>` is never sent, as `{ident}` does not track its {changes}; \
                 add `#[component({option})]` to it"
            )
        };
        let no_added = untracked("Added", "gains", "track_added");
        let no_removed = untracked("Removed", "losses", "track_removed");
        quote! {
            #hooks
            #requirements
            const ENABLEABLE: bool = #enableable;
            const TRACK_ADDED: bool = #track_added;
            const TRACK_REMOVED: bool = #track_removed;

            fn require_tracking<const __ADDED: bool>() {
                const {
                    let (added, removed) = (<Self as ::throng::Component>::TRACK_ADDED, <Self as ::throng::Component>::TRACK_REMOVED);
                    ::core::assert!(added || !__ADDED, #no_added);
                    ::core::assert!(removed || __ADDED, #no_removed);
                }
            }
        }
    });
    let links = match derived {
        Derived::Component | Derived::SharedComponent => links::visitor(&input),
        _ => quote!(|_, _| {}),
    };
    let descriptor = descriptor(&input, &options, links);
    // A transient value is never copied, hashed or saved, and a shared one is `Clone` and `Hash`.
    let bounds_check =
        (!transient && derived != Derived::SharedComponent).then(|| bounds::check(&input));

    if !input.generics.params.is_empty() {
        let bounds = &mut input.generics.make_where_clause().predicates;
        bounds.push(parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static));
        if derived == Derived::SharedComponent {
            bounds.push(
                parse_quote!(Self: ::core::clone::Clone + ::core::cmp::Eq + ::core::hash::Hash),
            );
        }
    }
    let (ident, path) = (&input.ident, derived.path());
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let marker = enableable
        .then(|| quote!(impl #parameters ::throng::Enableable for #ident #arguments #bounds {}));
    Ok(quote! {
        impl #parameters #path for #ident #arguments #bounds {
            #descriptor
            #component_items
        }
        #marker
        #bounds_check
    })
}

/// The item `DESCRIPTOR`.
pub(crate) fn descriptor(
    input: &DeriveInput,
    options: &Options,
    links: TokenStream,
) -> TokenStream {
    let (name, transient) = (stable_name(input, options), options.transient);
    let track_changes = options.track_changes;
    let version = options.version.clone().unwrap_or_else(|| parse_quote!(1));
    let unit = match &input.data {
        Data::Struct(it) if it.fields.is_empty() => {
            quote!(::core::option::Option::Some(|| Self {}))
        }
        _ => quote!(::core::option::Option::None),
    };
    quote! {
        const DESCRIPTOR: ::throng::__derive::DescriptorOf<Self> =
            ::throng::__derive::describe!(|| #name, #transient, #version, #unit, #links, #track_changes);
    }
}

/// An expression for the name. Each instance of a generic type needs its own: `Timer<Spell>`.
fn stable_name(input: &DeriveInput, options: &Options) -> TokenStream {
    let base = match &options.name {
        None => input.ident.to_string(),
        Some(Expr::Lit(ExprLit { lit: Lit::Str(name), .. })) => name.value(),
        Some(whole_name) => return quote!(::std::string::String::from(#whole_name)),
    };
    let arguments: Vec<_> = (input.generics.params.iter())
        .filter_map(|parameter| match parameter {
            GenericParam::Type(it) => {
                let ident = &it.ident;
                Some(quote!(::throng::__derive::short_name::<#ident>()))
            }
            GenericParam::Const(it) => {
                let ident = &it.ident;
                Some(quote!(::std::string::ToString::to_string(&#ident)))
            }
            GenericParam::Lifetime(_) => None,
        })
        .collect();
    if arguments.is_empty() {
        quote!(::std::string::String::from(#base))
    } else {
        quote!(::std::format!("{}<{}>", #base, [#(#arguments),*].join(", ")))
    }
}
