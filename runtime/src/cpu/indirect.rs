//! `streamScatterOp` and `streamGatherOp`. Whatever changes the indexed stream here runs in index order.

use super::Cpu;
use super::indices::{BATCH, Indices, STRAY};
use super::memory::Buffer;
use crate::backend::{Combine, Region};
use crate::native::{Address, Operand, Rights, Run, Stored};
use crate::platform::threads::{self, Order};
use crate::program::{Mode, Program};
use crate::{Fixed, Result, ShortFixed};
use brook_kernel::ir::{Format, Kind, Layout};

/// A leaf's arithmetic: `Add` or `Multiply`, as a kernel would do it.
trait Arithmetic: Copy {
    const ONE: Self;
    fn apply(self, other: Self, multiplies: bool) -> Self;
}

macro_rules! arithmetic {
    ($($ty:ty: $module:ident),*) => {$(
        impl Arithmetic for $ty {
            const ONE: $ty = 1 as $ty;

            fn apply(self, other: $ty, multiplies: bool) -> $ty {
                use crate::native::$module::{add, mul};
                if multiplies { mul(self, other) } else { add(self, other) }
            }
        }
    )*};
}

arithmetic!(f32: float, f64: double, i32: int, u32: uint, i64: long, u64: ulong);

/// Calls a function that is generic over [`Stored`] for a format.
macro_rules! for_format {
    ($format:expr, $function:ident $args:tt) => {
        for_format!($format, $function $args, F32 f32, F64 f64, I32 i32, U32 u32, I8 i8, U8 u8, I16 i16, U16 u16,
            Unorm8 Fixed, Unorm16 ShortFixed, I64 i64, U64 u64, F16 crate::f16)
    };
    ($format:expr, $function:ident $args:tt, $($name:ident $ty:ty),*) => {
        match $format { $(Format::$name => $function::<$ty> $args,)* }
    };
}

fn scatter_leaf<T: Stored<Value: Arithmetic>>(
    target: &mut [u8],
    source: &[u8],
    places: &[u32],
    offset: u32,
    size: usize,
    multiplies: bool,
) {
    let target = bytemuck::cast_slice_mut::<u8, T>(&mut target[offset as usize..]);
    let source = bytemuck::cast_slice::<u8, T>(&source[offset as usize..]);
    let step = size / size_of::<T>();
    for (&place, element) in places.iter().zip(source.chunks(step)) {
        // A stray is beyond the target.
        if let Some(leaf) = target.get_mut((place as usize).saturating_mul(step)) {
            *leaf = T::store(leaf.load().apply(element[0].load(), multiplies));
        }
    }
}

/// Adds each element of `source` to the one of `target` at its place, or multiplies by it.
pub(super) fn scatter_leaves(
    layout: &Layout,
    target: &mut [u8],
    source: &[u8],
    places: &[u32],
    multiplies: bool,
) {
    let size = layout.size as usize;
    for leaf in &layout.leaves {
        for_format!(
            leaf.format,
            scatter_leaf(target, source, places, leaf.offset, size, multiplies)
        );
    }
}

fn increment_leaf<T: Stored<Value: Arithmetic>>(
    fetched: &mut [u8],
    source: &mut [u8],
    places: &[u32],
    offset: u32,
    size: usize,
) {
    let step = size / size_of::<T>();
    let [fetched, source] = [fetched, source]
        .map(|bytes| bytemuck::cast_slice_mut::<u8, T>(&mut bytes[offset as usize..]));
    for (&place, fetched) in places.iter().zip(fetched.iter_mut().step_by(step)) {
        let leaf = &mut source[place as usize * step];
        *fetched = std::mem::replace(leaf, T::store(leaf.load().apply(T::Value::ONE, false)));
    }
}

/// A reduce function, applied to one pair at a time.
struct Pairwise<'p> {
    program: &'p Program,
    mode: &'p Mode,
    operands: Vec<Operand>,
    /// The earlier value, the later one, and the result.
    values: Buffer,
}

impl<'p> Pairwise<'p> {
    fn new(program: &'p Program, mode: &'p Mode, layout: &Layout) -> Result<Self> {
        let values = Buffer::new(3 * layout.size as usize)?;
        let operands = program.ir.params.iter().map(|param| {
            let size = param.layout.size as usize;
            let (rights, base, plane) = match param.kind {
                Kind::Input => (Rights::Input, values.start, 1),
                Kind::Accumulator => (Rights::Output, values.start.plus(2 * size), 0),
                _ => unreachable!("the function has no other parameters"),
            };
            Operand { rights, base, size, strides: [1, 0, plane, 0], extents: [1; 4] }
        });
        Ok(Pairwise { program, mode, operands: operands.collect(), values })
    }

    fn combine(&mut self, earlier: &mut [u8], later: &[u8]) {
        let size = earlier.len();
        // SAFETY: the buffer is this value's own. The run reads two of its elements and writes the third.
        unsafe {
            let values = self.values.items_mut();
            values[..size].copy_from_slice(earlier);
            values[size..2 * size].copy_from_slice(later);
            self.program.run(&Run::new(&self.operands, &[], [1; 4], [0; 4], [1, 1, 2]), self.mode);
            earlier.copy_from_slice(&self.values.items()[2 * size..]);
        }
    }
}

fn element(bytes: &mut [u8], place: u32, size: usize) -> &mut [u8] {
    &mut bytes[place as usize * size..][..size]
}

impl Cpu {
    pub(super) fn scatter_op(
        &mut self,
        target: &Region,
        index: &Region,
        source: &Region,
        combine: &Combine,
    ) -> Result<()> {
        let (layout, indices) = (&*target.storage.layout, Indices::new(index, target, false));
        let (size, mut places) = (layout.size as usize, Vec::new());
        let mut function = if let Combine::Function(program) = combine {
            Some(Pairwise::new(program, &self.mode, layout)?)
        } else {
            None
        };
        // SAFETY: the storages differ, and are this work's to write and to read.
        let (target, source) = unsafe {
            (
                Buffer::of(&target.storage).items_mut::<u8>(),
                Buffer::of(&source.storage).items::<u8>(),
            )
        };
        for (batch, values) in source.chunks(BATCH * size).enumerate() {
            indices.resolve(batch, &mut places);
            if let Combine::Add | Combine::Multiply = combine {
                scatter_leaves(
                    layout,
                    target,
                    values,
                    &places,
                    matches!(combine, Combine::Multiply),
                );
                continue;
            }
            for (&place, value) in
                places.iter().zip(values.chunks(size)).filter(|&(&place, _)| place != STRAY)
            {
                match &mut function {
                    Some(function) => function.combine(element(target, place, size), value),
                    None => element(target, place, size).copy_from_slice(value),
                }
            }
        }
        Ok(())
    }

    pub(super) fn gather_op(
        &mut self,
        target: &Region,
        index: &Region,
        source: &Region,
        combine: &Combine,
    ) -> Result<()> {
        let (layout, indices) = (&*target.storage.layout, Indices::new(index, source, true));
        let (size, mut places) = (layout.size as usize, Vec::new());
        let mut function = match combine {
            Combine::Assign => {
                fetch(target, &indices, source);
                return Ok(());
            }
            Combine::Function(program) => Some(Pairwise::new(program, &self.mode, layout)?),
            Combine::Add | Combine::Multiply => None,
        };
        // SAFETY: the storages differ, and are this work's to write.
        let (target, source) = unsafe {
            (
                Buffer::of(&target.storage).items_mut::<u8>(),
                Buffer::of(&source.storage).items_mut::<u8>(),
            )
        };
        for (batch, fetched) in target.chunks_mut(BATCH * size).enumerate() {
            indices.resolve(batch, &mut places);
            let Some(function) = &mut function else {
                fetched.fill(0);
                for leaf in &layout.leaves {
                    for_format!(
                        leaf.format,
                        increment_leaf(fetched, source, &places, leaf.offset, size)
                    );
                }
                continue;
            };
            for (&place, fetched) in places.iter().zip(fetched.chunks_mut(size)) {
                fetched.copy_from_slice(element(source, place, size));
                function.combine(element(source, place, size), fetched);
            }
        }
        Ok(())
    }
}

/// A gather that changes nothing, and so can run in any order.
fn fetch(target: &Region, indices: &Indices, source: &Region) {
    let (size, from, to) =
        (target.storage.layout.size as usize, Address::of(source), Address::of(target));
    threads::share(
        threads::count_for(target.len() as usize * 4),
        indices.batches(),
        Order::Nearby,
        |batches| {
            let mut places = Vec::new();
            for batch in batches {
                indices.resolve(batch, &mut places);
                for (&place, at) in places.iter().zip(batch * BATCH..) {
                    // SAFETY: the index was clamped, and the target has an element for each index, which one task has.
                    unsafe { from.plus(place as usize * size).copy_to(to.plus(at * size), size) };
                }
            }
        },
    );
}
