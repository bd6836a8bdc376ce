//! Finding the tick and the system that last changed a value.
//!
//! Nothing is logged while a game plays. Instead the stretches between checkpoints are replayed, the
//! latest first, until one holds a change. That tick is then run once more, with a look at the value
//! after each system.

use std::fmt;
use std::sync::mpsc;

use throng::{DynamicValue, JournalEntry, StructuralChange, TickPart, World};

use super::timeline::Timeline;
use crate::data::{Address, Holder};
use crate::subject::Subject;
use crate::text::{abridged, count, short_name};

/// `None` while there is no such value.
type Value = Option<DynamicValue>;

pub(super) struct Trace {
    address: Address,
    /// The tick at which it was asked for, and the value there.
    pub(super) home: u64,
    present: Value,
    phase: Phase,
}

enum Phase {
    /// The value has not changed since the end of this tick.
    Rewinding(u64),
    Scanning {
        from: u64,
        to: u64,
        latest: Value,
        changed_in: Option<u64>,
    },
    /// On the way to the tick before this one, in which the value changed.
    Pinpointing(u64),
}

pub(crate) struct Finding {
    address: Address,
    verdict: Verdict,
}

enum Verdict {
    Changed {
        tick: u64,
        cause: String,
        values: [Value; 2],
    },
    UnchangedSince(u64),
    /// A replay of these ticks ends with another value than the game had.
    Unrecorded(u64, u64),
}

impl Trace {
    pub(super) fn new(address: Address, world: &World) -> Self {
        let (home, present) = (world.current_tick(), address.read(world));
        Self { address, home, present, phase: Phase::Rewinding(home) }
    }

    /// Does one restore or one tick. It leaves the game wherever it finds the answer.
    pub(super) fn go_on(
        &mut self,
        timeline: &mut Timeline,
        subject: &mut dyn Subject,
    ) -> Result<Option<Finding>, String> {
        let (address, earliest) = (&self.address, *timeline.history().start());
        let found = |verdict| Ok(Some(Finding { address: address.clone(), verdict }));
        match &mut self.phase {
            &mut Phase::Rewinding(to) => {
                timeline.go_before(subject, to)?;
                let (from, before) = (timeline.now(), address.read(subject.world()));
                timeline.repeat_edits(subject);
                let latest = address.read(subject.world());
                if from == to && latest == self.present && before != latest {
                    let (cause, values) = (EDIT.to_owned(), [before, latest]);
                    return found(Verdict::Changed { tick: from, cause, values });
                } else if from == to && latest == self.present {
                    return found(Verdict::UnchangedSince(earliest));
                }
                self.phase = Phase::Scanning { from, to, latest, changed_in: None };
            }
            Phase::Scanning { to, latest, changed_in, .. } if timeline.now() < *to => {
                timeline.tick(subject, &mut || None)?;
                timeline.repeat_edits(subject);
                let value = address.read(subject.world());
                if value != *latest {
                    (*latest, *changed_in) = (value, Some(timeline.now()));
                }
            }
            Phase::Scanning { from, to, latest, .. } if *latest != self.present => {
                return found(Verdict::Unrecorded(*from, *to));
            }
            Phase::Scanning { from, changed_in, .. } => {
                self.phase = changed_in.map_or(Phase::Rewinding(*from), Phase::Pinpointing);
            }
            &mut Phase::Pinpointing(tick) if timeline.now() + 1 != tick => {
                timeline.approach(subject, tick - 1, &mut || None)?;
            }
            Phase::Pinpointing(_) => return found(pinpoint(address, timeline, subject)?),
        }
        Ok(None)
    }
}

const EDIT: &str = "an edit at its end";

fn pinpoint(
    address: &Address,
    timeline: &mut Timeline,
    subject: &mut dyn Subject,
) -> Result<Verdict, String> {
    let (before, (log, looks), watched) =
        (address.read(subject.world()), mpsc::channel(), address.clone());
    subject.schedule_mut().set_probe(move |part, world| {
        _ = log.send((describe(part, &watched, world), watched.read(world)));
    });
    let outcome = timeline.tick(subject, &mut || None);
    subject.schedule_mut().remove_probe();
    outcome?;

    let mut looks = Vec::from_iter([(String::new(), before)].into_iter().chain(looks.try_iter()));
    looks.push(("the game's code after its schedule".to_owned(), address.read(subject.world())));
    timeline.repeat_edits(subject);
    looks.push((EDIT.to_owned(), address.read(subject.world())));
    let tick = timeline.now();
    Ok(match looks.array_windows().rfind(|[earlier, later]| earlier.1 != later.1) {
        Some([(_, old), (cause, new)]) => {
            Verdict::Changed { tick, cause: cause.clone(), values: [old.clone(), new.clone()] }
        }
        None => Verdict::Unrecorded(tick - 1, tick),
    })
}

fn describe(part: TickPart, address: &Address, world: &World) -> String {
    match part {
        TickPart::System(name) => format!("the system `{}`", short_name(name)),
        TickPart::SyncPoint => {
            let own = world.journal().filter(|it| Some(it.entity) == address.entity());
            let is_of_pair = matches!(address.holder, Holder::Pair(..));
            let could_be_cause = |it: &&JournalEntry| match it.change {
                StructuralChange::Relate | StructuralChange::Unrelate => is_of_pair,
                StructuralChange::Insert | StructuralChange::Remove => !is_of_pair,
                _ => true,
            };
            let commands =
                own.filter(could_be_cause).filter(|it| it.origin.system.is_some()).map(|it| {
                    let what = match (it.change, it.bundle) {
                        (StructuralChange::Spawn, _) | (_, None) => format!("{:?}", it.change),
                        (change, Some(bundle)) => format!("{change:?} {}", short_name(bundle)),
                    };
                    let system = short_name(it.origin.system.unwrap_or_default());
                    format!("; {what} by `{system}` at {}", it.origin.location)
                });
            let mut commands = Vec::from_iter(commands);
            commands.dedup();
            format!("the sync point{}", commands[..commands.len().min(4)].concat())
        }
        _ => "an input, or the game's code before its schedule".to_owned(),
    }
}

impl Finding {
    /// That of the change, if one was found.
    pub(crate) fn tick(&self) -> Option<u64> {
        if let Verdict::Changed { tick, .. } = self.verdict { Some(tick) } else { None }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.address)?;
        match &self.verdict {
            Verdict::Changed { tick, cause, values } => {
                let [old, new] = values
                    .each_ref()
                    .map(|it| it.as_ref().map_or("nothing".into(), |it| abridged(it, 60)));
                write!(f, "went from {old} to {new} in tick {}, by {cause}.", count(tick))
            }
            Verdict::UnchangedSince(tick) => {
                write!(f, "has not changed since tick {}, the earliest that is kept.", count(tick))
            }
            Verdict::Unrecorded(from, to) => write!(
                f,
                "is different in a replay of ticks {from} to {to}. The game changed the world there \
                 without telling the inspector, or is not deterministic."
            ),
        }
    }
}
