//! What a game takes from the simulation in each frame.

use std::borrow::{Borrow, BorrowMut};

use glam::Vec3;

use super::facade::Simulation;
use super::views::animation_of;
use crate::agents::{OnMap, Position};
use crate::behaviour::TaskState;
use crate::bodies::Footing;
use crate::event_log::{Event, EventLog};
use crate::intents::Body;
use crate::map::OpenDoors;
use crate::movement::{Journey, Rides, Stride};
use crate::prelude::*;
use crate::presentation::{Drawn, Instance, Placement, Space, WorldSpace};

type Looks<'a> =
    (&'a AgentId, &'a Profile, &'a Drawn, (&'a Stride, &'a Journey), (&'a Body, &'a TaskState));

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// Replaces the contents of `instances` with the agents on the map.
    ///
    /// `fraction` is how far the frame lies between the last two ticks: 0 shows the earlier and 1 the
    /// later, as does NaN. [`FixedStep`] computes it. The order changes when agents
    /// are removed.
    pub fn fill_instances(&self, fraction: f32, instances: &mut Vec<Instance>) {
        let fraction = if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) };
        let (space, clock) = (self.space(), self.clock());
        instances.clear();
        let instance = |(id, profile, drawn, walker, doing): Looks,
                        (position, floor): (Vec3, u8)| Instance {
            id: id.0,
            position: position.into(),
            rotation: space.rotation(drawn.angle(fraction)).into(),
            model: profile.model,
            animation: animation_of(walker, doing, &clock),
            floor,
        };
        if self.map().building().is_empty() {
            let agents = self.world().query_filtered::<Looks, With<OnMap>>();
            return instances.extend(
                agents.iter().map(|it| instance(it, (space.to_world(it.2.position(fraction)), 0))),
            );
        }
        let agents = self.world().query_filtered::<(Looks, Entity, &Position), With<OnMap>>();
        let (placement, rides) = (self.placement(), self.resource::<Rides>());
        let openers = self.resource::<OpenDoors>().openers(self.map().grid());
        instances.extend(agents.iter().map(|(looks, agent, &Position(cell))| {
            let (drawn, stride) = (looks.2, looks.3.0);
            let ride = rides.of(agent, stride);
            let place = if let Some(ride) = ride.filter(|it| it.since < clock.tick) {
                let is_past_half = ride.share(clock.tick, 1.0) > 0.5;
                placement.on_link(
                    [ride.from, ride.to],
                    ride.share(clock.tick, fraction),
                    is_past_half,
                )
            } else if let Some(&wait) = openers.get(&agent).filter(|_| stride.is_moving()) {
                placement.place(drawn.position_after_wait(fraction, (cell, stride), wait), cell)
            } else {
                placement.place(drawn.position(fraction), cell)
            };
            let instance = instance(looks, place);
            let is_carried = ride.is_some_and(|ride| ride.is_carried(self.map()));
            Instance {
                animation: if is_carried { Animation::IDLE } else { instance.animation },
                ..instance
            }
        }));
    }

    /// The world position of the centre of `cell`, on its floor.
    pub fn position_of(&self, cell: Cell) -> [f32; 3] {
        self.placement().position_of(cell).into()
    }

    /// The cell under `position`, which may be outside the map. If floors are drawn above each other, it
    /// is on the highest that is not above the position, and `None` beside that floor.
    pub fn cell_at(&self, position: [f32; 3]) -> Option<Cell> {
        self.placement().cell_at(position.into())
    }

    fn placement(&self) -> Placement<'_> {
        Placement { space: self.space(), map: self.map() }
    }

    /// The solid walkers who are held up: each one's cell, and the ticks since it last got nearer to its
    /// goal than ever.
    pub fn jams(&self) -> impl Iterator<Item = (Cell, u32)> {
        let agents = self.world().query_filtered::<(&Position, &Footing), With<OnMap>>();
        let jams =
            agents.iter().map(|(position, footing)| (position.0, footing.ticks_stalled().into()));
        Vec::from_iter(jams.filter(|&(_, ticks)| ticks > 0)).into_iter()
    }

    /// Where the grid lies in the game's world.
    pub fn space(&self) -> Space {
        *self.resource::<WorldSpace>().0
    }

    /// The events that wait to be [drained](Self::drain_events), oldest first. It leaves them there.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event<G::Event>> + ExactSizeIterator {
        self.resource::<EventLog<G>>().0.iter()
    }

    /// How many events were dropped so far, because more than
    /// [`event_capacity`](crate::Settings::event_capacity) were waiting. Those of the latest tick are
    /// never dropped, and the end of an order only after it has waited for 1,024 ticks.
    pub fn dropped_events(&self) -> u64 {
        self.resource::<EventLog<G>>().0.dropped
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Takes the events since the last call, oldest first. Snapshots and saves keep those not taken.
    ///
    /// The iterator borrows the simulation, so collect it before you answer an event with an order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event<G::Event>> {
        self.resource_mut::<EventLog<G>>().0.drain()
    }

    /// Sets the cell size, the origin and the up axis.
    pub fn set_space(&mut self, space: Space) {
        *self.resource_mut::<WorldSpace>().0 = space;
    }
}
