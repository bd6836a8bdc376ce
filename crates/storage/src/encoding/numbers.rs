//! A saved number becomes another type of number only if it keeps its value.

use std::fmt;

#[derive(Clone, Copy)]
pub(super) enum Number {
    /// Zero or more.
    Natural(u128),
    Negative(i128),
    Single(f32),
    Double(f64),
}

impl From<i128> for Number {
    fn from(number: i128) -> Self {
        number.try_into().map_or(Self::Negative(number), Self::Natural)
    }
}

impl Number {
    pub(super) fn to_integer<T: TryFrom<u128> + TryFrom<i128>>(self) -> Option<T> {
        match self {
            Self::Natural(number) => number.try_into().ok(),
            Self::Negative(number) => number.try_into().ok(),
            Self::Single(number) => Self::Double(number.into()).to_integer(),
            // A cast saturates, so the range is checked first.
            Self::Double(number) if number.fract() == 0.0 && number.abs() < i128::MAX as f64 => {
                (number as i128).try_into().ok()
            }
            Self::Double(_) => None,
        }
    }

    pub(super) fn to_f64(self) -> Option<f64> {
        let fits = |size: u128| {
            size == 0 || (size >> size.trailing_zeros()).ilog2() < f64::MANTISSA_DIGITS
        };
        match self {
            Self::Natural(number) => fits(number).then_some(number as f64),
            Self::Negative(number) => fits(number.unsigned_abs()).then_some(number as f64),
            Self::Single(number) => Some(number.into()),
            Self::Double(number) => Some(number),
        }
    }

    pub(super) fn rounded(self) -> f64 {
        match self {
            Self::Natural(number) => number as f64,
            Self::Negative(number) => number as f64,
            Self::Single(number) => number.into(),
            Self::Double(number) => number,
        }
    }

    /// The nearest `f32`, unless the number is too large for one.
    pub(super) fn rounded_to_single(self) -> Option<Self> {
        Some(self.rounded() as f32).filter(|it| it.is_finite()).map(Self::Single)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let whole =
            text.parse().map(Self::Natural).or_else(|_| text.parse::<i128>().map(Self::from));
        whole.ok().or_else(|| text.parse().ok().map(Self::Double))
    }

    pub(super) fn to_f32(self) -> Option<f32> {
        // A cast would not keep the bits of a NaN.
        if let Self::Single(number) = self {
            return Some(number);
        }
        self.to_f64().filter(|&it| f64::from(it as f32) == it || it.is_nan()).map(|it| it as f32)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Natural(number) => number.fmt(f),
            Self::Negative(number) => number.fmt(f),
            Self::Single(number) => write!(f, "{number:?}"),
            Self::Double(number) => write!(f, "{number:?}"),
        }
    }
}
