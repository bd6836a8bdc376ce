//! Reads primitive and compound tasks.

use std::sync::Arc;

use super::node::{Name, Node, Read};
use super::vocabulary::{Vocabulary, Words};
use crate::mix::Fingerprint;
use crate::tasks::{
    Closure, Compound, Condition, Effect, EffectKind, Getter, Method, Primitive, Subtask,
};

/// Reads one task.
pub(super) struct TaskReader<'a, State, Action, Argument> {
    pub(super) vocabulary: &'a Vocabulary<State, Action, Argument>,
    /// Of the names that stand for actions and closures, which a domain's own fingerprint lacks.
    pub(super) words: Fingerprint,
}

impl<State: 'static, Action: Clone, Argument: Copy + 'static>
    TaskReader<'_, State, Action, Argument>
{
    pub(super) fn primitive(&mut self, node: Node<'_>) -> Read<Primitive<State, Action, Argument>> {
        node.allow(&["operator", "conditions", "effects"])?;
        let operator = node.require("operator", "a primitive task")?.name()?;
        let action = self.find(&self.vocabulary.operators, operator)?;
        let mut task = Primitive::new(node.key.text, action);
        for item in node.list("conditions") {
            let (tag, name) = item.tagged_name(&["executing"])?;
            let list =
                if tag.is_some() { &mut task.executing_conditions } else { &mut task.conditions };
            list.push(self.condition(name)?);
        }
        for item in node.list("effects") {
            let (tag, name) = item.tagged_name(&["expected", "permanent"])?;
            let kind = match tag {
                None => EffectKind::OnSuccess,
                Some("expected") => EffectKind::Expected,
                Some(_) => EffectKind::Permanent,
            };
            task.effects.push(Effect { kind, apply: self.find(&self.vocabulary.effects, name)? });
        }
        Ok(task)
    }

    pub(super) fn compound(&mut self, node: Node<'_>) -> Read<Compound<State, Argument>> {
        node.allow(&["select", "method"])?;
        let new = match node.get("select").map(Node::name).transpose()? {
            None | Some(Name { text: "priority", .. }) => Compound::new,
            Some(Name { text: "random", .. }) => Compound::random,
            Some(Name { text: "utility", .. }) => Compound::utility,
            Some(other) => return Err(other.unknown("selector", ["priority", "random", "utility"])),
        };
        (node.list("method"))
            .try_fold(new(node.key.text), |task, it| Ok(task.method(self.method(it)?)))
    }

    fn method(&mut self, node: Node<'_>) -> Read<Method<State, Argument>> {
        node.allow(&["name", "conditions", "subtasks", "weight", "score"])?;
        let mut method = Method::new(node.require("name", "a method")?.name()?.text);
        for item in node.list("conditions") {
            let (tag, name) = item.tagged_name(&["start"])?;
            method
                .conditions
                .push(Condition { is_for_start: tag.is_some(), ..self.condition(name)? });
        }
        method.subtasks = node.list("subtasks").map(|it| self.subtask(it)).collect::<Read<_>>()?;
        method.weight = node.get("weight").map(|it| it.integer([0, u32::MAX])).transpose()?;
        method.score = node.get("score").map(|it| self.score(it)).transpose()?;
        Ok(method)
    }

    fn subtask(&mut self, node: Node<'_>) -> Read<Subtask<State, Argument>> {
        if !node.is_table() {
            return Ok(Subtask::Call { task: node.name()?.text.into(), argument: None });
        }
        node.allow(&["task", "argument", "pause"])?;
        if let Some(pause) = node.get("pause") {
            let is_alone = pause.is_true() && node.allow(&["pause"]).is_ok();
            let mistake = || node.mistake("write a pause as `{ pause = true }`, with no other key");
            return is_alone.then_some(Subtask::Pause).ok_or_else(mistake);
        }
        let task = node.require("task", "a subtask")?.name()?.text.into();
        let argument =
            node.get("argument").map(|it| self.find(&self.vocabulary.arguments, it.name()?));
        Ok(Subtask::Call { task, argument: argument.transpose()? })
    }

    fn score(&mut self, node: Node<'_>) -> Read<Getter<State, Argument, i32>> {
        self.words.number(node.is_integer());
        if !node.is_integer() {
            let name = node.name().map_err(|_| node.expected("a name or a whole number"))?;
            return self.find(&self.vocabulary.scores, name);
        }
        let score = node.integer([i32::MIN, i32::MAX])?;
        self.words.number(score.cast_unsigned());
        Ok(Closure(Arc::new(move |_, _| score)))
    }

    fn condition(&self, name: Name<'_>) -> Read<Condition<State, Argument>> {
        let conditions = &self.vocabulary.conditions;
        let opposite = name.text.strip_prefix("not ");
        if let Some(opposite) = opposite.filter(|_| !conditions.by_name.contains_key(name.text)) {
            let holds = conditions.find(Name { text: opposite, ..name })?.clone();
            return Ok(Condition::new(name.text, move |state, argument| !holds(state, argument)));
        }
        let Some(holds) = conditions.by_name.get(name.text).cloned() else {
            // Advice that turned `Not tired` into `tired` would invert the condition.
            let opposites: Vec<_> = conditions.names().map(|it| format!("not {it}")).collect();
            let known = conditions.names().chain(opposites.iter().map(String::as_str));
            return Err(name.unknown("condition", known));
        };
        Ok(Condition { name: name.text.into(), holds, is_for_start: false })
    }

    fn find<Meaning: Clone>(&mut self, words: &Words<Meaning>, name: Name<'_>) -> Read<Meaning> {
        self.words.text(name.text);
        words.find(name).cloned()
    }
}
