//! Changing behaviour while the game runs.

use std::borrow::{Borrow, BorrowMut};

use throng_htn::{DomainFile, FileError};

use super::facade::Simulation;
use crate::prelude::*;
use crate::saves::{SavedRules, replace_domain};

/// Why [`Simulation::reload`] was refused. The old domain goes on running.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// The file has a mistake.
    #[error(transparent)]
    File(#[from] FileError),
    /// The rules have no names for a file to use.
    #[error("the rules have no vocabulary to read a file with; add it with `Rules::vocabulary`")]
    NoVocabulary,
    /// The rules lack the kind.
    #[error(transparent)]
    Refused(#[from] Error),
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Gives a kind of agent the domain in `file`, and returns whether that differs from the one
    /// that runs. If it does, agents of the kind cancel their task, lose its claim and their
    /// reservations, and plan again in the next tick. Facts, needs and orders stay.
    ///
    /// It is a call like any other: snapshots and saves hold it, and a restore to before it undoes it.
    ///
    /// # Errors
    /// Refuses a file with a mistake, an unknown kind, and rules that have no
    /// [vocabulary](crate::Rules::vocabulary).
    pub fn reload(&mut self, kind: AgentKind, file: &DomainFile) -> Result<bool, ReloadError> {
        let rules = self.rules();
        rules.check_kind(kind)?;
        let domain = rules.vocabulary.as_ref().ok_or(ReloadError::NoVocabulary)?.read(file)?;
        let differs = domain.fingerprint() != rules.domain(kind).fingerprint();
        if differs {
            replace_domain::<G>(self.world_mut(), kind, file, domain);
        }
        Ok(differs)
    }
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// The name of the [reloaded](Self::reload) file that a kind runs by. `None` if it runs by the
    /// domain that the rules were built with.
    pub fn reloaded_file(&self, kind: AgentKind) -> Option<&str> {
        self.resource::<SavedRules>().reload_of(kind).map(|reload| reload.file())
    }
}
