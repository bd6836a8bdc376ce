//! The menu and the match as **states**, and the player's input.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::bodies::Point;

pub fn plugin(app: &mut App) {
    app.insert_state(Screen::Menu)
        .init_resource::<Input>()
        .add_systems(Tick, start_match.run_if(in_state(Screen::Menu)));
}

#[derive(States, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Screen {
    Menu,
    Match,
}

/// What the player did before this tick. Nothing else enters, so any tick can be played again.
#[derive(Resource, Clone, Copy, Default, Hash, Serialize, Deserialize)]
pub struct Input {
    pub start: bool,
    pub drop_sword: Option<Point>,
}

fn start_match(input: Res<Input>, mut next: ResMut<NextState<Screen>>) {
    if input.start {
        next.set(Screen::Match);
    }
}
