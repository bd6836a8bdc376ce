//! Running the hooks of a batch, and playing the commands that they record.

use std::panic::Location;

use super::definition::Phase;
use crate::base::panics::DelayedPanic;
use crate::parts::hook_calls::{HookCall, HookRecording};
use crate::types::event_list::{EventInfo, EventList};
use crate::types::reactions::HookHost;
use crate::{Component, Entity, World};

/// How many times in a row the commands of hooks may cause further hooks.
pub const MAX_HOOK_DEPTH: usize = 64;

/// A cascade may have this many hooks more than `MAX_HOOK_DEPTH` for each of its first ones. One
/// that doubles at each step would fill the memory long before it got too deep.
const SPARE_HOOKS: usize = 1 << 20;

impl HookHost for World {
    fn events(&mut self, event: &'static EventInfo) -> &mut dyn EventList {
        self.parts.events.list_mut(event)
    }
}

impl World {
    /// Hooks count as a tick, even those of an immediate call: until the last has run and their
    /// commands have been played, the world holds only a part of the change.
    pub(crate) fn current_phase(&self) -> Phase {
        if self.hooks.origin.is_some() { Phase::Running } else { self.phase }
    }

    /// Runs the hooks that are due. After a panic, all still run, but their commands are dropped.
    pub(crate) fn run_hooks(&mut self, panic: &mut DelayedPanic) {
        let hooks = &mut self.hooks;
        let (mut due, mut values) =
            (std::mem::take(&mut hooks.due), std::mem::take(&mut hooks.values));
        if hooks.depth == 0 {
            hooks.allowance = SPARE_HOOKS.saturating_add(due.len().saturating_mul(MAX_HOOK_DEPTH));
        }
        hooks.allowance = hooks.allowance.saturating_sub(due.len());
        let last = due.last().map(|it| (self.storage.registry[it.component].rust_name)());
        for HookCall { hook, component, entity, is_despawn } in due.drain(..) {
            panic.catch(|| (hook.run)(self, &mut values[component.index()], entity, is_despawn));
        }
        (self.hooks.due, self.hooks.values) = (due, values);
        self.play_hook_commands(last.unwrap_or_default(), panic);
    }

    /// Runs the hook for a value that has been taken out of the world.
    #[track_caller]
    pub(crate) fn run_removal_hook<T: Component>(&mut self, entity: Entity, value: &T) {
        let Some(hook) = T::HOOKS.on_remove else { return };
        if self.hooks.depth == 0 {
            self.hooks.origin = Some(self.journal.origin(Location::caller()));
            self.hooks.allowance = SPARE_HOOKS;
        }
        let mut panic = DelayedPanic::default();
        panic.catch(|| hook(self, entity, value));
        self.play_hook_commands(std::any::type_name::<T>(), &mut panic);
        panic.resume();
    }

    fn play_hook_commands(&mut self, component: &'static str, panic: &mut DelayedPanic) {
        if let Some(play) = self.hooks.recording.play.take() {
            let (depth, origin) = (self.hooks.depth, self.hooks.origin.expect("a hook was due"));
            if depth == MAX_HOOK_DEPTH || self.hooks.allowance == 0 {
                panic.catch(|| {
                    panic!(
                        "a hook of `{component}` feeds itself: the change from {origin} has led to \
                         hooks whose commands cause more hooks, {depth} times over; make the hook \
                         check whether its change is still needed, or send an event and let a \
                         system do it in the next tick"
                    )
                });
            }
            let is_wanted = !panic.has_caught();
            self.hooks.depth += 1;
            panic.catch(|| play(self, is_wanted));
            self.hooks.depth -= 1;
        }
        if self.hooks.depth == 0 {
            self.hooks.origin = None;
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn hook_recording(&mut self) -> &mut HookRecording<World> {
        &mut self.hooks.recording
    }
}
