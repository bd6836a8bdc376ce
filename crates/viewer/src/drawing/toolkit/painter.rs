//! Smooth shapes and text, in few draw calls.
//!
//! Every shape is a box with rounded corners, which one shader draws. Text waits for the end of its
//! layer, as each change between shapes and text costs a draw call.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

/// Below macroquad's limit of 5,000 indices in a draw call.
const INDICES_PER_BATCH: usize = 4800;
/// The width of a stroke that fills any shape.
const FILLED: f32 = 1e5;
/// Letters are rendered at this multiple of their size, so that they stay even between pixels.
const OVERSAMPLING: u16 = 2;
const FONT_SCALE: f32 = 1.0 / OVERSAMPLING as f32;

pub(crate) struct Painter {
    material: Material,
    batch: Mesh,
    texts: Vec<(String, Vec2, Style)>,
    proportional: Font,
    mono: Font,
    /// Physical pixels for each logical one.
    density: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    face: Face,
    size: u16,
    colour: Color,
}

#[derive(Clone, Copy)]
pub(crate) enum Face {
    Regular,
    Bold,
    Mono,
}

impl Style {
    pub(crate) const fn new(face: Face, size: u16, colour: Color) -> Self {
        Self { face, size, colour }
    }

    pub(crate) const fn coloured(self, colour: Color) -> Self {
        Self { colour, ..self }
    }

    pub(crate) fn line_height(self) -> f32 {
        (f32::from(self.size) * 1.4).round()
    }
}

impl Painter {
    pub(crate) fn new() -> Self {
        let shader = ShaderSource::Glsl {
            vertex: include_str!("shape.vert"),
            fragment: include_str!("shape.frag"),
        };
        let alpha = BlendValue::SourceAlpha;
        let mut params = MaterialParams::default();
        params.pipeline_params.color_blend = Some(BlendState::new(
            Equation::Add,
            BlendFactor::Value(alpha),
            BlendFactor::OneMinusValue(alpha),
        ));
        let font = |bytes| load_ttf_font_from_bytes(bytes).expect("the font is well formed");
        Self {
            material: load_material(shader, params).expect("OpenGL compiles GLSL 100"),
            batch: Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None },
            texts: Vec::new(),
            proportional: font(epaint_default_fonts::UBUNTU_LIGHT),
            mono: font(epaint_default_fonts::HACK_REGULAR),
            density: screen_dpi_scale(),
        }
    }

    pub(crate) fn fill(&mut self, area: Rect, radius: f32, colour: Color) {
        self.outline(area, radius, FILLED, colour);
    }

    /// The stroke lies inside `area`.
    pub(crate) fn outline(&mut self, area: Rect, radius: f32, stroke: f32, colour: Color) {
        let half = area.size() / 2.0;
        self.shape(area.center(), Vec2::X, vec4(half.x, half.y, radius, stroke), colour);
    }

    pub(crate) fn disc(&mut self, centre: Vec2, radius: f32, colour: Color) {
        self.ring(centre, radius, FILLED, colour);
    }

    pub(crate) fn ring(&mut self, centre: Vec2, radius: f32, stroke: f32, colour: Color) {
        self.shape(centre, Vec2::X, vec4(radius, radius, radius, stroke), colour);
    }

    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let (axis, half) = ((to - from).try_normalize().unwrap_or(Vec2::X), width / 2.0);
        let shape = vec4(from.distance(to) / 2.0 + half, half, half, FILLED);
        self.shape((from + to) / 2.0, axis, shape, colour);
    }

    pub(crate) fn triangle(&mut self, corners: [Vec2; 3], colour: Color) {
        let inside = vec4(1.0, 1.0, 0.0, FILLED);
        self.polygon(corners.map(|corner| (corner, Vec2::ZERO)), &[0, 1, 2], inside, colour);
        // The lines make its edges smooth.
        for (index, &corner) in corners.iter().enumerate() {
            self.line(corner, corners[(index + 1) % 3], 2.0, colour);
        }
    }

    /// Writes one line from `start`, which is halfway up its capitals. Gives the x of its end.
    pub(crate) fn text(&mut self, text: &str, start: Vec2, style: Style) -> f32 {
        let baseline = start + vec2(0.0, f32::from(style.size) * 0.35);
        self.texts.push((text.to_owned(), baseline.round(), style));
        start.x + self.width(text, style)
    }

    /// Gives the x of its start.
    pub(crate) fn text_up_to(&mut self, text: &str, end: Vec2, style: Style) -> f32 {
        let start = end - vec2(self.width(text, style), 0.0);
        self.text(text, start, style);
        start.x
    }

    pub(crate) fn text_around(&mut self, text: &str, centre: Vec2, style: Style) {
        self.text(text, centre - vec2(self.width(text, style) / 2.0, 0.0), style);
    }

    pub(crate) fn width(&self, text: &str, style: Style) -> f32 {
        measure_text(text, Some(self.font(style)), style.size * OVERSAMPLING, FONT_SCALE).width
    }

    /// Draws what has been gathered. Whatever comes next lies on top of it.
    pub(crate) fn end_layer(&mut self) {
        self.draw_batch();
        for (text, baseline, style) in std::mem::take(&mut self.texts) {
            let (font, font_size) = (Some(self.font(style)), style.size * OVERSAMPLING);
            let params =
                TextParams { font, font_size, font_scale: FONT_SCALE, ..Default::default() };
            // The font has only a light weight. Further strikes make it heavier.
            let strikes: &[(f32, f32)] = match style.face {
                Face::Mono => &[(0.0, 1.0)],
                Face::Regular => &[(0.0, 1.0), (0.0, 0.8)],
                Face::Bold => &[(0.0, 1.0), (0.0, 1.0), (0.4, 0.8)],
            };
            for &(shift, alpha) in strikes {
                let color = style.colour.with_alpha(style.colour.a * alpha);
                let params = TextParams { color, ..params.clone() };
                // One by one, as a whole line would be kerned by more than its measure allows for.
                text.matches(|_| true).fold(baseline.x + shift, |x, letter| {
                    // An underscore can be thin enough to fall between two rows of pixels.
                    if letter == "_" {
                        draw_text_ex(letter, x, baseline.y + FONT_SCALE, params.clone());
                    }
                    x + draw_text_ex(letter, x, baseline.y, params.clone()).width
                });
            }
        }
    }

    fn font(&self, style: Style) -> &Font {
        if matches!(style.face, Face::Mono) { &self.mono } else { &self.proportional }
    }

    /// `shape` is the half size along `axis` and across it, the corners' radius and the stroke.
    fn shape(&mut self, centre: Vec2, axis: Vec2, mut shape: Vec4, colour: Color) {
        shape.z = shape.z.min(shape.x).min(shape.y);
        // Half a pixel more on each side has room for the soft edge.
        let Vec2 { x, y } = shape.xy() + 0.5;
        let offsets = [vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)];
        let corners = offsets.map(|offset| (centre + axis.rotate(offset), offset));
        self.polygon(corners, &[0, 1, 2, 0, 2, 3], shape, colour);
    }

    fn polygon<const N: usize>(
        &mut self,
        corners: [(Vec2, Vec2); N],
        indices: &[u16],
        shape: Vec4,
        colour: Color,
    ) {
        if self.batch.indices.len() >= INDICES_PER_BATCH {
            self.draw_batch();
        }
        let (first, color) = (self.batch.vertices.len() as u16, colour.into());
        self.batch.indices.extend(indices.iter().map(|index| first + index));
        self.batch.vertices.extend(corners.map(|(point, offset)| Vertex {
            position: point.extend(0.0),
            uv: offset * self.density,
            color,
            normal: shape * self.density,
        }));
    }

    fn draw_batch(&mut self) {
        gl_use_material(&self.material);
        draw_mesh(&self.batch);
        gl_use_default_material();
        self.batch.vertices.clear();
        self.batch.indices.clear();
    }
}
