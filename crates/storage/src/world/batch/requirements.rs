//! Finding the required components that an insertion has to bring along.

use super::open::Batch;
use crate::layout::ids::GroupId;
use crate::types::info::Requirements;
use crate::types::payload::Payload;
use crate::types::registry::BundleId;
use crate::{Entity, EntityError};

impl<'scope> Batch<'scope, '_> {
    /// Makes a value of each component that the bundle requires and that `group`, which includes the
    /// bundle's, lacks. The nearest requirement wins. It runs the user's code, and changes no entity.
    #[inline(always)]
    pub(super) fn required(
        &mut self,
        entity: Option<Entity>,
        bundle: BundleId,
        group: GroupId,
    ) -> Result<Vec<Payload<'scope>>, EntityError> {
        if self.world.storage.registry.bundle(bundle).has_requirements {
            self.make_required(entity, bundle, group)
        } else {
            Ok(Vec::new())
        }
    }

    fn make_required(
        &mut self,
        entity: Option<Entity>,
        bundle: BundleId,
        group: GroupId,
    ) -> Result<Vec<Payload<'scope>>, EntityError> {
        let (storage, mut payloads) = (&self.world.storage, Vec::new());
        let parts = storage.registry.parts(bundle).iter();
        let has = |type_id| {
            let component = storage.registry.component_id(type_id);
            component.is_some_and(|it| storage.archetype_of(group).contains(it))
        };
        let mut found = Requirements {
            arena: self.arena,
            has: &has,
            components: parts.map(|part| part.info).collect(),
            take: &mut |value, info| payloads.push(Payload::of_component(Some(value), info, true)),
        };
        let mut next = 0;
        while let Some(info) = found.components.get(next) {
            info.requirements.into_iter().for_each(|list| list(&mut found));
            next += 1;
        }
        for payload in &payloads {
            self.prepare(payload);
            self.check_parent(entity, payload)?;
        }
        Ok(payloads)
    }
}
