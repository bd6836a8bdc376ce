//! The hooks that are due when the open batch has been committed.

use std::any::Any;

use super::journal::Origin;
use crate::Entity;
use crate::base::erased::Owned;
use crate::types::reactions::{Hook, KeptValues};
use crate::types::registry::ComponentId;

/// Empty between batches, so it is no part of the state. `W` is the world.
pub(crate) struct HookCalls<W> {
    /// In the order of the operations.
    pub(crate) due: Vec<HookCall>,
    /// For each component, the values that its due hooks get.
    pub(crate) values: Vec<KeptValues>,
    /// Who made the change that began the present cascade.
    pub(crate) origin: Option<Origin>,
    /// How many batches of hooks' commands are being played, one inside the other.
    pub(crate) depth: usize,
    /// How many more hooks those may cause.
    pub(crate) allowance: usize,
    pub(crate) recording: HookRecording<W>,
}

/// What the command buffer keeps in a world for hooks.
#[doc(hidden)]
pub struct HookRecording<W> {
    /// What hooks record into, once any has.
    pub commands: Option<Box<dyn Any + Send + Sync>>,
    /// Plays those commands, or drops them if it is given false. `None` while there are none.
    pub play: Option<fn(&mut W, bool)>,
    /// Whether a playback is under way, whose report is to cover them.
    pub is_reported: bool,
}

pub(crate) struct HookCall {
    pub(crate) hook: &'static Hook,
    pub(crate) component: ComponentId,
    pub(crate) entity: Entity,
    pub(crate) is_despawn: bool,
}

impl<W> HookCalls<W> {
    pub(crate) fn new() -> Self {
        let (due, values) = (Vec::new(), Vec::new());
        let recording = HookRecording { commands: None, play: None, is_reported: false };
        Self { due, values, origin: None, depth: 0, allowance: 0, recording }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        if self.depth == 0 && !self.recording.is_reported {
            *self = Self::new();
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, call: HookCall, value: Option<Owned<'_>>, origin: Origin) {
        if self.values.len() <= call.component.index() {
            self.values.resize_with(call.component.index() + 1, || Box::new(()));
        }
        if let Some(value) = value {
            (call.hook.keep)(&mut self.values[call.component.index()], value);
        }
        self.origin.get_or_insert(origin);
        self.due.push(call);
    }
}
