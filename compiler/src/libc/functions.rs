//! The table of library functions and variables.
//!
//! A signature is the result and then the parameters. `size` is `size_t` and `time` is `time_t`; `comparison`, `action`
//! and `handler` are the function pointers of `qsort`, `atexit` and `signal`; any other word that
//! is not a C type is a struct's tag.

use std::collections::HashMap;
use std::sync::LazyLock;

use brook_kernel::printf::Family;

use crate::target::System;

/// A signature, and the functions that have it.
type Group = (&'static str, &'static str);

/// Each of these also comes with `f` for floats, and with `l` for long doubles.
const MATH: &[Group] = &[
    (
        "double double",
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1",
    ),
    ("double double", "fabs floor lgamma log log10 log1p log2 logb nearbyint rint round sin sinh"),
    ("double double", "sqrt tan tanh tgamma trunc j0 j1 y0 y1"),
    ("void double double* double*", "sincos"),
    ("double double double", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    ("double double double double", "fma"),
    ("double double int", "ldexp scalbn"),
    ("double double int*", "frexp"),
    ("double double double*", "modf"),
    ("double char*", "nan"),
    ("int double", "ilogb"),
    ("long double", "lrint lround"),
    ("int64 double", "llrint llround"),
];

const PLATFORM: &[Group] = &[
    // stdio.h
    ("int char* ...", "printf scanf"),
    ("int void* char* ...", "fprintf fscanf"),
    ("int char* char* ...", "sprintf sscanf"),
    ("int char* size char* ...", "snprintf"),
    ("void* char* char*", "fopen popen"),
    ("void* char* char* void*", "freopen"),
    ("void* int char*", "fdopen"),
    ("int char** char* ...", "asprintf"),
    ("void*", "tmpfile"),
    ("char* char*", "tmpnam gets"),
    ("int void*", "fclose fflush fgetc getc feof ferror fileno pclose"),
    ("void void*", "rewind clearerr"),
    ("int int void*", "fputc putc ungetc"),
    ("int char* void*", "fputs"),
    ("char* char* int void*", "fgets"),
    ("long char** size* void*", "getline"),
    ("size void* size size void*", "fread fwrite"),
    ("int void* long int", "fseek"),
    ("long void*", "ftell"),
    ("int void* void*", "fgetpos fsetpos"),
    ("void void* char*", "setbuf"),
    ("int void* char* int size", "setvbuf"),
    ("int char*", "puts remove"),
    ("int char* char*", "rename"),
    ("void char*", "perror"),
    ("int", "getchar"),
    ("int int", "putchar"),
    // stdlib.h
    ("void* size", "malloc valloc"),
    ("void* size size", "calloc aligned_alloc memalign"),
    ("void* void* size", "realloc"),
    ("int void** size size", "posix_memalign"),
    ("void void*", "free"),
    ("void int", "exit _Exit _exit"),
    ("void", "abort"),
    ("int action", "atexit"),
    ("int char*", "atoi system putenv unsetenv mkstemp"),
    ("int char* char* int", "setenv"),
    ("char* char*", "getenv"),
    ("long char*", "atol"),
    ("int64 char*", "atoll"),
    ("double char*", "atof"),
    ("double char* char**", "strtod"),
    ("float char* char**", "strtof"),
    ("long char* char** int", "strtol"),
    ("ulong char* char** int", "strtoul"),
    ("int64 char* char** int", "strtoll"),
    ("uint64 char* char** int", "strtoull"),
    ("int", "rand"),
    ("int uint*", "rand_r"),
    ("long", "random lrand48 mrand48"),
    ("double", "drand48"),
    ("void uint", "srand srandom"),
    ("void long", "srand48"),
    ("int int", "abs"),
    ("long long", "labs"),
    ("int64 int64", "llabs"),
    ("__div int int", "div"),
    ("__ldiv long long", "ldiv"),
    ("void void* size size comparison", "qsort"),
    ("void* void* void* size size comparison", "bsearch"),
    // string.h and strings.h
    ("void* void* void* size", "memcpy memmove"),
    ("void* void* int size", "memset memchr"),
    ("int void* void* size", "memcmp"),
    ("void void* size", "bzero"),
    ("void void* void* size", "bcopy"),
    ("size char*", "strlen"),
    ("size char* size", "strnlen"),
    ("size char* char*", "strspn strcspn"),
    ("size char* char* size", "strxfrm"),
    ("char* char* char*", "strcpy strcat strstr strtok strpbrk"),
    ("char* char* char* char**", "strtok_r"),
    ("char* char* char* size", "strncpy strncat"),
    ("char* char* int", "strchr strrchr"),
    ("char* char** char*", "strsep"),
    ("char* char*", "strdup"),
    ("char* char* size", "strndup"),
    ("char* int", "strerror"),
    ("int char* char*", "strcmp strcoll strcasecmp"),
    ("int char* char* size", "strncmp strncasecmp"),
    // ctype.h
    ("int int", "isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct"),
    ("int int", "isspace isupper isxdigit tolower toupper"),
    // time.h, sys/time.h and sys/resource.h
    ("long", "clock"),
    ("time time*", "time"),
    ("double time time", "difftime"),
    ("tm* time*", "localtime gmtime"),
    ("tm* time* void*", "localtime_r gmtime_r"),
    ("int void*", "ftime"),
    ("time void*", "mktime"),
    ("char* void*", "asctime ctime"),
    ("size char* size char* void*", "strftime"),
    ("int void* void*", "gettimeofday nanosleep"),
    ("int int void*", "clock_gettime clock_getres getrusage"),
    // unistd.h, fcntl.h, signal.h and locale.h
    ("uint uint", "sleep alarm"),
    ("int uint", "usleep"),
    ("int int char** char*", "getopt"),
    ("int int char** char* void* int*", "getopt_long"),
    ("int", "getpid"),
    ("int char* size", "gethostname"),
    ("int int", "close isatty raise"),
    ("int char* int ...", "open"),
    ("long int void* size", "read write"),
    ("long int long int", "lseek"),
    ("int char*", "unlink chdir"),
    ("int char* int", "access mkdir"),
    ("char* char* size", "getcwd"),
    ("handler int handler", "signal"),
    ("char* int char*", "setlocale"),
];

/// What the platform has only as macros, or not at all. `brook::raw::host::library` defines these.
const RUNTIME: &[Group] = &[
    ("void* uint64", "brmalloc"),
    ("void* uint64 uint64", "brcalloc"),
    ("void* void* uint64", "brrealloc"),
    ("void void*", "brfree"),
    ("int64", "brmicroseconds"),
    ("char**", "brruntimes"),
    ("int double", "isnan isnanf isinf isinff isfinite finite signbit"),
    ("int char* int64*", "vprintf"),
    ("int void* char* int64*", "vfprintf"),
    ("int char* char* int64*", "vsprintf"),
    ("int char* uint64 char* int64*", "vsnprintf"),
    ("int char** char* int64*", "vasprintf"),
    ("void*", "stdin_address stdout_address stderr_address"),
    ("int*", "errno_address"),
    ("uint double", "saturate_to_uint saturate_to_fixed saturate_to_shortfixed"),
    ("int uint", "__builtin_popcount __builtin_parity __builtin_clz __builtin_ctz"),
    ("int uint64", "__builtin_popcountll __builtin_parityll __builtin_clzll __builtin_ctzll"),
    ("int int64", "__builtin_ffsll"),
    ("ushort ushort", "__builtin_bswap16"),
    ("uint uint", "__builtin_bswap32"),
    ("uint64 uint64", "__builtin_bswap64"),
];

const VARIABLES: &[(&str, &str)] =
    &[("optarg", "char*"), ("optind", "int"), ("opterr", "int"), ("optopt", "int")];

/// The operations of `streamScatterOp` and `streamGatherOp`, as `brook::raw::host` numbers them.
const STREAM_OPERATIONS: &[(&str, i32)] = &[
    ("SCATTER_ASSIGN", 1),
    ("SCATTER_ADD", 2),
    ("SCATTER_MUL", 3),
    ("GATHER_FETCH", 4),
    ("GATHER_INC", 5),
];

/// A function of the library.
#[derive(Clone, Debug)]
pub struct Function {
    /// The name to link to, which may differ from the name that was asked for.
    pub symbol: String,
    pub signature: String,
    pub is_in_runtime: bool,
}

fn by_name(groups: &[Group]) -> HashMap<&'static str, &'static str> {
    let entries = groups
        .iter()
        .flat_map(|&(signature, names)| names.split(' ').map(move |name| (name, signature)));
    entries.collect()
}

/// The function of some name, in a program whose `long` has so many bytes.
pub fn function(name: &str, long_bytes: u64) -> Option<Function> {
    let function = |name: &str| function(name, long_bytes);
    static TABLES: LazyLock<[HashMap<&str, &str>; 3]> =
        LazyLock::new(|| [MATH, PLATFORM, RUNTIME].map(by_name));
    let [math, platform, runtime] = &*TABLES;
    let entry = |symbol: &str, signature: &str| Function {
        symbol: symbol.to_owned(),
        signature: signature.to_owned(),
        is_in_runtime: runtime.contains_key(symbol),
    };
    if let Some(signature) = [math, platform, runtime].into_iter().find_map(|table| table.get(name))
    {
        return Some(entry(name, signature));
    }
    if let Some(stem) = name.strip_prefix("__builtin_") {
        return match stem {
            "trap" | "unreachable" => function("abort"),
            "ffs" | "ffsl" => function("__builtin_ffsll"),
            "popcountl" | "parityl" | "clzl" | "ctzl" => match long_bytes {
                8 => function(&format!("{name}l")),
                _ => function(name.strip_suffix('l')?),
            },
            _ if stem.starts_with('_') => None,
            _ => function(stem),
        };
    }
    if name == "strtold" {
        return function("strtod");
    }
    let base = name.strip_suffix(['f', 'l'])?;
    let signature = math.get(base)?;
    Some(match name.ends_with('f') {
        true => entry(name, &signature.replace("double", "float")),
        false => entry(base, signature),
    })
}

pub fn is_function(name: &str) -> bool {
    function(name, 8).is_some()
}

/// The family of a function that takes a format and then its arguments, and the format's index.
pub fn format_parameter(name: &str) -> Option<(Family, usize)> {
    Some(match name.strip_prefix("__builtin_").unwrap_or(name) {
        "printf" => (Family::Print, 0),
        "fprintf" | "sprintf" | "asprintf" => (Family::Print, 1),
        "snprintf" => (Family::Print, 2),
        "scanf" => (Family::Scan, 0),
        "fscanf" | "sscanf" => (Family::Scan, 1),
        _ => return None,
    })
}

/// The names of the functions, for suggestions.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    [MATH, PLATFORM, RUNTIME].into_iter().flatten().flat_map(|(_, names)| names.split(' '))
}

/// A variable of the platform's library, and its type.
pub fn variable(name: &str) -> Option<(&'static str, &'static str)> {
    VARIABLES.iter().copied().find(|(variable, _)| *variable == name)
}

/// Whether `extern` may declare `name` to mean the library's.
pub fn is_variable(name: &str) -> bool {
    variable(name).is_some() || ["stdin", "stdout", "stderr", "errno"].contains(&name)
}

/// The value of an `int` that needs no header.
pub fn constant(name: &str, system: System) -> Option<i32> {
    match name {
        "EXIT_SUCCESS" => Some(0),
        "EXIT_FAILURE" => Some(1),
        "EOF" => Some(-1),
        "RAND_MAX" => Some(if system.is_windows() { 0x7fff } else { i32::MAX }),
        _ => {
            let operation =
                name.strip_prefix("STREAM_")?.replace("_FLOAT_", "_").replace("_INTEGER_", "_");
            STREAM_OPERATIONS.iter().find(|(name, _)| *name == operation).map(|&(_, value)| value)
        }
    }
}
