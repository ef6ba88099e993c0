//! Small kernels, of which programs are made: templates that a grammar fills in.
//!
//! A GPU may flush denormals, so the kernels that must be exact never make one. Every finite float
//! that they read or store is a multiple of 2^-60. Sums keep that true, and so do products with a
//! whole factor. Any other product is only compared, rounded or pushed.
//!
//! An output's name says what is promised of it: see `Kernel::grade_of`.

mod additions;
mod grammar;
pub mod templates;

use super::{Family, Random};

/// Seeds take the family's templates in turn.
pub fn source(family: Family, seed: u64) -> String {
    let (templates, mut random) = (templates::of(family), Random(seed));
    let (name, depth) = (family.kernel_name(seed), 1 + random.below(3));
    let text = grammar::expand(templates[seed as usize % templates.len()], depth, &mut random);
    let text = text.replace('@', &format!("{name}_"));
    let (sub_kernels, kernel) = text.split_at(text.find("\n\n").map_or(0, |at| at + 2));
    let keyword = if family == Family::Reduce { "reduce" } else { "kernel" };
    let keyword = if kernel.starts_with("(precise") { "precise kernel" } else { keyword };
    let kernel = kernel.replacen("(precise ", "(", 1);
    format!("{sub_kernels}{keyword} void {name}{kernel}\n")
}
