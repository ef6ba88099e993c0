//! A stable radix sort. Keys travel with their old places, by which values are fetched at the end.

use super::Cpu;
use super::memory::Buffer;
use crate::Result;
use crate::backend::{Fill, Region};
use crate::native::Address;
use crate::platform::threads;
use brook_kernel::ir::Format;
use bytemuck::Pod;

const SIGN: u32 = 1 << 31;
/// Elements in one task.
const BLOCK: usize = 1 << 16;

/// Turns keys into unsigned integers in the same order, and back.
#[derive(Clone, Copy)]
struct Order {
    /// The bits to flip in a key without its sign bit, and in one with it.
    flips: [u32; 2],
}

impl Order {
    fn of(keys: &Region) -> Order {
        let flips = match keys.storage.layout.common_format() {
            Some(Format::F32) => [SIGN, u32::MAX],
            Some(Format::I32) => [SIGN, SIGN],
            _ => [0, 0],
        };
        Order { flips }
    }

    fn rank(self, key: u32) -> u32 {
        key ^ if key & SIGN == 0 { self.flips[0] } else { self.flips[1] }
    }

    fn key(self, rank: u32) -> u32 {
        rank ^ if rank & SIGN == 0 { self.flips[1] } else { self.flips[0] }
    }
}

impl Cpu {
    pub(super) fn sort(&mut self, keys: &[Region; 2], values: Option<&[Region; 2]>) -> Result<()> {
        let (len, order) = (keys[0].len() as usize, Order::of(&keys[0]));
        let threads = threads::count_for(len * 4);
        // SAFETY: the storages differ, and are this work's to read and to write.
        let (from, to) = unsafe {
            (
                Buffer::of(&keys[0].storage).items::<u32>(),
                Buffer::of(&keys[1].storage).items_mut::<u32>(),
            )
        };
        let Some([old_values, new_values]) = values else {
            let spare = self.allocator.take(len, 4, Fill::Anything)?;
            // SAFETY: it has just left the pool.
            sort_by_rank(threads, from, to, unsafe { spare.items_mut() }, |key| order.rank(key));
            return Ok(());
        };

        let buffer = self.allocator.take(len, 3 * size_of::<[u32; 2]>(), Fill::Anything)?;
        // SAFETY: it has just left the pool.
        let (pairs, rest) = unsafe { buffer.items_mut::<[u32; 2]>() }.split_at_mut(len);
        let (sorted, spare) = rest.split_at_mut(len);
        threads::each(threads, pairs.chunks_mut(BLOCK).enumerate(), |(block, pairs)| {
            pairs
                .iter_mut()
                .zip(block * BLOCK..)
                .for_each(|(pair, place)| *pair = [order.rank(from[place]), place as u32]);
        });
        sort_by_rank(threads, pairs, sorted, spare, |[rank, _]| rank);
        let (size, old, new) = (
            old_values.storage.layout.size as usize,
            Address::of(old_values),
            Address::of(new_values),
        );
        threads::each(
            threads,
            sorted.chunks(BLOCK).zip(to.chunks_mut(BLOCK)).enumerate(),
            |(block, (pairs, keys))| {
                for ((&[rank, was], key), place) in pairs.iter().zip(keys).zip(block * BLOCK..) {
                    *key = order.key(rank);
                    // SAFETY: there are as many values as keys, and each new place belongs to one task.
                    unsafe { old.plus(was as usize * size).copy_to(new.plus(place * size), size) };
                }
            },
        );
        Ok(())
    }
}

fn sort_by_rank<T: Pod + Send + Sync>(
    threads: usize,
    from: &[T],
    to: &mut [T],
    spare: &mut [T],
    rank: impl Fn(T) -> u32 + Sync,
) {
    let digit = |byte: u32| {
        let rank = &rank;
        move |item| (rank(item) >> (8 * byte)) as u8
    };
    sort_by_digit(threads, from, spare, digit(0));
    sort_by_digit(threads, spare, to, digit(1));
    sort_by_digit(threads, to, spare, digit(2));
    sort_by_digit(threads, spare, to, digit(3));
}

fn sort_by_digit<T: Pod + Send + Sync>(
    threads: usize,
    from: &[T],
    to: &mut [T],
    digit: impl Fn(T) -> u8 + Sync,
) {
    let counts = threads::map(threads, from.chunks(BLOCK), |block| {
        let mut counts = [0; 256];
        block.iter().for_each(|&item| counts[usize::from(digit(item))] += 1);
        counts.to_vec()
    });
    // Each block gets its own stretch of the result for each digit.
    let mut stretches: Vec<Vec<std::slice::IterMut<T>>> =
        counts.iter().map(|_| Vec::with_capacity(256)).collect();
    let mut rest = to;
    for digit in 0..256 {
        for (stretches, counts) in stretches.iter_mut().zip(&counts) {
            stretches.push(
                rest.split_off_mut(..counts[digit])
                    .expect("the counts add up to the length")
                    .iter_mut(),
            );
        }
    }
    threads::each(threads, from.chunks(BLOCK).zip(stretches), |(block, mut stretches)| {
        for &item in block {
            *stretches[usize::from(digit(item))].next().expect("it was counted") = item;
        }
    });
}
