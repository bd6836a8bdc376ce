//! Query data with named fields, which fetches a tuple and repacks it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Field, Fields, Ident};

/// The most elements of a tuple that is query data.
const TUPLE_LEN: usize = 12;

pub(crate) fn expand(input: DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "query data is a struct with named fields"));
    };
    if let Some(lifetime) = input.generics.lifetimes().next() {
        let message = "write the fields with `'static`, as in `&'static mut Position`";
        return Err(Error::new_spanned(lifetime, message));
    }
    let mut is_mutable = false;
    for attribute in input.attrs.iter().filter(|it| it.path().is_ident("query_data")) {
        attribute.parse_nested_meta(|meta| {
            is_mutable = meta.path.is_ident("mutable");
            is_mutable.then_some(()).ok_or_else(|| meta.error("expected `mutable`"))
        })?;
    }
    let (ident, fields) = (&input.ident, Vec::from_iter(&fields.named));
    let types: Vec<_> = fields.iter().map(|Field { ty, .. }| quote!(#ty)).collect();
    if !is_mutable {
        let writes =
            |it: &&&Field| matches!(&it.ty, syn::Type::Reference(it) if it.mutability.is_some());
        if let Some(field) = fields.iter().find(writes) {
            return Err(Error::new_spanned(
                &field.ty,
                "this field writes; add `#[query_data(mutable)]` to the struct",
            ));
        }
        return Ok(data(&input, (ident, ident), &fields, &types));
    }
    let read_only = format_ident!("{ident}ReadOnly");
    let read_types: Vec<_> =
        types.iter().map(|ty| quote!(<#ty as ::throng::QueryData>::ReadOnly)).collect();
    let doc = format!("[`{ident}`] without write access.");
    let definition = definition(&input, &read_only, &doc, quote!(), &fields, &read_types);
    let writing = data(&input, (ident, &read_only), &fields, &types);
    let reading = data(&input, (&read_only, &read_only), &fields, &read_types);
    Ok(quote!(#definition #writing #reading))
}

/// The structs that `ident` yields, and its implementations.
fn data(
    input: &DeriveInput,
    (ident, read_only): (&Ident, &Ident),
    fields: &[&Field],
    types: &[TokenStream],
) -> TokenStream {
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let generics = syn::parse2::<syn::Generics>(quote!(#parameters)).unwrap_or_default().params;
    let predicates = bounds.map(|it| &it.predicates);
    let plain_arguments = syn::parse2::<syn::AngleBracketedGenericArguments>(quote!(#arguments));
    let plain_arguments = plain_arguments.ok().map(|it| it.args);
    let names: Vec<_> = fields.iter().map(|Field { ident, .. }| quote!(#ident)).collect();
    let (parts, pattern) = (nested(types), nested(&names));

    let yielded = [("Item", "one entity"), ("Slices", "a run of entities in one chunk")];
    let [(item, item_definition), (slices, slices_definition)] = yielded.map(|(kind, what)| {
        let (name, kind) = (format_ident!("{ident}{kind}"), format_ident!("{kind}"));
        let types: Vec<_> =
            types.iter().map(|ty| quote!(<#ty as ::throng::QueryData>::#kind<'__w>)).collect();
        let doc = format!("What [`{ident}`] yields for {what}.");
        let definition = definition(input, &name, &doc, quote!('__w,), fields, &types);
        (name, definition)
    });
    let marker = (ident == read_only)
        .then(|| quote!(impl #parameters ::throng::ReadOnlyData for #ident #arguments #bounds {}));
    quote! {
        #item_definition
        #slices_definition
        #marker
        // The struct itself is never made, which would otherwise be a warning.
        const _: () = {
            #[allow(dead_code)]
            fn read_fields #parameters(it: &#ident #arguments) #bounds {
                #(let _ = &it.#names;)*
            }
        };
        ::throng::__derive::delegate_query_data! {
            impl[#generics] #ident #arguments where [#predicates] {
                parts: #parts,
                read_only: #read_only #arguments,
                item<'__w>: #item<'__w, #plain_arguments> = |#pattern| #item { #(#names),* },
                slices<'__w>: #slices<'__w, #plain_arguments> = |#pattern| #slices { #(#names),* },
            }
        }
    }
}

fn definition(
    input: &DeriveInput,
    name: &Ident,
    doc: &str,
    lifetime: TokenStream,
    fields: &[&Field],
    types: &[TokenStream],
) -> TokenStream {
    let DeriveInput { vis, generics: syn::Generics { params, where_clause, .. }, .. } = input;
    let fields = fields.iter().zip(types).map(|(Field { attrs, vis, ident, .. }, ty)| {
        let docs = attrs.iter().filter(|it| it.path().is_ident("doc"));
        quote!(#(#docs)* #vis #ident: #ty)
    });
    quote!(#[doc = #doc] #[allow(dead_code)] #vis struct #name<#lifetime #params> #where_clause { #(#fields,)* })
}

fn nested(elements: &[TokenStream]) -> TokenStream {
    if elements.len() <= TUPLE_LEN {
        return quote!((#(#elements,)*));
    }
    nested(&elements.chunks(TUPLE_LEN).map(nested).collect::<Vec<_>>())
}
