//! The texture that holds the ground, and the crowd when that is too fine for shapes.

use std::sync::Arc;

use macroquad::prelude::*;

use super::raster::{Pixel, Raster};
use crate::controls::Camera;
use crate::frame::Scenery;

#[derive(Default)]
pub(crate) struct MapTexture {
    ground: Raster,
    /// What `ground` shows.
    subject: Option<(Arc<Scenery>, Camera)>,
    with_dots: Raster,
    texture: Option<Texture2D>,
    /// Whether the texture holds `ground` and nothing else.
    is_texture_bare: bool,
}

impl MapTexture {
    /// `dots` come with the length of their side in cells.
    pub(crate) fn draw(
        &mut self,
        scenery: &Arc<Scenery>,
        camera: &Camera,
        dots: Option<(impl Iterator<Item = (Vec2, Pixel)>, f32)>,
    ) {
        let density = screen_dpi_scale();
        let subject = self.subject.as_ref();
        if !subject.is_some_and(|shown| Arc::ptr_eq(&shown.0, scenery) && shown.1 == *camera) {
            self.ground.paint_ground(scenery, camera, density);
            (self.subject, self.is_texture_bare) = (Some((scenery.clone(), *camera)), false);
        }
        let was_bare = std::mem::replace(&mut self.is_texture_bare, dots.is_none());
        if let Some((dots, side)) = dots {
            self.with_dots.copy_from(&self.ground);
            self.with_dots.paint_dots(dots, side);
            upload(&self.with_dots, &mut self.texture);
        } else if !was_bare {
            upload(&self.ground, &mut self.texture);
        }
        if let Some(texture) = &self.texture {
            let dest_size = Some(texture.size() / density);
            let params = DrawTextureParams { dest_size, ..Default::default() };
            draw_texture_ex(texture, camera.view.x, camera.view.y, WHITE, params);
        }
    }
}

fn upload(raster: &Raster, texture: &mut Option<Texture2D>) {
    let (UVec2 { x: width, y: height }, bytes) = (raster.size, raster.pixels.as_flattened());
    match texture {
        Some(texture) if texture.size() == raster.size.as_vec2() => {
            texture.update_from_bytes(width, height, bytes);
        }
        _ => {
            let new = Texture2D::from_rgba8(width as u16, height as u16, bytes);
            texture.insert(new).set_filter(FilterMode::Nearest);
        }
    }
}
