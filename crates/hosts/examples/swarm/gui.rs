//! egui inside macroquad: input goes in, and triangles come out.

use std::collections::HashMap;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use throng_inspector::egui::{self, Event, PointerButton, epaint};

/// macroquad draws at most 5,000 indices at once.
const INDICES_PER_MESH: usize = 3 * 1600;

/// Its scissor needs `unsafe`, so each vertex carries the rectangle to clip to as its normal.
const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0; attribute vec4 normal;
uniform mat4 Model; uniform mat4 Projection;
varying vec2 uv; varying vec4 colour; varying vec4 inside;
void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    uv = texcoord;
    colour = color0 / 255.0;
    inside = vec4(position.xy - normal.xy, normal.zw - position.xy);
}";

const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
uniform sampler2D Texture;
varying vec2 uv; varying vec4 colour; varying vec4 inside;
void main() {
    if (any(lessThan(inside, vec4(0.0)))) discard;
    gl_FragColor = colour * texture2D(Texture, uv);
}";

const KEYS: [(KeyCode, egui::Key); 8] = [
    (KeyCode::Enter, egui::Key::Enter),
    (KeyCode::Escape, egui::Key::Escape),
    (KeyCode::Backspace, egui::Key::Backspace),
    (KeyCode::Delete, egui::Key::Delete),
    (KeyCode::Left, egui::Key::ArrowLeft),
    (KeyCode::Right, egui::Key::ArrowRight),
    (KeyCode::Home, egui::Key::Home),
    (KeyCode::End, egui::Key::End),
];

pub struct Gui {
    pub context: egui::Context,
    material: Material,
    textures: HashMap<egui::TextureId, Texture2D>,
}

impl Gui {
    pub fn new() -> Self {
        // egui's colours have their alpha multiplied in.
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::One,
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let pipeline_params =
            PipelineParams { color_blend: Some(over), ..PipelineParams::default() };
        let shader = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material =
            load_material(shader, MaterialParams { pipeline_params, ..MaterialParams::default() });
        Self {
            context: egui::Context::default(),
            material: material.expect("the shaders compile"),
            textures: HashMap::new(),
        }
    }

    pub fn show(&mut self, contents: impl FnMut(&mut egui::Ui)) {
        let mut output = self.context.run_ui(input(), contents);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.update_texture(id, delta));
        }
        gl_use_material(&self.material);
        for shape in self.context.tessellate(output.shapes, output.pixels_per_point) {
            if let epaint::Primitive::Mesh(mesh) = &shape.primitive {
                self.draw(mesh, shape.clip_rect);
            }
        }
        gl_use_default_material();
        output.textures_delta.free.drain().for_each(|id| _ = self.textures.remove(&id));
    }

    fn update_texture(&mut self, id: egui::TextureId, delta: &epaint::ImageDelta) {
        let egui::ImageData::Color(image) = &delta.image;
        let bytes = image.pixels().iter().flat_map(|pixel| pixel.to_array()).collect();
        let [width, height] = image.resolution().map(|side| side as u16);
        let image = Image { bytes, width, height };
        match delta.pos {
            Some([x, y]) => self.textures[&id].update_part(
                &image,
                x as i32,
                y as i32,
                width.into(),
                height.into(),
            ),
            None => _ = self.textures.insert(id, Texture2D::from_image(&image)),
        }
    }

    fn draw(&self, mesh: &egui::Mesh, clip: egui::Rect) {
        let vertex = |&index: &u32| {
            let epaint::Vertex { pos, uv, color } = mesh.vertices[index as usize];
            let normal = vec4(clip.min.x, clip.min.y, clip.max.x, clip.max.y);
            Vertex {
                position: vec3(pos.x, pos.y, 0.0),
                uv: vec2(uv.x, uv.y),
                color: color.to_array(),
                normal,
            }
        };
        for indices in mesh.indices.chunks(INDICES_PER_MESH) {
            let (vertices, texture) = (
                indices.iter().map(vertex).collect(),
                self.textures.get(&mesh.texture_id).cloned(),
            );
            draw_mesh(&Mesh { vertices, indices: (0..indices.len() as u16).collect(), texture });
        }
    }
}

fn input() -> egui::RawInput {
    let (pos, modifiers) = (egui::Pos2::from(mouse_position()), egui::Modifiers::NONE);
    let mut events = vec![Event::PointerMoved(pos)];
    let changes = [
        (is_mouse_button_pressed(MouseButton::Left), true),
        (is_mouse_button_released(MouseButton::Left), false),
    ];
    for (_, pressed) in changes.into_iter().filter(|it| it.0) {
        events.push(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        });
    }
    // Systems report a notch of the wheel in units of their own.
    if let notches @ (..=-0.01 | 0.01..) = mouse_wheel().1.clamp(-1.0, 1.0) {
        let (unit, phase, source) =
            (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
        events.push(Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, notches),
            phase,
            source,
            modifiers,
        });
    }
    let typed = std::iter::from_fn(get_char_pressed).filter(|it| !it.is_control());
    events.extend(typed.map(|character| Event::Text(character.into())));
    for (_, key) in KEYS.into_iter().filter(|it| is_key_pressed(it.0)) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        events.extend([true, false].map(event));
    }
    let screen =
        egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(screen_width(), screen_height()));
    egui::RawInput {
        screen_rect: Some(screen),
        time: Some(get_time()),
        events,
        ..Default::default()
    }
}
