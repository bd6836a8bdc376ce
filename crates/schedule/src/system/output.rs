//! What a system or a run condition returns.

use std::error::Error;

pub(crate) type BoxedError = Box<dyn Error + Send + Sync>;

/// What a system can return: nothing, or a `Result<(), E>` whose error converts to a
/// `Box<dyn Error + Send + Sync>`, as strings and nearly all error types do. The trait is sealed.
///
/// See [`Schedule::on_error`](crate::Schedule::on_error) for what becomes of an error.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    note = "return nothing, or a `Result<(), E>` where `E` converts to \
            `Box<dyn Error + Send + Sync>`"
)]
pub trait SystemOutput: Output {}

/// The sealed part of [`SystemOutput`], which also covers run conditions.
pub trait Output: 'static {
    const CAN_FAIL: bool = false;
    const IS_CONDITION: bool = false;

    /// Whether what the function guards may run.
    fn verdict(self) -> Result<bool, BoxedError>;
}

impl Output for bool {
    const IS_CONDITION: bool = true;

    #[inline]
    fn verdict(self) -> Result<bool, BoxedError> {
        Ok(self)
    }
}

impl SystemOutput for () {}

impl Output for () {
    #[inline]
    fn verdict(self) -> Result<bool, BoxedError> {
        Ok(true)
    }
}

impl<E: Into<BoxedError> + 'static> SystemOutput for Result<(), E> {}

impl<E: Into<BoxedError> + 'static> Output for Result<(), E> {
    const CAN_FAIL: bool = true;

    fn verdict(self) -> Result<bool, BoxedError> {
        self.map(|()| true).map_err(Into::into)
    }
}

/// The type `!`, which a closure returns if it always panics. Stable Rust has no other name for it.
type Never = <fn() -> ! as Returns>::Type;

pub trait Returns {
    type Type;
}

impl<T> Returns for fn() -> T {
    type Type = T;
}

impl SystemOutput for Never {}

impl Output for Never {
    fn verdict(self) -> Result<bool, BoxedError> {
        self
    }
}
