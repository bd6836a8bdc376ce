//! The game's own requests.

use std::borrow::BorrowMut;

use throng::prelude::*;
use uuid::Uuid;

use crate::actions::{ActionType, Payload};
use crate::intents::{Awake, Body, Contested, Entry, Requester, Unannounced, Verdict};
use crate::terrain::Terrain;
use crate::{Action, Counters, Error, Game, Request, RequestId, Simulation};

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Gives an agent an order, which competes for its slots from the next tick on. By default it
    /// pre-empts the agent's own task, and waits for earlier orders.
    ///
    /// An accepted order gets exactly one [`EventKind::Ended`](crate::EventKind::Ended). That is also
    /// how the game learns that a destination is out of reach, or a seat taken.
    ///
    /// # Errors
    /// Refuses an agent that is unknown or off the map, a cell that is not open, and a site, another
    /// agent, a need or an action that is unknown.
    pub fn order<A: Action<G>>(
        &mut self,
        id: Uuid,
        request: Request<A>,
    ) -> Result<RequestId, Error> {
        let (agent, world) = (self.entity_on_map(id)?, self.world());
        let wanted = ActionType::of::<G, A>().type_id;
        if !self.rules().actions.iter().any(|action| action.type_id == wanted) {
            return Err(Error::UnknownAction(A::NAME));
        }
        request.cell().map_or(Ok(()), |cell| world.resource::<Terrain>().check_open(cell))?;
        let request_id = RequestId::of_order(self.counters().orders + 1);
        let (intent, action) = request.resolve(
            (agent, request_id, Requester::Game),
            (world.resource(), world.resource(), self.clock().stamp()),
        )?;
        intent.restores.map_or(Ok(()), |(need, _)| self.rules().check_need(need))?;

        let tags = (Disabled(Unannounced), Disabled(Awake));
        let entity = self.world_mut().spawn((intent, Payload::<G, A>::new(action), tags));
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
        let found = self.intents_of(agent).find(|(_, intent)| intent.request == request);
        let (intent, _) = found.ok_or(Error::UnknownRequest(request))?;
        self.change_body(agent, |body| body.judge(Verdict::Cancel, |entry| entry.intent == intent));
        Ok(())
    }

    /// Cancels all of an agent's orders, in the next tick. Orders given after this are not affected.
    ///
    /// # Errors
    /// Refuses an unknown agent.
    pub fn cancel_orders(&mut self, id: Uuid) -> Result<(), Error> {
        let is_order = |entry: &Entry| entry.requester == Requester::Game;
        self.change_body(self.entity_of(id)?, |body| body.judge(Verdict::Cancel, is_order));
        Ok(())
    }

    fn change_body(&mut self, agent: Entity, change: impl FnOnce(&mut Body)) {
        self.change::<(&mut Body, Toggle<Contested>), _>(agent, |(body, mut contested)| {
            change(body);
            contested.set_enabled(true);
        });
    }
}
