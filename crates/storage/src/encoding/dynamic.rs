//! A value with no type at hand: one that is read from a save or by reflection, or given by a script.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::cursor::{Cursor, misshapen};
use super::encoder::Encoder;
use super::error::{MAX_DEPTH, ValueError};
use super::numbers::Number;
use super::shape::{Kind, NodeId};
use super::wire::Unread;

/// A value without its type, as reflection and [`SaveContents`](crate::SaveContents) give it.
///
/// Make one with `From`, [`new`](Self::new), [`fields`](Self::fields) or [`list`](Self::list), or
/// deserialize it from JSON. It prints much as Rust's `Debug` would, and serializes as its type
/// would to JSON, with maps and sets sorted. Where JSON has no form for it, a map is a list of
/// pairs, and a float is a string such as `NaN`.
///
/// A newtype is its content, and a tuple is a list. Equality is exact: `1`, `1.0f32` and `1.0f64`
/// all differ.
///
/// ```
/// use throng::DynamicValue;
///
/// let mut sack = DynamicValue::fields([("coins", [1, 2, 5])]);
/// sack.set("coins[2]", 10)?;
/// assert_eq!(sack.get("coins[2]")?.as_u64(), Some(10));
/// assert_eq!(sack.get("coins")?.to::<Vec<u8>>()?, [1, 2, 10]);
/// assert_eq!(sack.to_string(), "{coins: [1, 2, 10]}");
/// # Ok::<(), throng::ValueError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DynamicValue(pub(crate) Data);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Data {
    Unit,
    Bool(bool),
    Negative(i128),
    Natural(u128),
    // By their bits, which is how states are compared.
    Single(u32),
    Double(u64),
    Text(String),
    Bytes(Vec<u8>),
    Optional(Option<Box<DynamicValue>>),
    Variant(String, Option<Box<DynamicValue>>),
    List(Vec<DynamicValue>),
    Set(Vec<DynamicValue>),
    Map(Vec<(DynamicValue, DynamicValue)>),
    Struct(Vec<(String, DynamicValue)>),
}

/// Is told the path to a place, and what each of two values holds there.
pub(crate) type Report<'a> = dyn FnMut(&str, Option<&DynamicValue>, Option<&DynamicValue>) + 'a;

impl DynamicValue {
    /// Maps and sets keep the order in which they were written.
    pub(super) fn read(
        cursor: &mut Cursor<'_>,
        node: NodeId,
        depth: u32,
    ) -> Result<Self, ValueError> {
        if depth == MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        let read = |cursor: &mut Cursor<'_>, node| Self::read(cursor, node, depth + 1);
        let form = cursor.form(node)?;
        if form.kind == Kind::Bytes {
            return Ok(Self(Data::Bytes(cursor.bytes.bytes()?.to_vec())));
        }
        let Some(mut parts) = cursor.parts(form)? else {
            return Ok(Self(match form.kind {
                Kind::Bool => Data::Bool(cursor.bytes.bool()?),
                Kind::Text | Kind::Char => Data::Text(cursor.bytes.text()?.to_owned()),
                Kind::None => Data::Optional(None),
                Kind::Some => Data::Optional(Some(read(cursor, form.inner)?.into())),
                Kind::UnitVariant => Data::Variant(form.name.to_string(), None),
                Kind::Variant => {
                    Data::Variant(form.name.to_string(), Some(read(cursor, form.inner)?.into()))
                }
                _ => cursor.number(form)?.ok_or_else(misshapen)?.into(),
            }));
        };
        let (mut items, mut entries, mut fields) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(part) = cursor.next_part(&mut parts)? {
            let first = read(cursor, part.node)?;
            match (part.name, parts.value) {
                (Some(name), _) => fields.push((name.to_owned(), first)),
                (None, Some(value)) => entries.push((first, read(cursor, value)?)),
                (None, None) => items.push(first),
            }
        }
        Ok(Self(match form.kind {
            Kind::Unit => Data::Unit,
            Kind::Struct => Data::Struct(fields),
            Kind::Map => Data::Map(entries),
            Kind::Set => Data::Set(items),
            _ => Data::List(items),
        }))
    }

    /// With its maps and sets in order, at any depth.
    pub(crate) fn sorted(mut self) -> Self {
        self.sort();
        self
    }

    pub(super) fn sort(&mut self) {
        match &mut self.0 {
            Data::Optional(Some(content)) | Data::Variant(_, Some(content)) => content.sort(),
            Data::List(items) => items.iter_mut().for_each(Self::sort),
            Data::Struct(fields) => fields.iter_mut().for_each(|it| it.1.sort()),
            Data::Set(items) => {
                items.iter_mut().for_each(Self::sort);
                items.sort_unstable();
            }
            Data::Map(entries) => {
                entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(Self::sort);
                entries.sort_unstable();
            }
            _ => {}
        }
    }

    /// For the format's own types.
    pub(crate) fn of(value: &impl Serialize) -> Self {
        Self::new(value).expect("the format's own types can be written")
    }

    pub(crate) fn written(
        write: &dyn Fn(&mut Encoder, NodeId) -> Result<(), ValueError>,
    ) -> Result<Self, ValueError> {
        let mut encoder = Encoder::default();
        let shape = encoder.add_node();
        // The first pass learns the shape.
        for _ in 0..2 {
            encoder.bytes.clear();
            write(&mut encoder, shape)?;
        }
        Self::read(&mut Cursor { bytes: Unread(&encoder.bytes), shapes: &encoder.shapes }, shape, 0)
    }

    /// The names of its fields and variants and the texts that are its maps' keys, at any depth.
    pub(super) fn names(&self) -> BTreeSet<&str> {
        let (mut names, mut unvisited) = (BTreeSet::new(), vec![self]);
        while let Some(value) = unvisited.pop() {
            match &value.0 {
                Data::Optional(content) => unvisited.extend(content.as_deref()),
                Data::Variant(name, content) => {
                    names.insert(&**name);
                    unvisited.extend(content.as_deref());
                }
                Data::List(items) | Data::Set(items) => unvisited.extend(items),
                Data::Struct(fields) => {
                    names.extend(fields.iter().map(|it| &*it.0));
                    unvisited.extend(fields.iter().map(|it| &it.1));
                }
                Data::Map(entries) => {
                    for (key, value) in entries {
                        if let Data::Text(name) = &key.0 {
                            names.insert(name);
                        }
                        unvisited.extend([key, value]);
                    }
                }
                _ => {}
            }
        }
        names
    }

    pub(crate) fn word(word: impl Display) -> Self {
        Self(Data::Variant(word.to_string(), None))
    }

    /// A list, which also serves for a tuple, an array or a set.
    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self(Data::List(items.into_iter().map(Into::into).collect()))
    }

    /// A struct with these fields, which also serves for a map.
    pub fn fields(fields: impl IntoIterator<Item = (impl Into<String>, impl Into<Self>)>) -> Self {
        Self(Data::Struct(fields.into_iter().map(|it| (it.0.into(), it.1.into())).collect()))
    }

    /// Reports each innermost place in which two values differ. Fields go by name.
    pub(crate) fn compare(
        ours: Option<&Self>,
        theirs: Option<&Self>,
        path: &str,
        report: &mut Report<'_>,
    ) {
        if ours == theirs {
            return;
        }
        let mut within = |step: fmt::Arguments<'_>, ours: Option<&Self>, theirs: Option<&Self>| {
            if ours != theirs {
                Self::compare(ours, theirs, &format!("{path}{step}"), report);
            }
        };
        match (ours.map(|it| &it.0), theirs.map(|it| &it.0)) {
            (Some(Data::Optional(Some(a))), Some(Data::Optional(Some(b)))) => {
                within(format_args!(""), Some(a), Some(b));
            }
            (Some(Data::Variant(name, Some(a))), Some(Data::Variant(other, Some(b))))
                if name == other =>
            {
                within(format_args!(".{}", name.escape_debug()), Some(a), Some(b));
            }
            (Some(Data::List(a)), Some(Data::List(b))) => {
                for index in 0..a.len().max(b.len()) {
                    within(format_args!("[{index}]"), a.get(index), b.get(index));
                }
            }
            (Some(Data::Bytes(a)), Some(Data::Bytes(b))) => {
                for index in 0..a.len().max(b.len()) {
                    let [a, b] =
                        [a, b].map(|it| it.get(index).map(|&it| Self(Data::Natural(it.into()))));
                    within(format_args!("[{index}]"), a.as_ref(), b.as_ref());
                }
            }
            (Some(Data::Struct(a)), Some(Data::Struct(b))) => {
                for ((name, _), [a, b]) in paired([a, b].map(|it| it.iter().map(|(k, v)| (k, v)))) {
                    within(format_args!(".{}", name.escape_debug()), a, b);
                }
            }
            (Some(Data::Map(a)), Some(Data::Map(b))) => {
                for ((key, _), [a, b]) in paired([a, b].map(|it| it.iter().map(|(k, v)| (k, v)))) {
                    within(format_args!("[{key}]"), a, b);
                }
            }
            (Some(Data::Set(a)), Some(Data::Set(b))) => {
                for (_, [a, b]) in paired([a, b].map(|it| it.iter().map(|it| (it, it)))) {
                    within(format_args!(""), a, b);
                }
            }
            _ => report(path, ours, theirs),
        }
    }
}

/// What each of two sides has under each key, and under each repeat of a key.
pub(crate) fn paired<Key: Ord + Clone, T>(
    sides: [impl IntoIterator<Item = (Key, T)>; 2],
) -> BTreeMap<(Key, usize), [Option<T>; 2]> {
    let mut pairs = BTreeMap::<_, [Option<T>; 2]>::new();
    for (side, entries) in sides.into_iter().enumerate() {
        let mut seen = BTreeMap::<Key, usize>::new();
        for (key, value) in entries {
            let repeat = seen.entry(key.clone()).or_default();
            pairs.entry((key, *repeat)).or_default()[side] = Some(value);
            *repeat += 1;
        }
    }
    pairs
}

impl From<Number> for Data {
    fn from(number: Number) -> Self {
        match number {
            Number::Natural(number) => Self::Natural(number),
            Number::Negative(number) => Self::Negative(number),
            Number::Single(number) => Self::Single(number.to_bits()),
            Number::Double(number) => Self::Double(number.to_bits()),
        }
    }
}

impl fmt::Debug for DynamicValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare = |name: &'_ String| {
            let name = name.escape_debug().to_string();
            fmt::from_fn(move |f| f.write_str(&name))
        };
        match &self.0 {
            Data::Unit => f.write_str("()"),
            Data::Bool(it) => write!(f, "{it}"),
            Data::Negative(it) => write!(f, "{it}"),
            Data::Natural(it) => write!(f, "{it}"),
            // Two NaNs may be all that two states differ in.
            &Data::Single(bits) if f32::from_bits(bits).is_nan() => write!(f, "NaN({bits:#x})"),
            &Data::Double(bits) if f64::from_bits(bits).is_nan() => write!(f, "NaN({bits:#x})"),
            &Data::Single(bits) => write!(f, "{:?}", f32::from_bits(bits)),
            &Data::Double(bits) => write!(f, "{:?}", f64::from_bits(bits)),
            Data::Text(it) => write!(f, "{it:?}"),
            Data::Bytes(it) => write!(f, "{it:?}"),
            Data::Optional(it) => write!(f, "{it:?}"),
            Data::Variant(name, None) => write!(f, "{}", name.escape_debug()),
            Data::Variant(name, Some(it)) => write!(f, "{}({it:?})", name.escape_debug()),
            Data::List(items) => f.debug_list().entries(items).finish(),
            Data::Set(items) => f.debug_set().entries(items).finish(),
            Data::Map(all) => f.debug_map().entries(all.iter().map(|(k, v)| (k, v))).finish(),
            Data::Struct(all) => {
                f.debug_map().entries(all.iter().map(|(k, v)| (bare(k), v))).finish()
            }
        }
    }
}

impl Display for DynamicValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl Serialize for DynamicValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_a_key = |key: &Self| {
            matches!(
                key.0,
                Data::Text(_) | Data::Natural(_) | Data::Negative(_) | Data::Variant(_, None)
            )
        };
        match &self.0 {
            Data::Unit => serializer.serialize_unit(),
            Data::Bool(it) => it.serialize(serializer),
            Data::Negative(it) => it.serialize(serializer),
            Data::Natural(it) => it.serialize(serializer),
            &Data::Single(bits) => match f32::from_bits(bits) {
                number if number.is_finite() => number.serialize(serializer),
                number => serializer.collect_str(&number),
            },
            &Data::Double(bits) => match f64::from_bits(bits) {
                number if number.is_finite() => number.serialize(serializer),
                number => serializer.collect_str(&number),
            },
            Data::Text(text) | Data::Variant(text, None) => text.serialize(serializer),
            Data::Bytes(it) => it.serialize(serializer),
            Data::Optional(it) => it.serialize(serializer),
            Data::Variant(name, Some(it)) => serializer.collect_map([(name, it)]),
            Data::List(items) | Data::Set(items) => items.serialize(serializer),
            Data::Map(all) if !all.iter().all(|(key, _)| is_a_key(key)) => {
                all.serialize(serializer)
            }
            Data::Map(all) => serializer.collect_map(all.iter().map(|(k, v)| (k, v))),
            Data::Struct(all) => serializer.collect_map(all.iter().map(|(k, v)| (k, v))),
        }
    }
}
