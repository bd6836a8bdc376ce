//! Random schedules of senders and readers, against a list that forgets nothing.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng::prelude::*;

use crate::support::{Log, Token};

#[derive(Event)]
struct Numbered(Token);

#[derive(Clone, Copy, Debug)]
enum Role {
    Sender { count: u32 },
    Reader { limit: usize },
}

#[derive(Clone, Copy, Debug)]
struct Member {
    role: Role,
    period: u64,
}

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// One run of a reader: its name, the events that it got, and how many it has missed so far.
type Reading = (&'static str, Vec<u32>, u64);

/// What can be seen of one tick.
#[derive(Debug, Default, PartialEq)]
struct Outcome {
    overflows: Vec<(&'static str, u64)>,
    dropped: Vec<u32>,
    readings: Vec<Reading>,
}

struct Model {
    /// For each event, the last tick that had begun when it was sent.
    sent_in: Vec<u64>,
    next: [usize; NAMES.len()],
    missed: [u64; NAMES.len()],
    dropped: usize,
}

impl Model {
    fn send(&mut self, tick: u64, count: u32) {
        self.sent_in.extend((0..count).map(|_| tick));
    }

    fn tick(&mut self, tick: u64, members: &[Member], backlog: usize) -> Outcome {
        let mut outcome = Outcome::default();
        let expired = self.sent_in.iter().filter(|&&sent| sent + 1 < tick).count();
        let mut needed_from = expired;
        for (index, member) in members.iter().enumerate() {
            if let Role::Reader { .. } = member.role {
                let lost = expired.saturating_sub(self.next[index] + backlog);
                self.next[index] += lost;
                self.missed[index] += lost as u64;
                outcome.overflows.extend((lost > 0).then_some((NAMES[index], lost as u64)));
                needed_from = needed_from.min(self.next[index]);
            }
        }
        outcome.dropped.extend(self.dropped as u32..needed_from as u32);
        self.dropped = needed_from;

        for (index, member) in members.iter().enumerate() {
            match member.role {
                _ if !(tick - 1).is_multiple_of(member.period) => {}
                Role::Sender { count } => self.send(tick, count),
                Role::Reader { limit } => {
                    let unread = self.next[index] as u32..self.sent_in.len() as u32;
                    let read = Vec::from_iter(unread.take(limit));
                    self.next[index] += read.len();
                    outcome.readings.push((NAMES[index], read, self.missed[index]));
                }
            }
        }
        outcome
    }
}

/// Numbers the events in the order of sending.
#[derive(Resource)]
struct Press {
    printed: u32,
    drops: Log<u32>,
}

impl Press {
    fn print(&mut self) -> Numbered {
        self.printed += 1;
        Numbered(Token(self.printed - 1, self.drops.clone()))
    }
}

fn schedule_of(members: &[Member], readings: &Log<Reading>) -> Schedule {
    members.iter().zip(NAMES).fold(Schedule::new(), |schedule, (member, name)| {
        let readings = readings.clone();
        let system = match member.role {
            Role::Sender { count } => {
                (move |mut press: ResMut<Press>, mut events: EventWriter<Numbered>| {
                    (0..count).for_each(|_| _ = events.send(press.print()));
                })
                .named(name)
            }
            Role::Reader { limit } => (move |mut events: EventReader<Numbered>| {
                let read = events.at_most(limit).read().map(|event| event.0.0).collect();
                readings.push((name, read, events.missed()));
            })
            .named(name),
        };
        schedule.add(system.run_if(every(member.period)))
    })
}

/// `from_owner` says how many events the owner sends before each tick.
fn check(members: &[Member], backlog: usize, from_owner: &[u32]) {
    let (drops, readings) = (Log::new(), Log::new());
    let mut world = World::new();
    world.insert_resource(Press { printed: 0, drops: drops.clone() });
    world.set_event_backlog::<Numbered>(backlog);
    let mut schedule = schedule_of(members, &readings);
    let mut model = Model { sent_in: Vec::new(), next: [0; _], missed: [0; _], dropped: 0 };

    for &count in from_owner {
        model.send(world.current_tick(), count);
        for _ in 0..count {
            let event = world.resource_mut::<Press>().print();
            world.outbox().send(event);
        }
        let report = schedule.tick(&mut world);
        let mut actual = Outcome {
            overflows: report.overflows.iter().map(|it| (it.reader, it.missed)).collect(),
            dropped: drops.take(),
            readings: readings.take(),
        };
        // Readers may overlap, and so write to the log in any order.
        actual.readings.sort();
        assert_eq!(actual, model.tick(report.tick, members, backlog), "tick {}", report.tick);
    }
    drop(world);
    assert_eq!(drops.take(), Vec::from_iter(model.dropped as u32..model.sent_in.len() as u32));
}

fn member() -> impl Strategy<Value = Member> {
    let role = prop_oneof![
        (0..6u32).prop_map(|count| Role::Sender { count }),
        prop_oneof![0..5usize, Just(usize::MAX)].prop_map(|limit| Role::Reader { limit }),
    ];
    (role, prop_oneof![Just(1), 2..12u64]).prop_map(|(role, period)| Member { role, period })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0x7468_726f_6e67),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn readers_of_any_period_and_limit_get_what_the_model_says(
        members in vec(member(), 1..=NAMES.len()),
        backlog in prop_oneof![0..20usize, Just(1000)],
        from_owner in vec(prop_oneof![Just(0), 0..8u32], 1..40),
    ) {
        check(&members, backlog, &from_owner);
    }
}
