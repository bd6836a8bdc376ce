#![allow(unused_imports)]
mod app;
pub use app::*;
mod params;
pub use params::*;
mod relations;
pub use relations::*;
mod reflect;
pub use reflect::*;
