//! How an explanation follows a search at no cost to an ordinary one.

/// Hears of a search as it goes. `()` ignores it, and compiles to nothing.
pub(crate) trait Observer {
    /// One search step: a method or a primitive task was tried, and `unmet` ruled it out.
    fn tried(&mut self, _depth: u16, _task: &str, _method: Option<&str>, _unmet: Option<&str>) {}

    /// Everything after the first `kept` search steps was undone.
    fn backtracked(&mut self, _kept: usize) {}
}

impl Observer for () {}
