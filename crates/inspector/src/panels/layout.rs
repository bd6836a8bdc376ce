//! Which panel is where. A wide window has a list, the map and the details side by side, and a narrow
//! one shows them in turn.

use std::sync::{Arc, Mutex};

use egui::{CentralPanel, Frame, Key, Panel, Ui};
use throng::{Entity, SaveContents, World};

use super::archetypes::Archetypes;
use super::commands::Commands;
use super::entities::Entities;
use super::globals::Globals;
use super::saves::Saves;
use super::systems::Systems;
use super::transport::Transport;
use super::view::{View, scrolled, split_row};
#[cfg(feature = "npc-sim")]
use super::{agent, map::Map};
use super::{entity, keys};
use crate::action::Action;
#[cfg(feature = "npc-sim")]
use crate::crowd::Details;
use crate::data::{Cached, EntityView, Listing, Save, Source, Version};
use crate::subject::Subject;
use crate::time::{Command, JOURNAL_ENTRIES, Player};

const SIDE_WIDTH: f32 = 320.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Map,
    Details,
    Entities,
    Resources,
    Archetypes,
    Systems,
    Commands,
    Saves,
}

#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) has_shortcuts: bool,
    pub(crate) notice: Option<String>,
    tab: Tab,
    /// The list beside the details, while `tab` is none.
    list: Option<Tab>,
    is_map_alone: bool,
    /// The selected entity, after those from which links led to it.
    trail: Vec<Entity>,
    /// The save that is shown in place of the game.
    browsed: Option<Browsed>,
    shown: Shown,
    saves: Saves,
    #[cfg(feature = "npc-sim")]
    map: Map,
}

struct Browsed {
    name: String,
    /// It is never locked. It only makes the inspector `Sync`, as an engine's resource must be.
    contents: Mutex<SaveContents>,
}

/// The panels that keep something of what they have read.
#[derive(Default)]
struct Shown {
    entities: Entities,
    entity: Cached<Entity, Option<EntityView>>,
    #[cfg(feature = "npc-sim")]
    agent: Cached<Option<Entity>, Option<Details>>,
    globals: Globals,
    archetypes: Archetypes,
    systems: Systems,
    commands: Commands,
    transport: Transport,
}

#[cfg(feature = "npc-sim")]
impl Shown {
    fn agent(
        &mut self,
        ui: &Ui,
        game: &mut dyn Subject,
        key @ (selected, _): (Option<Entity>, Version),
    ) -> Option<&Details> {
        self.agent.get(ui.ctx(), key, || game.crowd()?.0.details(selected?)).as_ref()
    }
}

/// What one frame is drawn from.
struct Scene<'a> {
    game: &'a mut dyn Subject,
    player: &'a mut Player,
    actions: Vec<Action>,
}

impl Panels {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        game: &mut dyn Subject,
        player: &mut Player,
    ) -> Vec<Action> {
        let mut scene = Scene { game, player, actions: Vec::new() };
        let has_map = self.has_map(scene.game);
        if self.has_shortcuts {
            self.take_keys(ui, &mut scene);
        }
        if self.browsed.is_none() {
            let Scene { game, player, actions } = &mut scene;
            Panel::bottom("transport")
                .show(ui, |ui| self.shown.transport.show(ui, player, game.world(), actions));
        }
        self.banners(ui, &mut scene);

        let is_wide = ui.available_width() >= SIDE_WIDTH * if has_map { 3.2 } else { 2.0 };
        if self.tab == Tab::Map && !has_map {
            self.tab = Tab::Entities;
        }
        let centre = if has_map && self.is_map_alone {
            Tab::Map
        } else if is_wide {
            if !matches!(self.tab, Tab::Map | Tab::Details) {
                self.list = Some(self.tab);
            }
            let mut list = self.list.unwrap_or(Tab::Entities);
            Panel::left("lists").default_size(SIDE_WIDTH).min_size(SIDE_WIDTH / 2.0).show(
                ui,
                |ui| {
                    if self.tabs(ui, &mut list, &[]) {
                        self.tab = list;
                    }
                    self.fill(ui, list, &mut scene);
                },
            );
            if has_map {
                let details =
                    Panel::right("details").default_size(SIDE_WIDTH).min_size(SIDE_WIDTH / 2.0);
                details.show(ui, |ui| self.fill(ui, Tab::Details, &mut scene));
            }
            if has_map { Tab::Map } else { Tab::Details }
        } else {
            let (mut tab, own) = (self.tab, &[Tab::Map, Tab::Details][usize::from(!has_map)..]);
            Panel::top("tabs")
                .show_separator_line(false)
                .show(ui, |ui| self.tabs(ui, &mut tab, own));
            self.tab = tab;
            tab
        };
        let frame = if centre == Tab::Map { Frame::NONE } else { Frame::central_panel(ui.style()) };
        CentralPanel::default().frame(frame).show(ui, |ui| self.fill(ui, centre, &mut scene));
        scene.actions
    }

    pub(crate) fn selected(&self) -> Option<Entity> {
        self.trail.last().copied()
    }

    pub(crate) fn shown_hash(&self) -> Option<(u64, u64)> {
        self.shown.transport.shown_hash
    }

    pub(crate) fn select(&mut self, entity: Option<Entity>) {
        self.trail = Vec::from_iter(entity);
    }

    pub(crate) fn open(&mut self, entity: Entity) {
        self.trail.retain(|&it| it != entity);
        self.trail.push(entity);
        self.tab = Tab::Details;
    }

    pub(crate) fn search(&mut self, text: String) {
        (self.shown.entities.text, self.tab) = (text, Tab::Entities);
    }

    pub(crate) fn add_save(&mut self, save: Arc<Save>) {
        self.saves.add(save);
    }

    /// The selection and the search stay, so that one can go to and fro between two states.
    pub(crate) fn browse(&mut self, save: Option<&Save>) -> Result<(), String> {
        let read = |save: &Save| {
            save.read().map(|it| Browsed { name: save.name.clone(), contents: it.into() })
        };
        self.browsed = save.map(read).transpose()?;
        self.forget_readings();
        Ok(())
    }

    fn forget_readings(&mut self) {
        let text = std::mem::take(&mut self.shown.entities.text);
        self.shown =
            Shown { entities: Entities { text, listing: Listing::default() }, ..Shown::default() };
    }

    /// For a game that has been loaded.
    pub(crate) fn start_anew(&mut self) {
        self.browsed = None;
        self.forget_readings();
        self.notice = None;
        #[cfg(feature = "npc-sim")]
        self.map.forget_scenery();
    }

    #[cfg(feature = "npc-sim")]
    fn has_map(&self, game: &mut dyn Subject) -> bool {
        self.browsed.is_none() && game.crowd().is_some()
    }

    #[cfg(not(feature = "npc-sim"))]
    fn has_map(&self, _: &mut dyn Subject) -> bool {
        false
    }

    fn take_keys(&mut self, ui: &Ui, Scene { player, actions, .. }: &mut Scene<'_>) {
        let presses = keys::presses(ui.ctx());
        for &press in presses.iter().filter(|_| self.browsed.is_none()) {
            actions.extend(keys::command_of(press, player).map(Action::from));
            self.is_map_alone ^= press.key == Key::H && !press.is_repeat;
            #[cfg(feature = "npc-sim")]
            self.map.take_key(press, actions);
        }
    }

    fn banners(&mut self, ui: &mut Ui, Scene { player, actions, .. }: &mut Scene<'_>) {
        if let Some(save) = &self.browsed {
            let text = format!("This is {}, which can only be looked at.", save.name);
            if banner(ui, "browsed", text.into(), &["Back to the game"]).is_some() {
                actions.push(Action::Browse(None));
            }
        }
        if let Some(notice) = &self.notice {
            let text = egui::RichText::new(notice).color(ui.visuals().warn_fg_color);
            self.notice.take_if(|_| banner(ui, "notice", text, &["OK"]).is_some());
        }
        if let Some(finding) = player.finding.as_ref().filter(|_| self.browsed.is_none()) {
            let buttons = &["Done", "Go there"][..1 + usize::from(finding.tick().is_some())];
            match banner(ui, "finding", finding.to_string().into(), buttons) {
                Some(0) => player.finding = None,
                Some(_) => actions.extend(finding.tick().map(|tick| Command::Seek(tick).into())),
                None => {}
            }
        }
    }

    /// Returns whether the user chose another.
    fn tabs(&self, ui: &mut Ui, chosen: &mut Tab, first: &[Tab]) -> bool {
        let of_game = &[Tab::Systems, Tab::Commands][..if self.browsed.is_none() { 2 } else { 0 }];
        let tabs =
            [first, &[Tab::Entities, Tab::Resources, Tab::Archetypes], of_game, &[Tab::Saves]]
                .concat();
        let before = *chosen;
        if !tabs.contains(chosen) {
            *chosen = Tab::Entities;
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            tabs.iter().for_each(|&it| _ = ui.selectable_value(chosen, it, format!("{it:?}")))
        });
        ui.separator();
        *chosen != before
    }

    fn fill(&mut self, ui: &mut Ui, tab: Tab, scene: &mut Scene<'_>) {
        let (selected, browsed) = (self.selected(), &mut self.browsed);
        let (Scene { game, player, actions }, shown) = (scene, &mut self.shown);
        let version = player.version(game.world());
        match tab {
            #[cfg(feature = "npc-sim")]
            Tab::Map => {
                let agent = selected.zip(shown.agent(ui, *game, (selected, version)));
                self.map.show(ui, *game, (version, player.fraction()), agent, actions);
            }
            #[cfg(not(feature = "npc-sim"))]
            Tab::Map => {}
            Tab::Details => scrolled(ui, "details", |ui| self.details(ui, *game, version, actions)),
            Tab::Entities => shown.entities.show(
                ui,
                &mut view(game.world(), browsed, version, actions),
                selected,
            ),
            Tab::Resources => {
                shown.globals.show(ui, &mut view(game.world(), browsed, version, actions))
            }
            Tab::Archetypes => {
                shown.archetypes.show(ui, &mut view(game.world(), browsed, version, actions))
            }
            Tab::Systems => {
                shown.systems.show(ui, game.schedule_mut(), &mut player.profile, version)
            }
            Tab::Commands => {
                game.world_mut().keep_journal(JOURNAL_ENTRIES);
                let report = game.schedule_mut().last_report();
                let report = (report.tick == version.tick && version.tick > 0)
                    .then(|| report.commands.clone());
                let view = &mut view(game.world(), browsed, version, actions);
                shown.commands.show(ui, view, game.world(), report.as_ref());
            }
            Tab::Saves => self.saves.show(ui, game.world(), actions),
        }
    }

    fn details(
        &mut self,
        ui: &mut Ui,
        game: &mut dyn Subject,
        version: Version,
        actions: &mut Vec<Action>,
    ) {
        ui.add_space(4.0);
        let Some(selected) = self.selected() else {
            ui.weak("Choose an entity to see what it holds.");
            return;
        };
        if let [.., earlier, _] = self.trail[..]
            && ui.button(format!("‹ {earlier}")).clicked()
        {
            self.trail.pop();
        }
        #[cfg(feature = "npc-sim")]
        if self.browsed.is_none()
            && let Some(details) = self.shown.agent(ui, game, (Some(selected), version))
        {
            agent::show(ui, details);
            ui.separator();
        }
        ui.heading(format!("Entity {selected}"));
        let view = &mut view(game.world(), &mut self.browsed, version, actions);
        match self
            .shown
            .entity
            .get(ui.ctx(), (selected, view.version), || view.source.entity(selected))
        {
            Some(details) => entity::show(ui, view, selected, details),
            None => _ = ui.weak("It is not alive here."),
        }
    }
}

fn view<'a>(
    world: &'a World,
    save: &'a mut Option<Browsed>,
    version: Version,
    actions: &'a mut Vec<Action>,
) -> View<'a> {
    match save.as_mut().and_then(|save| save.contents.get_mut().ok()) {
        Some(contents) => {
            View { source: Source::Save(contents), version: Version::default(), actions }
        }
        None => View { source: Source::World(world), version, actions },
    }
}

/// It lies at the bottom, so that nothing moves under the pointer. Returns the button that was clicked. The first is at the right edge.
fn banner(ui: &mut Ui, name: &str, text: egui::RichText, buttons: &[&str]) -> Option<usize> {
    let clicked = |ui: &mut Ui| Vec::from_iter(buttons.iter().map(|&it| ui.button(it).clicked()));
    let panel = Panel::bottom(name).show(ui, |ui| {
        split_row(ui, clicked, |ui| _ = ui.vertical(|ui| ui.add(egui::Label::new(text).wrap())))
    });
    panel.inner.into_iter().position(|is_clicked| is_clicked)
}
