//! Commands for bundles that are put together at run time. They are batched like any others.

use throng_storage::__private::{Batch, BundleType, Payload};
use throng_storage::{ComponentType, DynamicBundle};

use crate::command::{Builder, Command};
use crate::list::builder_in;
use crate::{Ids, Pending, Recorder, Target};

impl Recorder {
    /// [`spawn`](Self::spawn) for a [`DynamicBundle`].
    #[track_caller]
    pub fn spawn_dynamic(&mut self, bundle: DynamicBundle) -> Pending {
        self.push_spawn(|arena| Command::SpawnWith(builder_in(arena, bundle)))
    }

    /// [`insert`](Self::insert) for a [`DynamicBundle`].
    #[track_caller]
    pub fn insert_dynamic(&mut self, target: impl Into<Target>, bundle: DynamicBundle) {
        let target = target.into();
        self.push(|arena| Command::InsertWith(target, builder_in(arena, bundle)));
    }

    /// Removes those of the components that the target has.
    #[track_caller]
    pub fn remove_dynamic(&mut self, target: impl Into<Target>, components: &[ComponentType]) {
        self.remove_bundle(target.into(), BundleType::of_types(components));
    }
}

impl Builder for DynamicBundle {
    fn build<'s>(&mut self, _: &Ids<'_>, batch: &Batch<'s, '_>) -> Payload<'s> {
        batch.stage_dynamic(std::mem::take(self))
    }
}
