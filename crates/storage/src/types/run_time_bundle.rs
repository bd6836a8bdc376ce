//! The types of bundles that are put together at run time.
//!
//! Each list of components gets its type once, and keeps it until the process ends. The serial
//! numbers follow the order of first use, so nothing observable may be ordered by them.

use std::alloc::Layout;
use std::any::TypeId;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use hashbrown::{HashMap, HashSet};

use super::info::{BundleType, ComponentInfo, Part};
use crate::base::memory::DropFn;
use crate::base::type_key::TypeKey;

/// A value begins with a reference to this, by which it is dropped, and the parts follow.
pub(crate) struct RunTimeBundle {
    bundle_type: BundleType,
    layout: Layout,
    parts: Vec<Part>,
}

#[derive(Default)]
struct Known {
    bundles: HashMap<Vec<TypeKey>, &'static RunTimeBundle>,
    /// By serial number, from 1.
    parts: Vec<Vec<Part>>,
}

fn known() -> MutexGuard<'static, Known> {
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RunTimeBundle {
    pub(super) fn intern(components: &[&'static ComponentInfo], drop: DropFn) -> &'static Self {
        let keys: Vec<_> = components.iter().map(|it| it.type_id).collect();
        if let Some(bundle) = known().bundles.get(&keys) {
            return bundle;
        }
        let distinct: HashSet<_> = keys.iter().copied().collect();
        assert_eq!(distinct.len(), keys.len(), "the parts of a bundle are distinct");
        let (mut layout, mut parts) = (Layout::new::<&Self>(), Vec::new());
        for &info in components {
            let offset;
            (layout, offset) = layout.extend(info.layout).expect("a bundle fits in memory");
            parts.push(Part { info, offset, enabled: true });
        }
        let bundle_type = BundleType::run_time(parts.clone(), Some(drop));
        known()
            .bundles
            .entry(keys)
            .or_insert_with(|| Box::leak(Box::new(Self { bundle_type, layout, parts })))
    }

    pub(crate) fn bundle_type(&self) -> &BundleType {
        &self.bundle_type
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    pub(super) fn parts(&self) -> &[Part] {
        &self.parts
    }
}

impl BundleType {
    /// A new type. One that is made with no parts may get them from [`set_parts`](Self::set_parts).
    pub(super) fn run_time(parts: Vec<Part>, drop: Option<DropFn>) -> Self {
        let all = &mut known().parts;
        all.push(parts);
        // A transition's key takes one bit for itself.
        let serial = i32::try_from(all.len()).expect("too many types of bundle") as u32;
        Self {
            type_id: TypeId::of::<RunTimeBundle>(),
            serial,
            rust_name: || "DynamicBundle",
            parts: |serial| known().parts[serial as usize - 1].clone(),
            drop,
        }
    }

    pub(super) fn set_parts(&self, parts: Vec<Part>) {
        known().parts[self.serial as usize - 1] = parts;
    }
}
