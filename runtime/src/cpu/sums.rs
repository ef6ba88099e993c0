//! Adds elements whose scalars have 32 or 64 bits, leaf by leaf. They lie in memory as bytes.

use super::indirect::scatter_leaves;
use brook_kernel::ir::{Format, Layout, Leaf};
use bytemuck::Pod;
use std::num::Wrapping;
use std::ops::AddAssign;

/// The format of an element that is nothing but scalars of one kind.
fn vector_format(element: &Layout) -> Option<Format> {
    let has_no_gaps = |format: &Format| element.leaves.len() as u32 * format.size() == element.size;
    element.common_format().filter(has_no_gaps)
}

/// Fills some elements with what changes no value when it is added. For floats that is -0, since -0 + 0 is 0.
pub(super) fn clear(element: &Layout, sums: &mut [u8]) {
    let size = element.size as usize;
    sums[..size].fill(0);
    for &Leaf { offset, format } in &element.leaves {
        let leaf = &mut sums[offset as usize..][..format.size() as usize];
        match format {
            Format::F32 => leaf.copy_from_slice(&(-0f32).to_ne_bytes()),
            Format::F64 => leaf.copy_from_slice(&(-0f64).to_ne_bytes()),
            _ => {}
        }
    }
    let mut done = size;
    while done < sums.len() {
        let more = done.min(sums.len() - done);
        sums.copy_within(..more, done);
        done += more;
    }
}

/// Adds each term to the sum at its place, unless that is beyond the last.
pub(super) fn add_at(element: &Layout, sums: &mut [u8], terms: &[u8], places: &[u32]) {
    let adders = match vector_format(element) {
        Some(Format::F32) => vector_adders::<f32>(),
        Some(Format::F64) => vector_adders::<f64>(),
        Some(Format::I64 | Format::U64) => vector_adders::<Wrapping<u64>>(),
        Some(_) => vector_adders::<Wrapping<u32>>(),
        None => &[],
    };
    match adders.get(element.leaves.len() - 1) {
        Some(add) => add(sums, terms, places),
        None => scatter_leaves(element, sums, terms, places, false),
    }
}

type VectorAdder = fn(&mut [u8], &[u8], &[u32]);

/// For one lane and up.
fn vector_adders<T: Pod + AddAssign>() -> &'static [VectorAdder] {
    &[add_vectors::<T, 1>, add_vectors::<T, 2>, add_vectors::<T, 3>, add_vectors::<T, 4>]
}

fn add_vectors<T: Pod + AddAssign, const LANES: usize>(
    sums: &mut [u8],
    terms: &[u8],
    places: &[u32],
) {
    let sums = bytemuck::cast_slice_mut::<_, [T; LANES]>(sums);
    for (&place, term) in places.iter().zip(bytemuck::cast_slice::<_, [T; LANES]>(terms)) {
        if let Some(sum) = sums.get_mut(place as usize) {
            sum.iter_mut().zip(term).for_each(|(sum, &term)| *sum += term);
        }
    }
}

/// Adds each term to the sum that has its number.
pub(super) fn add_elements(element: &Layout, sums: &mut [u8], terms: &[u8]) {
    match vector_format(element) {
        Some(format) => add_scalars(format, sums, terms, format.size()),
        None => element.leaves.iter().for_each(|&Leaf { offset, format }| {
            add_scalars(
                format,
                &mut sums[offset as usize..],
                &terms[offset as usize..],
                element.size,
            )
        }),
    }
}

/// Adds the scalars that start at every multiple of `step` bytes.
fn add_scalars(format: Format, sums: &mut [u8], terms: &[u8], step: u32) {
    let step = (step / format.size()) as usize;
    match format {
        Format::F32 => add_each::<f32>(sums, terms, step),
        Format::F64 => add_each::<f64>(sums, terms, step),
        Format::I64 | Format::U64 => add_each::<Wrapping<u64>>(sums, terms, step),
        _ => add_each::<Wrapping<u32>>(sums, terms, step),
    }
}

fn add_each<T: Pod + AddAssign>(sums: &mut [u8], terms: &[u8], step: usize) {
    let pairs = bytemuck::cast_slice_mut::<_, T>(sums).iter_mut().zip(bytemuck::cast_slice(terms));
    let add = |(sum, term): (&mut T, &T)| *sum += *term;
    // Only the loop with no step is vectorised.
    if step == 1 { pairs.for_each(add) } else { pairs.step_by(step).for_each(add) }
}
