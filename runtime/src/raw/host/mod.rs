//! What translated C calls. It is as unsafe as C, and it is not a stable interface.
//!
//! A program that `brcc-rs run` compiles has a copy of this module, under `standalone.rs`. So it uses
//! only the standard library, and reaches the runtime only through the C interface.

mod clib;
mod kernel;
pub mod library;
mod memory;
#[cfg(any(windows, target_vendor = "apple"))]
mod stand_ins;
mod stream;

use std::panic::{self, Location};

use crate::raw::{functions, table};

pub use crate::raw::Format;
pub use kernel::{Argument, Kernel, array, constant};
pub use memory::*;
pub use stream::{Operation, Stream, lanes, members};

/// Where an operation is written, as `file.br:12`.
pub type Site = &'static str;

/// C programs keep large arrays on the stack, and an unoptimised build copies them.
const STACK_BYTES: usize = 256 << 20;

/// A C `main`: it takes `argc`, `argv` and `envp`, and gives the exit status.
pub type Main = unsafe fn(i32, *mut *mut i8, *mut *mut i8) -> i32;

/// Runs a translated program, and exits as C does.
///
/// # Safety
/// The program must have no undefined behaviour as C.
#[track_caller]
pub unsafe fn run(main: Main) -> ! {
    // SAFETY: this restores the default that Rust changes, so `program | head` ends.
    #[cfg(unix)]
    unsafe {
        clib::signal(clib::SIGPIPE, clib::SIG_DFL)
    };
    explain_bad_divisions(Location::caller().file());
    let start = move || {
        let (count, arguments, environment) = arguments_of_main();
        // SAFETY: both lists end in null and are never freed; the caller vouches for the rest.
        let status = unsafe { main(count, arguments, environment) };
        // Exit handlers may use thread-local state of the graphics driver, so exit from here.
        clib::exit(status)
    };
    let thread = std::thread::Builder::new().name("main".into()).stack_size(STACK_BYTES);
    match thread.spawn(start).map(|thread| thread.join()) {
        Err(error) => fail("main", format_args!("cannot get a stack: {error}")),
        Ok(_) => std::process::abort(),
    }
}

/// Rust's own report would name a line of the generated `file`, which the user has never seen.
fn explain_bad_divisions(file: &'static str) {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let message = info.payload_as_str().unwrap_or_default();
        let is_division = message.contains("divide") || message.contains("remainder");
        if is_division && info.location().is_some_and(|place| place.file() == file) {
            flush();
            eprintln!("error: host code made an {message}");
            std::process::abort();
        }
        usual(info)
    }));
}

/// The lists end in null, and last as long as the process.
#[cfg(not(windows))]
fn arguments_of_main() -> (i32, *mut *mut i8, *mut *mut i8) {
    fn list(strings: impl Iterator<Item = std::ffi::OsString>) -> *mut *mut i8 {
        let owned =
            strings.map(|it| std::ffi::CString::new(it.into_encoded_bytes()).unwrap_or_default());
        let pointers = owned.map(|string| string.into_raw().cast());
        pointers.chain([std::ptr::null_mut()]).collect::<Vec<_>>().leak().as_mut_ptr()
    }
    let variables = std::env::vars_os()
        .map(|(name, value)| [name, value].join("=".as_ref() as &std::ffi::OsStr));
    (std::env::args_os().len() as i32, list(std::env::args_os()), list(variables))
}

/// The C library's own are in the code page that its `fopen` expects.
#[cfg(windows)]
fn arguments_of_main() -> (i32, *mut *mut i8, *mut *mut i8) {
    unsafe extern "C" {
        fn __p___argv() -> *mut *mut *mut i8;
        #[cfg(target_env = "msvc")]
        fn __p__environ() -> *mut *mut *mut i8;
        #[cfg(not(target_env = "msvc"))]
        static __imp__environ: *mut *mut *mut i8;
    }
    // SAFETY: the library sets both lists before `main`.
    unsafe {
        let environment =
            cfg_select! { target_env = "msvc" => __p__environ(), _ => __imp__environ };
        let arguments = *__p___argv();
        (
            (0..).take_while(|&at| !(*arguments.add(at)).is_null()).count() as i32,
            arguments,
            *environment,
        )
    }
}

/// C's `assert`.
pub fn assert(holds: bool, condition: &str, site: Site) {
    if !holds {
        flush();
        eprintln!("{site}: assertion failed: {condition}");
        std::process::abort();
    }
}

/// Puts what the program has printed before the message that follows.
fn flush() {
    // SAFETY: a null stream asks for every open stream to be flushed.
    unsafe { clib::fflush(std::ptr::null_mut()) };
}

/// Ends the program for a stream error.
fn fail(site: Site, reason: impl std::fmt::Display) -> ! {
    flush();
    eprintln!("{site}: error: {reason}");
    clib::exit(1)
}

/// C has no way to take an error, so each one ends the program.
///
/// # Safety
/// The outcome must be that of a function of the interface.
unsafe fn check(site: Site, outcome: table::Outcome) {
    if !outcome.is_null() {
        // SAFETY: the error is live, and so is its text.
        fail(
            site,
            String::from_utf8_lossy(unsafe { bytes_of((functions().error_message)(outcome)) }),
        );
    }
}

/// # Safety
/// The list must come from the runtime, and last for `'a`.
unsafe fn bytes_of<'a>(text: table::List<u8>) -> &'a [u8] {
    // SAFETY: the runtime makes its lists of slices.
    unsafe { std::slice::from_raw_parts(text.items, text.len) }
}

/// A writer for the interface that gives each piece to a closure, for as long as that is borrowed.
fn writer<F: FnMut(&[u8])>(take: &mut F) -> table::Writer {
    unsafe extern "C" fn write<F: FnMut(&[u8])>(
        take: *mut std::ffi::c_void,
        text: table::List<u8>,
    ) {
        // SAFETY: the state is the closure, and the runtime gives the text.
        unsafe { (*take.cast::<F>())(bytes_of(text)) }
    }
    table::Writer { write: write::<F>, state: std::ptr::from_mut(take).cast() }
}
