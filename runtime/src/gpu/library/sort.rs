//! A stable merge sort by gathers alone: each place of a merged run searches for what belongs there.

use super::writer::{flat, launch, length, line, number};
use super::{opaque, words};
use crate::Result;
use crate::backend::Region;
use crate::gpu::pass::Passes;
use brook_kernel::ir::{Format, Kind, Layout, Ty};

const SIGN: u32 = 1 << 31;

pub(in crate::gpu) fn sort(
    backend: &mut impl Passes,
    [keys, sorted]: &[Region; 2],
    values: Option<&[Region; 2]>,
) -> Result<()> {
    let len = length(keys)?;
    // Each key, as a `uint` that sorts as it does, with its first position.
    let (mut pairs, mut merged) =
        (backend.scratch(&words(2), line(len))?, backend.scratch(&words(2), line(len))?);
    let format = keys.storage.layout.leaves[0].format;
    let program = backend.kernels().get("sort_keys", &words(1), format as u64, |writer, word| {
        let (key, at) = (writer.value(Kind::Input, word)[0], writer.position());
        let is_negative = writer.builder.le(SIGN, key);
        let flip = match format {
            Format::F32 => writer.builder.select(is_negative, u32::MAX, SIGN),
            _ => writer.builder.constant(if format == Format::I32 { SIGN } else { 0 }),
        };
        let pair = vec![writer.builder.xor(key, flip), writer.builder.bitcast(at, Ty::U32)];
        writer.output(&words(2), pair);
    });
    launch(backend, &program, line(len), vec![flat(keys), flat(&pairs)])?;

    for level in 0..len.next_power_of_two().ilog2() {
        merge(backend, &pairs, &merged, level)?;
        std::mem::swap(&mut pairs, &mut merged);
    }
    permute(backend, &pairs, keys, sorted)?;
    values.map_or(Ok(()), |[from, to]| permute(backend, &pairs, from, to))
}

/// Merges neighbouring runs of two to the power of `level`.
fn merge(backend: &mut impl Passes, from: &Region, to: &Region, level: u32) -> Result<()> {
    let program = backend.kernels().get("sort_merge", &words(2), 0, |writer, pair| {
        let (pairs, len, level, at) = (
            writer.param(Kind::Gather(1), pair),
            writer.int(Kind::Constant),
            writer.int(Kind::Constant),
            writer.position(),
        );
        let b = &mut writer.builder;
        let (width, steps) = (b.shl(1, level), b.add(level, 1));
        let both = b.shr(at, steps);
        let left = b.shl(both, steps);
        let right = b.add(left, width);
        let right = b.min(right, len);
        let end = b.add(right, width);
        let end = b.min(end, len);
        // Before this place come the left run up to some `i`, and the right run up to `sum - i`.
        let sum = b.add(at, right);
        let low = b.sub(sum, end);
        let range = [b.max(low, left), b.min(at, right)];
        let i = writer.search(range, steps, |writer, i| {
            let j = writer.builder.sub(sum, i);
            let last_taken = writer.builder.sub(j, 1);
            let (a, b) = (writer.read(pairs, i)[0], writer.read(pairs, last_taken)[0]);
            writer.builder.le(a, b)
        });
        let j = writer.builder.sub(sum, i);
        let (first, second) = (writer.read(pairs, i), writer.read(pairs, j));
        let b = &mut writer.builder;
        let (has_left, right_is_done, is_less) =
            (b.lt(i, right), b.le(end, j), b.le(first[0], second[0]));
        let is_due = b.or(right_is_done, is_less);
        let takes_left = b.and(has_left, is_due);
        let winner = first
            .into_iter()
            .zip(second)
            .map(|(first, second)| b.select(takes_left, first, second))
            .collect();
        writer.output(pair, winner);
    });
    launch(
        backend,
        &program,
        line(from.len()),
        vec![flat(from), number(from.len()), number(level), flat(to)],
    )
}

/// `to[i] = from[order[i]]`, where the place is the last word of each element of `order`.
pub(in crate::gpu) fn permute(
    backend: &mut impl Passes,
    order: &Region,
    from: &Region,
    to: &Region,
) -> Result<()> {
    let lanes = order.storage.layout.size / 4;
    let program = backend.kernels().get(
        "permute",
        &opaque(&from.storage.layout),
        lanes.into(),
        |writer, layout| {
            let at =
                writer.value(Kind::Input, &Layout::vector(Format::I32, lanes))[lanes as usize - 1];
            let array = writer.param(Kind::Gather(1), layout);
            let element = writer.read(array, at);
            writer.output(layout, element);
        },
    );
    launch(backend, &program, line(to.len()), vec![flat(order), flat(from), flat(to)])
}

/// A new stream of 0, 1, 2 and so on.
pub(in crate::gpu) fn numbers(backend: &mut impl Passes, len: u32) -> Result<Region> {
    let program =
        backend.kernels().get("numbers", &Layout::vector(Format::I32, 1), 0, |writer, layout| {
            let at = writer.position();
            writer.output(layout, vec![at]);
        });
    let numbers = backend.scratch(&words(1), line(len))?;
    launch(backend, &program, line(len), vec![flat(&numbers)])?;
    Ok(numbers)
}
