//! The geometry of an object, on a layer or among the collision shapes of a tile.

use std::f64::consts::TAU;
use std::rc::Rc;

use super::projection::Projection;
use crate::formats::input::Result;
use crate::formats::tiled::plane::{Outline, Point, Transform};
use crate::formats::tiled::syntax::{Element, parse_pixels};

#[derive(Clone, Default)]
pub(crate) struct Shape {
    position: Point,
    pub size: Point,
    /// In degrees, clockwise about the position.
    rotation: f64,
    kind: ShapeKind,
}

#[derive(Clone, Default)]
enum ShapeKind {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Text,
    Polygon(Rc<[Point]>),
    Polyline(Rc<[Point]>),
}

impl Shape {
    /// What `object` leaves out comes from `template`, but for the position.
    pub fn read(object: &Element, template: &Self) -> Result<Self> {
        let mut kind = template.kind.clone();
        for child in &object.children {
            kind = match &*child.name {
                "ellipse" => ShapeKind::Ellipse,
                "capsule" => ShapeKind::Capsule,
                "point" => ShapeKind::Point,
                "text" => ShapeKind::Text,
                "polygon" => ShapeKind::Polygon(points(child)?),
                "polyline" => ShapeKind::Polyline(points(child)?),
                _ => continue,
            };
        }
        Ok(Self {
            position: object.point(["x", "y"], [0.0, 0.0])?,
            size: object.point(["width", "height"], template.size)?,
            rotation: object.pixels("rotation", template.rotation)?,
            kind,
        })
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, ShapeKind::Text)
    }

    /// Whether it is a point, or an area of less than a pixel each way.
    pub fn is_point_like(&self) -> bool {
        match self.kind {
            ShapeKind::Point => true,
            ShapeKind::Polygon(_) | ShapeKind::Polyline(_) => false,
            _ => self.size.iter().all(|side| side.abs() < 1.0),
        }
    }

    /// From pixels around its position to the screen. Tiled turns an object after projecting it.
    pub fn placement(&self, projection: Projection) -> Transform {
        let position = projection.objects_to_screen().apply(self.position);
        Transform::rotation(self.rotation).then_shift(position)
    }

    /// On the screen.
    pub fn outline(&self, projection: Projection) -> Outline {
        let [width, height] = self.size;
        let outline = match &self.kind {
            ShapeKind::Rectangle | ShapeKind::Text => Outline::rectangle(self.size),
            ShapeKind::Ellipse => rounded_rectangle(self.size, self.size),
            ShapeKind::Capsule => rounded_rectangle(self.size, [width.min(height); 2]),
            ShapeKind::Point => Outline { points: vec![[0.0, 0.0]], is_closed: false },
            ShapeKind::Polygon(points) => Outline { points: points.to_vec(), is_closed: true },
            ShapeKind::Polyline(points) => Outline { points: points.to_vec(), is_closed: false },
        };
        outline.transformed(projection.objects_to_screen().then(self.placement(projection)))
    }
}

fn points(element: &Element) -> Result<Rc<[Point]>> {
    let text = element.required("points")?;
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some([parse_pixels(x)?, parse_pixels(y)?])
    };
    let points: Option<Rc<[Point]>> = text.split_whitespace().map(point).collect();
    let points = points.filter(|points| !points.is_empty());
    points.ok_or_else(|| element.bad_value("points", text, "pairs such as 0,0 16,8"))
}

/// A rectangle whose corners are the quarters of an ellipse with these diameters.
fn rounded_rectangle(size: Point, diameters: Point) -> Outline {
    // Enough to stay within a hundredth of a pixel of the curve, up to 65,536 pixels across.
    let longest = diameters[0].abs().max(diameters[1].abs());
    let steps = 4 * (4.0 * longest.sqrt()).clamp(4.0, 1024.0).ceil() as u32;
    let point = |step| {
        // No corner lies on an axis, so a centre that the curve only touches is outside on all sides.
        let (sin, cos) = libm::sincos(TAU * (f64::from(step) + 0.5) / f64::from(steps));
        [(cos, 0), (sin, 1)].map(|(share, axis)| {
            let straight = if share > 0.0 { size[axis] - diameters[axis] } else { 0.0 };
            straight + diameters[axis] * (1.0 + share) / 2.0
        })
    };
    Outline { points: (0..steps).map(point).collect(), is_closed: true }
}
