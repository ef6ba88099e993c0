//! The built-in headers.
//!
//! A cross build cannot ask the `libc` crate, which knows only the machine that it was compiled
//! for. So the values are written out, and the tests compare them with that crate's on each target.

use crate::target::{System, Target};

/// What every source file knows without a header, as it did under BrookGPU, and what the other
/// headers need to know of the target.
pub fn prelude(target: Target) -> String {
    let system = match target.system {
        System::Linux => "LINUX",
        System::Apple => "APPLE",
        System::Mingw | System::Msvc => "WINDOWS",
        System::Browser | System::Other => "OTHER",
    };
    let integer = |bytes| if bytes == 4 { "int" } else { "long long" };
    let definitions = [
        (format!("__BRCC_{system}__"), "1".to_owned()),
        ("__BRCC_LONG_BYTES__".to_owned(), target.long_bytes.to_string()),
        ("__BRCC_SIZE_BYTES__".to_owned(), target.size_bytes().to_string()),
        ("__BRCC_SIZE__".to_owned(), integer(target.size_bytes()).to_owned()),
        ("__BRCC_LIBRARY_LONG__".to_owned(), integer(target.library_long_bytes()).to_owned()),
    ];
    let lines = definitions.map(|(name, value)| format!("#define {name} {value}\n"));
    lines.concat() + include_str!("include/prelude.h")
}

/// The text of a built-in header, by the name in its `#include`.
pub fn header(name: &str) -> Option<&'static str> {
    if name.starts_with("brook/") || name.starts_with("brook\\") {
        return Some("");
    }
    // C++ calls `math.h` `cmath`.
    Some(match name.strip_suffix(".h").or_else(|| name.strip_prefix('c'))? {
        "assert" => include_str!("include/assert.h"),
        "errno" => include_str!("include/errno.h"),
        "float" => include_str!("include/float.h"),
        "inttypes" => include_str!("include/inttypes.h"),
        "iso646" => include_str!("include/iso646.h"),
        "limits" => include_str!("include/limits.h"),
        "math" => include_str!("include/math.h"),
        "signal" => include_str!("include/signal.h"),
        "stdarg" => include_str!("include/stdarg.h"),
        "stdint" => include_str!("include/stdint.h"),
        "stdio" => include_str!("include/stdio.h"),
        "stdlib" | "malloc" => include_str!("include/stdlib.h"),
        "time" | "sys/time" | "sys/timeb" | "sys/resource" => include_str!("include/time.h"),
        "unistd" | "getopt" | "fcntl" | "sys/types" => include_str!("include/unistd.h"),
        "locale" => include_str!("include/locale.h"),
        "stddef" | "string" | "strings" | "memory" | "ctype" => include_str!("include/stddef.h"),
        "stdalign" => "#define alignas _Alignas\n#define alignof _Alignof\n",
        "stdnoreturn" => "#define noreturn _Noreturn\n",
        "stdbool" => "#define __bool_true_false_are_defined 1\n",
        _ => return None,
    })
}

/// The header, without its `.h`, that defines a macro or a type.
pub fn header_of(name: &str) -> Option<&'static str> {
    let defines = |line: &str| match line.strip_prefix("#define ") {
        Some(definition) => definition.split([' ', '(']).next() == Some(name),
        None => {
            let is_type = name.ends_with("_t") || name == "va_list";
            is_type
                && line.starts_with("typedef")
                && line.split([' ', ',', ';', '*']).any(|word| word == name)
                || line.starts_with(&format!("struct {name} "))
        }
    };
    let headers =
        "stddef stdio stdlib stdint stdarg math float limits time errno inttypes signal unistd";
    headers
        .split(' ')
        .find(|stem| header(&format!("{stem}.h")).is_some_and(|text| text.lines().any(defines)))
}
