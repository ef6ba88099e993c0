//! Calls a kernel that returns a value as a plain function, on the calling thread.

use crate::native::{Address, Operand, Rights, Run};
use crate::shape::{Axes, dense_strides};
use bytemuck::{NoUninit, Pod};
use std::marker::PhantomData;

/// An argument, with the borrow of its memory.
pub struct Passed<'a>(Operand, PhantomData<&'a mut [u8]>);

impl<'a> Passed<'a> {
    #[inline]
    fn new<T>(rights: Rights, first: *const T, extents: Axes) -> Self {
        let (base, strides) =
            (Address(first.cast_mut().cast()), dense_strides(extents).map(|it| it as usize));
        Passed(Operand { rights, base, size: size_of::<T>(), strides, extents }, PhantomData)
    }

    #[inline]
    pub fn constant<T: NoUninit>(value: &'a T) -> Self {
        Self::new(Rights::Constant, value, [1; 4])
    }

    #[inline]
    pub fn input<T: NoUninit>(value: &'a T) -> Self {
        Self::new(Rights::Input, value, [1; 4])
    }

    #[inline]
    pub fn output<T: Pod>(value: &'a mut T) -> Self {
        Self::new(Rights::Output, std::ptr::from_mut(value), [1; 4])
    }

    /// A gather array with these extents. If it has no elements, every read gives `nothing`.
    #[inline]
    pub fn array<T: Pod>(elements: &'a [T], extents: [i32; 4], nothing: &'a T) -> Self {
        let rights = Rights::Gather { first: [0; 4] };
        let count = extents
            .iter()
            .try_fold(1usize, |count, &extent| count.checked_mul(extent.try_into().ok()?));
        match count.filter(|count| (1..=elements.len()).contains(count)) {
            Some(_) => Self::new(rights, elements.as_ptr(), extents.map(i32::cast_unsigned)),
            None => Self::new(rights, nothing, [1; 4]),
        }
    }
}

/// What `shapeof` gives for an array of these lengths, the outermost first. An index reaches no further.
#[inline]
pub fn extents(lengths: &[usize]) -> [i32; 4] {
    let mut lengths = lengths.iter().rev().map(|&length| i32::try_from(length).unwrap_or(i32::MAX));
    std::array::from_fn(|_| lengths.next().unwrap_or(1))
}

/// Runs a kernel's native code for one element.
#[inline]
pub fn evaluate<const N: usize>(code: fn(&Run), arguments: [Passed; N]) {
    let operands = arguments.map(|argument| argument.0);
    // SAFETY: each operand has its elements for the whole call, and an output is borrowed uniquely and
    // takes any bits. None is a scatter array, which alone needs more alignment than its type has.
    code(&unsafe { Run::new(&operands, &[], [1; 4], [0; 4], [1; 3]) });
}

/// The parameter of a kernel that Rust cannot call. Its documentation says why.
#[derive(Clone, Copy, Debug)]
pub enum LeftOut {}

/// An instance of a template that its file lists.
#[diagnostic::on_unimplemented(
    message = "the Brook source does not list the instance `{Self}`",
    note = "list it in the .br file, as in `template saxpy<float>, saxpy<double>;`"
)]
pub trait Instance {
    fn kernel() -> &'static super::Kernel;
}
