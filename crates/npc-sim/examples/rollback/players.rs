//! Two scripted players.

use ggrs::{Frame, PlayerHandle};
use throng_nav::Cell;

use crate::game::{AGENTS, Order};

pub const PLAYERS: [PlayerHandle; 2] = [0, 1];

/// An order every few frames. Now and then both name one agent at once, or a blocked cell.
pub fn input(player: PlayerHandle, frame: Frame) -> Option<Order> {
    let (player, frame) = (player as u32, frame as u32);
    let coordinate = |step: u32| ((frame * step + player * 101) % 256) as u16;
    let order =
        Order { agent: frame * 37 % AGENTS, goal: Cell::new(coordinate(11), coordinate(29)) };
    frame.is_multiple_of(4 + player).then_some(order)
}
