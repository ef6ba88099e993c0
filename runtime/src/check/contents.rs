//! Host copies of what a call reads, and their leaves as values.

use crate::Result;
use crate::backend::{Arg, Backend, Node, Region, Storage};
use crate::engine::host_buffer;
use crate::shape::Axes;
use brook_kernel::ir::{Const, Format, Kind, Leaf};
use bytemuck::{Pod, pod_read_unaligned};
use std::sync::Arc;

/// The storage behind each argument that a kernel can read, as it was before the call.
pub(super) struct Contents(Vec<Vec<u8>>);

impl Contents {
    pub fn fetch(backend: &mut dyn Backend, node: &Node) -> Result<Contents> {
        let storages = node.args.iter().zip(&node.program.ir.params).map(|(arg, param)| {
            match (arg, param.kind) {
                (Arg::Region(region), Kind::Input | Kind::Gather(_) | Kind::Scatter(_)) => {
                    download(backend, &region.storage)
                }
                _ => Ok(Vec::new()),
            }
        });
        storages.collect::<Result<_>>().map(Contents)
    }

    /// The bytes of an argument's element, from its start on.
    pub fn element(&self, param: usize, region: &Region, position: Axes) -> &[u8] {
        &self.0[param][start_of(region, position)..]
    }
}

/// Where an element of a region is in its storage, in bytes.
pub(super) fn start_of(region: &Region, position: Axes) -> usize {
    let number = region.offset
        + position.iter().zip(region.strides).map(|(at, stride)| at * stride).sum::<u32>();
    number as usize * region.storage.layout.size as usize
}

/// A storage's contents. It does not count as a download of the program's.
pub(super) fn download<T: Pod>(
    backend: &mut dyn Backend,
    storage: &Arc<Storage>,
) -> Result<Vec<T>> {
    let mut items = host_buffer(storage.bytes() / size_of::<T>())?;
    backend.download(storage.clone())?(bytemuck::cast_slice_mut(&mut items))?;
    Ok(items)
}

pub(super) fn load(element: &[u8], leaf: Leaf) -> Const {
    let bytes = &element[leaf.offset as usize..][..leaf.format.size() as usize];
    match leaf.format {
        Format::F32 => Const::F32(pod_read_unaligned(bytes)),
        Format::F64 => Const::F64(pod_read_unaligned(bytes)),
        Format::I32 => Const::I32(pod_read_unaligned(bytes)),
        Format::U32 => Const::U32(pod_read_unaligned(bytes)),
        Format::I8 => Const::I32(pod_read_unaligned::<i8>(bytes).into()),
        Format::U8 => Const::I32(bytes[0].into()),
        Format::I16 => Const::I32(pod_read_unaligned::<i16>(bytes).into()),
        Format::U16 => Const::I32(pod_read_unaligned::<u16>(bytes).into()),
        Format::Unorm8 => crate::Fixed(bytes[0]).to_f32().into(),
        Format::Unorm16 => crate::ShortFixed(pod_read_unaligned(bytes)).to_f32().into(),
    }
}

/// A value as it would be after a trip through memory.
pub(super) fn narrow(value: Const, format: Format) -> Const {
    let (word, number) = (value.word(), value.number() as f32);
    match format {
        Format::I8 => Const::I32((word as i8).into()),
        Format::U8 => Const::I32((word as u8).into()),
        Format::I16 => Const::I32((word as i16).into()),
        Format::U16 => Const::I32((word as u16).into()),
        Format::Unorm8 => crate::Fixed::from_f32(number).to_f32().into(),
        Format::Unorm16 => crate::ShortFixed::from_f32(number).to_f32().into(),
        Format::F32 | Format::F64 | Format::I32 | Format::U32 => value,
    }
}
