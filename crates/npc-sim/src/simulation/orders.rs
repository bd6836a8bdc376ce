//! The game's own requests.

use std::borrow::{Borrow, BorrowMut};

use super::facade::Simulation;
use super::views::IntentView;
use crate::actions::{Action, ActionType, Request, RequestTarget};
use crate::intents::{Body, Entry, Intent, Interrupt, NeedsArbitration, Requester, Sequence, Turn};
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
    /// a [reservation](Request::reserve), and a joint action whose roles are not filled one to one.
    pub fn order<A: Action<G>>(
        &mut self,
        id: Uuid,
        request: Request<A>,
    ) -> Result<RequestId, Error> {
        let agent = self.entity_on_map(id)?;
        let entries = self.world().get::<Body>(agent).map_or(&[][..], Body::entries);
        let orders = entries.iter().filter(|it| it.requester == Requester::Game && !it.is_ending());
        if entries.len() >= MAX_ORDERS && orders.count() >= MAX_ORDERS {
            return Err(Error::TooManyOrders(id));
        }
        let (entity, intent) = self.spawn_order(agent, request)?;
        self.change_body(agent, |body| body.add(Entry::of(entity, &intent)));
        Ok(intent.request)
    }

    /// Gives an agent an order in its [sequence](Self::sequence), whose orders run one at a time,
    /// whatever slots they need. Each begins in the tick after the one before has ended, in any way.
    ///
    /// The order whose turn it is competes for its slots as any [`order`](Self::order) does. With
    /// `Replace` or `First` it also takes them from what has the same priority.
    ///
    /// # Errors
    /// Refuses what `order` refuses, and then replaces nothing. A sequence has [`MAX_ORDERS`] of its own.
    pub fn order_in_sequence<A: Action<G>>(
        &mut self,
        id: Uuid,
        request: Request<A>,
        turn: Turn,
    ) -> Result<RequestId, Error> {
        let agent = self.entity_on_map(id)?;
        let length = Sequence::of(self.world(), agent).map_or(0, |(_, later)| 1 + later.len());
        if length >= MAX_ORDERS && turn != Turn::Replace {
            return Err(Error::TooManyOrders(id));
        }
        let (entity, Intent { request, .. }) = self.spawn_order(agent, request)?;
        if turn == Turn::Replace {
            self.cancel_orders(id)?;
        }
        Sequence::add(self.world_mut(), agent, (request, entity), turn);
        Ok(request)
    }

    /// Cancels one of an agent's [intents](Self::intents) or an order in its sequence, in the next tick.
    /// If it is the request of a task, the agent plans again.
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
        if let Some(index) = index {
            self.change_body(agent, |body| body.cancel(index));
        } else if !Sequence::cancel_waiting(self.world_mut(), agent, request) {
            return Err(Error::UnknownRequest(request));
        }
        Ok(())
    }

    /// Cancels all of an agent's orders, in the next tick. Orders given after this are not affected.
    pub fn cancel_orders(&mut self, id: Uuid) -> Result<(), Error> {
        let (agent, is_order) = (self.entity_of(id)?, |it: &Entry| it.requester == Requester::Game);
        Sequence::end_waiting(self.world_mut(), agent, Outcome::Cancelled);
        self.change_body(agent, |body| body.interrupt(Interrupt::Cancel, is_order));
        Ok(())
    }

    /// Checks an order and makes its intent, which the caller must give to the agent.
    fn spawn_order<A: Action<G>>(
        &mut self,
        agent: Entity,
        request: Request<A>,
    ) -> Result<(Entity, Intent), Error> {
        if let RequestTarget::Reservation(_) = request.target {
            return Err(Error::OrderedReservation);
        }
        let (wanted, world) = (ActionType::of::<G, A>().type_id, self.world());
        if !self.rules().actions.types.iter().any(|action| action.type_id == wanted) {
            return Err(Error::UnknownAction(A::NAME));
        }
        request.cells().try_for_each(|cell| self.resource::<Terrain>().check_open(cell))?;
        self.check_item_order(agent, &request.action)?;
        let parts = request.resolve(
            (agent, RequestId::of_order(self.counters().orders + 1), Requester::Game),
            (world.resource(), world.resource(), self.clock().stamp()),
        )?;
        let intent = parts.intent;
        intent.restores.map_or(Ok(()), |(need, _)| self.rules().decay.check(need))?;

        let counters = self.resource_mut::<Counters>();
        counters.orders += 1;
        counters.requests += 1;
        Ok((parts.spawn::<G, _>(self.world_mut()), intent))
    }

    fn change_body(&mut self, agent: Entity, change: impl FnOnce(&mut Body)) {
        type Parts = (&'static mut Body, Toggle<'static, NeedsArbitration>);
        self.change::<Parts, _>(agent, |(body, mut needs_arbitration)| {
            change(body);
            needs_arbitration.set_enabled(true);
        });
    }
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// The orders in an agent's [sequence](Self::order_in_sequence), in their turn. Only the first is
    /// among its [`intents`](Self::intents).
    pub fn sequence(&self, id: Uuid) -> Result<impl Iterator<Item = IntentView>, Error> {
        Ok(self.sequence_of(self.entity_of(id)?).map(IntentView::of))
    }

    pub(super) fn sequence_of(&self, agent: Entity) -> impl Iterator<Item = &Intent> {
        let orders = Sequence::of(self.world(), agent).into_iter().flat_map(|(current, later)| {
            [current].into_iter().chain(later.iter().map(|&(_, intent)| intent))
        });
        orders.filter_map(|intent| self.world().get(intent))
    }
}
