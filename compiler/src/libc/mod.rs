//! The C library as programs see it.
//!
//! The built-in headers hold only macros and types. Functions and variables come from a table,
//! so they cost nothing until they are used, need no header, and never clash with a program's
//! own names. Their code is the platform's, or else in `brook::raw::host::library`.

mod functions;
mod headers;
mod systems;

pub use functions::{
    constant, format_parameter, function, function_names, is_function, is_variable, variable,
};
pub use headers::{header, header_of, prelude};

#[cfg(test)]
mod tests {
    use crate::testing::Report;

    #[test]
    fn every_header_compiles_alone_and_twice() {
        let headers = "assert.h ctype.h errno.h fcntl.h float.h getopt.h inttypes.h iso646.h limits.h \
            locale.h malloc.h math.h signal.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h \
            string.h sys/time.h time.h unistd.h cctype cstdio brook/brook.hpp";
        for header in headers.split(' ') {
            assert_eq!(Report::of(&format!("#include <{header}>\n").repeat(2)).text, "");
        }
    }
}
