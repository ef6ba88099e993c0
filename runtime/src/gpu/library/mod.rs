//! Copies, scans, sorts and indirect operations as ordinary kernels, which suit any GPU and any size.
//!
//! The compute back end has faster shaders of its own for the common cases.

mod indirect;
mod scan;
mod sort;
mod writer;

pub(super) use indirect::{arithmetic, gather_op, scatter_op};
pub(super) use scan::{Sums, scan};
pub(super) use sort::{numbers, permute, sort};
pub(super) use writer::Kernels;

use super::pass::Passes;
use crate::Result;
use crate::backend::{Arg, Region};
use crate::program::Program;
use brook_kernel::ir::{Format, Kind, Layout, Op};
use std::sync::Arc;
use writer::launch;

/// So many `uint`s.
pub(super) fn words(count: u32) -> Arc<Layout> {
    Arc::new(Layout::vector(Format::U32, count))
}

/// An element of the same size that moves every bit as it is.
fn opaque(layout: &Layout) -> Layout {
    if layout.size.is_multiple_of(4) {
        Layout::vector(Format::U32, layout.size / 4)
    } else {
        Layout::vector(Format::U8, layout.size)
    }
}

pub(super) fn copy(backend: &mut impl Passes, from: Region, to: Region) -> Result<()> {
    let program =
        backend.kernels().get("copy", &opaque(&from.storage.layout), 0, |writer, layout| {
            let element = writer.value(Kind::Input, layout);
            writer.output(layout, element);
        });
    launch(backend, &program, to.extents, vec![Arg::Region(from), Arg::Region(to)])
}

/// A reduce function that keeps the greatest `uchar`.
pub(super) fn greatest_byte(kernels: &mut Kernels) -> Arc<Program> {
    kernels.get("greatest", &Layout::vector(Format::U8, 1), 0, |writer, layout| {
        writer.reducer(layout, Op::Max)
    })
}
