//! Keeps what a driver prints as it starts from reaching the user.

/// Runs `probe` with standard error shut off. Other threads that print from Rust wait, and so lose nothing.
#[cfg(unix)]
pub(crate) fn quietly<T>(probe: impl FnOnce() -> T) -> T {
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};

    fn redirect(to: &impl AsRawFd) {
        // SAFETY: both descriptors are open. Standard error stays open, on another file.
        unsafe { libc::dup2(to.as_raw_fd(), libc::STDERR_FILENO) };
    }

    /// It also puts standard error back if a probe panics.
    struct Original(OwnedFd);

    impl Drop for Original {
        fn drop(&mut self) {
            redirect(&self.0);
        }
    }

    let stderr = std::io::stderr().lock();
    let files = (stderr.as_fd().try_clone_to_owned(), std::fs::File::create("/dev/null"));
    let (Ok(original), Ok(nowhere)) = files else { return probe() };
    let _original = Original(original);
    redirect(&nowhere);
    probe()
}

/// Drivers print to the debugger here.
#[cfg(not(unix))]
pub(crate) fn quietly<T>(probe: impl FnOnce() -> T) -> T {
    probe()
}
