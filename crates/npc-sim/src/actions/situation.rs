//! What a game's sensors, operators and actions can see.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use throng_nav::Quadtree;

use super::role::{Cast, Role};
use crate::agents::{Decay, Directory, NeedRates, Needs, OnMap, Position, SocialZones};
use crate::intents::{Body, Slots};
use crate::items::Items;
use crate::jobs::Board;
use crate::map::{Keyring, OpenDoors, Terrain};
use crate::movement::Stride;
use crate::prelude::*;
use crate::sites::{Claims, Queues, Refusal, Reservations, Site, SiteChoice, SiteSelector, Sites};

/// The world as one agent sees it in one tick. It is read-only, so agents are handled in parallel.
#[derive(derive_more::Debug)]
#[debug("Situation {{ agent: {}, tick: {}, .. }}", self.me().id(), self.tick())]
pub struct Situation<'a, G: Game> {
    pub(crate) agent: Entity,
    pub(crate) context: &'a Context<'a, G>,
    /// Tells the random numbers of one callback from those of the agent's others in this tick.
    pub(crate) purpose: u64,
    /// Whether the callback has looked at something that changes with no call by the game. This and
    /// the next tell what an operator that declines is waiting for.
    pub(crate) has_seen_change: AtomicBool,
    /// The first choice for which `free_site` found all taken, with the nearest site.
    pub(crate) found_full: OnceLock<(SiteChoice, SiteId)>,
    pub(super) cast: Option<&'a Cast<'a>>,
}

impl<'a, G: Game> Situation<'a, G> {
    /// The agent itself.
    #[inline]
    pub fn me(&self) -> Person<'a> {
        if self.context.decay.has_needs() {
            self.note_change();
        }
        self.context.person(self.agent).expect("callbacks run only for living agents")
    }

    /// Another agent, if it exists and is on the map.
    pub fn other(&self, id: Uuid) -> Option<Person<'a>> {
        self.note_change();
        self.context.on_map(self.context.directory.entity_of(id).ok()?)
    }

    /// The agent who plays `role`. Panics unless this is the situation of a joint action with that
    /// [role](crate::Action::ROLES).
    #[track_caller]
    pub fn partner(&self, role: Role) -> Person<'a> {
        let partner = self.context.person(Cast::member(self.cast, role).agent);
        partner.expect("a joint action ends when one of its agents is gone")
    }

    /// The others in the agent's social zone, in a fixed order. Their places are those of the
    /// latest update, at most a [sensing period](Settings::sensing_period) ago.
    pub fn neighbours(&self) -> impl Iterator<Item = Person<'a>> + use<'a, G> {
        self.note_change();
        let (me, context, agent) = (self.me(), self.context, self.agent);
        let near = context.zones.around(me.cell(), me.profile.social_radius);
        near.filter(move |&other| other != agent).filter_map(|other| context.on_map(other))
    }

    /// The global facts.
    pub fn globals(&self) -> &'a G::Globals {
        self.context.globals
    }

    /// The map.
    pub fn map(&self) -> &'a NavMap {
        &self.context.terrain.0
    }

    /// A site, if it exists.
    pub fn site(&self, id: SiteId) -> Option<&'a Site> {
        self.context.sites.get(id).ok()
    }

    /// How many claims a site has, counting reservations and room that is kept for the next in its queue.
    pub fn claims_on(&self, id: SiteId) -> u32 {
        self.note_change();
        self.site(id).map_or(0, |_| self.context.claims.on(id))
    }

    /// How many agents wait in a site's queue. One that would take any site nearby counts at the
    /// nearest. One that would take any in a place counts at each of them, and at the place.
    pub fn queue_length(&self, id: SiteId) -> u32 {
        self.note_change();
        self.site(id).map_or(0, |site| self.context.queues.tickets.queue_length(id, site))
    }

    /// The site that a claim by the agent would get as things stand. It claims nothing, so another
    /// agent may take it first.
    ///
    /// An operator that finds all of them taken, and so declines, puts its task in their queue.
    pub fn free_site(&self, choice: impl Into<SiteChoice>) -> Option<SiteId> {
        let (choice, Context { sites, claims, queues, reservations, .. }) =
            (choice.into(), self.context);
        let me = self.me();
        let selector =
            SiteSelector { from: me.cell(), map: self.map().view(me.keys()), sites, claims };
        let kept = selector.kept_for(self.agent, choice, (reservations, queues));
        kept.or_else(|| match selector.choose(choice, &mut 0) {
            Ok(site_cell) => Some(site_cell.site),
            Err(Refusal::Failed(_)) => None,
            Err(Refusal::Full(site)) => {
                self.note_change();
                self.found_full.get_or_init(|| (choice, site));
                None
            }
        })
    }

    /// The number of this tick; the first is 1.
    pub fn tick(&self) -> u64 {
        self.note_change();
        self.context.clock.tick
    }

    /// Simulated time since the start.
    pub fn time(&self) -> Duration {
        self.note_change();
        Duration::from_millis(self.context.clock.now())
    }

    /// Simulated time since the tick before, in whole milliseconds that add up exactly.
    pub fn elapsed(&self) -> Duration {
        self.context.clock.step()
    }

    /// This callback's random numbers for this agent and tick. A second call starts them again.
    #[inline]
    pub fn random(&self) -> Random {
        self.context.random(self.agent, self.purpose)
    }

    #[inline]
    pub(crate) fn note_change(&self) {
        self.has_seen_change.store(true, Relaxed);
    }
}

/// What can be seen of an agent from a [`Situation`].
#[derive(Clone, Copy, Debug)]
pub struct Person<'a> {
    id: &'a AgentId,
    profile: &'a Profile,
    position: &'a Position,
    stride: &'a Stride,
    needs: (&'a Needs, Option<&'a NeedRates>),
    body: &'a Body,
    keyring: Option<&'a Keyring>,
    pub(crate) is_on_map: bool,
    time: (&'a Clock, &'a Decay),
}

impl Person<'_> {
    /// Its id.
    pub fn id(&self) -> Uuid {
        self.id.0
    }

    /// Its type.
    pub fn kind(&self) -> AgentKind {
        self.profile.kind
    }

    /// Its gender.
    pub fn gender(&self) -> Gender {
        self.profile.gender
    }

    /// Its age group.
    pub fn age_group(&self) -> AgeGroup {
        self.profile.age_group
    }

    /// Its age in ticks.
    pub fn age(&self) -> u64 {
        self.time.0.tick.wrapping_sub(self.profile.born)
    }

    /// The cell that it reached last.
    #[inline]
    pub fn cell(&self) -> Cell {
        self.position.0
    }

    /// The keys that it holds. [`NavMap::view`] gives the map as they show it.
    pub fn keys(&self) -> Keys {
        Keyring::keys_of(self.keyring)
    }

    /// Where it walks or looks.
    pub fn facing(&self) -> Direction {
        self.stride.direction
    }

    /// The level of a need, from 0 to [`Need::FULL`]. Panics if the rules lack the need.
    #[track_caller]
    pub fn need(&self, need: Need) -> u16 {
        self.time.1.require(need);
        self.needs.0.level(need, &self.time.1.at(self.needs.1), self.time.0.now())
    }

    /// Whether a request with this priority would get these slots from it at once. That is what a
    /// partner in a talk or a joint action needs.
    pub fn is_free(&self, slots: Slots, priority: Priority) -> bool {
        self.body.is_free(slots, priority, |_| false)
    }

    /// Whether it is in a conversation, or on its way to one.
    pub fn is_talking(&self) -> bool {
        self.body.entries().iter().any(|entry| entry.has_partner() && entry.is_active())
    }
}

type PersonData = (
    &'static AgentId,
    &'static Profile,
    (Entity, &'static Position, &'static Stride),
    (Option<&'static Needs>, Option<&'static NeedRates>),
    (&'static Body, Option<&'static Keyring>),
    Option<&'static OnMap>,
);

/// Hides a query's lifetime, which would otherwise become a parameter of `Situation`.
trait People: Sync {
    fn get(&self, agent: Entity) -> Option<<PersonData as throng::QueryData>::Item<'_>>;

    fn positions(&self) -> Quadtree<Entity>;
}

impl People for Query<'_, PersonData> {
    #[inline]
    fn get(&self, agent: Entity) -> Option<<PersonData as throng::QueryData>::Item<'_>> {
        Query::get(self, agent).ok()
    }

    fn positions(&self) -> Quadtree<Entity> {
        let mut tree = Quadtree::new();
        let on_map = self.iter().filter(|(.., on_map)| on_map.is_some());
        tree.rebuild(on_map.map(|(_, _, (agent, position, _), ..)| (position.0, agent)));
        tree
    }
}

/// The parameters of a system that calls the game's code.
pub(crate) type ContextParam<'w, G> = (
    Query<'w, PersonData>,
    (Res<'w, Decay>, Res<'w, Globals<G>>, Res<'w, Settings>, Res<'w, Clock>),
    (Res<'w, Terrain>, Res<'w, Sites>, Res<'w, Claims>, Res<'w, Queues>, Res<'w, Reservations>),
    (Res<'w, Directory>, Res<'w, SocialZones>, Res<'w, Items>, Res<'w, Board>, Res<'w, OpenDoors>),
);

/// What all situations of one pass share.
pub(crate) struct Context<'a, G: Game> {
    people: &'a dyn People,
    positions: OnceLock<Quadtree<Entity>>,
    pub(crate) decay: &'a Decay,
    globals: &'a G::Globals,
    pub(crate) settings: &'a Settings,
    pub(crate) clock: &'a Clock,
    pub(crate) terrain: &'a Terrain,
    pub(super) doors: &'a OpenDoors,
    pub(crate) sites: &'a Sites,
    claims: &'a Claims,
    queues: &'a Queues,
    reservations: &'a Reservations,
    pub(crate) directory: &'a Directory,
    zones: &'a SocialZones,
    pub(crate) items: &'a Items,
    pub(crate) board: &'a Board,
}

impl<'a, G: Game> Context<'a, G> {
    pub(crate) fn new(parameters: &'a ContextParam<'_, G>) -> Self {
        let (people, (decay, globals, settings, clock), map, others) = parameters;
        let (directory, zones, items, board, doors) = others;
        let (terrain, sites, claims, queues, reservations) = map;
        Self {
            people,
            positions: OnceLock::new(),
            decay,
            globals: &globals.0,
            settings,
            clock,
            terrain,
            doors,
            sites,
            claims,
            queues,
            reservations,
            directory,
            zones,
            items,
            board,
        }
    }

    #[inline]
    pub(crate) fn of(&'a self, agent: Entity, purpose: Purpose) -> Situation<'a, G> {
        let (has_seen_change, found_full) = Default::default();
        let purpose = purpose.key();
        Situation { agent, context: self, purpose, has_seen_change, found_full, cast: None }
    }

    #[inline]
    pub(crate) fn person(&self, agent: Entity) -> Option<Person<'a>> {
        let (id, profile, (_, position, stride), needs, (body, keyring), on_map) =
            self.people.get(agent)?;
        let needs = (needs.0.unwrap_or(&Needs::MET), needs.1);
        let (is_on_map, time) = (on_map.is_some(), (self.clock, self.decay));
        Some(Person { id, profile, position, stride, needs, body, keyring, is_on_map, time })
    }

    /// Where all agents on the map are. Nobody moves during a pass.
    pub(super) fn positions(&self) -> &Quadtree<Entity> {
        self.positions.get_or_init(|| self.people.positions())
    }

    pub(crate) fn on_map(&self, agent: Entity) -> Option<Person<'a>> {
        self.person(agent).filter(|person| person.is_on_map)
    }

    #[inline]
    pub(crate) fn random(&self, agent: Entity, purpose: u64) -> Random {
        Random::new(self.settings.seed, [agent.to_bits(), self.clock.tick << 16 ^ purpose])
    }
}

/// What a callback is run for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Plan,
    Operator,
    Sensor(usize),
    Action(Entity),
}

impl Purpose {
    pub(crate) fn key(self) -> u64 {
        match self {
            Self::Plan => 0,
            Self::Operator => 1,
            Self::Sensor(index) => 2 | (index as u64) << 2,
            Self::Action(intent) => 3 | u64::from(intent.index()).reverse_bits(),
        }
    }
}
