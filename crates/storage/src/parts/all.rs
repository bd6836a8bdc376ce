//! The list of the parts of the state.

use super::events::queues::Events;
use super::part::{Hashes, StatePart};
use super::resources::Resources;
use super::systems::slots::Slots;
use crate::base::drops::PendingDrops;
use crate::{SnapshotError, Unhashable};

macro_rules! parts {
    ($($name:ident: $part:ty,)*) => {
        #[derive(Default)]
        pub(crate) struct StateParts {
            $(pub(crate) $name: $part,)*
        }

        pub(crate) struct PartStates {
            $(pub(crate) $name: <$part as StatePart>::State,)*
        }

        impl StatePart for StateParts {
            type State = PartStates;

            fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
                $(self.$name.hash_state(hashes)?;)*
                Ok(())
            }

            fn copy_state(&self) -> Result<PartStates, SnapshotError> {
                Ok(PartStates { $($name: self.$name.copy_state()?,)* })
            }

            fn claim_names(&mut self, state: &PartStates) {
                $(self.$name.claim_names(&state.$name);)*
            }

            fn replace_state(&mut self, state: PartStates, drops: &mut PendingDrops) {
                $(self.$name.replace_state(state.$name, drops);)*
            }

            fn shrink_to_fit(&mut self) {
                $(self.$name.shrink_to_fit();)*
            }
        }
    };
}

// The state hash depends on this order.
parts! {
    resources: Resources,
    events: Events,
    slots: Slots,
}
