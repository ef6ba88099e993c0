//! A stable sort, a digit of the key at a time from the lowest.

use super::Compute;
use super::scan::addition;
use super::written::Written;
use crate::Result;
use crate::backend::Region;
use crate::gpu::library::{self, Sums, words};
use crate::gpu::pass::Passes;
use brook_kernel::ir::Format;

const BINDINGS: u32 = 5;

/// A shader that sorts by one digit.
struct Radix {
    names: [&'static str; 2],
    source: &'static str,
    digit_bits: u32,
    /// The keys that a workgroup takes.
    tile: u32,
}

const NIBBLES: Radix = Radix {
    names: ["sort_count", "sort_move"],
    source: include_str!("wgsl/radix_sort.wgsl"),
    digit_bits: 4,
    tile: 2_048,
};

/// It takes half the rounds, but ranks keys by the votes of a subgroup, which must fit a word.
const BYTES: Radix = Radix {
    names: ["sort_count_bytes", "sort_move_bytes"],
    source: include_str!("wgsl/radix_sort_bytes.wgsl"),
    digit_bits: 8,
    tile: 4_096,
};
/// The shared memory that `BYTES` needs.
const BYTES_SHARED: u32 = 18 << 10;

impl Compute {
    fn radix(&self) -> Radix {
        let profile = &self.gpu.profile;
        let has_room = profile.memory.workgroup_bytes >= BYTES_SHARED;
        match profile.features.subgroup_sizes {
            Some([8..=32, 8..=32]) if has_room => BYTES,
            _ => NIBBLES,
        }
    }

    /// Sorts by the low `bits` of the keys. If that is less than 32, the others must be zero.
    pub(in crate::gpu) fn sort(
        &mut self,
        keys: &[Region; 2],
        values: Option<&[Region; 2]>,
        bits: u32,
    ) -> Result<()> {
        if !self.are_simple(keys.iter().chain(values.into_iter().flatten()))
            || self.most_bindings < BINDINGS
        {
            return library::sort(self, keys, values);
        }
        let len = keys[0].len();
        match values {
            // Only single words travel with their keys. Others are fetched afterwards.
            Some([from, to]) if from.storage.layout.size != 4 => {
                let order =
                    [library::numbers(self, len)?, self.scratch(&words(1), [len, 1, 1, 1])?];
                self.sort_words(keys, Some(&order), bits)?;
                library::permute(self, &order[1], from, to)
            }
            _ => self.sort_words(keys, values, bits),
        }
    }

    fn sort_words(
        &mut self,
        keys: &[Region; 2],
        values: Option<&[Region; 2]>,
        bits: u32,
    ) -> Result<()> {
        let (Radix { names, source, digit_bits, tile }, len) = (self.radix(), keys[0].len());
        let (tiles, rounds) = (len.div_ceil(tile), bits.div_ceil(digit_bits));
        let mut scratch = |len: u32| self.scratch(&words(1), [len, 1, 1, 1]);
        let (counts, offsets, unused) =
            (scratch(tiles << digit_bits)?, scratch(tiles << digit_bits)?, scratch(1)?);
        let (spare_keys, spare_values) = (scratch(len)?, values.map(|_| scratch(len)).transpose()?);
        let ordered = match keys[0].storage.layout.leaves[0].format {
            Format::F32 => "key ^ (u32(i32(key) >> 31u) | 0x80000000u)",
            Format::I32 => "key ^ 0x80000000u",
            _ => "key",
        };
        let shader = |moves: bool| {
            let switches =
                format!("const MOVES = {moves};\nconst CARRIES = {};\n", moves && values.is_some());
            addition("u32", false)
                + &switches
                + &format!("fn ordered(key: u32) -> u32 {{ return {ordered}; }}\n")
        };

        let mut from = [&keys[0], values.map_or(&keys[0], |[from, _]| from)];
        for round in 0..rounds {
            // The last round must land in the result.
            let to = match (rounds - round) % 2 {
                1 => [&keys[1], values.map_or(&unused, |[_, to]| to)],
                _ => [&spare_keys, spare_values.as_ref().unwrap_or(&unused)],
            };
            let (params, reads) = ([len, tiles, digit_bits * round], &[from[0], from[1], &offsets]);
            let count = Written {
                name: names[0],
                prelude: shader(false),
                source,
                adds_plainly: true,
                reads,
                writes: &[&counts, &unused],
            };
            self.run_written(&count, tiles, params)?;
            self.scan(&counts, &offsets, Sums::Exclusive)?;
            self.run_written(
                &Written { name: names[1], prelude: shader(true), writes: &to, ..count },
                tiles,
                params,
            )?;
            from = [to[0], if values.is_some() { to[1] } else { to[0] }];
        }
        Ok(())
    }
}
