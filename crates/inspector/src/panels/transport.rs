//! The bar at the bottom: pause, step, speed, the timeline and the state hash.

use egui::{Button, RichText, Slider, SliderClamping, Ui, pos2, vec2};
use throng::World;

use crate::action::Action;
use crate::data::{Cached, Version};
use crate::text::count;
use crate::time::{Command, Player};

/// A larger world is hashed only while it is paused, as that would take a frame or more.
const MOST_HASHED_IN_PLAY: usize = 20_000;
/// A still larger one only on a click.
const MOST_HASHED_UNASKED: usize = 300_000;

const ONE_ROW_WIDTH: f32 = 860.0;

#[derive(Default)]
pub(super) struct Transport {
    /// With the tick that it is of.
    hash: Cached<(), (u64, Result<u64, String>)>,
    /// The state whose hash was asked for.
    asked: Option<Version>,
    pub(super) shown_hash: Option<(u64, u64)>,
}

impl Transport {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        player: &Player,
        world: &World,
        actions: &mut Vec<Action>,
    ) {
        // The bar grows upwards, so whatever varies in size comes before the buttons.
        ui.add_space(4.0);
        if let Some(error) = player.snapshot_error() {
            ui.colored_label(ui.visuals().warn_fg_color, format!("The past is not kept: {error}"));
        }
        let is_one_row = player.is_driving && ui.available_width() >= ONE_ROW_WIDTH;
        if !is_one_row {
            self.status(ui, player, world);
        }
        if player.is_driving {
            actions.extend(timeline(ui, player).map(Action::from));
            ui.horizontal_wrapped(|ui| {
                buttons(ui, player, actions);
                if is_one_row {
                    self.status(ui, player, world);
                }
            });
        }
        ui.add_space(2.0);
    }

    fn status(&mut self, ui: &mut Ui, player: &Player, world: &World) {
        let (now, target) = (count(world.current_tick()), count(player.destination()));
        let version = player.version(world);
        self.shown_hash = None;
        let text = if player.is_tracing() {
            format!("looking for the change, at tick {now}")
        } else if player.is_busy() {
            format!("tick {now}, on the way to {target}")
        } else if !player.is_paused() && world.len() > MOST_HASHED_IN_PLAY {
            format!("tick {now}")
        } else if world.len() > MOST_HASHED_UNASKED && self.asked != Some(version) {
            ui.horizontal(|ui| {
                ui.monospace(format!("tick {now}"));
                if ui.button("Show the state hash").clicked() {
                    (self.asked, self.hash) = (Some(version), Cached::default());
                }
            });
            return;
        } else {
            let read = || (world.current_tick(), world.state_hash().map_err(|it| it.to_string()));
            match self.hash.get(ui.ctx(), ((), version), read) {
                &(tick, Ok(hash)) => {
                    self.shown_hash = Some((tick, hash));
                    format!("tick {}, state hash {hash:016x}", count(tick))
                }
                (_, Err(error)) => {
                    ui.monospace(format!("tick {now}, no hash")).on_hover_text(error);
                    return;
                }
            }
        };
        ui.add(egui::Label::new(RichText::new(text).monospace()).truncate());
    }
}

fn timeline(ui: &mut Ui, player: &Player) -> Option<Command> {
    let (history, mut tick) = (player.history(), player.destination());
    ui.spacing_mut().slider_width = ui.available_width();
    let slider =
        Slider::new(&mut tick, history.clone()).clamping(SliderClamping::Edits).smart_aim(false);
    let response = ui.add(slider.show_value(false).trailing_fill(true));
    response
        .widget_info(|| egui::WidgetInfo::slider(true, player.destination() as f64, "Timeline"));
    let (track, length) =
        (response.rect.shrink2(vec2(7.0, 0.0)), (history.end() - history.start()).max(1));
    for edited in player.edited_ticks() {
        let share = edited.saturating_sub(*history.start()) as f32 / length as f32;
        let point = pos2(egui::lerp(track.x_range(), share), track.top() + 2.0);
        ui.painter().circle_filled(point, 2.5, ui.visuals().warn_fg_color);
    }
    (response.changed() && tick != player.destination()).then_some(Command::Seek(tick))
}

fn buttons(ui: &mut Ui, player: &Player, actions: &mut Vec<Action>) {
    let mut button = |ui: &mut Ui, text: &str, hint: &str, command: Command| {
        let width = if matches!(command, Command::Play | Command::Pause) { 52.0 } else { 24.0 };
        if ui.add(Button::new(text).min_size(vec2(width, 0.0))).on_hover_text(hint).clicked() {
            actions.push(command.into());
        }
    };
    match (player.is_paused(), player.is_busy()) {
        (true, _) => button(ui, "Play", "Repeat what lies ahead, and then go on", Command::Play),
        (_, true) => button(ui, "Stop", "Give up on the way", Command::Pause),
        _ => button(ui, "Pause", "Stop time", Command::Pause),
    }
    button(
        ui,
        "Rewind",
        "Ten seconds back",
        Command::Skip(-10 * i64::from(player.ticks_per_second())),
    );
    button(ui, "Back", "One tick back", Command::Skip(-1));
    button(ui, "Step", "One tick on", Command::Skip(1));
    button(ui, "−", "Slower", Command::ChangeSpeed(-1));
    ui.monospace(format!("{:^6}", format!("{}×", player.speed())));
    button(ui, "+", "Faster", Command::ChangeSpeed(1));
    let has_future = player.destination() < *player.history().end();
    let forget = ui.add_enabled(has_future, Button::new("Forget ahead"));
    if forget.on_hover_text("Drop the later ticks and edits").clicked() {
        actions.push(Command::ForgetFuture.into());
    }
}
