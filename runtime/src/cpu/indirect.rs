//! `streamScatterOp` and `streamGatherOp`. Whatever changes the indexed stream runs in index order.

use super::Cpu;
use super::memory::Buffer;
use crate::backend::{Combine, Region};
use crate::native::{Address, Code, Operand, Rights, Run, Stored, float};
use crate::platform::threads::{self, Order};
use crate::program::Program;
use crate::{Fixed, Result, ShortFixed};
use brook_kernel::ir::{Format, Kind, Layout};

/// Indices that are resolved at once, so that no loop has to tell their kinds apart for each one.
const BATCH: usize = 4096;
/// Stands for an index that is out of range. No stream has an element of this number.
const STRAY: u32 = u32::MAX;

/// An index stream, and the extents that it addresses.
struct Indices<'w> {
    words: &'w [u32],
    format: Format,
    lanes: usize,
    extents: Vec<u32>,
    clamps: bool,
}

impl<'w> Indices<'w> {
    fn new(index: &'w Region, array: &Region, clamps: bool) -> Indices<'w> {
        // SAFETY: no work writes what it reads.
        Indices::of_words(unsafe { Buffer::of(&index.storage).items() }, index, array, clamps)
    }

    fn of_words(words: &'w [u32], index: &Region, array: &Region, clamps: bool) -> Indices<'w> {
        let leaves = &index.storage.layout.leaves;
        let extents = if leaves.len() == 1 {
            vec![array.len()]
        } else {
            array.extents[..array.storage.shape.rank()].to_vec()
        };
        Indices { words, format: leaves[0].format, lanes: leaves.len(), extents, clamps }
    }

    fn batches(&self) -> usize {
        self.words.len().div_ceil(BATCH * self.lanes)
    }

    /// The numbers of the elements that one batch addresses.
    fn resolve(&self, batch: usize, places: &mut Vec<u32>) {
        let words = self.words.chunks(BATCH * self.lanes).nth(batch).unwrap_or_default();
        places.clear();
        places.resize(words.len() / self.lanes, 0);
        for (lane, &extent) in self.extents.iter().enumerate().rev() {
            let words = words[lane..].iter().step_by(self.lanes);
            match self.format {
                Format::F32 => self.descend(
                    places,
                    extent,
                    words.map(|&word| float::index(f32::from_bits(word)).into()),
                ),
                Format::I32 => {
                    self.descend(places, extent, words.map(|&word| (word as i32).into()))
                }
                _ => self.descend(places, extent, words.map(|&word| word.into())),
            }
        }
    }

    fn descend(&self, places: &mut [u32], extent: u32, coordinates: impl Iterator<Item = i64>) {
        for (place, coordinate) in places.iter_mut().zip(coordinates) {
            let nearest = coordinate.min(i64::from(extent) - 1).max(0);
            let is_kept = *place != STRAY && (self.clamps || nearest == coordinate);
            *place = if is_kept { *place * extent + nearest as u32 } else { STRAY };
        }
    }
}

/// The number of the first index that is outside an array, and how many are. `words` are the index's.
pub(crate) fn indices_outside(
    words: &[u32],
    index: &Region,
    array: &Region,
) -> Option<(usize, usize)> {
    let (indices, mut places, mut found) =
        (Indices::of_words(words, index, array, false), Vec::new(), None);
    for batch in 0..indices.batches() {
        indices.resolve(batch, &mut places);
        for (_, number) in places.iter().zip(batch * BATCH..).filter(|&(&place, _)| place == STRAY)
        {
            found.get_or_insert((number, 0)).1 += 1;
        }
    }
    found
}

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

arithmetic!(f32: float, f64: double, i32: int, u32: uint);

/// Calls a function that is generic over [`Stored`] for a format.
macro_rules! for_format {
    ($format:expr, $function:ident $args:tt) => {
        for_format!($format, $function $args, F32 f32, F64 f64, I32 i32, U32 u32, I8 i8, U8 u8, I16 i16, U16 u16,
            Unorm8 Fixed, Unorm16 ShortFixed)
    };
    ($format:expr, $function:ident $args:tt, $($name:ident $ty:ty),*) => {
        match $format { $(Format::$name => $function::<$ty> $args,)* }
    };
}

/// The elements of a whole storage, as scalars of one leaf's type.
fn leaves<T: Stored>(bytes: &[u8], offset: u32, size: usize) -> impl Iterator<Item = T> {
    bytemuck::cast_slice::<u8, T>(&bytes[offset as usize..])
        .iter()
        .copied()
        .step_by(size / size_of::<T>())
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
    for (&place, value) in
        places.iter().zip(leaves::<T>(source, offset, size)).filter(|&(&place, _)| place != STRAY)
    {
        let leaf = &mut target[place as usize * (size / size_of::<T>())];
        *leaf = T::store(leaf.load().apply(value.load(), multiplies));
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
struct Pairwise {
    code: Code,
    operands: Vec<Operand>,
    /// The earlier value, the later one, and the result.
    values: Buffer,
}

impl Pairwise {
    fn new(program: &Program, layout: &Layout) -> Result<Pairwise> {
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
        let code = program.cpu.expect("only a user's kernels run on the CPU");
        Ok(Pairwise { code, operands: operands.collect(), values })
    }

    fn combine(&mut self, earlier: &mut [u8], later: &[u8]) {
        let size = earlier.len();
        // SAFETY: the buffer is this value's own. The run reads two of its elements and writes the third.
        unsafe {
            let values = self.values.items_mut();
            values[..size].copy_from_slice(earlier);
            values[size..2 * size].copy_from_slice(later);
            self.code.run(&Run::new(&self.operands, &[], [1; 4], [0; 4], [1, 1, 2]), false);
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
            Some(Pairwise::new(program, layout)?)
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
                let multiplies = matches!(combine, Combine::Multiply);
                for leaf in &layout.leaves {
                    for_format!(
                        leaf.format,
                        scatter_leaf(target, values, &places, leaf.offset, size, multiplies)
                    );
                }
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
            Combine::Function(program) => Some(Pairwise::new(program, layout)?),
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
