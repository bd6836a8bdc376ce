#[cfg(feature = "serde")]
pub use crate::{
    encoding::error::ValueError,
    query::borrow::dynamic::{DynamicChunk, DynamicColumn, DynamicQuery},
    query::dynamic::{DynamicQueryState, QueryBuilder},
    query::dynamic_columns::FieldTuple,
    types::reflection::bundle::DynamicBundle,
    types::reflection::component_type::ComponentType,
    types::reflection::description::{ComponentDescription, FieldDescription, FieldType},
    types::reflection::error::ReflectError,
};
