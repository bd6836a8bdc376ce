//! `.tmx`, `.tsx` and `.tx` files as elements.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::element::{Attribute, Element, Source};
use crate::formats::input::Result;

pub(crate) fn parse(source: &Source) -> Result<Element> {
    let mut reader = Reader::from_str(source.text);
    reader.expand_empty_elements(true);
    let mut open: Vec<Element> = Vec::new();
    let mut root = None;
    loop {
        let offset = reader.buffer_position();
        let broken = |error: quick_xml::Error| source.malformed(offset, &error.to_string());
        match (reader.read_event().map_err(broken)?, open.last_mut()) {
            (Event::Start(_), _) if root.is_some() => {
                return Err(source.malformed(offset, "there is more after its end"));
            }
            (Event::Start(tag), _) => {
                let name = String::from_utf8_lossy(tag.name().into_inner());
                let mut element = source.element(&name, offset, open.len())?;
                element.attributes = attributes(&tag, element.line).map_err(broken)?;
                open.push(element);
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => add_child(parent, child),
                (element, _) => root = element,
            },
            (Event::Text(text), Some(parent)) => parent.text += &text.unescape().map_err(broken)?,
            (Event::CData(text), Some(parent)) => parent.text += &String::from_utf8_lossy(&text),
            (Event::Eof, _) => {
                let end = source.text.trim_end().len();
                return root.ok_or_else(|| source.malformed(end, "it ends too early"));
            }
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart, line: usize) -> quick_xml::Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    // The check for repeated names takes quadratic time. The first of them counts.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let name = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
        attributes.push(Attribute { name, value: attribute.unescape_value()?.into_owned(), line });
    }
    Ok(attributes)
}

/// A layer with an element for each tile becomes CSV, which is far smaller.
fn add_child(parent: &mut Element, child: Element) {
    if child.name == "tile" && matches!(&*parent.name, "data" | "chunk") {
        parent.text += child.get("gid").unwrap_or("0");
        parent.text.push(',');
    } else {
        parent.children.push(child);
    }
}
