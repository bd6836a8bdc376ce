//! The keys under which a world files what systems keep.

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "serde")]
use crate::{LoadError, encoding::save_error::corrupt, types::catalog::Catalog};

/// Stands for the schedules that have no name, where `name.` stands for one that has.
const UNNAMED: &str = ".";

/// Whose state a value is. Written as `name@place#copy`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SystemKey {
    /// `system` or `schedule.system`.
    pub name: Arc<str>,
    /// Tells systems of one name apart: the module without its crate, and after a space what marks
    /// a closure or a condition. Empty in a key of format 1.
    pub place: Arc<str>,
    /// From 1, among those of one name and place.
    pub copy: u64,
}

/// One value of one system. Written as `system/part`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StateKey {
    pub(crate) system: SystemKey,
    pub(crate) part: Part,
}

/// Which of its values. A system's `Local`s count from 1, and so do its readers of each event type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Part {
    /// The change version at which it last ran.
    LastRun,
    /// A `Local`.
    Local(u32),
    /// A place in an event queue.
    Reader(u32),
}

/// Says what a name has become: `Some(None)` if it is discarded, and `None` if nothing is said.
pub(crate) type Renames<'a> = &'a dyn Fn(&str) -> Option<Option<&'a str>>;

impl SystemKey {
    /// Follows a system's name in the name of its run conditions.
    pub const CONDITION: &'static str = " condition";
    /// Follows the name of a system that keeps only the last run that its `Commands` may need.
    pub const COMMANDS: &'static str = " commands";

    /// Reads a key as it is written.
    pub fn parse(text: &str) -> Self {
        let numbered = text.rsplit_once('#').and_then(|(rest, it)| Some((rest, it.parse().ok()?)));
        let (text, copy): (_, u32) = numbered.filter(|it| it.1 > 1).unwrap_or((text, 1));
        let (name, place) =
            text.rsplit_once('@').filter(|it| !it.1.is_empty()).unwrap_or((text, ""));
        Self { name: name.into(), place: place.into(), copy: copy.into() }
    }

    /// The key of one of the system's values.
    pub(crate) fn with(&self, part: Part) -> StateKey {
        StateKey { system: self.clone(), part }
    }

    /// What sorts before all keys of this name.
    pub(super) fn first_of(name: &Arc<str>) -> Self {
        Self { name: name.clone(), place: Arc::default(), copy: 0 }
    }

    /// The place without what marks a closure or a condition.
    pub fn module(&self) -> &str {
        self.place.split(' ').next().unwrap_or_default()
    }

    /// The name of its schedule, with the dot; empty if that has none.
    pub fn schedule(&self) -> &str {
        self.name.find('.').map_or("", |dot| &self.name[..=dot])
    }

    /// The name without that of its schedule.
    pub fn system(&self) -> &str {
        &self.name[self.schedule().len()..]
    }

    /// The key without its place, which counts only where two names clash.
    pub fn short(&self) -> String {
        written(&self.name, "", self.copy)
    }

    /// The key after a rename or a discard of its system or, failing that, of its schedule. The
    /// most precise of the names that fit decides.
    pub(crate) fn renamed(&self, renames: Renames<'_>) -> Option<Self> {
        let suffix =
            [Self::CONDITION, Self::COMMANDS].into_iter().find(|it| self.name.ends_with(it));
        for suffix in std::iter::once("").chain(suffix) {
            let name = &self.name[..self.name.len() - suffix.len()];
            // In format 1 `name#2` may be any other system, so what is said of `name` leaves it out.
            let is_a_copy = !self.place.is_empty() || !suffix.is_empty();
            let own = Some(self.copy).filter(|_| suffix != Self::CONDITION);
            for copy in own.into_iter().chain(is_a_copy.then_some(1)) {
                for place in [&*self.place, self.module(), ""] {
                    if let Some(new) = renames(&written(name, place, copy)) {
                        return new.map(|new| self.moved_to(Self::parse(new), suffix, copy));
                    }
                }
            }
        }
        let schedule = Some(self.schedule()).filter(|it| !it.is_empty()).unwrap_or(UNNAMED);
        let Some(new) = renames(schedule) else { return Some(self.clone()) };
        let name =
            format!("{}{}", Some(new?).filter(|&it| it != UNNAMED).unwrap_or(""), self.system());
        Some(Self { name: name.into(), ..self.clone() })
    }

    /// `addressed` is the copy that the old name spoke of.
    fn moved_to(&self, new: Self, suffix: &str, addressed: u64) -> Self {
        let place = match (&*new.place, &self.place[self.module().len()..]) {
            ("", _) => self.place.clone(),
            (place, _) if place.contains(' ') => new.place.clone(),
            (module, rest) => format!("{module}{rest}").into(),
        };
        let copy = if addressed == self.copy { new.copy } else { self.copy };
        Self { name: format!("{}{suffix}", new.name).into(), place, copy }
    }
}

impl StateKey {
    /// What a saved key is now; `None` if it is discarded. `event` is the type that a reader reads.
    #[cfg(feature = "serde")]
    pub(crate) fn load(
        saved: &str,
        event: Option<&str>,
        catalog: &Catalog,
    ) -> Result<Option<Self>, LoadError> {
        let key = Self::parse(saved);
        let key = key.ok_or_else(|| corrupt(format!("`{saved}` is no key of a system's state")))?;
        Ok(key.renamed(event, &|name| catalog.renames.get(name).map(Option::as_deref)))
    }

    #[cfg(feature = "serde")]
    fn parse(text: &str) -> Option<Self> {
        let (system, part) = text.rsplit_once('/')?;
        let part = match part.split_once(' ')? {
            ("last", "run") => Part::LastRun,
            ("local", number) => Part::Local(number.parse().ok()?),
            ("reader", number) => Part::Reader(number.parse().ok()?),
            _ => return None,
        };
        Some(SystemKey::parse(system).with(part))
    }

    /// As [`SystemKey::renamed`]. `system/part` and, for a reader, `system/Event` discard this alone.
    pub(crate) fn renamed(&self, event: Option<&str>, renames: Renames<'_>) -> Option<Self> {
        let part = event.map_or_else(|| self.part.to_string(), str::to_owned);
        let own = |system: &str| renames(&format!("{system}/{part}")).filter(Option::is_none);
        self.system.renamed(&own)?;
        Some(self.system.renamed(renames)?.with(self.part))
    }
}

fn written(name: &str, place: &str, copy: u64) -> String {
    let at = if place.is_empty() { "" } else { "@" };
    match copy {
        1 => format!("{name}{at}{place}"),
        _ => format!("{name}{at}{place}#{copy}"),
    }
}

impl fmt::Display for SystemKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&written(&self.name, &self.place, self.copy))
    }
}

impl fmt::Display for StateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.system, self.part)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LastRun => f.write_str("last run"),
            Self::Local(number) => write!(f, "local {number}"),
            Self::Reader(number) => write!(f, "reader {number}"),
        }
    }
}
