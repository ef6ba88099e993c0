//! Decides which of a kernel's arrays are too large to be variables of a shader.
//!
//! A driver gives each invocation its own copy of a variable, and compiles a statement for each
//! item that it initialises. So large tables lie in a stream that is uploaded once, and large local
//! arrays in a scratch buffer.

use crate::ir::{ArrayInfo, Const, Expr, Kernel, Space, Stmt, walk};

/// The words of a kernel's tables that may be written into its shader.
const MOST_TABLE_WORDS: u64 = 256;
/// The words of a kernel's local arrays that stay variables when the others go to scratch.
const MOST_LOCAL_WORDS: u64 = 256;
/// A local array in the scratch buffer has a bit for each item, which says that it has been written.
pub(super) const FLAGS_PER_WORD: u32 = 32;
/// Words of flags that one turn of a loop clears, since Mesa allows a shader only so many turns.
pub(super) const FLAG_WORDS_PER_TURN: u32 = 8;

/// Where the arrays of one kernel lie, if its launch has the operands for them.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// For each array that is no variable, its first word among the kernel's tables or in scratch.
    pub(super) starts: Vec<Option<u32>>,
    /// The words of its large tables.
    pub table_words: u64,
    /// The words of scratch that each invocation needs.
    pub scratch_words: u64,
    /// The words of all its local arrays, large and small.
    pub local_words: u64,
}

impl Placement {
    /// Keeps the smallest arrays in the shader, as many as fit.
    pub fn of(kernel: &Kernel) -> Placement {
        let starts = vec![None; kernel.function.arrays.len()];
        let (mut placement, mut all_table_words) = (Placement { starts, ..Default::default() }, 0);
        for (at, array) in read_arrays(kernel) {
            let words = u64::from(array.len * array.ty.words());
            placement.starts[at] = match array.space {
                Space::Table(_) => {
                    all_table_words += words;
                    (all_table_words > MOST_TABLE_WORDS)
                        .then(|| reserve(&mut placement.table_words, words))
                }
                Space::Local => {
                    placement.local_words += words;
                    let with_flags = words + u64::from(flag_words(array.len));
                    (placement.local_words > MOST_LOCAL_WORDS)
                        .then(|| reserve(&mut placement.scratch_words, with_flags))
                }
                Space::Shared => None,
            };
        }
        placement
    }

    /// The words of the large tables of the kernel that this was made for.
    pub fn tables(&self, kernel: &Kernel) -> Vec<u32> {
        let mut words = vec![0; self.table_words as usize];
        for (array, start) in kernel.function.arrays.iter().zip(&self.starts) {
            if let (Space::Table(items), Some(start)) = (&array.space, *start) {
                let stored = items.iter().flat_map(|&item| stored_words(item));
                words[start as usize..].iter_mut().zip(stored).for_each(|(to, word)| *to = word);
            }
        }
        words
    }
}

/// The arrays that are ever read, with their numbers, shortest first. The others are dead code.
fn read_arrays(kernel: &Kernel) -> Vec<(usize, &ArrayInfo)> {
    let mut is_read = vec![false; kernel.function.arrays.len()];
    walk(&kernel.function.body, &mut |stmt| {
        if let Stmt::Let(_, Expr::Item(array, _)) = stmt {
            is_read[array.index()] = true;
        }
    });
    let arrays = kernel.function.arrays.iter().enumerate();
    let mut arrays: Vec<_> = arrays.filter(|&(at, _)| is_read[at]).collect();
    arrays.sort_by_key(|(_, array)| array.len);
    arrays
}

fn reserve(used: &mut u64, words: u64) -> u32 {
    std::mem::replace(used, *used + words) as u32
}

fn stored_words(item: Const) -> impl Iterator<Item = u32> {
    (0..item.ty().words()).map(move |word| (item.bits() >> (32 * word)) as u32)
}

/// The words of flags that come before the items of a local array in scratch.
pub(super) fn flag_words(len: u32) -> u32 {
    len.div_ceil(FLAGS_PER_WORD).next_multiple_of(FLAG_WORDS_PER_TURN)
}
