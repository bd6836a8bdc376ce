//! An inspector on a game, worked through its widgets' labels.

use std::time::Duration;

use egui_kittest::Harness;
use egui_kittest::kittest::{By, NodeT, Queryable};
use throng_inspector::egui::{Key, Modifiers, Role};
use throng_inspector::{Inspector, Subject};

pub const WIDE: [f32; 2] = [1400.0, 1200.0];

pub struct Desk<S: 'static>(pub Harness<'static, (S, Inspector)>);

impl<S: Subject> Desk<S> {
    /// Paused at `tick`.
    pub fn new(game: S, size: [f32; 2], tick: u64) -> Self {
        let mut desk =
            Self::showing(game, size, |game, inspector| inspector.advance(game, Duration::ZERO));
        desk.seek(tick);
        desk
    }

    /// `play` runs before each frame.
    pub fn showing(game: S, size: [f32; 2], play: fn(&mut S, &mut Inspector)) -> Self {
        let show = move |ui: &mut _, (game, inspector): &mut (S, Inspector)| {
            play(game, inspector);
            inspector.show(ui, game);
        };
        let state = (game, Inspector::new(30).with_shortcuts());
        Self(Harness::builder().with_size(size).build_ui_state(show, state))
    }

    pub fn game(&self) -> &S {
        &self.0.state().0
    }

    pub fn hash(&self) -> u64 {
        self.game().world().state_hash().unwrap()
    }

    pub fn seek(&mut self, tick: u64) {
        let (game, inspector) = self.0.state_mut();
        inspector.seek(game, tick);
        self.settle();
    }

    /// Draws frames until the inspector has come to rest.
    pub fn settle(&mut self) {
        self.0.run_steps(3);
        while self.0.state().1.is_busy() {
            self.0.step();
        }
        self.0.run_steps(2);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.expect(label);
        self.0.query_all_by_label(label).next().expect(label).click_accesskit();
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    /// Replaces the text of a field, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        let field = |role| self.0.query(By::new().role(role).label(label));
        field(Role::TextInput).or_else(|| field(Role::MultilineTextInput)).expect(label).focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(throng_inspector::egui::Event::Text(text.to_owned()));
        self.0.run_steps(2);
        self.press(Key::Enter);
    }

    /// Waits for what is read in the background, or less often than each frame.
    #[track_caller]
    pub fn expect(&mut self, part: &str) {
        let mut shown = String::new();
        for _ in 0..600 {
            let nodes = self.0.root().children_recursive().map(|it| it.accesskit_node());
            let mut texts = Vec::from_iter(nodes.flat_map(|it| [it.label(), it.value()]).flatten());
            // A label's text is in the tree twice.
            texts.dedup();
            shown = texts.join("\n");
            if shown.contains(part) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
            self.0.step();
        }
        panic!("`{part}` is not among:\n{shown}");
    }
}
