//! The component and bundle types that a world has met.
//!
//! The ids depend on the order of first use, so nothing observable may be ordered by them.

use std::ops::Index;

use hashbrown::HashMap;

use super::info::{BundleType, ComponentInfo};
use super::names::Names;
use super::reactions::{Logs, Occasion};
use crate::base::ids::ids;
use crate::base::type_key::TypeKey;
use crate::base::type_map::{HotTypeMap, TypeMap};

ids!(ComponentId, BundleId);

#[derive(Default)]
pub(crate) struct Registry {
    components: Vec<(&'static ComponentInfo, String)>,
    component_ids: HotTypeMap<ComponentId>,
    /// Apart from the others, so that looking a Rust type up pays nothing for them.
    run_time_ids: HashMap<TypeKey, ComponentId>,
    names: Names,
    bundles: Vec<KnownBundle>,
    bundle_ids: TypeMap<BundleId>,
    /// By `serial`.
    run_time_bundle_ids: HashMap<u32, BundleId>,
}

#[derive(Clone, Copy)]
pub(crate) struct BundlePart {
    pub(crate) component: ComponentId,
    pub(crate) info: &'static ComponentInfo,
    pub(crate) offset: usize,
    pub(crate) enabled: bool,
    pub(crate) reacts_to_gain: bool,
    pub(crate) reacts_to_overwrite: bool,
}

pub(crate) struct KnownBundle {
    parts: Box<[BundlePart]>,
    /// Where its `ChildOf` lies, if it has one.
    pub(crate) parent_offset: Option<usize>,
    pub(crate) has_requirements: bool,
}

impl Registry {
    #[inline]
    pub(crate) fn component_id(&self, type_id: impl Into<TypeKey>) -> Option<ComponentId> {
        let key = type_id.into();
        match key.record() {
            None => self.component_ids.get(key.rust_type()),
            Some(_) => self.run_time_ids.get(&key).copied(),
        }
    }

    pub(crate) fn info(&self, component: ComponentId) -> &'static ComponentInfo {
        self.components[component.index()].0
    }

    /// The components, by ascending id.
    pub(crate) fn infos(&self) -> impl ExactSizeIterator<Item = &'static ComponentInfo> {
        self.components.iter().map(|(info, _)| *info)
    }

    pub(crate) fn name(&self, component: ComponentId) -> &str {
        &self.components[component.index()].1
    }

    #[cfg(feature = "serde")]
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.components.iter().any(|it| it.1 == name)
    }

    /// `components` in the order of their stable names.
    pub(crate) fn by_name(&self, components: &[ComponentId]) -> Vec<ComponentId> {
        let mut sorted = components.to_vec();
        sorted.sort_unstable_by_key(|&component| self.name(component));
        sorted
    }

    #[inline]
    pub(crate) fn parts(&self, bundle: BundleId) -> &[BundlePart] {
        &self.bundle(bundle).parts
    }

    #[inline]
    pub(crate) fn bundle(&self, bundle: BundleId) -> &KnownBundle {
        &self.bundles[bundle.index()]
    }

    /// Panics if a component of the bundle has another type's name.
    #[inline]
    pub(crate) fn bundle_id(&mut self, bundle: &BundleType, logs: &mut dyn Logs) -> BundleId {
        match self.bundle_ids.get(&bundle.type_id) {
            Some(&id) => id,
            None => self.add_bundle(bundle, logs),
        }
    }

    #[cold]
    fn add_bundle(&mut self, bundle: &BundleType, logs: &mut dyn Logs) -> BundleId {
        if let Some(&id) = self.run_time_bundle_ids.get(&bundle.serial) {
            return id;
        }
        let parts: Box<[_]> = (bundle.parts)(bundle.serial)
            .into_iter()
            .map(|part| BundlePart {
                component: self.add_component(part.info, logs),
                info: part.info,
                offset: part.offset,
                enabled: part.enabled,
                reacts_to_gain: part.info.reactions.any_on(Occasion::Gain),
                reacts_to_overwrite: part.info.reactions.any_on(Occasion::Overwrite),
            })
            .collect();
        let id = BundleId::new(self.bundles.len());
        self.bundles.push(KnownBundle {
            parent_offset: parts
                .iter()
                .find(|it| it.info.reactions.sets_parent())
                .map(|it| it.offset),
            has_requirements: parts.iter().any(|it| it.info.requirements.is_some()),
            parts,
        });
        match bundle.serial {
            0 => self.bundle_ids.insert(bundle.type_id, id),
            serial => self.run_time_bundle_ids.insert(serial, id),
        };
        id
    }

    pub(crate) fn add_component(
        &mut self,
        info: &'static ComponentInfo,
        logs: &mut dyn Logs,
    ) -> ComponentId {
        if let Some(id) = self.component_id(info.type_id) {
            return id;
        }
        let name = info.descriptor.stable_name();
        self.names.claim("component", &name, (info.rust_name)());
        // Opening a log can panic, which must not happen in the middle of a removal.
        info.reactions.open_logs(logs);
        let id = ComponentId::new(self.components.len());
        self.components.push((info, name));
        match info.type_id.record() {
            None => self.component_ids.insert(info.type_id.rust_type(), id),
            Some(_) => _ = self.run_time_ids.insert(info.type_id, id),
        }
        id
    }
}

impl Index<ComponentId> for Registry {
    type Output = ComponentInfo;

    #[inline]
    fn index(&self, component: ComponentId) -> &ComponentInfo {
        self.components[component.index()].0
    }
}
