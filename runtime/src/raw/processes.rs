//! What makes a translated C program that runs in many processes act as one.
//!
//! The first process prints, writes files and reads clocks, and tells the others the outcome, so
//! that all take the same branches. The compiler links each C function here in place of its namesake.

use crate::Context;
use crate::distributed::Channel;
use libc::{FILE, c_char, c_int, c_long, c_void};
use std::ffi::{CStr, CString};
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

const NOWHERE: &CStr = c"/dev/null";

/// Starts MPI, spreads the program's streams, and silences every process but the first.
pub fn join() {
    Context::share_by(Context::from_world);
    if !is_first()
        && let Ok(nowhere) = File::options().write(true).open("/dev/null")
    {
        // SAFETY: both descriptors are open.
        unsafe { libc::dup2(nowhere.as_raw_fd(), libc::STDOUT_FILENO) };
    }
}

fn world() -> Arc<Channel> {
    or_exit(Channel::world())
}

fn or_exit<T>(outcome: crate::Result<T>) -> T {
    outcome.unwrap_or_else(|error| {
        crate::platform::warn(&error.to_string());
        std::process::exit(1)
    })
}

fn is_first() -> bool {
    world().rank == 0
}

fn wait_for_all(name: &str) {
    or_exit(world().all_gather(&format!("`{name}`"), &[0]));
}

/// Makes a call in the first process, once all have come to it. Everybody gets its result and its `errno`.
fn once<const N: usize>(name: &str, call: impl FnOnce() -> [i64; N]) -> [i64; N] {
    wait_for_all(name);
    let mut words = if is_first() { call().to_vec() } else { vec![0; N] };
    words.push(std::io::Error::last_os_error().raw_os_error().unwrap_or(0).into());
    or_exit(world().broadcast(&format!("`{name}`"), 0, bytemuck::cast_slice_mut(&mut words)));
    // SAFETY: it is this thread's own `errno`.
    unsafe { *libc::__errno_location() = words[N] as c_int };
    std::array::from_fn(|nth| words[nth])
}

/// Opens a file in every process, with a function that gives `failure` if it cannot. Only the first
/// may change the file: the others write to nowhere, or to a copy in memory if they may read it too.
fn open_everywhere<T: Copy + PartialEq>(
    path: &CStr,
    [reads, writes]: [bool; 2],
    failure: T,
    open: impl Fn(&CStr, bool) -> T,
) -> T {
    let mut opened = failure;
    world().note(path);
    let [has_opened] = once("fopen", || {
        opened = open(path, true);
        [(opened != failure).into()]
    });
    if has_opened == 0 {
        return failure;
    }
    if !is_first() {
        let copy = (reads && writes).then(|| private_copy(path)).flatten();
        let named = copy
            .as_ref()
            .and_then(|it| CString::new(format!("/proc/self/fd/{}", it.as_raw_fd())).ok());
        opened = open(named.as_deref().unwrap_or(if writes { NOWHERE } else { path }), false);
    }
    wait_for_all("fopen");
    opened
}

/// Gives every process the first one's bytes.
///
/// # Safety
/// `bytes` must have room for `len` bytes.
unsafe fn share(bytes: *mut c_char, len: usize) {
    // SAFETY: the caller's promise.
    or_exit(world().broadcast("a call of the C library", 0, unsafe {
        std::slice::from_raw_parts_mut(bytes.cast(), len)
    }));
}

fn private_copy(path: &CStr) -> Option<File> {
    // SAFETY: the name is a C string, and a new descriptor is nobody else's.
    let mut copy = unsafe {
        Some(libc::memfd_create(c"copy".as_ptr(), 0))
            .filter(|&it| it >= 0)
            .map(|it| File::from_raw_fd(it))?
    };
    let mut original = File::open(std::ffi::OsStr::from_bytes(path.to_bytes())).ok()?;
    std::io::copy(&mut original, &mut copy).ok().map(|_| copy)
}

/// # Safety
/// As for `fopen`. `open` gets a path and a mode.
unsafe fn open_stream(
    path: *const c_char,
    mode: *const c_char,
    open: impl Fn(*const c_char, *const c_char) -> *mut FILE,
) -> *mut FILE {
    if path.is_null() {
        return open(path, mode);
    }
    // SAFETY: both are C strings.
    let (path, mode) = unsafe { (CStr::from_ptr(path), CStr::from_ptr(mode)) };
    let has = |letter| mode.to_bytes().contains(&letter);
    // The first process has made the file by the time that the others open theirs.
    let inclusive: Vec<u8> =
        mode.to_bytes_with_nul().iter().copied().filter(|&it| it != b'x').collect();
    let access = [has(b'r') || has(b'+'), !has(b'r') || has(b'+')];
    open_everywhere(path, access, std::ptr::null_mut(), |path, is_first| {
        open(path.as_ptr(), if is_first { mode.as_ptr() } else { inclusive.as_ptr().cast() })
    })
}

macro_rules! stand_ins {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) -> $result:ty $body:block)*) => {$(
        #[unsafe(export_name = concat!("brook_once_", stringify!($name)))]
        unsafe extern "C" fn $name($($argument: $ty),*) -> $result {
            // SAFETY: the caller keeps the contract of the C function of this name.
            #[allow(unused_unsafe, reason = "it depends on the body")]
            unsafe { $body }
        }
    )*};
}

stand_ins! {
    fn fopen(path: *const c_char, mode: *const c_char) -> *mut FILE {
        open_stream(path, mode, |path, mode| libc::fopen(path, mode))
    }

    fn freopen(path: *const c_char, mode: *const c_char, file: *mut FILE) -> *mut FILE {
        open_stream(path, mode, |path, mode| libc::freopen(path, mode, file))
    }

    // On Linux, a variadic call passes these three as any other does.
    fn open(path: *const c_char, flags: c_int, mode: libc::mode_t) -> c_int {
        let access = [libc::O_WRONLY, libc::O_RDONLY].map(|only| flags & libc::O_ACCMODE != only);
        open_everywhere(CStr::from_ptr(path), access, -1, |path, is_first| {
            libc::open(path.as_ptr(), if is_first { flags } else { flags & !(libc::O_EXCL | libc::O_NOFOLLOW) }, mode)
        })
    }

    fn mkstemp(template: *mut c_char) -> c_int {
        let made = once("mkstemp", || [libc::mkstemp(template).into()])[0] as c_int;
        share(template, libc::strlen(template));
        if is_first() || made < 0 { made } else { libc::memfd_create(c"copy".as_ptr(), 0) }
    }

    fn tmpnam(name: *mut c_char) -> *mut c_char {
        const ROOM: usize = libc::L_tmpnam as usize;
        static mut OWN: [c_char; ROOM] = [0; ROOM];
        let name = if name.is_null() { (&raw mut OWN).cast() } else { name };
        #[expect(deprecated, reason = "the program has asked for it")]
        let [is_made] = once("tmpnam", || [(!libc::tmpnam(name).is_null()).into()]);
        share(name, ROOM);
        if is_made == 0 { std::ptr::null_mut() } else { name }
    }

    fn popen(command: *const c_char, mode: *const c_char) -> *mut FILE {
        wait_for_all("popen");
        let is_needed = is_first() || CStr::from_ptr(mode).to_bytes().starts_with(b"r");
        libc::popen(if is_needed { command } else { c"cat > /dev/null".as_ptr() }, mode)
    }

    fn getrusage(who: c_int, usage: *mut libc::rusage) -> c_int {
        let [result] = once("getrusage", || [libc::getrusage(who, usage).into()]);
        share(usage.cast(), size_of::<libc::rusage>());
        result as c_int
    }

    fn remove(path: *const c_char) -> c_int {
        once("remove", || [libc::remove(path).into()])[0] as c_int
    }

    fn unlink(path: *const c_char) -> c_int {
        once("unlink", || [libc::unlink(path).into()])[0] as c_int
    }

    fn rename(from: *const c_char, to: *const c_char) -> c_int {
        once("rename", || [libc::rename(from, to).into()])[0] as c_int
    }

    fn mkdir(path: *const c_char, mode: libc::mode_t) -> c_int {
        once("mkdir", || [libc::mkdir(path, mode).into()])[0] as c_int
    }

    fn access(path: *const c_char, mode: c_int) -> c_int {
        once("access", || [libc::access(path, mode).into()])[0] as c_int
    }

    fn system(command: *const c_char) -> c_int {
        once("system", || [libc::system(command).into()])[0] as c_int
    }

    fn getpid() -> c_int {
        once("getpid", || [libc::getpid().into()])[0] as c_int
    }

    fn clock() -> c_long {
        unsafe extern "C" {
            safe fn clock() -> c_long;
        }
        once("clock", || [clock() as _])[0] as c_long
    }

    fn brmicroseconds() -> i64 {
        once("brmicroseconds", || [super::host::library::brmicroseconds()])[0]
    }

    fn time(kept: *mut libc::time_t) -> libc::time_t {
        let now = once("time", || [libc::time(std::ptr::null_mut()) as _])[0] as libc::time_t;
        kept.as_mut().map_or(now, |kept| { *kept = now; now })
    }

    fn clock_gettime(clock: c_int, time: *mut libc::timespec) -> c_int {
        let read = || [libc::clock_gettime(clock, time).into(), (*time).tv_sec as _, (*time).tv_nsec as _];
        let [result, seconds, nanoseconds] = once("clock_gettime", read);
        ((*time).tv_sec, (*time).tv_nsec) = (seconds as _, nanoseconds as _);
        result as c_int
    }

    fn gettimeofday(time: *mut libc::timeval, zone: *mut c_void) -> c_int {
        let (result, Some(time)) = (libc::gettimeofday(time, zone.cast()), time.as_mut()) else { return 0 };
        let [seconds, microseconds] = once("gettimeofday", || [time.tv_sec as _, time.tv_usec as _]);
        (time.tv_sec, time.tv_usec) = (seconds as _, microseconds as _);
        result
    }

    // The runtime's own errors still reach the real one, in whichever process they happen.
    fn stderr_address() -> *mut c_void {
        use super::host::library::{stderr_address, stdout_address};
        if is_first() { stderr_address() } else { stdout_address() }
    }

    fn perror(text: *const c_char) -> () {
        if is_first() {
            libc::perror(text);
        }
    }
}
