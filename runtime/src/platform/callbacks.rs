//! Knows when an application's code is being called by wgpu, from inside the runtime.

use std::cell::Cell;

thread_local! {
    static IS_INSIDE_WGPU: Cell<bool> = const { Cell::new(false) };
}

/// Makes a call in which wgpu may run any callback that is due, an application's too.
pub(crate) fn with_callbacks<T>(call: impl FnOnce() -> T) -> T {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_INSIDE_WGPU.set(self.0);
        }
    }

    let _restore = Restore(IS_INSIDE_WGPU.replace(true));
    call()
}

/// If so, whoever holds a context's lock may be waiting for this thread.
pub(crate) fn is_in_callback() -> bool {
    IS_INSIDE_WGPU.get()
}
