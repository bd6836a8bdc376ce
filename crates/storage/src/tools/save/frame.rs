//! The frame around a save's body: its format version, its length and checksums.

use std::io::{self, BufWriter, Read, Write};

use serde::Serialize;

use crate::LoadError;
use crate::encoding::save_error::VERSION;

const MAGIC: &[u8; 8] = b"THRONG\r\n";
/// The longest body that is written, and by default the longest that is read.
pub(super) const MAX_LENGTH: u64 = 16 << 30;

/// Writes a body whose encoding has `length` bytes, without holding all of them in memory.
pub(super) fn write_frame(
    body: &impl Serialize,
    length: u64,
    mut writer: impl Write,
) -> io::Result<()> {
    let header = [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes()].concat();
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

/// Reads exactly one save, and returns its format version and its body.
pub(super) fn read_frame(mut reader: impl Read, limit: u64) -> Result<(u32, Vec<u8>), LoadError> {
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
        1..=VERSION => {}
        0 => return Err(LoadError::Corrupt("there is no format version 0".to_owned())),
        newer => return Err(LoadError::NewerFormat(newer)),
    }
    if length > limit {
        return Err(LoadError::TooLarge(limit));
    }
    let bytes = take(length)?;
    check("contents", &bytes, &take(4)?)?;
    Ok((version, bytes))
}
