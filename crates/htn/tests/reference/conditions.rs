//! Which conditions of a plan's methods count, worked out from the whole trace.

use throng_htn::{Domain, Plan};

use crate::network::{Network, STATE_COUNT, Table};
use crate::trace::{Open, Trace};

const EXPECTED: u8 = 1;
const PERMANENT: u8 = 2;

/// One effect, as the search applied it.
struct Change {
    step: usize,
    kind: u8,
    before: usize,
    after: usize,
}

struct Condition {
    name: String,
    level: usize,
    method: Open,
    table: Table,
}

impl Condition {
    fn holds(&self, state: usize) -> bool {
        self.table.holds(state, self.method.argument)
    }

    fn is_ended_by(&self, before: usize, after: usize) -> bool {
        self.holds(before) && !self.holds(after)
    }
}

/// Compares the domain's answers at the plan's current step, for every state and change of state.
/// Counts the conditions that were broken, unmet on entry, and waived.
pub fn check(
    network: &Network,
    domain: &Domain<usize, usize, usize>,
    plan: &Plan<usize>,
    trace: &Trace,
) -> [usize; 3] {
    let now = plan.steps().len() - plan.remaining().len();
    let (mut states, mut changes) = (vec![trace.state], Vec::new());
    for (step, &(task, argument)) in trace.steps.iter().enumerate() {
        let mut before = states[step];
        for &(table, kind) in &network.primitives[task].effects {
            let after = table.at(before, argument);
            changes.push(Change { step, kind, before, after });
            before = after;
        }
        states.push(before);
    }
    // Rounds of a recursion have the same conditions, and what waives one may waive them all.
    let rounds = |condition: &Condition, step: usize, others: bool| {
        let mut around = conditions_around(network, &trace.stacks[step]);
        around.retain(|it| it.name == condition.name && (others || it.level == condition.level));
        around
    };
    let is_own_doing = |condition: &Condition, others| {
        (condition.method.first_step..=now).any(|step| {
            let mut expected = changes.iter().filter(|it| it.step == step && it.kind == EXPECTED);
            let is_expected = expected.any(|change| {
                rounds(condition, step, others)
                    .iter()
                    .any(|it| it.is_ended_by(change.before, change.after))
            });
            is_expected
                || step < now
                    && rounds(condition, step + 1, others).iter().any(|it| {
                        it.method.first_step <= step
                            && it.is_ended_by(states[step], states[step + 1])
                    })
        })
    };
    let may_fail_on_entry = |condition: &Condition| {
        let rounds = rounds(condition, now, true);
        rounds.iter().filter(|it| it.method.first_step == now).any(|it| {
            changes.iter().any(|change| match change.kind {
                EXPECTED => change.step < now && it.is_ended_by(change.after, change.before),
                PERMANENT => change.step >= now && it.is_ended_by(change.before, change.after),
                _ => false,
            })
        })
    };

    let around = conditions_around(network, &trace.stacks[now]);
    if around.iter().any(|it| is_own_doing(it, false) != is_own_doing(it, true)) {
        return [0; 3];
    }
    let lasting: Vec<_> = around.iter().filter(|it| !is_own_doing(it, false)).collect();
    let entered = around.iter().filter(|it| now > 0 && it.method.first_step == now);
    let entered: Vec<_> = entered.filter(|it| !may_fail_on_entry(it)).collect();
    let mut counts = [0, 0, around.len() - lasting.len()];
    for after in 0..STATE_COUNT {
        for before in 0..STATE_COUNT {
            let broken = lasting.iter().find(|it| it.is_ended_by(before, after));
            assert_eq!(domain.broken_condition(plan, &before, &after), broken.map(|it| &*it.name));
            counts[0] += usize::from(broken.is_some());
        }
        let unmet = entered.iter().find(|it| !it.holds(after));
        assert_eq!(domain.unmet_method_condition(plan, &after), unmet.map(|it| &*it.name));
        counts[1] += usize::from(unmet.is_some());
    }
    counts
}

fn conditions_around(network: &Network, stack: &[Open]) -> Vec<Condition> {
    let of_method = |(level, &method): (usize, &Open)| {
        let tables = network.compounds[method.task].1[method.method].conditions.iter().enumerate();
        tables.filter(|(_, table)| !table.is_for_start()).map(move |(index, &table)| Condition {
            name: format!("{:?}", (method.task, method.method, index)),
            level,
            method,
            table,
        })
    };
    stack.iter().enumerate().flat_map(of_method).collect()
}
