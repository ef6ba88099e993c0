//! A stable sort, four bits of the key at a time from the lowest.

use super::Compute;
use super::scan::addition;
use super::written::Written;
use crate::Result;
use crate::backend::Region;
use crate::gpu::library::{self, Sums, words};
use crate::gpu::pass::Passes;
use brook_kernel::ir::Format;

const TILE: u32 = 2_048;
const DIGITS: u32 = 16;
const BINDINGS: u32 = 5;

impl Compute {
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
        let (len, tiles, rounds) = (keys[0].len(), keys[0].len().div_ceil(TILE), bits.div_ceil(4));
        let mut scratch = |len: u32| self.scratch(&words(1), [len, 1, 1, 1]);
        let (counts, offsets, unused) =
            (scratch(DIGITS * tiles)?, scratch(DIGITS * tiles)?, scratch(1)?);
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
        let source = include_str!("wgsl/radix_sort.wgsl");

        let mut from = [&keys[0], values.map_or(&keys[0], |[from, _]| from)];
        for round in 0..rounds {
            // The last round must land in the result.
            let to = match (rounds - round) % 2 {
                1 => [&keys[1], values.map_or(&unused, |[_, to]| to)],
                _ => [&spare_keys, spare_values.as_ref().unwrap_or(&unused)],
            };
            let (params, reads) = ([len, tiles, 4 * round], &[from[0], from[1], &offsets]);
            let count = Written {
                name: "sort_count",
                prelude: shader(false),
                source,
                adds_plainly: true,
                reads,
                writes: &[&counts, &unused],
            };
            self.run_written(&count, tiles, params)?;
            self.scan(&counts, &offsets, Sums::Exclusive)?;
            self.run_written(
                &Written { name: "sort_move", prelude: shader(true), writes: &to, ..count },
                tiles,
                params,
            )?;
            from = [to[0], if values.is_some() { to[1] } else { to[0] }];
        }
        Ok(())
    }
}
