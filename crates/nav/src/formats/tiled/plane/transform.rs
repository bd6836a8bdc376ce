//! Points in the plane, and affine maps between them. y points down.

/// x and y.
pub(crate) type Point = [f64; 2];

#[derive(Clone, Copy)]
pub(crate) struct Transform {
    /// Where a step along each axis leads.
    axes: [Point; 2],
    origin: Point,
}

impl Transform {
    pub const IDENTITY: Self = Self::scale([1.0, 1.0]);

    pub const fn linear(x_axis: Point, y_axis: Point) -> Self {
        Self { axes: [x_axis, y_axis], origin: [0.0, 0.0] }
    }

    pub const fn scale([x, y]: Point) -> Self {
        Self::linear([x, 0.0], [0.0, y])
    }

    pub const fn shift(by: Point) -> Self {
        Self { origin: by, ..Self::IDENTITY }
    }

    /// Clockwise. Quarter turns are exact.
    pub fn rotation(degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let (sin, cos) =
            if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) };
        Self::linear([cos, sin], [-sin, cos])
    }

    pub fn then(self, next: Self) -> Self {
        let axes = self.axes.map(|axis| next.apply_to_step(axis));
        Self { axes, origin: next.apply(self.origin) }
    }

    pub fn then_shift(self, by: Point) -> Self {
        self.then(Self::shift(by))
    }

    pub fn apply(self, point: Point) -> Point {
        let [x, y] = self.apply_to_step(point);
        [x + self.origin[0], y + self.origin[1]]
    }

    fn apply_to_step(self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| x * self.axes[0][axis] + y * self.axes[1][axis])
    }
}
