//! What host code must know of the machine that it will run on.

use std::env;

/// The C of one target. Kernels are the same on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub system: System,
    pub pointer_bytes: u64,
    /// The program's own `long`, which [may be wider](Target::with_kernel_types) than the library's.
    pub long_bytes: u64,
    /// The alignment that the program's structs give a number of 8 bytes.
    pub wide_align: u64,
    /// The alignment that Rust gives one.
    pub rust_wide_align: u64,
    pub bit_fields: BitFields,
    /// Whether the program runs in many processes at once, over MPI.
    pub has_mpi: bool,
}

/// Whose C library a program is linked with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Apple,
    Mingw,
    Msvc,
    /// It has none, so host code is left out.
    Browser,
    /// The headers leave out whatever differs between systems.
    Other,
}

/// How bit-fields are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitFields {
    SystemV,
    /// As `SystemV`, but one without a name aligns its record too.
    Arm,
    /// Each run of bit-fields of one size takes whole units of that size.
    Microsoft,
}

/// The machine that the compiler runs on.
impl Default for Target {
    fn default() -> Target {
        let library = if cfg!(target_env = "msvc") { "msvc" } else { "" };
        Target::new(env::consts::ARCH, env::consts::OS, library, size_of::<usize>() as u64)
    }
}

impl Target {
    /// It takes the names that rustc's `cfg` has.
    pub fn new(arch: &str, os: &str, library: &str, pointer_bytes: u64) -> Target {
        let system = match (os, library) {
            ("linux" | "android", _) => System::Linux,
            ("macos" | "ios" | "tvos" | "visionos", _) => System::Apple,
            ("windows", "msvc") => System::Msvc,
            ("windows", _) => System::Mingw,
            ("unknown" | "", _) if arch.starts_with("wasm") => System::Browser,
            _ => System::Other,
        };
        let bit_fields = match arch {
            _ if system.is_windows() => BitFields::Microsoft,
            "arm" | "aarch64" if system != System::Apple => BitFields::Arm,
            _ => BitFields::SystemV,
        };
        let wide_align = if arch == "x86" && !system.is_windows() { 4 } else { 8 };
        let long_bytes = if system.is_windows() { 4 } else { pointer_bytes };
        Target {
            system,
            pointer_bytes,
            long_bytes,
            wide_align,
            rust_wide_align: wide_align,
            bit_fields,
            has_mpi: false,
        }
    }

    /// The one that cargo names to a build script.
    pub fn of_build_script() -> Option<Target> {
        let [arch, os, library, bits] = ["ARCH", "OS", "ENV", "POINTER_WIDTH"]
            .map(|name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default());
        Some(Target::new(&arch, &os, &library, bits.parse::<u64>().ok()? / 8))
    }

    /// The same, for a program whose host code must agree with its kernels about 64-bit numbers.
    pub fn with_kernel_types(self) -> Target {
        Target { long_bytes: 8, wide_align: 8, ..self }
    }

    pub fn library_long_bytes(self) -> u64 {
        if self.system.is_windows() { 4 } else { self.pointer_bytes }
    }

    /// Where pointers are narrow, `size_t` is an `unsigned long`.
    pub fn size_bytes(self) -> u64 {
        self.pointer_bytes.max(self.long_bytes)
    }
}

impl System {
    pub fn is_windows(self) -> bool {
        matches!(self, System::Mingw | System::Msvc)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Options;
    use crate::pipeline::{analyze, on_large_stack};

    const TARGETS: [(&str, &str, &str, u64); 5] = [
        ("x86_64", "linux", "gnu", 8),
        ("aarch64", "linux", "gnu", 8),
        ("x86_64", "windows", "msvc", 8),
        ("x86", "linux", "gnu", 4),
        ("arm", "linux", "gnu", 4),
    ];

    /// Asserts the value of a constant expression on each of `TARGETS`.
    fn assert_values(declarations: &str, expression: &str, values: [u64; 5]) {
        for ((arch, os, library, pointer_bytes), value) in TARGETS.into_iter().zip(values) {
            let options = Options {
                target: Target::new(arch, os, library, pointer_bytes),
                ..Options::default()
            };
            let source = format!(
                "{declarations}\n_Static_assert(({expression}) == {value}, \"\"); int main() {{}}"
            );
            let files = [("a.br", source.as_str())];
            let messages =
                on_large_stack(|| analyze(&["a.br".into()], &files, &options).messages());
            assert_eq!(messages.unwrap(), "", "{arch} {os}");
        }
    }

    #[test]
    fn host_code_has_the_sizes_of_its_target() {
        assert_values("", "sizeof(long)", [8, 8, 4, 4, 4]);
        assert_values("", "sizeof(1L) + sizeof(sizeof 1) + sizeof(size_t)", [24, 24, 20, 12, 12]);
        assert_values("struct N { char *name; int v; };", "sizeof(struct N)", [16, 16, 16, 8, 8]);
        assert_values("struct D { char c; double d; };", "sizeof(struct D)", [16, 16, 16, 12, 16]);
        assert_values("struct B { char a : 3; int b : 5; };", "sizeof(struct B)", [4, 4, 8, 4, 4]);
        assert_values("struct U { char a; int : 5; };", "sizeof(struct U)", [2, 4, 8, 2, 4]);
        assert_values("#include <limits.h>", "LONG_MAX >> 31 > 0", [1, 1, 0, 0, 0]);
        assert_values("", "RAND_MAX >> 15 > 0", [1, 1, 0, 1, 1]);
    }

    #[test]
    fn host_code_agrees_with_kernels_whose_types_are_the_same_everywhere() {
        let narrow = "kernel void k(int a<>, out long long r<>) { r = a; }";
        assert_values(narrow, "sizeof(long)", [8, 8, 4, 4, 4]);
        let wide = "typedef long Key; kernel void k(int a<>, out Key r<>) { r = a; }";
        assert_values(wide, "sizeof(long)", [8; 5]);
        let folded = "#include <limits.h>\nkernel void k(out int r<>) { r = LONG_MAX >> 30 > 1; }";
        assert_values(folded, "sizeof(long)", [8; 5]);
        let padded =
            "typedef struct { int i; double d; } S; kernel void k(S s<>, out int r<>) { r = s.i; }";
        assert_values(padded, "sizeof(S)", [16; 5]);
    }
}
