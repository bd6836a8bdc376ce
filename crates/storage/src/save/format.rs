//! The bytes of a save: a checked frame around a `Body` in postcard's encoding.
//!
//! These types *are* format version 1. Changing one takes a new version, and a way to read this one.

use std::any::type_name;
use std::io::{Read, Write};
use std::num::NonZeroU32;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::events::envelope::Header;
use crate::{Description, LoadError, SaveError};

const MAGIC: &[u8; 8] = b"THRONG\r\n";
pub(crate) const VERSION: u32 = 1;
/// No counter of a real world comes near this, and none that starts below it can overflow.
pub(crate) const MAX_COUNT: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) tick: u64,
    /// Greater than every other change version in the save.
    pub(crate) change_version: u64,
    /// By entity index.
    pub(crate) generations: Vec<NonZeroU32>,
    pub(crate) free: Vec<u32>,
    /// The component types, which pages and columns refer to by position.
    pub(crate) components: Vec<SavedType>,
    /// The columns of each page's table.
    pub(crate) pages: Vec<Vec<u32>>,
    /// Each group's chunks are in that group's order.
    pub(crate) chunks: Vec<SavedChunk>,
    /// The index of every child, with siblings in order.
    pub(crate) children: Vec<u32>,
    pub(crate) resources: Vec<SavedValue>,
    pub(crate) queues: Vec<SavedQueue>,
    pub(crate) last_runs: Vec<(String, u64)>,
    pub(crate) locals: Vec<(String, SavedValue)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedType {
    pub(crate) name: String,
    pub(crate) version: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedChunk {
    /// Where it was; a loader that lays rows out differently ignores this.
    pub(crate) id: u32,
    pub(crate) rows_version: u64,
    pub(crate) entities: Vec<u32>,
    pub(crate) columns: Vec<SavedColumn>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedColumn {
    pub(crate) component: u32,
    pub(crate) change_version: u64,
    /// A bit for each row.
    pub(crate) disabled: [u64; 4],
    pub(crate) values: SavedValues,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedValues {
    /// The component is transient, or a chunk component with no value.
    Absent,
    EachRow(Vec<u8>),
    One(Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedValue {
    pub(crate) of_type: SavedType,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedQueue {
    pub(crate) of_type: SavedType,
    pub(crate) first: u64,
    pub(crate) fresh_from: u64,
    pub(crate) sent_before_tick: u64,
    pub(crate) backlog: u64,
    /// Each reader's key, the number of its next event, and how many it has missed.
    pub(crate) readers: Vec<(String, u64, u64)>,
    pub(crate) headers: Vec<Header>,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) fn write_frame(body: &Body, mut writer: impl Write) -> Result<(), SaveError> {
    let mut bytes = Vec::new();
    append(body, &mut bytes)?;
    let mut header =
        [&MAGIC[..], &VERSION.to_le_bytes(), &(bytes.len() as u64).to_le_bytes()].concat();
    header.extend(crc32fast::hash(&header).to_le_bytes());
    for part in [&header[..], &bytes, &crc32fast::hash(&bytes).to_le_bytes()] {
        writer.write_all(part)?;
    }
    Ok(writer.flush()?)
}

/// Reads exactly one save, and returns its body with that body's length in bytes.
pub(crate) fn read_frame(mut reader: impl Read, limit: u64) -> Result<(Body, u64), LoadError> {
    // The buffer grows with the bytes that really arrive, whatever length is claimed.
    let mut take = |count: u64| {
        let mut bytes = Vec::new();
        reader.by_ref().take(count).read_to_end(&mut bytes).map(|_| bytes)
    };
    let header = take(24)?;
    if header.is_empty() || !header.iter().zip(MAGIC).all(|(found, magic)| found == magic) {
        return Err(LoadError::NotASave);
    }
    let number =
        |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let check = |part: &str, bytes: &[u8], sum: &[u8]| match (
        sum.len(),
        number(sum) == u64::from(crc32fast::hash(bytes)),
    ) {
        (4, true) => Ok(()),
        (4, false) => Err(LoadError::Corrupt(format!("the checksum of its {part} does not match"))),
        _ => Err(LoadError::Truncated),
    };
    let (header, sum) = header.split_at_checked(20).ok_or(LoadError::Truncated)?;
    check("header", header, sum)?;
    let (version, length) = (number(&header[8..12]) as u32, number(&header[12..]));
    match version {
        VERSION => {}
        0 => return Err(LoadError::Corrupt("there is no format version 0".to_owned())),
        newer => return Err(LoadError::NewerFormat(newer)),
    }
    if length > limit {
        return Err(LoadError::TooLarge(limit));
    }
    let bytes = take(length)?;
    check("contents", &bytes, &take(4)?)?;
    let mut rest = &bytes[..];
    match decode(&mut rest) {
        Ok(body) if rest.is_empty() => Ok((body, length)),
        Ok(_) => Err(LoadError::Corrupt("bytes are left over after its contents".to_owned())),
        Err(cause) => Err(LoadError::Corrupt(format!("its contents cannot be parsed ({cause})"))),
    }
}

pub(crate) fn encode<T: Serialize>(value: &T, bytes: &mut Vec<u8>) -> Result<(), String> {
    *bytes =
        postcard::to_extend(value, std::mem::take(bytes)).map_err(|error| error.to_string())?;
    Ok(())
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|error| match error {
        postcard::Error::DeserializeUnexpectedEnd => {
            "a length or a value runs past the end".to_owned()
        }
        postcard::Error::SerdeDeCustom => "a value is not one that its type allows".to_owned(),
        other => other.to_string(),
    })?;
    *bytes = rest;
    Ok(value)
}

pub(crate) fn append<T: Serialize>(value: &T, bytes: &mut Vec<u8>) -> Result<(), SaveError> {
    encode(value, bytes).map_err(|cause| SaveError::Value(type_name::<T>(), cause))
}

impl<T> Description<T> {
    pub(crate) fn saved_type(&self) -> SavedType {
        SavedType { name: (self.name)(), version: self.version }
    }

    /// Refuses a type that could be written but not read back.
    pub(crate) fn save(&self, value: &T, bytes: &mut Vec<u8>) -> Result<(), SaveError> {
        match (self.unit, self.encode, self.decode) {
            (Some(_), ..) => Ok(()),
            (_, Some(encode), Some(_)) => {
                encode(value, bytes).map_err(|cause| SaveError::Value(type_name::<T>(), cause))
            }
            _ => Err(SaveError::NotSerializable(type_name::<T>())),
        }
    }

    pub(crate) fn saved(&self, value: &T) -> Result<Vec<u8>, SaveError> {
        let mut bytes = Vec::new();
        self.save(value, &mut bytes).map(|()| bytes)
    }
}
