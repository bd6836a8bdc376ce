//! Keys that the agent who asks lends to its partners, for as long as they walk together.

use hashbrown::HashSet;

use super::party::Party;
use crate::intents::Intent;
use crate::map::Keyring;
use crate::movement::MapEdits;
use crate::prelude::*;

#[derive(SystemParam)]
pub(super) struct Lender<'w> {
    keyrings: Query<'w, Option<&'static Keyring>>,
    edits: ResMut<'w, MapEdits>,
    pub(super) commands: Commands<'w>,
}

impl Lender<'_> {
    /// From the next tick on, the partners have the keys that the asker has now, or none of them.
    pub(super) fn update(&mut self, party: &Party, lends: bool) {
        let keyring_of = |agent| Some(self.keyrings.get(agent).ok()?.copied().unwrap_or_default());
        let asker = keyring_of(party.members[0].agent).filter(|_| lends);
        let lent = asker.map_or(Keys::NONE, |keyring| keyring.own);
        for partner in &party.members[1..] {
            if let Some(keyring) = keyring_of(partner.agent).filter(|it| it.lent != lent) {
                self.commands.insert(partner.agent, Keyring { lent, ..keyring });
                self.edits.rekeyed.push(partner.agent);
            }
        }
    }
}

/// Takes back, after a load, the keys that no party would: a patch may have retired its action.
pub(super) fn call_in_loans(world: &mut World, is_known: impl Fn(ActionKind) -> bool) {
    let parties = world.query::<(&Party, &Intent)>();
    let lending = parties.iter().filter(|(party, it)| party.is_lending() && is_known(it.action));
    let borrowers: HashSet<_> =
        lending.flat_map(|(party, _)| party.members.iter().skip(1).map(|it| it.agent)).collect();
    let keyrings = world.query::<(Entity, &Keyring)>();
    let overdue =
        keyrings.iter().filter(|(agent, it)| it.lent != Keys::NONE && !borrowers.contains(agent));
    for agent in Vec::from_iter(overdue.map(|(agent, _)| agent)) {
        world.get_mut::<Keyring>(agent).into_iter().for_each(|it| it.lent = Keys::NONE);
        world.resource_mut::<MapEdits>().rekeyed.push(agent);
    }
}
