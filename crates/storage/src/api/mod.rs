#![allow(unused_imports)]
mod changes;
pub use changes::*;
mod relations;
pub use relations::*;
mod reflect;
pub use reflect::*;
mod scenes;
pub use scenes::*;
mod params;
pub use params::*;
mod app;
pub use app::*;
