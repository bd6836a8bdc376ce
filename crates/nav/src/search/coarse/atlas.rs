//! What route searches have learnt of a map, block by block.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::block::Block;
use super::exits::{self, Exit, SIDES};
use super::flood::Flood;
use crate::geometry::{Cell, Direction, bits, write};
use crate::map::NavMap;
use crate::search::algorithms::Budget;

/// After so many edits that leave its exits as they are, the costs within a block are measured anew.
const MOST_EDITS: u8 = 32;

/// The costs of crossing the blocks of one map, for [`RouteSearch`](crate::RouteSearch).
///
/// It starts empty. Searches fill it in where they go, and count that as their work, so the first
/// are the slowest. A block has 64 by 64 cells and takes about a kilobyte, and more in a maze.
///
/// It is simulation state, since routes and their work depend on what it holds. A clone or a
/// deserialized copy gives the same as the original, and hashing feeds the hasher the same bytes on
/// every platform. Whatever it holds, it can make a route long but never a step illegal.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Atlas {
    /// Clones share those that have not changed.
    surveys: BTreeMap<Block, Arc<Survey>>,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Survey {
    exits: Vec<Exit>,
    /// For each cell by which a search has come in, in reading order, the ways out.
    entrances: Vec<(Cell, Vec<Way>)>,
    are_exits_current: bool,
    edits: u8,
}

/// From a cell through an exit of its block.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Way {
    pub to: Cell,
    pub cost: u32,
    /// `None` if it ends with a hop.
    pub step: Option<Direction>,
}

impl Atlas {
    /// One that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Call it after each edit and before the next: for a cell that opened, closed or changed its cost,
    /// and for each stop of a link that came or went.
    pub fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        let (block, has_doubt) = (Block::of(cell), exits::may_depend_on(map.grid(), cell));
        if let Some(survey) = self.surveys.get_mut(&block).map(Arc::make_mut) {
            let has_exit = survey.exits.iter().any(|exit| exit.from == cell);
            survey.are_exits_current &= !(has_doubt || has_exit || map.hops().touches(cell));
            survey.edits = survey.edits.saturating_add(1);
        }
        for side in if has_doubt { &SIDES[..] } else { &[] } {
            if let Some(survey) = self.surveys.get_mut(&block.neighbour(*side)) {
                Arc::make_mut(survey).are_exits_current = false;
            }
        }
    }

    /// Has the block of `cell` measured anew.
    pub(super) fn forget(&mut self, cell: Cell) {
        self.surveys.remove(&Block::of(cell));
    }

    /// The ways out from the open cell `entrance`, which are kept for the next search.
    pub(super) fn ways(&mut self, map: &NavMap, entrance: Cell, work: &mut Budget) -> &[Way] {
        let survey = self.survey(map, entrance, work);
        let place = survey.entrances.binary_search_by_key(&entrance, |&(cell, _)| cell);
        let index = place.unwrap_or_else(|index| {
            let ways = survey.ways(&Flood::from(map.grid(), entrance, work));
            Arc::make_mut(survey).entrances.insert(index, (entrance, ways));
            index
        });
        &survey.entrances[index].1
    }

    /// The ways out from `start`, where `flood` began, which are not worth keeping.
    pub(super) fn ways_once(
        &mut self,
        map: &NavMap,
        start: Cell,
        flood: &Flood,
        work: &mut Budget,
    ) -> Vec<Way> {
        self.survey(map, start, work).ways(flood)
    }

    fn survey(&mut self, map: &NavMap, cell: Cell, work: &mut Budget) -> &mut Arc<Survey> {
        let survey = self.surveys.entry(Block::of(cell)).or_default();
        if !survey.are_exits_current || survey.edits >= MOST_EDITS {
            let (survey, exits) = (Arc::make_mut(survey), exits::exits(map, Block::of(cell), work));
            if exits != survey.exits || survey.edits >= MOST_EDITS {
                *survey = Survey { exits, ..Survey::default() };
            }
            survey.are_exits_current = true;
        }
        survey
    }
}

impl Survey {
    fn ways(&self, flood: &Flood) -> Vec<Way> {
        let way = |&Exit { from, to, cost, step, .. }| {
            Some(Way { to, cost: flood.cost(from)?.saturating_add(cost), step })
        };
        self.exits.iter().filter_map(way).collect()
    }
}

impl Hash for Atlas {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (Block(corner), survey) in &self.surveys {
            write(state, [bits(corner), survey.are_exits_current.into(), survey.edits.into()]);
            let ends = |exit: &Exit| bits(&exit.from) << 32 | bits(&exit.to);
            let rest = |exit: &Exit| u64::from(exit.part) << 32 | u64::from(exit.cost);
            write(state, survey.exits.iter().flat_map(|exit| [ends(exit), rest(exit)]));
            for (entrance, ways) in &survey.entrances {
                let ways = ways.iter().map(|way| bits(&way.to) << 32 | u64::from(way.cost));
                write(state, ways.chain([bits(entrance)]));
            }
        }
        write(state, []);
    }
}
