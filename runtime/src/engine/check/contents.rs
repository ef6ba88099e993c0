//! Host copies of what a call reads, and their leaves as values.

use crate::Result;
use crate::backend::{Arg, Backend, Node, Region, Storage};
use crate::platform::host_buffer;
use crate::shape::Axes;
use brook_kernel::ir::{Const, Kind, Leaf};
use bytemuck::Pod;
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
    backend.download(storage.clone())?.wait(bytemuck::cast_slice_mut(&mut items))?;
    Ok(items)
}

pub(super) fn load(element: &[u8], leaf: Leaf) -> Const {
    let bytes = &element[leaf.offset as usize..][..leaf.format.size() as usize];
    Const::load(leaf.format, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}
