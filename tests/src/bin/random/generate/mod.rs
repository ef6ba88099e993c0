//! Writes well-typed random kernels. The build script uses this module too.

mod large;
mod small;

/// SplitMix64, written out so that a seed means the same on every machine.
pub struct Random(pub u64);

impl Random {
    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    /// One of the items.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// True once in so many times.
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }
}

/// What a kernel is written to test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Every type, operator and statement, on floats that need no rounding.
    Large,
    /// The kinds of kernel that are fused and tiled, on integers.
    Integer,
    /// Float operations with one right answer, on any floats.
    Ieee,
    /// Float functions and sums of products, whose last bits are the device's.
    Inexact,
    /// Pushes that are decided on the edge of rounding.
    Filter,
    /// Float indices around 2^24.
    Far,
    /// Loops of every form.
    Loops,
    /// Sub-kernels that are called many times.
    Calls,
    /// Reduce functions.
    Reduce,
    /// What Brook has beyond BrookGPU and Brook+: templates, matrices, atomics and the rest.
    Additions,
}

impl Family {
    pub const ALL: [Family; 10] = {
        use Family::*;
        [Large, Integer, Ieee, Inexact, Filter, Far, Loops, Calls, Reduce, Additions]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn kernel_name(self, seed: u64) -> String {
        format!("{}_{seed}", self.name())
    }

    /// How many seeds it takes to meet every form.
    pub fn forms(self) -> u64 {
        if self == Family::Large { 16 } else { small::templates::of(self).len() as u64 }
    }

    /// A kernel with all that it needs. The texts of several can be joined.
    pub fn source(self, seed: u64) -> String {
        match self {
            Family::Large => large::source(&self.kernel_name(seed), seed),
            _ => small::source(self, seed),
        }
    }
}
