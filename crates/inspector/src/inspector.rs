//! The inspector as a game sees it.

use std::any::{Any, type_name};
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use throng::Entity;

use crate::action::Action;
use crate::data::Save;
use crate::panels::Panels;
use crate::subject::{Edit, Subject};
use crate::time::{Command, Inputs, Player};

/// The panels, and the past of the game that they show. Make a new one for another game.
///
/// [`show`](Self::show) alone lets you look and edit. Let [`advance`](Self::advance) run the ticks, and
/// you can also pause and go back. The inspector then times the schedule, takes over the world's journal,
/// and keeps up to about 512 MiB of snapshots.
pub struct Inspector {
    player: Player,
    panels: Panels,
}

impl Inspector {
    /// For a game that runs at this rate. Panics if it is zero.
    #[track_caller]
    pub fn new(ticks_per_second: u32) -> Self {
        assert!(ticks_per_second > 0, "a game needs at least one tick a second");
        Self { player: Player::new(ticks_per_second), panels: Panels::default() }
    }

    /// Turns on the keys for time and for the map. They are off, because a game has keys of its own.
    #[must_use]
    pub fn with_shortcuts(mut self) -> Self {
        self.panels.has_shortcuts = true;
        self
    }

    /// Runs the ticks that are due, `elapsed` after the last call, or works towards the tick that the
    /// user has asked for. It begins no further tick after some tens of milliseconds.
    ///
    /// A tick that panics is undone, and the inspector pauses and shows the message.
    pub fn advance(&mut self, game: &mut dyn Subject, elapsed: Duration) {
        self.advance_by(game, elapsed, &mut || None);
    }

    /// [`advance`](Self::advance) for a game with a player. `input` is called before each tick that is
    /// played for the first time. What it returns is applied then, and again in every replay.
    pub fn advance_with<S: Subject, Input: Fn(&mut S) + Send + Sync + 'static>(
        &mut self,
        game: &mut S,
        elapsed: Duration,
        mut input: impl FnMut() -> Input,
    ) {
        self.advance_by(game, elapsed, &mut || Some(erased(input())));
    }

    /// Changes the game now, and again in every replay. It replaces the ticks that lie ahead.
    ///
    /// While the inspector [is busy](Self::is_busy), it shows a refusal instead.
    pub fn edit<S: Subject>(
        &mut self,
        game: &mut S,
        change: impl Fn(&mut S) + Send + Sync + 'static,
    ) {
        self.player.follow(game.world());
        self.carry_out(Action::Edit(erased(change)), game);
    }

    /// Draws the panels into all the room that `ui` has, and does what the user asks.
    pub fn show(&mut self, ui: &mut Ui, game: &mut dyn Subject) {
        self.player.follow(game.world());
        let actions = self.panels.show(ui, game, &mut self.player);
        if !actions.is_empty() || self.player.is_driving && !self.player.is_paused() {
            ui.ctx().request_repaint();
        }
        actions.into_iter().for_each(|action| self.carry_out(action, game));
    }

    /// Pauses, and has later calls of [`advance`](Self::advance) go to `tick`, or to the earliest that
    /// is kept.
    pub fn seek(&mut self, game: &dyn Subject, tick: u64) {
        self.player.follow(game.world());
        self.player.execute(Command::Seek(tick), game.world());
    }

    /// Goes on after a pause.
    pub fn play(&mut self, game: &dyn Subject) {
        self.player.execute(Command::Play, game.world());
    }

    /// Whether it has come to rest, and runs no ticks.
    pub fn is_paused(&self) -> bool {
        self.player.is_paused()
    }

    /// Whether it is on its way to some tick. The game's events are then those of a replay.
    pub fn is_busy(&self) -> bool {
        self.player.is_busy()
    }

    /// How far to draw between the last two ticks, as `FixedStep::fraction` gives it.
    pub fn fraction(&self) -> f32 {
        self.player.fraction()
    }

    /// The tick and the state hash that the last frame showed, if it showed any.
    pub fn shown_hash(&self) -> Option<(u64, u64)> {
        self.panels.shown_hash()
    }

    /// The entity whose details are shown.
    pub fn selected(&self) -> Option<Entity> {
        self.panels.selected()
    }

    /// Shows an entity's details, as when the player has clicked it in the game's own view.
    pub fn select(&mut self, entity: Option<Entity>) {
        self.panels.select(entity);
    }

    /// Shows a message until the user dismisses it.
    pub fn notify(&mut self, message: impl ToString) {
        self.panels.notice = Some(message.to_string());
    }

    /// Adds a save to the list under `name`. The game [goes on from it](Subject::load) if it can.
    /// Otherwise the panels show the save, which may be any game's.
    ///
    /// # Errors
    /// Refuses a file that is damaged or no save, and then changes nothing.
    pub fn open_save(
        &mut self,
        game: &mut dyn Subject,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<(), Box<dyn Error>> {
        let save = Save::new(name, bytes);
        if let Err(refusal) = self.play_save(game, &save) {
            self.panels.browse(Some(&save))?;
            self.notify(format!("{refusal}. You can still look into it, and compare it."));
        }
        self.panels.add_save(save);
        Ok(())
    }

    fn advance_by(&mut self, game: &mut dyn Subject, elapsed: Duration, inputs: Inputs<'_>) {
        if let Err(error) = self.player.advance(game, elapsed, inputs) {
            self.notify(error);
        }
    }

    fn carry_out(&mut self, action: Action, game: &mut dyn Subject) {
        let mut outcome = Ok(());
        match action {
            Action::Command(_) if !self.player.is_driving => {
                self.notify("The game runs its own ticks. Time obeys only if it calls `Inspector::advance`.");
            }
            Action::Command(command) => self.player.execute(command, game.world()),
            Action::Edit(edit) => outcome = self.player.edit(game, edit),
            Action::Open(entity) => self.panels.open(entity),
            #[cfg(feature = "npc-sim")]
            Action::Select(entity) => self.panels.select(entity),
            Action::Search(text) => self.panels.search(text),
            Action::Browse(save) => outcome = self.panels.browse(save.as_deref()),
            Action::Play(save) => outcome = self.play_save(game, &save),
            Action::Notify(message) => self.notify(message),
        }
        outcome.unwrap_or_else(|error| self.notify(error));
    }

    fn play_save(&mut self, game: &mut dyn Subject, save: &Arc<Save>) -> Result<(), String> {
        game.load(&save.bytes)
            .map_err(|error| format!("{} cannot be played: {error}", save.name))?;
        self.player.start_anew(game.world());
        self.panels.start_anew();
        Ok(())
    }
}

impl std::fmt::Debug for Inspector {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Inspector")
            .field("history", &self.player.history())
            .finish_non_exhaustive()
    }
}

fn erased<S: Subject>(change: impl Fn(&mut S) + Send + Sync + 'static) -> Edit {
    Box::new(move |game| {
        let Some(game) = (game as &mut dyn Any).downcast_mut() else {
            panic!(
                "this inspector has recorded a `{}`; make a new one for another game",
                type_name::<S>()
            );
        };
        change(game);
        Ok(())
    })
}
