//! Carrying out the requests about items, and letting go of what they leave behind.

use std::cmp::Reverse;

use super::crew::{Agents, Intents, Worker, end, has_lost_patience, is_time_to_look};
use super::handle_item::{HandleItem, Step, Verb, resolve};
use crate::actions::{Destination, Payload};
use crate::agents::Directory;
use crate::intents::{Intent, Requester, Target};
use crate::items::{Hold, ItemChoice, Items, Term};
use crate::map::Terrain;
use crate::places::approaches;
use crate::prelude::*;
use crate::sites::{SiteCell, Sites};

/// `None` while the request goes on.
type Ending = Option<Result<(), Failure>>;

struct Carrying<'a, 'w, G: Game> {
    items: &'a mut Items,
    terrain: &'a Terrain,
    sites: &'a Sites,
    directory: &'a Directory,
    reports: EventWriter<'w, Report<G>>,
}

pub(super) fn move_items<G: Game>(
    (mut intents, mut agents): (Intents<'_, G, HandleItem>, Agents<'_, G>),
    (terrain, sites, directory): (Res<Terrain>, Res<Sites>, Res<Directory>),
    (clock, settings): (Res<Clock>, Res<Settings>),
    (reports, mut notices): (EventWriter<Report<G>>, EventWriter<Notice>),
    mut items: ResMut<Items>,
) {
    let (items, terrain, sites, directory) = (&mut *items, &*terrain, &*sites, &*directory);
    let mut carrying = Carrying { items, terrain, sites, directory, reports };
    carrying.review_holds(&mut intents, &mut agents);

    let all_look = std::mem::take(&mut carrying.items.has_news) || is_time_to_look(&clock);
    let mut asking = Vec::new();
    intents.for_each(|(entity, intent, Payload(action, _), patience)| {
        let Some(worker) = Worker::of(&mut agents, intent.agent) else { return };
        if !worker.stands_by(intent) {
            return;
        }
        if let Some(result) = carrying.advance((entity, intent), action, &mut agents) {
            return end(entity, result, &mut notices);
        }
        let since = match action.step {
            Step::Beginning => clock.now(),
            Step::Waiting(since) if all_look || has_lost_patience(patience, since, &clock) => since,
            _ => return,
        };
        if intent.is_acting() {
            asking.push((Reverse(intent.priority), since, intent.request, entity));
        }
    });

    // A request that the budget puts off has the next tick, and the budget grows with the crowd.
    let (budget, mut work) = (u64::from(settings.budget.searches) + 128 * asking.len() as u64, 0);
    asking.sort_unstable();
    for (_, since, _, entity) in asking {
        let Ok((_, intent, Payload(action, _), patience)) = intents.get_mut(entity) else {
            continue;
        };
        let Some(mut worker) = Worker::of(&mut agents, intent.agent) else { continue };
        action.step = Step::Waiting(since);
        if work > budget {
            carrying.items.has_news = true;
            continue;
        }
        match carrying.find(&mut worker, (entity, intent), action, &mut work) {
            Some(Err(_)) if !has_lost_patience(patience, since, &clock) => {}
            Some(result) => end(entity, result, &mut notices),
            None => {}
        }
    }
}

impl<G: Game> Carrying<'_, '_, G> {
    /// Ends the holds whose agent, plan or request has gone, and notes where carriers stand.
    fn review_holds(
        &mut self,
        intents: &mut Intents<'_, G, HandleItem>,
        agents: &mut Agents<'_, G>,
    ) {
        let review = |(agent, item, hold): (Entity, ItemId, Hold)| {
            let Some(worker) = Worker::of(agents, agent) else {
                return Some((agent, item, Err(hold.carried_at)));
            };
            let carried_at = hold.carried_at.and(Some(worker.cell));
            let intent = hold.intent.filter(|&entity| {
                intents.get_mut(entity).is_ok_and(|(_, intent, ..)| {
                    worker.stands_by(intent)
                        && (carried_at.is_some() || intent.status == Status::Active)
                })
            });
            let term = hold.term.filter(|&term| term != Term::Plan || worker.has_same_plan());
            let renewed = Hold { carried_at, intent, term, ..hold };
            let is_kept = match carried_at {
                Some(_) => intent == hold.intent,
                None => intent.is_some() || term.is_some(),
            };
            let change = if is_kept { Ok(renewed) } else { Err(carried_at) };
            (change != Ok(hold)).then_some((agent, item, change))
        };
        for (agent, item, change) in Vec::from_iter(self.items.holds().filter_map(review)) {
            match change {
                Ok(hold) => self.items.amend(agent, item, hold),
                Err(Some(cell)) => self.put_down(agent, item, cell),
                Err(None) => self.items.set(item, None, None),
            }
        }
    }

    /// Does all that needs no search for an item.
    fn advance(
        &mut self,
        (entity, intent): (Entity, &mut Intent),
        action: &mut HandleItem,
        agents: &mut Agents<'_, G>,
    ) -> Ending {
        let (agent, is_there) = (intent.agent, intent.is_acting());
        let mut worker = Worker::of(agents, agent)?;
        let in_hand = Hold::carried(worker.id, worker.cell);
        let item = match (action.step, action.verb) {
            (Step::Fetching(item), verb) => match self.items.hold(agent, item) {
                Some(hold) if hold.carried_at.is_some() => item,
                Some(hold) if hold.intent == Some(entity) => {
                    if !is_there {
                        return None;
                    }
                    let intent = matches!(verb, Verb::Deliver(..)).then_some(entity);
                    self.items.set(item, None, Some((agent, Hold { intent, ..in_hand })));
                    self.report(agent, item, ItemChange::PickedUp);
                    item
                }
                _ => {
                    action.step = Step::Beginning;
                    worker.send_to(Target::Here, (entity, intent));
                    return None;
                }
            },
            (Step::Carrying(item), _) => {
                if self.items.hold(agent, item).is_none_or(|hold| hold.carried_at.is_none()) {
                    return Some(Err(Failure::NoItem));
                }
                let here = worker.cell;
                return is_there.then(|| self.hand_in(item, intent, here, agents));
            }
            _ if !is_there => return None,
            (_, Verb::Make(kind)) => {
                let item = self.items.add(kind, worker.cell);
                self.items.set(item, None, Some((agent, in_hand)));
                self.report(agent, item, ItemChange::Made);
                return Some(Ok(()));
            }
            (_, Verb::PutDown(choice) | Verb::UseUp(choice)) => {
                let Some(item) = self.carried(agent, choice) else {
                    return Some(Err(Failure::NoItem));
                };
                if let Verb::PutDown(_) = action.verb {
                    self.put_down(agent, item, aimed_at(intent).unwrap_or(worker.cell));
                } else {
                    self.report(agent, item, ItemChange::UsedUp);
                    self.items.remove(item);
                }
                return Some(Ok(()));
            }
            (_, Verb::Deliver(choice, to)) => match self.resolve(to, agent) {
                Ok(_) => self.carried(agent, choice)?,
                Err(failure) => return Some(Err(failure)),
            },
            (_, Verb::PickUp(choice @ ItemChoice::This(_))) => self.carried(agent, choice)?,
            (_, Verb::Reserve(choice @ ItemChoice::This(_))) => self.carried(agent, choice)?,
            (_, Verb::PickUp(_) | Verb::Reserve(_)) => return None,
        };
        let Verb::Deliver(_, to) = action.verb else { return Some(Ok(())) };
        action.step = Step::Carrying(item);
        let set_off = |(target, site_cell)| {
            intent.site_cell = site_cell;
            worker.send_to(target, (entity, intent));
        };
        self.resolve(to, agent).map(set_off).err().map(Err)
    }

    fn resolve(
        &self,
        to: Destination,
        agent: Entity,
    ) -> Result<(Target, Option<SiteCell>), Failure> {
        resolve(to, agent, (self.sites, self.directory)).map_err(|error| match error {
            Error::UnknownSite(_) => Failure::SiteGone,
            _ => Failure::PartnerGone,
        })
    }

    /// Reserves an item for the request, and sends the agent to it if it is to be fetched.
    fn find(
        &mut self,
        worker: &mut Worker<'_, G>,
        (entity, intent): (Entity, &mut Intent),
        action: &mut HandleItem,
        work: &mut u64,
    ) -> Ending {
        let (agent, choice) = (intent.agent, action.verb.fetches()?);
        let only_reserves = matches!(action.verb, Verb::Reserve(_));
        let map = self.terrain.0.view(worker.keys);
        let is_own = |&(item, hold): &(ItemId, Hold)| {
            let Ok(record) = self.items.get(item) else { return false };
            hold.carried_at.is_none()
                && choice.means(item, record.kind)
                && (choice == ItemChoice::This(item)
                    || !only_reserves && map.are_connected(worker.cell, record.cell))
        };
        let own = self.items.held_by(agent).find(is_own);
        let (item, mut hold) = match own {
            Some(own) => own,
            None => match self.items.choose(choice, (self.terrain, worker.keys, worker.cell), work)
            {
                Ok(item) => (item, Hold::reserved(worker.id, None)),
                Err(failure) => return Some(Err(failure)),
            },
        };
        if !only_reserves {
            (hold.intent, action.step) = (Some(entity), Step::Fetching(item));
            let target = Target::Cell(self.items.get(item).ok()?.cell);
            worker.send_to(target, (entity, intent));
        } else if intent.requester == Requester::Task {
            hold.term = hold.term.or(Some(Term::Plan));
            worker.bind_to_plan();
        } else {
            hold.term = Some(Term::UntilReleased);
        }
        self.items.set(item, None, Some((agent, hold)));
        only_reserves.then_some(Ok(()))
    }

    /// Ends a delivery that has arrived.
    fn hand_in(
        &mut self,
        item: ItemId,
        intent: &Intent,
        here: Cell,
        agents: &mut Agents<'_, G>,
    ) -> Result<(), Failure> {
        if let Target::Agent(other) = intent.target {
            let Worker { id, cell, .. } = Worker::of(agents, other).ok_or(Failure::PartnerGone)?;
            self.items.set(item, None, Some((other, Hold::carried(id, cell))));
            self.report(other, item, ItemChange::PickedUp);
        } else {
            self.put_down(intent.agent, item, aimed_at(intent).unwrap_or(here));
        }
        Ok(())
    }

    /// One that no delivery has fetched comes first.
    fn carried(&self, agent: Entity, choice: ItemChoice) -> Option<ItemId> {
        let will_do = |&(item, hold): &(ItemId, Hold)| {
            hold.carried_at.is_some()
                && self.items.get(item).is_ok_and(|it| choice.means(item, it.kind))
        };
        let carried = self.items.held_by(agent).filter(will_do);
        carried.min_by_key(|(_, hold)| hold.intent.is_some()).map(|(item, _)| item)
    }

    fn put_down(&mut self, agent: Entity, item: ItemId, cell: Cell) {
        let cell = resting_place(&self.terrain.0, cell);
        self.items.set(item, Some(cell), None);
        self.report(agent, item, ItemChange::PutDown(cell));
    }

    fn report(&mut self, agent: Entity, item: ItemId, change: ItemChange) {
        if let Ok(record) = self.items.get(item) {
            self.reports.send(Report((agent, EventKind::Item { item, kind: record.kind, change })));
        }
    }
}

/// The cell that the intent went to. In a crowd, its agent may have stopped short of it.
fn aimed_at(intent: &Intent) -> Option<Cell> {
    match intent.target {
        Target::Cell(cell) => Some(cell),
        _ => intent.site_cell.map(|site_cell| site_cell.cell),
    }
}

/// Where an item that is left on `cell` comes to lie: there if it is open, or else beside it in the
/// largest region, so that it is not shut in for no reason, or else on the nearest open cell.
pub(crate) fn resting_place(map: &NavMap, cell: Cell) -> Cell {
    let size = |&(region, _): &_| Reverse(map.regions().size(region));
    let beside = approaches(map, map, cell).min_by_key(size).map(|(_, cell)| cell);
    beside.or_else(|| map.grid().nearest_open(cell)).expect("the last open cell cannot be closed")
}
