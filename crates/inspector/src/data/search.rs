//! The terms of a search for entities, such as `Health.now < 5, !Asleep`.

use std::cmp::Ordering;

use throng::{DynamicValue, Entity};

use super::source::Source;

/// Longer ones first, so that `<=` is not read as `<`.
const OPERATORS: [&str; 7] = ["<=", ">=", "!=", "=", "<", ">", "~"];

#[derive(Default)]
pub(super) struct Search {
    /// Parts of components' names in lower case, each with whether it is wanted or ruled out.
    words: Vec<(String, bool)>,
    /// An index, and perhaps a generation.
    id: Option<(u32, Option<u32>)>,
    tests: Vec<Test>,
}

struct Test {
    component: String,
    path: String,
    operator: &'static str,
    operand: String,
}

impl Search {
    /// `components` are the names of all that some entity has.
    pub(super) fn parse(text: &str, components: &[String]) -> Result<Self, String> {
        let mut search = Self::default();
        let mut is_quoted = false;
        let terms = text.split(|it| {
            is_quoted ^= it == '"';
            it == ',' && !is_quoted
        });
        for term in terms.map(str::trim).filter(|term| !term.is_empty()) {
            let (word, is_wanted) =
                term.strip_prefix('!').map_or((term, true), |it| (it.trim(), false));
            let word = word.to_lowercase();
            if let Some(id) = parse_id(term) {
                search.id = Some(id);
            } else if components.iter().any(|name| name.to_lowercase().contains(&word)) {
                search.words.push((word, is_wanted));
            } else if let Some(test) = Test::parse(term, components) {
                search.tests.push(test?);
            } else if is_wanted {
                return Err(format!(
                    "No entity has a component with `{term}` in its name. To look for a value, try `Name ~ {term}`."
                ));
            }
        }
        Ok(search)
    }

    /// Those who match, as far as that takes no look at a value.
    pub(super) fn candidates(&self, source: Source<'_>) -> Vec<Entity> {
        let mut entities = source.entities_with(|names| {
            let has = |word| names.iter().any(|name| name.to_lowercase().contains(word));
            self.words.iter().all(|(word, is_wanted)| has(word) == *is_wanted)
                && self.tests.iter().all(|test| names.contains(&&*test.component))
        });
        if let Some((index, generation)) = self.id {
            entities.retain(|it| {
                it.index() == index && generation.is_none_or(|n| n == it.generation())
            });
        }
        entities
    }

    pub(super) fn reads_values(&self) -> bool {
        !self.tests.is_empty()
    }

    /// An error tells why one of a candidate's values cannot be compared.
    pub(super) fn admits(&self, source: Source<'_>, entity: Entity) -> Result<bool, String> {
        self.tests.iter().try_fold(true, |so_far, test| {
            Ok(so_far && test.holds_for(&source.value(entity, &test.component, &test.path)?)?)
        })
    }
}

fn parse_id(term: &str) -> Option<(u32, Option<u32>)> {
    match term.split_once('v') {
        Some((index, generation)) => Some((index.parse().ok()?, Some(generation.parse().ok()?))),
        None => Some((term.parse().ok()?, None)),
    }
}

impl Test {
    /// `None` if the term has no operator. A component's name may hold one, as in `State<Screen>`.
    fn parse(term: &str, components: &[String]) -> Option<Result<Self, String>> {
        let begins_with = |name: &str| {
            let (start, rest) = term.split_at_checked(name.len()).unwrap_or_default();
            start.eq_ignore_ascii_case(name) && !rest.starts_with(char::is_alphanumeric)
        };
        // `npc.Position` may be typed as `Position`. A whole name comes first.
        let names = components.iter().map(|it| (&**it, it));
        let short = names
            .clone()
            .filter_map(|(name, it)| Some((name.split_once("::").or(name.split_once('.'))?.1, it)));
        let begun = short.chain(names).filter(|it| begins_with(it.0)).max_by_key(|it| it.0.len());
        let (rest, component) = (&term[begun.map_or(0, |it| it.0.len())..], begun.map(|it| it.1));
        let found = OPERATORS.into_iter().filter_map(|it| Some((rest.find(it)?, it)));
        let (at, operator) = found.min_by_key(|&(at, _)| at)?;
        let Some(component) = component.cloned() else {
            return Some(Err(format!("`{}` begins with no component's name.", rest[..at].trim())));
        };
        let path = rest[..at].trim().trim_start_matches('.').to_owned();
        let operand = rest[at + operator.len()..].trim_start_matches('=').trim().trim_matches('"');
        Some(Ok(Self { component, path, operator, operand: operand.to_owned() }))
    }

    fn holds_for(&self, value: &DynamicValue) -> Result<bool, String> {
        let text = || match (value.as_str(), value.as_entity(), value.as_bool()) {
            (Some(text), ..) => text.to_owned(),
            (_, Some(entity), _) => entity.to_string(),
            (.., Some(flag)) => flag.to_string(),
            _ => value.to_string(),
        };
        if self.operator == "~" {
            return Ok(text().to_lowercase().contains(&self.operand.to_lowercase()));
        }
        let order = match (value.as_f64(), self.operand.parse::<f64>()) {
            (Some(number), Ok(operand)) => self.order_of(value, number, operand),
            (Some(_), _) if self.operand.is_empty() => {
                return Err(format!("`{}` needs a number after it.", self.operator));
            }
            (Some(_), Err(_)) if self.operand != "None" => {
                return Err(format!("`{}` is not a number.", self.operand));
            }
            _ if self.operator.ends_with(['<', '>']) && value.as_str().is_none() => None,
            _ if value.as_variant().is_some_and(|(name, _)| name == self.operand) => {
                Some(Ordering::Equal)
            }
            _ => Some(text().cmp(&self.operand)),
        };
        Ok(match self.operator {
            "<" => order.is_some_and(Ordering::is_lt),
            "<=" => order.is_some_and(Ordering::is_le),
            ">" => order.is_some_and(Ordering::is_gt),
            ">=" => order.is_some_and(Ordering::is_ge),
            "=" => order.is_some_and(Ordering::is_eq),
            _ => order.is_none_or(Ordering::is_ne),
        })
    }

    /// Whole numbers are compared exactly, and an `f32` with the nearest `f32`.
    fn order_of(&self, value: &DynamicValue, number: f64, operand: f64) -> Option<Ordering> {
        match (value.to::<i128>(), self.operand.parse::<i128>()) {
            (Ok(whole), Ok(operand)) => Some(whole.cmp(&operand)),
            _ if f64::from(operand as f32) == number => Some(Ordering::Equal),
            _ => number.partial_cmp(&operand),
        }
    }
}
