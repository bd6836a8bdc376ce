//! Two scripted players.

use ggrs::{Frame, PlayerHandle};
use npc_sim::nav::Cell;

use crate::fair::{Order, SIDE, VISITORS};

pub const PLAYERS: [PlayerHandle; 2] = [0, 1];

/// An order every few frames. Now and then both name one visitor at once, or a blocked cell.
pub fn input(player: PlayerHandle, frame: Frame) -> Option<Order> {
    let (player, frame) = (player as u32, frame as u32);
    let pick = |step: u32, among: u16| (frame * step % u32::from(among)) as u16;
    let visitor = pick(37, VISITORS);
    let order = match (frame + player) % 3 {
        0 => Order::Greet { visitor, other: visitor ^ 1 },
        1 => Order::Rest { visitor },
        _ => Order::Go { visitor, goal: Cell::new(pick(11, SIDE), pick(29, SIDE)) },
    };
    frame.is_multiple_of(4 + player).then_some(order)
}
