//! Running sums. Blocks have a fixed length, so the bits of a result do not depend on threads.

use super::memory::Buffer;
use crate::backend::Region;
use crate::platform::threads;
use brook_kernel::ir::Format;
use bytemuck::Pod;

const BLOCK: usize = 1 << 15;

/// A number, and the wider one in which its sums are carried.
trait Summed: Pod + Send + Sync {
    type Sum: Copy + Default + Send;
    fn widen(self) -> Self::Sum;
    fn narrow(sum: Self::Sum) -> Self;
    fn add(a: Self::Sum, b: Self::Sum) -> Self::Sum;
}

impl Summed for f32 {
    type Sum = f64;

    fn widen(self) -> f64 {
        self.into()
    }

    fn narrow(sum: f64) -> f32 {
        sum as f32
    }

    fn add(a: f64, b: f64) -> f64 {
        a + b
    }
}

/// Signed sums have the same bits.
impl Summed for u32 {
    type Sum = u32;

    fn widen(self) -> u32 {
        self
    }

    fn narrow(sum: u32) -> u32 {
        sum
    }

    fn add(a: u32, b: u32) -> u32 {
        a.wrapping_add(b)
    }
}

pub(super) fn scan(from: &Region, to: &Region, inclusive: bool) {
    let (source, target) = (Buffer::of(&from.storage), Buffer::of(&to.storage));
    // SAFETY: the storages differ, and are this work's to read and to write.
    unsafe {
        match from.storage.layout.common_format() {
            Some(Format::F32) => running_sums::<f32>(source.items(), target.items_mut(), inclusive),
            _ => running_sums::<u32>(source.items(), target.items_mut(), inclusive),
        }
    }
}

fn running_sums<T: Summed>(from: &[T], to: &mut [T], inclusive: bool) {
    let threads = threads::count_for(from.len());
    let mut starts = threads::map(threads, from.chunks(BLOCK), total);
    starts
        .iter_mut()
        .fold(T::Sum::default(), |before, sum| T::add(before, std::mem::replace(sum, before)));
    threads::each(
        threads,
        from.chunks(BLOCK).zip(to.chunks_mut(BLOCK)).zip(starts),
        |((from, to), mut sum)| {
            for (value, result) in from.iter().zip(to) {
                let before = sum;
                sum = T::add(sum, value.widen());
                *result = T::narrow(if inclusive { sum } else { before });
            }
        },
    );
}

/// With several partial sums, so that it can be vectorised.
fn total<T: Summed>(block: &[T]) -> T::Sum {
    let (rounds, rest) = block.as_chunks::<16>();
    let mut sums = [T::Sum::default(); 16];
    for round in rounds {
        sums.iter_mut().zip(round).for_each(|(sum, value)| *sum = T::add(*sum, value.widen()));
    }
    sums.into_iter().chain(rest.iter().map(|value| value.widen())).fold(T::Sum::default(), T::add)
}
