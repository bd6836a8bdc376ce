//! The inspector under a title bar, and the files that are dropped on it.

use std::path::Path;
use std::time::Duration;

use clap::Parser;
use npc_sim::nav::{Level, ReadError};
use throng::{LoadError, SaveContents};
use throng_inspector::egui::{Color32, Context, Key, Panel, Theme, Ui};
use throng_inspector::{Inspector, Subject};
use throng_scenarios::{CrowdOptions, InputError};

use crate::error::Error;
use crate::game::Game;

/// Shows a crowd, or any game's save, in a window. With no arguments, it shows the school.
#[derive(Parser)]
#[command(name = "throng-viewer", version, after_long_help = include_str!("help.txt"))]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(crate) crowd: CrowdOptions,

    /// Run N ticks as fast as possible, and pause there [default: play at once]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
}

pub(crate) struct Viewer {
    pub(crate) game: Game,
    pub(crate) inspector: Inspector,
    /// Of the frame before, by the window's clock.
    seconds: Option<f64>,
}

impl Viewer {
    pub(crate) fn new(
        Arguments { crowd, ticks }: Arguments,
        mut game: Game,
    ) -> Result<Self, Error> {
        let foreign_save = match crowd.open() {
            Ok(opened) => {
                game.replace(opened);
                None
            }
            Err(InputError::Load { file, cause }) if crowd.scenario.is_none() => {
                Some((file, cause))
            }
            Err(error) => return Err(error.into()),
        };
        let mut viewer = Self { inspector: inspector_for(&game), game, seconds: None };
        if let Some((file, cause)) = foreign_save {
            let (name, bytes) =
                (file.display().to_string(), std::fs::read(&file).unwrap_or_default());
            let opened = viewer.inspector.open_save(&mut viewer.game, &name, bytes);
            opened.map_err(|_| InputError::Load { file, cause })?;
        }
        let Self { game, inspector, .. } = &mut viewer;
        inspector.select(crowd.explain.and_then(|number| game.scene.agent(number)));
        ticks.into_iter().for_each(|ticks| {
            inspector.seek(game, game.world().current_tick().saturating_add(ticks))
        });
        Ok(viewer)
    }

    /// Opens a save, or else a map for `wander`, which `read_map` gives. An error is shown, and changes
    /// nothing else.
    pub(crate) fn open(
        &mut self,
        file: &Path,
        bytes: &[u8],
        read_map: impl FnOnce() -> Result<Level, ReadError>,
    ) {
        let start = SaveContents::read(&bytes[..bytes.len().min(16)]);
        let is_map = matches!(start, Err(LoadError::NotASave))
            && file.extension().is_none_or(|it| it != "save");
        let outcome = if is_map {
            let opened = read_map().map_err(InputError::from).and_then(CrowdOptions::wander_on);
            opened.map_err(Into::into).map(|opened| {
                self.game.replace(opened);
                self.inspector = inspector_for(&self.game);
            })
        } else {
            self.inspector.open_save(&mut self.game, &file.display().to_string(), bytes.to_vec())
        };
        outcome.unwrap_or_else(|error| self.inspector.notify(error));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let seconds = ui.input(|input| input.time);
        let elapsed = seconds - self.seconds.replace(seconds).unwrap_or(seconds);
        if let Some(name) = self.game.scene.name() {
            self.inspector
                .advance(&mut self.game, Duration::try_from_secs_f64(elapsed).unwrap_or_default());
            Panel::top("title").show(ui, |ui| ui.horizontal(|ui| self.title(ui, name)));
        }
        self.inspector.show(ui, &mut self.game);
    }

    fn title(&mut self, ui: &mut Ui, name: &str) {
        ui.heading(name);
        let Some(is_ringing) = self.game.scene.alarm() else {
            return self.game.scene.phase().into_iter().for_each(|phase| _ = ui.label(phase));
        };
        let is_typed =
            !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(Key::B));
        if ui.button("Ring the alarm").on_hover_text("Everyone runs to an exit").clicked()
            || is_typed
        {
            self.inspector.edit(&mut self.game, |game| game.scene.ring_alarm());
        }
        match self.game.scene.phase() {
            _ if is_ringing => ui.colored_label(ui.visuals().error_fg_color, "fire alarm"),
            phase => ui.label(phase.unwrap_or_default()),
        };
    }
}

/// Dark, as the map is, with brighter text than egui's own.
pub(crate) fn set_style(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205)
    });
}

fn inspector_for(game: &Game) -> Inspector {
    Inspector::new(game.scene.ticks_per_second()).with_shortcuts()
}
