//! Files on disk, ways to save them, and grids as text.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use throng_nav::{Cell, Grid, Level, MapOptions, ReadError, read_map};

use crate::samples::NAMED_FILES;

/// Ways to save `text` that keep its meaning.
pub fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
    vec![
        ("plain", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("byte-order mark", marked.clone().into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("blank ends", format!("\n \n{text}\n\t\n").into()),
        ("double spacing", text.replace('\n', "\n\n").into()),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("indentation", text.replace('\n', "\n\t ").into()),
        ("tabs", text.replace(' ', "\t").into()),
        ("spaces", text.replace('\t', "  ").into()),
        ("no final newline", text.trim_end().into()),
    ]
}

/// The rows, with a space between them: `#` for a wall, else `.` or a cost above 1.
pub fn picture(grid: &Grid) -> String {
    let letter = |cell| match grid.cost(cell).get() {
        _ if !grid.is_open(cell) => "#".to_owned(),
        1 => ".".to_owned(),
        cost => cost.to_string(),
    };
    let row = |y| (0..grid.width()).map(|x| letter(Cell::new(x, y))).collect::<String>();
    (0..grid.height()).map(row).collect::<Vec<_>>().join(" ")
}

pub struct Folder(TempDir);

impl Folder {
    /// A folder with the files that the samples name.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, contents) in NAMED_FILES {
            folder.write(name, contents);
        }
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, contents).unwrap();
        file
    }

    /// Writes a map and reads it back.
    pub fn level(
        &self,
        name: &str,
        contents: impl AsRef<[u8]>,
        options: &MapOptions,
    ) -> Result<Level, String> {
        read_map(self.write(name, contents), options).map_err(|error| self.message(&error))
    }

    /// With paths relative to this folder.
    pub fn message(&self, error: &ReadError) -> String {
        error.to_string().replace(&self.0.path().join("").display().to_string(), "")
    }
}
