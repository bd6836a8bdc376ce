//! The tiles of a layer or a chunk, in any encoding. Never more is unpacked than its size allows.

use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::formats::input::{ReadError, Result, TiledFault, text};
use crate::formats::tiled::model::FLIP_BITS;
use crate::formats::tiled::syntax::{Element, whole};

/// A rectangle of tiles: a finite layer, or a chunk of an infinite one.
pub(crate) struct Block<'a> {
    /// The element that states the encoding.
    pub data: &'a Element,
    /// The element whose text holds the tiles.
    pub tiles: &'a Element,
    /// The position of its top left tile.
    pub corner: (i64, i64),
    pub size: (u16, u16),
}

impl Block<'_> {
    /// Calls `visit` with the position and the number, flips included, of each tile that is not empty.
    pub fn for_each_tile(
        &self,
        mut visit: impl FnMut((i64, i64), u32) -> Result<()>,
    ) -> Result<()> {
        let (width, count) = (usize::from(self.size.0), self.tile_count());
        let mut found = 0;
        let mut take = |gid| {
            if found == count {
                return Err(self.too_many());
            }
            let (x, y) = (found % width, found / width);
            found += 1;
            match gid & !FLIP_BITS {
                0 => Ok(()),
                _ => visit((self.corner.0 + x as i64, self.corner.1 + y as i64), gid),
            }
        };
        match self.data.get("encoding").unwrap_or("csv") {
            "csv" => self.csv().try_for_each(|gid| take(gid?))?,
            "base64" => {
                let bytes = self.unpack()?;
                bytes.as_chunks().0.iter().try_for_each(|&gid| take(u32::from_le_bytes(gid)))?;
            }
            other => return Err(self.data.bad_value("encoding", other, "`csv` or `base64`")),
        }
        if found < count {
            return Err(self.tiles.fault(TiledFault::TooFewTiles { size: self.size, found }));
        }
        Ok(())
    }

    fn csv(&self) -> impl Iterator<Item = Result<u32>> {
        let text = &self.tiles.text;
        text.trim_end().split_terminator(',').map(str::trim).map(move |field| {
            text::parse_whole(whole(field.trim_matches('"')), "tile").map_err(|cause| {
                let before = &text[..field.as_ptr().addr() - text.as_ptr().addr()];
                cause.at(&self.tiles.file, self.tiles.line + before.matches('\n').count())
            })
        })
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        let undecodable =
            |reason: String| self.tiles.fault(TiledFault::Undecodable(reason.replace('\n', " ")));
        let letters: String = self.tiles.text.split_whitespace().collect();
        let packed = BASE64_STANDARD.decode(letters).map_err(|it| undecodable(it.to_string()))?;
        let limit = 4 * self.tile_count();
        let inflate = |decoder: &mut dyn Read| {
            let mut bytes = Vec::new();
            decoder.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| Some(bytes))
        };
        let bytes = match self.data.get("compression") {
            None => Ok(Some(packed)),
            Some("gzip") => inflate(&mut GzDecoder::new(&*packed)),
            Some("zlib") => inflate(&mut ZlibDecoder::new(&*packed)),
            Some("zstd") => unpack_zstd(&packed, limit),
            Some(other) => {
                return Err(self.data.bad_value("compression", other, "`gzip`, `zlib` or `zstd`"));
            }
        };
        let bytes = bytes.map_err(|error| undecodable(error.to_string()))?;
        bytes.filter(|bytes| bytes.len() <= limit).ok_or_else(|| self.too_many())
    }

    fn tile_count(&self) -> usize {
        usize::from(self.size.0) * usize::from(self.size.1)
    }

    fn too_many(&self) -> ReadError {
        self.tiles.fault(TiledFault::TooManyTiles(self.size.0, self.size.1))
    }
}

/// `None` if there is more than `limit`. The streaming decoder would first fill a window of
/// whatever size the data asks for.
fn unpack_zstd(mut packed: &[u8], limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut decoder = FrameDecoder::new();
    decoder.init(&mut packed).map_err(io::Error::other)?;
    let strategy = BlockDecodingStrategy::UptoBytes(limit + 1);
    let is_finished = decoder.decode_blocks(packed, strategy).map_err(io::Error::other)?;
    Ok(is_finished.then(|| decoder.collect().unwrap_or_default()))
}
