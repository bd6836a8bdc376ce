//! Domains that files have replaced while the game ran.
//!
//! A reload is state, so it is rolled back and saved. The installed rules are not, and follow it.

use std::any::Any;

use throng_htn::DomainFile;

use crate::behaviour::{Domain, InstalledRules, Rules};
use crate::prelude::*;

/// The file that one kind runs by, in place of the domain that the rules were built with.
#[derive(Clone, derive_more::Debug, Serialize, Deserialize)]
pub(crate) struct Reload {
    pub(super) kind: AgentKind,
    /// The fingerprint of the rules' own domain. A patch that changes that ends the reload.
    replaces: u64,
    file: Arc<str>,
    text: Arc<str>,
    /// The game's [`Domain`]. A load reads the text again.
    #[serde(skip)]
    #[debug(skip)]
    domain: Option<Arc<dyn Any + Send + Sync>>,
}

impl Reload {
    pub(super) fn new<G: Game>(
        rules: &Rules<G>,
        kind: AgentKind,
        file: &DomainFile,
        domain: Domain<G>,
    ) -> Self {
        let (replaces, text) = (rules.own_domain(kind).fingerprint(), file.text().into());
        Self { kind, replaces, file: file.name().into(), text, domain: Some(Arc::new(domain)) }
    }

    /// What a saved reload is under `rules`, in which its kind has the number `kind`. `None` if they
    /// are patched so that it no longer applies.
    pub(super) fn read_again<G: Game>(&self, rules: &Rules<G>, kind: AgentKind) -> Option<Self> {
        let is_unpatched = rules.own_domain(kind).fingerprint() == self.replaces;
        let vocabulary = rules.vocabulary.as_ref().filter(|_| is_unpatched)?;
        let file = DomainFile::new(&self.file, &*self.text).ok()?;
        Some(Self::new(rules, kind, &file, vocabulary.read(&file).ok()?))
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }
}

/// Makes the installed rules run by these reloads, and no others.
pub(super) fn install_reloads<G: Game>(world: &mut World, reloads: &[Reload]) -> Arc<Rules<G>> {
    let rules = world.resource::<InstalledRules<G>>().0.with_domains(|kind| {
        reloads.iter().find(|it| it.kind == kind)?.domain.clone()?.downcast().ok()
    });
    world.resource_mut::<InstalledRules<G>>().0 = rules.clone();
    rules
}
