//! Collects a game's tasks and sub-domains, and turns them into a [`Domain`].

use super::error::BuildError;
use super::link::link;
use super::names::{Names, Plug};
use super::{fingerprint, termination, work_bound};
use crate::domain::Domain;
use crate::tasks::{Compound, Primitive, Subtask, Watch};

/// Collects tasks, in any order, for a [`Domain`]. Made by [`Domain::builder`].
///
/// ```
/// use throng_htn::{BuildError, Compound, Domain, Method, Primitive};
///
/// let result = Domain::<(), ()>::builder()
///     .compound(Compound::new("live").method(Method::new("roam").subtasks(["wlak"])))
///     .primitive(Primitive::new("walk", ()))
///     .build("live");
/// assert!(matches!(result, Err(BuildError::UnknownSubtask { subtask, .. }) if subtask == "wlak"));
/// ```
#[must_use]
#[derive(Clone, Debug)]
pub struct DomainBuilder<State, Action, Argument = ()> {
    pub(crate) primitives: Vec<Primitive<State, Action, Argument>>,
    pub(crate) compounds: Vec<Compound<State, Argument>>,
    pub(crate) slots: Vec<String>,
    plugs: Vec<Plug>,
    pub(crate) watches: Vec<Watch<State>>,
    /// True until this builder itself watches something. A sub-domain's watches do not end it, as
    /// they say nothing of the facts that the tasks around it read.
    watches_everything: bool,
    version: u32,
}

impl<State, Action, Argument: Copy + Default> Domain<State, Action, Argument> {
    /// Starts a domain with no tasks.
    pub fn builder() -> DomainBuilder<State, Action, Argument> {
        DomainBuilder {
            primitives: Vec::new(),
            compounds: Vec::new(),
            slots: Vec::new(),
            plugs: Vec::new(),
            watches: Vec::new(),
            watches_everything: true,
            version: 0,
        }
    }
}

impl<State, Action, Argument: Copy + Default> DomainBuilder<State, Action, Argument> {
    /// Adds a primitive task.
    pub fn primitive(mut self, task: Primitive<State, Action, Argument>) -> Self {
        self.primitives.push(task);
        self
    }

    /// Adds a compound task.
    pub fn compound(mut self, task: Compound<State, Argument>) -> Self {
        self.compounds.push(task);
        self
    }

    /// Declares a name that methods can use like a task's, for [`plug`](Self::plug) to fill. A
    /// method that uses an empty slot fails.
    pub fn slot(mut self, name: &str) -> Self {
        self.slots.push(name.into());
        self
    }

    /// Fills `slot` with the task `root` of `sub_domain`. The sub-domain's tasks, slots and watches
    /// join this domain with `slot/` before their names, so clones of it can fill many slots.
    ///
    /// ```
    /// use throng_htn::{Compound, Domain, Method, Planner, Primitive};
    ///
    /// let chess = Domain::builder().primitive(Primitive::new("play", ()));
    /// let domain: Domain<(), ()> = Domain::builder()
    ///     .compound(Compound::new("live").method(Method::new("relax").subtasks(["hobby"])))
    ///     .slot("hobby")
    ///     .plug("hobby", chess, "play")
    ///     .build("live")?;
    ///
    /// let step = Planner::new().plan(&domain, &(), 0)?.current().unwrap();
    /// assert_eq!(domain.name(step), "hobby/play");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn plug(mut self, slot: &str, sub_domain: Self, root: &str) -> Self {
        let inside = |name: &str| format!("{slot}/{name}");
        for mut task in sub_domain.primitives {
            task.name = inside(&task.name).into();
            self.primitives.push(task);
        }
        for mut task in sub_domain.compounds {
            task.name = inside(&task.name).into();
            for subtask in task.methods.iter_mut().flat_map(|method| &mut method.subtasks) {
                if let Subtask::Call { task, .. } = subtask {
                    *task = inside(task);
                }
            }
            self.compounds.push(task);
        }
        let watches = sub_domain.watches.into_iter();
        self.watches.extend(watches.map(|it| Watch { name: inside(&it.name), ..it }));
        self.slots.extend(sub_domain.slots.iter().map(|name| inside(name)));
        let version = sub_domain.version;
        self.plugs.push(Plug { slot: slot.into(), root: inside(root), version });
        for Plug { slot, root, version } in sub_domain.plugs {
            self.plugs.push(Plug { slot: inside(&slot), root: inside(&root), version });
        }
        self
    }

    /// Names a value of the state whose change is a reason to replan (see
    /// [`Domain::relevant_change`]). Watch what conditions test, such as `hunger > 50`, rather than
    /// a number that changes on every tick.
    pub fn watch<Value: PartialEq>(
        self,
        name: &str,
        value: impl Fn(&State) -> Value + Send + Sync + 'static,
    ) -> Self {
        self.watching(Watch::new(name, value))
    }

    pub(crate) fn watching(mut self, watch: Watch<State>) -> Self {
        self.watches.push(watch);
        self.watches_everything = false;
        self
    }

    /// Sets a number that is mixed into the [fingerprint](Domain::fingerprint). Raise it after
    /// changing an action or the inside of a closure. The default is 0.
    pub fn version(mut self, version: u32) -> Self {
        self.version = version;
        self
    }

    /// Builds the domain whose plans start from the task named `root`, of either kind.
    ///
    /// # Errors
    ///
    /// The first mistake found. Every task is checked, even one that `root` never reaches.
    pub fn build(mut self, root: &str) -> Result<Domain<State, Action, Argument>, BuildError> {
        // Every number in a plan follows from this order, and none from the order of adding.
        self.primitives.sort_by(|left, right| left.name.cmp(&right.name));
        self.compounds.sort_by(|left, right| left.name.cmp(&right.name));

        let names = Names::new(&self.primitives, &self.compounds, self.slots, &self.plugs)?;
        let network = link(self.primitives, self.compounds, &names, root)?;
        termination::check(&network)?;
        Ok(Domain {
            fingerprint: fingerprint::of(&network, self.version, self.plugs),
            work_bound: work_bound::of(&network),
            network,
            watches: self.watches.into(),
            watches_everything: self.watches_everything,
        })
    }
}
