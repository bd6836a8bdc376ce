//! Turning a world into a save.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;

use super::footprint::least_length;
use super::format::Body;
use super::frame::{MAX_LENGTH, SAVE, write_frame};
use super::marks::saved_marks;
use super::write_rows::{saved_chunks, saved_ids};
use crate::encoding::values::ValueWriter;
use crate::{ChildOf, SaveError, World};

impl World {
    /// Writes the state, which is all that a [snapshot](Self::snapshot) holds. Nothing is written
    /// if a value cannot be serialized. For a path, [`SaveFile`](crate::SaveFile) is safer.
    ///
    /// Whatever survives a round trip through `serde_json` survives a save. So do floats bit for
    /// bit, 128-bit integers and maps with any key. Each value is read back first, and one that
    /// would not load is an error that names its type.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Height(f32);
    ///
    /// let mut world = World::new();
    /// let oak = world.spawn(Height(30.5));
    /// let mut save = Vec::new();
    /// world.save(&mut save)?;
    ///
    /// let mut loaded = World::new();
    /// loaded.load(&save[..], &throng::Schema::new().component::<Height>())?;
    /// assert_eq!(loaded.get::<Height>(oak).unwrap().0, 30.5);
    /// assert_eq!(loaded.state_hash()?, world.state_hash()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, writer: impl Write) -> Result<(), SaveError> {
        self.check_can_save()?;
        let values = &mut ValueWriter::default();
        // Values that vary in form, as those with a field that is sometimes left out do, show their
        // whole shape in the first pass and are written in the second.
        for _ in 0..2 {
            let (body, mut parts) = (self.body(values)?, self.parts.save(values)?);
            parts.relations = self.storage.relations.save(values)?;
            let Some(shapes) = values.finish()? else { continue };
            parts.row_marks = saved_marks(&self.storage, &body);
            let unpadded = length_of(&(&shapes, &body, &parts));
            // That counts the one byte that says that there is no padding.
            let padding = least_length(&self.storage).saturating_sub(unpadded - 1);
            parts.padding.0 = vec![0; padding as usize].into();
            let length = unpadded - 1 + length_of(&parts.padding);
            if length > MAX_LENGTH {
                return Err(SaveError::TooLarge(MAX_LENGTH));
            }
            self.parts.resources.end_set_up();
            return Ok(write_frame(SAVE, &(shapes, body, parts), length, writer)?);
        }
        Err(SaveError::Value("World", "some `Serialize` gives another form at each call".into()))
    }

    fn body(&self, values: &mut ValueWriter) -> Result<Body, SaveError> {
        let storage = &self.storage;
        let (components, chunks) = saved_chunks(storage, values)?;
        let related = storage.relations.graph::<ChildOf>().map(|it| it.entities());
        let children = related.into_iter().flatten().flat_map(|it| self.children(it));
        Ok(Body {
            tick: self.tick,
            change_version: storage.version.load(Relaxed) + 1,
            ids: saved_ids(storage),
            components,
            chunks,
            children: children.map(|it| it.index()).collect(),
            anchors: storage.living_anchors(),
        })
    }
}

fn length_of(value: &impl serde::Serialize) -> u64 {
    let size = postcard::ser_flavors::Size::default();
    postcard::serialize_with_flavor(value, size).expect("a body has known lengths") as u64
}
