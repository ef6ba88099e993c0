//! What can go wrong at run time.

/// The result of anything that touches a stream.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed operation. Unless its kind says otherwise, every stream is as it was before.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The broad cause of an [`Error`].
// The C interface numbers these in order, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Shapes, lengths or bounds that do not fit together.
    Shape,
    /// A stream that cannot play its part: an iterator as an output, overlapping outputs, or
    /// streams of two contexts.
    Argument,
    /// The back end or adapter that was asked for cannot start, or a setting makes no sense.
    Unavailable,
    /// More than the device can hold or bind.
    Limit,
    /// The device or the host has no memory left. The context stays usable.
    OutOfMemory,
    /// An `assert` in a kernel failed. The call's outputs have been written.
    Assertion,
    /// A kernel's loop was cut short. On a GPU, every later operation on the context fails. On the
    /// CPU the context stays usable, but the call may have written a part of its outputs.
    LoopLimit,
    /// The device was lost or refused its work. Every later operation on the context fails.
    Device,
    /// A bug in brcc-rs or in a driver, such as a shader that does not compile. Please report it.
    Internal,
    /// It would have to wait for the GPU, which a browser cannot. The message names its `async` form.
    WouldBlock,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into() }
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    /// Names the form that would not have blocked.
    pub(crate) fn or_await(self, form: impl std::fmt::Display) -> Error {
        let reason = self.message.split(": await ").next().unwrap_or_default();
        if self.kind == ErrorKind::WouldBlock {
            Error::new(self.kind, format!("{reason}: await {form}"))
        } else {
            self
        }
    }

    /// Says what made the operation that failed necessary.
    #[cfg(feature = "mpi")]
    pub(crate) fn because(self, reason: &str) -> Error {
        Error::new(self.kind, format!("{reason}, but {}", self.message))
    }

    /// Says which kernel or operation failed.
    pub(crate) fn within(self, name: &str) -> Error {
        let prefix = format!("in `{name}`: ");
        if self.message.starts_with(&prefix) {
            self
        } else {
            Error::new(self.kind, prefix + &self.message)
        }
    }
}

// A `main` that returns an error prints it with `Debug`.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} ({:?})", self.message, self.kind)
    }
}

/// Returns an error of a kind, with a formatted message.
macro_rules! fail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)*)))
    };
}
pub(crate) use fail;
