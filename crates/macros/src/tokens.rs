//! Searching tokens.

use proc_macro2::{TokenStream, TokenTree};

/// Whether the word is among the tokens, at any depth.
pub(crate) fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(it) => it == word,
        TokenTree::Group(it) => mentions(it.stream(), word),
        _ => false,
    })
}
