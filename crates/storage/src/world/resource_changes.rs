//! Change detection for resources. As for components, a write leaves the present change version,
//! which a system compares with that of its last run.

use std::collections::BTreeSet;
use std::hash::Hasher;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::borrows::SystemWorld;
use crate::parts::part::Hashes;
use crate::parts::resource_versions::ABSENT;
use crate::query::term::Versions;
use crate::types::descriptor::Descriptor;
use crate::{Resource, Unhashable, World};

impl World {
    #[inline]
    pub(crate) fn mark_resource_changed(&mut self, descriptor: &Descriptor) {
        if descriptor.tracks_changes {
            let now = *self.storage.version.get_mut();
            self.resource_version(descriptor).store(now, Relaxed);
        }
    }

    pub(super) fn mark_resource_removed(&mut self, descriptor: &Descriptor) {
        if descriptor.tracks_changes {
            self.resource_version(descriptor).store(ABSENT, Relaxed);
        }
    }

    fn resource_version(&mut self, descriptor: &Descriptor) -> &Arc<AtomicU64> {
        let name = self.parts.resources.name_of(descriptor);
        self.parts.resource_versions.of(name, descriptor.transient)
    }

    /// After a load, or a restore from another world, whose versions have nothing to do with the
    /// old ones. A tracked resource that came with no version counts as changed.
    pub(super) fn adopt_resource_versions(&mut self) {
        let (now, versions) = (*self.storage.version.get_mut(), &mut self.parts.resource_versions);
        let mut tracked = BTreeSet::new();
        for (name, value) in self.parts.resources.iter().filter(|it| it.1.descriptor.tracks_changes)
        {
            let version = versions.of(name, value.descriptor.transient);
            if value.descriptor.transient || version.load(Relaxed) == ABSENT {
                version.store(now, Relaxed);
            }
            tracked.insert(name);
        }
        versions.retain(|name| tracked.contains(name));
    }

    /// A version's number depends on rollbacks. How many systems have run since does not.
    pub(super) fn hash_resource_versions(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
        self.parts.resource_versions.state().try_for_each(|(name, version)| {
            let last_runs = self.parts.systems.last_runs.0.values();
            let seen_by = last_runs.filter(|it| it.load(Relaxed) >= version).count();
            hashes.add(format!("who will see the resource `{name}` as changed"), |hasher| {
                hasher.write_usize(seen_by);
                Ok(())
            })
        })
    }
}

/// One system's view of the changes of one resource.
pub struct ChangeTracker {
    written: Arc<AtomicU64>,
    run: Versions,
}

impl ChangeTracker {
    /// `None` unless `R` tracks its changes.
    pub fn of<R: Resource>(world: &mut World) -> Option<Self> {
        if !R::DESCRIPTOR.tracks_changes {
            return None;
        }
        let written = world.resource_version(R::DESCRIPTOR).clone();
        // A fork clones transient resources without their versions.
        if written.load(Relaxed) == ABSENT && world.get_resource::<R>().is_some() {
            world.mark_resource_changed(R::DESCRIPTOR);
        }
        Some(Self { written, run: Versions { last_run: 0, now: 0 } })
    }

    /// Call it before the other methods, in each run of the system.
    #[inline]
    pub fn begin_run(&mut self, world: SystemWorld<'_>) {
        self.run = world.versions;
    }

    /// Whether the resource was written after the system's last run.
    #[inline]
    pub fn is_changed(&self) -> bool {
        self.written.load(Relaxed) > self.run.last_run
    }

    /// Notes a write by the system.
    #[inline]
    pub fn mark_changed(&self) {
        self.written.store(self.run.now, Relaxed);
    }
}
