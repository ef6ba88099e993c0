//! The library functions that a system has under another name, or lacks.
//!
//! The names rest on Microsoft's reference of the C runtime, on MinGW-w64's `stdio.h` and `stdlib.h`,
//! and on Apple's `math.h` and `malloc/_malloc.h`.

use super::functions::Function;
use crate::target::System;

/// Windows has these with a `_` before them.
const PREFIXED: &str = "access chdir close fdopen fileno getcwd getpid hypotf isatty j0 j1 lseek \
    mkdir open pclose popen putenv read strdup unlink write y0 y1";
/// Its headers choose the versions of these that take a `time_t` of 64 bits.
const OF_TIME: &str = "ctime difftime ftime gmtime localtime mktime time";
/// The library that MinGW links is older than C99, so MinGW has its own.
const OF_MINGW: &str = "asprintf fprintf fscanf printf scanf snprintf sprintf sscanf strtod strtof";
/// `brook::raw::host::library` defines these for Windows.
const STAND_INS: &str =
    "bzero clock_gettime fabsf frexpf getrusage gettimeofday ldexpf nanosleep sleep usleep";
/// Under MPI, `brook::raw::processes` has these act once for all processes.
const ONCE: &str = "access brmicroseconds clock clock_gettime fopen freopen getpid getrusage \
    gettimeofday mkdir mkstemp open perror popen remove rename stderr_address system time tmpnam unlink";

impl Function {
    /// The function as a program has it that runs in many processes.
    pub fn among_processes(self) -> Function {
        if !ONCE.split(' ').any(|it| it == self.symbol) {
            return self;
        }
        Function { symbol: format!("brook_once_{}", self.symbol), is_in_runtime: false, ..self }
    }

    /// The function as a system has it.
    pub fn on(self, system: System) -> Function {
        let name = self.symbol.as_str();
        let is_among = |names: &str| names.split(' ').any(|it| it == name);
        let symbol = match (system, name) {
            (System::Apple, "sincos" | "sincosf") => format!("__{name}"),
            (System::Apple, "memalign") => return Function { is_in_runtime: true, ..self },
            _ if !system.is_windows() => return self,
            _ if is_among(STAND_INS) => return Function { is_in_runtime: true, ..self },
            (System::Mingw, _) if is_among(OF_MINGW) => format!("__mingw_{name}"),
            (_, "strcasecmp") => "_stricmp".to_owned(),
            (_, "strncasecmp") => "_strnicmp".to_owned(),
            (_, "strtok_r") => "strtok_s".to_owned(),
            _ if is_among(OF_TIME) => format!("_{name}64"),
            _ if is_among(PREFIXED) => format!("_{name}"),
            _ => return self,
        };
        Function { symbol, ..self }
    }
}
