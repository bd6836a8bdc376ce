//! Checks a game's tasks and links their names into a [`Domain`].
//!
//! Ids follow the order in which tasks were added. The name map is only looked up, so neither the
//! ids nor the choice of error depends on its order.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::domain::{LinkedCompound, LinkedMethod, Task};
use crate::{BuildError, Compound, Domain, Primitive, TaskId};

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
#[derive(Debug)]
pub struct DomainBuilder<State, Action> {
    primitives: Vec<Primitive<State, Action>>,
    compounds: Vec<Compound<State>>,
}

impl<State, Action> DomainBuilder<State, Action> {
    pub(crate) fn new() -> Self {
        Self { primitives: Vec::new(), compounds: Vec::new() }
    }

    /// Adds a primitive task.
    pub fn primitive(mut self, task: Primitive<State, Action>) -> Self {
        self.primitives.push(task);
        self
    }

    /// Adds a compound task.
    pub fn compound(mut self, task: Compound<State>) -> Self {
        self.compounds.push(task);
        self
    }

    /// Builds the domain whose plans start from the task named `root`, of either kind.
    ///
    /// # Errors
    ///
    /// The first mistake found. Every task is checked, even one that `root` never reaches.
    pub fn build(self, root: &str) -> Result<Domain<State, Action>, BuildError> {
        let names = self.index_names()?;
        let root = *names.get(root).ok_or_else(|| BuildError::MissingRoot { task: root.into() })?;

        let mut subtasks = vec![root];
        let compounds = self
            .compounds
            .into_iter()
            .map(|compound| link(compound, &names, &mut subtasks))
            .collect::<Result<_, _>>()?;
        Ok(Domain { primitives: self.primitives.into(), compounds, subtasks: subtasks.into() })
    }

    fn index_names(&self) -> Result<Names, BuildError> {
        let primitives = self.primitives.iter().map(|task| &task.name);
        let compounds = self.compounds.iter().map(|task| &task.name);

        let mut names = Names::new();
        for (position, name) in primitives.chain(compounds).enumerate() {
            let Ok(id) = u16::try_from(position) else {
                return Err(BuildError::TooManyTasks { task: name.to_string() });
            };
            let task = match position.checked_sub(self.primitives.len()) {
                None => Task::Primitive(TaskId(id)),
                Some(index) => Task::Compound(index),
            };
            if names.insert(Arc::clone(name), task).is_some() {
                return Err(BuildError::DuplicateTask { task: name.to_string() });
            }
        }
        Ok(names)
    }
}

type Names = HashMap<Arc<str>, Task>;

/// Resolves the subtasks of each of `compound`'s methods and appends them to `subtasks`.
fn link<State>(
    compound: Compound<State>,
    names: &Names,
    subtasks: &mut Vec<Task>,
) -> Result<LinkedCompound<State>, BuildError> {
    check_methods(&compound)?;

    let mut methods = Vec::with_capacity(compound.methods.len());
    for method in compound.methods {
        let start = subtasks.len();
        for subtask in method.subtasks {
            let Some(&task) = names.get(subtask.as_str()) else {
                return Err(BuildError::UnknownSubtask {
                    task: compound.name.to_string(),
                    method: method.name,
                    subtask,
                });
            };
            subtasks.push(task);
        }
        methods
            .push(LinkedMethod { conditions: method.conditions, subtasks: start..subtasks.len() });
    }
    Ok(LinkedCompound { name: compound.name, methods: methods.into() })
}

fn check_methods<State>(compound: &Compound<State>) -> Result<(), BuildError> {
    if compound.methods.is_empty() {
        return Err(BuildError::NoMethod { task: compound.name.to_string() });
    }
    let mut seen = HashSet::new();
    for method in &compound.methods {
        if !seen.insert(&method.name) {
            return Err(BuildError::DuplicateMethod {
                task: compound.name.to_string(),
                method: method.name.clone(),
            });
        }
    }
    Ok(())
}
