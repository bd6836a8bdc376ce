//! The viewer in a window of the desktop.

use std::io::{self, Write};

use clap::Parser;
use npc_sim::embed::AgentId;
use npc_sim::nav::{MapOptions, read_map};
use throng_inspector::Subject;
use throng_inspector::egui::{Key, Modifiers, Ui, ViewportBuilder, ViewportCommand};
use throng_scenarios::agent_number;

use crate::error::Error;
use crate::game::Game;
use crate::viewer::{Arguments, Viewer, set_style};

/// Shows what the command line asks for, until the window is closed.
pub(crate) fn run() -> Result<(), Error> {
    let arguments = Arguments::parse();
    let game = Game::empty(Some(arguments.crowd.thread_pool()?));
    let mut viewer = Viewer::new(arguments, game)?;
    let viewport =
        ViewportBuilder::default().with_inner_size([1400.0, 860.0]).with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        set_style(&creation.egui_ctx);
        Ok(Box::new(Window(&mut viewer)))
    });
    let shown = eframe::run_native("Throng", options, create);
    shown.map_err(|error| Error::Window(error.to_string()))?;
    if viewer.game.scene.name().is_some() {
        let _ = writeln!(io::stdout(), "{}", summary(&viewer));
    }
    Ok(())
}

/// The tick and the state hash, as `throng run` gives them, and the agent that is selected.
fn summary(Viewer { game, inspector, .. }: &Viewer) -> String {
    let world = game.world();
    let hash =
        world.state_hash().map_or_else(|error| error.to_string(), |hash| format!("{hash:016x}"));
    let agent = inspector.selected().and_then(|entity| world.get::<AgentId>(entity));
    let agent = agent.map(|id| format!(", agent {} selected", agent_number(id.uuid())));
    format!("tick {}, state hash {hash}{}", world.current_tick(), agent.unwrap_or_default())
}

struct Window<'a>(&'a mut Viewer);

impl eframe::App for Window<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            match file.bytes() {
                Ok(bytes) => self
                    .0
                    .open(file.path(), &bytes, || read_map(file.path(), &MapOptions::default())),
                Err(error) => {
                    self.0.inspector.notify(format!("{}: {error}", file.path().display()))
                }
            }
        }
        if !ui.ctx().egui_wants_keyboard_input()
            && ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::Q))
        {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        self.0.show(ui);
    }
}
