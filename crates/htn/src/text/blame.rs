//! Finds the place in the file of a mistake that the builder reports by name.

use super::node::{Mistake, Name, Node};
use crate::builder::BuildError;

/// `names` are those of all tasks and slots, as the builder knows them.
pub(super) fn blame(error: &BuildError, top: Node<'_>, names: &[String]) -> Mistake {
    find(error, top, names).unwrap_or_else(|| top.mistake(error))
}

fn find<'a>(error: &'a BuildError, top: Node<'a>, names: &[String]) -> Option<Mistake> {
    use BuildError::*;
    // What a name in the sub-domain with this prefix can refer to.
    let nearest = |name: Name<'_>, kind, prefix: &str| {
        name.unknown(kind, names.iter().filter_map(|it| it.strip_prefix(prefix)))
    };
    let compound =
        |name: &'a str| locate(top, top, name, &|domain, name| domain.get("compound")?.get(name));
    let method = |task: &'a str, name: &str| {
        let is_it = |it: &Node<'_>| it.get("name").is_some_and(|it| is_named(it, name));
        compound(task)?.0.list("method").filter(is_it).last()
    };
    Some(match error {
        MissingRoot { .. } => nearest(top.get("root")?.name().ok()?, "task", ""),
        UnknownSubtask { task, method: name, subtask } => {
            let prefix = &task[..task.len() - compound(task)?.1.len()];
            let mut calls =
                method(task, name)?.list("subtasks").map(|it| it.get("task").unwrap_or(it));
            let call = calls.find(|&it| is_named(it, &subtask[prefix.len()..]))?;
            nearest(call.name().ok()?, "task", prefix)
        }
        UnknownSlot { slot } | FilledSlot { slot } => {
            let (plug, name) =
                locate(top, top, slot, &|domain, name| domain.get("plug")?.get(name))?;
            if let FilledSlot { .. } = error {
                return Some(plug.key.mistake(error));
            }
            let Mistake(offset, cause) =
                nearest(plug.key, "slot", &slot[..slot.len() - name.len()]);
            Mistake(offset, format!("{cause}; list a new one in `slots`"))
        }
        DuplicateMethod { task, method: name } | MissingScore { task, method: name } => {
            method(task, name)?.mistake(error)
        }
        MisplacedScore { task, method: name } => (method(task, name)?.get("score")?)
            .mistake(format_args!("a score needs `select = \"utility\"` in the task `{task}`")),
        MisplacedWeight { task, method: name } => (method(task, name)?.get("weight")?)
            .mistake(format_args!("a weight needs `select = \"random\"` in the task `{task}`")),
        DuplicateTask { task }
        | NoMethod { task }
        | TooManyTasks { task }
        | TooManySubtasks { task }
        | TooManyConditions { task }
        | TooManyMethods { task }
        | ZeroWeight { task }
        | EndlessTask { task } => {
            let (node, _) = locate(top, top, task, &|domain, name| {
                let tasks = ["primitive", "compound"].map(|kind| domain.get(kind)?.get(name));
                let slots = domain.list("slots").filter(|&slot| is_named(slot, name));
                tasks.into_iter().flatten().chain(slots).max_by_key(|it| it.key.offset)
            })?;
            node.key.mistake(error)
        }
    })
}

fn is_named(node: Node<'_>, name: &str) -> bool {
    node.name().is_ok_and(|it| it.text == name)
}

/// Follows the slots at the start of `name` to the domain in which `look` finds the rest, and gives
/// that rest too. A name in a sub-domain of the game's own leads to its plug.
fn locate<'a>(
    top: Node<'a>,
    domain: Node<'a>,
    name: &'a str,
    look: &dyn Fn(Node<'a>, &'a str) -> Option<Node<'a>>,
) -> Option<(Node<'a>, &'a str)> {
    look(domain, name).map(|node| (node, name)).or_else(|| {
        domain.entries_of("plug").ok()?.into_iter().find_map(|plug| {
            let rest = name.strip_prefix(plug.key.text)?.strip_prefix('/')?;
            let inner = plug.get("domain")?.name().ok()?.text;
            match top.get("domain").and_then(|domains| domains.get(inner)) {
                Some(inner) => locate(top, inner, rest, look),
                None => Some((plug, rest)),
            }
        })
    })
}
