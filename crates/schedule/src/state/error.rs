//! Why a system is refused its state.

use std::fmt;

use throng_storage::__private::SystemKey;

use super::owner::Owner;
use crate::system::access::LocalType;

pub(crate) struct StateError {
    pub(crate) system: &'static str,
    pub(crate) key: SystemKey,
    cause: Cause,
}

pub(crate) enum Cause {
    /// A live schedule has it already.
    Taken,
    /// It is one of several copies of a function, which a rebuilt schedule cannot tell apart.
    OneOfSeveral,
    OtherLocal(LocalType),
    /// It has no state, and this loaded state of its name is left over in another schedule.
    Moved(SystemKey),
    /// This loaded state may be its own, or another's.
    Unclear(SystemKey),
    /// This system took over its loaded state, as if that had moved to another module.
    TakenOver(&'static str),
}

impl StateError {
    pub(crate) fn new(owner: &Owner, cause: Cause) -> Self {
        Self { system: owner.name, key: owner.key().clone(), cause }
    }

    /// What is wrong, and what to do about it.
    pub(crate) fn explanation(&self) -> String {
        let name = self.key.short();
        match &self.cause {
            Cause::Taken => format!(
                "another live schedule keeps state under `{name}` too; drop that schedule first, \
                 or tell the two apart with `Schedule::named`"
            ),
            Cause::OneOfSeveral => format!(
                "only the order of adding tells it from another `{name}`, so a rebuilt schedule \
                 could get the wrong state; give each a name of its own with `named`"
            ),
            Cause::Moved(saved) => format!(
                "the save has state under `{saved}`, which no listed schedule takes; if it has \
                 moved, add `rename(\"{saved}\", \"{name}\")` to the schema, and otherwise \
                 `discard` that name or list its schedule",
                saved = saved.short(),
            ),
            Cause::OtherLocal(LocalType { number, name: local, .. }) => format!(
                "it takes a `Local<{local}>`, but the world holds another type under that system's \
                 name; `rename` that type to this one, or start anew with `discard(\"{name}/local {number}\")` \
                 in the schema or `World::discard_system_state`"
            ),
            Cause::Unclear(saved) => format!(
                "the save has state under `{saved}`, which could be that of more than one system; \
                 give each a name with `named`, and `rename` or `discard` that key in the schema"
            ),
            Cause::TakenOver(other) => format!(
                "system `{other}` has the same name and took that state over after the load; tell \
                 their schedules apart with `Schedule::named`, or list both in the schema"
            ),
        }
    }
}

impl fmt::Display for StateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "system `{}` cannot have its state: {}", self.system, self.explanation())
    }
}
