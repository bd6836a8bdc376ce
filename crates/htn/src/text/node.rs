//! A value in the file, read as the type that its place calls for.

use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The longest name, in characters. Finding the nearest takes time in its square.
const MAX_NAME: usize = 100;

/// What is wrong, and at which byte of the text.
pub(super) struct Mistake(pub(super) usize, pub(super) String);

pub(super) type Read<T> = Result<T, Mistake>;

pub(super) fn parse(text: &str) -> Read<Spanned<DeValue<'_>>> {
    let error = match DeTable::parse(text) {
        Ok(table) => return Ok(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
        Err(error) => error,
    };
    let start = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let mut cause = format!("invalid TOML in `{:.60}`: {}", line.trim(), error.message());
    // These pass for plain ones on the screen.
    let lookalikes = ['‘', '’', '“', '”', '\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}'];
    if let Some(odd) = line.chars().find(|it| lookalikes.contains(it)) {
        cause += &format!("; retype the quote or space that is U+{:04X}", u32::from(odd));
    }
    Err(Mistake(start, cause))
}

/// A name that the file gives or uses.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    pub(super) offset: usize,
}

impl<'a> Name<'a> {
    fn new(text: &'a str, offset: usize) -> Read<Self> {
        match text.chars().nth(MAX_NAME) {
            None => Ok(Self { text, offset }),
            Some(_) => {
                let cause = format!("the name `{text:.20}…` has over {MAX_NAME} characters");
                Err(Mistake(offset, cause))
            }
        }
    }

    pub(super) fn mistake(self, cause: impl Display) -> Mistake {
        Mistake(self.offset, cause.to_string())
    }

    /// It is no `kind` that is `known`. Of names that are equally near, the first by spelling wins.
    pub(super) fn unknown<'k>(
        self,
        kind: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Mistake {
        let fold = |name: &str| format!("{name:.MAX_NAME$}").to_lowercase();
        let typed = fold(self.text);
        let by_distance = known.into_iter().map(|it| (strsim::osa_distance(&typed, &fold(it)), it));
        let advice = match by_distance.min() {
            Some((_, nearest)) => format!("the nearest is `{nearest}`"),
            None => format!("there is no {kind} to choose from"),
        };
        // An odd space would make the two look the same.
        let shown = self.text.escape_debug().to_string().replace("\\'", "'");
        self.mistake(format_args!("unknown {kind} `{shown}`; {advice}"))
    }
}

/// A value, with the key that it or its list stands under.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) key: Name<'a>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    pub(super) fn top(value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key: Name { text: "", offset: 0 }, value }
    }

    pub(super) fn mistake(self, cause: impl Display) -> Mistake {
        Mistake(self.value.span().start, cause.to_string())
    }

    pub(super) fn expected(self, what: &str) -> Mistake {
        let (key, found) = (self.key.text, self.value.get_ref().type_str());
        self.mistake(format_args!("`{key}` takes {what}, not this {found}"))
    }

    pub(super) fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub(super) fn is_integer(self) -> bool {
        self.value.get_ref().is_integer()
    }

    pub(super) fn is_true(self) -> bool {
        self.value.get_ref().as_bool() == Some(true)
    }

    pub(super) fn name(self) -> Read<Name<'a>> {
        let text =
            self.value.get_ref().as_str().ok_or_else(|| self.expected("a name in quotes"))?;
        Name::new(text, self.value.span().start)
    }

    pub(super) fn integer<T: TryFrom<i64> + Display>(self, [least, most]: [T; 2]) -> Read<T> {
        let digits = self.value.get_ref().as_integer();
        let number = digits.and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok());
        (number.and_then(|number| number.try_into().ok()))
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {most}")))
    }

    pub(super) fn get(self, key: &'a str) -> Option<Self> {
        let (found, value) = self.value.get_ref().as_table()?.get_key_value(key)?;
        Some(Self { key: Name { text: key, offset: found.span().start }, value })
    }

    pub(super) fn require(self, key: &'a str, owner: &str) -> Read<Self> {
        self.get(key).ok_or_else(|| self.mistake(format_args!("{owner} needs `{key} = \"…\"`")))
    }

    /// The items of the list under `key`. A lone value counts as a list of one.
    pub(super) fn list(self, key: &'a str) -> impl Iterator<Item = Self> {
        self.get(key).into_iter().flat_map(|Self { key, value }| {
            let items =
                value.get_ref().as_array().map_or(std::slice::from_ref(value), |it| &it[..]);
            items.iter().map(move |value| Self { key, value })
        })
    }

    /// The entries of the table under `key`, in the order of the file.
    pub(super) fn entries_of(self, key: &'a str) -> Read<Vec<Self>> {
        self.get(key).map_or(Ok(Vec::new()), Self::entries)
    }

    /// Requires a table that has no keys but these.
    pub(super) fn allow(self, keys: &[&str]) -> Read<()> {
        let stranger = self.entries()?.into_iter().find(|entry| !keys.contains(&entry.key.text));
        stranger.map_or(Ok(()), |entry| Err(entry.key.unknown("key", keys.iter().copied())))
    }

    /// Reads `"name"`, or `{ tag = "name" }` with one of `tags`.
    pub(super) fn tagged_name(self, tags: &[&str]) -> Read<(Option<&'a str>, Name<'a>)> {
        if !self.is_table() {
            return Ok((None, self.name()?));
        }
        self.allow(tags)?;
        match self.entries()?[..] {
            [only] => Ok((Some(only.key.text), only.name()?)),
            _ => {
                Err(self.mistake(format_args!("write one name, as in `{{ {} = \"…\" }}`", tags[0])))
            }
        }
    }

    fn entries(self) -> Read<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        (entries.into_iter())
            .map(|(key, value)| {
                Ok(Self { key: Name::new(key.get_ref(), key.span().start)?, value })
            })
            .collect()
    }
}
