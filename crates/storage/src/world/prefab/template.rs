//! The values that a prefab keeps, from which each instance gets its own.

use crate::batch::Batch;
use crate::types::bundle::SwitchedOff;
use crate::types::payload::Payload;
use crate::{Bundle, Component, Entity, Shared, SharedComponent};

/// Takes each entity handle in a value, and whether its field is marked `#[entities]`.
type LinkVisitor<'a> = &'a mut dyn FnMut(&mut Entity, bool);

/// One component of one member.
pub(crate) trait Template: Send + Sync {
    fn visit_links(&mut self, _visit: LinkVisitor<'_>) {}

    fn stage<'s>(&self, batch: &Batch<'s, '_>, relink: LinkVisitor<'_>) -> Payload<'s>;
}

struct ComponentTemplate<T> {
    /// `None` for a transient component, whose value may stand for something that has one owner.
    value: Option<T>,
    enabled: bool,
}

impl<T: Component> Template for ComponentTemplate<T> {
    fn visit_links(&mut self, visit: LinkVisitor<'_>) {
        self.value.iter_mut().for_each(|value| visit_component(value, visit));
    }

    fn stage<'s>(&self, batch: &Batch<'s, '_>, relink: LinkVisitor<'_>) -> Payload<'s> {
        let value = match &self.value {
            Some(value) => T::DESCRIPTION.duplicate(value).map(|mut copy| {
                visit_component(&mut copy, relink);
                copy
            }),
            None => T::DESCRIPTION.fresh(),
        };
        let value = value.expect("the prefab was refused otherwise");
        if self.enabled { batch.stage(value) } else { batch.stage(SwitchedOff(value)) }
    }
}

fn visit_component<T: Component>(value: &mut T, visit: LinkVisitor<'_>) {
    value.map_entities(&mut |link| visit(link, true));
    value.map_unmarked_entities(&mut |link| visit(link, false));
}

struct SharedTemplate<T>(T);

impl<T: SharedComponent> Template for SharedTemplate<T> {
    fn visit_links(&mut self, visit: LinkVisitor<'_>) {
        self.0.map_entities(&mut |link| visit(link, true));
        self.0.map_unmarked_entities(&mut |link| visit(link, false));
    }

    fn stage<'s>(&self, batch: &Batch<'s, '_>, relink: LinkVisitor<'_>) -> Payload<'s> {
        let mut copy = Self(self.0.clone());
        copy.visit_links(relink);
        batch.stage(Shared(copy.0))
    }
}

struct BundleTemplate<B>(B);

impl<B: Bundle + Clone> Template for BundleTemplate<B> {
    fn stage<'s>(&self, batch: &Batch<'s, '_>, _: LinkVisitor<'_>) -> Payload<'s> {
        batch.stage(self.0.clone())
    }
}

/// `None` if the type lacks `Clone` or, if it is transient, `Default`.
pub(crate) fn component_template<T: Component>(
    value: &T,
    enabled: bool,
) -> Option<Box<dyn Template>> {
    let description = &T::DESCRIPTION;
    let value = if description.transient {
        description.default.or(description.unit).map(|_| None)?
    } else {
        Some(description.duplicate(value).ok()?)
    };
    Some(Box::new(ComponentTemplate { value, enabled }))
}

pub(crate) fn shared_template(value: impl SharedComponent) -> Box<dyn Template> {
    Box::new(SharedTemplate(value))
}

/// For a bundle that holds no value.
pub(crate) fn bundle_template(bundle: impl Bundle + Clone) -> Box<dyn Template> {
    Box::new(BundleTemplate(bundle))
}
