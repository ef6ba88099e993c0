//! The limits on source text. They lie far above real programs, and bound the time, memory and
//! stack that any input can take. `docs/limits.md` lists them for users.

/// The size of one file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The size of a file with all that it includes, counting each inclusion.
pub const MAX_INCLUDED_BYTES: usize = 32 << 20;

/// How many `#include` directives one file may lead to.
pub const MAX_INCLUSIONS: usize = 10_000;

/// How deep `#include` may nest.
pub const MAX_INCLUDE_DEPTH: usize = 200;

/// The tokens of a file after preprocessing, and the tokens that its macros may handle.
pub const MAX_TOKENS: usize = 2_000_000;

/// How deep brackets, statements, operands, declarators and macro arguments may nest.
pub const MAX_NESTING: usize = 256;

/// How many operators one chain such as `a + b + c + ...` may have.
pub const MAX_CHAIN: usize = 20_000;

/// How many pointers, arrays and functions one type may pile up, and how deep structs may nest.
pub const MAX_TYPE_DEPTH: usize = 64;

/// The most bytes in a type or a variable. Linkers cannot place a larger global.
pub const MAX_OBJECT_SIZE: u64 = (1 << 31) - 1;

/// The most bytes in one element of a stream.
pub const MAX_ELEMENT_SIZE: u64 = 1 << 20;

/// How many diagnostics are printed.
pub const MAX_DIAGNOSTICS: usize = 100;

/// The stack that the stages run on. Only the part in use takes memory, but all of it counts
/// towards a cap on address space. Unoptimised code, as in a build script, has far larger frames.
pub const STACK_BYTES: usize =
    if cfg!(optimised) || usize::BITS < 64 { 256 << 20 } else { 1 << 30 };

/// The greatest alignment that an attribute may ask for, in bytes.
pub const MAX_ALIGNMENT: u64 = 65536;

/// The most values in one `case first ... last`.
pub const MAX_CASE_RANGE: i128 = 1024;

/// The most bytes that one `[first ... last] = value` fills.
pub const MAX_RANGE_BYTES: u64 = 65536;
