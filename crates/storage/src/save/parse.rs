//! From the bytes of a save, of any format, to a body of the present one.

use std::io::Read;

use serde::de::DeserializeOwned;

use super::error::corrupt;
use super::format::Body;
use super::format_1;
use super::frame::read_frame;
use crate::LoadError;
use crate::encoding::shape::SavedShapes;
use crate::encoding::values::Encoding;

/// A save of any format, as far as it can be read with no schema.
pub(super) struct Parsed {
    pub(super) body: Body,
    pub(super) encoding: Encoding,
    /// Of the body, in bytes.
    pub(super) length: u64,
}

impl Parsed {
    pub(super) fn read(reader: impl Read, limit: u64) -> Result<Self, LoadError> {
        let (version, bytes) = read_frame(reader, limit)?;
        let (body, encoding) = if version == 1 {
            (parse::<format_1::Body>(&bytes)?.into(), Encoding::positional())
        } else {
            let (shapes, body, _padding): (SavedShapes, Body, Vec<u8>) = parse(&bytes)?;
            (body, Encoding::Named(shapes.try_into().map_err(corrupt)?))
        };
        Ok(Self { body, encoding, length: bytes.len() as u64 })
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, LoadError> {
    let cause = match postcard::take_from_bytes(bytes) {
        Ok((body, [])) => return Ok(body),
        Ok(_) => return Err(corrupt("bytes are left over after its contents")),
        Err(postcard::Error::DeserializeUnexpectedEnd) => "a length or a value runs past the end",
        Err(_) => "a value is not one that its type allows",
    };
    Err(corrupt(format!("its contents cannot be parsed ({cause})")))
}
