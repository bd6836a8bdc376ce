//! The frame around a save's body, written from the manual and not with the engine's code.

pub const HEADER: usize = 24;

pub fn header(version: u32, length: u64) -> Vec<u8> {
    let fields = [&b"THRONG\r\n"[..], &version.to_le_bytes(), &length.to_le_bytes()].concat();
    [&fields[..], &crc32(&fields)].concat()
}

/// A save with correct checksums, whatever the body holds.
pub fn framed(version: u32, body: &[u8]) -> Vec<u8> {
    [&header(version, body.len() as u64), body, &crc32(body)].concat()
}

pub fn body_of(save: &[u8]) -> &[u8] {
    &save[HEADER..save.len() - 4]
}

fn crc32(bytes: &[u8]) -> [u8; 4] {
    let shift = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * 0xEDB8_8320);
    (!bytes.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), shift))).to_le_bytes()
}
