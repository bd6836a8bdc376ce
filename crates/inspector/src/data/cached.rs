//! Reading a value only as often as a smooth frame rate allows.

use std::time::Duration;

use web_time::Instant;

/// What is read this quickly is read in every frame, and so follows even a change that no version tells of.
const CHEAP: Duration = Duration::from_micros(500);

/// Reading one value may take one part in so many of the time.
const PARTS: u32 = 10;

/// It differs after every tick, and after every change that the inspector makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Version {
    pub(crate) changes: u64,
    pub(crate) tick: u64,
    pub(crate) entities: usize,
}

pub(crate) struct Cached<Key, T>(Option<Entry<Key, T>>);

struct Entry<Key, T> {
    key: Key,
    value: T,
    version: Version,
    read_at: Instant,
    cost: Duration,
}

impl<Key, T> Default for Cached<Key, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: PartialEq, T> Cached<Key, T> {
    /// The value for `key`, which may be of an earlier version. A later frame is then asked for.
    pub(crate) fn get(
        &mut self,
        context: &egui::Context,
        (key, version): (Key, Version),
        read: impl FnOnce() -> T,
    ) -> &T {
        self.0.take_if(|entry| {
            let wait = (entry.cost * PARTS).saturating_sub(entry.read_at.elapsed());
            if entry.version != version {
                context.request_repaint_after(wait);
            }
            entry.key != key || entry.cost < CHEAP || entry.version != version && wait.is_zero()
        });
        let entry = self.0.get_or_insert_with(|| {
            let (started, value) = (Instant::now(), read());
            Entry { key, value, version, read_at: Instant::now(), cost: started.elapsed() }
        });
        &entry.value
    }
}
