//! Events, and the envelopes in which they are sent.

use std::collections::VecDeque;
use std::ops::Deref;

use super::descriptor::DescriptorOf;
use crate::Entity;
use crate::parallel::lane_list::Blank;

/// A message between systems. Derive it for any `Send + Sync + 'static` type; `#[event(...)]` takes
/// `name`, `version` and `transient`, as for a [`Component`](crate::Component).
///
/// Every reader gets every event once, in the order of sending: later systems in the same tick,
/// earlier ones in the next. An event is kept until the tick after its own has ended, and beyond
/// that for readers that lag, up to a [cap](crate::World::set_event_backlog). A reader is told
/// how many it has [missed](crate::EventReader::missed).
///
/// Expiry counts the ticks of all schedules. A reader is known from its schedule's first tick, or
/// from `Schedule::prepare`. The tick's report lists lost events in `overflows`, and readers that
/// have stopped in `stalled`.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Health(u8);
/// #[derive(Event)]
/// struct Hit(u8);
///
/// fn take_hits(mut hits: EventReader<Hit>, mut targets: Query<&mut Health>) {
///     hits.par_deliver(&mut targets, |health, hit| health.0 -= hit.0);
/// }
///
/// let mut world = World::new();
/// let [knight, squire] = [world.spawn(Health(9)), world.spawn(Health(9))];
/// world.outbox().send_to(knight, Hit(3));
/// world.outbox().send(Hit(1));
/// Schedule::new().add(take_hits).tick(&mut world);
///
/// assert_eq!(world.get::<Health>(knight).unwrap().0, 5);
/// assert_eq!(world.get::<Health>(squire).unwrap().0, 8);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "add `#[derive(Event)]`"
)]
pub trait Event: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTOR: DescriptorOf<Self>;
    /// False for the additions or removals of a component that does not track them.
    #[doc(hidden)]
    const IS_SENT: bool = true;

    /// True for an event that the simulation must not read.
    #[doc(hidden)]
    const IS_EXTERNAL: bool = false;

    /// Stops the build, at the component's derive, unless the event is ever sent.
    #[doc(hidden)]
    fn require_sent() {}
}

/// An event with its address. It dereferences to the event.
#[derive(Debug)]
pub struct Envelope<E> {
    pub(crate) event: E,
    pub(crate) header: Header,
}

#[derive(Clone, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Header {
    audience: Audience,
    subject: Option<Entity>,
    object: Option<Entity>,
}

#[derive(Clone, Debug, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Audience {
    Everyone,
    One(Entity),
    /// Boxed twice, so that it makes no envelope larger.
    Group(Box<Box<[Entity]>>),
}

impl<E> Envelope<E> {
    /// The entities that it is addressed to; `None` if it is for everyone.
    #[inline]
    pub fn recipients(&self) -> Option<&[Entity]> {
        match &self.header.audience {
            Audience::Everyone => None,
            Audience::One(entity) => Some(std::slice::from_ref(entity)),
            Audience::Group(entities) => Some(entities),
        }
    }

    /// Who acted, if the sender said so.
    pub fn subject(&self) -> Option<Entity> {
        self.header.subject
    }

    /// Who or what was acted on, if the sender said so.
    pub fn object(&self) -> Option<Entity> {
        self.header.object
    }

    /// Says who acted.
    pub fn with_subject(&mut self, subject: Entity) -> &mut Self {
        self.header.subject = Some(subject);
        self
    }

    /// Says who or what was acted on.
    pub fn with_object(&mut self, object: Entity) -> &mut Self {
        self.header.object = Some(object);
        self
    }
}

impl<E> Deref for Envelope<E> {
    type Target = E;

    #[inline]
    fn deref(&self) -> &E {
        &self.event
    }
}

/// Where a system sends events: what an event writer and its lanes dereference to.
pub struct Outbox<E>(pub(crate) VecDeque<Envelope<E>>);

impl<E> Blank for Outbox<E> {
    fn blank() -> Self {
        Self(VecDeque::new())
    }
}

impl<E> Outbox<E> {
    /// Sends an event to everyone.
    #[inline]
    pub fn send(&mut self, event: E) -> &mut Envelope<E> {
        self.push(Audience::Everyone, event)
    }

    /// Sends an event to one entity.
    #[inline]
    pub fn send_to(&mut self, recipient: Entity, event: E) -> &mut Envelope<E> {
        self.push(Audience::One(recipient), event)
    }

    /// Sends one event to a group, such as a `&Query<Entity, _>`. The members are those at the time
    /// of sending, and their list is allocated.
    pub fn send_to_group(
        &mut self,
        members: impl IntoIterator<Item = Entity>,
        event: E,
    ) -> &mut Envelope<E> {
        self.push(Audience::Group(Box::new(members.into_iter().collect())), event)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn push(&mut self, audience: Audience, event: E) -> &mut Envelope<E> {
        let header = Header { audience, subject: None, object: None };
        self.0.push_back_mut(Envelope { event, header })
    }
}

/// Where the world's owner sends events; see [`World::outbox`](crate::World::outbox).
///
/// It stands before the world's own queue, which a `&mut Outbox` would allow to be swapped out.
#[must_use = "nothing is sent until one of its methods is called"]
pub struct WorldOutbox<'w, E>(pub(crate) &'w mut Outbox<E>);

impl<'w, E> WorldOutbox<'w, E> {
    /// As [`Outbox::send`].
    pub fn send(self, event: E) -> &'w mut Envelope<E> {
        self.0.send(event)
    }

    /// As [`Outbox::send_to`].
    pub fn send_to(self, recipient: Entity, event: E) -> &'w mut Envelope<E> {
        self.0.send_to(recipient, event)
    }

    /// As [`Outbox::send_to_group`].
    pub fn send_to_group(
        self,
        members: impl IntoIterator<Item = Entity>,
        event: E,
    ) -> &'w mut Envelope<E> {
        self.0.send_to_group(members, event)
    }
}
