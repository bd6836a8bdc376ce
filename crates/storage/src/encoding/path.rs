//! Paths into a [`DynamicValue`], such as `bag[2].count`.

use super::dynamic::{Data, DynamicValue};
use super::error::ValueError;
use super::numbers::Number;

/// One step of a path, as it is written and by what it means.
struct Step<'a> {
    text: &'a str,
    /// A name, or a number that stood in brackets.
    key: DynamicValue,
}

impl DynamicValue {
    /// A copy of the part at `path`. The empty path is the whole value.
    ///
    /// | Step | Leads to |
    /// |---|---|
    /// | `.name` | a field, the content of the variant of that name, or a map's entry |
    /// | `[2]` | an item of a list or a tuple, or the entry of a map whose keys are numbers |
    /// | `["any text"]` | the same as `.name`, for a name with a dot or a bracket in it |
    ///
    /// A path begins with no dot. A newtype and a `Some` take no step.
    pub fn get(&self, path: &str) -> Result<Self, ValueError> {
        let (steps, mut part) = (parse(path)?, self);
        for (nth, step) in steps.iter().enumerate() {
            let position = part.position(&step.key).map_err(|it| within(it, &steps[..nth]))?;
            part = match part.content() {
                Data::Struct(fields) => &fields[position].1,
                Data::Map(entries) => &entries[position].1,
                Data::List(items) | Data::Set(items) => &items[position],
                Data::Variant(_, Some(content)) => content,
                Data::Bytes(bytes) if nth + 1 == steps.len() => return Ok(bytes[position].into()),
                _ => return Err(within(ValueError::new("a byte has no parts"), &steps[..=nth])),
            };
        }
        Ok(part.clone())
    }

    /// Replaces the part at `path`; see [`get`](Self::get). The last step may name a new field or key.
    pub fn set(&mut self, path: &str, value: impl Into<Self>) -> Result<(), ValueError> {
        let (steps, value) = (parse(path)?, value.into());
        let Some((last, before)) = steps.split_last() else {
            *self = value;
            return Ok(());
        };
        let owner = self.descend(before)?;
        match (owner.position(&last.key), owner.content_mut(), &last.key.0) {
            (Ok(position), Data::Bytes(bytes), _) => {
                bytes[position] = value.to().map_err(|it| within(it, &steps))?;
            }
            (Err(_), Data::Struct(fields), Data::Text(name)) => fields.push((name.clone(), value)),
            (Err(_), Data::Map(entries), _) => {
                let position = entries.partition_point(|it| it.0 < last.key);
                entries.insert(position, (last.key.clone(), value));
            }
            _ => *self.descend(&steps)? = value,
        }
        Ok(())
    }

    /// Takes the field, the entry or the item at `path` out; see [`get`](Self::get).
    pub fn remove(&mut self, path: &str) -> Result<Self, ValueError> {
        let steps = parse(path)?;
        let whole = || ValueError::new("only a field, an entry or an item can be removed");
        let (last, before) = steps.split_last().ok_or_else(whole)?;
        let owner = self.descend(before)?;
        let position = owner.position(&last.key).map_err(|it| within(it, before))?;
        match owner.content_mut() {
            Data::Struct(fields) => Ok(fields.remove(position).1),
            Data::Map(entries) => Ok(entries.remove(position).1),
            Data::List(items) | Data::Set(items) => Ok(items.remove(position)),
            Data::Bytes(bytes) => Ok(bytes.remove(position).into()),
            _ => Err(within(whole(), &steps)),
        }
    }

    fn descend(&mut self, steps: &[Step<'_>]) -> Result<&mut Self, ValueError> {
        steps.iter().enumerate().try_fold(self, |part, (nth, step)| {
            // An index into a set means the same as it does to a reader.
            if let Data::Set(_) = part.content() {
                part.sort();
            }
            let position = part.position(&step.key).map_err(|it| within(it, &steps[..nth]))?;
            match part.content_mut() {
                Data::Struct(fields) => Ok(&mut fields[position].1),
                Data::Map(entries) => Ok(&mut entries[position].1),
                Data::List(items) | Data::Set(items) => Ok(&mut items[position]),
                Data::Variant(_, Some(content)) => Ok(&mut **content),
                _ => Err(within(ValueError::new("a byte has no parts"), &steps[..=nth])),
            }
        })
    }

    fn content_mut(&mut self) -> &mut Data {
        match self.0 {
            Data::Optional(Some(ref mut inner)) => inner.content_mut(),
            ref mut data => data,
        }
    }

    /// Which of its parts the key stands for.
    fn position(&self, key: &Self) -> Result<usize, ValueError> {
        let name = key.as_str();
        let index = |len: usize| match key.as_u64() {
            Some(index) if index < len as u64 => Ok(index as usize),
            _ if name.is_some() => {
                Err(format!("a list or a tuple takes an index, as in `[0]`, and not {key}"))
            }
            _ => Err(format!("there is no item {key} among {len}")),
        };
        let found = match self.content() {
            Data::Struct(fields) => {
                fields.iter().position(|it| Some(&*it.0) == name).ok_or_else(|| {
                    let names: Vec<_> = fields.iter().map(|it| &*it.0).collect();
                    format!("there is no field {key} among {names:?}")
                })
            }
            Data::Map(entries) => {
                let is_meant = |it: &Self| it == key || name.is_some() && it.as_str() == name;
                entries
                    .iter()
                    .position(|it| is_meant(&it.0))
                    .ok_or_else(|| format!("there is no key {key}"))
            }
            Data::List(items) | Data::Set(items) => index(items.len()),
            Data::Bytes(bytes) => index(bytes.len()),
            Data::Variant(variant, Some(_)) if Some(&**variant) == name => Ok(0),
            Data::Variant(variant, _) => {
                Err(format!("the variant is `{variant}`, which has no part {key}"))
            }
            _ if name == Some("0") => {
                Err(format!("{self} has no parts, and a newtype takes no step"))
            }
            _ => Err(format!("{self} has no part {key}")),
        };
        found.map_err(ValueError::new)
    }
}

fn within(error: ValueError, steps: &[Step<'_>]) -> ValueError {
    steps.iter().rev().fold(error, |error, step| error.within(step.text))
}

fn parse(path: &str) -> Result<Vec<Step<'_>>, ValueError> {
    let (mut steps, mut rest) = (Vec::new(), path);
    while !rest.is_empty() {
        let step = split_step(&mut rest, steps.is_empty());
        steps.push(step.ok_or_else(|| {
            ValueError::new(format_args!("`{path}` is not a path such as `bag[2].count`"))
        })?);
    }
    Ok(steps)
}

fn split_step<'a>(rest: &mut &'a str, is_first: bool) -> Option<Step<'a>> {
    let (length, key) = if let Some(quoted) = rest.strip_prefix("[\"") {
        let (name, _) = quoted.split_once("\"]")?;
        (name.len() + 4, name.into())
    } else if let Some(bracketed) = rest.strip_prefix('[') {
        let (number, _) = bracketed.split_once(']')?;
        (number.len() + 2, DynamicValue(Number::from(number.parse::<i128>().ok()?).into()))
    } else {
        *rest = rest.strip_prefix('.').or(is_first.then_some(rest))?;
        let name = rest.split(['.', '[', ']']).next().filter(|it| !it.is_empty())?;
        (name.len(), name.into())
    };
    let text;
    (text, *rest) = rest.split_at(length);
    Some(Step { text, key })
}
