//! The texture that holds the ground, and the crowd when that is too fine for shapes.

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, pos2};

use super::camera::Camera;
use super::canvas::Canvas;
use super::colours;
use super::raster::Raster;
use super::sprites::{Sprites, position_of};
use crate::data::Version;

/// In cells.
const DOT_SIDE: f32 = 0.55;

/// A phone's screen has more, which would cost time and show nothing further.
const MOST_PIXELS_PER_POINT: f32 = 2.0;

#[derive(Default)]
pub(super) struct MapTexture {
    /// With the camera and the density that it was painted for.
    ground: Option<(Raster, Camera, f32)>,
    /// With the moment of its dots, if it has any.
    texture: Option<(TextureHandle, Option<(Version, f32)>)>,
}

impl MapTexture {
    pub(super) fn forget_ground(&mut self) {
        self.ground = None;
    }

    pub(super) fn draw(&mut self, canvas: &Canvas<'_>, dots: Option<&Sprites>) {
        let (context, camera) = (canvas.painter.ctx(), canvas.camera);
        let most =
            context.input(|input| input.max_texture_side) as f32 / camera.view.size().max_elem();
        let density = context.pixels_per_point().min(MOST_PIXELS_PER_POINT).min(most);
        self.ground.take_if(|it| (it.1, it.2) != (camera, density));
        let moment = dots.and_then(|it| it.moment);
        if self.ground.is_none() || self.texture.as_ref().is_none_or(|it| it.1 != moment) {
            let paint = || (Raster::of_ground(canvas.scenery, &camera, density), camera, density);
            let mut raster = self.ground.get_or_insert_with(paint).0.clone();
            if let Some(Sprites { all, legend, .. }) = dots {
                let mut colours = [Color32::WHITE; 256];
                legend.iter().for_each(|it| colours[it.0.index()] = colours::of_animation(it.0));
                raster.paint_dots(
                    all.iter().map(|it| (position_of(it), colours[it.animation.index()])),
                    DOT_SIDE,
                );
            }
            let image = ColorImage::new(raster.size, raster.pixels);
            let texture = match self.texture.take() {
                Some((mut texture, _)) => {
                    texture.set(image, TextureOptions::NEAREST);
                    texture
                }
                None => context.load_texture("map", image, TextureOptions::NEAREST),
            };
            self.texture = Some((texture, moment));
        }
        if let Some((texture, _)) = &self.texture {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            canvas.painter.image(texture.id(), camera.view, whole, Color32::WHITE);
        }
    }
}
