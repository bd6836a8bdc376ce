//! Carrying the state over to rules that a patch or a reload has changed.

use throng_htn::DomainFile;

use super::reloads::{Reload, install_reloads};
use crate::agents::{Decay, NeedRates, Needs, OnMap};
use crate::behaviour::{Brain, BrainData, Domain, InstalledRules, Rules};
use crate::intents::{Awake, Intent};
use crate::jobs::Board;
use crate::prelude::*;
use crate::sites::{Errand, Queues};

pub(crate) struct PatchPlugin;

impl Plugin for PatchPlugin {
    fn build_for<G: Game>(&self, registry: &mut Registry) {
        registry.resource::<SavedRules>().on_load(LoadStep::Patch, adapt_to_rules::<G>);
    }
}

/// What the state relies on in the rules that made it. The lists are in the order of numbers.
#[derive(Resource, Clone, Debug, Hash, Serialize, Deserialize)]
#[resource(name = "npc.SavedRules")]
pub(crate) struct SavedRules {
    kinds: Vec<SavedKind>,
    needs: Vec<SavedNeed>,
    /// The fingerprints say all that the hash needs, however a domain came to run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reloads: Unhashed<Vec<Reload>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct SavedKind {
    number: AgentKind,
    /// Format 1 has none.
    name: Option<String>,
    /// A plan means nothing under another domain.
    domain_fingerprint: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct SavedNeed {
    number: Need,
    /// Format 1 has neither.
    name: Option<String>,
    lasts: Option<Duration>,
}

impl SavedRules {
    /// As the rules were built, with no reload.
    pub(crate) fn of<G: Game>(rules: &Rules<G>) -> Self {
        let kinds = rules.kinds().map(|(number, name)| SavedKind {
            number,
            name: Some(name.into()),
            domain_fingerprint: rules.own_domain(number).fingerprint(),
        });
        let needs = rules.needs().map(|(number, name)| SavedNeed {
            number,
            name: Some(name.into()),
            lasts: Some(rules.decay.lasts(number)),
        });
        let mut needs: Vec<_> = needs.collect();
        needs.sort_by_key(|need| need.number);
        Self { kinds: kinds.collect(), needs, reloads: Unhashed::default() }
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.kinds == other.kinds && self.needs == other.needs
    }

    pub(crate) fn reload_of(&self, kind: AgentKind) -> Option<&Reload> {
        self.reloads.iter().find(|reload| reload.kind == kind)
    }

    /// Installs the reloads, and records the rules that result.
    fn install<G: Game>(world: &mut World, mut reloads: Vec<Reload>) -> Self {
        reloads.sort_by_key(|reload| reload.kind);
        let rules = install_reloads::<G>(world, &reloads);
        let mut saved = Self { reloads: Unhashed(reloads), ..Self::of(&rules) };
        for kind in &mut saved.kinds {
            kind.domain_fingerprint = rules.domain(kind.number).fingerprint();
        }
        world.insert_resource(saved.clone());
        saved
    }

    /// From the fingerprint of each kind's domain, by number, and the numbers of the needs.
    pub(super) fn without_names(domains: &[Option<u64>], needs: &[u8]) -> Self {
        let kinds = AgentKind::all().zip(domains).filter_map(|(number, &domain)| {
            Some(SavedKind { number, name: None, domain_fingerprint: domain? })
        });
        let needs = (0..Need::COUNT as u8).filter(|number| needs.contains(number));
        let needs = needs.map(|it| SavedNeed { number: Need::new(it), name: None, lasts: None });
        Self { kinds: kinds.collect(), needs: needs.collect(), reloads: Unhashed::default() }
    }
}

/// What a saved kind or need has become: the one with its name, or else the one that has its number
/// under a new name. `key` gives the number and the name.
fn successor<'a, T, N: PartialEq>(
    old: &T,
    saved: &[T],
    now: &'a [T],
    key: fn(&T) -> (N, &Option<String>),
) -> Option<&'a T> {
    let is_new = |it| saved.iter().all(|old| key(old).1 != key(it).1);
    let is_vacant = |it| saved.iter().all(|old| key(old) != key(it));
    (now.iter().find(|it| key(it) == key(old)))
        .or_else(|| now.iter().find(|&it| key(it).1 == key(old).1 && is_vacant(it)))
        .or_else(|| now.iter().find(|&it| key(it).0 == key(old).0 && is_new(it)))
}

/// Gives a kind a domain that differs from the one that runs.
pub(crate) fn replace_domain<G: Game>(
    world: &mut World,
    kind: AgentKind,
    file: &DomainFile,
    domain: Domain<G>,
) {
    let rules = world.resource::<InstalledRules<G>>().0.clone();
    let names: Vec<_> = domain.actions().map(|(name, _)| name).collect();
    let old_tasks = rules.domain(kind).actions();
    let tasks: Vec<_> = old_tasks.map(|(name, _)| names.binary_search(&name).ok()).collect();
    let mut reloads = world.resource::<SavedRules>().reloads.0.clone();
    reloads.retain(|reload| reload.kind != kind);
    if domain.fingerprint() != rules.own_domain(kind).fingerprint() {
        reloads.push(Reload::new(&rules, kind, file, domain));
    }
    SavedRules::install::<G>(world, reloads);
    let mut changed = Vec::new();
    world.query_filtered_mut::<(Entity, BrainData<G>), With<OnMap>>().for_each(|(agent, brain)| {
        let mut brain = Brain::<G>::of(brain);
        if brain.task.kind == kind {
            brain.plan_afresh();
            changed.push(agent);
        }
    });
    renumber_tickets(world, &changed, &tasks);
}

/// A place in a queue is kept for a task by its index, so it passes to the new index in `tasks`. Any
/// other gets an index that no plan leads to, and lapses as usual.
fn renumber_tickets(world: &mut World, agents: &[Entity], tasks: &[Option<usize>]) {
    let tickets = &mut world.resource_mut::<Queues>().tickets;
    for &agent in agents {
        let holders: Vec<_> = tickets.of(agent).map(|ticket| ticket.holder).collect();
        let taken: Vec<_> = holders.into_iter().filter_map(|it| tickets.remove(it)).collect();
        for (mut ticket, unused) in taken.into_iter().zip((0..=u16::MAX).rev()) {
            if let Errand::Task(task) = &mut ticket.holder.errand {
                let successor = tasks.get(usize::from(*task)).copied().flatten();
                *task = successor.map_or(unused, |index| index as u16);
            }
            tickets.insert(ticket);
        }
    }
}

/// Brings the installed rules into line with a state that has been restored.
pub(crate) fn follow_reloads<G: Game>(world: &mut World) {
    let reloads = world.resource::<SavedRules>().reloads.clone();
    install_reloads::<G>(world, &reloads);
}

type WithoutNeeds = (With<AgentId>, Without<Needs>);

/// Under the rules of the save, this touches nothing, so the state hash stays the same.
fn adapt_to_rules<G: Game>(world: &mut World) -> LoadResult {
    let rules = world.resource::<InstalledRules<G>>().0.clone();
    let (saved, built) = (world.resource::<SavedRules>().clone(), SavedRules::of(&rules));
    let is_sorted = saved.kinds.is_sorted_by(|earlier, later| earlier.number < later.number);
    require(is_sorted, "its list of kinds is out of order")?;
    let reloads = saved.kinds.iter().filter_map(|old| {
        let reload = saved.reload_of(old.number)?;
        let new = successor(old, &saved.kinds, &built.kinds, |it| (it.number, &it.name))?;
        reload.read_again(&rules, new.number)
    });
    let now = SavedRules::install::<G>(world, reloads.collect());
    let all_have_needs = world.query_filtered::<Entity, WithoutNeeds>().is_empty();
    require(saved.needs.is_empty() || all_have_needs, "an agent lacks a component")?;
    require(saved.needs.len() <= Need::COUNT, "it lists too many needs")?;
    if saved.kinds != now.kinds {
        adapt_kinds(&saved.kinds, &now.kinds, &rules, world)?;
    }
    if saved.needs != now.needs {
        adapt_needs(&saved.needs, &now.needs, world);
    }

    let is_retired = |intent: &Intent| rules.action_name(intent.action).is_none();
    if world.query::<&Intent>().iter().any(is_retired) {
        world.query_mut::<(&mut Intent, Toggle<Awake>)>().for_each(|(intent, mut awake)| {
            if is_retired(intent) {
                intent.end(Outcome::Cancelled);
                awake.set_enabled(true);
            }
        });
    }
    Ok(())
}

/// Gives each agent the number that its kind has now, and drops the plans of a changed domain.
fn adapt_kinds<G: Game>(
    saved: &[SavedKind],
    now: &[SavedKind],
    rules: &Rules<G>,
    world: &mut World,
) -> LoadResult {
    let successor_of = |old| successor(old, saved, now, |it| (it.number, &it.name));
    let successors: Vec<_> = saved.iter().map(|old| (old, successor_of(old))).collect();
    let new_kind = |kind| {
        let index = saved.binary_search_by_key(&kind, |old| old.number);
        match successors[index.map_err(|_| Error::UnknownKind(kind))?] {
            (old, Some(new)) => Ok((new.number, old.domain_fingerprint == new.domain_fingerprint)),
            (SavedKind { name: Some(name), .. }, None) if rules.check_kind(kind).is_ok() => {
                Err(LoadError::UnknownKind(name.clone()))
            }
            _ => Err(Error::UnknownKind(kind).into()),
        }
    };
    world.resource_mut::<Board>().renumber_kinds(|kind| Some(new_kind(kind).ok()?.0));
    let (mut outcome, mut changed) = (Ok(()), Vec::new());
    world.query_mut::<(Entity, &mut Profile, BrainData<G>)>().for_each(
        |(agent, profile, brain)| {
            let mut brain = Brain::<G>::of(brain);
            match new_kind(profile.kind) {
                // The check of tasks refuses an agent of two kinds.
                Ok(_) if brain.task.kind != profile.kind => {}
                Ok((kind, is_domain_the_same)) => {
                    (profile.kind, brain.task.kind) = (kind, kind);
                    if !is_domain_the_same {
                        brain.plan_afresh();
                        changed.push(agent);
                    }
                }
                Err(error) => outcome = Err(error),
            }
        },
    );
    renumber_tickets(world, &changed, &[]);
    outcome
}

/// Levels stay as they were when saved, and a new need is full.
fn adapt_needs(saved: &[SavedNeed], now: &[SavedNeed], world: &mut World) {
    let (mut decay, mut moves) = (Decay::default(), Vec::new());
    for old in saved {
        let Some(new) = successor(old, saved, now, |it| (it.number, &it.name)) else { continue };
        decay.declare(old.number, old.lasts.or(new.lasts).unwrap_or(Duration::MAX));
        moves.push((old.number, new.number));
    }
    let moved = |old: [u16; Need::COUNT], fresh| {
        let mut new = [fresh; Need::COUNT];
        moves.iter().for_each(|(from, to)| new[to.index()] = old[from.index()]);
        new
    };

    let time = world.resource::<Clock>().now();
    if !now.is_empty() {
        world.all::<WithoutNeeds>().insert(Needs::MET);
    }
    world.query_mut::<(&mut Needs, Option<&mut NeedRates>)>().for_each(|(needs, rates)| {
        needs.update(&decay.at(rates.as_deref()), time);
        needs.levels = moved(needs.levels, Need::FULL);
        if let Some(rates) = rates {
            rates.thousandths = moved(rates.thousandths, NeedRates::USUAL);
        }
    });
    world.query_mut::<&mut Intent>().for_each(|intent| {
        intent.restores = intent.restores.and_then(|(need, amount)| {
            Some((moves.iter().find(|(from, _)| *from == need)?.1, amount))
        });
    });
}
