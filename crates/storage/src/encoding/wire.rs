//! Scalars as bytes, which are the same in both formats.

use super::error::ValueError;

/// Appends 7 bits a byte, lowest first, with the top bit set on all but the last.
#[inline]
pub(super) fn put_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub(super) fn put_wide_varint(bytes: &mut Vec<u8>, mut number: u128) {
    while number > u64::MAX.into() {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    put_varint(bytes, number as u64);
}

/// 0, -1, 1, -2 become 0, 1, 2, 3.
#[inline]
pub(super) fn zigzag(number: i128) -> u128 {
    (number << 1 ^ number >> 127) as u128
}

#[inline]
fn from_zigzag(number: u128) -> i128 {
    (number >> 1) as i128 ^ -((number & 1) as i128)
}

/// Bytes that have not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Unread<'a>(pub(super) &'a [u8]);

impl<'a> Unread<'a> {
    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], ValueError> {
        let (&array, rest) = self.0.split_first_chunk().ok_or_else(past_the_end)?;
        self.0 = rest;
        Ok(array)
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8, ValueError> {
        self.array().map(|[byte]| byte)
    }

    #[inline]
    pub(super) fn bool(&mut self) -> Result<bool, ValueError> {
        match self.byte()? {
            0 => Ok(false),
            1 => Ok(true),
            _ => Err(ValueError::new("a flag is neither 0 nor 1")),
        }
    }

    #[inline(always)]
    pub(super) fn varint(&mut self) -> Result<u64, ValueError> {
        match self.0 {
            [byte @ ..0x80, rest @ ..] => {
                self.0 = rest;
                Ok((*byte).into())
            }
            _ => self.long_varint(),
        }
    }

    fn long_varint(&mut self) -> Result<u64, ValueError> {
        let mut number = 0;
        for (index, &byte) in self.0.iter().take(10).enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                self.0 = &self.0[index + 1..];
                // The tenth byte has room for one bit.
                return if index == 9 && byte > 1 { Err(too_long()) } else { Ok(number) };
            }
        }
        Err(if self.0.len() < 10 { past_the_end() } else { too_long() })
    }

    pub(super) fn wide_varint(&mut self) -> Result<u128, ValueError> {
        let mut number = 0;
        for shift in (0..u128::BITS).step_by(7) {
            let byte = self.byte()?;
            let bits = u128::from(byte & 0x7f);
            if bits << shift >> shift != bits {
                break;
            }
            number |= bits << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(too_long())
    }

    #[inline]
    pub(super) fn signed(&mut self) -> Result<i64, ValueError> {
        self.varint().map(|number| from_zigzag(number.into()) as i64)
    }

    pub(super) fn wide_signed(&mut self) -> Result<i128, ValueError> {
        self.wide_varint().map(from_zigzag)
    }

    /// The number of items that follow, each of at least a byte.
    #[inline]
    pub(super) fn count(&mut self) -> Result<usize, ValueError> {
        let count = usize::try_from(self.varint()?).ok();
        count.filter(|&count| count <= self.0.len()).ok_or_else(past_the_end)
    }

    #[inline]
    pub(super) fn bytes(&mut self) -> Result<&'a [u8], ValueError> {
        let count = self.count()?;
        let (bytes, rest) = self.0.split_at(count);
        self.0 = rest;
        Ok(bytes)
    }

    #[inline]
    pub(super) fn text(&mut self) -> Result<&'a str, ValueError> {
        str::from_utf8(self.bytes()?).map_err(|_| ValueError::new("a string is not UTF-8"))
    }

    pub(super) fn char(&mut self) -> Result<char, ValueError> {
        self.text()?.parse().map_err(ValueError::new)
    }
}

#[cold]
pub(super) fn past_the_end() -> ValueError {
    ValueError::new("a length or a value runs past the end")
}

#[cold]
fn too_long() -> ValueError {
    ValueError::new("a number has too many bytes")
}
