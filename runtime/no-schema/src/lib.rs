//! Stands in for `schemars` when the runtime's `schema` feature is off.
//!
//! The asset types have some two hundred `#[schemars(...)]` attributes. With this derive they stay as they are, instead
//! of each being wrapped in a `cfg_attr`.

use proc_macro::TokenStream;

/// Accepts `#[schemars(...)]` attributes, and derives nothing.
#[proc_macro_derive(JsonSchema, attributes(schemars))]
pub fn derive_nothing(_: TokenStream) -> TokenStream {
    TokenStream::new()
}
