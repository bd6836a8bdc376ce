//! Writes values in format 2, and learns their shapes as it goes.
//!
//! Invariant: every value takes at least one byte, so no count can claim more than the file holds.

use serde::{Serialize, Serializer};

use super::compounds::{compounds, is_unordered};
use super::error::{MAX_DEPTH, ValueError};
use super::shape::{Form, Kind, MAX_NAME_BYTES, Node, NodeId, Shapes};
use super::wire::{put_varint, put_wide_varint, zigzag};

type Written = Result<(), ValueError>;

#[derive(Default)]
pub struct Encoder {
    pub(super) bytes: Vec<u8>,
    pub(super) shapes: Shapes,
    /// Whether a node has turned out to need tags after values were written there with none.
    pub(super) is_stale: bool,
    /// Where the next value belongs.
    node: NodeId,
    depth: u32,
}

impl Encoder {
    pub(super) fn add_node(&mut self) -> NodeId {
        self.shapes.nodes.push(Node::new(Vec::new()));
        self.shapes.nodes.len() as NodeId - 1
    }

    #[inline]
    pub(super) fn write_at<T: Serialize + ?Sized>(&mut self, node: NodeId, value: &T) -> Written {
        if self.depth == MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        (self.node, self.depth) = (node, self.depth + 1);
        let written = value.serialize(&mut *self);
        self.depth -= 1;
        written
    }

    /// Says which form the value at `node` has, and returns that form's `inner` and `next`.
    #[inline(always)]
    fn choose(&mut self, node: NodeId, kind: Kind, name: &'static str) -> (NodeId, NodeId) {
        match &self.shapes.nodes[node as usize].only {
            form if form.is(kind, name) => (form.inner, form.next),
            _ => self.choose_among_several(node, kind, name),
        }
    }

    fn choose_among_several(
        &mut self,
        node: NodeId,
        kind: Kind,
        name: &'static str,
    ) -> (NodeId, NodeId) {
        let forms = &self.shapes.nodes[node as usize].forms;
        // By address first, so that no other variant's letters are compared on the way.
        let is_same = |it: &Form| {
            it.kind == kind
                && (name.is_empty() && it.name.is_empty() || std::ptr::eq(&*it.name, name))
        };
        let known = forms
            .iter()
            .position(is_same)
            .or_else(|| forms.iter().position(|it| it.is(kind, name)));
        let number = known.unwrap_or_else(|| self.add_form(node, kind, name));
        let node = &self.shapes.nodes[node as usize];
        if node.is_tagged() {
            put_varint(&mut self.bytes, number as u64);
        }
        (node.forms[number].inner, node.forms[number].next)
    }

    #[cold]
    fn add_form(&mut self, node: NodeId, kind: Kind, name: &'static str) -> usize {
        let [inner, next] =
            [1, 2].map(|it| if it <= kind.children() { self.add_node() } else { 0 });
        let node = &mut self.shapes.nodes[node as usize];
        self.is_stale |= !node.is_tagged();
        node.add(Form { kind, name: name.into(), inner, next });
        node.forms.len() - 1
    }

    /// The bytes, ready for the data of a value with no parts.
    #[inline]
    fn scalar(&mut self, kind: Kind) -> &mut Vec<u8> {
        self.choose(self.node, kind, "");
        &mut self.bytes
    }

    #[inline]
    fn counted_bytes(&mut self, kind: Kind, data: &[u8]) -> Written {
        put_varint(self.scalar(kind), data.len() as u64);
        self.bytes.extend_from_slice(data);
        Ok(())
    }

    #[inline]
    fn variant(&mut self, kind: Kind, name: &'static str) -> Result<NodeId, ValueError> {
        check_length(name)?;
        Ok(self.choose(self.node, kind, name).0)
    }

    #[inline]
    fn chain(&mut self, node: NodeId, kind: Kind) -> Chain<'_> {
        Chain { link: self.choose(node, kind, "").0, is_empty: true, encoder: self }
    }

    #[inline]
    fn collection(&mut self, kind: Kind, length: Option<usize>) -> Collection<'_> {
        let (inner, next) = self.choose(self.node, kind, "");
        let (claimed, start) = (length.unwrap_or(0), self.bytes.len());
        put_varint(&mut self.bytes, claimed as u64);
        let count_at = start..self.bytes.len();
        Collection { encoder: self, inner, next, count_at, claimed, count: 0 }
    }
}

impl Form {
    #[inline(always)]
    fn is(&self, kind: Kind, name: &'static str) -> bool {
        // A type passes the same literal each time, so the letters are seldom compared.
        self.kind == kind
            && (!matches!(kind, Kind::Field | Kind::Variant | Kind::UnitVariant)
                || std::ptr::eq(&*self.name, name)
                || self.name == name)
    }
}

#[inline]
fn check_length(name: &str) -> Written {
    if name.len() > MAX_NAME_BYTES {
        let cause = format_args!("the name `{name}` is longer than {MAX_NAME_BYTES} bytes");
        return Err(ValueError::new(cause));
    }
    Ok(())
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) as $kind:ident => $put:path, $data:expr;)*) => {$(
        #[inline]
        fn $method(self, $value: $type) -> Written {
            $put(self.scalar(Kind::$kind), $data);
            Ok(())
        }
    )*};
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = Collection<'a>;
    type SerializeMap = Collection<'a>;
    type SerializeTuple = Chain<'a>;
    type SerializeTupleStruct = Chain<'a>;
    type SerializeTupleVariant = Chain<'a>;
    type SerializeStruct = Chain<'a>;
    type SerializeStructVariant = Chain<'a>;

    scalars! {
        serialize_bool(value: bool) as Bool => Vec::push, value.into();
        serialize_u8(value: u8) as U8 => Vec::push, value;
        serialize_u16(value: u16) as U16 => put_varint, value.into();
        serialize_u32(value: u32) as U32 => put_varint, value.into();
        serialize_u64(value: u64) as U64 => put_varint, value;
        serialize_u128(value: u128) as U128 => put_wide_varint, value;
        serialize_i8(value: i8) as I8 => Vec::push, value as u8;
        serialize_i16(value: i16) as I16 => put_varint, zigzag(value.into()) as u64;
        serialize_i32(value: i32) as I32 => put_varint, zigzag(value.into()) as u64;
        serialize_i64(value: i64) as I64 => put_varint, zigzag(value.into()) as u64;
        serialize_i128(value: i128) as I128 => put_wide_varint, zigzag(value);
        serialize_f32(value: f32) as F32 => Vec::extend_from_slice, &value.to_le_bytes();
        serialize_f64(value: f64) as F64 => Vec::extend_from_slice, &value.to_le_bytes();
        serialize_unit_struct(_name: &'static str) as Unit => Vec::push, 0;
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.serialize_unit_struct("")
    }

    fn serialize_char(self, value: char) -> Written {
        self.counted_bytes(Kind::Char, value.encode_utf8(&mut [0; 4]).as_bytes())
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Written {
        self.counted_bytes(Kind::Text, value.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Written {
        self.counted_bytes(Kind::Bytes, value)
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.scalar(Kind::None);
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        let (inner, _) = self.choose(self.node, Kind::Some, "");
        self.write_at(inner, value)
    }

    /// A newtype leaves no trace, so a patch can wrap a field in one.
    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        self.write_at(self.node, value)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Written {
        self.variant(Kind::UnitVariant, name).map(drop)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Written {
        let inner = self.variant(Kind::Variant, name)?;
        self.write_at(inner, value).map_err(|error| error.within(name))
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Chain<'a>, ValueError> {
        let inner = self.variant(Kind::Variant, name)?;
        Ok(self.chain(inner, Kind::Tuple))
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Chain<'a>, ValueError> {
        let inner = self.variant(Kind::Variant, name)?;
        Ok(self.chain(inner, Kind::Struct))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Chain<'a>, ValueError> {
        Ok(self.chain(self.node, Kind::Tuple))
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Chain<'a>, ValueError> {
        self.serialize_tuple(length)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Chain<'a>, ValueError> {
        Ok(self.chain(self.node, Kind::Struct))
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Collection<'a>, ValueError> {
        Ok(self.collection(Kind::List, length))
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Collection<'a>, ValueError> {
        Ok(self.collection(Kind::Map, length))
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Written {
        let kind = if is_unordered::<I>() { Kind::Set } else { Kind::List };
        let mut items = items.into_iter();
        let mut list = self.collection(kind, Some(items.size_hint().0));
        items.try_for_each(|item| list.item(&item))?;
        list.close()
    }

    /// As in JSON. What serde buffers, for `flatten` and tagged enums, is always read as if it were.
    fn is_human_readable(&self) -> bool {
        true
    }
}

/// A struct or a tuple that is being written.
pub struct Chain<'a> {
    encoder: &'a mut Encoder,
    link: NodeId,
    is_empty: bool,
}

impl Chain<'_> {
    #[inline]
    fn advance(&mut self, kind: Kind, name: &'static str) -> NodeId {
        let (inner, next) = self.encoder.choose(self.link, kind, name);
        (self.link, self.is_empty) = (next, false);
        inner
    }

    #[inline]
    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let inner = self.advance(Kind::Element, "");
        self.encoder.write_at(inner, value)
    }

    #[inline]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        check_length(name)?;
        let inner = self.advance(Kind::Field, name);
        self.encoder.write_at(inner, value).map_err(|error| error.within(name))
    }

    #[inline]
    fn close(self) -> Written {
        self.encoder.choose(self.link, if self.is_empty { Kind::Empty } else { Kind::End }, "");
        Ok(())
    }
}

/// A list, a set or a map that is being written.
pub struct Collection<'a> {
    encoder: &'a mut Encoder,
    inner: NodeId,
    next: NodeId,
    count_at: std::ops::Range<usize>,
    claimed: usize,
    count: usize,
}

impl Collection<'_> {
    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, item: &T) -> Written {
        self.count += 1;
        self.encoder.write_at(self.inner, item)
    }

    #[inline]
    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.encoder.write_at(self.next, value)
    }

    #[inline]
    fn close(self) -> Written {
        if self.count != self.claimed {
            self.correct_count();
        }
        Ok(())
    }

    fn correct_count(self) {
        let mut count = Vec::new();
        put_varint(&mut count, self.count as u64);
        self.encoder.bytes.splice(self.count_at, count);
    }
}

compounds! {
    SerializeSeq for Collection { serialize_element() => item }
    SerializeMap for Collection { serialize_key() => item, serialize_value() => value }
    SerializeTuple for Chain { serialize_element() => element }
    SerializeTupleStruct for Chain { serialize_field() => element }
    SerializeTupleVariant for Chain { serialize_field() => element }
    SerializeStruct for Chain { serialize_field(name) => field }
    SerializeStructVariant for Chain { serialize_field(name) => field }
}
