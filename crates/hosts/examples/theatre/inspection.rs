//! The inspector on a Bevy app's crowd. This app has no renderer, so eframe lends it a window. One that
//! has can do the same from a system, with the context of `bevy_egui`.

use std::time::Instant;

use bevy_app::prelude::*;
use bevy_time::prelude::*;
use npc_sim::Game;
use throng_inspector::Inspector;

use crate::plugin::Crowd;

pub fn show<G: Game>(mut app: App) -> eframe::Result {
    // `FixedUpdate` then stands still, and the inspector runs the ticks.
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let rate = app.world().resource::<Crowd<G>>().0.settings().ticks_per_second;
    let (mut inspector, mut frame_start) = (Inspector::new(rate).with_shortcuts(), Instant::now());
    eframe::run_ui_native("Theatre", eframe::NativeOptions::default(), move |ui, _| {
        let elapsed = std::mem::replace(&mut frame_start, Instant::now()).elapsed();
        let crowd = &mut app.world_mut().resource_mut::<Crowd<G>>().into_inner().0;
        inspector.advance(crowd, elapsed);
        inspector.show(ui, crowd);
        app.update();
    })
}
