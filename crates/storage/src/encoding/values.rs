//! Runs of values, as the body of a save holds them: a column, a resource, or a queue's events.
//!
//! In format 2 a run begins with a list of shapes, which its values take in turn. There are several
//! only where an event has parts of several types.

use std::any::type_name;
use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::buffered::refuse_dropped_fields;
use super::cursor::{Cursor, misshapen};
use super::decoder::{Decoder, Purpose};
use super::dynamic::DynamicValue;
use super::encoder::Encoder;
use super::error::ValueError;
use super::given::Given;
use super::positional::{MAX_EMPTY_ITEMS, Positional};
use super::read_back::read_back;
use super::save_error::SaveError;
use super::shape::{NodeId, SavedShapes, Shapes};
use super::wire::{Unread, put_varint};
use crate::base::type_key::TypeKey;

/// Writes one value with the shape that the writer has chosen.
pub type Encode<T> = fn(&T, &mut Encoder, NodeId) -> Result<(), ValueError>;
/// Reads the next value.
pub type Decode<T> = fn(&mut ValueReader<'_>) -> Result<T, ValueError>;

pub(crate) fn encode<T: Serialize>(
    value: &T,
    encoder: &mut Encoder,
    shape: NodeId,
) -> Result<(), ValueError> {
    encoder.write_at(shape, value)
}

pub(crate) fn decode<T: DeserializeOwned>(reader: &mut ValueReader<'_>) -> Result<T, ValueError> {
    if let Source::Positional(reader) = &mut reader.0 {
        return T::deserialize(reader);
    }
    let (decoder, shape) = reader.next_named()?;
    decoder.read_at(shape, |decoder| T::deserialize(decoder))
}

/// Lets `read` at a value that a person or a script gave.
pub(crate) fn read_given<T>(
    value: &DynamicValue,
    read: impl FnOnce(&mut ValueReader<'_>) -> Result<T, ValueError>,
) -> Result<T, ValueError> {
    let Given { bytes, shapes, root } = &Given::new(value)?;
    let decoder = Decoder::new(Cursor { bytes: Unread(bytes), shapes }, Purpose::Edit);
    let shapes = [*root].into_iter().collect();
    read(&mut ValueReader(Source::Named { decoder, shapes, next: 0 }))
}

/// The bytes of a run.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Run(pub(crate) Arc<Vec<u8>>);

// A derive would copy it byte by byte.
impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Run {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl Visitor<'_> for Bytes {
            type Value = Run;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Run, E> {
                Ok(Run(bytes.to_vec().into()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// Writes the runs of one save.
#[derive(Default)]
pub struct ValueWriter {
    encoder: Encoder,
    shapes: HashMap<TypeKey, NodeId>,
    /// Those of the run that is being written.
    in_run: Vec<(TypeKey, NodeId)>,
    /// The runs so far, and for each of their shapes how a value is read back, under its type's name.
    runs: Vec<Run>,
    checks: HashMap<NodeId, (&'static str, Check)>,
}

type Check = Box<dyn Fn(&mut ValueReader<'_>) -> Result<(), ValueError> + Send + Sync>;

impl ValueWriter {
    /// Adds values to the run.
    pub(crate) fn write<T: 'static>(
        &mut self,
        values: &[T],
        encode: Encode<T>,
        decode: Decode<T>,
    ) -> Result<(), SaveError> {
        let shape = self.shape_of(TypeKey::of::<T>());
        let check =
            move |reader: &mut ValueReader<'_>| reader.whole(Some(encode), decode).map(drop);
        self.checks.entry(shape).or_insert_with(|| (type_name::<T>(), Box::new(check)));
        let written = values.iter().try_for_each(|value| encode(value, &mut self.encoder, shape));
        written.map_err(|cause| SaveError::Value(type_name::<T>(), cause.to_string()))
    }

    /// Writes a value, and reads it as another type would from a save. It leaves no run.
    pub(crate) fn transcribe<From: Serialize + 'static, To: DeserializeOwned>(
        &mut self,
        value: &From,
    ) -> Result<To, ValueError> {
        let shape = self.shape_of(TypeKey::of::<From>());
        // No earlier value is kept, so it does not matter if those have become stale.
        for _ in 0..2 {
            self.encoder.bytes.clear();
            encode(value, &mut self.encoder, shape)?;
            if !self.take_staleness() {
                return decode(&mut self.reader(shape, Purpose::Migrate));
            }
        }
        Err(ValueError::new("its `Serialize` gives another form at each call"))
    }

    #[inline]
    fn reader(&self, shape: NodeId, purpose: Purpose) -> ValueReader<'_> {
        let cursor = Cursor { bytes: Unread(&self.encoder.bytes), shapes: &self.encoder.shapes };
        let (decoder, shapes) = (Decoder::new(cursor, purpose), [shape].into_iter().collect());
        ValueReader(Source::Named { decoder, shapes, next: 0 })
    }

    fn take_staleness(&mut self) -> bool {
        if self.encoder.is_stale {
            self.encoder.shapes.forget_fields();
        }
        std::mem::take(&mut self.encoder.is_stale)
    }

    /// Adds a value of one of the format's own types.
    pub(crate) fn write_plain<T: Serialize + DeserializeOwned + 'static>(
        &mut self,
        value: &T,
    ) -> Result<(), SaveError> {
        self.write(std::slice::from_ref(value), encode, decode)
    }

    /// Adds a value of a run-time component, all of whose fields read what they write.
    pub(crate) fn write_record(&mut self, of_type: TypeKey, value: &impl Serialize) {
        let shape = self.shape_of(of_type);
        let pass_over = |reader: &mut ValueReader<'_>| decode::<IgnoredAny>(reader).map(drop);
        self.checks.entry(shape).or_insert_with(|| ("", Box::new(pass_over)));
        encode(value, &mut self.encoder, shape).expect("its fields can be written");
    }

    #[inline]
    fn shape_of(&mut self, of_type: TypeKey) -> NodeId {
        match self.in_run.iter().find(|(it, _)| *it == of_type) {
            Some(&(_, shape)) => shape,
            None => self.add_to_run(of_type),
        }
    }

    fn add_to_run(&mut self, of_type: TypeKey) -> NodeId {
        let shape = *self.shapes.entry(of_type).or_insert_with(|| self.encoder.add_node());
        self.in_run.push((of_type, shape));
        shape
    }

    /// All that was written since the last call.
    pub(crate) fn end_run(&mut self) -> Run {
        let mut run = Vec::with_capacity(self.encoder.bytes.len() + 4);
        put_varint(&mut run, self.in_run.len() as u64);
        self.in_run.drain(..).for_each(|(_, shape)| put_varint(&mut run, shape.into()));
        run.append(&mut self.encoder.bytes);
        self.runs.push_mut(Run(run.into())).clone()
    }

    /// Reads every run back, as one that could not be loaded must not be saved, and returns their
    /// shapes. `None` if they have to be written once more, because some values came in a form that
    /// the earlier ones left no room for.
    pub(crate) fn finish(&mut self) -> Result<Option<SavedShapes>, SaveError> {
        let runs = std::mem::take(&mut self.runs);
        if self.take_staleness() {
            return Ok(None);
        }
        let (checks, runs) = (&self.checks, Vec::from_iter(runs.iter().map(|run| &run.0[..])));
        read_back(&self.encoder.shapes, &runs, |shapes, run| {
            let mut reader =
                ValueReader::named(shapes, run, Purpose::Check).expect("we wrote its shapes");
            let Source::Named { shapes, .. } = &reader.0 else { unreachable!("it is named") };
            let checks: Vec<_> = shapes.iter().map(|shape| &checks[shape]).collect();
            for (name, check) in checks.iter().cycle() {
                let start = run.len() - reader.unread();
                if start == run.len() {
                    break;
                }
                check(&mut reader).map_err(|cause| {
                    SaveError::Value(name, format!("it would not load again: {cause}"))
                })?;
                // Neighbours are often equal, and then one check does for all.
                let (value, mut rest) = run[start..].split_at(run.len() - start - reader.unread());
                while let Some(later) = rest.strip_prefix(value).filter(|_| checks.len() == 1) {
                    rest = later;
                }
                reader.skip_to(rest.len());
            }
            Ok::<_, SaveError>(())
        })?;
        Ok(Some((&self.encoder.shapes).into()))
    }
}

/// How the runs of one save are read.
pub(crate) enum Encoding {
    Positional { empty_items_left: Cell<u64> },
    Named(Shapes),
}

impl Encoding {
    pub(crate) fn positional() -> Self {
        Self::Positional { empty_items_left: MAX_EMPTY_ITEMS.into() }
    }

    pub(crate) fn open<'a>(&'a self, run: &'a Run) -> Result<ValueReader<'a>, ValueError> {
        match self {
            Self::Positional { empty_items_left } => {
                let reader = Positional { bytes: Unread(&run.0), empty_items_left, depth: 0 };
                Ok(ValueReader(Source::Positional(reader)))
            }
            Self::Named(all) => ValueReader::named(all, &run.0, Purpose::Load),
        }
    }
}

type RunShapes = arrayvec::ArrayVec<NodeId, 4>;

/// The values of a run that have not been read yet.
pub struct ValueReader<'a>(Source<'a>);

enum Source<'a> {
    Positional(Positional<'a>),
    Named { decoder: Decoder<'a>, shapes: RunShapes, next: usize },
}

impl<'a> ValueReader<'a> {
    fn named(all: &'a Shapes, run: &'a [u8], purpose: Purpose) -> Result<Self, ValueError> {
        let (mut bytes, mut shapes) = (Unread(run), RunShapes::new());
        for _ in 0..bytes.count()? {
            let shape = bytes.varint()?;
            if shape >= all.nodes.len() as u64 || shapes.try_push(shape as NodeId).is_err() {
                return Err(misshapen());
            }
        }
        let decoder = Decoder::new(Cursor { bytes, shapes: all }, purpose);
        Ok(Self(Source::Named { decoder, shapes, next: 0 }))
    }

    pub(crate) fn is_positional(&self) -> bool {
        matches!(self.0, Source::Positional(_))
    }

    /// Says that the values are read as an older version of their type.
    pub(crate) fn migrate(&mut self) {
        if let Source::Named { decoder, .. } = &mut self.0 {
            decoder.purpose = Purpose::Migrate;
        }
    }

    /// The next value, unless its type would drop one of the saved fields.
    #[inline]
    pub(crate) fn whole<T>(
        &mut self,
        encode: Option<Encode<T>>,
        decode: Decode<T>,
    ) -> Result<T, ValueError> {
        let Source::Named { decoder, next, .. } = &mut self.0 else { return decode(self) };
        let (start, turn) = (decoder.cursor, *next);
        decoder.buffered.clear();
        let value = decode(self)?;
        if let (Source::Named { decoder, shapes, .. }, Some(encode)) = (&mut self.0, encode)
            && !decoder.buffered.is_empty()
        {
            let written = DynamicValue::written(&|encoder, shape| encode(&value, encoder, shape))?;
            refuse_dropped_fields(decoder, start, &written, &|decoder| {
                let _ = decode(&mut ValueReader(Source::Named {
                    decoder,
                    shapes: shapes.clone(),
                    next: turn,
                }));
            })?;
        }
        Ok(value)
    }

    /// The next value, whatever its type. Format 1 does not say enough for that.
    pub(crate) fn dynamic(&mut self) -> Result<DynamicValue, ValueError> {
        let (decoder, shape) = self.next_named()?;
        DynamicValue::read(&mut decoder.cursor, shape, 0).map(DynamicValue::sorted)
    }

    /// Hands the next value to a seed. Format 1 does not say enough for that.
    pub(crate) fn seed(
        &mut self,
        seed: impl for<'de> DeserializeSeed<'de, Value = ()>,
    ) -> Result<(), ValueError> {
        let (decoder, shape) = self.next_named()?;
        decoder.read_at(shape, |decoder| seed.deserialize(decoder))
    }

    /// How many shapes the values of the run take in turn.
    pub(crate) fn shape_count(&self) -> usize {
        match &self.0 {
            Source::Positional(_) => 0,
            Source::Named { shapes, .. } => shapes.len(),
        }
    }

    #[inline]
    fn next_named(&mut self) -> Result<(&mut Decoder<'a>, NodeId), ValueError> {
        let Source::Named { decoder, shapes, next } = &mut self.0 else { return Err(misshapen()) };
        let shape = *shapes.get(*next).ok_or_else(misshapen)?;
        *next = if *next + 1 == shapes.len() { 0 } else { *next + 1 };
        Ok((decoder, shape))
    }

    /// How many bytes of the run have yet to be read.
    pub(crate) fn unread(&self) -> usize {
        match &self.0 {
            Source::Positional(reader) => reader.bytes.0.len(),
            Source::Named { decoder, .. } => decoder.cursor.bytes.0.len(),
        }
    }

    /// Goes on to where so many bytes were [`unread`](Self::unread) in an earlier reading.
    pub(crate) fn skip_to(&mut self, unread: usize) {
        if let Source::Named { decoder, .. } = &mut self.0 {
            let bytes = &mut decoder.cursor.bytes.0;
            *bytes = &bytes[bytes.len() - unread..];
        }
    }
}
