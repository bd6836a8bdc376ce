//! `throng diff`: says where two saves of any game differ.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::{Serialize, Serializer};
use throng::{LoadError, SaveDifference, SavedPlace};

use super::open::OpenSave;
use crate::error::Error;
use crate::output::print_all;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A save of any game
    #[arg(value_name = "A")]
    first: PathBuf,

    /// Another save of that game
    #[arg(value_name = "B")]
    second: PathBuf,

    /// Print JSON, one object for each difference
    #[arg(long)]
    json: bool,
}

/// Returns whether they differ.
pub(crate) fn diff(arguments: &Arguments) -> Result<bool, Error> {
    let Arguments { first, second, json } = arguments;
    let (ours, theirs) = (OpenSave::read(first)?.contents, OpenSave::read(second)?.contents);
    let unnamed = if ours.format() == 1 { first } else { second };
    let mut differences =
        ours.differences(&theirs).map_err(|_| Error::load(unnamed, LoadError::Unnamed))?.peekable();
    let differ = differences.peek().is_some();
    match print_all(differences.map(Line), *json) {
        Err(error) if !error.is_closed_stdout() => Err(error),
        _ => Ok(differ),
    }
}

struct Line(SaveDifference);

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// The field names are the JSON keys. A value that a save lacks has none, as `null` is a value.
        #[derive(Serialize)]
        struct Object<'a, Value> {
            kind: String,
            entity: Option<String>,
            name: Option<&'a str>,
            field: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            first: Option<Value>,
            #[serde(skip_serializing_if = "Option::is_none")]
            second: Option<Value>,
        }
        let (kind, entity, name) = match &self.0.place {
            SavedPlace::Entity(entity) => ("entity".to_owned(), Some(entity), None),
            SavedPlace::Component(entity, name) => {
                ("component".to_owned(), Some(entity), Some(&**name))
            }
            SavedPlace::Relation(entity, name) => {
                ("relation".to_owned(), Some(entity), Some(&**name))
            }
            SavedPlace::Global(kind, name) => (kind.to_string(), None, Some(&**name)),
            SavedPlace::World(part) => ("world".to_owned(), None, Some(*part)),
            _ => ("other".to_owned(), None, None),
        };
        let (entity, field) =
            (entity.map(ToString::to_string), self.0.field.trim_start_matches(['.', ' ']));
        let [first, second] = self.0.values.each_ref().map(Option::as_ref);
        Object { kind, entity, name, field, first, second }.serialize(serializer)
    }
}
