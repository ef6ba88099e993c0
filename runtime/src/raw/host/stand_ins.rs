//! The everyday functions that the C library of Windows or of macOS lacks.
//!
//! Each has the contract of the POSIX or C function of its name.

#[cfg(target_vendor = "apple")]
pub use apple::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(target_vendor = "apple")]
mod apple {
    use std::ffi::c_void;

    /// `memalign`.
    pub extern "C" fn memalign(align: u64, size: u64) -> *mut c_void {
        unsafe extern "C" {
            safe fn posix_memalign(made: &mut *mut c_void, align: usize, size: usize) -> i32;
        }
        let mut made = std::ptr::null_mut();
        posix_memalign(&mut made, size_of::<usize>().max(align as usize), size as usize);
        made
    }
}

#[cfg(windows)]
mod windows {
    use std::ffi::c_void;
    use std::time::{Duration, UNIX_EPOCH};

    /// A `timespec`.
    #[repr(C)]
    struct Time {
        seconds: i64,
        nanoseconds: i32,
    }

    unsafe extern "C" {
        fn frexp(x: f64, exponent: *mut i32) -> f64;
        safe fn ldexp(x: f64, exponent: i32) -> f64;
    }

    fn since_1970() -> Duration {
        UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    /// `gettimeofday`.
    pub unsafe extern "C" fn gettimeofday(time: *mut c_void, _zone: *mut c_void) -> i32 {
        let now = since_1970();
        // SAFETY: the caller passes a `timeval`, which is two `long`s.
        unsafe { *time.cast() = [now.as_secs() as i32, now.subsec_micros() as i32] };
        0
    }

    /// `clock_gettime`, for the real time and the monotonic one.
    pub unsafe extern "C" fn clock_gettime(clock: i32, time: *mut c_void) -> i32 {
        let now = match clock {
            0 => since_1970(),
            1 => Duration::from_micros(super::super::library::brmicroseconds() as u64),
            _ => return -1,
        };
        let (seconds, nanoseconds) = (now.as_secs() as i64, now.subsec_nanos() as i32);
        // SAFETY: the caller passes a `timespec`.
        unsafe { *time.cast() = Time { seconds, nanoseconds } };
        0
    }

    /// `getrusage`, with only the times of this process.
    pub unsafe extern "C" fn getrusage(who: i32, usage: *mut c_void) -> i32 {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn GetProcessTimes(
                process: isize,
                start: &mut u64,
                end: &mut u64,
                system: &mut u64,
                user: &mut u64,
            ) -> i32;
        }
        const THIS_PROCESS: isize = -1;
        let [mut system, mut user] = [0; 2];
        if who != 0 || GetProcessTimes(THIS_PROCESS, &mut 0, &mut 0, &mut system, &mut user) == 0 {
            return -1;
        }
        let mut pairs = [[0i32; 2]; 9];
        [pairs[0], pairs[1]] = [user, system]
            .map(|ticks| [ticks / 10_000_000, ticks / 10 % 1_000_000].map(|it| it as i32));
        // SAFETY: the caller passes an `rusage`, which is two `timeval`s and fourteen `long`s.
        unsafe { *usage.cast() = pairs };
        0
    }

    /// `nanosleep`.
    pub unsafe extern "C" fn nanosleep(time: *mut c_void, _left: *mut c_void) -> i32 {
        // SAFETY: the caller passes a `timespec`.
        let Time { seconds, nanoseconds } = unsafe { time.cast::<Time>().read() };
        let (Ok(seconds), 0..1_000_000_000) = (seconds.try_into(), nanoseconds) else { return -1 };
        std::thread::sleep(Duration::new(seconds, nanoseconds as u32));
        0
    }

    /// `sleep`.
    pub extern "C" fn sleep(seconds: u32) -> u32 {
        std::thread::sleep(Duration::from_secs(seconds.into()));
        0
    }

    /// `usleep`.
    pub extern "C" fn usleep(microseconds: u32) -> i32 {
        std::thread::sleep(Duration::from_micros(microseconds.into()));
        0
    }

    /// `bzero`.
    pub unsafe extern "C" fn bzero(memory: *mut c_void, size: Size) {
        // SAFETY: the caller passes so many bytes.
        unsafe { memory.cast::<u8>().write_bytes(0, size as usize) }
    }

    type Size = cfg_select! { target_pointer_width = "64" => u64, _ => u32 };

    /// `fabsf`.
    pub extern "C" fn fabsf(x: f32) -> f32 {
        x.abs()
    }

    /// `frexpf`.
    pub unsafe extern "C" fn frexpf(x: f32, exponent: *mut i32) -> f32 {
        // SAFETY: the contract is the same.
        unsafe { frexp(x.into(), exponent) as f32 }
    }

    /// `ldexpf`.
    pub extern "C" fn ldexpf(x: f32, exponent: i32) -> f32 {
        ldexp(x.into(), exponent) as f32
    }
}
