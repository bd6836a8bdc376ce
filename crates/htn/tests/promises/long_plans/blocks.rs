//! The two large problems among GTPyhop's examples, solved by Gupta and Nau's algorithm (1992).

use throng_htn::{Compound, Domain, Method, Primitive};

use super::parts;

const TABLE: u8 = 0;
const HAND: u8 = 254;
const ANY: u8 = 255;

/// What each block is on, and what it should be on. Blocks are numbered from 1.
#[derive(Clone)]
struct Blocks {
    now: Vec<u8>,
    goal: Vec<u8>,
}

/// A block, and where to put it.
type Move = (u8, u8);

impl Blocks {
    fn under(&self, block: u8) -> u8 {
        self.now[usize::from(block) - 1]
    }

    fn wanted_under(&self, block: u8) -> u8 {
        self.goal[usize::from(block) - 1]
    }

    fn is_clear(&self, place: u8) -> bool {
        place == TABLE || !self.now.contains(&place)
    }

    fn is_settled(&self, place: u8) -> bool {
        matches!(place, TABLE | HAND)
            || [ANY, self.under(place)].contains(&self.wanted_under(place))
                && self.is_settled(self.under(place))
    }

    fn movable(&self) -> impl Iterator<Item = u8> {
        (1..=self.now.len() as u8).filter(|&block| self.is_clear(block) && !self.is_settled(block))
    }

    fn last_move_of_a_block(&self) -> Option<Move> {
        self.movable().find_map(|block| match self.wanted_under(block) {
            ANY => Some((block, TABLE)),
            place => (self.is_clear(place) && self.is_settled(place)).then_some((block, place)),
        })
    }

    fn move_out_of_the_way(&self) -> Option<Move> {
        self.movable().find(|&block| self.under(block) != TABLE).map(|block| (block, TABLE))
    }
}

fn stacking() -> Domain<Blocks, (), Move> {
    let by = |name, choose: fn(&Blocks) -> Option<Move>| {
        Method::new(name)
            .condition("has such a move", move |blocks| choose(blocks).is_some())
            .subtask_with("move", move |blocks, _| choose(blocks).unwrap())
            .subtasks(["arrange"])
    };
    let arrange = Compound::new("arrange")
        .method(by("settle a block", Blocks::last_move_of_a_block))
        .method(by("make room", Blocks::move_out_of_the_way))
        .method(Method::new("done"));
    let by_hand = Method::new("by hand")
        .condition_with("the place is clear", |it: &Blocks, (_, place): Move| it.is_clear(place))
        .subtasks(["take", "put"]);
    let take = Primitive::new("take", ())
        .condition("the hand is empty", |it: &Blocks| it.is_clear(HAND))
        .condition_with("the block is clear", |it, (block, _): Move| it.is_clear(block))
        .effect_with(|it, (block, _)| it.now[usize::from(block) - 1] = HAND);
    let put = Primitive::new("put", ())
        .condition_with("holds it", |it: &Blocks, (block, _): Move| it.under(block) == HAND)
        .effect_with(|it, (block, place)| it.now[usize::from(block) - 1] = place);
    let builder =
        Domain::builder().compound(arrange).compound(Compound::new("move").method(by_hand));
    builder.primitive(take).primitive(put).build("arrange").unwrap()
}

#[track_caller]
fn check(now: &[u8], goal: &[u8], steps: usize) {
    let mut blocks = Blocks { now: now.into(), goal: goal.into() };
    assert_eq!(parts(&stacking(), &mut blocks).concat().len(), steps);
    assert!(blocks.now.iter().zip(goal).all(|(now, goal)| [ANY, *now].contains(goal)));
}

#[test]
fn bw_large_d_takes_38_steps() {
    let now = [12, 0, 2, 14, 4, 0, 6, 7, 8, 5, 10, 13, 0, 15, 0, 3, 16, 17, 18];
    let goal = [ANY, 3, 16, 0, ANY, 0, 6, 9, 4, ANY, 7, 2, 8, ANY, 13, 11, ANY, ANY, ANY];
    check(&now, &goal, 38);
}

#[test]
fn bw_rand_50_takes_164_steps() {
    let now = [
        48, 33, 41, 37, 45, 16, 31, 28, 49, 34, 15, 17, 20, 2, 44, 5, 32, 50, 30, 22, 27, 38, 11,
        0, 46, 0, 40, 43, 19, 39, 29, 0, 0, 14, 36, 0, 8, 9, 18, 3, 35, 4, 24, 26, 47, 42, 1, 21,
        25, 6,
    ];
    let goal = [
        33, ANY, 40, 46, 21, 17, 37, 15, 41, 26, 23, 25, 47, 20, 19, 31, 39, 50, 1, 45, 11, ANY,
        43, ANY, 42, 36, 35, 29, 44, 8, 9, 6, 10, 14, 2, 7, 32, 28, ANY, 24, 38, 34, 12, 49, 4, 18,
        30, 22, ANY, 13,
    ];
    check(&now, &goal, 164);
}
