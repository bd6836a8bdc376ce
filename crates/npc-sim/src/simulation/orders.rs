//! The game's own requests.

use std::borrow::BorrowMut;

use super::facade::Simulation;
use crate::actions::{Action, ActionType, Destination, Request, RequestTarget};
use crate::intents::{Body, Entry, Intent, Interrupt, NeedsArbitration, Requester};
use crate::map::Terrain;
use crate::prelude::*;

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Gives an agent an order, which competes for its slots from the next tick on. By default it
    /// pre-empts the agent's own task, and waits for earlier orders.
    ///
    /// An accepted order gets exactly one [`EventKind::Ended`]. That is also
    /// how the game learns that a destination is out of reach, or a seat taken.
    ///
    /// # Errors
    /// Refuses an agent that is unknown or off the map, a cell that is not open, and a site, another
    /// agent, a need or an action that is unknown. Also refuses more than [`MAX_ORDERS`] for one agent, and
    /// a [reservation](Request::reserve).
    pub fn order<A: Action<G>>(
        &mut self,
        id: Uuid,
        request: Request<A>,
    ) -> Result<RequestId, Error> {
        let (agent, world) = (self.entity_on_map(id)?, self.world());
        if let RequestTarget::Reservation(_) = request.target {
            return Err(Error::OrderedReservation);
        }
        let entries = world.get::<Body>(agent).map_or(&[][..], Body::entries);
        let orders = entries.iter().filter(|it| it.requester == Requester::Game && !it.is_ending());
        if entries.len() >= MAX_ORDERS && orders.count() >= MAX_ORDERS {
            return Err(Error::TooManyOrders(id));
        }
        let wanted = ActionType::of::<G, A>().type_id;
        if !self.rules().actions.types.iter().any(|action| action.type_id == wanted) {
            return Err(Error::UnknownAction(A::NAME));
        }
        if let RequestTarget::At(Destination::Cell(cell)) = request.target {
            self.resource::<Terrain>().check_open(cell)?;
        }
        let request_id = RequestId::of_order(self.counters().orders + 1);
        let parts = request.resolve(
            (agent, request_id, Requester::Game),
            (world.resource(), world.resource(), self.clock().stamp()),
        )?;
        let intent = parts.intent;
        intent.restores.map_or(Ok(()), |(need, _)| self.rules().decay.check(need))?;

        let entity = parts.spawn::<G, _>(self.world_mut());
        self.change_body(agent, |body| body.add(Entry::of(entity, &intent)));
        let counters = self.resource_mut::<Counters>();
        counters.orders += 1;
        counters.requests += 1;
        Ok(request_id)
    }

    /// Cancels one of an agent's [intents](Self::intents), in the next tick. If it is the request of a
    /// task, the agent plans again.
    ///
    /// # Errors
    /// Refuses an unknown agent, and a request that it does not have or that has ended.
    pub fn cancel(&mut self, id: Uuid, request: RequestId) -> Result<(), Error> {
        let agent = self.entity_of(id)?;
        let world = self.world();
        let request_of = |intent| world.get::<Intent>(intent).map(|intent| intent.request);
        let index = world.get::<Body>(agent).and_then(|body| {
            let is_it = |it: &Entry| {
                it.requester != Requester::Game && request_of(it.intent) == Some(request)
            };
            let order = body.find_order(|intent| request_of(intent).cmp(&Some(request)));
            order.or_else(|| body.entries().iter().position(is_it))
        });
        let index = index.ok_or(Error::UnknownRequest(request))?;
        self.change_body(agent, |body| body.cancel(index));
        Ok(())
    }

    /// Cancels all of an agent's orders, in the next tick. Orders given after this are not affected.
    pub fn cancel_orders(&mut self, id: Uuid) -> Result<(), Error> {
        let is_order = |entry: &Entry| entry.requester == Requester::Game;
        self.change_body(self.entity_of(id)?, |body| body.interrupt(Interrupt::Cancel, is_order));
        Ok(())
    }

    fn change_body(&mut self, agent: Entity, change: impl FnOnce(&mut Body)) {
        type Parts = (&'static mut Body, Toggle<'static, NeedsArbitration>);
        self.change::<Parts, _>(agent, |(body, mut needs_arbitration)| {
            change(body);
            needs_arbitration.set_enabled(true);
        });
    }
}
