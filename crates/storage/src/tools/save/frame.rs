//! The frame around the body of a save or a scene: its format version, its length and checksums.

use std::io::{self, BufWriter, Read, Write};

use serde::Serialize;

use crate::LoadError;
use crate::encoding::save_error::VERSION;

/// What a kind of file begins with.
pub(crate) struct Header {
    pub(crate) magic: &'static [u8; 8],
    /// The format that is written, which is the newest that is read.
    pub(crate) version: u32,
}

pub(super) const SAVE: Header = Header { magic: b"THRONG\r\n", version: VERSION };

/// The longest body that is written, and by default the longest that is read.
pub(crate) const MAX_LENGTH: u64 = 16 << 30;

/// Writes a body whose encoding has `length` bytes, without holding all of them in memory.
pub(crate) fn write_frame(
    Header { magic, version }: Header,
    body: &impl Serialize,
    length: u64,
    mut writer: impl Write,
) -> io::Result<()> {
    let header = [&magic[..], &version.to_le_bytes(), &length.to_le_bytes()].concat();
    writer.write_all(&[&header[..], &crc32fast::hash(&header).to_le_bytes()].concat())?;
    let mut summed = Summed { writer, sum: crc32fast::Hasher::new(), outcome: Ok(()) };
    let buffered = postcard::to_io(body, BufWriter::with_capacity(1 << 18, &mut summed));
    drop(buffered.expect("a body has known lengths"));
    let Summed { mut writer, sum, outcome } = summed;
    outcome?;
    writer.write_all(&sum.finalize().to_le_bytes())?;
    writer.flush()
}

/// Takes the checksum of what passes through. It keeps the first error, which postcard would lose.
struct Summed<W> {
    writer: W,
    sum: crc32fast::Hasher,
    outcome: io::Result<()>,
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.outcome.is_ok() {
            self.sum.update(bytes);
            self.outcome = self.writer.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads exactly one file, and returns its format version and its body.
pub(crate) fn read_frame(
    kind: Header,
    mut reader: impl Read,
    limit: u64,
) -> Result<(u32, Vec<u8>), LoadError> {
    // The buffer grows with the bytes that really arrive, whatever length is claimed.
    let mut take = |count: u64| {
        let mut bytes = Vec::new();
        reader.by_ref().take(count).read_to_end(&mut bytes).map(|_| bytes)
    };
    let header = take(24)?;
    if header.is_empty() || !header.iter().zip(kind.magic).all(|(found, magic)| found == magic) {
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
        0 => return Err(LoadError::Corrupt("there is no format version 0".to_owned())),
        newer if newer > kind.version => return Err(LoadError::NewerFormat(newer)),
        _ => {}
    }
    if length > limit {
        return Err(LoadError::TooLarge(limit));
    }
    let bytes = take(length)?;
    check("contents", &bytes, &take(4)?)?;
    Ok((version, bytes))
}
