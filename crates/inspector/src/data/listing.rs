//! The entities that match a search. Their values are looked at a few in each frame.

use std::time::Duration;

use throng::Entity;
use web_time::Instant;

use super::cached::Version;
use super::search::Search;
use super::source::Source;

/// Values are read for a third of a frame's time, within these bounds.
const TIME_PER_FRAME: [Duration; 2] = [Duration::from_millis(4), Duration::from_millis(25)];

/// A list that changed in every tick could not be clicked.
const RENEWAL_PERIOD: Duration = Duration::from_millis(400);

/// A longer list stays in the order of its rows.
const MOST_SORTED: usize = 20_000;

#[derive(Default)]
pub(crate) struct Listing {
    /// What the entities are for.
    text: Option<String>,
    /// That at which the latest pass began, and when it ended.
    version: Version,
    ended_at: Option<Instant>,
    pass: Option<Pass>,
    pub(crate) entities: Vec<Entity>,
    pub(crate) error: Option<String>,
}

struct Pass {
    search: Search,
    candidates: Vec<Entity>,
    checked: usize,
    found: Vec<Entity>,
    /// Why the first candidate that could not be compared was left out, until another can.
    error: Option<String>,
    has_compared: bool,
}

impl Listing {
    /// Does a frame's work. Returns whether there is more to do.
    pub(crate) fn update(
        &mut self,
        source: Source<'_>,
        text: &str,
        (version, frame): (Version, Duration),
    ) -> bool {
        if self.text.as_deref() != Some(text) {
            *self = Self { text: Some(text.to_owned()), ..Self::default() };
            self.begin(source, text, version);
        } else if self.pass.is_none()
            && self.version != version
            && self.ended_at.is_none_or(|it| it.elapsed() >= RENEWAL_PERIOD)
        {
            self.begin(source, text, version);
        }
        if let Some(pass) = &mut self.pass {
            pass.go_on(source, (frame / 3).clamp(TIME_PER_FRAME[0], TIME_PER_FRAME[1]));
            if self.ended_at.is_none() {
                self.entities.extend(&pass.found[self.entities.len()..]);
            }
        }
        if let Some(pass) = self.pass.take_if(|pass| pass.checked == pass.candidates.len()) {
            self.end(pass.found, pass.error.filter(|_| !pass.has_compared));
        }
        self.pass.is_some() || self.version != version
    }

    /// The share of the candidates that is done, during the first pass for a text.
    pub(crate) fn progress(&self) -> Option<f32> {
        let pass = self.pass.as_ref().filter(|_| self.ended_at.is_none())?;
        Some(pass.checked as f32 / pass.candidates.len() as f32)
    }

    fn begin(&mut self, source: Source<'_>, text: &str, version: Version) {
        self.version = version;
        let mut components =
            Vec::from_iter(source.archetypes().into_iter().flat_map(|it| it.components));
        components.sort_unstable();
        components.dedup();
        match Search::parse(text, &components) {
            Ok(search) if search.reads_values() => {
                let (candidates, found) = (search.candidates(source), Vec::new());
                self.pass = Some(Pass {
                    search,
                    candidates,
                    checked: 0,
                    found,
                    error: None,
                    has_compared: false,
                });
            }
            Ok(search) => self.end(search.candidates(source), None),
            Err(error) => self.end(Vec::new(), Some(error)),
        }
    }

    fn end(&mut self, mut entities: Vec<Entity>, error: Option<String>) {
        if entities.len() <= MOST_SORTED {
            entities.sort_unstable();
        }
        (self.entities, self.error, self.ended_at) = (entities, error, Some(Instant::now()));
    }
}

impl Pass {
    fn go_on(&mut self, source: Source<'_>, time: Duration) {
        let started = Instant::now();
        for some in self.candidates[self.checked..].chunks(32) {
            for &entity in some {
                match self.search.admits(source, entity) {
                    Ok(is_match) => {
                        self.found.extend(is_match.then_some(entity));
                        self.has_compared = true;
                    }
                    Err(error) => _ = self.error.get_or_insert(error),
                }
            }
            self.checked += some.len();
            if started.elapsed() >= time {
                break;
            }
        }
    }
}
