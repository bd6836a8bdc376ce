//! A schema, applied to one save.

use std::ops::Deref;

use crate::Schema;
use crate::encoding::values::Encoding;
use crate::types::saved::Reading;

pub(crate) struct Loading<'a> {
    pub(super) schema: &'a Schema,
    pub(super) encoding: Encoding,
}

impl Deref for Loading<'_> {
    type Target = Schema;

    fn deref(&self) -> &Schema {
        self.schema
    }
}

impl Loading<'_> {
    pub(super) fn reading(&self) -> Reading<'_> {
        Reading { migrations: &self.schema.migrations, encoding: &self.encoding }
    }
}
