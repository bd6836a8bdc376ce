//! What the anatomy reports.

/// A table of times in nanoseconds.
#[derive(Debug)]
pub struct Times {
    /// The heading of each column, that of the names first.
    pub headings: Vec<String>,
    /// Each line's name and times.
    pub lines: Vec<(&'static str, Vec<f64>)>,
}
