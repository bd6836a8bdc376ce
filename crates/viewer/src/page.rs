//! The viewer on a page. `web/page.js` calls it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;

use clap::Parser;
use npc_sim::nav::{MapOptions, parse_map};
use throng_inspector::Subject;
use throng_inspector::egui::{Context, Ui};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::game::Game;
use crate::viewer::{Arguments, Viewer, set_style};

/// Files with these endings are only read for the map that names them.
const PARTS_OF_MAPS: [&str; 6] = ["tsx", "tsj", "tx", "tj", "png", "tiled-project"];

/// The viewer as the page's script holds it.
#[wasm_bindgen]
pub struct Page {
    viewer: Rc<RefCell<Viewer>>,
    context: Rc<OnceCell<Context>>,
    /// By name, until they are opened.
    files: RefCell<BTreeMap<String, Vec<u8>>>,
}

#[wasm_bindgen]
impl Page {
    /// Takes the arguments of the command line.
    #[wasm_bindgen(constructor)]
    pub fn new(arguments: Vec<String>) -> Result<Self, JsError> {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        throng::set_clock(|| START.elapsed());
        let arguments =
            Arguments::try_parse_from(["throng-viewer".to_owned()].into_iter().chain(arguments))?;
        let viewer = Rc::new(Viewer::new(arguments, Game::empty(None))?.into());
        Ok(Self { viewer, context: Rc::default(), files: RefCell::default() })
    }

    /// Draws into `canvas` from now on.
    pub async fn start(&self, canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
        let (viewer, context) = (self.viewer.clone(), self.context.clone());
        let create: eframe::AppCreator<'_> = Box::new(move |creation| {
            set_style(context.get_or_init(|| creation.egui_ctx.clone()));
            Ok(Box::new(Canvas(viewer)))
        });
        eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), create).await
    }

    /// Keeps a file for [`Self::open_files`].
    pub fn add_file(&self, name: String, bytes: Vec<u8>) {
        self.files.borrow_mut().insert(name, bytes);
    }

    /// Opens the saves and the maps that were added. A map finds its tilesets among the others.
    pub fn open_files(&self) {
        let (files, mut viewer) = (self.files.take(), self.viewer.borrow_mut());
        let beside = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let missing =
                || std::io::Error::new(ErrorKind::NotFound, "drop it together with the map");
            files.get(&*name).cloned().ok_or_else(missing)
        };
        let is_part =
            |name: &str| name.rsplit_once('.').is_some_and(|it| PARTS_OF_MAPS.contains(&it.1));
        for (name, bytes) in files.iter().filter(|it| !is_part(it.0)) {
            viewer.open(name.as_ref(), bytes, || {
                parse_map(bytes, name, &MapOptions::default(), beside)
            });
        }
        if files.keys().all(|name| is_part(name)) {
            viewer.inspector.notify("None of those files is a map or a save.");
        }
        self.context.get().into_iter().for_each(Context::request_repaint);
    }

    /// A save of the game as it is now.
    pub fn save(&self) -> Result<Vec<u8>, JsError> {
        let mut bytes = Vec::new();
        self.viewer.borrow().game.world().save(&mut bytes)?;
        Ok(bytes)
    }

    /// The tick and the state hash that the inspector shows, while it is paused.
    pub fn summary(&self) -> Option<String> {
        let inspector = &self.viewer.borrow().inspector;
        let (tick, hash) = inspector.shown_hash().filter(|_| inspector.is_paused())?;
        Some(format!("tick {tick}, state hash {hash:016x}"))
    }
}

struct Canvas(Rc<RefCell<Viewer>>);

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.0.borrow_mut().show(ui);
    }
}
