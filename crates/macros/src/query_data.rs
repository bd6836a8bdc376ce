//! To come.

pub(crate) fn expand(_input: syn::DeriveInput) -> syn::Result<proc_macro2::TokenStream> {
    unimplemented!()
}
