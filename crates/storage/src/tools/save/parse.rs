//! From the bytes of a save, of any format, to a body of the present one.

use std::io::Read;

use super::format::Body;
use super::format_1;
use super::frame::{SAVE, read_frame};
use crate::LoadError;
use crate::encoding::save_error::corrupt;
use crate::encoding::shape::SavedShapes;
use crate::encoding::values::Encoding;
use crate::parts::all::{SavedParts, take};

/// A save of any format, as far as it can be read with no schema.
pub(super) struct Parsed {
    pub(super) body: Body,
    pub(super) parts: SavedParts,
    pub(super) encoding: Encoding,
    /// Of the body, in bytes.
    pub(super) length: u64,
}

impl Parsed {
    pub(super) fn read(reader: impl Read, limit: u64) -> Result<Self, LoadError> {
        let (version, bytes) = read_frame(SAVE, reader, limit)?;
        let rest = &mut &bytes[..];
        let ((body, parts), encoding) = if version == 1 {
            (take::<format_1::Body>(rest).map_err(unparsed)?.into(), Encoding::positional())
        } else {
            let (shapes, body): (SavedShapes, Body) = take(rest).map_err(unparsed)?;
            let parts = SavedParts::parse(rest).map_err(unparsed)?;
            ((body, parts), Encoding::Named(shapes.try_into().map_err(corrupt)?))
        };
        if !rest.is_empty() {
            return Err(corrupt("bytes are left over after its contents"));
        }
        Ok(Self { body, parts, encoding, length: bytes.len() as u64 })
    }
}

fn unparsed(error: postcard::Error) -> LoadError {
    let cause = match error {
        postcard::Error::DeserializeUnexpectedEnd => "a length or a value runs past the end",
        _ => "a value is not one that its type allows",
    };
    corrupt(format!("its contents cannot be parsed ({cause})"))
}
