//! The numbers by which a game tells its kinds of agent, needs, animations and actions apart.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An agent's type, which decides its [domain](crate::Rules::kind). The library gives none of them
/// any behaviour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentKind(u8);

impl AgentKind {
    /// A student.
    pub const STUDENT: Self = Self(0);
    /// A teacher.
    pub const TEACHER: Self = Self(1);
    /// A janitor.
    pub const JANITOR: Self = Self(2);

    /// A game's own kind number `number`. Panics from 240 on.
    pub const fn custom(number: u8) -> Self {
        Self(number.checked_add(16).expect("a game has at most 240 kinds of agent"))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// As a game writes it, since errors quote this.
impl fmt::Debug for AgentKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::STUDENT => formatter.write_str("AgentKind::STUDENT"),
            Self::TEACHER => formatter.write_str("AgentKind::TEACHER"),
            Self::JANITOR => formatter.write_str("AgentKind::JANITOR"),
            Self(number) => write!(formatter, "AgentKind::custom({})", number.wrapping_sub(16)),
        }
    }
}

/// A set of kinds of agent.
///
/// ```
/// use npc_sim::{AgentKind, AgentKinds};
///
/// const BIRD: AgentKind = AgentKind::custom(0);
/// assert!(AgentKinds::NONE.with(BIRD).contains(BIRD));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AgentKinds([u64; 4]);

impl AgentKinds {
    /// No kind.
    pub const NONE: Self = Self([0; 4]);
    /// Every kind.
    pub const ALL: Self = Self([u64::MAX; 4]);

    /// These kinds and `kind`.
    #[must_use]
    pub const fn with(mut self, kind: AgentKind) -> Self {
        self.0[kind.0 as usize / 64] |= 1 << (kind.0 % 64);
        self
    }

    /// Whether `kind` is one of them.
    pub const fn contains(self, kind: AgentKind) -> bool {
        self.0[kind.0 as usize / 64] >> (kind.0 % 64) & 1 == 1
    }
}

/// A level from 0 to [`Need::FULL`] that falls with time until an action restores it.
///
/// ```
/// const FOOD: npc_sim::Need = npc_sim::Need::new(0);
/// assert_ne!(FOOD, npc_sim::Need::new(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Need(u8);

impl Need {
    /// The level of a need that is wholly met.
    pub const FULL: u16 = 10_000;

    /// How many needs a game can have.
    pub const COUNT: usize = 8;

    /// A game's need number `number`. Panics from [`Need::COUNT`] on.
    pub const fn new(number: u8) -> Self {
        assert!((number as usize) < Self::COUNT, "a game has at most 8 needs, numbered from 0");
        Self(number)
    }

    pub(crate) fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|index| Self(index as u8))
    }

    /// In range even if the need came from a faulty save.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// What an agent is seen to do. The [`Rules`](crate::Rules) name a game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Animation(u8);

impl Animation {
    /// Standing, which includes waiting for a path.
    pub const IDLE: Self = Self(0);
    /// Walking.
    pub const WALK: Self = Self(1);
    /// Running.
    pub const RUN: Self = Self(2);
    /// Sitting.
    pub const SIT: Self = Self(3);
    /// Talking while standing.
    pub const TALK: Self = Self(4);
    /// Using an object.
    pub const USE: Self = Self(5);

    pub(crate) const BUILT_IN: [(Self, &str); 6] = [
        (Self::IDLE, "idle"),
        (Self::WALK, "walk"),
        (Self::RUN, "run"),
        (Self::SIT, "sit"),
        (Self::TALK, "talk"),
        (Self::USE, "use"),
    ];

    /// A game's own state number `number`. Panics from 240 on.
    pub const fn custom(number: u8) -> Self {
        Self(number.checked_add(16).expect("a game has at most 240 animation states"))
    }

    /// A number for a table of clips: ours count from 0 in the order above, a game's from 16.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Stands for an [`Action`](crate::Action)'s name. [`Rules::action_name`](crate::Rules::action_name) gives it back.
///
/// ```
/// use npc_sim::ActionKind;
///
/// assert_eq!(ActionKind::named("sit"), ActionKind::SIT);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActionKind(u32);

impl ActionKind {
    /// That of [`GoTo`](crate::GoTo).
    pub const GO_TO: Self = Self::named("go to");
    /// That of [`HandleItem`](crate::HandleItem).
    pub const HANDLE_ITEM: Self = Self::named("handle an item");
    /// That of [`Idle`](crate::Idle).
    pub const IDLE: Self = Self::named("idle");
    /// That of [`Reserve`](crate::Reserve).
    pub const RESERVE: Self = Self::named("reserve a site");
    /// That of [`Sit`](crate::Sit).
    pub const SIT: Self = Self::named("sit");
    /// That of [`Talk`](crate::Talk).
    pub const TALK: Self = Self::named("talk");
    /// That of [`UseObject`](crate::UseObject).
    pub const USE_OBJECT: Self = Self::named("use");
    /// That of [`Work`](crate::Work).
    pub const WORK: Self = Self::named("work on a job");

    /// That of the action with this [name](crate::Action::NAME).
    pub const fn named(name: &str) -> Self {
        // FNV-1a. Saves hold the result, so it must never change.
        let (mut hash, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
        while let [byte, later @ ..] = rest {
            (hash, rest) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), later);
        }
        Self(hash)
    }

    /// The name under which saves hold the payloads of `action`.
    pub(crate) fn component_name(action: &str) -> String {
        format!("npc.Action<{action}>")
    }

    /// Undoes `component_name`.
    pub(crate) fn name_in(component: &str) -> Option<&str> {
        component.strip_prefix("npc.Action<")?.strip_suffix('>')
    }
}
