//! The built-in headers agree with the `libc` crate. The assertions are constant, so they hold also for
//! a target that can only be checked.

#[allow(non_upper_case_globals, reason = "they are named after C's types")]
mod headers {
    brook::include_br!("c_library");
}

macro_rules! agree {
    (values: $($value:ident $name:ident)*; sizes: $($size:ident $ty:ident)*) => {
        $(const _: () = assert!(headers::constants::$value as i64 == libc::$name as i64);)*
        $(const _: () = assert!(headers::constants::$size as usize == size_of::<libc::$ty>());)*
    };
}

agree! {
    values:
    VALUE_EPERM EPERM VALUE_ENOENT ENOENT VALUE_EINTR EINTR VALUE_EIO EIO VALUE_ENOMEM ENOMEM
    VALUE_EACCES EACCES VALUE_EEXIST EEXIST VALUE_EINVAL EINVAL VALUE_EDOM EDOM
    VALUE_ERANGE ERANGE VALUE_SIGINT SIGINT VALUE_SIGILL SIGILL VALUE_SIGABRT SIGABRT
    VALUE_SIGFPE SIGFPE VALUE_SIGSEGV SIGSEGV VALUE_SIGTERM SIGTERM VALUE_LC_ALL LC_ALL
    VALUE_LC_NUMERIC LC_NUMERIC VALUE_SEEK_SET SEEK_SET VALUE_SEEK_CUR SEEK_CUR
    VALUE_SEEK_END SEEK_END VALUE__IOFBF _IOFBF VALUE__IOLBF _IOLBF VALUE__IONBF _IONBF
    VALUE_BUFSIZ BUFSIZ VALUE_FILENAME_MAX FILENAME_MAX VALUE_FOPEN_MAX FOPEN_MAX
    VALUE_RAND_MAX RAND_MAX VALUE_O_RDONLY O_RDONLY VALUE_O_WRONLY O_WRONLY VALUE_O_RDWR O_RDWR
    VALUE_O_APPEND O_APPEND VALUE_O_CREAT O_CREAT VALUE_O_TRUNC O_TRUNC;
    sizes:
    SIZE_c_long c_long SIZE_size_t size_t SIZE_intptr_t intptr_t SIZE_time_t time_t
    SIZE_clock_t clock_t SIZE_off_t off_t SIZE_wchar_t wchar_t SIZE_tm tm SIZE_timeval timeval
    SIZE_timespec timespec
}

#[cfg(unix)]
agree! {
    values:
    VALUE_SIGALRM SIGALRM VALUE_PATH_MAX PATH_MAX VALUE_CLOCK_REALTIME CLOCK_REALTIME
    VALUE_CLOCK_MONOTONIC CLOCK_MONOTONIC VALUE_CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC_RAW
    VALUE_CLOCK_PROCESS_CPUTIME_ID CLOCK_PROCESS_CPUTIME_ID VALUE_RUSAGE_SELF RUSAGE_SELF;
    sizes: SIZE_rusage rusage
}
